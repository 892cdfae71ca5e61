/* The types of branches, loops and the other primitives whose parameters say what they give. */
#include "ir/infer/rules.h"

static sw_status check_types(const char *complaint, int count, const swi_type *const *types,
                             const swi_node *const *nodes) {
  for (int i = 0; i < count; i++)
    SWI_TRY(swi_require_agreement(swi_same_type(types[i], nodes[i]->type), complaint, types[i],
                                  nodes[i]->type));
  return SW_OK;
}

static sw_status check_call(const swi_graph *graph, int count, const swi_type *const *operands) {
  if (graph->inputs.count != count)
    return swi_refuse("a sub-graph takes %d operands, not %d", graph->inputs.count, count);
  return check_types("an operand and its use differ", count, operands, graph->inputs.items);
}

static sw_status check_predicate(const swi_type *type) {
  if (swi_same_type(type, swi_scalar_type(SW_BOOL))) return SW_OK;
  return swi_refuse("the condition must be a scalar bool, not %s", swi_type_name(type).text);
}

static void take_output_types(const swi_graph *graph, swi_type *out) {
  for (int i = 0; i < graph->outputs.count; i++) out[i] = *graph->outputs.items[i]->type;
}

sw_status swi_infer_if(const swi_inference *op) {
  const swi_graph *yes = op->params->branch.on_true, *no = op->params->branch.on_false;
  if (op->n_in != 1 + op->params->branch.n_captures || yes->outputs.count != no->outputs.count)
    return swi_refuse("the branches differ in their operands or results");
  SWI_TRY(check_predicate(op->in[0]));
  SWI_TRY(check_call(yes, op->n_in - 1, op->in + 1));
  SWI_TRY(check_call(no, op->n_in - 1, op->in + 1));
  take_output_types(yes, op->out);
  for (int i = 0; i < no->outputs.count; i++) {
    const swi_type *other = no->outputs.items[i]->type;
    SWI_TRY(swi_require_agreement(swi_same_type(&op->out[i], other), "the branches' results differ",
                                  &op->out[i], other));
  }
  return SW_OK;
}

sw_status swi_infer_while(const swi_inference *op) {
  const swi_graph *cond = op->params->loop.cond, *body = op->params->loop.body;
  int n_carry = op->n_in - op->params->loop.n_captures;
  if (n_carry > op->n_in || body->outputs.count != n_carry || cond->outputs.count != 1)
    return swi_refuse("the loop's functions give the wrong number of results");
  SWI_TRY(check_call(cond, op->n_in, op->in));
  SWI_TRY(check_call(body, op->n_in, op->in));
  SWI_TRY(check_predicate(cond->outputs.items[0]->type));
  take_output_types(body, op->out);
  return check_types("the state changes its type", n_carry, op->in, body->outputs.items);
}

static sw_status stack_type(const swi_type *slice, int64_t steps, swi_type *stack) {
  int64_t sizes[SWI_MAX_RANK + 1] = {steps};
  for (int axis = 0; axis < slice->rank; axis++) sizes[axis + 1] = slice->shape[axis];
  return swi_type_init(stack, slice->dtype, (sw_ints){slice->rank + 1, sizes});
}

sw_status swi_infer_scan(const swi_inference *op) {
  const swi_graph *body = op->params->scan.body;
  int64_t steps = op->params->scan.steps;
  int n_carry = op->params->scan.n_carry, first_capture = op->n_in - op->params->scan.n_captures;
  if (steps < 0 || n_carry < 0 || first_capture < n_carry || first_capture > op->n_in ||
      body->inputs.count != op->n_in || body->outputs.count < n_carry)
    return swi_refuse("the body does not match the operands");

  for (int i = 0; i < op->n_in; i++) {
    swi_type wanted = *body->inputs.items[i]->type;
    if (i >= n_carry && i < first_capture)
      SWI_TRY(stack_type(body->inputs.items[i]->type, steps, &wanted));
    SWI_TRY(swi_require_agreement(swi_same_type(op->in[i], &wanted),
                                  "an operand and its use differ", op->in[i], &wanted));
  }
  take_output_types(body, op->out);
  for (int i = n_carry; i < body->outputs.count; i++)
    SWI_TRY(stack_type(body->outputs.items[i]->type, steps, &op->out[i]));
  return check_types("the carry changes its type", n_carry, op->in, body->outputs.items);
}

sw_status swi_infer_check(const swi_inference *op) {
  if (op->n_in > 1 + SWI_MAX_CHECK_VALUES)
    return swi_refuse("a check takes at most %d values", SWI_MAX_CHECK_VALUES);
  for (int i = 1; i < op->n_in; i++) SWI_TRY(swi_require_same_shape(op->in[0], op->in[i]));
  return SW_OK;
}

sw_status swi_infer_print(const swi_inference *op) {
  (void)op;
  return SW_OK;
}

sw_status swi_infer_call(const swi_inference *op) {
  take_output_types(op->params->call.graph, op->out);
  return check_call(op->params->call.graph, op->n_in, op->in);
}

sw_status swi_infer_missing(const swi_inference *op) {
  return swi_type_init(op->out, op->params->missing.dtype, op->params->missing.shape);
}
