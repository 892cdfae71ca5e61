/* SHA-256 (FIPS 180-4), for names that must differ whenever contents do. */
#ifndef SWI_BASE_SHA256_H
#define SWI_BASE_SHA256_H

#include <stddef.h>

enum { SWI_DIGEST_LENGTH = 64 };

typedef struct {
  char hex[SWI_DIGEST_LENGTH + 1];
} swi_digest;

swi_digest swi_sha256(const void *bytes, size_t size);

#endif
