/* regions.c - a sorted array of regions, in which like neighbours merge. */
#include "worker/translator/regions.h"

#include "worker/translator/results.h"

#define MAX_REGIONS (256 * KB)
#define PATHS_SIZE (8 * MB)

Region *regions;
int region_count;

Source *sources;
int source_count = 1;

static char *paths;
static size_t paths_size;

void regions_start(void)
{
    regions = reserve(MAX_REGIONS * sizeof *regions);
    sources = reserve(MAX_PROFILE_FILES * sizeof *sources);
    paths = reserve(PATHS_SIZE);
    sources[0].path = "";
}

Region *region_from(u64 address)
{
    int low = 0, high = region_count;

    while (low < high) {
        int middle = (low + high) / 2;
        if (regions[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return &regions[low];
}

const Region *region_at(u64 address)
{
    static int last;

    if (last >= region_count || address < regions[last].start || address >= regions[last].end)
        last = region_from(address) - regions;
    return last < region_count && regions[last].start <= address ? &regions[last] : NULL;
}

/* Puts `count` unset entries in place of those in [from, to). */
static void splice(Region *from, Region *to, int count)
{
    if (region_count + count > MAX_REGIONS)
        refuse("the program has too many mappings");

    if (from + count != to)
        memmove(from + count, to, (regions + region_count - to) * sizeof *to);
    region_count += count - (to - from);
}

/* Returns the first region at or after the address. */
static Region *split_at(u64 address)
{
    Region *region = region_from(address);
    if (region == regions + region_count || region->start >= address)
        return region;

    splice(region + 1, region + 1, 1);
    region[1] = region[0];
    region[0].end = region[1].start = address;
    return region + 1;
}

/* Libraries' regions stay apart, since the code cache knows each by its start. */
static bool can_merge(const Region *low, const Region *high)
{
    return low->end == high->start && low->protection == high->protection &&
           low->source == high->source && low->is_shared == high->is_shared &&
           !(region_is_library(low) && low->protection & PROT_EXEC);
}

static void merge_between(u64 start, u64 end)
{
    Region *region = region_from(start - 1);

    while (region + 1 < regions + region_count && region->end <= end) {
        if (can_merge(region, region + 1)) {
            region->end = region[1].end;
            splice(region + 1, region + 2, 0);
        } else {
            region++;
        }
    }
}

void regions_add(Region region)
{
    Region *first = split_at(region.start);

    splice(first, split_at(region.end), 1);
    *first = region;
    merge_between(region.start, region.end);
}

void regions_remove(u64 start, u64 end)
{
    Region *first = split_at(start);
    splice(first, split_at(end), 0);
}

void regions_protect(u64 start, u64 end, int protection)
{
    Region *first = split_at(start), *after = split_at(end);

    for (Region *region = first; region < after; region++)
        region->protection = protection;
    merge_between(start, end);
}

u64 regions_find_room(u64 low, u64 high, u64 size, u64 alignment)
{
    const Region *above = region_from(high);
    if (above < regions + region_count)
        high = MIN(high, above->start);

    for (;; high = (--above)->start) {
        u64 floor = above > regions ? MAX(low, above[-1].end) : low;
        if (high >= size && ALIGN_DOWN(high - size, alignment) >= floor)
            return ALIGN_DOWN(high - size, alignment);
        if (floor == low)
            return 0;
    }
}

u16 source_of_file(int file, u64 bias)
{
    if (paths_size + PATH_SIZE > PATHS_SIZE || source_count == MAX_PROFILE_FILES)
        return 0;

    char *path = paths + paths_size;
    path_of_descriptor(file, path);
    if (path[0] != '/' || after_prefix(path, "/memfd:") || after_prefix(path, "/dev/zero"))
        return 0;

    for (int i = source_count - 1; i > 0; i--) {
        if (sources[i].bias == bias && !strcmp(sources[i].path, path))
            return i;
    }

    paths_size += strlen(path) + 1;
    sources[source_count] = (Source){ path, bias };
    return source_count++;
}
