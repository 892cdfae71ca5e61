/* Loop interchange for a long loop over a few independent chains, as `vectorize` makes of a
 * sampler: a scan with no carry goes over the chains, and each of its steps runs the whole loop.
 *
 *   scan t < 10000 { x: f64[4,2] = step(x) }
 * becomes
 *   scan c < 4 { scan t < 10000 { x: f64[1,2] = step(x) } }
 *
 * The native back end gives the steps of such a scan to threads (passes/spread.c). That pass also
 * cuts loops over many chains. A few do not fill vectors, so they are lowered to scalars and
 * unrolled, and only the graph still shows them.
 *
 * dimensions.h proves that the chains never meet. Only the loops of the top graph are looked at. */
#include "transform/chains.h"

#include <math.h>

#include "backend/native/costs.h"
#include "runtime/control.h"
#include "transform/dimensions.h"
#include "transform/retrace.h"
#include "transform/values.h"

/* The work of one step, in the units of costs.h. */
enum {
  /* A lighter step waits for its own results, and other chains fill those gaps at no cost. */
  LIGHTEST_CHAIN = 128,
  HEAVIEST_CHAIN = 4 * SWI_CHUNK_COST, /* more keeps threads busy by itself */
  OWN_PER_SHARED = 4                   /* since each chain repeats the work that the chains share */
};

typedef struct {
  const swi_stmt *loop;
  swi_dimensions dimensions;
  const swi_dimension *chains;
  int64_t count;
} plan;

static int chain_axis(const plan *p, const swi_node *node) {
  return swi_axis_in(&p->dimensions, p->chains, node);
}

/* Deciding */

/* The work of one pass through a loop's statements. */
typedef struct {
  double own, shared; /* of one chain, and what all of them need */
  double own_in_all_steps;
} tally;

static double work_of(const swi_stmt *stmt) {
  enum { COSTLY = 20, TERMS_AT_ONCE = 4 };
  if (swi_has_trait(stmt->prim, SWI_TRAIT_VIEW) || stmt->prim == SWI_FILL) return 0;
  double work = (double)swi_element_count(stmt->out->type);
  if (swi_has_trait(stmt->prim, SWI_TRAIT_SELECTS) || stmt->n_in == 0) return work;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_UPDATES))
    return (double)swi_element_count(stmt->in[stmt->prim == SWI_SCATTER ? 2 : 1]->type);
  if (stmt->prim == SWI_DOT_GENERAL) {
    sw_ints inner = stmt->params->dot.lhs_contracting;
    for (int i = 0; i < inner.count; i++) work *= (double)stmt->in[0]->type->shape[inner.items[i]];
    return work / TERMS_AT_ONCE;
  }
  work = fmax(work, (double)swi_element_count(stmt->in[0]->type));
  return swi_has_trait(stmt->prim, SWI_TRAIT_COSTLY) ? COSTLY * work : work;
}

static void add_work(const plan *p, const swi_stmt *stmt, double runs, tally *total) {
  enum { ASSUMED_STEPS = 1000 };
  swi_nesting nesting = swi_nesting_of(stmt);
  runs *= nesting.n_tests ? ASSUMED_STEPS : nesting.count ? (double)nesting.steps : 1;
  for (int k = 0; k < nesting.count; k++)
    for (int i = 0; i < nesting.graphs[k]->stmts.count; i++)
      add_work(p, nesting.graphs[k]->stmts.items[i], runs, total);
  if (nesting.count) return;
  if (chain_axis(p, stmt->out) < 0) {
    total->shared += work_of(stmt);
    return;
  }
  total->own += work_of(stmt) / (double)p->count;
  total->own_in_all_steps += runs * work_of(stmt) / (double)p->count;
}

static bool gains(const plan *p) {
  tally work = {0};
  add_work(p, p->loop, 1, &work);
  return work.own >= fmax(LIGHTEST_CHAIN, OWN_PER_SHARED * work.shared) &&
         work.own <= HEAVIEST_CHAIN && work.own_in_all_steps >= 2 * SWI_CHUNK_COST;
}

/* Kernels cannot run on the pool's threads, and a stack of results takes one more axis. */
static bool is_obstacle(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  for (int i = 0; i < stmt->n_out; i++)
    if (stmt->out[i].type->rank == SWI_MAX_RANK) return true;
  return stmt->effects || stmt->prim == SWI_CONVOLUTION ||
         swi_has_trait(stmt->prim, SWI_TRAIT_MATRIX | SWI_TRAIT_SPARSE);
}

