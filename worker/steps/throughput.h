/* throughput.h - llvm-mca's part of a report. It only informs, so whatever goes wrong is a note. */
#pragma once

#include "worker/steps/match.h"

/* Reports the benchmark's hot loops, and sets its estimated cycles. */
void throughput_of_match(Match *match, const Execution *base, const Execution *head,
                         bool has_moved);

/* Its row of estimated cycles, if it has any. */
void throughput_add_row(const Match *match);

/* Reports on the files that the head's tare.yml lists under `throughput`. */
void throughput_of_files(const Job *job);
