#include "worker/explain/stand_ins.h"

#include <gelf.h>
#include <string.h>

/* Whether both name versions of one library, as /lib/libz.so.1 and libz.so.1.2.13 do. */
static bool is_same_library(const char *one, const char *other)
{
    one = strrchr(one, '/') ? strrchr(one, '/') + 1 : one;
    other = strrchr(other, '/') ? strrchr(other, '/') + 1 : other;

    const char *suffix = strstr(one, ".so");
    return suffix && strncmp(one, other, suffix + strlen(".so") - one) == 0;
}

static bool needs(const Binary *binary, const char *library)
{
    Elf *elf = binary_elf(binary);

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        bool is_dynamic = gelf_getshdr(section, &header) && header.sh_type == SHT_DYNAMIC;
        Elf_Data *table = is_dynamic ? elf_getdata(section, NULL) : NULL;

        GElf_Dyn entry;
        for (int i = 0; table && gelf_getdyn(table, i, &entry); i++) {
            const char *name =
                entry.d_tag == DT_NEEDED ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : NULL;
            if (name && is_same_library(library, name))
                return true;
        }
    }
    return false;
}

/* A system tool may use the system's copy, as long as the build's programs use the build's.
 * One that nothing links with was loaded by its name, as an interpreter's extension is. */
static bool is_standing_in(const Execution *execution, const char *library)
{
    bool is_needed = false, is_linked = false;

    for (guint i = 0; i < execution->images->len; i++) {
        const Image *image = execution->images->pdata[i];
        if (image_is_built(image) && is_same_library(library, image->path))
            return false;

        bool links = image->binary && needs(image->binary, library);
        is_needed |= links && image_is_built(image);
        is_linked |= links;
    }
    return is_needed || !is_linked;
}

const char *find_stand_in(const Execution *execution, const char *const *different)
{
    for (guint i = 0; i < execution->images->len; i++) {
        const Image *image = execution->images->pdata[i];

        for (const char *const *file = different; !image_is_built(image) && *file; file++)
            if (is_same_library(image->path, *file) && is_standing_in(execution, image->path))
                return image->path;
    }
    return NULL;
}

const char *find_system_program(const Execution *execution, const char *const *names)
{
    for (guint i = 0; i < execution->images->len; i++) {
        const Image *image = execution->images->pdata[i];
        g_autofree char *name = g_path_get_basename(image->path);
        if (!image_is_built(image) && g_strv_contains(names, name))
            return image->path;
    }
    return NULL;
}
