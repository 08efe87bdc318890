/* yaml_limits.h - keep a small YAML file from costing much. Only yaml.c needs this.
 *
 * libyaml takes time by the square of the depth, of the anchors and of the directives, and a reader
 * copies what an alias stands for each time. So the events are checked before the file is loaded.
 */
#pragma once

#include "core/error.h"

#include <yaml.h>

typedef struct YamlTally YamlTally;

YamlTally *yaml_tally_new(void);
void yaml_tally_free(YamlTally *tally);

/* Takes each event in turn, and fails at the first that is past a limit. */
bool yaml_tally_add(YamlTally *tally, const yaml_event_t *event, GError **error);

/* libyaml reads all directives within one event, so they are counted in the text. */
bool yaml_check_directives(const char *text, size_t length, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlTally, yaml_tally_free)
