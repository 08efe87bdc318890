/* stored_rows.h - the rows of a report on two snapshots of one environment. */
#pragma once

#include "core/verdict/verdict.h"
#include "server/store/window.h"

typedef struct {
    Transaction *transaction;
    gint64 project_id;
    Catalog *catalog;
    Snapshot *base, *head;
    Window *recent;          /* Tells the noise of imported series. May be NULL. */
    bool allows_provisional; /* As a base. */
} Pairing;

typedef struct {
    SeriesInfo series; /* Its names are the catalog's or the snapshots'. */
    bool decides;
    bool is_blind; /* Neither samples nor history tell its noise. */
    Difference difference;
    const char *reason;
} StoredRow;

/* Of StoredRow. */
GArray *stored_rows_compare(const Pairing *pairing);

/* For the benchmarks of a snapshot whose environment the other side lacks. */
void stored_rows_add_unpaired(GArray *rows, const Snapshot *snapshot);

/* The same for the head's uploads, with their values. The pairing has no base. */
GArray *stored_rows_list_unpaired_uploads(const Pairing *pairing);
