/* transport.h - whom a secret may be sent to, and how. Every client of another server asks here. */
#pragma once

#include "core/error.h"

/* Refuses plain HTTP to another machine, unless TARE_ALLOW_HTTP=1. `what` names the secret. */
bool transport_check_secret(const char *url, const char *what, GError **error);

/* TARE_CA_FILE: certificates that are trusted beside the system's. NULL if it is not set. */
const char *transport_ca_file(void);

#define SYSTEM_CA_FOLDER "/etc/ssl/certs"

/* Goes after the cause of a failure to verify a certificate. */
#define CA_ADVICE "; for a private CA, set TARE_CA_FILE to its certificate"
