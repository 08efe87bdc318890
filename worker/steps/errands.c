#include "worker/steps/errands.h"

struct Errand {
    Work work;
    void *item;
    GThread *thread;
    GError *error;
};

static void *run(void *data)
{
    Errand *errand = data;
    return GINT_TO_POINTER(errand->work(errand->item, &errand->error));
}

Errand *errand_start(Work work, void *item)
{
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){ .work = work, .item = item };
    errand->thread = g_thread_new("errand", run, errand);
    return errand;
}

bool errand_finish(Errand *errand, GError **error)
{
    bool is_done = g_thread_join(errand->thread) != NULL;
    if (errand->error)
        g_propagate_error(error && *error ? NULL : error, errand->error);
    g_free(errand);
    return is_done;
}

bool errands_run(Work work, const GPtrArray *items, GError **error)
{
    g_autoptr(GPtrArray) errands = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++)
        g_ptr_array_add(errands, errand_start(work, items->pdata[i]));

    bool are_done = true;
    for (guint i = 0; i < errands->len; i++)
        are_done &= errand_finish(errands->pdata[i], error);
    return are_done;
}
