/* events.h - tell whether a webhook is genuine, and what it is about. */
#pragma once

#include "server/http/request.h"

/* Each takes constant time, and is false for NULL. */
bool event_has_secret(const char *given, const char *secret);

/* Whether `signature` is the body's HMAC-SHA256, in hexadecimal. */
bool event_is_signed(const Request *request, const char *signature, const char *secret);

/* Whether the secret is the `secret` parameter, or the password of Basic authentication. */
bool event_carries_secret(const Request *request, const char *secret);

/* Whether it is signed as the Standard Webhooks specification has it. */
bool event_has_standard_signature(const Request *request, const char *secret);

/* The JSON in a webhook's body, or NULL. */
json_t *event_parse(GBytes *body);

/* A review's key from its number, or NULL if that is none. */
const char *event_key(GStringChunk *strings, const char *prefix, const json_t *number);

/* Whether the text at the path is that name, in any case. */
bool event_names(const json_t *event, const char *path, const char *name);

/* Whether it is another name. An event that lacks it is worth a look. */
bool event_names_another(const json_t *event, const char *path, const char *name);

/* Other comments are not worth a call to the API. */
bool event_may_hold_command(const char *comment);

/* Whether the ref at the path is a branch. */
bool event_is_on_branch(const json_t *event, const char *path);
