/* error.h - the kinds of failure. The server maps each to an HTTP status, the CLI to an exit
 * status.
 *
 * A message names the cause, starts in lower case and has no full stop, so that callers can put
 * their own context before it with g_prefix_error.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TARE_ERROR (tare_error_quark())

typedef enum {
    ERROR_INVALID,      /* The input is wrong, and sending it again will not help. */
    ERROR_NOT_FOUND,    /* The input names something that does not exist. */
    ERROR_UNAUTHORIZED, /* No token, or an unknown one. */
    ERROR_FORBIDDEN,    /* The token may not do this. */
    ERROR_CONFLICT,     /* The name is taken, or the lease is lost. */
    ERROR_TOO_LARGE,    /* The input is past a stated limit. */
    ERROR_UNAVAILABLE,  /* Something that tare needs is missing or out of reach. */
    ERROR_CANCELED,     /* Someone asked for the work to stop. */
    ERROR_FAILED,       /* This machine let us down: a full disk, a damaged file. */
    ERROR_OUTAGE,       /* A repository that used to answer does not, for a cause that may pass. */
} ErrorKind;

GQuark tare_error_quark(void);

void error_set(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets ERROR_FAILED, with errno's text after the message. */
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For `return fail(…)`. Macros, so that the compiler sees what they give. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_null(...) (error_set(__VA_ARGS__), NULL)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)

/* Another library's error is ERROR_FAILED, and a bad option ERROR_INVALID. */
ErrorKind error_kind(const GError *error);

/* Whether the input is to blame, and not the machine. */
bool error_is_refusal(const GError *error);
