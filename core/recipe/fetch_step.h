/* fetch_step.h - `fetch` in tare.yml: the one command that has the network. */
#pragma once

#include "core/yaml.h"

typedef struct {
    char *run;    /* NULL if there is nothing to fetch. */
    GStrv inputs; /* git's pathspecs; NULL if there are none. */
} FetchStep;

/* A YamlReader. A lone command stands for one with no inputs. */
bool fetch_step_read(Yaml value, void *into, GError **error);
void fetch_step_clear(FetchStep *step);

/* A digest of the command and its patterns. */
char *fetch_step_digest(const FetchStep *step);
