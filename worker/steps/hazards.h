/* hazards.h - sources that make a compiler read files which its cache does not look at. */
#pragma once

typedef enum {
    HAZARD_ASSEMBLER = 1,  /* .include or .incbin, for ccache. */
    HAZARD_FOREIGN_GO = 2, /* Headers or cgo: Go sees only a package's own folder. */
} Hazard;

/* The set of those that a layer's checkout has. */
int hazards_of_layer(const char *layer);
