/* Sinking checks out of a scan. The steps only give the checks' operands, and the checks are made
 * afterwards, for the first step at which any fails:
 *
 *   scan { check(a); check(b) }     ==>     as, bs = scan { a, b };  k = first where !(as & bs)
 *                                           check(as[k]); check(bs[k])
 *
 * So the error is the same, also once the steps are batched. Steps after it still run, on values
 * that may mean nothing, so they must neither print nor hold a `while`. */
#include "transform/loops/rules.h"

typedef struct {
  const swi_graph_loop *loop;
  swi_lift *lifts; /* per site */
  int n_lifted;
} plan;

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  if (!loop->stmt->effects || swi_holds_a_while(loop->stmt)) return SW_OK;
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop, .lifts = swi_scratch((size_t)loop->n_sites, sizeof *p->lifts)};
  if (!p->lifts) return swi_failure();
  double bytes = 0;
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_site *site = &loop->sites[s];
    if (site->inner || !site->stmt->effects) continue;
    if (site->stmt->prim != SWI_CHECK || site->region->looped) return SW_OK;
    if (site->stmt->in[0]->type->rank == SWI_MAX_RANK) return SW_OK;
    p->n_lifted += p->lifts[s].count = site->stmt->n_in;
    for (int i = 0; i < site->stmt->n_in; i++)
      bytes += (double)swi_byte_size(site->stmt->in[i]->type);
  }
  if (swi_may_stack(loop, bytes)) *found = p;
  return SW_OK;
}

static bool drop_check(void *context, int site, const sw_value *in, sw_value *out) {
  (void)in;
  (void)out;
  return ((const plan *)context)->lifts[site].count > 0;
}

static void step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  (void)slices;
  plan *p = context;
  swi_bind_lifting_step(p->loop, p->lifts, in, out, drop_check, p);
}

/* Per step, whether all its checks pass. */
static sw_value all_pass(const plan *p, const sw_value *lifted) {
  sw_value passes = SWI_NOTHING;
  for (int s = 0; s < p->loop->n_sites; lifted += p->lifts[s++].count) {
    if (!p->lifts[s].count) continue;
    swi_axes own = swi_other_axes(sw_rank(*lifted), SW_INTS(0), SW_NONE);
    sw_value ok = swi_over_axes(SWI_MIN, *lifted, swi_ints(&own));
    passes = passes.id ? swi_binary(SWI_AND, passes, ok) : ok;
  }
  return passes;
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  swi_values results = swi_blank(loop->stmt->n_out + p->n_lifted);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_bind_new_scan(loop, (swi_new_scan){in, swi_view(NULL, 0), p->n_lifted, step, p},
                            results.items));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));
  sw_value first = swi_first_failure(all_pass(p, results.items));
  for (int i = 0; i < results.count; i++)
    results.items[i] = swi_index_axis(results.items[i], 0, first);
  for (int s = 0; s < loop->n_sites; s++)
    if (p->lifts[s].count)
      SWI_TRY(
          swi_bind_again(loop->sites[s].stmt, swi_next(&results, p->lifts[s].count).items, NULL));
  return SW_OK;
}

const swi_loop_rewrite swi_defer_checks = {SWI_SCAN, make_plan, bind};
