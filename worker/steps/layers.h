/* layers.h - the files in which two layers differ. */
#pragma once

#include <glib.h>

/* Their paths inside the sandbox. A file that only one layer has differs too. */
GStrv layers_compare(const char *base, const char *head);
