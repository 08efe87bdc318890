/* backlog.c - counting a long queue for each submission would slow them all, and make them collide
 * on PostgreSQL. So a count earns credit for the next few. With several servers, the limit may be
 * passed by that much for each. */
#include "server/api/backlog.h"

#include "server/http/throttle.h"
#include "server/store/queue.h"

#define MAX_CREDIT 100
#define RETRY_SECONDS 30

static GMutex lock;
static GHashTable *credits; /* From a project's id to a number. */

static gint64 *credit_of(gint64 project_id)
{
    if (!credits)
        credits = g_hash_table_new(g_int64_hash, g_int64_equal);
    if (!g_hash_table_contains(credits, &project_id))
        g_hash_table_insert(credits, g_memdup2(&project_id, sizeof project_id), g_new0(gint64, 1));
    return g_hash_table_lookup(credits, &project_id);
}

static bool spend_credit(gint64 project_id)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return (*credit_of(project_id))-- > 0;
}

static void set_credit(gint64 project_id, gint64 credit)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    *credit_of(project_id) = credit;
}

bool backlog_admit(Request *request, GError **error)
{
    if (spend_credit(request->project_id))
        return true;

    gint64 room = queue_count_room(request->transaction, request->project_id);
    set_credit(request->project_id, MIN(room - 1, MAX_CREDIT));
    if (room <= 0)
        throttle_refuse(request, RETRY_SECONDS, QUEUE_IS_FULL, error);
    return room > 0;
}
