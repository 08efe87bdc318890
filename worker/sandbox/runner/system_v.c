/* system_v.c - weigh the sandbox's shared memory, semaphores and messages, which no process owns.
 */
#include "worker/sandbox/runner/runner.h"

#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <unistd.h>

/* What the kernel takes for a semaphore, or to hold any of the others. */
#define ITEM_SIZE 64

uint64_t system_v_sum(void)
{
    struct shm_info memory = { 0 };
    struct seminfo semaphores = { 0 };
    struct msginfo messages = { 0 };
    shmctl(0, SHM_INFO, (struct shmid_ds *)&memory);
    semctl(0, 0, SEM_INFO, &semaphores);
    msgctl(0, MSG_INFO, (struct msqid_ds *)&messages);

    uint64_t items =
        (uint64_t)memory.used_ids + semaphores.semaem + messages.msgpool + messages.msgmap;
    return (memory.shm_rss + memory.shm_swp) * getpagesize() + messages.msgtql + items * ITEM_SIZE;
}
