/* What the searches for a root share: the loop, and the Jacobian of the equations. */
#include "numerics/root/search.h"

#include <swage/arithmetic.h>
#include <swage/linalg.h>

#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "runtime/control.h"
#include "transform/batch/rules.h"
#include "transform/tangent.h"

static void is_searching(void *context, const sw_value *state, sw_value *out) {
  (void)context;
  *out = sw_eq(state[SWI_SEARCH_STATUS], SWI_SEARCHING);
}

sw_status swi_run_search(int n_state, const sw_value *first, swi_body trial, void *context,
                         sw_value *out) {
  sw_value *last = swi_new_values(n_state);
  if (!last) return swi_failure();
  SWI_TRY(swi_while(n_state, first, is_searching, trial, context, last));
  return swi_store(out, swi_view(last, SWI_SEARCH_RESULTS));
}

typedef struct {
  const swi_problem *problem;
  sw_value x;
} point;

enum { RESIDUAL, CHANGE };

static void bind_change(void *context, const sw_value *direction, sw_value *out) {
  const point *at = context;
  if (swi_problem_jvp(at->problem, false, at->x, *direction, NULL, &out[RESIDUAL], &out[CHANGE]) !=
      SW_OK)
    swi_poison_all(2, out);
  out[CHANGE] = swi_instantiate(out[CHANGE], at->problem->f->outputs.items[0]->type);
}

sw_status swi_linearize_equations(const swi_problem *problem, sw_value x, sw_value *residual,
                                  sw_value *jacobian) {
  SWI_TRY(sw_check(x));
  point at = {problem, x};
  sw_value out[2];
  if (sw_rank(x) == 0) {
    bind_change(&at, (sw_value[]){swi_full_like(x, 1)}, out);
  } else {
    int64_t n = sw_count(x);
    sw_value directions = swi_identity_like(swi_in_each_row(x, n));
    const swi_closed *map = swi_closed_of(swi_trace_flat(1, &x, 2, bind_change, &at));
    const sw_value *in = map ? swi_closed_operands(map, &directions) : NULL;
    if (!in || swi_failed(directions)) return swi_failure();
    SWI_TRY(swi_batch_slices(map->graph, in, (swi_slices){.size = n}, out));
    out[CHANGE] = swi_flip(swi_as_mapped(out[CHANGE], map->graph->outputs.items[CHANGE], n));
  }
  *residual = out[RESIDUAL];
  *jacobian = out[CHANGE];
  return swi_check_values(2, out);
}

sw_value swi_largest_in_rows(sw_value jacobian) {
  sw_value sizes = sw_abs(jacobian);
  return sw_rank(jacobian) == 2 ? swi_over_axes(SWI_MAX, sizes, SW_INTS(1)) : sizes;
}

/* Partial pivoting compares rows, so they are first brought to one size. */
sw_value swi_solve_linearized(sw_value jacobian, sw_value b) {
  if (swi_failed(jacobian) || swi_failed(b)) return swi_poison();
  if (sw_rank(jacobian) == 0) return swi_scale(b, sw_div(1, jacobian));
  sw_value units = swi_unary(SWI_STOP_GRADIENT, sw_div(1, swi_largest_in_rows(jacobian)));
  return sw_solve(sw_mul(jacobian, swi_broadcast(units, sw_shape(jacobian), SW_INTS(0))),
                  swi_scale(b, swi_broadcast(units, sw_shape(b), SW_INTS(0))));
}
