/* MD5, by which Triggernometry names a repository's cached file. It is no use for security. */
#ifndef TX_BASE_MD5_H
#define TX_BASE_MD5_H

#include "base/str.h"

/* Writes 32 lower-case hex digits and a NUL. */
enum { TX_MD5_DIGITS = 32 };
void tx_md5(tx_str message, char hex[TX_MD5_DIGITS + 1]);

#endif
