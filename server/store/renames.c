#include "server/store/renames.h"

#include "server/store/query.h"

static void link_series(Transaction *transaction, gint64 project_id)
{
    query_send(transaction,
               SQL("UPDATE series SET former = (SELECT earlier.number FROM renames"
                   " JOIN series AS earlier ON earlier.project_id = $1 AND earlier.benchmark ="
                   "  renames.former || substr(series.benchmark, length(name) + 1)"
                   " WHERE renames.project_id = $1 AND earlier.metric = series.metric"
                   " AND earlier.unit = series.unit AND (series.benchmark = name OR"
                   "  substr(series.benchmark, length(name) + 1, 1) = '/' OR"
                   "  substr(series.benchmark, length(name) + 1, 2) = ' [')"
                   " AND substr(series.benchmark, 1, length(name)) = name"
                   " ORDER BY length(name) DESC LIMIT 1) WHERE project_id = $1",
                   INTEGER(project_id)));

    /* A series that was not a former one until now passes on how it is judged. */
    query_send(transaction, SQL("UPDATE series SET"
                                " higher_is_better = CASE WHEN earlier.authority > series.authority"
                                "  THEN earlier.higher_is_better ELSE series.higher_is_better END,"
                                " authority = CASE WHEN earlier.authority > series.authority"
                                "  THEN earlier.authority ELSE series.authority END,"
                                " threshold = COALESCE(series.threshold, earlier.threshold),"
                                " decides = COALESCE(series.decides, earlier.decides)"
                                " FROM series AS earlier WHERE series.project_id = $1"
                                " AND earlier.project_id = $1 AND earlier.number = series.former"
                                " AND NOT earlier.is_former",
                                INTEGER(project_id)));
    query_send(transaction, SQL("UPDATE series SET is_former = number IN (SELECT former FROM series"
                                " WHERE project_id = $1 AND former IS NOT NULL)"
                                " WHERE project_id = $1",
                                INTEGER(project_id)));
}

void store_link_former_names(Transaction *transaction, gint64 project_id)
{
    if (query_integer(transaction, SQL("SELECT count(*) FROM renames WHERE project_id = $1",
                                       INTEGER(project_id))))
        link_series(transaction, project_id);
}

void store_reclaim_name(Transaction *transaction, gint64 project_id, const char *name)
{
    if (query_run(transaction, SQL("DELETE FROM renames WHERE project_id = $1 AND former = $2",
                                   INTEGER(project_id), TEXT(name))))
        link_series(transaction, project_id);
}

bool store_rename(Transaction *transaction, gint64 project_id, const char *name, const char *former)
{
    if (!query_run(transaction,
                   former ? SQL("INSERT INTO renames (project_id, name, former) VALUES ($1, $2, $3)"
                                " ON CONFLICT (project_id, name) DO UPDATE SET former = $3"
                                " WHERE renames.former <> $3",
                                INTEGER(project_id), TEXT(name), TEXT(former))
                          : SQL("DELETE FROM renames WHERE project_id = $1 AND name = $2",
                                INTEGER(project_id), TEXT(name))))
        return false;

    /* A name that comes back would close a loop. */
    query_send(transaction,
               SQL("WITH RECURSIVE earlier (name) AS (SELECT former FROM renames WHERE project_id "
                   "= $1 AND name = $2"
                   " UNION SELECT former FROM renames"
                   " JOIN earlier ON earlier.name = renames.name WHERE project_id = $1)"
                   " DELETE FROM renames WHERE project_id = $1 AND former = $2"
                   " AND name IN (SELECT name FROM earlier)",
                   INTEGER(project_id), TEXT(name)));
    link_series(transaction, project_id);
    return true;
}

json_t *store_list_renames(Transaction *transaction, gint64 project_id)
{
    return query_rows(transaction,
                      SQL("SELECT name, former FROM renames WHERE project_id = $1 ORDER BY name",
                          INTEGER(project_id)));
}
