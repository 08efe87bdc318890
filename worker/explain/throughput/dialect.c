#include "worker/explain/throughput/dialect.h"

#include <elf.h>
#include <fnmatch.h>
#include <string.h>

const Dialect dialects[] = {
    { "x86_64", "@(x86_64|amd64|i[3-6]86)?(-*)", EM_X86_64, "i686", "#", "@(j*|loop*)",
      "jmp?([lq])", "call?([lq])", "@(ret?([lq])|ud2)" },
    { "aarch64", "@(aarch64?(_be)|arm64?(e))?(-*)", EM_AARCH64, "aarch64", "//",
      "@(b?(c).*|[ct]b?(n)z)", "b?(r)", "bl?(r)", "ret*" },
    { "riscv64", "riscv@(32|64)?(-*)", EM_RISCV, "riscv32", "#",
      "?(c.)b@(eq|ne|lt|ge|gt|le)?([uz])", "@(?(c.)j?(r)|tail)", "@(?(c.)jal?(r)|call)", "ret" },
    { 0 },
};

bool dialect_matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

const Dialect *dialect_of_triple(const char *triple)
{
    for (const Dialect *dialect = dialects; dialect->name; dialect++)
        if (dialect_matches(dialect->triples, triple))
            return dialect;
    return NULL;
}

Control dialect_control(const Dialect *dialect, const char *instruction)
{
    g_autofree char *mnemonic = g_strndup(instruction, strcspn(instruction, " "));

    if (dialect_matches(dialect->jumps, mnemonic))
        return CONTROL_JUMP;
    if (dialect_matches(dialect->branches, mnemonic))
        return CONTROL_BRANCH;
    if (dialect_matches(dialect->calls, mnemonic))
        return CONTROL_CALL;
    return dialect_matches(dialect->returns, mnemonic) ? CONTROL_RETURN : CONTROL_NONE;
}
