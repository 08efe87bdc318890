#include "server/store/gauges.h"

#include "server/store/query.h"

#define IN_SIGHT \
    " JOIN projects ON projects.id = project_id WHERE (public OR $1 OR projects.id = $2)"

json_t *store_read_gauge(Transaction *transaction, Gauge gauge, Sight sight)
{
    Value all = FLAG(sight.sees_all), one = INTEGER(sight.project_id);

    switch (gauge) {
    case GAUGE_JOBS:
        return query_rows(
            transaction,
            SQL("SELECT name AS project, kind, state, count(*) AS value FROM jobs" IN_SIGHT
                " AND state IN ('held', 'queued', 'running') GROUP BY name, kind, state",
                all, one));
    case GAUGE_OLDEST_JOB:
        return query_rows(
            transaction,
            SQL("SELECT name AS project, kind, min(jobs.created_at) AS value FROM jobs" IN_SIGHT
                " AND state = 'queued' GROUP BY name, kind",
                all, one));
    case GAUGE_RECENT_REVISIONS:
        return query_rows(transaction,
                          SQL("SELECT name AS project, COALESCE(verdict, state) AS outcome,"
                              " count(*) AS value FROM revisions" IN_SIGHT
                              " AND expired_at IS NULL AND ended_at > $3"
                              " GROUP BY name, COALESCE(verdict, state)",
                              all, one, FROM_NOW(-3600)));
    default:
        return query_rows(
            transaction,
            SQL("SELECT name AS project, kind, state, count(*) AS value FROM outbox" IN_SIGHT
                " AND state <> 'delivered' GROUP BY name, kind, state",
                all, one));
    }
}
