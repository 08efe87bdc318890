#include "cli/cli.h"

#include "core/strings.h"
#include "core/text.h"
#include "core/verdict/verdict.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

GOptionContext *cli_options(const char *usage, const char *summary, const GOptionEntry *entries)
{
    GOptionContext *context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

bool cli_parse_options(GOptionContext *context, int *argc, char **argv, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse(context, argc, &argv, &cause) ||
           fail(error, ERROR_INVALID, "%c%s; see %s --help", g_ascii_tolower(cause->message[0]),
                cause->message + 1, g_get_prgname());
}

bool cli_parse(GOptionContext *context, int argc, char **argv, int operands, GError **error)
{
    if (!cli_parse_options(context, &argc, argv, error))
        return false;

    if (argc - 1 > operands)
        return fail(error, ERROR_INVALID, "unexpected argument '%s'; see %s --help",
                    argv[operands + 1], g_get_prgname());
    if (argc - 1 == operands)
        return true;

    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    const char *usage = strstr(help, g_get_prgname());
    return fail(error, ERROR_INVALID, "an argument is missing: %.*s", (int)strcspn(usage, "\n"),
                usage);
}

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool cli_report_format(const char *name, ReportFormat *format, GError **error)
{
    if (!report_format_parse(name ? name : "text", format, error))
        return false;

    const char *no_colour = g_getenv("NO_COLOR");
    if (*format == FORMAT_TEXT && is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour))
        *format = FORMAT_COLOURED_TEXT;
    return true;
}

void cli_show(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *harmless = text_for_ci(text);
    fputs(harmless, stream);
}

void cli_show_json(const char *json)
{
    g_autofree char *harmless = text_json_for_ci(json);
    puts(harmless);
}

ExitStatus cli_print_report(const json_t *report, ReportFormat format)
{
    g_autofree char *text = report_render(report, format);
    fputs(text, stdout);

    const char *verdict = json_get_text(report, "verdict");
    if (verdict_passes(verdict))
        return EXIT_PASSED;
    return g_strcmp0(verdict, "regressed") == 0 ? EXIT_REGRESSED : EXIT_INCONCLUSIVE;
}

/* A step may end in a counter, "(repeat 3)", which is not worth a line each time it moves. */
static void log_step(char *line)
{
    static guint previous;

    char *counter = g_strrstr(line, " (");
    if (counter && g_str_has_suffix(line, ")"))
        *counter = '\0';

    if (*line && g_str_hash(line) != previous)
        cli_show(stderr, "tare: %s\n", line);
    previous = g_str_hash(line);
}

void cli_progress(const char *step)
{
    g_autofree char *line = text_one_line(step ? step : "");

    if (!is_terminal(STDERR_FILENO)) {
        log_step(line);
        return;
    }

    /* A line that wraps cannot be rewritten. */
    struct winsize window = { 0 };
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autofree char *fitted = text_shorten(line, window.ws_col > 10 ? window.ws_col - 1 : 79);
    fprintf(stderr, "\r\033[K%s", fitted);
}

GBytes *cli_read_input(const char *path, size_t limit, GError **error)
{
    int file = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GByteArray) content = g_byte_array_new();

    guint8 piece[65536];
    ssize_t length = -1;
    while (file >= 0 && content->len <= limit && (length = read(file, piece, sizeof piece)) > 0)
        g_byte_array_append(content, piece, length);

    int cause = errno;
    if (file >= 0)
        close(file);

    if (length < 0)
        return fail_null(error, ERROR_INVALID, "cannot read %s: %s", path, g_strerror(cause));
    if (content->len > limit)
        return fail_null(error, ERROR_TOO_LARGE, "%s is larger than the limit of %zu MiB", path,
                         limit >> 20);
    return g_byte_array_free_to_bytes(g_steal_pointer(&content));
}

bool cli_write_output(const char *path, const char *mode, const char *text, GError **error)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return fail(error, ERROR_INVALID, "cannot write %s: %s", path, g_strerror(errno));

    bool is_written = fputs(text, file) >= 0;
    return (fclose(file) == 0 && is_written) || fail_errno(error, "cannot write %s", path);
}

char *cli_read_text(const char *path, size_t limit, GError **error)
{
    g_autoptr(GBytes) content = cli_read_input(path, limit, error);
    if (!content)
        return NULL;

    size_t size;
    const char *text = g_bytes_get_data(content, &size);
    if (size == 0 || !g_utf8_validate_len(text, size, NULL))
        return fail_null(error, ERROR_INVALID, "%s is empty or not UTF-8 text", path);

    size_t skipped = byte_order_mark_length(text, size);
    return g_strndup(text + skipped, size - skipped);
}
