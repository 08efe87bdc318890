/* calls.c - the system calls that take a path, and what each learns from it. */
#include "worker/trail/resolve.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_INTERPRETERS 6
#define SCRIPT_LINE 256

/* Newer than some systems' headers. */
enum {
    CALL_FCHMODAT_2 = 452,
    CALL_SETXATTRAT = 463,
    CALL_GETXATTRAT,
    CALL_LISTXATTRAT,
    CALL_REMOVEXATTRAT,
    CALL_OPEN_TREE_ATTR,
    CALL_FILE_GETATTR,
    CALL_FILE_SETATTR,
};

/* Arguments are counted from 1. No folder means the current one, and no path the folder itself. */
typedef struct {
    uint8_t look, folder, path;
} Operand;

enum {
    EXECUTES = 1,
    SHIFTS = 2,  /* It can put a link where there was none, or free an inode of a folder. */
    ADDRESS = 4, /* The path is in a socket's address. */
    OPAQUE = 8,  /* It reaches files in a way that cannot be followed. */
};

typedef struct {
    Operand first, second;
    uint8_t traits;
} Form;

// clang-format off
#define PATH(look) { look, 0, 1 }
#define AT(look) { look, 1, 2 }
#define DESCRIPTOR(look) { look, 1, 0 }
// clang-format on

