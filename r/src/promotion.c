/* Promotion rules. In R a rule is a function, so its answer crosses to C, and not the rule. */
#include "arguments.h"

SEXP swr_common_dtype(sw_dtype a, sw_dtype b) {
  sw_dtype common;
  swr_need(sw_common_dtype(a, b, &common));
  return swr_dtype_result(common);
}

SEXP swr_promotion_targets(sw_rule rule, sw_value operands) {
  int count = sw_length(operands);
  sw_dtype *targets = SWR_SCRATCH(sw_dtype, count);
  swr_need(sw_promotion_targets(rule, operands, targets));
  SEXP result = PROTECT(Rf_allocVector(VECSXP, count));
  for (int i = 0; i < count; i++)
    if (targets[i]) SET_VECTOR_ELT(result, i, swr_dtype_result(targets[i]));
  UNPROTECT(1);
  return result;
}

typedef struct {
  int count;
  sw_dtype *targets;
} answer;

static sw_value repeat_answer(sw_value operands, sw_dtype *targets, void *data) {
  const answer *known = data;
  for (int i = 0; i < known->count && i < sw_length(operands); i++) targets[i] = known->targets[i];
  return (sw_value){0};
}

static sw_rule fixed_rule(SEXP targets, sw_value on) {
  answer *known = SWR_SCRATCH(answer, 1);
  known->count = Rf_length(targets);
  known->targets = SWR_SCRATCH(sw_dtype, known->count);
  for (int i = 0; i < known->count; i++)
    known->targets[i] = swr_arg_dtype_or_none(VECTOR_ELT(targets, i), "target");
  return sw_promotion_custom(repeat_answer, known, on);
}

sw_rule swr_fixed_rule(SEXP targets) {
  return Rf_isNull(targets) ? (sw_rule){0} : fixed_rule(targets, (sw_value){0});
}

sw_status swr_check_group(SEXP selections) {
  int count = Rf_length(selections);
  sw_rule *rules = SWR_SCRATCH(sw_rule, count);
  for (int i = 0; i < count; i++)
    rules[i] = fixed_rule(R_NilValue, swr_arg_selection(VECTOR_ELT(selections, i), "on"));
  return sw_check(sw_promotion_grouped(count, rules));
}
