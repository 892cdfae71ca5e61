/* Trip count analysis. A `while` that must stop after some number of steps becomes a scan, which
 * the other rules apply to, and which reverse mode takes in one pass:
 *
 *   while (code == 0) { i += 1; code = if (i <= 9) 0 else 1 }  from i = 1
 *   ==>  scan of 9 steps
 *
 * If it may stop sooner, each step is guarded by a carried flag. That is done only where few steps
 * are likely to be wasted.
 *
 * The test may take any form, since range analysis is asked what it gives, for counters at chosen
 * steps and nothing known of the other carries. A bisection finds where the answer changes. */
#include <math.h>
#include <stdlib.h>

#include "transform/loops/rules.h"

enum {
  FEW_STEPS = 64,
  LIGHT_STEP = 512, /* the elements that it computes */
  STEPS_PER_SURE_STEP = 4,
  MOST_GUARDED_STEPS = 1 << 24 /* in a whole nest, since reverse mode keeps something of each */
};

typedef struct {
  const swi_graph_loop *loop;
  const sw_value *in;
  int64_t *strides; /* per carry */
  int64_t steps;
  bool is_exact;
} plan;

/* Asking */

typedef struct {
  const plan *plan;
  const swi_flow *outer; /* has the ranges of the loop's operands */
  swi_flow *test, *body;
  swi_range *inputs;
  bool failed;
} oracle;

static void analyse(oracle *o, swi_flow *flow, int count) {
  swi_arena arena = {0};
  o->failed |= !swi_find_ranges(flow, o->inputs, &arena);
  for (int i = 0; !o->failed && i < count; i++)
    o->inputs[i] = swi_range_of(flow, flow->graph->outputs.items[i]);
  swi_arena_free(&arena);
}

/* What the test gives after `first` to `last` steps, if those were taken. Both or neither are 0. */
static swi_range answer(oracle *o, int64_t first, int64_t last) {
  const swi_stmt *loop = o->plan->loop->stmt;
  for (int i = 0; i < loop->n_in; i++) {
    o->inputs[i] = swi_range_of(o->outer, loop->in[i]);
    if (i >= loop->n_out || last == 0) continue;
    double stride = (double)o->plan->strides[i];
    o->inputs[i].low += stride * (double)((stride > 0 ? first : last) - 1);
    o->inputs[i].high += stride * (double)((stride > 0 ? last : first) - 1);
    if (stride == 0) o->inputs[i] = swi_full_range(loop->in[i]->type->dtype);
  }
  if (last > 0) analyse(o, o->body, loop->n_out);
  analyse(o, o->test, 1);
  return o->failed ? swi_full_range(SW_BOOL) : o->inputs[0];
}

static bool may_have_stopped(oracle *o, int64_t steps) {
  return answer(o, 0, 0).low == 0 || (steps > 0 && answer(o, 1, steps).low == 0);
}

static bool must_stop(oracle *o, int64_t steps) { return answer(o, steps, steps).high == 0; }

/* A number of steps, up to `most`, for which `holds`, and the least if that is monotonic; or -1. */
static int64_t search(oracle *o, bool (*holds)(oracle *, int64_t), int64_t most) {
  if (!holds(o, most)) return -1;
  int64_t low = -1, high = most;
  while (high - low > 1) {
    int64_t probe = high > 2 * low + 2 ? 2 * low + 2 : low + (high - low) / 2;
    if (holds(o, probe))
      high = probe;
    else
      low = probe;
  }
  return high;
}

/* Deciding */

static const swi_flow *flow_holding(const swi_flow *flow, const swi_stmt *wanted) {
  for (int s = 0; s < flow->graph->stmts.count; s++) {
    const swi_stmt *stmt = flow->graph->stmts.items[s];
    if (stmt == wanted) return flow;
    const swi_flow *inner = swi_flow_within(flow, stmt);
    for (int g = 0; inner && g < swi_nesting_of(stmt).count; g++) {
      const swi_flow *found = flow_holding(&inner[g], wanted);
      if (found) return found;
    }
  }
  return NULL;
}

/* Whether it is sure to take `steps` at the middle step of the loop around it, as 1:i is. */
static bool goes_on_midway(oracle *o, int64_t steps) {
  const swi_graph_loop *parent = o->plan->loop->parent;
  const swi_graph *body = parent->body.flow->graph;
  swi_range *inputs = swi_scratch((size_t)body->inputs.count, sizeof *inputs);
  for (int i = 0; inputs && i < body->inputs.count; i++) {
    inputs[i] = swi_range_of(parent->body.flow, body->inputs.items[i]);
    if (swi_progression_of(&parent->body, body->inputs.items[i]).stride)
      inputs[i].low = inputs[i].high = floor(inputs[i].high / 2);
  }
  swi_arena arena = {0};
  swi_flow *midway = inputs ? swi_find_live(body, NULL) : NULL;
  o->failed |= !midway || !swi_find_ranges(midway, inputs, &arena);
  o->outer = o->failed ? NULL : flow_holding(midway, o->plan->loop->stmt);
  bool goes_on = o->outer && !may_have_stopped(o, steps);
  swi_arena_free(&arena);
  swi_flow_free(midway);
  return goes_on;
}

/* Then the wasted steps cost no more than a pass over that array. */
static bool indexes_as_many(const swi_graph_loop *loop, int64_t steps) {
  for (int s = 0; s < loop->n_sites; s++) {
    const swi_stmt *stmt = loop->sites[s].stmt;
    bool indexes = stmt->prim == SWI_DYNAMIC_SLICE || stmt->prim == SWI_DYNAMIC_UPDATE_SLICE;
    if (indexes && 2 * swi_element_count(stmt->in[0]->type) >= steps) return true;
  }
  return false;
}

