/* Vectorisation of a *map*: a scan whose steps read nothing from each other, and have no effects.
 * All steps are batched, within a bound on memory. Of a carry only the last value is kept.
 *
 *   z = scan over v in y { log(v) }     ==>     z = log(y)
 */
#include "transform/batch/batch.h"
#include "transform/loops/rules.h"

static const swi_allowance allowance = {.at_once = SWI_MOST_STACKED,
                                        .per_batch = SWI_MOST_STACKED / 8};

/* A batch takes both sides of a branch at every step. That pays unless a side has a loop or a
 * routine that makes this many elements. */
enum { HEAVY_SIDE = 256 };

static bool has_no_axis_to_spare(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++)
    if ((i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in])->type->rank >= SWI_MAX_RANK - 1)
      return true;
  return false;
}

static bool is_heavy_side(const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  bool gains_little = site->region->looped || swi_has_trait(stmt->prim, SWI_TRAIT_ROUTINE);
  return site->region->guarded && gains_little &&
         site->region->runs * (double)swi_element_count(stmt->out->type) >= HEAVY_SIDE;
}

/* In a batch all slices would wait for the last to leave a `while`. */
static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  const swi_stmt *stmt = loop->stmt;
  if (stmt->effects || swi_holds_a_while(stmt) || swi_stmt_any(stmt, has_no_axis_to_spare, NULL))
    return SW_OK;
  double bytes = 0;
  for (int i = 0; i < loop->nesting.n_carry; i++) {
    if (swi_is_read(loop, i)) return SW_OK;
    bytes += (double)swi_byte_size(stmt->out[i].type);
  }
  for (int s = 0; s < loop->n_sites; s++)
    if (loop->sites[s].stmt->n_out > 0 && is_heavy_side(&loop->sites[s])) return SW_OK;
  if (!swi_may_stack(loop, bytes)) return SW_OK;
  bool *mapped = swi_new_flags(stmt->n_in);
  if (!mapped) return swi_failure();
  for (int i = 0; i < loop->nesting.n_stacks; i++) mapped[loop->nesting.n_carry + i] = true;
  *found = mapped;
  return SW_OK;
}

static sw_status bind(const swi_graph_loop *loop, void *mapped, const sw_value *in, sw_value *out) {
  int64_t steps = loop->nesting.steps;
  SWI_TRY(swi_batch_within(allowance, loop->nesting.graphs[0], in, mapped, steps, out));
  for (int i = 0; i < loop->nesting.n_carry; i++)
    out[i] = swi_remove_axis(swi_slice_axis(out[i], 0, steps - 1, steps), 0);
  return swi_check_values(loop->nesting.n_carry, out);
}

const swi_loop_rewrite swi_batch_map = {SWI_SCAN, make_plan, bind};