/* Looks for the chains among the axes of the carry. p->chains stays NULL if there are none. */
static sw_status make_plan(plan *p) {
  enum { MOST_TRIES = 8 }; /* each reads the whole loop */
  const swi_stmt *loop = p->loop;
  int n_carry = swi_nesting_of(loop).n_carry;
  if (n_carry == 0 || swi_stmt_any(loop, is_obstacle, NULL)) return SW_OK;
  SWI_TRY(swi_find_dimensions(&p->dimensions, loop));
  for (int i = 0, tries = 0; i < n_carry && tries < MOST_TRIES; i++) {
    for (int axis = 0; axis < loop->out[i].type->rank; axis++) {
      p->count = loop->out[i].type->shape[axis];
      p->chains = swi_free_dimension(&p->dimensions, &loop->out[i], axis);
      if (!p->chains || p->count < 2 || p->count >= SWI_FEWEST_STEPS) continue;
      if (gains(p)) return SW_OK;
      tries++;
    }
  }
  p->chains = NULL;
  return SW_OK;
}

/* Rewriting */

/* The parameter that states a size for each axis of the result, if there is one. */
static sw_ints *sizes_in(swi_prim prim, swi_params *params) {
  switch (prim) {
  case SWI_FILL: return &params->fill.shape;
  case SWI_IOTA: return &params->iota.shape;
  case SWI_BROADCAST: return &params->broadcast.shape;
  case SWI_RESHAPE: return &params->reshape.shape;
  case SWI_SLICE: return &params->slice.limit;
  case SWI_DYNAMIC_SLICE: return &params->dynamic_slice.sizes;
  default: return NULL;
  }
}

static sw_status bind_narrowed(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                               void *context) {
  const plan *p = context;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS))
    return swi_retrace_nested(stmt, in, out, bind_narrowed, context);
  swi_params params = stmt->params ? *stmt->params : (swi_params){0};
  sw_ints *sizes = sizes_in(stmt->prim, &params);
  int64_t narrowed[SWI_MAX_RANK];
  if (sizes) {
    int axis = chain_axis(p, stmt->out);
    for (int i = 0; i < sizes->count; i++) narrowed[i] = i == axis ? 1 : sizes->items[i];
    sizes->items = narrowed;
  }
  return swi_bind(stmt->prim, &params, stmt->n_in, in, out);
}

typedef struct {
  plan *plan;
  const sw_value *in;
} operands;

/* Binds the loop for the chain whose number is in[0]. */
static void run_chain(void *context, const sw_value *in, sw_value *out) {
  const operands *all = context;
  const swi_stmt *loop = all->plan->loop;
  sw_value *own = SWI_JOIN(swi_view(all->in, loop->n_in)).items;
  for (int i = 0; own && i < loop->n_in; i++) {
    int axis = chain_axis(all->plan, loop->in[i]);
    if (axis >= 0) own[i] = swi_insert_axis(swi_index_axis(own[i], axis, in[0]), axis, 1);
  }
  if (!own || bind_narrowed(loop, own, out, all->plan) != SW_OK) swi_poison_all(loop->n_out, out);
}

static sw_status bind_in_turn(plan *p, const sw_value *in, sw_value *out) {
  const swi_stmt *loop = p->loop;
  swi_scan_form form = {.n_xs = 1, .n_ys = loop->n_out, .steps = p->count};
  sw_value numbers = swi_iota(SW_I32, SW_INTS(form.steps), 0);
  SWI_TRY(swi_scan(form, &numbers, run_chain, &(operands){p, in}, out));
  for (int i = 0; i < loop->n_out; i++) {
    int axis = chain_axis(p, &loop->out[i]);
    /* A result without chains, such as a counter, is the same for all. */
    out[i] = axis < 0 ? swi_slice_axis(out[i], 0, 0, 1) : swi_move_axis(out[i], 0, axis);
    out[i] = swi_reshape(out[i], swi_shape_of(loop->out[i].type));
  }
  return swi_check_values(loop->n_out, out);
}

static sw_status bind_separated(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                void *unused) {
  (void)unused;
  plan p = {.loop = stmt};
  sw_status status = make_plan(&p);
  if (status == SW_OK)
    status = p.chains ? bind_in_turn(&p, in, out)
                      : swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  swi_dimensions_free(&p.dimensions);
  return status;
}

sw_value swi_separate_chains(sw_value graph) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed) return swi_poison();
  for (int i = 0; i < closed->graph->stmts.count; i++) {
    plan p = {.loop = closed->graph->stmts.items[i]};
    sw_status status = make_plan(&p);
    swi_dimensions_free(&p.dimensions);
    SWI_NEED(status);
    if (p.chains) return SWI_OP(NULL, swi_retrace(graph, bind_separated, NULL));
  }
  return graph;
}
