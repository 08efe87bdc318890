/* fields.h - check a JSON body against a table of its fields. */
#pragma once

#include "core/json.h"

/* Its error goes on from the field's name: "must be a string". */
typedef bool Check(const json_t *value, GError **error);

typedef enum {
    REQUIRED,
    OPTIONAL, /* May be absent. */
    NULLABLE, /* May be absent or null. */
} Presence;

typedef struct {
    const char *name;
    Check *check;
    Presence presence;
} Field;

/* The table ends with a field that has no name. A member that is not in it is refused. */
bool fields_check(const json_t *object, const Field *fields, GError **error);

/* The same, but members that are not in the table are let through. */
bool fields_check_known(const json_t *object, const Field *fields, GError **error);

/* Whether the value is a string that the regular expression matches from end to end. */
bool field_matches(const json_t *value, const char *pattern);

Check check_flag, check_string;
Check check_line;      /* A short string, not empty and without control characters. */
Check check_ref;       /* A commit, branch or tag, which git cannot take for an option. */
Check check_object_id; /* A whole git hash. */

/* A title or a progress step: one line that is safe to show, or NULL for NULL. */
char *field_caption(const char *text);