static const Form forms[TRAIL_UNKNOWN_CALLS] = {
#ifdef SYS_open
    [SYS_open] = { PATH(LOOK_READ) },
    [SYS_creat] = { PATH(LOOK_READ) },
    [SYS_stat] = { PATH(LOOK_STAT) },
    [SYS_lstat] = { PATH(LOOK_STAT) },
    [SYS_access] = { PATH(LOOK_PASS) },
    [SYS_readlink] = { PATH(LOOK_PASS) },
    [SYS_mkdir] = { PATH(LOOK_PASS) },
    [SYS_mknod] = { PATH(LOOK_PASS) },
    [SYS_getdents] = { DESCRIPTOR(LOOK_LIST) },
    [SYS_unlink] = { PATH(LOOK_ALL) },
    [SYS_rmdir] = { PATH(LOOK_ALL), .traits = SHIFTS },
    [SYS_chmod] = { PATH(LOOK_ALL) },
    [SYS_chown] = { PATH(LOOK_ALL) },
    [SYS_lchown] = { PATH(LOOK_ALL) },
    [SYS_utime] = { PATH(LOOK_ALL) },
    [SYS_utimes] = { PATH(LOOK_ALL) },
    [SYS_futimesat] = { AT(LOOK_ALL) },
    [SYS_symlink] = { { LOOK_PASS, 0, 2 }, .traits = SHIFTS },
    [SYS_link] = { PATH(LOOK_ALL), { LOOK_PASS, 0, 2 }, SHIFTS },
    [SYS_rename] = { PATH(LOOK_ALL | LOOK_MOVE), { LOOK_ALL, 0, 2 }, SHIFTS },
    [SYS_uselib] = { PATH(LOOK_READ) },
#endif
#ifdef SYS_renameat
    [SYS_renameat] = { AT(LOOK_ALL | LOOK_MOVE), { LOOK_ALL, 3, 4 }, SHIFTS },
#endif
    [SYS_execve] = { PATH(LOOK_READ), .traits = EXECUTES },
    [SYS_execveat] = { AT(LOOK_READ), .traits = EXECUTES },
    [SYS_openat] = { AT(LOOK_READ) },
    [SYS_openat2] = { AT(LOOK_READ) },
    [SYS_open_tree] = { AT(LOOK_READ) },
    [CALL_OPEN_TREE_ATTR] = { AT(LOOK_READ) },
    [SYS_inotify_add_watch] = { { LOOK_PASS, 0, 2 } },
    [SYS_fanotify_mark] = { { LOOK_PASS, 4, 5 } },
    [SYS_getdents64] = { DESCRIPTOR(LOOK_LIST) },

    [SYS_newfstatat] = { AT(LOOK_STAT) },
    [SYS_statx] = { AT(LOOK_STAT) },
    [SYS_statfs] = { PATH(LOOK_PASS) },
    [SYS_faccessat] = { AT(LOOK_PASS) },
    [SYS_faccessat2] = { AT(LOOK_PASS) },
    [SYS_readlinkat] = { AT(LOOK_PASS) },
    [SYS_chdir] = { PATH(LOOK_PASS) },
    [SYS_name_to_handle_at] = { AT(LOOK_PASS) },
    [SYS_getxattr] = { PATH(LOOK_PASS) },
    [SYS_lgetxattr] = { PATH(LOOK_PASS) },
    [SYS_listxattr] = { PATH(LOOK_PASS) },
    [SYS_llistxattr] = { PATH(LOOK_PASS) },
    [CALL_GETXATTRAT] = { AT(LOOK_PASS) },
    [CALL_LISTXATTRAT] = { AT(LOOK_PASS) },
    [CALL_FILE_GETATTR] = { AT(LOOK_PASS) },
    [SYS_bind] = { { LOOK_PASS, 0, 2 }, .traits = ADDRESS },
    [SYS_connect] = { { LOOK_PASS, 0, 2 }, .traits = ADDRESS },

    [SYS_mkdirat] = { AT(LOOK_PASS) },
    [SYS_mknodat] = { AT(LOOK_PASS) },
    [SYS_symlinkat] = { { LOOK_PASS, 2, 3 }, .traits = SHIFTS },
    [SYS_linkat] = { AT(LOOK_ALL), { LOOK_PASS, 3, 4 }, SHIFTS },
    [SYS_renameat2] = { AT(LOOK_ALL | LOOK_MOVE), { LOOK_ALL, 3, 4 }, SHIFTS },
    [SYS_unlinkat] = { AT(LOOK_ALL) },
    [SYS_truncate] = { PATH(LOOK_ALL) },
    [SYS_fchmod] = { DESCRIPTOR(LOOK_ALL) },
    [SYS_fchmodat] = { AT(LOOK_ALL) },
    [CALL_FCHMODAT_2] = { AT(LOOK_ALL) },
    [SYS_fchownat] = { AT(LOOK_ALL) },
    [SYS_utimensat] = { AT(LOOK_ALL) },
    [SYS_setxattr] = { PATH(LOOK_ALL) },
    [SYS_lsetxattr] = { PATH(LOOK_ALL) },
    [SYS_removexattr] = { PATH(LOOK_ALL) },
    [SYS_lremovexattr] = { PATH(LOOK_ALL) },
    [CALL_SETXATTRAT] = { AT(LOOK_ALL) },
    [CALL_REMOVEXATTRAT] = { AT(LOOK_ALL) },
    [CALL_FILE_SETATTR] = { AT(LOOK_ALL) },

    [SYS_io_uring_register] = { .traits = OPAQUE },
    [SYS_io_uring_enter] = { .traits = OPAQUE },
    [SYS_open_by_handle_at] = { .traits = OPAQUE },
    [SYS_chroot] = { .traits = OPAQUE },
    [SYS_pivot_root] = { .traits = OPAQUE },
    [SYS_mount] = { .traits = OPAQUE },
};

bool trail_follows(uint64_t number)
{
    return number >= TRAIL_UNKNOWN_CALLS || forms[number].first.look || forms[number].traits;
}

static long read_at(long file, void *bytes, size_t size, uint64_t offset)
{
    return trail_system_call(SYS_pread64, file, bytes, (void *)size, (long)offset);
}

static void read_script_line(long file, char path[TRAIL_PATH_SIZE])
{
    char line[SCRIPT_LINE + 1] = "";
    read_at(file, line, SCRIPT_LINE, 2);

    const char *at = line;
    while (*at == ' ' || *at == '\t')
        at++;
    while (*at && *at != ' ' && *at != '\t' && *at != '\n')
        *path++ = *at++;
    *path = '\0';
}

