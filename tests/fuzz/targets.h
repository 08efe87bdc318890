/* targets.h - the function of each target. */
#pragma once

#include "tests/fuzz/fuzz.h"

typedef void Try(Given given);

Try try_patch, try_apply, try_recipe, try_results, try_manifest, try_gitmodules, try_source_text;
Try try_words, try_address, try_log, try_transcript, try_cells, try_json, try_report, try_merge;
Try try_request, try_api, try_answer, try_webhook, try_review_system, try_command;
Try try_profile, try_callgrind_output, try_trail, try_timers, try_mca, try_assembly, try_object;
Try try_script, try_scout, try_ci, try_export, try_repository;
Try try_wire, try_findings, try_binary, try_elf, try_script_line, try_symbol, try_path;

/* Well-formed, and with no element that a mutation brought. */
void expect_xml(const char *text);
