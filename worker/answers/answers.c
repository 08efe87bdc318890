#include "worker/answers/answers.h"

const Answerer answerers[] = {
    { "cases", answer_cases },         { "timers", answer_timers },
    { "callgrind", answer_callgrind }, { "files", answer_files },
    { "stand-in", answer_stand_in },   { "tally", answer_tally },
    { "likeness", answer_likeness },   { "overview", answer_overview },
    { "blame", answer_blame },         { "loops", answer_loops },
    { "study", answer_study },         { 0 },
};
