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
