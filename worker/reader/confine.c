#include "worker/reader/confine.h"

#include "worker/sandbox/account.h"
#include "worker/sandbox/runner/bpf.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ROOM_FOR_FILES (64ULL << 30)

/* An older C library makes fstat a call that would also tell of any path. */
#define FSTAT_TAKES_PATHS (!__GLIBC_PREREQ(2, 39))

#define ALLOWED RETURN(SECCOMP_RET_ALLOW)
#define REFUSED RETURN(SECCOMP_RET_ERRNO | EPERM)
#define ALLOW(call) IF(BPF_JEQ, SYS_##call, 1), ALLOWED
#define ALLOW_WITH(call, argument, value) \
    IF(BPF_JEQ, SYS_##call, 4), LOAD(args[argument]), IF(BPF_JEQ, value, 1), ALLOWED, REFUSED

static const Rule rules[] = {
#if defined __x86_64__ || defined __aarch64__ /* Which run 32-bit code too. */
    LOAD(arch),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
    RETURN(SECCOMP_RET_KILL_PROCESS),
#endif
    LOAD(nr),

    ALLOW(recvmsg),
    ALLOW(sendmsg),
    ALLOW(write),
    ALLOW(pread64),
    ALLOW(lseek),
    ALLOW(close),
    ALLOW(fstat),
#if FSTAT_TAKES_PATHS
    ALLOW(newfstatat),
#endif
    ALLOW_WITH(fcntl, 1, F_GETFL),

    ALLOW(brk),
    ALLOW(munmap),
    ALLOW(mremap),
    ALLOW(clock_gettime),
    ALLOW(sigaltstack),
    ALLOW(rt_sigreturn),
    ALLOW(exit_group),

    /* pthread_once wakes whoever may wait, and aborts if it cannot. */
    ALLOW_WITH(futex, 1, FUTEX_WAKE_PRIVATE),

    /* The limit on memory would not count these two kinds. */
    IF(BPF_JEQ, SYS_mmap, 4),
    LOAD(args[3]),
    IF(BPF_JSET, MAP_SHARED | MAP_GROWSDOWN, 1),
    REFUSED,
    ALLOWED,

    REFUSED,
};

static bool set_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, value);
    return setrlimit(resource, &limit) == 0;
}

/* Mapped files count only as address space. A sanitizer maps terabytes. */
static bool limit_memory(uint64_t memory)
{
    return IS_SANITIZED ||
           (set_limit(RLIMIT_DATA, memory) && set_limit(RLIMIT_AS, memory + ROOM_FOR_FILES));
}

/* Any folder would do that holds nothing of the machine's. */
static bool hide_paths(void)
{
    return !FSTAT_TAKES_PATHS ||
           (unshare(CLONE_NEWUSER) == 0 && chroot("/proc/self/fdinfo") == 0 && chdir("/") == 0);
}

/* A change of user would undo the signal, so that comes first. */
bool confine(uint64_t memory)
{
    return account_become() && hide_paths() && prctl(PR_SET_NAME, "tare-reader") == 0 &&
           prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0 &&
           limit_memory(memory) && set_limit(RLIMIT_STACK, 64 << 20) &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){ G_N_ELEMENTS(rules), (Rule *)rules }) == 0;
}
