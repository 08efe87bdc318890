/* digest.h - one name for several texts. */
#pragma once

#include <glib.h>

/* The SHA-256 of the texts, in hexadecimal. Where one ends and the next begins is part of it. */
char *digest_texts(const char *first, ...) G_GNUC_NULL_TERMINATED;
