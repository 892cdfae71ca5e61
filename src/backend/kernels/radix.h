/* A stable sort of 64-bit keys, by their digits. */
#ifndef SWI_KERNELS_RADIX_H
#define SWI_KERNELS_RADIX_H

#include <swage/core.h>

/* Keys, and optionally a tag for each that moves with it. */
typedef struct {
  uint64_t *keys;
  uint32_t *tags;
} swi_records;

/* The bytes of `scratch` that sorting `count` records needs. */
size_t swi_radix_scratch(int64_t count);
/* Sorts up to UINT32_MAX records into ascending order, on threads if they are many. `spare` has
 * room for as many, and tags if they have. */
void swi_radix_sort(int64_t count, swi_records records, swi_records spare, void *scratch);

#endif
