/* Gradients of functions and graphs that give one scalar. A 1 by 1 matrix counts as one, since
 * that is what a quadratic form comes to. */
#include "runtime/promote.h"
#include "transform/derivatives/point.h"
#include "transform/transpose/transpose.h"

sw_status swi_require_scalar_result(const swi_point *point) {
  const swi_nodes *outputs = &point->graph->outputs;
  if (outputs->count != 1)
    return swi_refuse("the function must return one float scalar, not %d arrays", outputs->count);
  const swi_type *type = outputs->items[0]->type;
  bool is_scalar = type->rank == 0 || (type->rank == 2 && swi_element_count(type) == 1);
  if (!is_scalar || !swi_is_float(type->dtype))
    return swi_refuse("the function must return a float scalar, not %s", swi_type_name(type).text);
  return SW_OK;
}

/* `value` may be NULL. */
static sw_status bind_gradient(const swi_point *point, sw_value *leaves, sw_value *value) {
  const swi_graph *graph = point->graph;
  const swi_type *type = graph->outputs.items[0]->type;
  sw_value seed =
      swi_reshape(swi_scalar_value(type->dtype, swi_scalar_of(1, type->dtype)), swi_shape_of(type));
  sw_value *ct_in = swi_new_values(graph->inputs.count);
  if (!ct_in) return swi_failure();
  SWI_TRY(swi_pull_back(graph, point->in, point->moving, &seed, value, ct_in));
  for (int i = 0; i < point->n_wrt; i++)
    leaves[i] = swi_instantiate(ct_in[point->wrt[i]], graph->inputs.items[point->wrt[i]]->type);
  return SW_OK;
}

void swi_bind_gradient(void *point, const sw_value *in, sw_value *out) {
  (void)in;
  if (bind_gradient(point, out, NULL) != SW_OK) swi_poison_all(((swi_point *)point)->n_wrt, out);
}

static void bind_gradient_and_value(void *point, const sw_value *in, sw_value *out) {
  (void)in;
  int count = ((swi_point *)point)->n_wrt;
  if (bind_gradient(point, out, out + count) != SW_OK) swi_poison_all(count + 1, out);
}

static sw_value gradient_at(const swi_point *point) {
  SWI_NEED(swi_require_scalar_result(point));
  sw_value *leaves = swi_new_values(point->n_wrt);
  if (!leaves) return swi_poison();
  SWI_NEED(swi_stage(point->n_wrt, swi_bind_gradient, (void *)point, leaves));
  return swi_unflatten(point->wrt_tree, leaves);
}

static sw_value value_and_gradient_at(const swi_point *point) {
  SWI_NEED(swi_require_scalar_result(point));
  sw_value *leaves = swi_new_values(point->n_wrt + 1);
  if (!leaves) return swi_poison();
  SWI_NEED(swi_stage(point->n_wrt + 1, bind_gradient_and_value, (void *)point, leaves));
  return swi_value_and(swi_unflatten(point->out_tree, &leaves[point->n_wrt]), "grad",
                       swi_unflatten(point->wrt_tree, leaves));
}

sw_task sw_grad_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("gradient", swi_derivative_begin(argument, wrt, gradient_at));
}
sw_fn sw_grad_wrt(sw_fn f, sw_ints wrt) { return swi_derivative_of(f, wrt, sw_grad_begin); }
sw_fn sw_grad(sw_fn f) { return sw_grad_wrt(f, SW_ALL); }

sw_task sw_value_and_grad_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("value_and_gradient",
                   swi_derivative_begin(argument, wrt, value_and_gradient_at));
}
sw_fn sw_value_and_grad_wrt(sw_fn f, sw_ints wrt) {
  return swi_derivative_of(f, wrt, sw_value_and_grad_begin);
}
sw_fn sw_value_and_grad(sw_fn f) { return sw_value_and_grad_wrt(f, SW_ALL); }

/* `argument` is the graph's own, with traced values for its inputs. */
static sw_value gradient_of_graph(const swi_closed *closed, sw_value argument, sw_ints wrt) {
  const swi_graph *graph = closed->graph;
  swi_values types, leaves;
  SWI_NEED(swi_flatten(closed->in_tree, &types));
  SWI_NEED(swi_flatten(argument, &leaves));
  const bool *selected = swi_select_leaves(argument, wrt);
  sw_value *in = swi_new_values(graph->inputs.count);
  bool *moving = swi_new_flags(graph->inputs.count);
  int *inputs = swi_scratch((size_t)leaves.count, sizeof *inputs);
  if (!selected || !in || !moving || !inputs) return swi_poison();

  int n_in = 0, n_wrt = 0;
  for (int i = 0; i < leaves.count; i++) {
    bool is_input = sw_kind_of(types.items[i]) == SW_KIND_ABSTRACT;
    if (selected[i]) {
      SWI_NEED(swi_require_float_leaf(argument, i, leaves.items[i]));
      if (!is_input)
        return swi_invalid("%s is not an input of the graph", swi_leaf_name(argument, i).text);
      inputs[n_wrt++] = n_in;
    }
    if (!is_input) continue;
    const swi_type *type = graph->inputs.items[n_in]->type;
    moving[n_in] = selected[i] && swi_can_have_tangent(type);
    in[n_in++] = swi_convert(leaves.items[i], type->dtype);
  }
  in = swi_closed_operands(closed, in);
  if (!in) return swi_poison();
  return gradient_at(&(swi_point){graph, in, moving, n_wrt, inputs, swi_select_items(argument, wrt),
                                  closed->out_tree});
}

static sw_value graph_gradient(sw_value source, sw_ints wrt) {
  const swi_closed *closed = swi_closed_of(source);
  sw_value argument;
  swi_trace *trace = closed ? swi_trace_begin(closed->in_tree, &argument) : NULL;
  if (!trace) return swi_poison();
  sw_value result = swi_trace_end(trace, gradient_of_graph(closed, argument, wrt), SWI_NOTHING);
  swi_closed *gradient = swi_closed_of(result);
  for (int i = 0; gradient && i < SWI_COUNT_OF(closed->pinned); i++)
    gradient->pinned[i] = closed->pinned[i];
  return result;
}

sw_graph sw_graph_gradient(sw_graph graph, sw_ints wrt) {
  return (sw_graph){SWI_OP("transform_gradient", graph_gradient(SWI_VALUE_OF(graph), wrt)).id};
}
