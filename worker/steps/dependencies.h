/* dependencies.h - the fetch step: the one command with network, whose output a build can read.
 *
 * What it writes is a layer, kept by its command, its inputs and all else of the tree that it
 * looked at. Only a trusted commit's layer serves the whole project; any other stays with its
 * review.
 */
#pragma once

#include "worker/steps/job.h"

/* Sets the side's `fetched`, if its recipe has the step. Sets `cannot_fetch`, and says why in the
 * report, if the step fails or lacks approval. */
bool dependencies_fetch(const Job *job, Side *side, GError **error);

/* If one side's fetch is much older than the other's, fetches for it again, or says that this needs
 * approval: what is not pinned may have moved in between, and would seem the patch's doing. */
bool dependencies_align(Job *job, GError **error);

/* The fetched layer lies below the checkout. This removes from the side's new checkout whatever the
 * fetch has replaced or deleted. */
void dependencies_uncover(const Side *side, const char *layer);
