/* cache.h - the code cache: translations, and the links between them.
 *
 * Code first runs as single blocks, which count their executions. A block that gets hot becomes
 * the head of a trace, which follows the likeliest path and needs fewer counters. Every way into a
 * translation is a link or a slot among the targets, so it can be replaced while other threads run.
 * Its memory is reused only when the whole cache is cleared.
 *
 * All of this needs the lock, unless it says otherwise.
 */
#pragma once

#include "worker/translator/counters.h"
#include "worker/translator/regions.h"

/* How control arrives. Each way needs its own first instruction, and has its own translation. */
typedef enum {
    BY_JUMP,
    BY_CALL,     /* The stack holds an extra address, for the return stack. */
    BY_INDIRECT, /* RAX is in the first spill. */
} Arrival;

/* Exits with numbers of their own. All others are entries of `exits`. */
enum {
    EXIT_NONE,
    EXIT_INDIRECT,
    EXIT_INTERRUPTED,
    FIRST_EXIT
};

typedef enum {
    LINK_JUMP,
    LINK_BRANCH,
    LINK_CALL,
    LINK_SIDE,    /* Leaves a trace between counters, so it must put the count right. */
    EXIT_EMULATE, /* An instruction for the translator to carry out. */
    EXIT_HOOK,    /* A hooked function starts. */
    EXIT_HOT,     /* A block's counter wrapped. */
    EXIT_STALE,   /* A block's bytes changed. */
    EXIT_MISSED,  /* A guessed target was wrong. */

    /* No exit. Its address is the return address, which lies `site` bytes up the stack. */
    INLINED_FRAME,
} ExitKind;

typedef struct {
    u64 address; /* Where the program goes on. */
    u32 site;    /* The end of the instruction that takes this exit. */
    u8 kind;
    union {
        struct {
            u8 operation, length, operand; /* EXIT_EMULATE. */
        };
        u8 hooks; /* EXIT_HOOK. */
        struct {
            bool is_built; /* LINK_SIDE: it has its counter. */
            u8 frames;     /* So many entries of the kind INLINED_FRAME follow it. */
        };
        bool saved_flags; /* EXIT_HOT and EXIT_STALE: they are in AX, and RAX in the first spill. */
    };
    union {
        struct {
            u32 target; /* The fragment that it was last linked to. */
            u32 next;   /* Another link to that fragment. */
        };
        Pieces pieces; /* LINK_SIDE: what to count. EXIT_EMULATE: the instruction's own. */
        u32 fragment;  /* EXIT_HOOK, EXIT_HOT, EXIT_STALE and EXIT_MISSED. */
    };
} Exit;

/* The translation of one address for one way of arriving. */
typedef struct {
    u64 address;
    u32 entry; /* Its trace or else its block, and 0 once it is dropped. */
    u32 block;
    u32 next;  /* In its bucket. */
    u32 links; /* The first of those that lead here. */
    u32 counter;
    u32 successors; /* The block's first link. A branch has the taken one, then the other. */
    u8 arrival;
    u8 patience; /* How many more wraps before it becomes a trace. */
    bool is_short_trace : 1;
    bool is_stub : 1;
    bool resists_inlining : 1;
} Fragment;

/* Shared code at the start of the cache. */
typedef struct {
    u32 unknown_target; /* For an indirect branch to the address in RAX. */
    u32 unknown_return; /* What a return stack holds at first. */
    u32 hooked_return;  /* Leaves the code cache. */
    u32 wrong_return;   /* For a return whose check failed. */
} Routines;

extern Routines routines;
extern Exit *exits;
extern u32 exit_count;
extern Fragment *fragments;

/* Changes when the cache is cleared, which voids all numbers of exits, fragments and pieces. */
extern u64 cache_generation;

void cache_start(void);

/* Stops the other threads, settles the counts and drops every translation. */
void cache_clear(void);
void cache_make_room(void);

/* Both give NULL for none. Only cache_translate translates. */
Fragment *cache_find(u64 address, Arrival arrival);
Fragment *cache_translate(u64 address, Arrival arrival);

/* Where to enter when the way of arriving is dealt with. */
u32 fragment_body(const Fragment *fragment);

void cache_promote(Thread *thread, Fragment *fragment);
void cache_demote(Fragment *fragment);
void cache_drop(Fragment *fragment);

/* links.c */
void links_start(void);
void links_clear(void);
bool links_are_full(void);
u32 exit_new(Exit exit);
u32 exit_stub(u32 exit);
void link_to(u32 exit, Fragment *fragment);
void link_aim(u32 exit, u32 code);

/* Makes all ways into the fragment lead to its entry, or back to the translator if it has none. */
void links_redirect(Fragment *fragment);

/* targets.c: for each address of the program, where an indirect branch to it goes. */
extern bool has_targets;

void targets_start(void);
void targets_set(u64 address, u32 code);
bool targets_cover(u64 start, u64 end);

/* From now on every indirect branch asks the translator, which is slow but works anywhere. */
void targets_give_up(void);

/* Gives up if the program wants the table's own addresses. */
void targets_vacate(u64 start, u64 end);

/* guards.c: notice when translated code changes. */
void guards_start(void);
void guards_clear(void);
bool guards_are_full(void);

/* Notes that the fragment, or only its trace, was made from these bytes. */
void guards_watch(const Fragment *fragment, const Region *region, u64 start, u64 end,
                  bool is_trace);

/* Write-protects a page, so that traces may rely on it. */
bool guards_protect(const Region *region, u64 address);

/* How many more wraps a block on this page should wait, since its traces did not last. */
int guards_patience(u64 address);

/* Lets the program write to the range again. Returns whether it may have been protected. Takes the
 * lock. */
bool guards_lift(u64 start, u64 end);

/* Drops what was translated from the range, before it is mapped or protected anew. */
void cache_forget(u64 start, u64 end);
