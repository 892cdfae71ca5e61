/* Unrolling a short inner loop whose index also follows the loop around it, and is not known to be
 * in range. Each copy then has a fixed lag, and a test that range analysis can use:
 *
 *   for j in 1:2 { if (t > j) e[t - j] }     ==>     if (t > 1) e[t - 1];  if (t > 2) e[t - 2]
 */
#include "transform/loops/rules.h"

enum { MOST_STEPS = 12, MOST_STATEMENTS = 512 };

static bool has_moving_lag(const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  if (stmt->prim != SWI_DYNAMIC_SLICE && stmt->prim != SWI_DYNAMIC_UPDATE_SLICE) return false;
  for (int axis = 0; site->region->guarded && axis < stmt->in[0]->type->rank; axis++) {
    swi_progression start = swi_progression_of(site->region, swi_starts_of(stmt)[axis]);
    if (start.known && start.stride && start.scale) return true;
  }
  return false;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  int64_t steps = loop->nesting.steps;
  if (!loop->parent || steps > MOST_STEPS || steps * loop->n_sites > MOST_STATEMENTS) return SW_OK;
  for (int s = 0; s < loop->n_sites; s++) {
    if (!has_moving_lag(&loop->sites[s])) continue;
    *found = swi_new_values((int)steps * loop->stmt->n_out + 1);
    return *found ? SW_OK : swi_failure();
  }
  return SW_OK;
}

static sw_value slice_at(const swi_node *stack, sw_value value, int step) {
  sw_dtype dtype = stack->type->dtype;
  if (swi_made_by(stack, SWI_IOTA) && stack->type->rank == 1)
    return swi_scalar_value(dtype, swi_scalar_of(step, dtype));
  return swi_remove_axis(swi_slice_axis(value, 0, step, step + 1), 0);
}

/* The plan is room for the outputs of all steps. */
static sw_status bind(const swi_graph_loop *loop, void *plan, const sw_value *in, sw_value *out) {
  const swi_stmt *stmt = loop->stmt;
  int n_carry = loop->nesting.n_carry, steps = (int)loop->nesting.steps;
  sw_value *operands = SWI_JOIN(swi_view(in, stmt->n_in)).items, *slices = plan;
  if (!operands) return swi_failure();
  for (int step = 0; step < steps; step++) {
    for (int i = n_carry; i < n_carry + loop->nesting.n_stacks; i++)
      operands[i] = slice_at(stmt->in[i], in[i], step);
    SWI_TRY(swi_graph_call(loop->nesting.graphs[0], operands, out));
    SWI_TRY(swi_store(operands, swi_view(out, n_carry)));
    for (int i = n_carry; i < stmt->n_out; i++)
      slices[i * steps + step] = swi_insert_axis(out[i], 0, 1);
  }
  for (int i = n_carry; i < stmt->n_out; i++)
    out[i] = swi_concatenate(steps, &slices[(ptrdiff_t)i * steps], 0);
  return swi_check_values(stmt->n_out, out);
}

const swi_loop_rewrite swi_unroll_lags = {SWI_SCAN, make_plan, bind};
