/* readers.c - targets for what the worker takes from a reader, which a file may have taken over. */
#include "tests/fuzz/targets.h"

#include "core/render/report.h"
#include "worker/disk/files.h"
#include "worker/explain/throughput/shelf.h"
#include "worker/reader/services.h"
#include "worker/steps/throughput.h"

#include <limits.h>
#include <string.h>
#include <sys/socket.h>

STAND_IN(session_open);

int stand_in_session_open(const Session *session, const char *path)
{
    expect(session && strlen(path) < PATH_MAX);
    return file_of("", 0);
}

static bool run_nothing(const Launcher *launcher G_GNUC_UNUSED, const Launch *launch,
                        Ending *ending G_GNUC_UNUSED, GError **error)
{
    expect(*launch->arguments && (!launch->input || strlen(launch->input) < G_MAXINT));
    return launch->arguments[1] || fail(error, ERROR_FAILED, "cannot run %s", *launch->arguments);
}

/* Each call has a reply that can be sent, and that arrives as it was. */
static void try_call(const Message *call, const Wire *worker, const Wire *reader)
{
    g_autoptr(GBytes) paper = g_bytes_new_static("paper", 5);
    Session side = { .launcher.run = run_nothing };
    Question question = { "tally", .papers = { paper }, .sides = { &side }, .serve = shelf_serve };

    g_auto(Message) reply = NO_MESSAGE, arrived = NO_MESSAGE;
    services_reply(&question, call, &reply);
    expect(wire_send(worker, &reply, NULL) && wire_receive(reader, &arrived, NULL));
    expect(json_equal(reply.json, arrived.json) && (reply.file < 0) == (arrived.file < 0));
    expect(!reply.bytes || g_bytes_equal(reply.bytes, arrived.bytes));
}

/* Each line as a message, whose bytes are the same as its JSON. */
static GString *frame_lines(const char *text)
{
    GString *stream = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (GStrv line = lines; *line; line++) {
        const guint64 header[] = { strlen(*line), strlen(*line) };
        g_string_append_len(stream, (const char *)header, sizeof header);
        g_string_append_printf(stream, "%s%s", *line, *line);
    }
    return stream;
}

static void try_stream(const char *bytes, size_t size)
{
    int ends[2];
    expect(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    g_auto(Descriptor) ours = ends[0], theirs = ends[1];
    const Wire worker = { ours, G_MAXINT64, NULL, false },
               reader = { theirs, G_MAXINT64, NULL, true };
    expect(send(theirs, bytes, size, MSG_DONTWAIT) >= 0 && shutdown(theirs, SHUT_WR) == 0);

    for (;;) {
        g_autoptr(GError) error = NULL;
        g_auto(Message) call = NO_MESSAGE;
        bool is_received = wire_receive(&worker, &call, &error);
        if (!expect_outcome(is_received, error))
            return;
        try_call(&call, &worker, &reader);
    }
}

void try_wire(Given given)
{
    g_autoptr(GString) framed = frame_lines(given.text);
    try_stream(given.text, given.size);
    try_stream(framed->str, framed->len);

    g_autoptr(json_t) packed = wire_pack_text(given.text);
    expect(g_str_equal(kept(wire_unpack_text(packed)), given.text));
}

static json_t *read_answer(const char *question)
{
    const char *text = answer_to(question);
    return text ? json_parse(text, strlen(text), NULL) : NULL;
}

/* A reader that gave no answer has left an error. */
static Finding read_finding(const char *question)
{
    Finding finding = { read_answer(question), NULL };
    if (!finding.answer)
        error_set(&finding.problem, ERROR_FAILED, "the reader timed out");
    return finding;
}

static Listing *list_one_line(void)
{
    Diff *diff = diff_new();
    GArray *lines = diff_add_hunk(diff_add_file(diff, NULL, "a.c"), 0, 0, 1, 1)->lines;
    g_array_append_val(lines, ((DiffLine){ '+', 0, 1, g_strdup("work();") }));
    return listing_new(diff);
}

/* No answer decides a verdict, or makes a report that cannot be shown. */
void try_findings(Given given G_GNUC_UNUSED)
{
    g_autoptr(json_t) report = report_new();
    g_autoptr(Listing) listing = list_one_line();
    Workshop workshop = { .engine = &(Engine){ .name = "any", .makes_profiles = true } };
    Job job = { &workshop, .report = report, .listing = listing, .changed = (char *[]){ NULL } };

    Case whole = { "words", .instructions = difference_of_values(200, 100, 1) };
    report_add_row(report, &(Row){ "words", metric_find(METRIC_INSTRUCTIONS), true,
                                   whole.instructions, NULL });
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, &whole);
    g_autoptr(GHashTable) opened = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(opened, "/tare/src/words");

    Match match = { &job, "words", .opened = opened, .cases = cases, .whole = &whole };
    match.findings[FINDING_OVERVIEW] = read_finding("overview");
    match.findings[FINDING_LOOPS] = read_finding("loops");
    match.findings[FINDING_BLAME] = read_finding("blame");

    explain_report(&match);
    throughput_add_row(&match);
    explain_job(&job);
    report_conclude(report);
    expect_of(kept(json_print(report)), g_str_equal(json_get_text(report, "verdict"), "improved"));

    const char *text = kept(json_print(report));
    try_report((Given){ text, strlen(text), NULL });
    for (int kind = 0; kind < FINDING_COUNT; kind++)
        finding_clear(&match.findings[kind]);
}
