/* Batching, or vectorisation: binds a graph so that each statement works on all slices at once.
 *
 *   s = sum(x, axis 0); y = s * w      ==>     s = sum(x, axis 1); y = s * broadcast(w)
 *
 * Here `x` is mapped and `w` is shared. A statement with no mapped operand is bound as it is, and
 * any other by its primitive's rule. Every rule assumes that the mapped axis comes first. */
#include "runtime/trace.h"
#include "runtime/tree.h"
#include "transform/batch/rules.h"

static sw_status batch_print(const swi_batching *b, sw_value *out) {
  return swi_bind(SWI_PRINT, b->params, 1, b->in, out);
}

static sw_status batch_check(const swi_batching *b, sw_value *out) {
  sw_value in[1 + SWI_MAX_CHECK_VALUES];
  for (int i = 0; i < b->stmt->n_in; i++) in[i] = swi_mapped_operand(b, i);
  if (b->live.id) in[0] = swi_choose_slices(b->live, in[0], swi_full_like(in[0], true));
  return swi_bind(SWI_CHECK, b->params, b->stmt->n_in, in, out);
}

static const swi_batch_rule rules[SWI_PRIM_COUNT] = {
    [SWI_BROADCAST] = {.one = swi_batch_broadcast},
    [SWI_RESHAPE] = {.one = swi_batch_reshape},
    [SWI_TRANSPOSE] = {.one = swi_batch_transpose},
    [SWI_REV] = {.all = swi_batch_shifted},
    [SWI_CONCATENATE] = {.all = swi_batch_shifted},
    [SWI_PAD] = {.one = swi_batch_pad},
    [SWI_SLICE] = {.one = swi_batch_slice},
    [SWI_DYNAMIC_SLICE] = {.one = swi_batch_dynamic_slice},
    [SWI_DYNAMIC_UPDATE_SLICE] = {.one = swi_batch_dynamic_update_slice},
    [SWI_GATHER] = {.one = swi_batch_gather},
    [SWI_SCATTER] = {.one = swi_batch_scatter},
    [SWI_SUM] = {.all = swi_batch_shifted},
    [SWI_PROD] = {.all = swi_batch_shifted},
    [SWI_MAX] = {.all = swi_batch_shifted},
    [SWI_MIN] = {.all = swi_batch_shifted},
    [SWI_CUMSUM] = {.all = swi_batch_shifted},
    [SWI_CUMPROD] = {.all = swi_batch_shifted},
    [SWI_CUMMAX] = {.all = swi_batch_shifted},
    [SWI_CUMMIN] = {.all = swi_batch_shifted},
    [SWI_SORT] = {.all = swi_batch_shifted},
    [SWI_DOT_GENERAL] = {.one = swi_batch_dot_general},
    [SWI_CONVOLUTION] = {.one = swi_batch_convolution},
    [SWI_TRIANGULAR_SOLVE] = {.all = swi_batch_solve},
    [SWI_SPARSE_DETERMINANT] = {.all = swi_batch_leading},
    [SWI_SPARSE_INVERSE] = {.all = swi_batch_leading},
    [SWI_SPARSE_SOLVE] = {.all = swi_batch_solve},
    [SWI_CHECK] = {.all = batch_check},
    [SWI_IF] = {.all = swi_batch_if},
    [SWI_WHILE] = {.all = swi_batch_while},
    [SWI_SCAN] = {.all = swi_batch_scan},
    [SWI_PRINT] = {.all = batch_print},
    [SWI_CALL] = {.all = swi_batch_call},
    [SWI_MISSING] = {.one = swi_batch_missing},
};

swi_batch_rule swi_batch_rule_of(swi_prim prim) {
  if (!rules[prim].all && (swi_is_elementwise(prim) || swi_is_factorisation(prim)))
    return (swi_batch_rule){.all = swi_batch_leading};
  return rules[prim];
}

swi_axes swi_prepend(int64_t first, sw_ints list, int64_t shift) {
  swi_axes result = {1, {first}};
  for (int i = 0; i < list.count; i++) result.items[result.count++] = list.items[i] + shift;
  return result;
}

static sw_status batch_stmt(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                            void *context) {
  const swi_slices *slices = context;
  bool few[8], any = false;
  bool *mapped =
      stmt->n_in <= SWI_COUNT_OF(few) ? few : swi_scratch((size_t)stmt->n_in, sizeof(bool));
  if (!mapped) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) {
    SWI_TRY(sw_check(in[i]));
    mapped[i] = swi_is_mapped(in[i], stmt->in[i]);
    any |= mapped[i];
  }
  if (!any) return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++)
    if ((i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in])->type->rank == SWI_MAX_RANK)
      return swi_fail(SW_ERR_LIMIT, "a mapped axis would pass the limit of %d axes", SWI_MAX_RANK);

  swi_batching b = {stmt, stmt->params, in, mapped, slices->size, slices->live};
  if (b.live.id) b.in = swi_silence_dead_slices(&b);
  if (!b.in) return swi_failure();
  swi_batch_rule rule = swi_batch_rule_of(stmt->prim);
  if (rule.all) return rule.all(&b, out);
  *out = rule.one(&b);
  return sw_check(*out);
}

sw_status swi_batch_slices(const swi_graph *graph, const sw_value *in, swi_slices slices,
                           sw_value *out) {
  return swi_graph_walk(graph, in, out, batch_stmt, &slices);
}

static sw_status batch_graph(const swi_graph *graph, const sw_value *in, const bool *mapped,
                             int64_t size, sw_value *out) {
  for (int i = 0; i < graph->inputs.count; i++) {
    const swi_node *input = graph->inputs.items[i];
    SWI_TRY(sw_check(in[i]));
    if (sw_rank(in[i]) != input->type->rank + mapped[i] || (mapped[i] && sw_size(in[i], 0) != size))
      return swi_refuse("cannot map %s over %s", swi_type_name(input->type).text,
                        swi_value_name(in[i]).text);
  }
  if (size) SWI_TRY(swi_batch_slices(graph, in, (swi_slices){.size = size}, out));
  for (int i = 0; i < graph->outputs.count; i++) {
    const swi_node *output = graph->outputs.items[i];
    out[i] = swi_as_mapped(size ? out[i] : swi_zeros(output->type), output, size);
    SWI_TRY(sw_check(out[i]));
  }
  return SW_OK;
}

sw_status swi_batch_graph(const swi_graph *graph, const sw_value *in, const bool *mapped,
                          int64_t size, sw_value *out) {
  sw_scope scope = sw_open();
  sw_status status = batch_graph(graph, in, mapped, size, out);
  if (status != SW_OK) swi_poison_all(graph->outputs.count, out);
  swi_close_with_all(scope, graph->outputs.count, out);
  return status;
}
