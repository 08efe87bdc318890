/* values.c - targets for what people type in options and fields, and for what tare stores. */
#include "tests/fuzz/targets.h"

#include "core/amount.h"
#include "core/event.h"
#include "core/history/cell.h"
#include "core/json_writer.h"
#include "core/labels.h"
#include "core/log.h"
#include "core/moment.h"
#include "core/recipe/script.h"
#include "core/text.h"
#include "core/units.h"
#include "core/url.h"
#include "server/store/location.h"
#include "worker/sandbox/limits.h"
#include "worker/source/address.h"
#include "worker/workshop/transcript.h"

#include <math.h>
#include <string.h>

static void try_events(const char *text)
{
    g_autoptr(GError) error = NULL;
    EventSet set = 0, again = 0;
    bool is_read = events_parse(text, &set, &error);

    if (expect_outcome(is_read, error) && set)
        expect(events_parse(kept(events_list_names(set)), &again, NULL) && again == set);
}

static void try_labels(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) labels = labels_parse((const char *[]){ text, NULL }, "labels", &error);
    if (!expect_outcome(labels, error))
        return;

    const char *printed = kept(labels_print(labels));
    g_autoptr(json_t) again = labels_parse((const char *[]){ printed, NULL }, "labels", NULL);
    expect_of(printed, json_equal(labels, again));
}

/* Stored times sort as text, so the text must say the same time. */
static void try_moment(const char *text)
{
    gint64 moment = moment_parse(text);
    const char *printed = kept(moment_format(moment));

    expect_of(printed, strlen(printed) == TIME_SIZE - 1);
    expect_of(printed, moment_parse(printed) / 1000 == moment / 1000);
}

static void try_limit(const char *setting)
{
    g_autoptr(GError) error = NULL;
    Limits limits;
    bool is_read = limits_parse((char *[]){ (char *)setting, NULL }, &limits, &error);
    expect_outcome(is_read, error);
}

void try_words(Given given)
{
    const AmountScale *const scales[] = { &in_seconds, &in_bytes, &in_pieces };
    guint64 amount;
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++)
        if (amount_parse(given.text, scales[i], &amount))
            expect(amount > 0 && amount <= G_MAXINT64);

    try_events(given.text);
    try_labels(given.text);
    try_limit(given.text);
    try_moment(given.text);
}

static void try_submodule_url(const char *parent, const char *given)
{
    g_autoptr(GError) error = NULL;
    const char *address = kept(address_resolve(parent, given, &error));
    if (!expect_outcome(address, error))
        return;

    expect_of(address, *address != '-' && !strstr(address, "/../"));
    if (has_match("\\A\\.\\.?/", given))
        expect_of(address, address_shares_origin(address, parent) &&
                               address_kind(address) == address_kind(parent));
    if (address_is_under(address, "https://git.invalid/team"))
        expect_of(address,
                  url_has_same_origin(kept(g_strndup(address, 20)), "https://git.invalid"));
}

/* Nothing here looks a name up, or connects. */
void try_address(Given given)
{
    if (url_is_site(given.text))
        expect_of(given.text, !has_match("[^!-~]|[<>\"'`()@?#\\\\]", given.text));
    if (url_is_loopback(given.text))
        expect_of(given.text, url_has_same_origin(given.text, given.text));

    try_submodule_url("https://git.invalid/team/a.git", given.text);
    try_submodule_url("git@git.invalid:team/a.git", given.text);
    try_submodule_url("/srv/team/a", given.text);

    g_autoptr(GError) error = NULL;
    g_auto(Location) location = { 0 };
    bool is_read = location_parse(given.text, &location, &error);
    if (!expect_outcome(is_read, error))
        expect_of(error->message, !strstr(error->message, "hunter2"));
}

/* The stages may repeat a `cd`, but the last line is the script's own. */
void try_script(Given given)
{
    g_auto(GStrv) stages = script_split(given.text);
    guint count = g_strv_length(stages);
    expect(count >= 1 && count <= MAX_STAGES);
    expect_of(stages[0], count > 1 || g_str_equal(stages[0], given.text));

    const char *last = kept(g_strchomp(g_strdup(stages[count - 1])));
    const char *last_line = strrchr(last, '\n');
    expect_of(last, strstr(given.text, last_line ? last_line + 1 : last));
}

void try_log(Given given)
{
    const char *printable = kept(log_printable(given.text, given.size));
    expect_printable(printable);
    expect_printable(kept(log_excerpt(given.text, given.size)));

    const char *shown = kept(text_for_ci(printable));
    expect_of(shown, !has_match("^[ \\t]*::|##\\w*\\[", shown));
    expect(g_utf8_strlen(kept(text_shorten(printable, 10)), -1) <= 10);
}

static bool take_lines(void *sent, const char *step G_GNUC_UNUSED, const char *lines)
{
    return g_string_append(sent, lines);
}

/* The input arrives in two pieces, as from a pipe. */
void try_transcript(Given given)
{
    g_autoptr(GString) sent = g_string_new(NULL);
    Transcript *transcript = transcript_new(take_lines, sent, (const char *[]){ "hunter2", NULL });
    Tap tap = transcript_open(transcript, "building", 100);

    tap.take(tap.data, given.text, given.size / 2);
    tap.take(tap.data, given.text + given.size / 2, given.size - given.size / 2);
    tap.take(tap.data, NULL, 0);
    transcript_free(transcript);

    expect_printable(sent->str);
    expect_of(sent->str, !strstr(sent->str, "hunter2"));
}

/* The first half is a block's cells, and the second their samples. */
void try_cells(Given given)
{
    g_autoptr(GBytes) cells = g_bytes_new(given.text, given.size / 2);
    g_autoptr(GBytes) samples = g_bytes_new(given.text + given.size / 2, given.size / 2);
    g_auto(Block) block = { 0 }, again = { 0 };
    block_unpack(&block, 3, cells, samples);

    g_autoptr(GBytes) packed = block_pack_cells(&block), rest = block_pack_samples(&block);
    block_unpack(&again, 3, packed, rest);

    for (int slot = 0; slot < BLOCK_SIZE; slot++) {
        const GArray *before = block.samples[slot], *after = again.samples[slot];
        if (block.cells[slot].count > 0)
            expect(before->len == block.cells[slot].count && after->len == before->len &&
                   memcmp(before->data, after->data, before->len * sizeof(double)) == 0);
    }
}

static void try_number(double value)
{
    g_autoptr(GString) out = g_string_new(NULL);
    json_write_number(out, value);

    double again = g_ascii_strtod(out->str, NULL);
    expect_of(out->str, fabs(again - value) <= fabs(value) * 1e-14);
    expect_of(out->str, !has_match("nan|inf", kept(units_format(value, "ns"))));
}

void try_json(Given given)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) value = json_parse(given.text, given.size, &error);
    if (!expect_outcome(value, error))
        return;

    const char *printed = kept(json_print(value));
    g_autoptr(json_t) again = json_parse(printed, strlen(printed), NULL);
    expect_of(printed, again);

    size_t index;
    json_t *item;
    json_array_foreach(value, index, item) {
        g_autoptr(GString) out = g_string_new(NULL);
        json_write_text(out, json_string_value(item));
        expect(!json_is_string(item) || g_str_equal(out->str, kept(json_print(item))));
        try_number(json_number_value(item));
    }
}
