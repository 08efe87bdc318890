/* hazards.h - sources that make a compiler read files which its cache does not look at. */
#pragma once

#include <stddef.h>

typedef enum {
    HAZARD_ASSEMBLER = 1,  /* .include or .incbin, for ccache. */
    HAZARD_FOREIGN_GO = 2, /* Headers or cgo: Go sees only a package's own folder. */
} Hazard;

/* These give a set of them. */
int hazards_of_file(const char *folder, const char *name, const char *text, size_t size);

/* Searches the layer's checkout, unless what it has was noted. */
int hazards_of_layer(const char *layer);
void hazards_note(const char *layer, int hazards);
