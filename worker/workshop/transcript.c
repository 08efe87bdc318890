#include "worker/workshop/transcript.h"

#include "core/log.h"

#include <string.h>

#define INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
#define MASK "***"

struct Transcript {
    TranscriptSender *send;
    void *data;
    GStrv secrets;
    GRegex *url_credentials;
    GThread *sender;
    bool is_heard;

    GMutex lock;
    GCond closing;
    GQueue steps; /* Those that have not been sent whole, the oldest first. */
    bool is_closed;
};

typedef struct {
    Transcript *transcript;
    char *name;
    size_t room, tail_size;
    GString *unsent;
    GString *tail; /* The end of what there was no room for. */
    guint64 skipped;
    bool has_ended;
} Step;

static void step_free(Step *step)
{
    g_free(step->name);
    g_string_free(step->unsent, TRUE);
    g_string_free(step->tail, TRUE);
    g_free(step);
}

/* A progress bar's returns end lines too. */
static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* A last return waits, since a line feed may follow it. */
static size_t measure_whole_lines(const GString *text)
{
    size_t length = text->len - (text->len > 0 && text->str[text->len - 1] == '\r');
    while (length > 0 && !ends_line(text->str[length - 1]))
        length--;
    return length;
}

static void skip(Step *step, size_t size)
{
    g_string_erase(step->tail, 0, (gssize)size);
    step->skipped += size;
}

/* Only whole lines stand beside a gap, so that no part of a secret gets past the mask. */
static void mark_gap(Step *step)
{
    size_t cut = step->tail->len - MIN(step->tail->len, step->tail_size);
    while (cut < step->tail->len && !ends_line(step->tail->str[cut]))
        cut++;
    skip(step, MIN(cut + 1, step->tail->len));

    size_t whole = measure_whole_lines(step->unsent);
    step->skipped += step->unsent->len - whole;
    g_string_truncate(step->unsent, whole);
    g_string_append_printf(step->unsent, "[%" G_GUINT64_FORMAT " bytes left out]\n", step->skipped);
}

static void end(Step *step)
{
    if (step->skipped > 0 || step->tail->len > step->tail_size)
        mark_gap(step);

    GString *unsent = g_string_append_len(step->unsent, step->tail->str, (gssize)step->tail->len);
    if (unsent->len > 0 && unsent->str[unsent->len - 1] != '\n')
        g_string_append_c(unsent, '\n');
    step->has_ended = true;
}

static void take(void *data, const char *piece, size_t size)
{
    Step *step = data;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&step->transcript->lock);
    if (!piece) {
        end(step);
        return;
    }

    size_t fitting = MIN(size, step->room);
    step->room -= fitting;
    g_string_append_len(step->unsent, piece, (gssize)fitting);
    g_string_append_len(step->tail, piece + fitting, (gssize)(size - fitting));
    if (step->tail->len > 2 * step->tail_size)
        skip(step, step->tail->len - step->tail_size);
}

Tap transcript_open(Transcript *transcript, const char *step, size_t limit)
{
    Step *opened = g_new(Step, 1);
    *opened = (Step){
        .transcript = transcript,
        .name = g_strdup(step),
        .room = limit,
        .tail_size = limit / 4,
        .unsent = g_string_new(NULL),
        .tail = g_string_new(NULL),
    };

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&transcript->lock);
    g_queue_push_tail(&transcript->steps, opened);
    return (Tap){ take, opened };
}

static char *clean(const Transcript *transcript, GBytes *output)
{
    g_autofree char *lines =
        log_printable(g_bytes_get_data(output, NULL), g_bytes_get_size(output));

    g_autoptr(GString) text = g_string_new(lines);
    for (char **secret = transcript->secrets; *secret; secret++)
        if (**secret)
            g_string_replace(text, *secret, MASK, 0);

    return g_regex_replace_literal(transcript->url_credentials, text->str, -1, 0, "://" MASK "@", 0,
                                   NULL);
}

/* Lets go of the lock while it sends. */
static void send_lines(Transcript *transcript, Step *step)
{
    size_t length = measure_whole_lines(step->unsent);
    if (length == 0)
        return;

    g_autoptr(GBytes) output = g_bytes_new(step->unsent->str, length);
    g_string_erase(step->unsent, 0, (gssize)length);

    g_mutex_unlock(&transcript->lock);
    g_autofree char *lines = clean(transcript, output);
    if (lines && transcript->is_heard)
        transcript->is_heard = transcript->send(transcript->data, step->name, lines);
    g_mutex_lock(&transcript->lock);
}

static void send_round(Transcript *transcript)
{
    for (GList *link = transcript->steps.head; link;) {
        GList *sent = link;
        Step *step = link->data;
        bool had_ended = step->has_ended;

        send_lines(transcript, step);
        link = link->next;
        if (had_ended) {
            g_queue_delete_link(&transcript->steps, sent);
            step_free(step);
        }
    }
}

static void *keep_sending(void *data)
{
    Transcript *transcript = data;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&transcript->lock);

    while (!transcript->is_closed) {
        send_round(transcript);
        if (!transcript->is_closed)
            g_cond_wait_until(&transcript->closing, &transcript->lock,
                              g_get_monotonic_time() + INTERVAL);
    }
    send_round(transcript);
    return NULL;
}

Transcript *transcript_new(TranscriptSender *send, void *data, const char *const *secrets)
{
    Transcript *transcript = g_new(Transcript, 1);
    *transcript = (Transcript){
        .send = send,
        .data = data,
        .secrets = g_strdupv((char **)secrets),
        .url_credentials = g_regex_new("://[^ \t\r\n/]+@", G_REGEX_RAW, 0, NULL),
        .is_heard = true,
    };
    g_mutex_init(&transcript->lock);
    g_cond_init(&transcript->closing);

    transcript->sender = g_thread_new("transcript", keep_sending, transcript);
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    g_mutex_lock(&transcript->lock);
    transcript->is_closed = true;
    g_cond_signal(&transcript->closing);
    g_mutex_unlock(&transcript->lock);
    g_thread_join(transcript->sender);

    g_queue_clear_full(&transcript->steps, (GDestroyNotify)step_free);
    g_cond_clear(&transcript->closing);
    g_mutex_clear(&transcript->lock);
    g_regex_unref(transcript->url_credentials);
    g_strfreev(transcript->secrets);
    g_free(transcript);
}
