/* Checking the result of each operation, from what its watch has noted (runtime/watch.h):
 *
 *   y = dgamma(x, a)      ==>      y = dgamma(x, a);  check(!(is_nan(y) & !is_nan(x) & !is_nan(a)))
 *
 * A bad operand *excuses* the result, so that NA in data passes through. If the operation keeps
 * elements in their places, an operand of the result's shape excuses just its own places. Any other
 * excuses the whole result. These are ordinary statements, so they run at once outside a trace, and
 * inside one every pass and back end handles them. */
#include "transform/faults.h"

#include <stdio.h>
#include <string.h>

#include <swage/arithmetic.h>

#include "runtime/affine.h"
#include "runtime/knowledge.h"
#include "runtime/promote.h"
#include "transform/retrace.h"
#include "transform/values.h"

/* Checks */

/* Ends each message, and so tells these checks from all others, whatever pass has copied them. */
#define FOUND " (found by the checks)"

sw_value swi_is_bad(sw_value x, sw_checks level) {
  return level == SW_CHECK_FINITE ? swi_unary(SWI_NOT, swi_unary(SWI_IS_FINITE, x))
                                  : swi_binary(SWI_NE, x, x);
}

sw_value swi_has_bad(sw_value x, sw_checks level) {
  SWI_NEED(sw_check(x));
  swi_axes all = swi_axis_range(sw_rank(x));
  return all.count ? swi_over_axes(SWI_MAX, swi_is_bad(x, level), swi_ints(&all))
                   : swi_is_bad(x, level);
}

sw_status swi_forbid_fault(const char *caller, sw_value fault, int n_values, const sw_value *values,
                           const char *what) {
  char message[SWI_MESSAGE_SIZE];
  (void)snprintf(message, sizeof message, "%s" FOUND, what);
  sw_value in[1 + SWI_MAX_CHECK_VALUES] = {swi_unary(SWI_NOT, fault)};
  for (int i = 0; i < n_values; i++) in[1 + i] = values[i];
  swi_params params = {.check = {caller ? caller : "", message}};
  return swi_bind(SWI_CHECK, &params, 1 + n_values, in, NULL);
}

bool swi_is_fault_check(const swi_stmt *stmt) {
  return stmt->prim == SWI_CHECK && strstr(stmt->params->check.message, FOUND);
}

static bool is_for_faults(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return swi_is_fault_check(stmt) || swi_is_gate(stmt);
}

