#include "worker/explain/throughput/script.h"

#include "worker/explain/throughput/assembly.h"

static void statement_clear(void *data)
{
    Statement *statement = data;
    g_free(statement->text);
    g_free(statement->target);
}

Script *script_new(const Dialect *dialect)
{
    Script *script = g_new(Script, 1);
    *script = (Script){ dialect, g_array_new(FALSE, FALSE, sizeof(Statement)),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_string_new(NULL) };
    g_array_set_clear_func(script->statements, statement_clear);
    return script;
}

void script_free(Script *script)
{
    g_array_unref(script->statements);
    g_hash_table_unref(script->declared);
    g_string_free(script->prefix, TRUE);
    g_free(script);
}

Statement *script_add(Script *script, StatementKind kind, const char *text)
{
    Statement statement = { .kind = kind, .text = g_utf8_make_valid(text, -1) };
    g_array_append_val(script->statements, statement);
    return script_at(script, script->statements->len - 1);
}

Statement *script_add_instruction(Script *script, const char *line)
{
    if (!assembly_append(script->prefix, line))
        return NULL;

    /* Before a return, it is only a hint to old CPUs. */
    const char *text = g_strchomp(script->prefix->str);
    if (g_str_has_prefix(text, "rep ret"))
        text += strlen("rep ");

    Statement *statement = script_add(script, STATEMENT_INSTRUCTION, text);
    statement->control = dialect_control(script->dialect, text);
    g_string_truncate(script->prefix, 0);
    return statement;
}
