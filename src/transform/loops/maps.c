/* Vectorisation of a *map*: a scan whose steps read nothing from each other. Its carries are sums,
 * or values of which only the last is kept. All steps are batched, each from a sum of 0:
 *
 *   s = scan over v in y from s0 { s -> s + log(v) }     ==>     s = s0 + sum(log(y))
 *
 * Checks would then run in the order of the text, and not of the steps. So the batch only gives
 * their operands, and they are made afterwards, for the first step at which any fails. */
#include "transform/batch/batch.h"
#include "transform/call.h"
#include "transform/loops/rules.h"
#include "transform/pointwise.h"

static const swi_allowance allowance = {.at_once = 256 << 20, .per_batch = 32 << 20};

/* A batch takes both sides of a branch at every step. That pays unless a side has a loop or a
 * routine that makes this many elements. */
enum { HEAVY_SIDE = 256 };

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  bool *is_sum;    /* per carry */
  swi_lift *lifts; /* per site: the operands of a check */
  int n_lifted;
} plan;

/* Deciding */

/* In a batch all slices wait for the last to leave a `while`. A pointwise call keeps its own. */
static bool holds_a_while(const swi_stmt *stmt) {
  if (stmt->prim == SWI_CALL && stmt->params->call.attachment &&
      swi_callee_of(stmt->params).rules->batch == swi_pointwise_batch)
    return false;
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int g = 0; stmt->prim != SWI_WHILE && g < nesting.count; g++)
    for (int s = 0; s < nesting.graphs[g]->stmts.count; s++)
      if (holds_a_while(nesting.graphs[g]->stmts.items[s])) return true;
  return stmt->prim == SWI_WHILE;
}

static bool has_no_axis_to_spare(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++)
    if ((i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in])->type->rank >= SWI_MAX_RANK - 1)
      return true;
  return false;
}

static bool suits_a_batch(const swi_site *site) {
  const swi_stmt *stmt = site->stmt;
  if (stmt->prim == SWI_CHECK) return !site->region->looped;
  if (site->inner) return true;
  if (stmt->effects) return false;
  bool gains_little = site->region->looped || swi_has_trait(stmt->prim, SWI_TRAIT_ROUTINE);
  for (int i = 0; site->region->guarded && gains_little && i < stmt->n_out; i++)
    if (site->region->runs * (double)swi_element_count(stmt->out[i].type) >= HEAVY_SIDE)
      return false;
  return true;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  if (holds_a_while(loop->stmt) || swi_stmt_any(loop->stmt, has_no_axis_to_spare, NULL))
    return SW_OK;
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop,
              .is_sum = swi_new_flags(loop->nesting.n_carry),
              .lifts = swi_scratch((size_t)loop->n_sites, sizeof *p->lifts)};
  if (!p->is_sum || !p->lifts) return swi_failure();
  const swi_graph *body = loop->body.flow->graph;
  double bytes = 0; /* that each step gives, and did not before */
  for (int i = 0; i < loop->nesting.n_carry; i++) {
    p->is_sum[i] = swi_count_uses(body, body->inputs.items[i]) > 0;
    if (p->is_sum[i] && !swi_follow_carry(loop, i, swi_use_of_sum)) return SW_OK;
    bytes += (double)swi_byte_size(loop->stmt->out[i].type);
  }
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_stmt *stmt = loop->sites[s].stmt;
    if (!suits_a_batch(&loop->sites[s])) return SW_OK;
    if (stmt->prim != SWI_CHECK) continue;
    p->lifts[s].count = stmt->n_in;
    p->n_lifted += stmt->n_in;
    for (int i = 0; i < stmt->n_in; i++) bytes += (double)swi_byte_size(stmt->in[i]->type);
  }
  if (bytes * (double)loop->nesting.steps <= (double)allowance.at_once) *found = p;
  return SW_OK;
}

/* Rewriting */

static bool drop_check(void *context, int site, const sw_value *in, sw_value *out) {
  (void)in;
  (void)out;
  return ((const plan *)context)->lifts[site].count > 0;
}

static void bind_step(void *context, const sw_value *slices, sw_value *out) {
  plan *p = context;
  const swi_stmt *stmt = p->loop->stmt;
  int n_carry = p->loop->nesting.n_carry;
  sw_value *in = SWI_JOIN(swi_view(p->in, stmt->n_in)).items;
  if (!in) {
    swi_poison_all(stmt->n_out + p->n_lifted, out);
    return;
  }
  for (int i = 0; i < n_carry; i++) in[i] = swi_empty_sum(stmt->out[i].type);
  for (int i = 0; i < p->loop->nesting.n_stacks; i++) in[n_carry + i] = slices[i];
  swi_bind_lifting_step(p->loop, p->lifts, in, out, drop_check, p);
}

static sw_status bind_all_steps(plan *p, swi_values out) {
  const swi_nesting *nesting = &p->loop->nesting;
  const sw_value *like =
      swi_abstract_nodes(nesting->graphs[0]->inputs.items + nesting->n_carry, nesting->n_stacks);
  const swi_closed *step =
      swi_closed_of(swi_trace_flat(nesting->n_stacks, like, out.count, bind_step, p));
  if (!step) return swi_failure();
  const sw_value *operands = swi_closed_operands(step, p->in + nesting->n_carry);
  bool *mapped = swi_new_flags(step->graph->inputs.count);
  if (!operands || !mapped) return swi_failure();
  for (int i = 0; i < nesting->n_stacks; i++) mapped[i] = true;
  return swi_batch_within(allowance, step->graph, operands, mapped, nesting->steps, out.items);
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

static sw_status bind_checks(const plan *p, swi_values lifted) {
  if (lifted.count == 0) return SW_OK;
  sw_value step = swi_first_failure(all_pass(p, lifted.items));
  for (int i = 0; i < lifted.count; i++) lifted.items[i] = swi_index_axis(lifted.items[i], 0, step);
  for (int s = 0; s < p->loop->n_sites; s++)
    if (p->lifts[s].count)
      SWI_TRY(
          swi_bind_again(p->loop->sites[s].stmt, swi_next(&lifted, p->lifts[s].count).items, NULL));
  return SW_OK;
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  p->in = in;
  swi_values results = swi_blank(loop->stmt->n_out + p->n_lifted);
  if (!results.items) return swi_failure();
  SWI_TRY(bind_all_steps(p, results));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));
  int64_t steps = loop->nesting.steps;
  for (int i = 0; i < loop->nesting.n_carry; i++)
    out[i] = p->is_sum[i] ? swi_binary(SWI_ADD, in[i], swi_over_axes(SWI_SUM, out[i], SW_INTS(0)))
                          : swi_remove_axis(swi_slice_axis(out[i], 0, steps - 1, steps), 0);
  SWI_TRY(swi_check_values(loop->nesting.n_carry, out));
  return bind_checks(p, results);
}

const swi_loop_rewrite swi_batch_map = {SWI_SCAN, make_plan, bind};
