#include "server/api/handlers.h"

Reply *health_show(Request *request G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return reply_json(200, json_pack("{s:s}", "status", "ready"));
}
