/* projects.h - git repositories and their settings. */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

/* Enough of a project to tell who may see it. The id is 0 if there is no such project. */
typedef struct {
    gint64 id;
    bool is_public;
} Project;

/* The projects that someone may see: the public ones, and all others or one. */
typedef struct {
    bool sees_all;
    gint64 project_id;
} Sight;

Project store_find_project(Transaction *transaction, const char *name);
Project store_find_project_of_revision(Transaction *transaction, gint64 revision_id);

/* `settings` has name, repository, public, trusted_branches and recipe. Returns the id, or 0 if the
 * name is taken. */
gint64 store_add_project(Transaction *transaction, const json_t *settings);
void store_update_project(Transaction *transaction, gint64 id, const json_t *settings);

/* A worker has fetched it, so its address is no slip of the keys. */
void store_note_reached(Transaction *transaction, gint64 id);

/* `sealed` is from the vault, or NULL for none. */
void store_set_credentials(Transaction *transaction, gint64 id, const char *sealed);

/* As the API shows it, without its credentials. */
json_t *store_read_project(Transaction *transaction, gint64 id);

/* With a `part`, only those whose name holds it. */
json_t *store_list_projects(Transaction *transaction, Sight sight, const char *part, Page page);

/* The local repositories of the other private projects; none unless this one's is local too. */
json_t *store_list_private_paths(Transaction *transaction, gint64 id);
