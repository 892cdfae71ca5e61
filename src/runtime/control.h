/* Branches and loops over flat lists of typed values, for the library's own use. The bodies may
 * close over any value. On failure all of `out` is poison. */
#ifndef SWI_RUNTIME_CONTROL_H
#define SWI_RUNTIME_CONTROL_H

#include "ir/nesting.h"
#include "runtime/trace.h"

/* Binds what a branch does if its test is `taken`. */
typedef void (*swi_side)(void *context, bool taken, sw_value *out);
sw_status swi_if(sw_value pred, int n_out, swi_side side, void *context, sw_value *out);
/* Both bodies take the carry; `cond` gives one bool. */
sw_status swi_while(int n_carry, const sw_value *init, swi_body cond, swi_body body, void *context,
                    sw_value *out);

typedef struct {
  int n_carry, n_xs, n_ys;
  int64_t steps;
  bool reverse;
} swi_scan_form;

static inline swi_scan_form swi_scan_form_of(const swi_stmt *scan) {
  swi_nesting nesting = swi_nesting_of(scan);
  return (swi_scan_form){nesting.n_carry, nesting.n_stacks, scan->n_out - nesting.n_carry,
                         nesting.steps, scan->params->scan.reverse};
}

/* `operands` and the body's `in` are (carry, xs); `out` and the body's `out` are (carry, ys). */
sw_status swi_scan(swi_scan_form form, const sw_value *operands, swi_body body, void *context,
                   sw_value *out);

/* The type of a slice along axis 0. */
sw_value swi_abstract_slice(sw_value stack);

/* The same for bodies that are traced already: sw_graph values, fresh from their traces. On failure
 * these may leave `out` as it was. */
sw_status swi_bind_if(sw_value pred, sw_value on_true, sw_value on_false, sw_value *out);
sw_status swi_bind_while(const sw_value *init, sw_value cond, sw_value body, sw_value *out);
sw_status swi_bind_scan(swi_scan_form form, const sw_value *operands, sw_value body, sw_value *out);
/* The same for any primitive with sub-graphs. It takes `count` leading operands, then the captures
 * of `graphs`, which replace the graphs and captures that `params` has. */
sw_status swi_bind_graphs(swi_prim prim, swi_params params, int count, const sw_value *leading,
                          const sw_value *graphs, sw_value *out);

#endif
