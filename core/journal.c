#include "core/journal.h"

void journal_write(GLogLevelFlags level, const char *message, json_t *fields)
{
    const GLogField line[] = { { "MESSAGE", message, -1 }, { JOURNAL_FIELDS, fields, 0 } };

    g_log_structured_array(level, line, G_N_ELEMENTS(line));
    json_decref(fields);
}
