/* embed.h - put a file's bytes into the binary.
 *
 * EMBED(name, "path") defines `name` and `name_end`, with a NUL after the last byte. The compiler
 * does not track the file, so name it as the object's prerequisite in a rules.mk.
 */
#pragma once

#define EMBED(name, path)                                           \
    __asm__(".pushsection .rodata\n"                                \
            ".balign 16\n" #name ":\n"                              \
            ".incbin \"" path "\"\n" #name "_end:\n"                \
            ".byte 0\n"                                             \
            ".popsection");                                         \
    extern const char name[] __attribute__((visibility("hidden"))), \
        name##_end[] __attribute__((visibility("hidden")))
