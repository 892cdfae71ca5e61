/* A *tally* is a carried array to one of whose elements, or rows, each step adds. The step gives
 * the place and the amount as outputs, and one scatter adds them all:
 *
 *   x = scan { x -> update(x, x[g] + v, g) }
 *   ==>  gs, vs = scan { g, v };  x = scatter(x, gs, vs)
 */
#include <swage/arithmetic.h>

#include "ops/indices.h"
#include "ops/layout.h"
#include "runtime/promote.h"
#include "transform/loops/rules.h"

typedef struct {
  const swi_graph_loop *loop;
  int carry, read, update; /* the last two are sites */
  int n_indexed;           /* the leading axes, on which a block has one position */
  swi_lift *lifts;
} plan;

static swi_use use_of_tally(const swi_site *site) {
  if (!swi_is_access(site)) return swi_use_of_sum(site);
  bool adds =
      site->stmt->prim == SWI_DYNAMIC_SLICE || swi_is_version(site->region, site->stmt->in[1]);
  return adds ? SWI_PASSES_ON : SWI_ESCAPES;
}

/* One read and one update, in no inner loop. */
static bool find_accesses(plan *p) {
  p->read = p->update = -1;
  for (int s = 0; s < p->loop->n_sites; s++) {
    const swi_site *site = &p->loop->sites[s];
    for (int i = 0; swi_nesting_of(site->stmt).loops && i < site->stmt->n_in; i++)
      if (swi_is_version(site->region, site->stmt->in[i])) return false;
    if (!swi_is_access(site)) continue;
    int *access = site->stmt->prim == SWI_DYNAMIC_SLICE ? &p->read : &p->update;
    if (*access >= 0) return false;
    *access = s;
  }
  return p->read >= 0 && p->read < p->update;
}

static bool is_tally(plan *p) {
  if (!swi_follow_array(p->loop, p->carry) || !find_accesses(p)) return false;
  const swi_stmt *read = p->loop->sites[p->read].stmt, *update = p->loop->sites[p->update].stmt;
  const swi_type *array = read->in[0]->type, *block = read->out->type;
  if (read->in[0] != update->in[0] || block != update->in[1]->type) return false;
  p->n_indexed = 0;
  for (int axis = 0; axis < array->rank; axis++)
    if (block->shape[axis] < array->shape[axis]) p->n_indexed = axis + 1;
  for (int axis = 0; axis < p->n_indexed; axis++) {
    const swi_node *start = swi_starts_of(read)[axis];
    if (block->shape[axis] != 1 || start != swi_starts_of(update)[axis]) return false;
    if (start->type->dtype == SW_U64) return false;
  }
  return p->n_indexed > 0 && swi_may_stack(p->loop, (double)swi_byte_size(block)) &&
         swi_follow_carry(p->loop, p->carry, use_of_tally);
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop, .lifts = swi_scratch((size_t)loop->n_sites, sizeof *p->lifts)};
  if (!p->lifts) return swi_failure();
  while (p->carry < loop->nesting.n_carry && !is_tally(p)) p->carry++;
  if (p->carry == loop->nesting.n_carry) return SW_OK;
  p->lifts[p->update] = (swi_lift){2, p->n_indexed};
  *found = p;
  return SW_OK;
}

/* Each version of the array becomes the amount that has been added to it. */
static bool replace(void *context, int site, const sw_value *in, sw_value *out) {
  const plan *p = context;
  if (site != p->read && site != p->update) return false;
  *out = in[site == p->update];
  return true;
}

static void step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  (void)slices;
  plan *p = context;
  sw_value array = in[p->carry];
  in[p->carry] = swi_empty_sum(p->loop->sites[p->read].stmt->out->type);
  swi_bind_lifting_step(p->loop, p->lifts, in, out, replace, p);
  out[p->loop->stmt->n_out + p->n_indexed] = out[p->carry];
  out[p->carry] = array;
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  swi_values results = swi_blank(loop->stmt->n_out + p->n_indexed + 1);
  if (!results.items) return swi_failure();
  swi_new_scan scan = {in, swi_view(NULL, 0), p->n_indexed + 1, step, p};
  SWI_TRY(swi_bind_new_scan(loop, scan, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));

  const swi_type *array = loop->stmt->out[p->carry].type;
  swi_axes rows = swi_merge_axes(array, 0, p->n_indexed), amounts = rows;
  amounts.items[0] = loop->nesting.steps;
  swi_offsets places = swi_offsets_begin(rows.items[0], SW_INTS(loop->nesting.steps));
  for (int axis = 0; axis < p->n_indexed; axis++) {
    sw_value start = sw_clamp(swi_convert(results.items[axis], SW_I64), 0, array->shape[axis] - 1);
    swi_offsets_add(&places, start, SW_INTS(0), swi_stride_within(array, axis, p->n_indexed));
  }
  sw_value sums =
      swi_scatter(swi_reshape(in[p->carry], swi_ints(&rows)), swi_offsets_end(&places),
                  swi_reshape(results.items[p->n_indexed], swi_ints(&amounts)), 0, true, false);
  out[p->carry] = swi_reshape(sums, swi_shape_of(array));
  return sw_check(out[p->carry]);
}

const swi_loop_rewrite swi_scatter_tallies = {SWI_SCAN, make_plan, bind};
