/* Batching in bounded memory. Where the intermediates of all slices at once would be too large, a
 * scan takes a batch of them at a time, and writes its results in place:
 *
 *   y = f(x, g(w))     ==>     v = g(w)
 *                              scan i in 0, B, 2B, ... { y[i : i + B] = f(x[i : i + B], v) }
 *
 * What no slice affects, such as g(w), is done once, before the loop. All batches have one size, so
 * the body is compiled once. If that does not divide the number of slices, the last batch starts
 * early, and replaces some results of the one before with the same values. Reverse mode
 * rematerialises each batch, and so keeps to the bound too.
 *
 * The size follows from types alone, so results are the same on every machine. */
#include <math.h>

#include <swage/arithmetic.h>

#include "backend/strided.h"
#include "runtime/control.h"
#include "transform/batch/rules.h"
#include "transform/part.h"
#include "transform/rematerialise.h"
#include "transform/simplify.h"
#include "transform/split/split.h"

/* Each batch reads all that the batches share, which a single one could have fused. So where that
 * is large, the allowance grows until a batch has this many times as much of its own. */
enum { WORK_PER_SHARED_BYTE = 4 };

/* Which statements run for each batch, and which once. */
typedef struct {
  const swi_graph *graph;
  const bool *mapped;    /* per input */
  bool *repeated, *once; /* per statement */
  sw_value *values;      /* per node: those that all batches share */
} division;

/* A statement repeats if it depends on the slices, or must come after an effect that does. */
static sw_status divide(division *d) {
  const swi_graph *graph = d->graph;
  bool *varies = swi_new_flags(graph->n_nodes), after_effect = false;
  d->repeated = swi_new_flags(graph->stmts.count);
  d->once = swi_new_flags(graph->stmts.count);
  if (!varies || !d->repeated || !d->once) return swi_failure();
  for (int i = 0; i < graph->inputs.count; i++) varies[graph->inputs.items[i]->id] = d->mapped[i];
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    bool repeats = after_effect && (stmt->effects || swi_may_not_end(stmt));
    for (int i = 0; i < stmt->n_in; i++) repeats |= varies[stmt->in[i]->id];
    for (int i = 0; i < stmt->n_out; i++) varies[stmt->out[i].id] = repeats;
    after_effect |= repeats && stmt->effects;
    d->repeated[s] = repeats;
    d->once[s] = !repeats;
  }
  return SW_OK;
}

/* A check may be repeated, but a print shows all slices together, and once. */
static bool would_repeat_a_print(const division *d) {
  for (int s = 0; s < d->graph->stmts.count; s++)
    if (d->repeated[s] &&
        swi_stmt_any(d->graph->stmts.items[s], swi_applies, &(swi_prim){SWI_PRINT}))
      return true;
  return false;
}

/* From one slice of each mapped input to the outputs. */
static void bind_repeated(void *context, const sw_value *in, sw_value *out) {
  const division *d = context;
  const swi_graph *graph = d->graph;
  for (int i = 0; i < graph->inputs.count; i++)
    if (d->mapped[i]) d->values[graph->inputs.items[i]->id] = *in++;
  bool bound = swi_bind_selected(graph, d->repeated, d->values) == SW_OK;
  for (int i = 0; i < graph->outputs.count; i++)
    out[i] = bound ? swi_node_value(d->values, graph->outputs.items[i]) : swi_poison();
}

/* Binds what is done once, and gives the rest as a sw_graph that closes over its results. */
static sw_value trace_repeated(division *d, const sw_value *in) {
  const swi_graph *graph = d->graph;
  int n_in = graph->inputs.count;
  d->values = swi_new_values(graph->n_nodes);
  const sw_value *types = swi_abstract_nodes(graph->inputs.items, n_in);
  if (!d->values || !types) return swi_poison();
  swi_set_nodes(d->values, n_in, graph->inputs.items, in);
  SWI_NEED(swi_bind_selected(graph, d->once, d->values));
  swi_values like = swi_chosen(swi_view(types, n_in), d->mapped);
  if (!like.items) return swi_poison();
  const swi_closed *slice =
      swi_closed_of(swi_trace_flat(like.count, like.items, graph->outputs.count, bind_repeated, d));
  /* The simplifier will not look into a sealed call. */
  return slice ? swi_closed_new(swi_simplify(slice->graph, NULL), slice->captures, slice)
               : swi_poison();
}

typedef struct {
  const swi_closed *slice;
  const sw_value *stacks; /* its own inputs, for all slices */
  int64_t size;           /* of a batch */
} batches;

static void bind_batch(void *context, const sw_value *in, sw_value *out) {
  const batches *b = context;
  const swi_graph *graph = b->slice->graph;
  bool *mapped = swi_new_flags(graph->inputs.count);
  for (int i = 0; mapped && i < swi_own_inputs(graph); i++) mapped[i] = true;
  if (mapped)
    (void)swi_batch_graph(graph, in, mapped, b->size, out);
  else
    swi_poison_all(graph->outputs.count, out);
}

