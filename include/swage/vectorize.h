/* Mapping a function over an axis, in one trace. */
#ifndef SWAGE_VECTORIZE_H
#define SWAGE_VECTORIZE_H

#include "function.h"

/* A function that gives what `f` would on each slice of its argument, stacked.
 *
 * `in_axes` says along which axis to slice: an integer (sw_int) for all leaves but static ones and
 * bare scalars, sw_null() for none, or a list of these for the items of a list. A named list may
 * leave out items, which are then not mapped. `out_axes` says likewise where each result gets its
 * new axis. A zeroed handle means axis 0 throughout.
 *
 * Where slices disagree on a condition, both branches run for all of them, and a loop runs until
 * the last is done. Slices whose intermediates would not fit together run in batches; see
 * docs/derivatives.md. */
SW_API sw_fn sw_vectorize(sw_fn f, sw_value in_axes, sw_value out_axes);
SW_API sw_task sw_vectorize_begin(sw_value argument, sw_value in_axes, sw_value out_axes);

#define sw_vectorize(f, in_axes, out_axes) sw_vectorize(f, SW_VALUE(in_axes), SW_VALUE(out_axes))

#endif
