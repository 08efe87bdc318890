#include "worker/explain/throughput/operands.h"

#include <elf.h>
#include <string.h>

static void add(GQuark *list, GQuark name)
{
    for (guint i = 0; name && i < MAX_REGISTERS; i++) {
        if (list[i] == 0) {
            list[i] = name;
            return;
        }
    }
}

static GQuark quark_of(const char *family, const char *start, size_t length)
{
    g_autofree char *name = g_strdup_printf("%s%.*s", family, (int)length, start);
    return g_quark_from_string(name);
}

static GQuark x86_register(const char *word)
{
    if (dialect_matches("%[xyz]mm[0-9]?([0-9])", word))
        return quark_of("mm", word + strlen("%xmm"), 2);
    if (dialect_matches("%r[0-9]?([0-9])?([bwd])", word))
        return quark_of("r", word + 2, strspn(word + 2, G_CSET_DIGITS));
    if (dialect_matches("%?([re])[abcd][xlh]", word))
        return quark_of("x", word + strlen(word) - 2, 1);
    if (dialect_matches("%?([re])@(si|di|bp|sp)?(l)", word))
        return quark_of("", word + 1 + (word[1] == 'r' || word[1] == 'e'), 2);
    return 0;
}

/* Only real names become quarks, which last for ever. */
static GQuark register_of(const Dialect *dialect, const char *word)
{
    if (dialect->machine == EM_X86_64)
        return x86_register(word);
    if (dialect->machine == EM_RISCV)
        return dialect_matches("@(?(f)[ast]|v)[0-9]?([0-9])", word) ? g_quark_from_string(word) : 0;
    if (dialect_matches("[wxbhsdqvz][0-9]?([0-9])", word))
        return quark_of(strchr("wx", *word) ? "x" : "v", word + 1, 2);
    return 0;
}

/* In AT&T's order, which has the result last. */
static void sort_x86(Operands *operands, const char *text, const GQuark *named, guint count)
{
    if (dialect_matches("?(i)@(div|mul)[bwlq] *", text) && !strstr(text, ", ")) {
        for (const char *const *name = (const char *[]){ "%rax", "%rdx", NULL }; *name; name++) {
            add(operands->reads, x86_register(*name));
            add(operands->writes, x86_register(*name));
        }
    } else if (count > 0 && !g_str_has_suffix(text, ")") &&
               !dialect_matches("@(cmp?([bwlq]) |test|?(v)?(u)comi|bt[wlq] |push|j|call)*", text)) {
        add(operands->writes, named[count - 1]);
        if (count == 2 && named[0] == named[1] && dialect_matches("@(?(p)xor|sub)*", text))
            count = 0;
        else if (dialect_matches("@(mov|lea|pop|set|pshuf[dhl]|pmov|[lt]zcnt|v[!f]|imul? $)*",
                                 text))
            count--;
    }

    for (guint i = 0; i < count; i++)
        add(operands->reads, named[i]);
}

static void sort_result_first(Operands *operands, const Dialect *dialect, const char *text,
                              const GQuark *named, guint count)
{
    guint results = dialect_matches("ld?(n)p*", text) ? 2 : 1;
    if (dialect_control(dialect, text) != CONTROL_NONE ||
        dialect_matches("@(st*|?(f)s[bhwd] *|vs?(s)e[0-9]*|?(f)?(c)cm[pn]?(e) *|tst *)", text))
        results = 0;

    bool accumulates = dialect_matches(
        "@(?([fsu])ml[as]|[su]dot|movk|bf[ix]|v?(f)?(w)?(n)m@(acc|add|sac|sub))*", text);
    for (guint i = 0; i < count; i++) {
        if (i < results)
            add(operands->writes, named[i]);
        if (i >= results || accumulates)
            add(operands->reads, named[i]);
    }
}

Operands operands_of(const Dialect *dialect, const char *instruction)
{
    g_auto(GStrv) words =
        g_strsplit_set(instruction + strcspn(instruction, " "), " ,()[]{}.*!", -1);
    GQuark named[MAX_REGISTERS];
    guint count = 0;
    for (GStrv word = words; *word && count < MAX_REGISTERS; word++)
        if (**word && (named[count] = register_of(dialect, *word)))
            count++;

    Operands operands = { 0 };
    if (dialect->machine == EM_X86_64)
        sort_x86(&operands, instruction, named, count);
    else
        sort_result_first(&operands, dialect, instruction, named, count);
    return operands;
}
