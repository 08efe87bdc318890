#include "worker/explain/sizes.h"

#include <gelf.h>

Sizes binary_sizes(const Binary *binary)
{
    Sizes sizes = { 0 };

    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary_elf(binary), section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC)
            *(header.sh_flags & SHF_EXECINSTR ? &sizes.code : &sizes.data) += header.sh_size;
    }
    return sizes;
}

char *binary_digest(const Binary *binary)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary_elf(binary), section));) {
        GElf_Shdr header;
        bool counts = gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
                      header.sh_type != SHT_NOTE;
        const Elf_Data *data = counts ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            g_checksum_update(sum, data->d_buf, (gssize)data->d_size);
    }
    return g_strdup(g_checksum_get_string(sum));
}
