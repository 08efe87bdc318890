/* handlers.h - the handler of each route, by file. server/openapi/ says what they do. */
#pragma once

#include "server/http/routes.h"

/* pages.c */
Handler page_show, asset_show;

/* health.c */
Handler health_show;

/* openapi.c */
Handler openapi_show;

/* metrics.c */
Handler metrics_show;

/* revision_list.c */
Handler revision_list;

/* reports.c */
Handler report_show;

/* hooks.c */
Handler hook_list, hook_add, hook_remove;

/* logs.c */
Handler log_show, lease_add_to_log;

/* tokens.c */
Handler token_list, token_add, token_remove;

/* sessions.c */
Handler session_show, session_sign_in, session_sign_out;

/* projects.c */
Handler project_list, project_add, project_show, project_change;

/* intake.c */
Handler revision_submit;

/* revisions.c */
Handler review_list, review_show;
Handler revision_show, revision_cancel, patch_show;
Handler revision_rerun, revision_accept;

/* review_systems.c and webhook.c */
Handler review_system_show, review_system_put, review_system_remove, webhook_take;

/* deliveries.c */
Handler delivery_list;

/* results.c */
Handler results_show, results_compare;

/* uploads.c */
Handler results_upload;
extern const Preparation upload_preparation;

/* history.c */
Handler history_show, revision_history_show;

/* series.c */
Handler series_list, series_change, rename_list, rename_add;

/* commits.c */
Handler branch_list, branches_fetch, commit_list, commit_show, backfill_start;

/* changes.c */
Handler change_list, change_feed_show, badge_show;

/* fleet.c */
Handler job_list, worker_list, worker_leave;

/* leases.c */
Handler lease_take, lease_renew, lease_give_back, lease_end;
Handler lease_show_patch, lease_set_sides, lease_set_progress, lease_find_result, lease_keep_result;
