/* Binding parts of a graph. */
#include "transform/part.h"

#include "runtime/control.h"

void swi_set_nodes(sw_value *values, int count, const swi_node *const *nodes,
                   const sw_value *from) {
  for (int i = 0; i < count; i++) values[nodes[i]->id] = from[i];
}

sw_status swi_bind_selected(const swi_graph *graph, const bool *selected, sw_value *values) {
  int widest = swi_widest_statement(graph);
  sw_value *in = swi_new_values(widest), *out = swi_new_values(widest);
  if (!in || !out) return swi_failure();
  for (int s = 0; s < graph->stmts.count; s++) {
    if (!selected[s]) continue;
    const swi_stmt *stmt = graph->stmts.items[s];
    for (int i = 0; i < stmt->n_in; i++) in[i] = swi_node_value(values, stmt->in[i]);
    SWI_TRY(swi_bind_again(stmt, in, out));
    for (int i = 0; i < stmt->n_out; i++)
      if (!values[stmt->out[i].id].id) values[stmt->out[i].id] = out[i];
  }
  return SW_OK;
}

const sw_value *swi_inner_inputs(const swi_stmt *stmt, const sw_value *own,
                                 const sw_value *operands) {
  swi_nesting nesting = swi_nesting_of(stmt);
  swi_values captures = swi_view(operands, stmt->n_in);
  int n_own = swi_next(&captures, stmt->n_in - nesting.n_captures).count - nesting.n_selectors;
  return SWI_JOIN(swi_view(own, n_own), captures).items;
}

void swi_call_on_carry(const swi_graph *graph, int n_carry, const sw_value *carry,
                       const sw_value *operands, sw_value *out) {
  swi_values captures = swi_view(operands + n_carry, graph->inputs.count - n_carry);
  const sw_value *in = SWI_JOIN(swi_view(carry, n_carry), captures).items;
  if (!in || swi_graph_call(graph, in, out) != SW_OK) swi_poison_all(graph->outputs.count, out);
}

sw_status swi_part_init(swi_part *part, const swi_graph *graph, const sw_value *values,
                        bool effects) {
  size_t room = (size_t)graph->n_nodes + (size_t)graph->outputs.count;
  *part = (swi_part){.graph = graph, .values = values, .effects = effects};
  part->in = swi_scratch(room, sizeof *part->in);
  part->out = swi_scratch(room, sizeof *part->out);
  part->operands = swi_scratch(room, sizeof *part->operands);
  return part->in && part->out && part->operands ? SW_OK : swi_failure();
}

void swi_part_takes(swi_part *part, int count, const swi_node *const *nodes,
                    const sw_value *operands) {
  for (int i = 0; i < count; i++, part->n_in++) {
    part->in[part->n_in] = nodes[i];
    part->operands[part->n_in] = operands[i];
  }
}

void swi_part_gives(swi_part *part, int count, const swi_node *const *nodes) {
  for (int i = 0; i < count; i++) part->out[part->n_out++] = nodes[i];
}

static sw_status bind_part(const swi_part *part, const sw_value *in, sw_value *out) {
  const swi_graph *graph = part->graph;
  sw_value *values = SWI_JOIN(swi_view(part->values, graph->n_nodes)).items;
  bool *needed = swi_new_flags(graph->n_nodes), *selected = swi_new_flags(graph->stmts.count);
  if (!values || !needed || !selected) return swi_failure();
  swi_set_nodes(values, part->n_in, part->in, in);

  for (int i = 0; i < part->n_out; i++) needed[part->out[i]->id] = true;
  for (int s = graph->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = graph->stmts.items[s];
    selected[s] = part->effects && stmt->effects;
    for (int i = 0; i < stmt->n_out; i++)
      selected[s] |= needed[stmt->out[i].id] && !values[stmt->out[i].id].id;
    for (int i = 0; selected[s] && i < stmt->n_in; i++) needed[stmt->in[i]->id] = true;
  }
  SWI_TRY(swi_bind_selected(graph, selected, values));
  for (int i = 0; i < part->n_out; i++) out[i] = swi_node_value(values, part->out[i]);
  return SW_OK;
}

void swi_bind_part(void *part, const sw_value *in, sw_value *out) {
  if (bind_part(part, in, out) != SW_OK) swi_poison_all(((swi_part *)part)->n_out, out);
}

static void bind_either(void *parts, bool taken, sw_value *out) {
  swi_part *part = (swi_part *)parts + !taken;
  swi_bind_part(part, part->operands, out);
}

sw_status swi_branch_between(sw_value pred, swi_part parts[2], sw_value *out) {
  return swi_if(pred, parts->n_out, bind_either, parts, out);
}

sw_status swi_scan_part(swi_part *step, int n_carry, const swi_params *like, sw_value *out) {
  swi_scan_form form = {n_carry, step->n_in - n_carry, step->n_out - n_carry, like->scan.steps,
                        like->scan.reverse};
  return swi_scan(form, step->operands, swi_bind_part, step, out);
}
