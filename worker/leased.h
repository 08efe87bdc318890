/* leased.h - what a leased job works with, and the job that weighs a revision. */
#pragma once

#include "worker/lease.h"
#include "worker/weigh.h"

/* For a Weighing: results and progress go to the server, and the project's name for caches. */
Client leased_client(Lease *lease);
char *leased_project(const Lease *lease);

/* Free the list alone: the names are the lease's. */
const char **leased_trusted_branches(const Lease *lease);

/* This machine's mirror of the project's repository. */
Source *leased_open_source(const Workshop *workshop, const Lease *lease, GError **error);

bool leased_send_sides(Lease *lease, const Sides *sides, GError **error);

/* Finds both sides and weighs them. */
json_t *weigh_leased(Workshop *workshop, Lease *lease, GError **error);
