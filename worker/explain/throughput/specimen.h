/* specimen.h - one side's assembly or object file. */
#pragma once

#include "worker/explain/throughput/pieces.h"

typedef struct {
    Llvm *llvm;       /* Whose launcher sees the file. */
    const char *path; /* As that sees it: absolute. */
    const char *file; /* As the report names it. */
    const char *side; /* As a message names it. */

    GMappedFile *content; /* NULL if there is no such file. */
} Specimen;

/* A file that is missing is no error. */
bool specimen_open(Specimen *specimen, GError **error);
void specimen_clear(Specimen *specimen);

/* The triple that an ELF file's header gives, "" if it is none of ours; NULL for another file. */
const char *specimen_triple(const Specimen *specimen);

/* None if the file is missing. */
GPtrArray *specimen_pieces(const Specimen *specimen, const Target *target, GError **error);

/* The line on which a piece's function or region begins; 0 if that is not known. */
guint specimen_line(const Specimen *specimen, const Piece *piece);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Specimen, specimen_clear)
