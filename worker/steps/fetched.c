/* fetched.c - a record has a line for each path: its Sight, then its name in C's escapes. */
#include "worker/steps/fetched.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/disk/seal.h"
#include "worker/explain/source_text.h"
#include "worker/sandbox/sandbox.h"
#include "worker/source/paths.h"

#include <string.h>

#define RECORDS_NOTE "records"
#define RECORD_END "\n\n"
#define MAX_RECORDS 8
#define MAX_SCRIPT (64 << 20)

/* In the layer, beside what the sandbox shows of it. */
#define DIGEST_FILE "digest"

void fetched_free(Fetched *fetched)
{
    g_clear_pointer(&fetched->layer, cache_entry_release);
    g_free(fetched->digest);
    g_free(fetched->record);
    g_free(fetched);
}

static char *describe_line(Source *source, const char *tree, const char *line)
{
    g_autofree char *path = g_strcompress(line + 1);
    char *state = source_describe_path(source, tree, path, (Sight)*line);
    return state ? state : g_strdup("");
}

static Fetched *hold_layer(const FetchPlace *place, const char *record, GError **error)
{
    g_autofree char *key = digest_texts(place->key, record, NULL);
    g_auto(GStrv) lines = g_strsplit_set(record, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *state = describe_line(place->source, place->tree, *line), *before = key;
        key = digest_texts(before, state, NULL);
    }

    g_autoptr(Fetched) fetched = g_new0(Fetched, 1);
    fetched->record = g_strdup(record);
    fetched->layer = cache_hold_until_reboot(place->cache, key, error);
    return fetched->layer ? g_steal_pointer(&fetched) : NULL;
}

static bool read_digest(Fetched *fetched, GError **error)
{
    g_autofree char *file = g_build_filename(fetched->layer->content, DIGEST_FILE, NULL);
    struct stat status = { 0 };
    stat(file, &status);
    fetched->made = status.st_mtime;

    fetched->digest = seal_read_text(file);
    if (!fetched->digest)
        cache_entry_condemn(fetched->layer);
    return fetched->digest || fail(error, ERROR_FAILED, "cannot read %s", file);
}

static GStrv read_records(const CacheEntry *index)
{
    g_autofree char *note = index ? cache_entry_read_note(index, RECORDS_NOTE) : NULL;
    return g_strsplit(note ? note : "", RECORD_END, -1);
}

Fetched *fetched_find(const FetchPlace *place)
{
    g_autoptr(CacheEntry) index = cache_hold(place->cache, place->key, HOLD_SHARED, NULL);
    g_auto(GStrv) records = read_records(index);

    for (GStrv record = records; *record; record++) {
        g_autoptr(Fetched) fetched = hold_layer(place, *record, NULL);
        if (fetched && cache_entry_is_filled(fetched->layer) && read_digest(fetched, NULL))
            return g_steal_pointer(&fetched);
    }
    return NULL;
}

/* A record that is lost to another writer only costs a fetch. */
static void add_record(const FetchPlace *place, const char *record)
{
    g_autoptr(CacheEntry) index = cache_hold(place->cache, place->key, HOLD_SHARED, NULL);
    g_auto(GStrv) records = read_records(index);

    g_autoptr(GString) note = g_string_new(record);
    for (guint i = 0; records[i] && i + 1 < MAX_RECORDS; i++)
        if (!g_str_equal(records[i], record))
            g_string_append_printf(note, RECORD_END "%s", records[i]);
    if (index)
        cache_entry_write_note(index, RECORDS_NOTE, note->str, NULL);
}