/* Reverse mode may keep this many for a step, also for one that is skipped. */
static double elements_computed(const swi_graph_loop *loop) {
  double count = 0;
  for (const swi_site *site = loop->sites; site < loop->sites + loop->n_sites; site++) {
    if (site->inner || swi_has_trait(site->stmt->prim, SWI_TRAIT_UPDATES | SWI_TRAIT_VIEW))
      continue;
    for (int i = 0; i < site->stmt->n_out; i++)
      count += site->region->runs * (double)swi_element_count(site->stmt->out[i].type);
  }
  return count;
}

static bool wastes_little(oracle *o, int64_t steps) {
  const swi_graph_loop *loop = o->plan->loop;
  double all = (double)steps;
  for (const swi_graph_loop *outer = loop->parent; outer; outer = outer->parent)
    all *= (double)outer->nesting.steps;
  double elements = elements_computed(loop);
  if (elements > LIGHT_STEP) return steps <= FEW_STEPS && all * elements <= MOST_GUARDED_STEPS;
  if (all > MOST_GUARDED_STEPS) return false;
  if (steps <= FEW_STEPS) return true;
  return loop->parent ? goes_on_midway(o, steps / STEPS_PER_SURE_STEP)
                      : indexes_as_many(loop, steps);
}

static bool count_steps(oracle *o, plan *p) {
  int64_t widest = 0;
  for (int i = 0; i < p->loop->stmt->n_out; i++) {
    p->strides[i] = swi_stride_of_carry(p->loop, i);
    if (llabs(p->strides[i]) > widest) widest = llabs(p->strides[i]);
  }
  if (widest == 0) return false;
  int64_t most = (SWI_PROGRESSION_LIMIT - 1) / widest;
  p->steps = search(o, may_have_stopped, most);
  p->is_exact = p->steps >= 0 && must_stop(o, p->steps);
  if (p->is_exact) return true;
  p->steps = search(o, must_stop, most);
  return p->steps >= 0 && wastes_little(o, p->steps);
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  const swi_params *params = loop->stmt->params;
  if (params->loop.cond->effects || loop->stmt->n_out == 0) return SW_OK;
  plan *p = swi_scratch(1, sizeof *p);
  if (!p) return swi_failure();
  *p = (plan){.loop = loop, .strides = swi_scratch((size_t)loop->stmt->n_out, sizeof *p->strides)};
  oracle o = {.plan = p,
              .outer = loop->outer,
              .test = swi_find_live(params->loop.cond, NULL),
              .body = swi_find_live(params->loop.body, NULL),
              .inputs = swi_scratch((size_t)loop->stmt->n_in, sizeof *o.inputs)};
  o.failed = !p->strides || !o.test || !o.body || !o.inputs;
  if (!o.failed && count_steps(&o, p)) *found = p;
  swi_flow_free(o.test);
  swi_flow_free(o.body);
  return o.failed ? swi_failure() : SW_OK;
}

/* Rewriting */

static void take_step(void *context, const sw_value *carry, sw_value *out) {
  const plan *p = context;
  const swi_stmt *loop = p->loop->stmt;
  swi_call_on_carry(loop->params->loop.body, loop->n_out, carry, p->in, out);
}

static void ask(const plan *p, const sw_value *carry, sw_value *flag) {
  const swi_stmt *loop = p->loop->stmt;
  swi_call_on_carry(loop->params->loop.cond, loop->n_out, carry, p->in, flag);
}

/* `state` is the carry and the flag. `counted` is the carry with counters that follow the steps. */
typedef struct {
  plan *plan;
  const sw_value *state, *counted;
} guard;

static void step_or_stay(void *context, bool goes_on, sw_value *out) {
  const guard *g = context;
  int n_carry = g->plan->loop->stmt->n_out;
  for (int i = 0; !goes_on && i <= n_carry; i++) out[i] = g->state[i];
  if (!goes_on) return;
  take_step(g->plan, g->counted, out);
  ask(g->plan, out, &out[n_carry]);
}

static void take_guarded_step(void *context, const sw_value *in, sw_value *out) {
  plan *p = context;
  int n_carry = p->loop->stmt->n_out;
  sw_value *counted = SWI_JOIN(swi_view(in, n_carry)).items;
  for (int i = 0; counted && i < n_carry; i++)
    if (p->strides[i]) counted[i] = swi_counter_after(p->in[i], p->strides[i], in[n_carry + 1]);
  if (counted)
    (void)swi_if(in[n_carry], n_carry + 1, step_or_stay, &(guard){p, in, counted}, out);
  else
    swi_poison_all(n_carry + 1, out);
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  plan *p = context;
  p->in = in;
  int n_carry = loop->stmt->n_out;
  if (p->is_exact)
    return swi_scan((swi_scan_form){.n_carry = n_carry, .steps = p->steps}, in, take_step, p, out);
  sw_value *state = SWI_JOIN(swi_view(in, n_carry), swi_blank(2)).items;
  sw_value *last = swi_new_values(n_carry + 1);
  if (!state || !last) return swi_failure();
  ask(p, in, &state[n_carry]);
  state[n_carry + 1] = swi_iota(SW_I32, SW_INTS(p->steps), 0);
  swi_scan_form form = {.n_carry = n_carry + 1, .n_xs = 1, .steps = p->steps};
  SWI_TRY(swi_scan(form, state, take_guarded_step, p, last));
  return swi_store(out, swi_view(last, n_carry));
}

const swi_loop_rewrite swi_bound_while = {SWI_WHILE, make_plan, bind};
