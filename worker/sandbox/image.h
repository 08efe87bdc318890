/* image.h - a root file system unpacked from an image, which the sandbox shows as its system. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The image's paths to show, each with all that is under it. They leave room for the sandbox's own
 * files and folders, and for the mounts. */
GStrv image_list_paths(const char *root, GStrv mounts);

/* Whether a path inside comes from the image, mounts aside. */
bool image_shows(const char *path);
