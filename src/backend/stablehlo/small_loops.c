/* Having XLA compile a loop over small arrays as one piece of machine code.
 *
 * Otherwise its CPU runtime dispatches each operation of each step, which costs more than the work.
 * One piece has no threads and no tuned products, so a loop over large arrays is left alone. */
#include "backend/stablehlo/rules.h"

enum { SMALL_ELEMENTS = 1024, SMALL_PRODUCT_OPERAND = 256 };

static bool is_large(const swi_node *node, int64_t limit) {
  return swi_element_count(node->type) > limit;
}

static bool needs_the_runtime(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  switch (stmt->prim) {
  /* XLA cannot compile these inside such a loop. */
  case SWI_SORT:
  case SWI_SCATTER:
  case SWI_CONVOLUTION:
  case SWI_PRINT: return true;
  /* These touch a part of an array, or pass it on. */
  case SWI_DYNAMIC_SLICE:
  case SWI_SLICE:
  case SWI_GATHER: return is_large(&stmt->out[0], SMALL_ELEMENTS);
  case SWI_DYNAMIC_UPDATE_SLICE: return is_large(stmt->in[1], SMALL_ELEMENTS);
  case SWI_IF:
  case SWI_WHILE:
  case SWI_SCAN: return false;
  default: break;
  }
  if (swi_is_factorisation(stmt->prim)) return true;
  int64_t limit = stmt->prim == SWI_DOT_GENERAL ? SMALL_PRODUCT_OPERAND : SMALL_ELEMENTS;
  for (int i = 0; i < stmt->n_in; i++)
    if (is_large(stmt->in[i], limit)) return true;
  return is_large(&stmt->out[0], SMALL_ELEMENTS);
}

bool swi_hlo_is_small_loop(const swi_hlo *hlo, const swi_stmt *stmt) {
  if (stmt->prim != SWI_WHILE && stmt->prim != SWI_SCAN) return false;
  if (hlo->device.platform != SW_CPU || hlo->in_small_loop) return false;
  /* The function gives its arguments back, which costs a copy of each that the loop changes. */
  int n_carry = stmt->prim == SWI_SCAN ? stmt->params->scan.n_carry : stmt->n_out;
  for (int i = 0; i < n_carry; i++)
    if (is_large(stmt->in[i], SMALL_ELEMENTS)) return false;
  swi_graph *graphs[2];
  for (int i = swi_subgraphs(stmt, graphs); i--;)
    if (swi_graph_any(graphs[i], needs_the_runtime, NULL)) return false;
  return true;
}

/* XLA aborts if nothing in such a function reads one of its arguments, and may itself remove what
 * did. So the function returns them all, after the loop's results. */
void swi_hlo_call_small_loop(swi_hlo *hlo, const swi_hlo_use *use, swi_hlo_rule *rule) {
  int n_in = use->stmt->n_in, n_out = use->stmt->n_out;
  swi_hlo_values operands = swi_hlo_operands(use);
  swi_hlo_values results = swi_hlo_list(hlo, n_out + n_in), inputs = swi_hlo_list(hlo, n_in);
  if (hlo->failed) return;
  swi_hlo_values arguments = swi_hlo_part(results, n_out, n_in);
  swi_hlo_copy(results.items, use->out, n_out);
  swi_hlo_copy(arguments.items, use->in, n_in);
  swi_hlo_name(hlo, arguments);
  swi_hlo_copy(inputs.items, arguments.items, n_in);
  int number = hlo->next_id++, indent = hlo->indent;

  swi_text caller = hlo->text;
  hlo->text = hlo->helpers;
  hlo->indent = 1;
  hlo->in_small_loop = true;
  swi_hlo_put(hlo, "func.func private @swage.loop$d($A) -> ($T) {", number, arguments, results);
  rule(hlo, &(swi_hlo_use){use->stmt, use->params, inputs.items, results.items});
  swi_hlo_put(hlo, "\nreturn $V : $T", results, results);
  swi_puts(&hlo->text, "\n}\n");
  hlo->in_small_loop = false;
  hlo->indent = indent;
  hlo->helpers = hlo->text;
  hlo->text = caller;

  swi_hlo_define(hlo, results);
  swi_hlo_put(hlo,
              "func.call @swage.loop$d($V) {mhlo.frontend_attributes = "
              "{xla_cpu_small_call = \"true\", inlineable = \"false\"}} : ($T) -> ($T)",
              number, operands, operands, results);
  swi_hlo_copy(use->out, results.items, n_out);
}
