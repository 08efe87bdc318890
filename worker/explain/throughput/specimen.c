#include "worker/explain/throughput/specimen.h"

#include "core/strings.h"
#include "worker/disk/files.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_SIZE (32 << 20)
#define BOM "\xEF\xBB\xBF"

static const char *start_of(const Specimen *specimen)
{
    const char *start = specimen->content ? g_mapped_file_get_contents(specimen->content) : NULL;
    return start ? start : "";
}

static size_t length_of(const Specimen *specimen)
{
    return specimen->content ? g_mapped_file_get_length(specimen->content) : 0;
}

bool specimen_open(Specimen *specimen, GError **error)
{
    const Launcher *launcher = specimen->llvm->launcher;
    g_auto(Descriptor) file = launcher->open(launcher, specimen->path);

    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_INVALID, "%s is not a regular file", specimen->side);
    if (status.st_size > MAX_SIZE)
        return fail(error, ERROR_TOO_LARGE, "%s is larger than the limit of %d MiB", specimen->side,
                    MAX_SIZE >> 20);

    specimen->content = g_mapped_file_new_from_fd(file, FALSE, error);
    return specimen->content != NULL;
}

void specimen_clear(Specimen *specimen)
{
    g_clear_pointer(&specimen->content, g_mapped_file_unref);
}

const char *specimen_triple(const Specimen *specimen)
{
    Elf32_Ehdr header;
    if (length_of(specimen) < sizeof header || memcmp(start_of(specimen), ELFMAG, SELFMAG) != 0)
        return NULL;

    memcpy(&header, start_of(specimen), sizeof header);
    guint16 machine = header.e_machine == EM_386 ? EM_X86_64 : header.e_machine;
    for (const Dialect *dialect = dialects; dialect->name; dialect++)
        if (dialect->machine == machine)
            return header.e_ident[EI_CLASS] == ELFCLASS32 ? dialect->narrow_name : dialect->name;
    return "";
}

/* Further on, a compiler's comments may have a NUL too. */
static bool is_object(const Specimen *specimen)
{
    size_t length = MIN(length_of(specimen), sizeof(Elf32_Ehdr));
    return memchr(start_of(specimen), '\0', length) ||
           g_strstr_len(start_of(specimen), (gssize)length, "!<arch>\n");
}

static char *read_text(const Specimen *specimen)
{
    GString *text = g_string_new_len(start_of(specimen), (gssize)length_of(specimen));
    for (size_t i = 0; i < text->len; i++)
        if (text->str[i] == '\0')
            text->str[i] = ' ';

    if (g_str_has_prefix(text->str, BOM))
        g_string_erase(text, 0, strlen(BOM));
    return g_string_free(text, FALSE);
}

static Script *read_script(const Specimen *specimen, const Target *target, GError **error)
{
    if (is_object(specimen))
        return script_of_object(specimen->llvm, target, specimen->path, error);

    g_autofree char *text = read_text(specimen);
    g_autofree char *folder = g_path_get_dirname(specimen->path);
    return script_of_assembly(specimen->llvm, target, text, folder, error);
}

GPtrArray *specimen_pieces(const Specimen *specimen, const Target *target, GError **error)
{
    if (!specimen->content)
        return g_ptr_array_new();

    g_autoptr(Script) script = read_script(specimen, target, error);
    GPtrArray *pieces = script ? pieces_of(script, error) : NULL;
    if (!pieces)
        g_prefix_error(error, "%s cannot be read for %s (%s): ", specimen->side, target->cpu,
                       target->triple);
    return pieces;
}

guint specimen_line(const Specimen *specimen, const Piece *piece)
{
    if (is_object(specimen) || piece->kind == PIECE_FILE)
        return 0;

    g_autofree char *symbol = g_regex_escape_string(piece->symbol, -1);
    g_autofree char *pattern =
        g_strdup_printf(piece->kind == PIECE_REGION ? "LLVM-MCA-BEGIN[ \\t]*%s[ \\t\\r*/]*$"
                                                    : "^(" BOM ")?[ \\t]*%s:",
                        symbol);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | REGEX_BYTES, 0, NULL);

    g_autoptr(GMatchInfo) match = NULL;
    int at = 0;
    if (!regex ||
        !g_regex_match_full(regex, start_of(specimen), (gssize)length_of(specimen), 0, 0, &match,
                            NULL) ||
        !g_match_info_fetch_pos(match, 0, &at, NULL))
        return 0;

    guint line = 1;
    while (at-- > 0)
        line += start_of(specimen)[at] == '\n';
    return line;
}
