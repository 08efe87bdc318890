/* page_ends.h - take the luck of addresses out of the C library's string functions.
 *
 * They load whole vectors, and so take a longer way if a string starts near a page's end. Any patch
 * moves a program's literals within their pages, and no seed can, so that would pass for its cost.
 */
#pragma once

#include "worker/translator/decode.h"
#include "worker/translator/regions.h"

#define MAX_OVERREAD 64 /* Bytes that such a load may reach past a string. */

/* If the instruction is such a test, and the settings ask for it, makes it always pass. */
void page_ends_ignore(const Region *region, Instruction *instruction);

/* For a read that has faulted. Ends the count if the test might have avoided that. */
void page_ends_check_fault(u64 pc);
