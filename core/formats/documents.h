/* documents.h - find a tool's JSON among other text, and read it as tools really write it: with
 * bare NaN and Infinity, which become null, and with integers of any size. */
#pragma once

#include "core/formats/notebook.h"
#include "core/json.h"

typedef struct {
    json_t *root;
    const char *text;
} Document;

typedef struct {
    /* Text that only the tool's objects hold. One that has it and is malformed is an error; any
     * other is the program's own talk. */
    const char *marks[4];
    bool repeats_keys;
    bool (*read)(Document document, Notebook *notebook, GError **error);
} DocumentKind;

/* Reads each outermost object of that kind. */
bool documents_read(const char *text, const DocumentKind *kind, Notebook *notebook, GError **error);

/* The object that starts at *at, which moves past what was read; NULL if it is malformed. */
json_t *document_at(const char **at);

/* A number, or a string that holds one, times `factor`; else NaN. */
Number document_number(const json_t *value, double factor);

/* Enters such a number, or each in a list of them. Returns how many there were. */
size_t document_add_samples(Notebook *notebook, Entry entry, const json_t *value, double factor);