/* The carry is the results, and the one x is the batch's first slice. Reads and writes clamp that.
 */
static sw_status take_batch(const batches *b, const sw_value *in, sw_value *out) {
  const swi_graph *graph = b->slice->graph;
  int n_out = graph->outputs.count;
  sw_value *operands = swi_closed_operands(b->slice, b->stacks), starts[SWI_MAX_RANK];
  if (!operands) return swi_failure();
  starts[0] = in[n_out];
  starts[1] = swi_zeros(swi_scalar_type(SW_I64));
  for (int axis = 2; axis < SWI_MAX_RANK; axis++) starts[axis] = starts[1];

  for (int i = 0; i < swi_own_inputs(graph); i++) {
    swi_axes sizes = swi_prepend(b->size, swi_shape_of(graph->inputs.items[i]->type), 0);
    operands[i] = swi_dynamic_slice(operands[i], starts, swi_ints(&sizes));
  }
  SWI_TRY(swi_rematerialise(graph->inputs.count, operands, n_out, bind_batch, (void *)b, out));
  for (int i = 0; i < n_out; i++) out[i] = swi_dynamic_update_slice(in[i], out[i], starts);
  return SW_OK;
}

static void step(void *context, const sw_value *in, sw_value *out) {
  const batches *b = context;
  if (take_batch(b, in, out) != SW_OK) swi_poison_all(b->slice->graph->outputs.count, out);
}

static sw_status scan_batches(division *d, const sw_value *in, int64_t size, int64_t count,
                              sw_value *out) {
  const swi_nodes *outputs = &d->graph->outputs;
  batches b = {swi_closed_of(trace_repeated(d, in)),
               swi_chosen(swi_view(in, d->graph->inputs.count), d->mapped).items,
               swi_divide_up(size, count)};
  sw_value *operands = swi_new_values(outputs->count + 1);
  if (!b.slice || !b.stacks || !operands) return swi_failure();
  count = swi_divide_up(size, b.size);
  for (int i = 0; i < outputs->count; i++)
    operands[i] = swi_insert_axis(swi_zeros(outputs->items[i]->type), 0, size);
  operands[outputs->count] = sw_mul(swi_iota(SW_I64, SW_INTS(count), 0), b.size);
  SWI_TRY(swi_check_values(outputs->count + 1, operands));
  swi_scan_form form = {.n_carry = outputs->count, .n_xs = 1, .steps = count};
  return swi_scan(form, operands, step, &b, out);
}

/* What each slice adds to the arguments and the results, which no division makes smaller. */
static double unavoidable_bytes(const swi_graph *graph, const bool *mapped) {
  double bytes = 0;
  for (int i = 0; i < graph->inputs.count; i++)
    if (mapped[i]) bytes += (double)swi_byte_size(graph->inputs.items[i]->type);
  for (int i = 0; i < graph->outputs.count; i++)
    bytes += (double)swi_byte_size(graph->outputs.items[i]->type);
  return bytes;
}

/* The bytes of what is computed once, and must be kept for the batches; -1 on failure. */
static double shared_bytes(const division *d) {
  const swi_graph *graph = d->graph;
  bool *is_read = swi_new_flags(graph->n_nodes);
  if (!is_read) return -1;
  double bytes = 0;
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; d->repeated[s] && i < stmt->n_in; i++) is_read[stmt->in[i]->id] = true;
    if (d->repeated[s] || swi_generates(stmt)) continue;
    for (int i = 0; i < stmt->n_out; i++)
      if (is_read[stmt->out[i].id]) bytes += (double)swi_byte_size(stmt->out[i].type);
  }
  return bytes;
}

sw_status swi_batch_within(swi_allowance allowance, const swi_graph *graph, const sw_value *in,
                           const bool *mapped, int64_t size, sw_value *out) {
  double per_slice = 0;
  SWI_TRY(swi_slice_footprint(graph, mapped, &per_slice));
  double whole = (double)size * per_slice;
  if (size < 2 || whole <= (double)allowance.at_once ||
      per_slice <= 2 * unavoidable_bytes(graph, mapped))
    return swi_batch_graph(graph, in, mapped, size, out);

  division d = {.graph = graph, .mapped = mapped};
  SWI_TRY(divide(&d));
  double shared = shared_bytes(&d);
  if (shared < 0) return swi_failure();
  double scale = fmax(1, WORK_PER_SHARED_BYTE * shared / (double)allowance.per_batch);
  if (whole <= scale * (double)allowance.at_once || would_repeat_a_print(&d))
    return swi_batch_graph(graph, in, mapped, size, out);
  int64_t largest = (int64_t)fmax(1, scale * (double)allowance.per_batch / per_slice);
  return scan_batches(&d, in, size, swi_divide_up(size, largest), out);
}
