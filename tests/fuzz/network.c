/* network.c - targets for what clients and review systems send. Nothing here opens a socket. */
#include "tests/fuzz/network.h"
#include "tests/fuzz/targets.h"

#include "server/api/paging.h"
#include "server/http/caller.h"
#include "server/http/cookie.h"
#include "server/http/representation.h"
#include "server/http/routes.h"
#include "server/reviews/commands.h"
#include "server/reviews/events.h"
#include "server/reviews/marks.h"
#include "server/reviews/story.h"

#include <string.h>

#define SECRET "whsec_c2VjcmV0"
#define TOKEN "the-token"
#define MAX_CALLS 100

static const char *const kinds[] = { "gerrit", "gitea", "github", "gitlab", "phabricator" };
static int calls;

static const char *find_header(void *unused G_GNUC_UNUSED, const char *name)
{
    return answer_to(name);
}

static const char *answer_or_nothing(const char *question)
{
    const char *answer = answer_to(question);
    return answer ? answer : "";
}

bool add_query(Request *request, const char *query, GError **error)
{
    g_auto(GStrv) parameters = g_strsplit(query ? query : "", "&", -1);
    for (GStrv each = parameters; *each; each++) {
        char *value = *each, *name = strsep(&value, "=");
        if (!request_add_parameter(request, name, value, error))
            return false;
    }
    return true;
}

static bool read_request(Request *request, GError **error)
{
    static const Service service = { .url = "https://tare.invalid" };
    const char *body = answer_or_nothing("body");

    request_init(request, &service, answer_or_nothing("method"), answer_or_nothing("path"));
    request->headers.find = find_header;
    request->body = g_bytes_new(body, strlen(body));
    return add_query(request, answer_to("query"), error);
}

static void expect_decoded(void *name, void *value, void *unused G_GNUC_UNUSED)
{
    expect(g_utf8_validate(name, -1, NULL) && g_utf8_validate(value, -1, NULL));
}

static void try_headers(Request *request)
{
    const char *secret = kept(cookie_read(request));
    expect_of(secret, !secret || (!strchr(secret, ';') && strstr(answer_to("Cookie"), secret)));

    Reply *reply = reply_json(200, json_pack("[s]", kept(g_strnfill(2000, 'a'))));
    representation_choose(request, reply);
    if (g_bytes_get_size(reply->body) < 2000)
        expect(has_match("(?i)gzip", answer_or_nothing("Accept-Encoding")));
    reply_free(reply);
}

/* What a client wrote before the proxy's own entry counts for nothing. */
static void try_forwarded(const char *header)
{
    struct sockaddr_in proxy = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    Request request = { .peer = (struct sockaddr *)&proxy, .forwarded_for = header };
    Caller caller = caller_of(&request);

    request.forwarded_for = kept(g_strconcat("192.0.2.1,", header, NULL));
    Caller again = caller_of(&request);
    expect_of(header, !caller.is_local && IN6_ARE_ADDR_EQUAL(&caller.network, &again.network));
}

void try_request(Given given G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    Request request;
    Page page = { 0 };
    bool is_read = read_request(&request, &error) && route_find(&request, &error) &&
                   page_read(&request, &page, &error);

    if (expect_outcome(is_read, error)) {
        g_hash_table_foreach(request.query, expect_decoded, NULL);
        g_hash_table_foreach(request.captures, expect_decoded, NULL);
        expect(page.before > 0 && page.limit > 1);
        try_headers(&request);
    }
    request_clear(&request);
    try_forwarded(answer_or_nothing("X-Forwarded-For"));
}

/* A key goes into the paths of calls that carry the token. */
static void expect_key(const char *key)
{
    expect_of(key, !key || has_match("\\A[\\w-]+\\z", key));
}

void try_webhook(Given given G_GNUC_UNUSED)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
    Request request;
    read_request(&request, NULL);
    g_autoptr(json_t) event = event_parse(request.body);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const ReviewSystem *system = review_system_find(kinds[i]);
        expect(!system->verify(&request, SECRET));
        expect_key(system->read_event(&request, event, "team/a", strings).review);
    }
    request_clear(&request);
}

void try_answer(Given given G_GNUC_UNUSED)
{
    static char *const names[] = { "date", "retry-after", "x-ratelimit-reset",
                                   "x-ratelimit-remaining" };
    g_autoptr(Answer) answer = g_new(Answer, 1);
    *answer = (Answer){ 429, g_string_new(NULL), g_hash_table_new(g_str_hash, g_str_equal) };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_hash_table_insert(answer->headers, names[i], (void *)answer_to(names[i]));
    expect(answer_time(answer) > 0);
    expect(answer_pause(answer) > 0 && answer_pause(answer) <= 24 * 3600);
}

