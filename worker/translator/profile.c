/* profile.c - batches of entries. Processes append theirs in any order, so each batch names the
 * files that it refers to. */
#include "worker/translator/profile.h"

#include "worker/translator/calls.h"
#include "worker/translator/regions.h"
#include "worker/translator/world.h"

#define BATCH_ENTRIES (8 * KB)
#define MAX_ENTRIES (2 * MAX_EDGES + MB) /* A tree of calls, with all names, is one batch. */

static ProfileEntry *batch;
static size_t batch_length;

static u32 batch_number = 1;
static u32 named_in_batch[MAX_PROFILE_FILES];

static void add_name(u16 source)
{
    if (!batch)
        batch = reserve(MAX_ENTRIES * sizeof *batch);

    size_t length = strlen(sources[source].path), room = length / sizeof *batch + 1;

    batch[batch_length++] = (ProfileEntry){ .offset = room * sizeof *batch, .file = source };
    memset(&batch[batch_length], 0, room * sizeof *batch);
    memcpy(&batch[batch_length], sources[source].path, length);
    batch_length += room;
    named_in_batch[source] = batch_number;
}

void profile_add(const Piece *piece, u32 instructions, u64 executions)
{
    if (named_in_batch[piece->source] != batch_number)
        add_name(piece->source);

    u64 offset = piece->address - sources[piece->source].bias;
    batch[batch_length++] = (ProfileEntry){ offset, executions, instructions, piece->source };
    if (batch_length >= BATCH_ENTRIES)
        profile_flush();
}

void profile_flush(void)
{
    if (batch_length)
        world_append_profile(batch, batch_length * sizeof *batch);
    batch_length = 0;
    batch_number++;
}

void profile_add_calls(Thread *thread)
{
    for (int source = 0; source < source_count; source++)
        add_name(source);

    batch_length += calls_report(thread, batch + batch_length);
    profile_flush();
}
