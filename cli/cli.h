/* cli.h - the subcommands, and what they share. */
#pragma once

#include "core/render/report.h"

#include <stdio.h>

typedef enum {
    EXIT_PASSED = 0,
    EXIT_REGRESSED = 1,
    EXIT_REFUSED = 2,
    EXIT_INCONCLUSIVE = 3,
} ExitStatus;

/* Each takes the arguments from its own name on, and returns the exit status. If it sets the
 * error, main prints that and picks the status. */
int count_command(int argc, char **argv, GError **error);
int compare_command(int argc, char **argv, GError **error);
int init_command(int argc, char **argv, GError **error);
int doctor_command(int argc, char **argv, GError **error);
int schema_command(int argc, char **argv, GError **error);
int mca_command(int argc, char **argv, GError **error);
int serve_command(int argc, char **argv, GError **error);
int worker_command(int argc, char **argv, GError **error);
int backup_command(int argc, char **argv, GError **error);
int migrate_command(int argc, char **argv, GError **error);
int token_create_command(int argc, char **argv, GError **error);
int token_list_command(int argc, char **argv, GError **error);
int token_revoke_command(int argc, char **argv, GError **error);
int project_add_command(int argc, char **argv, GError **error);
int project_connect_command(int argc, char **argv, GError **error);
int project_disconnect_command(int argc, char **argv, GError **error);
int import_command(int argc, char **argv, GError **error);
int export_command(int argc, char **argv, GError **error);
int history_command(int argc, char **argv, GError **error);
int backfill_command(int argc, char **argv, GError **error);
int submit_command(int argc, char **argv, GError **error);
int report_command(int argc, char **argv, GError **error);
int list_command(int argc, char **argv, GError **error);

/* `usage` follows the command's name in --help, and `summary` stands under it. */
GOptionContext *cli_options(const char *usage, const char *summary, const GOptionEntry *entries);

/* Takes the options out of the arguments. */
bool cli_parse_options(GOptionContext *context, int *argc, char **argv, GError **error);

/* Parses the options, and refuses anything but exactly `operands` other arguments. They are left
 * in argv, from argv[1] on. */
bool cli_parse(GOptionContext *context, int argc, char **argv, int operands, GError **error);

/* Reads --format, which may be NULL. Text is coloured only on a terminal. */
bool cli_report_format(const char *name, ReportFormat *format, GError **error);

/* Prints what may hold other people's text, so that no CI system takes any of it for a command. */
void cli_show(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cli_show_json(const char *json);

/* Prints the report, and returns the exit status of its verdict. */
ExitStatus cli_print_report(const json_t *report, ReportFormat format);

/* Shows a step on stderr: one line that is rewritten on a terminal, else a line for each step.
 * NULL ends the line. */
void cli_progress(const char *step);

/* Reads a file that the user named, or stdin for "-". Past `limit` bytes it is ERROR_TOO_LARGE. */
GBytes *cli_read_input(const char *path, size_t limit, GError **error);

/* The same for UTF-8 text that is not empty, without its BOM. */
char *cli_read_text(const char *path, size_t limit, GError **error);

/* Writes to a file that the user named, in place, so it may be a pipe. `mode` is fopen's. */
bool cli_write_output(const char *path, const char *mode, const char *text, GError **error);
