/* Reductions and scatters that combine elements with a function of the caller's. It takes a list of
 * two scalars and returns one of their dtype. Both are differentiable whatever the function. */
#ifndef SWAGE_COMBINE_H
#define SWAGE_COMBINE_H

#include "function.h"
#include "prim.h"

/* `reducer` is associative, and `init` its neutral scalar. `flags` may be SW_KEEP_AXES. */
SW_API sw_value sw_reduce(sw_value x, sw_value init, sw_ints axes, sw_fn reducer, unsigned flags);
SW_API sw_task sw_reduce_begin(sw_value x, sw_value init, sw_ints axes, unsigned flags);
#define sw_reduce(x, init, axes, reducer, flags) sw_reduce(x, SW_VALUE(init), axes, reducer, flags)

/* As sw_prim_scatter(), where an element becomes combiner(old, new). Any function but a sum or the
 * new value applies the updates one after another, unless their indices are promised to be unique.
 */
SW_API sw_value sw_scatter_with(sw_value x, sw_value indices, sw_value update,
                                const sw_window_axes *axes, sw_fn combiner);
SW_API sw_task sw_scatter_with_begin(sw_value x, sw_value indices, sw_value update,
                                     const sw_window_axes *axes);

#endif
