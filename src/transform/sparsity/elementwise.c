/* The sketches of elementwise results. */
#include "backend/kernels/loops.h"
#include "transform/sparsity/rules.h"

swi_element_rule swi_element_rule_of(const swi_stmt *stmt) {
  swi_element_rule rule = {.kind = SWI_ANY_FUNCTION,
                           .n_in = stmt->n_in,
                           .operand = stmt->in[stmt->n_in - 1]->type->dtype,
                           .result = stmt->out->type->dtype};
  bool keeps_bits = stmt->prim == SWI_STOP_GRADIENT || stmt->prim == SWI_BITCAST;
  if (!keeps_bits) rule.loop = swi_loop_for(stmt->prim, rule.operand, rule.result);
  switch (stmt->prim) {
  case SWI_ADD:
  case SWI_SUB:
  case SWI_NEGATE:
  case SWI_OR:
  case SWI_STOP_GRADIENT: rule.kind = SWI_LIKE_SUM; break;
  case SWI_MUL:
  case SWI_SCALE:
  case SWI_AND: rule.kind = SWI_LIKE_PRODUCT; break;
  case SWI_IFELSE: rule.kind = SWI_LIKE_CHOICE; break;
  case SWI_DIV:
    if (swi_is_float(rule.result)) rule.kind = SWI_LIKE_QUOTIENT;
    break;
  /* A float that counts as zero may be NaN, and the zero of any other dtype is exact. */
  case SWI_CONVERT:
    if (swi_is_float(rule.result) || !swi_is_float(rule.operand)) rule.kind = SWI_LIKE_SUM;
    break;
  default:
    if (swi_prims[stmt->prim].cls == SWI_CLASS_PREDICATE) rule.kind = SWI_LIKE_TEST;
  }
  return rule;
}

/* An operand that the statement lacks has the set of zero. A choice's test is not known to hold. */
static inline swi_set set_of_result(swi_sets *sets, const swi_element_rule *rule, swi_set a,
                                    swi_set b, swi_set c) {
  switch (rule->kind) {
  case SWI_LIKE_SUM: return swi_set_of_sum(sets, a, b);
  case SWI_LIKE_PRODUCT: return swi_set_of_product(sets, a, b);
  case SWI_LIKE_QUOTIENT: return a == SWI_SET_OF_ZERO ? a : swi_set_of_sum(sets, a, b);
  case SWI_LIKE_CHOICE: return a == SWI_SET_OF_ZERO ? c : swi_set_of_sum(sets, b, c);
  case SWI_LIKE_TEST: return SWI_EMPTY_SET;
  default:
    return swi_set_of_sum(sets, swi_set_of_sum(sets, a, b), swi_set_of_sum(sets, c, SWI_EMPTY_SET));
  }
}

swi_sketch swi_sketch_element(swi_sets *sets, const swi_element_rule *rule, const swi_sketch *a,
                              const swi_sketch *b, const swi_sketch *c) {
  bool has_b = rule->n_in > 1, has_c = rule->n_in > 2;
  if (rule->kind == SWI_LIKE_CHOICE) {
    if (a->known) return a->element.b ? *b : *c;
    if (b->padding || c->padding) return b->padding ? *c : *b;
  }
  if (a->known && (!has_b || b->known) && (!has_c || c->known)) {
    swi_scalar result = {0};
    if (!rule->loop) return swi_uniformly_known(a->element);
    rule->loop(1, &result, &a->element, &b->element, &c->element);
    return swi_uniformly_known(result);
  }
  swi_set set = set_of_result(sets, rule, swi_only_set(a, rule->operand),
                              has_b ? swi_only_set(b, rule->operand) : SWI_SET_OF_ZERO,
                              has_c ? swi_only_set(c, rule->operand) : SWI_SET_OF_ZERO);
  if (set == SWI_SET_OF_ZERO && !swi_is_float(rule->result)) return (swi_sketch){.known = true};
  return swi_uniform_sets(set);
}

static sw_status sketch_each(const swi_sketching *s, const swi_element_rule *rule) {
  static const swi_sketch zero;
  bool is_chosen = rule->kind == SWI_LIKE_CHOICE && s->in->known;
  for (int i = 0; i < rule->n_in; i++) SWI_TRY(swi_operand_as_sets(s, i));
  const swi_sketch *a = s->in, *b = rule->n_in > 1 ? a + 1 : &zero,
                   *c = rule->n_in > 2 ? a + 2 : &zero;
  int64_t count = swi_element_count(s->stmt->out->type);
  if (rule->kind == SWI_LIKE_SUM || rule->kind == SWI_LIKE_PRODUCT) {
    *s->out = swi_move_sketch(s->in);
    return (rule->kind == SWI_LIKE_SUM ? swi_add_sets : swi_multiply_sets)(s->sets, s->out, b,
                                                                           count);
  }
  swi_set *out = swi_blank_sets(s->out, count);
  if (!out) return swi_failure();
  for (int64_t i = 0; i < count; i++) {
    swi_set first = swi_set_at(a, i), second = swi_set_at(b, i);
    out[i] = is_chosen && first != SWI_SET_OF_ZERO
                 ? second
                 : set_of_result(s->sets, rule, first, second, swi_set_at(c, i));
  }
  swi_settle_sets(s->out, count);
  return SW_OK;
}

sw_status swi_sketch_elementwise(const swi_sketching *s) {
  swi_element_rule rule = swi_element_rule_of(s->stmt);
  swi_sketch *a = s->in, *b = a + (rule.n_in > 1), *c = a + rule.n_in - 1;
  if (!a->buffer && !b->buffer && !c->buffer) {
    *s->out = swi_sketch_element(s->sets, &rule, a, b, c);
  } else if (rule.kind == SWI_LIKE_CHOICE && a->known && !a->buffer) {
    *s->out = swi_move_sketch(a->element.b ? b : c);
  } else if (rule.kind == SWI_LIKE_CHOICE && (b->padding || c->padding)) {
    *s->out = swi_move_sketch(b->padding ? c : b);
  } else if (swi_operands_are_known(s)) {
    return swi_run_on_sketches(s);
  } else if (rule.kind == SWI_LIKE_TEST) {
    *s->out = swi_uniform_sets(SWI_EMPTY_SET);
  } else {
    return sketch_each(s, &rule);
  }
  return SW_OK;
}
