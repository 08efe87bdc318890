/* orders.h - tare's end of the runner, which both launchers start their commands through. */
#pragma once

#include "worker/sandbox/launcher.h"
#include "worker/sandbox/runner/sheet.h"

typedef struct {
    int descriptor; /* For the runner to inherit. */
    Sheet *sheet;
    size_t size;
} Orders;

extern const Program runner_program;

/* A descriptor of a file in memory that holds these bytes, or -1. */
int memory_file_new(const char *start, const char *end, GError **error);

/* `watched` lists files, by the command's names for them, whose opening is of interest. */
Orders *orders_new(const Launch *launch, const char *const *watched, GError **error);
void orders_free(Orders *orders);

/* Reads the outcome from a sheet that has ended, or that has a Stop. */
bool orders_read_ending(const Orders *orders, Ending *ending, GError **error);

/* Adds the watched files that were opened to the set. */
void orders_read_opened(const Orders *orders, GHashTable *opened);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Orders, orders_free)