/* Leaves the path empty if the program has no interpreter. */
static void read_interpreter(long file, char path[TRAIL_PATH_SIZE])
{
    Elf64_Ehdr header = { 0 };
    read_at(file, &header, sizeof header, 0);
    memset(path, 0, TRAIL_PATH_SIZE);

    if (!memcmp(&header, "#!", 2))
        read_script_line(file, path);

    for (int i = 0; !memcmp(&header, ELFMAG, SELFMAG) && i < header.e_phnum; i++) {
        Elf64_Phdr segment = { 0 };
        read_at(file, &segment, sizeof segment, header.e_phoff + i * sizeof segment);
        if (segment.p_type == PT_INTERP)
            read_at(file, path, TRAIL_PATH_SIZE - 1, segment.p_offset);
    }
}

/* The kernel opens those by itself. */
static void note_interpreters(const Tracker *tracker, char path[TRAIL_PATH_SIZE])
{
    for (int depth = 0; depth < MAX_INTERPRETERS; depth++) {
        void *flags = (void *)(O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        long file = trail_system_call(SYS_openat, AT_FDCWD, path, flags, 0);
        if (file < 0) {
            if (!trail_system_call(SYS_faccessat, AT_FDCWD, path, (void *)X_OK, 0))
                tracker->trail->is_unsure = true;
            return;
        }

        read_interpreter(file, path);
        trail_system_call(SYS_close, file, NULL, NULL, 0);
        if (!*path || !trail_resolve(tracker, AT_FDCWD, path, LOOK_READ))
            return;
    }
}

/* The family's number reads as a text of one character. */
static bool is_local_address(const Tracker *tracker, uint64_t address, char text[TRAIL_PATH_SIZE])
{
    return tracker->read_text(tracker, text, address) && text[0] == AF_UNIX && !text[1];
}

static void note_operand(const Tracker *tracker, Operand operand, int traits, const uint64_t *given)
{
    char path[TRAIL_PATH_SIZE];
    int folder = operand.folder ? (int)given[operand.folder - 1] : AT_FDCWD;
    uint64_t address = operand.path ? given[operand.path - 1] : 0;

    if (traits & ADDRESS) {
        if (!is_local_address(tracker, address, path))
            return;
        address += sizeof(sa_family_t);
    }

    *path = '\0';
    if (address && !tracker->read_text(tracker, path, address))
        return;

    /* Whoever opened the descriptor has been noted for more than this. */
    if (!*path && operand.look <= LOOK_STAT)
        return;

    if (operand.look == LOOK_STAT && tracker->only_glances && tracker->only_glances(tracker))
        operand.look = LOOK_GLANCE;

    /* The program may be in no folder, and yet name an interpreter that is. */
    if (!*path && traits & EXECUTES)
        tracker->trail->is_unsure = true;

    if (!(traits & EXECUTES))
        trail_note_path(tracker, folder, path, operand.look);
    else if (trail_resolve(tracker, folder, path, operand.look))
        note_interpreters(tracker, path);
}

/* It can be told to take another folder for the root. */
static bool moves_the_root(const Tracker *tracker, uint64_t how)
{
    char rules[TRAIL_PATH_SIZE];
    return !tracker->read_text(tracker, rules, how + offsetof(struct open_how, resolve)) ||
           *rules & RESOLVE_IN_ROOT;
}

void trail_note_call(const Tracker *tracker, uint64_t number, const uint64_t arguments[6])
{
    if (number >= TRAIL_UNKNOWN_CALLS || forms[number].traits & OPAQUE ||
        (number == SYS_openat2 && moves_the_root(tracker, arguments[2]))) {
        tracker->trail->is_unsure = true;
        return;
    }

    const Form *form = &forms[number];
    if (form->traits & SHIFTS || (number == SYS_unlinkat && arguments[2] & AT_REMOVEDIR))
        tracker->trail->has_shifted = true;

    note_operand(tracker, form->first, form->traits, arguments);
    if (form->second.look)
        note_operand(tracker, form->second, form->traits, arguments);
}
