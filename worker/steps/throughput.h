/* throughput.h - llvm-mca's part of a report. It only informs, so whatever goes wrong is a note. */
#pragma once

#include "worker/steps/ask.h"
#include "worker/steps/match.h"

/* Has a reader analyse the benchmark's hot loops. It writes only that finding of the match. */
void throughput_of_match(Match *match, Exhibit base, Exhibit head, bool has_moved);

/* Reports them, and sets its estimated cycles. */
void throughput_report(Match *match);

/* Its row of estimated cycles, if it has any. */
void throughput_add_row(const Match *match);

/* Reports on the files that the head's tare.yml lists under `throughput`. */
void throughput_of_files(const Job *job);
