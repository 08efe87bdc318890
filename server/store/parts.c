#include "server/store/parts.h"

#include "server/store/query.h"

#define PARTS "revision_id = $1 AND kind = '" KIND_PART "'"

void store_keep_part(Transaction *transaction, Job job, const json_t *report)
{
    query_send(transaction,
               SQL("UPDATE jobs SET report = $2 WHERE id = $1", INTEGER(job.id), JSON(report)));
}

PartCount store_count_parts(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) row = query_row(
        transaction, SQL("SELECT count(*) AS parts, count(CASE WHEN state = 'ended' THEN 1 END)"
                         " AS ended FROM jobs WHERE " PARTS,
                         INTEGER(revision_id)));
    return (PartCount){ json_get_integer(row, "ended"), json_get_integer(row, "parts") };
}

char *store_find_part_complaint(Transaction *transaction, gint64 revision_id)
{
    return query_text(transaction, SQL("SELECT max(CASE WHEN state = 'queued' THEN progress END)"
                                       " FROM jobs WHERE " PARTS,
                                       INTEGER(revision_id)));
}

json_t *store_take_parts(Transaction *transaction, gint64 revision_id)
{
    json_t *parts =
        query_rows(transaction, SQL("SELECT details, report FROM jobs WHERE " PARTS " ORDER BY id",
                                    INTEGER(revision_id)));
    query_send(transaction,
               SQL("UPDATE jobs SET report = NULL WHERE " PARTS, INTEGER(revision_id)));
    return parts;
}
