/* side_name.h - the index of a side, wherever there is one thing for each. */
#pragma once

typedef enum {
    SIDE_BASE,
    SIDE_HEAD,
} SideName;

#define SIDES 2