STAND_IN(outgoing_call);

Answer *stand_in_outgoing_call(const Outgoing *outgoing, GError **error)
{
    expect_of(outgoing->url, g_str_has_prefix(outgoing->url, "https://forge.invalid/"));
    expect_of(outgoing->url, !has_match("[^!-~]|#", outgoing->url));
    if (++calls > MAX_CALLS)
        return fail_null(error, ERROR_UNAVAILABLE, "no answer");

    const char *body = answer_to(outgoing->url);
    Answer *answer = g_new(Answer, 1);
    *answer =
        (Answer){ body ? 200 : 404, g_string_new(body), g_hash_table_new(g_str_hash, g_str_equal) };
    return answer;
}

static Site *open_site(const char *kind, Delivery *delivery)
{
    g_autoptr(json_t) row =
        json_pack("{ss s{ss ss ss ss ss s[s]}}", "name", "demo", "settings", "kind", kind, "url",
                  "https://forge.invalid", "repository", "team/a", "label", "tare", "username",
                  "tare", "writers", "writer");
    Site *site = site_new(row, NULL);

    json_object_set_new(site->secrets, "token", json_string(TOKEN));
    site->delivery = delivery;
    calls = 0;
    return site;
}

/* Asks all that a sync does, and leaves off where that would. */
static bool ask_about_review(Site *site, const char *key, GError **error)
{
    const ReviewSystem *system = site->system;
    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(Order)), notes = comments_new();
    Review review = { 0 };
    bool may;

    if (!story_read_review(site, key, &review, error))
        return false;
    if (!review.key)
        return true;

    expect_key(review.key);
    g_autoptr(GBytes) patch = system->read_patch ? system->read_patch(site, &review, error) : NULL;
    Status status = { STATUS_FAILED, "Regressed", "https://tare.invalid", NULL, NULL };
    Spot spot = { review.key, review.receiver };

    return !*error && (!system->find_outsider || system->find_outsider(site, &review, error)) &&
           person_may_write(site, &review.author, &may, error) &&
           commands_read(site, review.key, &(gint64){ 0 }, orders, error) &&
           (!system->list_notes || system->list_notes(site, review.key, notes, error)) &&
           system->post_comment(site, spot, "text", &(gint64){ 0 }, error) &&
           system->post_status(site, spot, &status, error);
}

void try_review_system(Given given)
{
    g_autoptr(Site) site = open_site(given.option, &(Delivery){ 0 });
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    bool is_done =
        site_sign_in(site, &error) && site->system->check_rights(site, &error) &&
        site->system->list_changed(site, 1, keys, &error) &&
        ask_about_review(site, site_format(site, "%s1", site->system->key_prefix), &error);
    if (!expect_outcome(is_done, error))
        expect_of(error->message, !strstr(error->message, TOKEN));

    for (guint i = 0; i < keys->len; i++)
        expect_key(keys->pdata[i]);
}

static const char *comment_text;

static bool list_comment(Site *site G_GNUC_UNUSED, const char *review G_GNUC_UNUSED,
                         GArray *comments, GError **error G_GNUC_UNUSED)
{
    Comment comment = { .id = 1, .author = { "writer", "writer" }, .text = comment_text };
    return g_array_append_val(comments, comment);
}

static GArray *read_orders(Site *site, const char *text)
{
    GArray *orders = g_array_new(FALSE, FALSE, sizeof(Order));
    comment_text = text;
    expect(commands_read(site, "1", &(gint64){ 0 }, orders, NULL));
    return orders;
}

/* Whatever a comment says, a writer who quotes it gives no command. */
void try_command(Given given)
{
    static const ReviewSystem system = { .list_comments = list_comment };
    g_autoptr(Site) site = open_site("github", NULL);
    site->system = &system;

    const char *text = kept(g_utf8_make_valid(given.text, -1));
    g_autoptr(GArray) orders = read_orders(site, text);
    if (orders->len > 0)
        expect_printable(g_array_index(orders, Order, 0).rest);

    const char *fence = kept(g_strnfill(strlen(text) + 3, '`'));
    g_autoptr(GArray) quoted = read_orders(site, kept(g_strjoin("\n", fence, text, fence, NULL)));
    expect_of(text, quoted->len == 0);
}
