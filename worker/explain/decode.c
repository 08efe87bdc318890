#include "worker/explain/decode.h"

#include <gelf.h>

bool decode_can_read(const Binary *binary)
{
    GElf_Ehdr header;
    return binary && gelf_getehdr(binary_elf(binary), &header) && header.e_machine == EM_X86_64;
}

bool decode_at(const Binary *binary, guint64 address, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

    size_t available;
    decoded->bytes = binary_bytes_at(binary, address, &available);
    return decoded->bytes &&
           ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, decoded->bytes, available,
                                               &decoded->instruction, decoded->operands));
}
