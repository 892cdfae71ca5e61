/* Lowering to StableHLO, the MLIR dialect that XLA reads. Both forms are SSA over arrays of
 * static shape, so this is one pass in order, in which each statement's rule writes its
 * operations as text. Types are left out here:
 *
 *   b = broadcast(2)         %1 = stablehlo.constant dense<2.0>
 *   y = mul(x, b)      ==>   %2 = stablehlo.multiply %0, %1
 *   return y                 return %2
 *
 * A module has one function: sub-graphs are written in place, as regions (control.c). The graph
 * must have been decomposed, and its checks turned into data (transform/checks.h), since XLA
 * cannot stop a program. */
#include <assert.h>
#include <string.h>

#include "backend/stablehlo/rules.h"
#include "backend/stablehlo/stablehlo.h"
#include "base/error.h"

swi_hlo_rule *swi_hlo_rule_of(swi_prim prim) {
  static swi_hlo_rule *const *const families[] = {
      swi_hlo_elementwise_rules, swi_hlo_shape_rules,  swi_hlo_indexing_rules,
      swi_hlo_reduction_rules,   swi_hlo_linalg_rules, swi_hlo_control_rules};
  for (int i = 0; i < SWI_COUNT_OF(families); i++)
    if (families[i][prim]) return families[i][prim];
  return swi_hlo_name_of(prim, SW_F32) ? swi_hlo_lower_directly : NULL;
}

/* A literal is written at each use, so that it is always in the region that needs it. */
static swi_hlo_value value_of(swi_hlo *hlo, const swi_hlo_value *values, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return values[node->id];
  return swi_hlo_splat(hlo, swi_hlo_typed(node->type), node->literal);
}

static bool does_nothing(const swi_stmt *stmt) {
  for (int i = 0; i < stmt->n_out; i++)
    if (swi_element_count(stmt->out[i].type)) return false;
  return !stmt->effects;
}

static inline bool has_type(swi_hlo_value value, const swi_type *type) {
  return value.dtype == type->dtype && swi_ints_equal(value.shape, swi_shape_of(type));
}

/* `room` holds the operands, then the results. */
static void lower_stmt(swi_hlo *hlo, const swi_stmt *stmt, swi_hlo_value *values,
                       swi_hlo_value *room) {
  swi_hlo_use use = {stmt, stmt->params, room, room + stmt->n_in};
  for (int i = 0; i < stmt->n_out; i++) use.out[i] = swi_hlo_typed(stmt->out[i].type);

  swi_hlo_rule *rule = swi_hlo_rule_of(stmt->prim);
  if (!rule) {
    swi_record(SW_ERR_ARGUMENT, "`%s` has no StableHLO form", swi_prims[stmt->prim].name);
    hlo->failed = true;
  } else if (does_nothing(stmt)) {
    for (int i = 0; i < stmt->n_out; i++) use.out[i] = swi_hlo_integer(hlo, use.out[i], 0);
  } else if (stmt->prim == SWI_BROADCAST && stmt->in[0]->kind == SWI_NODE_LITERAL) {
    use.out[0] = swi_hlo_splat(hlo, use.out[0], stmt->in[0]->literal);
  } else {
    for (int i = 0; i < stmt->n_in; i++) use.in[i] = value_of(hlo, values, stmt->in[i]);
    rule(hlo, &use);
  }
  for (int i = 0; i < stmt->n_out; i++) {
    assert(hlo->failed || has_type(use.out[i], stmt->out[i].type));
    values[stmt->out[i].id] = use.out[i];
  }
}

void swi_hlo_inline(swi_hlo *hlo, const swi_graph *graph, const swi_hlo_value *inputs,
                    swi_hlo_value *outputs) {
  int widest = 0;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    if (stmt->n_in + stmt->n_out > widest) widest = stmt->n_in + stmt->n_out;
  }
  swi_hlo_value *values = swi_hlo_list(hlo, graph->n_nodes).items;
  swi_hlo_value *room = swi_hlo_list(hlo, widest).items;
  if (hlo->failed) return;

  for (int i = 0; i < graph->inputs.count; i++) values[graph->inputs.items[i]->id] = inputs[i];
  for (int i = 0; i < graph->stmts.count && !hlo->failed; i++)
    lower_stmt(hlo, graph->stmts.items[i], values, room);
  for (int i = 0; i < graph->outputs.count && !hlo->failed; i++)
    outputs[i] = value_of(hlo, values, graph->outputs.items[i]);
}

static void put_symbol(swi_text *text, const char *name) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  bool quoted = *name <= '9' || name[strspn(name, plain)];
  swi_puts(text, quoted ? "@\"" : "@");
  for (const char *c = name; *c; c++) {
    if (strchr(plain, *c))
      swi_write(text, c, 1);
    else
      swi_printf(text, "\\%02X", (unsigned char)*c);
  }
  if (quoted) swi_puts(text, "\"");
}

static void put_arguments(swi_hlo *hlo, const swi_graph *graph, const int *aliases,
                          swi_hlo_value *inputs) {
  int count = graph->inputs.count;
  for (int argument = 0; argument < count; argument++) {
    int i = swi_stablehlo_input(argument, count, graph->n_captures);
    inputs[i] = swi_hlo_typed(graph->inputs.items[i]->type);
    swi_hlo_name(hlo, swi_hlo_one(&inputs[i]));
    swi_hlo_put(hlo, "$s$A", argument ? ", " : "", swi_hlo_one(&inputs[i]));
    if (aliases && aliases[i] >= 0 && !swi_hlo_is_empty(inputs[i]))
      swi_hlo_put(hlo, " {tf.aliasing_output = $d : i32}", aliases[i]);
  }
}

static void put_function(swi_hlo *hlo, const swi_graph *graph, const char *name,
                         const int *aliases) {
  swi_hlo_values inputs = swi_hlo_list(hlo, graph->inputs.count);
  swi_hlo_values outputs = swi_hlo_list(hlo, graph->outputs.count);
  if (hlo->failed) return;
  for (int i = 0; i < outputs.count; i++)
    outputs.items[i] = swi_hlo_typed(graph->outputs.items[i]->type);

  swi_hlo_put(hlo, "func.func ");
  put_symbol(&hlo->text, name);
  swi_hlo_put(hlo, "(");
  put_arguments(hlo, graph, aliases, inputs.items);
  swi_hlo_put(hlo, ") -> ($T) {", outputs);
  hlo->indent = 1;
  if (graph->effects) hlo->token = swi_hlo_op(hlo, hlo->token, "stablehlo.create_token : $r");
  swi_hlo_inline(hlo, graph, inputs.items, outputs.items);
  swi_hlo_put(hlo, outputs.count ? "\nreturn $V : $T" : "\nreturn", outputs, outputs);
  swi_puts(&hlo->text, "\n}\n");
}

char *swi_stablehlo(const swi_graph *graph, const char *name, const swi_target *target) {
  swi_hlo hlo = {.device = target->device, .standalone = target->standalone};
  put_function(&hlo, graph, name, target->aliases);
  char *module = hlo.failed ? NULL : swi_text_take(&hlo.text);
  swi_text_free(&hlo.text);
  swi_arena_free(&hlo.arena);
  return module;
}
