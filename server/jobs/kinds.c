/* kinds.c - the table of the kinds of job. */
#include "server/store/job_kind.h"

#include "server/history/follow.h"
#include "server/history/measuring.h"
#include "server/jobs/parts.h"
#include "server/jobs/revision.h"

static const JobKind kinds[] = {
    { KIND_REVISION, revision_job_finish, revision_job_give_up, revision_job_show },
    { KIND_PART, part_job_finish, part_job_give_up, part_job_show },
    { KIND_FOLLOW, follow_finish, follow_give_up, follow_show },
    { KIND_COMMIT, measuring_finish, measuring_give_up, NULL },
};

const JobKind *job_kind_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_strcmp0(name, kinds[i].name) == 0)
            return &kinds[i];
    return NULL;
}
