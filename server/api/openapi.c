/* openapi.c - serve the API's description. */
#include "server/api/handlers.h"
#include "server/openapi/document.h"

#include <string.h>

Reply *openapi_show(Request *request G_GNUC_UNUSED, GError **error)
{
    static GMutex lock;
    static char *text;

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!text) {
        g_autoptr(json_t) document = openapi_document(error);
        if (!document)
            return NULL;
        text = json_print(document);
    }
    return reply_static(JSON_TYPE, text, strlen(text));
}
