/* server.h - the service: a database behind the REST API. */
#pragma once

#include "server/data.h"

#define DEFAULT_LISTEN "127.0.0.1:8273"
#define DEFAULT_LEASE_SECONDS 30
#define DEFAULT_LABEL_SECONDS 900
#define DEFAULT_OUTAGE_SECONDS 3600
#define DEFAULT_RATE 100

typedef struct Server Server;

/* It answers requests on threads of its own until it is freed. `url` is its public address, or
 * NULL for the one that it listens on. */
Server *server_start(const DataOptions *data, const char *listen, const char *url,
                     int lease_seconds, GError **error);

/* Answers those who wait, and stops. */
void server_free(Server *server);

/* After how many days logs and profiles expire. Until this is called, or with 0, they stay. */
void server_keep_for(Server *server, int days);

/* Requests a second for an address without a token; 0 is no limit. */
void server_limit_rate(Server *server, int rate);

/* Logs every request, not only changes, refused tokens and faults. */
void server_log_requests(Server *server);

/* Ends waits whose time is up. Call it about ten times a second. */
void server_tick(Server *server);

/* For how long a job waits for any worker with its labels to appear. */
void server_wait_for_labels(Server *server, int seconds);

/* For how long a review's job waits for a repository that is out of reach. */
void server_wait_for_repositories(Server *server, int seconds);

/* The URL by which this machine reaches it. */
const char *server_address(const Server *server);

/* The secret of the built-in workers' token, which lasts until the next start. */
const char *server_worker_token(const Server *server);

/* Whether anybody had a token when it started. */
bool server_has_tokens(const Server *server);

/* The address of a page that signs one browser in as an administrator, within the hour. */
char *server_sign_in_link(const Server *server, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