/* Of all its commands, only this one goes by a size. */
static bool asks_cmake_for_a_size(const FetchPlace *place, const char *inside, Look look)
{
    if (!(look & LOOK_READ) ||
        !(g_str_has_suffix(inside, "/CMakeLists.txt") || g_str_has_suffix(inside, ".cmake")))
        return false;

    g_autoptr(GBytes) file =
        source_read_file(place->source, place->tree, checkout_name_of(inside), MAX_SCRIPT, NULL);
    g_autofree char *script =
        file ? g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file)) : NULL;
    return script && g_regex_match_simple("\\bfile\\s*\\(\\s*\"?SIZE\\b", script,
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool glances_are_harmless(const FetchPlace *place, const Looks *looks)
{
    GHashTableIter each;
    void *path, *look;
    g_hash_table_iter_init(&each, looks->paths);
    while (g_hash_table_iter_next(&each, &path, &look))
        if (files_is_within(path, CHECKOUT_INSIDE) &&
            asks_cmake_for_a_size(place, path, GPOINTER_TO_UINT(look)))
            return false;
    return true;
}

/* Cargo and CMake stat each source and README just to see that it is there. If their sizes counted,
 * nearly every patch would need approval. */
static Sight sight_of(Look look, const char *path)
{
    if (look & LOOK_ALL)
        return SIGHT_ALL;
    if (look & (LOOK_LIST | LOOK_READ))
        return look & LOOK_LIST ? SIGHT_LISTING : SIGHT_CONTENT;
    if (look & LOOK_GLANCE && !path_is_c_like(path) && !path_is_prose(path))
        return SIGHT_SIZE;
    return look & LOOK_STAT ? SIGHT_SIZE : SIGHT_NAME;
}

static Look count_glance_as_stat(Look look)
{
    return look & LOOK_GLANCE ? look | LOOK_STAT : look;
}

/* One line for a folder that the tree lacks stands for all that the fetch made in it. */
static char *make_line(const FetchPlace *place, const char *inside, Look look)
{
    const char *path = g_str_equal(inside, CHECKOUT_INSIDE) ? "" : checkout_name_of(inside);
    size_t missing = source_find_missing_part(place->source, place->tree, path);

    g_autofree char *part = missing ? g_strndup(path, missing) : g_strdup(path);
    g_autofree char *escaped = g_strescape(part, NULL);
    return g_strdup_printf("%c%s", missing ? SIGHT_NAME : sight_of(look, path), escaped);
}

static char *make_record(const FetchPlace *place, const Looks *looks)
{
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(lines, g_strdup_printf("%c", looks->is_unsure ? SIGHT_ALL : SIGHT_NAME));

    bool is_harmless = glances_are_harmless(place, looks);
    GHashTableIter each;
    void *path, *bits;
    g_hash_table_iter_init(&each, looks->paths);
    while (!looks->is_unsure && g_hash_table_iter_next(&each, &path, &bits)) {
        Look look = GPOINTER_TO_UINT(bits);
        if (files_is_within(path, CHECKOUT_INSIDE))
            g_hash_table_add(
                lines, make_line(place, path, is_harmless ? look : count_glance_as_stat(look)));
    }

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(lines), (GCompareFunc)strcmp);
    GString *record = g_string_new(NULL);
    for (GList *line = sorted; line; line = line->next)
        g_string_append_printf(record, "%s%s", line->prev ? "\n" : "", (char *)line->data);
    return g_string_free(record, FALSE);
}

typedef struct {
    GChecksum *sum;
    size_t root_length;
} Summing;

/* A build can read a file of any mode, since it owns it. */
static GMappedFile *map_own_file(const FTSENT *entry)
{
    mode_t mode = entry->fts_statp->st_mode;
    bool is_unlocked = !(mode & S_IRUSR) && chmod(entry->fts_path, mode | S_IRUSR) == 0;
    GMappedFile *file = g_mapped_file_new(entry->fts_path, FALSE, NULL);
    if (is_unlocked)
        chmod(entry->fts_path, mode);
    return file;
}

static bool add_to_sum(const FTSENT *entry, void *data)
{
    const Summing *summing = data;
    g_autofree char *target = g_file_read_link(entry->fts_path, NULL);
    g_autoptr(GMappedFile) file = entry->fts_info == FTS_F ? map_own_file(entry) : NULL;
    size_t size = file ? g_mapped_file_get_length(file) : 0;

    /* What cannot be read is like no other fetch. */
    if (!file && entry->fts_info == FTS_F)
        target = g_uuid_string_random();

    g_autofree char *facts =
        g_strdup_printf("%s\n%o %zu %s", entry->fts_path + summing->root_length,
                        entry->fts_statp->st_mode, size, target ? target : "");
    g_checksum_update(summing->sum, (const guchar *)facts, (gssize)strlen(facts) + 1);
    if (size > 0)
        g_checksum_update(summing->sum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)size);
    return true;
}

/* Drops its /tmp, dates its files as a checkout's, and sums them. */
static bool finish_layer(const char *layer, GError **error)
{
    g_autofree char *scratch = g_build_filename(layer, "tmp", NULL);
    g_autofree char *kept = g_build_filename(layer, "tare", NULL);
    files_remove(scratch);
    if (!files_make_folder(scratch, error))
        return false;
    sandbox_hand_over(scratch);
    sandbox_hand_over(kept);

    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    files_walk(kept, add_to_sum, &(Summing){ sum, strlen(kept) });

    g_autofree char *file = g_build_filename(layer, DIGEST_FILE, NULL);
    const char *digest = g_checksum_get_string(sum);
    return seal_write_file(file, digest, strlen(digest), error);
}

Fetched *fetched_keep(const FetchPlace *place, CacheEntry *written, const Looks *looks,
                      GError **error)
{
    g_autoptr(CacheEntry) draft = written;
    g_autofree char *record = make_record(place, looks);
    g_autoptr(Fetched) fetched =
        finish_layer(draft->content, error) ? hold_layer(place, record, error) : NULL;
    if (!fetched)
        return NULL;

    /* If another job was quicker, its layer stands. */
    cache_entry_fill(fetched->layer, draft);
    add_record(place, record);
    return read_digest(fetched, error) ? g_steal_pointer(&fetched) : NULL;
}

char *fetched_find_difference(const Fetched *fetched, Source *source, const char *tree,
                              const char *other_tree)
{
    g_auto(GStrv) lines = g_strsplit_set(fetched->record, "\n", -1);

    for (GStrv line = lines; *line; line++) {
        g_autofree char *state = describe_line(source, tree, *line);
        g_autofree char *other = describe_line(source, other_tree, *line);
        if (!g_str_equal(state, other))
            return g_strcompress((*line)[1] ? *line + 1 : ".");
    }
    return NULL;
}
