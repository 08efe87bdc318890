#include "server/reviews/harbormaster.h"

#include "server/reviews/conduit.h"
#include "server/reviews/events.h"

#include <string.h>

static const char *number_of(const Request *request, const char *name, const char *prefix,
                             GStringChunk *strings)
{
    g_autoptr(json_t) text = json_text(request_parameter(request, name));
    return event_key(strings, prefix, text);
}

Hint harbormaster_read_request(const Request *request, GStringChunk *strings)
{
    return (Hint){
        .review = number_of(request, "revision", "D", strings),
        .build = request_parameter(request, "target"),
        .receiver = number_of(request, "diff", "", strings),
    };
}

static const char *message_of(StatusKind kind)
{
    return kind == STATUS_PASSED ? "pass" : kind >= STATUS_CANCELED ? "fail" : "work";
}

/* Comments on lines would stay drafts, but lint is drawn on the diff. */
static json_t *list_lint(const json_t *notes)
{
    json_t *lint = json_array();

    size_t index;
    json_t *note;
    json_array_foreach(notes, index, note)
        json_array_append_new(lint, json_pack("{s:s, s:s, s:s, s:O, s:O, s:O}", "name",
                                              "Regression", "code", "TARE", "severity", "warning",
                                              "path", dig(note, "file"), "line", dig(note, "line"),
                                              "description", dig(note, "text")));
    return lint;
}

/* It cannot be changed, and a second with its key is refused. No refusal holds up the verdict. */
static bool add_link(Site *site, const char *target, const char *link, GError **error)
{
    json_t *artifact =
        json_pack("{s:s, s:s, s:s, s:{s:s, s:s, s:b}}", "buildTargetPHID", target, "artifactKey",
                  site_format(site, "tare%s", strrchr(link, '/')), "artifactType", "uri",
                  "artifactData", "uri", link, "name", "Benchmark report", "ui.external", true);

    return conduit_call(site, "harbormaster.createartifact", artifact, error) ||
           site_forgive(site, 200, error);
}

static bool answer(Site *site, const char *target, const Status *status, GError **error)
{
    const char *type = message_of(status->kind);
    if (status->link && !add_link(site, target, status->link, error))
        return false;

    json_t *message = json_pack("{s:s, s:s}", "receiver", target, "type", type);
    if (!g_str_equal(type, "work")) {
        json_object_set_new(message, "lint", list_lint(status->notes));
        json_object_set_new(message, "unit",
                            json_pack("[{s:s, s:s, s:s, s:s}]", "name", site->label, "result", type,
                                      "details", status->description, "format", "text"));
    }
    return conduit_call(site, "harbormaster.sendmessage", message, error);
}

/* A build that has ended ignores a new verdict. Restarted, it asks again with a new target. */
static bool correct(Site *site, const json_t *target, const Status *status, GError **error)
{
    bool has_passed = dig_is(target, "fields/status/value", "target/passed");
    bool is_right = g_str_equal(message_of(status->kind), has_passed ? "pass" : "fail");
    if (is_right || !status->link)
        return true;

    return conduit_call(
        site, "harbormaster.sendmessage",
        json_pack("{s:O?, s:s}", "receiver", dig(target, "fields/buildPHID"), "type", "restart"),
        error);
}

bool harbormaster_post_status(Site *site, Spot spot G_GNUC_UNUSED, const Status *status,
                              GError **error)
{
    size_t index;
    json_t *phid;
    json_array_foreach(status->builds, index, phid) {
        const json_t *target =
            conduit_find(site, "harbormaster.target.search", "phids", json_incref(phid), error);
        if (!target)
            return false;
        if (dig_is(target, "fields/status/value", "target/aborted"))
            continue;

        bool is_newest = index + 1 == json_array_size(status->builds);
        bool has_ended = dig_is(target, "fields/status/value", "target/passed") ||
                         dig_is(target, "fields/status/value", "target/failed");
        if (has_ended ? is_newest && !correct(site, target, status, error)
                      : !answer(site, json_string_value(phid), status, error))
            return false;
    }
    return true;
}
