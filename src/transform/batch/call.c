/* Batching calls. A plain call is inlined. A sealed one must keep its rules, so it becomes a call
 * over all slices, whose rules differentiate or transpose one slice and batch the outcome. */
#include "transform/call.h"

#include "ir/nesting.h"
#include "transform/batch/rules.h"
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

/* The data of a call over slices is a graph with one statement: the call for one slice. */
static const swi_graph *slice_of(const swi_params *call) {
  return swi_held_graph(swi_callee_of(call).data);
}

/* Binds `graph` on all slices of `in`, of which at least one is mapped. */
static sw_status over_slices(const swi_graph *graph, const sw_value *in, sw_value *out) {
  bool *mapped = swi_new_flags(graph->inputs.count);
  if (!mapped || !in) return swi_failure();
  int64_t size = 0;
  for (int i = 0; i < graph->inputs.count; i++) {
    SWI_TRY(sw_check(in[i]));
    mapped[i] = swi_is_mapped(in[i], graph->inputs.items[i]);
    if (mapped[i]) size = sw_size(in[i], 0);
  }
  return swi_batch_graph(graph, in, mapped, size, out);
}

static sw_status body_mapped(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  return over_slices(swi_held_graph(data)->stmts.items[0]->params->call.graph, in, out);
}

static sw_status jvp_mapped(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const swi_graph *slice = slice_of(d->params);
  int n_in = slice->inputs.count;
  bool *moving_in = swi_new_flags(n_in), *moving_out = swi_differentiable_outputs(slice);
  if (!moving_in || !moving_out) return swi_failure();
  for (int i = 0; i < n_in; i++) moving_in[i] = !swi_is_zero(d->d_in[i]);
  swi_joint joint;
  SWI_TRY(swi_trace_joint(slice, (swi_jvp_mode){.split = d->split}, moving_in, moving_out, &joint));

  swi_values in = SWI_JOIN(swi_view(d->in, n_in), swi_chosen(swi_view(d->d_in, n_in), moving_in),
                           joint.captures);
  swi_values results = swi_blank(joint.graph->outputs.count);
  if (!results.items) return swi_failure();
  SWI_TRY(over_slices(joint.graph, in.items, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, joint.n_out)));
  swi_deal(&results, moving_out, swi_view(d_out, joint.n_out));
  return SW_OK;
}

/* From one slice's (operands, cotangents of results) to the cotangents of all its operands. */
static void transpose_slice(void *context, const sw_value *in, sw_value *out) {
  const swi_transposition *t = context;
  const swi_graph *slice = slice_of(t->params);
  int n_in = slice->inputs.count;
  sw_value *known = swi_new_values(n_in);
  for (int i = 0; known && i < n_in; i++)
    if (!swi_is_linear(t, i)) known[i] = in[i];
  if (!known || swi_transpose_graph(slice, known, in + n_in, NULL, out) != SW_OK)
    swi_poison_all(n_in, out);
  for (int i = 0; i < n_in; i++) out[i] = swi_instantiate(out[i], slice->inputs.items[i]->type);
}

static sw_status transpose_mapped(const swi_transposition *t, sw_value *sums) {
  const swi_graph *slice = slice_of(t->params);
  int n_in = slice->inputs.count, n_out = slice->outputs.count;
  sw_value *like = swi_new_values(n_in + n_out), *in = swi_new_values(n_in + n_out);
  sw_value *ct_in = swi_new_values(n_in);
  if (!like || !in || !ct_in) return swi_failure();
  for (int i = 0; i < n_in; i++) {
    like[i] = swi_zeros(slice->inputs.items[i]->type);
    in[i] = swi_is_linear(t, i) ? like[i] : t->in[i];
  }
  for (int i = 0; i < n_out; i++) {
    like[n_in + i] = swi_abstract_new(slice->outputs.items[i]->type, false);
    in[n_in + i] = swi_instantiate(t->ct_out[i], t->stmt->out[i].type);
  }
  const swi_closed *transposed =
      swi_closed_of(swi_trace_flat(n_in + n_out, like, n_in, transpose_slice, (void *)t));
  if (!transposed) return swi_failure();
  SWI_TRY(over_slices(transposed->graph, swi_closed_operands(transposed, in), ct_in));
  for (int i = 0; i < n_in; i++) {
    if (!swi_is_linear(t, i)) continue;
    /* An operand that all slices share gets the sum of their cotangents. */
    bool shared = swi_operand_type(t, i)->rank == slice->inputs.items[i]->type->rank;
    sums[i] =
        swi_add_tangents(sums[i], shared ? swi_over_axes(SWI_SUM, ct_in[i], SW_INTS(0)) : ct_in[i]);
  }
  return SW_OK;
}

static void bind_one_slice(void *stmt, const sw_value *in, sw_value *out) {
  const swi_stmt *call = stmt;
  (void)swi_bind(SWI_CALL, call->params, call->n_in, in, out);
}

sw_status swi_batch_call(const swi_batching *b, sw_value *out) {
  static const swi_call_rules mapped = {
      .body = body_mapped, .jvp = jvp_mapped, .transpose = transpose_mapped};
  static const swi_call_rules mapped_reverse_only = {
      .body = body_mapped, .jvp = jvp_mapped, .transpose = transpose_mapped, .reverse_only = true};
  const swi_stmt *stmt = b->stmt;
  swi_callee callee = swi_callee_of(b->params);
  if (callee.rules->batch) return callee.rules->batch(b, out);
  if (!swi_nesting_of(stmt).sealed)
    return swi_batch_slices(b->params->call.graph, b->in, (swi_slices){b->size, b->live}, out);
  sw_value slice = swi_trace_flat(stmt->n_in, swi_abstract_nodes(stmt->in, stmt->n_in), stmt->n_out,
                                  bind_one_slice, (void *)stmt);
  SWI_TRY(sw_check(slice));
  const swi_call_rules *rules = callee.rules->reverse_only ? &mapped_reverse_only : &mapped;
  return swi_trace_call((swi_callee){callee.name, rules, slice}, stmt->n_in, b->in, stmt->n_out,
                        out);
}

sw_status swi_batch_call_leading(const swi_batching *b, sw_value *out) {
  int n_in = swi_own_inputs(b->params->call.graph);
  sw_value *in = swi_new_values(n_in);
  if (!in) return swi_failure();
  for (int i = 0; i < n_in; i++) in[i] = swi_mapped_operand(b, i);
  return swi_trace_call(swi_callee_of(b->params), n_in, in, b->stmt->n_out, out);
}

sw_value swi_batch_missing(const swi_batching *b) {
  swi_params params = *b->params;
  swi_axes shape = swi_prepend(b->size, params.missing.shape, 0);
  params.missing.shape = swi_ints(&shape);
  return swi_bind1(SWI_MISSING, &params, 1, b->in);
}
