/* Arrays made from a rule rather than from data, and the triangles of a matrix.
 *
 * New arrays go to the default device; see sw_use_device() and sw_pin_device(). */
#ifndef SWAGE_CONSTRUCTION_H
#define SWAGE_CONSTRUCTION_H

#include "value.h"

/* `value` is a scalar. A bare one must fit `dtype` exactly if that is no float: whole and in range,
 * or 0 or 1 for bool. With SW_NO_DTYPE it takes its default. */
SW_API sw_value sw_fill(sw_value value, sw_ints shape, sw_dtype dtype);
/* With SW_NO_DTYPE these three take the default float. */
SW_API sw_value sw_zeros(sw_ints shape, sw_dtype dtype);
SW_API sw_value sw_ones(sw_ints shape, sw_dtype dtype);
SW_API sw_value sw_empty(sw_ints shape, sw_dtype dtype); /* its contents are unspecified */
/* With the dtype, shape and device of `like`, which is not bare. */
SW_API sw_value sw_fill_like(sw_value like, sw_value value);
SW_API sw_value sw_zeros_like(sw_value like);
SW_API sw_value sw_ones_like(sw_value like);

/* start, start + 1, ... along `axis`, and constant along the others. `start` is a scalar, as for
 * sw_fill(). The dtype is numeric, by default the default integer. */
SW_API sw_value sw_iota(int axis, sw_ints shape, sw_dtype dtype, sw_value start);
/* from, from + by, ... as far as `to`, inclusive. All three are whole bare scalars; with sw_null()
 * for `by` the step is 1 or -1. The dtype is numeric, by default the default integer. */
SW_API sw_value sw_seq(sw_value from, sw_value to, sw_value by, sw_dtype dtype);
/* `count` evenly spaced floats, with both ends exact. A count of 1 gives `from`. */
SW_API sw_value sw_linspace(double from, double to, int64_t count, sw_dtype dtype);

/* The (n, n) identity, by default of the default float. */
SW_API sw_value sw_eye(int64_t n, sw_dtype dtype);
/* The square matrix with the one-axis `x` on its diagonal. */
SW_API sw_value sw_diag(sw_value x);

#define sw_fill(value, shape, dtype) sw_fill(SW_VALUE(value), shape, dtype)
#define sw_fill_like(like, value) sw_fill_like(like, SW_VALUE(value))
#define sw_iota(axis, shape, dtype, start) sw_iota(axis, shape, dtype, SW_VALUE(start))
#define sw_seq(from, to, by, dtype) sw_seq(SW_VALUE(from), SW_VALUE(to), SW_VALUE(by), dtype)

#endif
