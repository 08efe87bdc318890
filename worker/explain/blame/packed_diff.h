/* packed_diff.h - a diff as bytes, on its way from the worker to a reader. */
#pragma once

#include "core/diff.h"

GBytes *diff_pack(const Diff *diff);
Diff *diff_unpack(GBytes *bytes);
