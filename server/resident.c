#include "server/resident.h"

#include <glib.h>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/* Most code runs only at the start or in a job. Its pages stay in the kernel's cache, which can
 * then drop them, and come back when they are next needed. */
static int unmap_code(struct dl_phdr_info *file, size_t size G_GNUC_UNUSED,
                      void *data G_GNUC_UNUSED)
{
    uintptr_t page = sysconf(_SC_PAGESIZE);

    for (int i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        uintptr_t start = (file->dlpi_addr + segment->p_vaddr + page - 1) / page * page;
        uintptr_t end = (file->dlpi_addr + segment->p_vaddr + segment->p_filesz) / page * page;

        if (segment->p_type == PT_LOAD && segment->p_flags == (PF_R | PF_X) && start < end)
            madvise((void *)start, end - start, MADV_DONTNEED);
    }
    return 0;
}

void resident_shrink(void)
{
    malloc_trim(0);
    dl_iterate_phdr(unmap_code, NULL);
}
