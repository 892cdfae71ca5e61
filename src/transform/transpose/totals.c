/* Totals in f64 for the f32 cotangents that a backward loop sums. */
#include "transform/transpose/totals.h"

#include "runtime/promote.h"
#include "transform/part.h"
#include "transform/transpose/rules.h"

/* Whether the cotangents of its operands may be added in place. A reshape passes such reads on. */
static bool may_read_in_part(const swi_stmt *stmt) {
  const swi_transpose_rule *rule = swi_transpose_rule_of(stmt->prim);
  return stmt->prim == SWI_RESHAPE ||
         (rule && (rule->in_place || swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)));
}

bool *swi_find_totals(const swi_graph *body, int first) {
  enum { SMALL = 16 };
  bool *in_part = swi_new_flags(body->n_nodes), *wide = swi_new_flags(body->inputs.count);
  if (!in_part || !wide) return NULL;
  for (int i = 0; i < body->stmts.count; i++) {
    const swi_stmt *stmt = body->stmts.items[i];
    for (int k = 0; k < stmt->n_in && may_read_in_part(stmt); k++)
      if (stmt->in[k]->kind != SWI_NODE_LITERAL) in_part[stmt->in[k]->id] = true;
  }
  for (int i = first; i < body->inputs.count; i++) {
    const swi_node *input = body->inputs.items[i];
    wide[i] = input->type->dtype == SW_F32 &&
              (!in_part[input->id] || swi_element_count(input->type) <= SMALL);
  }
  return wide;
}

void swi_start_totals(int count, const bool *wide, const swi_node *const *inputs, sw_value *sums) {
  for (int i = 0; i < count; i++)
    if (wide[i]) sums[i] = swi_convert(swi_instantiate(sums[i], inputs[i]->type), SW_F64);
}

sw_value *swi_set_totals_aside(int count, const bool *wide, sw_value *sums) {
  sw_value *totals = swi_new_values(count);
  for (int i = 0; totals && i < count; i++) {
    if (!wide[i]) continue;
    totals[i] = sums[i];
    sums[i] = SWI_NOTHING;
  }
  return totals;
}

void swi_add_to_totals(int count, const bool *wide, const sw_value *totals, sw_value *sums) {
  for (int i = 0; i < count; i++) {
    if (!wide[i]) continue;
    sw_value term = swi_is_zero(sums[i]) ? SWI_NOTHING : swi_convert(sums[i], SW_F64);
    sums[i] = swi_add_tangents(totals[i], term);
  }
}

void swi_finish_totals(int count, const bool *wide, sw_value *sums) {
  for (int i = 0; i < count; i++)
    if (wide[i]) sums[i] = swi_convert(sums[i], SW_F32);
}
