#include "core/error.h"

#include <errno.h>

G_DEFINE_QUARK(tare_error, tare_error)

void error_set(GError **error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TARE_ERROR, kind, format, arguments));
    va_end(arguments);
}

void error_set_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *context = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    error_set(error, ERROR_FAILED, "%s: %s", context, cause);
}

ErrorKind error_kind(const GError *error)
{
    if (error->domain == TARE_ERROR)
        return error->code;
    return error->domain == G_OPTION_ERROR ? ERROR_INVALID : ERROR_FAILED;
}

bool error_is_refusal(const GError *error)
{
    ErrorKind kind = error_kind(error);
    return kind != ERROR_UNAVAILABLE && kind != ERROR_CANCELED && kind != ERROR_FAILED &&
           kind != ERROR_OUTAGE;
}
