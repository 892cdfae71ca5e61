/* Speculation past an early exit. A *latch* is a carry that guards each step, and stays as it is
 * once it has shut. If what shuts it depends on no other carry, one map finds the step at which
 * that happens. The latch then follows from the step's number, and what is left may be a map too:
 *
 *   scan over v { open, s -> if (open) (v > 0, s + log(v)) else (open, s) }
 *   ==>  last = first k where !(y[k] > 0)
 *        scan over v, k { s -> if (k <= last) s + log(v) else s }
 *
 * That map runs the later steps too, without their effects, so it must hold no `while`. */
#include <swage/arithmetic.h>

#include "transform/loops/rules.h"
#include "transform/simplify.h"

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  int carry;
  const swi_stmt *guard;
  swi_scalar open;
  const swi_graph *quiet; /* the body without effects */
  sw_value taken, end;    /* the number of steps that find it open, and its last value */
} plan;

/* Whether `test` is that `latch` is open: the bool itself, or its comparison with a literal. */
static bool tests_latch(const swi_node *test, const swi_node *latch, swi_scalar *open) {
  *open = swi_scalar_of(true, SW_BOOL);
  if (test == latch) return true;
  const swi_stmt *equal = swi_made_by(test, SWI_EQ);
  if (!equal || equal->in[0] != latch || equal->in[1]->kind != SWI_NODE_LITERAL) return false;
  *open = equal->in[1]->literal;
  return true;
}

/* Whether the true side of `guard` sets a carry without reading it, and the false side leaves it.
 */
static bool is_set_if_open(const swi_graph *body, const swi_stmt *guard, int carry) {
  const swi_node *next = body->outputs.items[carry];
  const swi_graph *open = guard->params->branch.on_true, *shut = guard->params->branch.on_false;
  for (int i = 1; swi_made_by(next, SWI_IF) == guard && i < guard->n_in; i++)
    if (guard->in[i] == body->inputs.items[carry])
      return swi_count_uses(open, open->inputs.items[i - 1]) == 0 &&
             swi_count_uses(shut, shut->inputs.items[i - 1]) == 1 &&
             shut->outputs.items[next - guard->out] == shut->inputs.items[i - 1];
  return false;
}

/* Nothing else may read it, since an open float could be -0 for 0, or have a derivative. */
static bool is_latch(plan *p) {
  const swi_graph *body = p->loop->body.flow->graph;
  const swi_node *latch = body->inputs.items[p->carry];
  p->guard = swi_made_by(body->outputs.items[p->carry], SWI_IF);
  return p->guard && tests_latch(p->guard->in[0], latch, &p->open) &&
         swi_count_uses(body, latch) == 2 && is_set_if_open(body, p->guard, p->carry);
}

/* A carry that only keeps what the last open step gave, such as the value of a return(). */
static bool is_kept(const plan *p, int carry) {
  const swi_graph *body = p->loop->body.flow->graph;
  const swi_node *kept = body->inputs.items[carry];
  return carry != p->carry && kept->type->rank == 0 && swi_count_uses(body, kept) == 1 &&
         swi_count_uses(body, body->outputs.items[carry]) == 1 &&
         is_set_if_open(body, p->guard, carry);
}

static sw_status find_if_free(const plan *p, bool *is_free) {
  static const swi_analysis dependence = {.control = true};
  const swi_graph *body = p->loop->body.flow->graph;
  swi_flow *flow = swi_flow_new(&dependence, body);
  if (!flow) return swi_failure();
  for (int i = 0; i < p->loop->nesting.n_carry; i++)
    swi_flow_add(flow, body->inputs.items[i], i != p->carry);
  *is_free = !swi_flow_at(flow, body->outputs.items[p->carry]);
  swi_flow_free(flow);
  return SW_OK;
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  if (swi_holds_a_while(loop->stmt)) return SW_OK;
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  for (*p = (plan){.loop = loop}; p->carry < loop->nesting.n_carry; p->carry++) {
    bool is_free = false;
    if (is_latch(p)) SWI_TRY(find_if_free(p, &is_free));
    if (!is_free) continue;
    *found = p;
    break;
  }
  return SW_OK;
}

static sw_value open_latch(const plan *p) {
  return swi_scalar_value(p->loop->stmt->out[p->carry].type->dtype, p->open);
}

/* Gives the latch after a step that found it open, as one more output. */
static void try_step(void *context, sw_value *in, const sw_value *slices, sw_value *out) {
  (void)slices;
  const plan *p = context;
  in[p->carry] = open_latch(p);
  (void)swi_graph_call(p->quiet, in, out);
  out[p->loop->stmt->n_out] = out[p->carry];
}

static sw_status find_end(plan *p) {
  const swi_graph_loop *loop = p->loop;
  const swi_closed *quiet =
      swi_closed_of(swi_closed_new(swi_drop_effects(loop->body.flow->graph), NULL, NULL));
  sw_value *results = swi_new_values(loop->stmt->n_out + 1);
  if (!quiet || !results) return swi_failure();
  p->quiet = quiet->graph;
  SWI_TRY(
      swi_bind_new_scan(loop, (swi_new_scan){p->in, swi_view(NULL, 0), 1, try_step, p}, results));
  sw_value latches = results[loop->stmt->n_out], start = p->in[p->carry];
  sw_value last = swi_first_failure(sw_eq(latches, open_latch(p)));
  sw_value starts_open = sw_eq(start, open_latch(p));
  p->taken = sw_ifelse(starts_open, sw_add(last, 1), 0);
  p->end = sw_ifelse(starts_open, swi_index_axis(latches, 0, last), start);
  return swi_check_values(2, (sw_value[]){p->taken, p->end});
}

/* Gives what is kept as more outputs. */
static void step(void *context, sw_value *in, const sw_value *number, sw_value *out) {
  const plan *p = context;
  int n_carry = p->loop->nesting.n_carry;
  in[p->carry] = sw_ifelse(sw_lt(*number, p->taken), open_latch(p), p->end);
  for (int i = 0; i < n_carry; i++)
    if (is_kept(p, i)) in[i] = p->in[i];
  swi_bind_step(p->loop, in, out, NULL, NULL);
  for (int i = 0, added = p->loop->stmt->n_out; i < n_carry; i++)
    if (is_kept(p, i)) out[added++] = out[i];
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  p->in = in;
  SWI_TRY(find_end(p));
  sw_value numbers = swi_iota(sw_dtype_of(p->taken), SW_INTS(loop->nesting.steps), 0);
  swi_new_scan scan = {in, swi_view(&numbers, 1), 0, step, p};
  for (int i = 0; i < loop->nesting.n_carry; i++) scan.n_added += is_kept(p, i);
  swi_values results = swi_blank(loop->stmt->n_out + scan.n_added);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_bind_new_scan(loop, scan, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, loop->stmt->n_out)));
  out[p->carry] = p->end;
  /* If no step is taken, this reads the first, which has passed on the start. */
  for (int i = 0; i < loop->nesting.n_carry; i++)
    if (is_kept(p, i))
      out[i] = swi_index_axis(*swi_next(&results, 1).items, 0, sw_sub(p->taken, 1));
  return swi_check_values(loop->nesting.n_carry, out);
}

const swi_loop_rewrite swi_resolve_latch = {SWI_SCAN, make_plan, bind};
