/* Run-time indices: between the caller's convention and the primitives, and from coordinates on
 * several axes to offsets on one. */
#ifndef SWI_OPS_INDICES_H
#define SWI_OPS_INDICES_H

#include "runtime/bind.h"

/* A signed dtype that holds every index into `extent` elements, and `extent` itself. */
static inline sw_dtype swi_index_dtype(int64_t extent) {
  return extent < INT32_MAX ? SW_I32 : SW_I64;
}

/* A caller's integers as 0-based indices, of a dtype at least as wide as swi_index_dtype(extent).
 * One that was out of range still is. */
sw_value swi_write_index(sw_value index, int64_t extent);
/* The same for indices that will be clamped, which must also stay on their side of the range. */
sw_value swi_read_index(sw_value index, int64_t extent);
/* 0-based indices below `extent` as the caller's: from its origin, at the default integer. */
sw_value swi_returned_index(sw_value index, int64_t extent);
/* The list named "values" and "indices". */
sw_value swi_with_indices(sw_value values, sw_value indices);
/* Whether 0 <= index <= last. */
sw_value swi_index_is_within(sw_value index, int64_t last);

/* Row-major offsets into merged axes, for each point of a grid, built up one term at a time. */
typedef struct {
  sw_dtype dtype;
  swi_axes grid;
  sw_value sum, valid; /* zeroed until there is a term, or a condition */
} swi_offsets;

swi_offsets swi_offsets_begin(int64_t extent, sw_ints grid);
/* Adds coordinates * stride. The axes of `coordinates` are `axes` of the grid. */
void swi_offsets_add(swi_offsets *offsets, sw_value coordinates, sw_ints axes, int64_t stride);
/* Makes the offset -1, which a scatter drops, wherever the coordinate is not in [0, last]. */
void swi_offsets_require(swi_offsets *offsets, sw_value coordinates, sw_ints axes, int64_t last);
/* The offsets, flattened in row-major order. */
sw_value swi_offsets_end(const swi_offsets *offsets);
/* The row-major stride of `axis` among the axes before `end`. */
int64_t swi_stride_within(const swi_type *type, int axis, int end);

#endif
