/* The strict layer under the array functions, which follows StableHLO closely.
 *
 * These neither promote nor broadcast: arrays must agree in dtype and shape, and a bare value takes
 * the dtype of the others only within its own category. Element order and indices follow the
 * convention in force. Where nothing is said, one does what its namesake without "prim_" does. */
#ifndef SWAGE_PRIM_H
#define SWAGE_PRIM_H

#include "arithmetic.h"
#include "reduction.h"

/* An elementwise primitive, on the items of a list:
 *
 *   add sub mul div pow remainder negate pmax pmin abs sign clamp ifelse eq ne gt ge lt le
 *   and or xor not shift_left shift_right_logical shift_right_arithmetic popcnt
 *   sqrt rsqrt cbrt exp expm1 log log1p sin cos tan asin acos atan atan2 sinh cosh tanh
 *   asinh acosh atanh plogis lgamma digamma psigamma erf erfc erf_inv floor ceiling is_finite
 *
 * Integer division truncates. The bounds of clamp and the test of ifelse may be scalars. */
SW_API sw_value sw_prim(const char *name, sw_value operands);
SW_API sw_value sw_prim_round(sw_value x, sw_rounding method); /* floats only */
SW_API sw_value sw_prim_convert(sw_value x, sw_dtype dtype);
SW_API sw_value sw_prim_bitcast_convert(sw_value x, sw_dtype dtype);

SW_API sw_value sw_prim_fill(sw_value value, sw_ints shape, sw_dtype dtype);
SW_API sw_value sw_prim_iota(int axis, sw_ints shape, sw_dtype dtype, sw_value start);

/* Axis i of `x` becomes axes[i] of the result. */
SW_API sw_value sw_prim_broadcast_in_axes(sw_value x, sw_ints shape, sw_ints axes);
SW_API sw_value sw_prim_reshape(sw_value x, sw_ints shape);
SW_API sw_value sw_prim_transpose(sw_value x, sw_ints perm);
SW_API sw_value sw_prim_rev(sw_value x, sw_ints axes);
SW_API sw_value sw_prim_concatenate(sw_value operands, int axis);
SW_API sw_value sw_prim_pad(sw_value x, sw_value value, sw_ints low, sw_ints high,
                            sw_ints interior);
SW_API sw_value sw_prim_static_slice(sw_value x, sw_ints start, sw_ints end, sw_ints strides);
/* `starts` is a list of one scalar integer per axis. They are clamped so that the block fits. */
SW_API sw_value sw_prim_dynamic_slice(sw_value x, sw_value starts, sw_ints sizes);
SW_API sw_value sw_prim_dynamic_update_slice(sw_value x, sw_value update, sw_value starts);

/* How an array of indices places windows in `x`: StableHLO's dimension numbers for gather, with
 * those for scatter after the slash. */
typedef struct sw_window_axes {
  size_t struct_size;
  sw_ints window_axes;         /* of the result or the update: offset_dims / update_window_dims */
  sw_ints collapsed_axes;      /* of `x`: collapsed_slice_dims / inserted_window_dims */
  sw_ints x_batching_axes;     /* of `x`: operand_batching_dims / input_batching_dims */
  sw_ints index_batching_axes; /* of the indices, paired with those */
  sw_ints indexed_axes;        /* of `x`: start_index_map / scatter_dims_to_operand_dims */
  int index_vector_axis;       /* of the indices; their rank makes each element an index */
  bool unique_indices;         /* promises that no two windows overlap */
} sw_window_axes;

/* Reads windows of `slice_sizes`. Starts are clamped so that each window fits. */
SW_API sw_value sw_prim_gather(sw_value x, sw_value indices, sw_ints slice_sizes,
                               const sw_window_axes *axes);
/* Replaces windows of `x` by those of `update`, or adds these. A window that does not fit is
 * dropped. */
SW_API sw_value sw_prim_scatter(sw_value x, sw_value indices, sw_value update,
                                const sw_window_axes *axes, bool add);

/* These take SW_KEEP_AXES only. Bool stays bool: its sum is "or", and its product "and". */
SW_API sw_value sw_prim_sum(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prim_prod(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prim_max(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prim_min(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prim_any(sw_value x, sw_ints axes, unsigned flags);
SW_API sw_value sw_prim_all(sw_value x, sw_ints axes, unsigned flags);
/* These two skip NaN. */
SW_API sw_value sw_prim_which_max(sw_value x, int axis, unsigned flags);
SW_API sw_value sw_prim_which_min(sw_value x, int axis, unsigned flags);

SW_API sw_value sw_prim_cumsum(sw_value x, int axis);
SW_API sw_value sw_prim_cumprod(sw_value x, int axis);
/* Lists named "values" and "indices". */
SW_API sw_value sw_prim_cummax(sw_value x, int axis);
SW_API sw_value sw_prim_cummin(sw_value x, int axis);

/* Reorders a list of arrays of one shape by the first, stably, and gives a list. */
SW_API sw_value sw_prim_sort(sw_value operands, int axis, bool decreasing);
/* Along the last axis. A list of "values", and with SW_WITH_INDICES of "indices" too. */
SW_API sw_value sw_prim_top_k(sw_value x, int64_t k, unsigned flags);

#endif
