/* Rearranging elements: reshaping, broadcasting, joining, slicing and padding.
 *
 * These take any dtype and keep it. Element order, positions along an axis, and the side on which
 * broadcasting lines up follow the convention in force. Axes count from 0 under both. */
#ifndef SWAGE_SHAPE_H
#define SWAGE_SHAPE_H

#include "value.h"

/* One size may be -1, and is then inferred. */
SW_API sw_value sw_reshape(sw_value x, sw_ints shape);
SW_API sw_value sw_reshape_as(sw_value x, sw_ints shape, sw_convention convention);
/* One axis, also for a scalar. */
SW_API sw_value sw_flatten(sw_value x);
/* Removes axes of size 1: those named, or with SW_ALL every one. */
SW_API sw_value sw_squeeze(sw_value x, sw_ints axes);
/* Adds axes of size 1 at these positions of the result. */
SW_API sw_value sw_unsqueeze(sw_value x, sw_ints axes);
/* Axis i of the result is axis perm[i] of `x`. SW_ALL reverses the axes. */
SW_API sw_value sw_transpose(sw_value x, sw_ints perm);
/* The transpose of a matrix. Any other rank is an error. */
SW_API sw_value sw_t(sw_value x);
/* Reverses the order of elements along `axes`. */
SW_API sw_value sw_rev(sw_value x, sw_ints axes);

/* The axes of `x` line up with the last axes of `shape`, or under the R convention with the first.
 * Each size must be the same there, or 1. */
SW_API sw_value sw_broadcast_to(sw_value x, sw_ints shape);
SW_API sw_value sw_broadcast_to_as(sw_value x, sw_ints shape, sw_convention convention);
/* These three take a list of at least one operand, and give a list with the same names. */
SW_API sw_value sw_broadcast_arrays(sw_value operands);
/* Only scalars change: they take the one shape that all the others must have. */
SW_API sw_value sw_broadcast_scalars(sw_value operands);
SW_API sw_value sw_promote_to_common(sw_value operands);

/* Joins the items of a list, at their common dtype. They agree in all other sizes, and a scalar
 * becomes one slice. With SW_FLAT none may have more than one axis. */
SW_API sw_value sw_concatenate(sw_value operands, int axis);
/* The same along axis 0, where one-axis operands are rows; and along axis 1, as columns. */
SW_API sw_value sw_rbind(sw_value operands);
SW_API sw_value sw_cbind(sw_value operands);

/* One entry per axis, and strides of at least 1. Under the C convention `end` is excluded; under
 * the R convention, which counts from 1, it is included. */
SW_API sw_value sw_static_slice(sw_value x, sw_ints start, sw_ints end, sw_ints strides);
/* Surrounds `x` with the scalar `value`, which is brought to its dtype. One amount per axis; a
 * negative `low` or `high` trims. `interior` goes between elements, and may be SW_NONE. */
SW_API sw_value sw_pad(sw_value x, sw_value value, sw_ints low, sw_ints high, sw_ints interior);

/* The same bits as another dtype; neither is bool. A narrower dtype adds an axis of pieces, low
 * bytes first, and a wider one consumes such an axis: the last, or under the R convention the
 * first. */
SW_API sw_value sw_bitcast_convert(sw_value x, sw_dtype dtype);

#define sw_broadcast_to(x, shape) sw_broadcast_to(SW_VALUE(x), shape)
#define sw_pad(x, value, low, high, interior) sw_pad(x, SW_VALUE(value), low, high, interior)

#endif
