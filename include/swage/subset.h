/* Reading and replacing parts of an array.
 *
 * `subscripts` is a list with one item per axis. Axes left out at the end are taken whole, and
 * several vectors combine as an outer product. Indices follow the convention in force.
 *
 *   sw_null()                   the whole axis
 *   a scalar index              one position; the axis is dropped
 *   sw_span()                   evenly spaced positions
 *   indices on one axis         those positions; the axis stays, also if there is only one
 *   indices on several axes     those positions; these axes take the place of the one
 *   bools on one axis           the positions that are true; there is one bool for each
 *
 * Two more may stand as the only subscript, and give a result with one axis. Where `x` has several
 * axes, nothing else with several may stand alone.
 *
 *   bools in the shape of `x`   the elements where they are true, in the convention's order
 *   a matrix of indices         one element per row; there is a column for each axis of `x`
 *
 * Bare indices are known at once: whole numbers, and an error if out of range. Under the R
 * convention negative ones with at most one axis select all other positions, and keep the axis.
 * Integer arrays and traced values are known at run time. Out of range, a read of floats gives NaN
 * and passes no gradient; any other read, and a write, is an error. Under the R convention so is a
 * negative index that is bare or was negated. Bools must not be traced, unless a scalar is
 * assigned. */
#ifndef SWAGE_SUBSET_H
#define SWAGE_SUBSET_H

#include "value.h"

/* A subscript: from, from + step, ... Under the C convention `to` is excluded. Under the R
 * convention it is included, so that R's a:b is sw_span(a, b, a <= b ? 1 : -1). */
SW_API sw_value sw_span(int64_t from, int64_t to, int64_t step);

SW_API sw_value sw_subset(sw_value x, sw_value subscripts);
/* The same with one subscript, for `axis`. */
SW_API sw_value sw_select(sw_value x, int axis, sw_value index);

/* `x` with the selection replaced. `value` is brought to the dtype of `x`. It is a scalar or has
 * the selection's shape, or under the C convention broadcasts to it. Among repeated indices the
 * last in the convention's order wins on a CPU, and any on a GPU. `inplace` donates the array `x`,
 * and is an error in a trace. */
SW_API sw_value sw_subset_assign(sw_value x, sw_value subscripts, sw_value value, bool inplace);

/* An array of `shape` whose elements come from the leaves of the tree `sources`, at their common
 * float dtype. Those are counted from 1, through one leaf after another, in the convention's order.
 * `positions` has a number for each element of the result, in that order too: 0 gives 0, and a
 * negative one NaN. A binding can so have its own language work out what `rep` or `cbind` moves. */
SW_API sw_value sw_rearrange(sw_value sources, const int32_t *positions, sw_ints shape);

#define sw_select(x, axis, index) sw_select(x, axis, SW_VALUE(index))
#define sw_subset_assign(x, subscripts, value, inplace)                                            \
  sw_subset_assign(x, subscripts, SW_VALUE(value), inplace)

#endif
