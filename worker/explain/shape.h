/* shape.h - hashes of code and data that leave out every address, and so survive a move. */
#pragma once

#include "worker/explain/execution.h"

typedef struct Shapes Shapes;

/* For an x86-64 binary. */
Shapes *shapes_new(const Binary *binary);
void shapes_free(Shapes *shapes);

/* Of all a function's instructions, with the constants that they load. */
guint64 shape_of_function(const Shapes *shapes, const Symbol *function);

/* The same, of only those that ran. */
guint64 shape_of_routine(const Shapes *shapes, const Routine *routine);

/* Of a variable's or a table's size and first value. */
guint64 shape_of_object(const Shapes *shapes, const Symbol *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shapes, shapes_free)
