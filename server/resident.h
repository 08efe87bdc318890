/* resident.h - give back the memory that an idle server does not need. */
#pragma once

void resident_shrink(void);