static sw_status bind_unchecked(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                void *unused) {
  if (swi_is_fault_check(stmt)) return SW_OK;
  if (swi_is_gate(stmt))
    return swi_graph_walk(stmt->params->call.graph, in, out, bind_unchecked, unused);
  if (swi_stmt_any(stmt, is_for_faults, NULL))
    return swi_retrace_nested(stmt, in, out, bind_unchecked, unused);
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

sw_value swi_without_fault_checks(sw_value graph) {
  return swi_current.checks ? swi_retrace(graph, bind_unchecked, NULL) : graph;
}

/* An operation's result */

/* The floats of an operand or result, in which R's NA is NaN; a zeroed handle if it has none. */
static sw_value floats_of(sw_value x) {
  sw_kind kind = sw_kind_of(x);
  const swi_operand *operand = (const swi_operand *)swi_peek(x);
  bool is_usable = kind == SW_KIND_BARE || (kind == SW_KIND_ARRAY && operand->buffer) ||
                   (kind == SW_KIND_TRACED && swi_trace_is_open(operand->trace));
  if (!is_usable || swi_element_count(operand->type) == 0) return SWI_NOTHING;
  if (operand->bare && operand->node) return floats_of(swi_trace_as_typed(operand));
  if (operand->bare) return swi_convert(x, SW_F64);
  return swi_is_float(operand->type->dtype) ? x : SWI_NOTHING;
}

typedef struct {
  const swi_watch *watch;
  int count;
  sw_value floats[SWI_MAX_WATCHED_OPERANDS];
} operands;

static bool lines_up(const operands *given, int i, sw_value y) {
  return !given->watch->mixes && swi_ints_equal(sw_shape(given->floats[i]), sw_shape(y));
}

static sw_value faults_in(sw_value y, const operands *given, sw_checks level) {
  sw_value fault = swi_is_bad(y, level);
  for (int i = 0; i < given->count; i++) {
    sw_value excuse = (lines_up(given, i, y) ? swi_is_bad : swi_has_bad)(given->floats[i], level);
    fault = sw_and(fault, sw_not(excuse));
  }
  return fault;
}

/* Sets the operands that a message can show beside each element of `y`: all of them, or none. */
static int shown_operands(const operands *given, sw_value y, sw_value *shown) {
  if (given->watch->mixes || given->count < given->watch->n_operands ||
      given->count > SWI_MAX_CHECK_VALUES)
    return 0;
  for (int i = 0; i < given->count; i++) {
    sw_value x = given->floats[i];
    if (sw_rank(x) > 0 && !lines_up(given, i, y)) return 0;
    shown[i] = sw_rank(x) > 0 ? x : swi_broadcast(x, sw_shape(y), SW_NONE);
  }
  return given->count;
}

static sw_status check_result(sw_value y, const operands *given) {
  static const char *const makes_nan[] = {"makes NaN from numbers", "makes NaN from {}",
                                          "makes NaN from {} and {}"};
  SWI_TRY(sw_check(y));
  sw_value shown[SWI_MAX_CHECK_VALUES];
  int n_shown = shown_operands(given, y, shown);
  const char *name = given->watch->name;
  SWI_TRY(swi_forbid_fault(name, faults_in(y, given, SW_CHECK_NAN), n_shown, shown,
                           makes_nan[n_shown]));
  if (swi_current.checks != SW_CHECK_FINITE) return SW_OK;
  return swi_forbid_fault(name, faults_in(y, given, SW_CHECK_FINITE), 1, &y,
                          "makes {} from finite numbers");
}

/* Finds whether a traced result may be bad, and whether it may have a derivative. Index arithmetic
 * is neither, and must stay in plain sight for sw_known() and the range analysis. */
static sw_status assess(sw_value y, bool *may_be_bad, bool *may_move) {
  const swi_operand *operand = swi_operand_of(y);
  bool known = true;
  if (!operand || swi_is_known(operand, &known) != SW_OK) return swi_failure();
  *may_be_bad = !operand->node || operand->node->kind == SWI_NODE_LITERAL ||
                !swi_fact_of(operand->trace, operand->node)->form;
  *may_move |= *may_be_bad && !known;
  return SW_OK;
}

static sw_value check_operation(const swi_watch *watch, sw_value result) {
  operands given = {.watch = watch};
  for (int i = 0; i < watch->n_operands; i++) {
    sw_value floats = floats_of(watch->operands[i]);
    if (floats.id) given.floats[given.count++] = floats;
  }
  swi_values leaves;
  SWI_NEED(swi_check_values(given.count, given.floats));
  SWI_NEED(swi_flatten(result, &leaves));
  bool moves = false;
  for (int i = 0; i < leaves.count; i++) {
    sw_value y = floats_of(leaves.items[i]);
    bool may_be_bad = false;
    if (y.id) SWI_NEED(assess(y, &may_be_bad, &moves));
    if (may_be_bad) SWI_NEED(check_result(y, &given));
  }
  if (!moves) return result;
  SWI_NEED(swi_bind_between_gates(watch, leaves.count, leaves.items));
  return swi_unflatten(result, leaves.items);
}

static sw_value inspect(const swi_watch *watch, sw_value result) {
  sw_kind kind = sw_kind_of(result);
  if (kind != SW_KIND_ARRAY && kind != SW_KIND_TRACED && kind != SW_KIND_LIST) return result;
  const char *outer = swi_enter_location(swi_ask_location());
  result = check_operation(watch, result);
  swi_leave_location(outer);
  return result;
}

sw_status sw_use_checks(sw_checks checks) {
  SWI_TRY(swi_scope_check());
  if ((unsigned)checks > SW_CHECK_FINITE) return swi_refuse("%d is no kind of checks", (int)checks);
  swi_set_inspector(inspect);
  swi_current.checks = checks;
  return SW_OK;
}
