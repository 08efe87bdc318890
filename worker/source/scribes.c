#include "worker/source/scribes.h"

#include "worker/disk/files.h"

#include <errno.h>
#include <fcntl.h>

#define MAX_SCRIBES 8
#define BATCH_FILES 256
#define BATCH_BYTES (4 << 20)

struct Scribes {
    const Finisher *finisher;
    GThreadPool *pool;
    GAsyncQueue *room; /* A token for each batch that may yet be in memory. */
    GError *error;     /* The first. */
};

typedef struct {
    char *name;
    git_blob *blob;
    git_filemode_t mode;
} File;

typedef struct {
    Shelving *shelving;
    File files[BATCH_FILES];
    size_t count, bytes;
} Batch;

struct Shelving {
    Scribes *scribes;
    int descriptor;
    char *path;
    Batch *batch;
};

/* A name that comes twice, or a link to nowhere or too far, is the tree's fault. */
bool fail_to_write(const char *name, GError **error)
{
    int cause = errno;
    bool is_invalid = cause == EEXIST || cause == ENAMETOOLONG || cause == ENOENT;
    g_autofree char *shown = shown_name(name);
    return fail(error, is_invalid ? ERROR_INVALID : ERROR_FAILED, "checking out %s: %s", shown,
                g_strerror(cause));
}

static void finish(const Shelving *shelving, const char *name, const char *bytes, size_t size)
{
    const Finisher *finisher = shelving->scribes->finisher;
    if (finisher)
        finisher->finish(&(Written){ shelving->descriptor, shelving->path, name, bytes, size },
                         finisher->data);
}

static void finish_folder(void *data)
{
    Shelving *shelving = data;
    finish(shelving, ".", NULL, 0);
    close(shelving->descriptor);
    g_free(shelving->path);
}

static bool write_bytes(int folder, const char *name, const char *bytes, size_t size, mode_t mode)
{
    g_auto(Descriptor) file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0 || fchmod(file, mode) < 0)
        return false;

    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(file, bytes + done, size - done));
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

static bool write_file(const Shelving *shelving, const File *file, GError **error)
{
    const char *bytes = git_blob_rawcontent(file->blob);
    size_t size = git_blob_rawsize(file->blob);
    g_autofree char *target = file->mode == GIT_FILEMODE_LINK ? g_strndup(bytes, size) : NULL;

    if (target ? symlinkat(target, shelving->descriptor, file->name) != 0
               : !write_bytes(shelving->descriptor, file->name, bytes, size, file->mode & 0777))
        return fail_to_write(file->name, error);

    finish(shelving, file->name, target ? NULL : bytes, target ? 0 : size);
    return true;
}

static void write_batch(void *data, void *owner)
{
    Scribes *scribes = owner;
    g_autofree Batch *batch = data;

    for (File *file = batch->files; file < batch->files + batch->count; file++) {
        GError *error = NULL;
        if (!g_atomic_pointer_get(&scribes->error) && !write_file(batch->shelving, file, &error) &&
            !g_atomic_pointer_compare_and_exchange(&scribes->error, NULL, error))
            g_error_free(error);

        g_free(file->name);
        git_blob_free(file->blob);
    }

    g_atomic_rc_box_release_full(batch->shelving, finish_folder);
    g_async_queue_push(scribes->room, scribes);
}

Scribes *scribes_start(const Finisher *finisher)
{
    int count = (int)MIN(g_get_num_processors(), MAX_SCRIBES);
    Scribes *scribes = g_new(Scribes, 1);
    *scribes = (Scribes){ finisher, g_thread_pool_new(write_batch, scribes, count, TRUE, NULL),
                          g_async_queue_new(), NULL };

    for (int i = 0; i < 2 * count; i++)
        g_async_queue_push(scribes->room, scribes);
    return scribes;
}

bool scribes_end(Scribes *scribes, GError **error)
{
    g_thread_pool_free(scribes->pool, FALSE, TRUE);
    g_async_queue_unref(scribes->room);

    GError *cause = scribes->error;
    g_free(scribes);
    if (cause)
        g_propagate_error(error && *error ? NULL : error, cause);
    return !cause;
}

Shelving *shelving_open(Scribes *scribes, int descriptor, const char *path)
{
    Shelving *shelving = g_atomic_rc_box_new(Shelving);
    *shelving = (Shelving){ scribes, descriptor, g_strdup(path), NULL };
    return shelving;
}

static void hand_out(Shelving *shelving)
{
    g_async_queue_pop(shelving->scribes->room);
    g_thread_pool_push(shelving->scribes->pool, g_steal_pointer(&shelving->batch), NULL);
}

void shelving_add(Shelving *shelving, const char *name, git_blob *blob, git_filemode_t mode)
{
    if (!shelving->batch) {
        shelving->batch = g_new0(Batch, 1);
        shelving->batch->shelving = g_atomic_rc_box_acquire(shelving);
    }

    Batch *batch = shelving->batch;
    batch->files[batch->count++] = (File){ g_strdup(name), blob, mode };
    batch->bytes += git_blob_rawsize(blob);
    if (batch->count == BATCH_FILES || batch->bytes >= BATCH_BYTES)
        hand_out(shelving);
}

void shelving_close(Shelving *shelving)
{
    if (shelving->batch)
        hand_out(shelving);
    g_atomic_rc_box_release_full(shelving, finish_folder);
}
