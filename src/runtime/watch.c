/* Opening an operation, and keeping its watch. */
#include "runtime/watch.h"

static _Thread_local swi_inspector inspector;

void swi_set_inspector(swi_inspector inspect) { inspector = inspect; }

void swi_open_operation(const char *name) {
  sw_scope scope = sw_open_as(name);
  if (!swi_current.checks || swi_current.in_operation || swi_scope_check() != SW_OK) return;
  swi_current.in_operation = true;
  swi_current.watch = swi_scratch(1, sizeof *swi_current.watch);
  if (!swi_current.watch) return;
  swi_trace *trace = swi_innermost_trace();
  *swi_current.watch = (swi_watch){.name = swi_current.caller,
                                   .serial = scope.id,
                                   .trace = trace,
                                   .first_stmt = trace ? trace->graph->stmts.count : 0};
}

void swi_watch_operand(sw_value x, const swi_operand *operand) {
  swi_watch *watch = swi_current.watch;
  if (operand->maker == watch->serial || operand->object.kind == SW_KIND_ABSTRACT ||
      watch->n_operands > SWI_MAX_WATCHED_OPERANDS)
    return;
  for (int i = 0; i < watch->n_operands; i++)
    if (watch->operands[i].id == x.id) return;
  if (watch->n_operands < SWI_MAX_WATCHED_OPERANDS) watch->operands[watch->n_operands] = x;
  watch->n_operands++;
}

static bool has_floats(int count, const sw_value *values) {
  for (int i = 0; i < count; i++)
    if (swi_is_float(((const swi_operand *)swi_peek(values[i]))->type->dtype)) return true;
  return false;
}

static bool only_moves(swi_prim prim, const swi_params *params) {
  if (prim == SWI_SCATTER) return !params->scatter.add;
  if (swi_prims[prim].cls == SWI_CLASS_LINEAR) return prim != SWI_SUM && prim != SWI_CUMSUM;
  return prim == SWI_IFELSE || prim == SWI_STOP_GRADIENT || prim == SWI_SORT;
}

void swi_watch_statement(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                         int n_out, const sw_value *out) {
  if (!has_floats(n_in, in) || n_out == 0) return;
  swi_watch *watch = swi_current.watch;
  watch->computes |= has_floats(n_out, out) && !only_moves(prim, params);
  watch->mixes |= !swi_is_elementwise(prim) && prim != SWI_BROADCAST && prim != SWI_RESHAPE;
}

sw_value swi_leave_watched(sw_value result) {
  /* The watch goes with its scope. */
  swi_watch watch = *swi_current.watch;
  result = swi_leave_with(result);
  bool has_ended = !swi_current.watch;
  bool has_operands = watch.n_operands > 0 && watch.n_operands <= SWI_MAX_WATCHED_OPERANDS;
  if (!has_ended || !watch.computes || !has_operands || sw_kind_of(result) == SW_KIND_POISON ||
      watch.trace != swi_innermost_trace())
    return result;
  if (watch.trace) watch.end_stmt = watch.trace->graph->stmts.count;
  sw_open_as(watch.name);
  if (swi_scope_check() != SW_OK) return swi_leave_with(swi_poison());
  swi_current.in_operation = true;
  return swi_leave_with(inspector(&watch, result));
}
