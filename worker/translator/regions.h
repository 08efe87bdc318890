/* regions.h - the map of the program's memory. All of it needs the lock. */
#pragma once

#include <sys/mman.h>

#include "worker/translator/system.h"

/* A file that holds code. Source 0 stands for none. */
typedef struct {
    const char *path;
    u64 bias; /* An address, less its offset in the file. */
} Source;

typedef struct {
    u64 start, end;
    u16 source;
    u8 protection; /* As the program asked. No page of the program's is really executable. */
    bool is_shared;
} Region;

extern Region *regions; /* In order of address. */
extern int region_count;

extern Source *sources;
extern int source_count;

void regions_start(void);

/* The first region that ends after the address, or one past the last. */
Region *region_from(u64 address);

/* NULL if nothing is mapped there. */
const Region *region_at(u64 address);

#define each_region(region, from, to)        \
    for (Region *region = region_from(from); \
         region < regions + region_count && region->start < (to); region++)

/* Each replaces what was known of that range. */
void regions_add(Region region);
void regions_remove(u64 start, u64 end);
void regions_protect(u64 start, u64 end, int protection);

/* The highest free place of that size in [low, high), or 0. */
u64 regions_find_room(u64 low, u64 high, u64 size, u64 alignment);

u16 source_of_file(int file, u64 bias);

/* Whether code in it can change without a system call that says so. */
static inline bool region_is_volatile(const Region *region)
{
    return region->protection & PROT_WRITE || region->is_shared;
}

/* Whether it is a file's code, which stays as it is or goes as a whole. */
static inline bool region_is_library(const Region *region)
{
    return region->source && !region_is_volatile(region);
}

static inline int real_protection(int protection)
{
    return protection & PROT_EXEC ? (protection & ~PROT_EXEC) | PROT_READ : protection;
}
