/* routes.c - the table of routes: who may call each, what it takes, and its handler. */
#include "server/http/routes.h"

#include "core/patch/patch.h"
#include "core/protocol.h"
#include "server/api/handlers.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define ADMINS ROLE_ADMIN
#define SUBMITTERS (ROLE_SUBMITTER | ROLE_ADMIN)
#define WORKERS (ROLE_WORKER | ROLE_ADMIN)
#define MEMBERS (ROLE_READER | SUBMITTERS | WORKERS)
#define ANYONE (ROLE_NOBODY | ROLE_READER | SUBMITTERS | WORKERS) /* Who may see the project. */

#define TAKES(...) .parameters = ((const char *const[]){ __VA_ARGS__, NULL })
#define JSON_UP_TO(size) .body = BODY_JSON, .max_body = (size)
#define BYTES_UP_TO(size) .body = BODY_BYTES, .max_body = (size)
#define CLAIMS .only_claims = true
#define NOTHING .body = BODY_NONE
#define CHECKS_SENDER .guard = GUARD_IN_HANDLER
#define PAGE .guard = GUARD_NONE
#define PAGES "cursor", "limit"
#define WAITS "wait", "after"

#define TOKENS API_PREFIX "/tokens"
#define SESSION API_PREFIX "/session"
#define PROJECTS API_PREFIX "/projects"
#define PROJECT PROJECTS "/:project"
#define REVISION API_PREFIX "/revisions/:revision"
#define LEASE API_PREFIX "/leases/:lease"

