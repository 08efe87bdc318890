/* targets.h - the function of each target, by its file. */
#pragma once

#include "tests/fuzz/fuzz.h"

typedef void Try(Given given);

Try try_patch, try_recipe, try_results, try_manifest, try_gitmodules, try_source_text; /* files.c */
Try try_words, try_address, try_log, try_cells, try_json;     /* values.c */
Try try_report, try_merge;                                    /* reports.c */
Try try_request, try_webhook, try_review_system, try_command; /* network.c */
Try try_profile, try_callgrind_output, try_trail, try_timers; /* leavings.c */
Try try_scout;                                                /* scouts.c */
Try try_mca, try_assembly, try_object;                        /* llvm.c */
