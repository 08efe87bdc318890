#include "worker/kinds.h"

#include "worker/chronicle.h"
#include "worker/leased.h"

static const struct {
    const char *name;
    json_t *(*run)(Workshop *workshop, Lease *lease, GError **error);
} kinds[] = {
    { "revision", weigh_leased },
    { "part", weigh_leased },
    { "follow", follow_leased },
    { "commit", measure_leased },
};

json_t *job_run(Workshop *workshop, Lease *lease, GError **error)
{
    const char *name = json_get_text(lease_job(lease), "kind");

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_strcmp0(name, kinds[i].name) == 0)
            return kinds[i].run(workshop, lease, error);
    return fail_null(error, ERROR_FAILED, "this worker knows no job of the kind '%s'; upgrade it",
                     name);
}