/* clang-format off */
const Route routes[] = {
    /* The service */
    { "GET",    "/healthz",                 health_show,        ANYONE,     NOTHING },
    { "GET",    "/metrics",                 metrics_show,       ANYONE,     NOTHING },
    { "GET",    API_PREFIX "/openapi.json", openapi_show,       ANYONE,     PAGE },

    /* Tokens and sessions */
    { "GET",    TOKENS,                     token_list,         ADMINS,
      TAKES(PAGES, "project") },
    { "POST",   TOKENS,                     token_add,          ADMINS,     JSON_UP_TO(4 * KIB) },
    { "DELETE", TOKENS "/:token",           token_remove,       ADMINS,     NOTHING },
    { "GET",    SESSION,                    session_show,       ANYONE,     NOTHING },
    { "POST",   SESSION,                    session_sign_in,    ANYONE,     JSON_UP_TO(4 * KIB) },
    { "DELETE", SESSION,                    session_sign_out,   ANYONE,     NOTHING },

    /* Revisions */
    { "GET",    REVISION,                   revision_show,      ANYONE,     TAKES(WAITS) },
    { "GET",    REVISION "/report",         report_show,        ANYONE,
      TAKES("format", "wait") },
    { "GET",    REVISION "/log",            log_show,           ANYONE,
      TAKES(WAITS, "format") },
    { "GET",    REVISION "/patch",          patch_show,         ANYONE,     NOTHING },
    { "POST",   REVISION "/cancel",         revision_cancel,    SUBMITTERS, NOTHING },

    /* Projects */
    { "GET",    PROJECTS,                   project_list,       ANYONE,     TAKES(PAGES, "q") },
    { "POST",   PROJECTS,                   project_add,        ADMINS,     JSON_UP_TO(2 * MIB) },
    { "GET",    PROJECT,                    project_show,       ANYONE,     NOTHING },
    { "PATCH",  PROJECT,                    project_change,     ADMINS,     JSON_UP_TO(2 * MIB) },
    { "GET",    PROJECT "/reviews",         review_list,        ANYONE,     TAKES(PAGES, "state") },
    { "GET",    PROJECT "/reviews/:review", review_show,        ANYONE,     NOTHING },
    { "GET",    PROJECT "/revisions",       revision_list,      ANYONE,
      TAKES(PAGES, "review", "state", "verdict", "commit", "since") },
    { "POST",   PROJECT "/revisions",       revision_submit,    SUBMITTERS,
      TAKES("review", "base", "head", "groups", "former_base", "pushed_at"),
      .body = BODY_JSON_IF_SAID, .max_body = PATCH_MAX_SIZE },

    /* Outgoing webhooks */
    { "GET",    PROJECT "/hooks",           hook_list,          ADMINS,     TAKES(PAGES) },
    { "POST",   PROJECT "/hooks",           hook_add,           ADMINS,     JSON_UP_TO(16 * KIB) },
    { "DELETE", PROJECT "/hooks/:hook",     hook_remove,        ADMINS,     NOTHING },

    /* Review systems */
    { "POST",   REVISION "/rerun",          revision_rerun,     ADMINS,     NOTHING },
    { "POST",   REVISION "/accept",         revision_accept,    ADMINS,     JSON_UP_TO(64 * KIB) },
    { "GET",    PROJECT "/review-system",   review_system_show, ADMINS,     TAKES("wait") },
    { "PUT",    PROJECT "/review-system",   review_system_put,  ADMINS,     JSON_UP_TO(MIB) },
    { "DELETE", PROJECT "/review-system",   review_system_remove, ADMINS,   NOTHING },
    { "POST",   PROJECT "/webhook",         webhook_take,       ANYONE,
      CHECKS_SENDER, BYTES_UP_TO(25 * MIB) },
    { "GET",    PROJECT "/deliveries",      delivery_list,      ANYONE,     TAKES(PAGES, "state") },

    /* Results and history */
    { "GET",    PROJECT "/results",         results_show,       ANYONE,
      TAKES("commit", "revision", "base", "environment", "samples") },
    { "POST",   PROJECT "/results",         results_upload,     SUBMITTERS,
      TAKES("commit", "from", "environment", "branch", "review", "base", "replace", "history",
            "parent", "after", "depth", "time", "title", "author"), BYTES_UP_TO(UPLOAD_MAX_SIZE),
      .preparation = &upload_preparation },
    { "GET",    PROJECT "/compare",         results_compare,    ANYONE,
      TAKES("base", "head", "base_revision", "head_revision", "environment", "format") },
    { "GET",    PROJECT "/history",         history_show,       ANYONE,
      TAKES("benchmark", "metric", "branch", "environment", "limit") },
    { "GET",    REVISION "/history",        revision_history_show, ANYONE,  NOTHING },
    { "GET",    PROJECT "/series",          series_list,        ANYONE,
      TAKES(PAGES, "q", "metric", "branch", "environment") },
    { "PATCH",  PROJECT "/series",          series_change,      ADMINS,
      TAKES("benchmark", "metric"), JSON_UP_TO(64 * KIB) },
    { "GET",    PROJECT "/renames",         rename_list,        ANYONE,     NOTHING },
    { "POST",   PROJECT "/renames",         rename_add,         ADMINS,     JSON_UP_TO(64 * KIB) },
    { "GET",    PROJECT "/branches",        branch_list,        ANYONE,     NOTHING },
    { "POST",   PROJECT "/fetch",           branches_fetch,     SUBMITTERS, NOTHING },
    { "GET",    PROJECT "/commits",         commit_list,        ANYONE,     TAKES(PAGES, "branch") },
    { "GET",    PROJECT "/commits/:commit", commit_show,        ANYONE,     NOTHING },
    { "POST",   PROJECT "/backfill",        backfill_start,     ADMINS,     JSON_UP_TO(64 * KIB) },
    { "GET",    PROJECT "/changes",         change_list,        ANYONE,
      TAKES(PAGES, "branch", "wait") },
    { "GET",    PROJECT "/changes.atom",    change_feed_show,   ANYONE,     TAKES("branch") },
    { "GET",    PROJECT "/badge.svg",       badge_show,         ANYONE,
      TAKES("benchmark", "metric", "branch", "environment") },

    /* Workers */
    { "GET",    API_PREFIX "/jobs",         job_list,           ANYONE,
      TAKES(PAGES, "project", "state") },
    { "GET",    API_PREFIX "/workers",      worker_list,        MEMBERS,    TAKES(PAGES) },
    { "DELETE", API_PREFIX "/workers/:worker", worker_leave,    WORKERS,    NOTHING },
    { "PUT",    LEASE,                      lease_take,         WORKERS,
      TAKES("wait", "worker", "labels", "environments"), CLAIMS },
    { "DELETE", LEASE,                      lease_give_back,    WORKERS,    NOTHING },
    { "PUT",    LEASE "/renewal",           lease_renew,        WORKERS,
      TAKES("wait", "draining"), CLAIMS },
    { "GET",    LEASE "/patch",             lease_show_patch,   WORKERS,    NOTHING },
    { "PUT",    LEASE "/sides",             lease_set_sides,    WORKERS,    JSON_UP_TO(64 * KIB) },
    { "PUT",    LEASE "/progress",          lease_set_progress, WORKERS,    JSON_UP_TO(64 * KIB) },
    { "PUT",    LEASE "/log/:chunk",        lease_add_to_log,   WORKERS,    JSON_UP_TO(8 * MIB) },
    { "GET",    LEASE "/results/:key",      lease_find_result,  WORKERS,    NOTHING },
    { "PUT",    LEASE "/results/:key",      lease_keep_result,  WORKERS,    JSON_UP_TO(16 * MIB) },
    { "PUT",    LEASE "/outcome",           lease_end,          WORKERS,    JSON_UP_TO(32 * MIB) },

    /* Pages */
    { "GET",    "/",                        page_show,          ANYONE,     PAGE },
    { "GET",    "/projects/*",              page_show,          ANYONE,     PAGE },
    { "GET",    "/revisions/*",             page_show,          ANYONE,     PAGE },
    { "GET",    "/queue",                   page_show,          ANYONE,     PAGE },
    { "GET",    "/settings",                page_show,          ANYONE,     PAGE },
    { "GET",    "/sign-in",                 page_show,          ANYONE,     PAGE },
    { "GET",    "/assets/:name",            asset_show,         ANYONE,     PAGE },

    { 0 },
};
/* clang-format on */
