/* The rules that lower primitives to the loop form, in a file per family. */
#ifndef SWI_NATIVE_RULES_H
#define SWI_NATIVE_RULES_H

#include "backend/native/lower/lazy.h"

/* Sets each of `out`. It is not called if there are results and all of them are empty. */
typedef void swi_loop_rule(swi_lowering *l, const swi_stmt *stmt, swi_lazy *const *in,
                           swi_lazy **out);

swi_loop_rule swi_loops_view, swi_loops_concatenate, swi_loops_pad;
swi_loop_rule swi_loops_dynamic_update_slice, swi_loops_scatter;
swi_loop_rule swi_loops_reduce, swi_loops_cumulate, swi_loops_dot_general, swi_loops_convolution;
swi_loop_rule swi_loops_sort, swi_loops_kernel;
swi_loop_rule swi_loops_if, swi_loops_while, swi_loops_scan;

/* Lowers the statements into unit->here, and gives the outputs. The first `n_varying` inputs change
 * from step to step of a loop. */
swi_lazy **swi_loops_graph(swi_lowering *l, const swi_graph *graph, swi_lazy *const *in,
                           int n_varying);

/* The pad primitive, to a result of `shape`. */
swi_lazy *swi_lazy_pad(swi_lowering *l, const swi_lazy *x, swi_instr *value, sw_ints shape,
                       sw_ints low, sw_ints interior);

#endif
