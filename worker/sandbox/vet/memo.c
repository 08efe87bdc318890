/* A memo's file holds a digest of the files' state, that of the text, and a trail's entries. */
#include "worker/sandbox/vet/memo.h"

#include "worker/sandbox/runner/sheet.h"
#include "worker/sandbox/vet/plain.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef crypto_generichash_state Hash;

/* They tell how the build tool was started, and nothing to a preprocessor. */
static const char *const idle_variables[] = {
    "*MAKEFLAGS=*", "MFLAGS=*", "OLDPWD=*", "SHLVL=*", "_=*", NULL,
};

static const char *const own_paths[] = { "/tare", "/tare/*", "/tmp", "/tmp/*", NULL };

/* Beside those, a build can write only here. All else is the environment's. */
static const char *const loose_paths[] = { "/dev/*", "/run/tare/*", NULL };
static const char *const harmless_paths[] = {
    "/dev/null", "/dev/urandom", SHARED_MEMORY_FOLDER, (PASSING_FOLDER "*"), NULL,
};

static void hash_bytes(Hash *hash, const void *bytes, size_t size)
{
    crypto_generichash_update(hash, (const unsigned char *)&size, sizeof size);
    crypto_generichash_update(hash, bytes, size);
}

static void hash_text(Hash *hash, const char *text)
{
    hash_bytes(hash, text, strlen(text));
}

static void name_memo(Memo *memo, const char *store, char **command, const char *output)
{
    Hash hash;
    crypto_generichash_init(&hash, NULL, 0, DIGEST_SIZE);

    char folder[PATH_MAX] = "";
    hash_text(&hash, getcwd(folder, sizeof folder) ? folder : output);
    for (; *command; command++)
        hash_text(&hash, *command == output ? "" : *command);
    for (char **variable = environ; *variable; variable++)
        if (!matches(idle_variables, *variable))
            hash_text(&hash, *variable);

    unsigned char key[DIGEST_SIZE];
    char name[2 * DIGEST_SIZE + 1];
    crypto_generichash_final(&hash, key, sizeof key);
    snprintf(memo->file, sizeof memo->file, "%s/%s", store,
             sodium_bin2hex(name, sizeof name, key, sizeof key));
}

static bool is_before(struct timespec time, struct timespec other)
{
    return time.tv_sec != other.tv_sec ? time.tv_sec < other.tv_sec : time.tv_nsec < other.tv_nsec;
}

/* Fails for what has changed since `start`: the preprocessor may have seen it otherwise. */
static bool hash_path(Hash *hash, const char *entry, struct timespec start)
{
    const char *path = entry + 1;
    struct stat status = { 0 };
    if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode) && !is_before(status.st_ctim, start))
        return false;

    hash_text(hash, entry);
    hash_bytes(hash, &status.st_mode, sizeof status.st_mode);

    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX + 1] = "";
        bool has_target = readlink(path, target, PATH_MAX) > 0;
        hash_text(hash, target);
        return has_target;
    }
    if (!status.st_mode || S_ISDIR(status.st_mode) || *entry == LOOK_PASS)
        return true;

    /* Times that somebody set are whole seconds; any other is of the moment. */
    time_t time = status.st_mtim.tv_nsec == 0 ? status.st_mtime : 0;
    hash_bytes(hash, &time, sizeof time);

    Text content = S_ISREG(status.st_mode) ? text_map(path) : (Text){ 0 };
    if (content.start)
        hash_bytes(hash, content.start, content.size);
    return content.start != NULL;
}

static bool digest_state(unsigned char *digest, const unsigned char *text, Text entries,
                         struct timespec start)
{
    if (entries.size == 0 || entries.start[entries.size - 1] != '\0')
        return false;

    Hash hash;
    crypto_generichash_init(&hash, NULL, 0, DIGEST_SIZE);
    hash_bytes(&hash, text, DIGEST_SIZE);

    for (const char *at = entries.start; at < entries.start + entries.size; at += strlen(at) + 1)
        if (!*at || !hash_path(&hash, at, start))
            return false;
    return crypto_generichash_final(&hash, digest, DIGEST_SIZE) == 0;
}

bool memo_recall(Memo *memo, const char *store, char **command, const char *output)
{
    name_memo(memo, store, command, output);
    Text saved = text_map(memo->file);
    if (saved.size < 2 * DIGEST_SIZE)
        return false;

    unsigned char state[DIGEST_SIZE];
    Text entries = { saved.start + 2 * DIGEST_SIZE, saved.size - 2 * DIGEST_SIZE };
    memcpy(memo->text, saved.start + DIGEST_SIZE, DIGEST_SIZE);
    return digest_state(state, memo->text, entries, (struct timespec){ .tv_sec = LONG_MAX }) &&
           memcmp(state, saved.start, DIGEST_SIZE) == 0;
}

static const char *trail_file(void)
{
    static char file[64];
    snprintf(file, sizeof file, SESSION_TRAIL, getpid());
    return file;
}

void memo_begin(Memo *memo)
{
    /* The clock that files' times come from. */
    clock_gettime(CLOCK_REALTIME_COARSE, &memo->start);
    if (setsid() >= 0)
        close(open(trail_file(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Writes each entry of the build's own files once. Fails if they are not all that mattered. */
static bool write_entries(FILE *memo, Text trail, const char **entries)
{
    size_t count = 0;
    for (const char *at = trail.start; at < trail.start + trail.size; at += strlen(at) + 1) {
        bool is_own = matches(own_paths, at + 1);
        if (is_own ? *at & (LOOK_LIST | LOOK_ALL)
                   : matches(loose_paths, at + 1) && !matches(harmless_paths, at + 1))
            return false;
        if (is_own)
            entries[count++] = at;
    }

    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(entries[i - 1], entries[i]) != 0)
            fwrite(entries[i], 1, strlen(entries[i]) + 1, memo);
    return true;
}

static char *condense(Text trail, size_t *size)
{
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    const char **entries = malloc(trail.size * sizeof *entries);
    bool is_whole = stream && entries && write_entries(stream, trail, entries);

    free((void *)entries);
    if (stream && fclose(stream) == 0 && is_whole)
        return text;
    free(text);
    return NULL;
}

/* One that is torn or cut short no longer fits its own digest. */
static void save(const Memo *memo, Text entries)
{
    unsigned char state[DIGEST_SIZE];
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s.XXXXXX", memo->file);

    int file = digest_state(state, memo->text, entries, memo->start) ? mkstemp(draft) : -1;
    FILE *stream = file >= 0 ? fdopen(file, "w") : NULL;
    if (!stream)
        return;

    fwrite(state, 1, sizeof state, stream);
    fwrite(memo->text, 1, sizeof memo->text, stream);
    fwrite(entries.start, 1, entries.size, stream);
    if (fclose(stream) != 0 || rename(draft, memo->file) != 0)
        unlink(draft);
}

void memo_end(const Memo *memo, bool has_text)
{
    Text trail = text_map(trail_file());
    unlink(trail_file());
    if (!has_text || trail.size == 0 || trail.start[trail.size - 1] != '\0')
        return;

    size_t size = 0;
    char *entries = condense(trail, &size);
    if (entries)
        save(memo, (Text){ entries, size });
    free(entries);
}
