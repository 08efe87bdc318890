/* links.c - exits from translated code, and patching them to lead to other translated code.
 *
 * Each exit has a stub that tells the translator its number. A link starts out aimed at its stub.
 */
#include "worker/translator/cache.h"

#include "worker/translator/assembler.h"
#include "worker/translator/switch.h"

#define STUB_SIZE 17
#define STUB_BATCH 256 /* Writing beside code that just ran stalls the processor. */
#define MAX_EXITS ((TRACE_CODE - STUB_CODE) / STUB_SIZE)
#define HEADROOM (4 * STUB_BATCH)

Exit *exits;
u32 exit_count;

static u32 stub_count;

u32 exit_stub(u32 exit)
{
    return STUB_CODE + exit * STUB_SIZE;
}

static void write_stubs(void)
{
    Code code = { (u8 *)(u64)exit_stub(stub_count) };

    for (int i = 0; i < STUB_BATCH; i++) {
        put(&code, 0x65, 0xc7, 0x04, 0x25); /* mov dword gs:[exit], … */
        put_32(&code, THREAD_EXIT - THREAD_SPAN);
        put_32(&code, stub_count++);
        put_jump(&code, (u64)leave_cache);
    }
}

void links_start(void)
{
    exits = reserve(MAX_EXITS * sizeof *exits);
    write_stubs();
    links_clear();
}

void links_clear(void)
{
    exit_count = FIRST_EXIT;
}

bool links_are_full(void)
{
    return exit_count > MAX_EXITS - HEADROOM;
}

u32 exit_new(Exit exit)
{
    if (exit_count == stub_count)
        write_stubs();

    exits[exit_count] = exit;
    return exit_count++;
}

/* Replaces the five bytes before `end`, which share a cache line, in one store. */
static void patch(u64 end, u64 bytes)
{
    u64 start = end - PATCH_SIZE;
    u64 window = MIN(start, ALIGN_DOWN(start, CACHE_LINE) + CACHE_LINE - sizeof(u64));
    int shift = 8 * (int)(start - window);
    u64 mask = ((1UL << 8 * PATCH_SIZE) - 1) << shift;

    volatile u64 *word = (u64 *)window;
    *word = (*word & ~mask) | bytes << shift;
}

void link_aim(u32 exit, u32 code)
{
    const u64 nop = 0x0000441f0f;
    u64 site = exits[exit].site;
    u64 opcode = exits[exit].kind == LINK_JUMP ? OPCODE_JUMP : ((u8 *)site)[-PATCH_SIZE];

    if (opcode == OPCODE_JUMP && code == site)
        patch(site, nop);
    else
        patch(site, opcode | (u64)(u32)(code - site) << 8);
}

void link_to(u32 exit, Fragment *fragment)
{
    u32 index = fragment - fragments;

    /* Two threads may have taken the same exit. */
    if (exits[exit].target != index) {
        exits[exit].target = index;
        exits[exit].next = fragment->links;
        fragment->links = exit;
    }
    link_aim(exit, fragment->entry ?: exit_stub(exit));
}

void links_redirect(Fragment *fragment)
{
    for (u32 exit = fragment->links; exit; exit = exits[exit].next)
        link_aim(exit, fragment->entry ?: exit_stub(exit));

    if (fragment->arrival == BY_INDIRECT)
        targets_set(fragment->address, fragment->entry);
}
