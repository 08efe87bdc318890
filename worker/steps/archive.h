/* archive.h - the base's profiled runs, kept with its build: each review would make the same. */
#pragma once

#include "worker/steps/trial.h"

/* Fills in the reading and the counting's looks, if this very run was kept. */
bool archive_find(const Trial *trial, const Counting *counting, Reading *reading);

void archive_keep(const Trial *trial, const Counting *counting, const Reading *reading);
