/* Tracing the function of a solver, and keeping it with a call. */
#include "numerics/problem.h"

#include <math.h>

#include <swage/arithmetic.h>
#include <swage/settings.h>

#include "ops/elementwise.h"
#include "ops/numerics.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "transform/faults.h"
#include "transform/jvp/jvp.h"
#include "transform/part.h"
#include "transform/simplify.h"

typedef struct {
  swi_task task;
  sw_value operands, f;
  swi_tolerances within;
  swi_solver solver;
} problem_task;

static void bind_solver(void *context, const sw_value *unused, sw_value *out) {
  (void)unused;
  const problem_task *t = context;
  const swi_graph *f = swi_held_graph(t->f);
  bool is_narrow = f->outputs.items[0]->type->dtype == SW_F32;
  *out =
      t->solver(t->f, is_narrow ? SW_F32 : f->inputs.items[0]->type->dtype, t->operands, t->within);
}

static sw_value solve(swi_task *task, sw_value graph) {
  problem_task *t = (problem_task *)task;
  const swi_closed *closed = swi_closed_of(graph);
  if (sw_kind_of(closed->out_tree) != SW_KIND_ABSTRACT)
    return swi_invalid("`f` must give an array, not %s", swi_value_name(closed->out_tree).text);
  if (closed->pinned[0].platform != SW_NO_PLATFORM) SWI_NEED(sw_pin_device(closed->pinned[0]));
  t->f = swi_without_fault_checks(graph);
  SWI_NEED(sw_check(t->f));
  sw_value result = SWI_NOTHING;
  (void)swi_stage(1, bind_solver, t, &result);
  return result;
}

static sw_value abstract_argument(sw_value operands, sw_ints shape) {
  swi_values given;
  SWI_NEED(swi_flatten(operands, &given));
  sw_dtype dtype = SW_NO_DTYPE;
  SWI_NEED(swi_promotion_target(SWI_TO_FLOAT, given.count, given.items, &dtype));
  bool bare = true;
  for (int i = 0; i < given.count; i++) bare &= swi_operand_of(given.items[i])->bare;
  const swi_operand *typed = swi_typed_of(sw_abstract(bare ? SW_F64 : dtype, shape));
  return typed ? swi_abstract_new(typed->type, bare) : swi_poison();
}

static sw_status require_tolerance(const char *name, double value) {
  if (value >= 0 && isfinite(value)) return SW_OK;
  return swi_refuse("`%s` must be finite and not negative, but is %g", name, value);
}

sw_value swi_problem_begin(sw_value operands, sw_ints shape, swi_tolerances within,
                           swi_solver solver) {
  SWI_NEED(require_tolerance("rtol", within.rtol));
  SWI_NEED(require_tolerance("atol", within.atol));
  sw_value argument = abstract_argument(operands, shape), handle;
  SWI_NEED(sw_check(argument));
  problem_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->operands = swi_task_hold(&t->task, operands);
  SWI_NEED(sw_check(t->operands));
  t->within = within;
  t->solver = solver;
  return swi_task_start(handle, swi_task_trace(&t->task, 0, argument, SWI_NOTHING, solve));
}

static void bind_retyped(void *closed, const sw_value *in, sw_value *out) {
  const swi_closed *f = closed;
  const swi_type *taken = f->graph->inputs.items[0]->type;
  sw_value x = swi_reshape(swi_convert(*in, taken->dtype), swi_shape_of(taken));
  const sw_value *inputs = swi_closed_operands(f, &x);
  if (inputs && swi_graph_call(f->graph, inputs, out) == SW_OK)
    *out = swi_reshape(swi_convert(*out, sw_dtype_of(*in)), sw_shape(*in));
  else
    *out = swi_poison();
}

static bool shrinks(const swi_stmt *stmt) {
  for (int i = 0; stmt->n_out == 1 && i < stmt->n_in; i++)
    if (swi_element_count(stmt->in[i]->type) > swi_element_count(stmt->out->type)) return true;
  return false;
}

/* Flags the statements that make less of the parameters without reading x, and those they need. */
static bool *find_hoisted(const swi_graph *f) {
  bool *stays = swi_new_flags(f->n_nodes), *needed = swi_new_flags(f->n_nodes);
  bool *hoisted = swi_new_flags(f->stmts.count);
  if (!stays || !needed || !hoisted) return NULL;
  stays[f->inputs.items[0]->id] = true;
  for (int s = 0; s < f->stmts.count; s++) {
    const swi_stmt *stmt = f->stmts.items[s];
    bool must_stay = stmt->effects;
    for (int i = 0; i < stmt->n_in; i++) must_stay |= stays[stmt->in[i]->id];
    for (int i = 0; i < stmt->n_out; i++) stays[stmt->out[i].id] = must_stay;
    hoisted[s] = !must_stay && shrinks(stmt);
  }
  for (int s = f->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = f->stmts.items[s];
    for (int i = 0; i < stmt->n_out; i++) hoisted[s] |= needed[stmt->out[i].id];
    for (int i = 0; hoisted[s] && i < stmt->n_in; i++) needed[stmt->in[i]->id] = true;
  }
  return hoisted;
}

/* An integral's gradient has a component for each element of the parameters. So in
 * dnorm(x, mu[i]), the read is bound outside, and the function closes over one number. */
static sw_value hoist_reductions(sw_value function, sw_value like) {
  const swi_closed *closed = swi_closed_of(function);
  if (!closed) return swi_poison();
  const swi_graph *f = closed->graph;
  const bool *hoisted = find_hoisted(f);
  sw_value *values = swi_new_values(f->n_nodes);
  if (!hoisted || !values) return swi_poison();
  swi_set_nodes(values, f->n_captures, f->inputs.items + 1, closed->captures);
  SWI_NEED(swi_bind_selected(f, hoisted, values));
  swi_part rest;
  SWI_NEED(swi_part_init(&rest, f, values, true));
  swi_part_takes(&rest, 1, f->inputs.items, &like);
  swi_part_gives(&rest, 1, f->outputs.items);
  return swi_trace_flat(1, &like, 1, swi_bind_part, &rest);
}

sw_value swi_prepare_function(sw_value f, sw_value like) {
  swi_closed *closed = swi_closed_of(f);
  if (!closed || swi_failed(like)) return swi_poison();
  const swi_closed *retyped = swi_closed_of(swi_trace_flat(1, &like, 1, bind_retyped, closed));
  if (!retyped) return swi_poison();
  /* Two reads of p[1] must become one parameter, or switches at it would seem to move apart. */
  return hoist_reductions(
      swi_closed_new(swi_simplify(retyped->graph, NULL), retyped->captures, NULL), like);
}

/* The call's data */
enum { FUNCTION, RTOL, ATOL };

sw_status swi_bind_problem(const char *name, const swi_call_rules *rules, sw_value f,
                           swi_tolerances within, swi_values leading, sw_value *out) {
  const swi_closed *closed = swi_closed_of(f);
  if (!closed) return swi_failure();
  sw_value data = SW_LIST(swi_closed_new(swi_simplify(closed->graph, NULL), NULL, NULL),
                          SW_VALUE(within.rtol), SW_VALUE(within.atol));
  SWI_TRY(sw_check(data));
  swi_values in = SWI_JOIN(leading, swi_view(closed->captures, closed->graph->n_captures));
  if (!in.items) return swi_failure();
  SWI_TRY(swi_check_values(in.count, in.items));
  return swi_trace_call((swi_callee){name, rules, data}, in.count, in.items,
                        closed->graph->outputs.count, out);
}

swi_problem swi_problem_of(sw_value data, const sw_value *parameters) {
  const sw_value *items = swi_as_list(data)->items;
  const swi_graph *f = swi_held_graph(items[FUNCTION]);
  return (swi_problem){f,
                       swi_view(parameters, f->inputs.count - 1),
                       {swi_literal_value(items[RTOL]), swi_literal_value(items[ATOL])}};
}

sw_status swi_silence_problem(swi_problem *problem) {
  const swi_closed *quiet = swi_closed_of(swi_closed_new(swi_drop_effects(problem->f), NULL, NULL));
  if (!quiet) return swi_failure();
  problem->f = quiet->graph;
  return SW_OK;
}

const sw_value *swi_problem_inputs(const swi_problem *problem, sw_value x) {
  return swi_failed(x) ? NULL : SWI_JOIN(swi_view(&x, 1), problem->parameters).items;
}

sw_status swi_problem_jvp(const swi_problem *problem, bool split, sw_value x, sw_value dx,
                          const sw_value *d_parameters, sw_value *out, sw_value *d_out) {
  int count = problem->parameters.count;
  swi_values moves = d_parameters ? swi_view(d_parameters, count) : swi_blank(count);
  const sw_value *in = swi_problem_inputs(problem, x);
  const sw_value *d_in = SWI_JOIN(swi_view(&dx, 1), moves).items;
  if (!in || !d_in) return swi_failure();
  SWI_TRY(swi_check_values(1, &dx));
  return swi_jvp_graph(problem->f, (swi_jvp_mode){.split = split}, in, d_in, out, d_out);
}

/* A factor of NaN leaves a tangent of 0 as it is, and pmax(NaN, p) has such a one. So the operands'
 * tangents are multiplied too. The NaN is the result itself, for the sake of higher orders. */
sw_value swi_fail_with(sw_value result, sw_value tangent, swi_values d_in) {
  sw_value failed = sw_is_nan(result), moves = SWI_NOTHING;
  for (int i = 0; i < d_in.count; i++) {
    if (swi_is_zero(d_in.items[i])) continue;
    moves = swi_add_tangents(
        moves, swi_convert(swi_over_all(SWI_SUM, d_in.items[i]), sw_dtype_of(result)));
  }
  return sw_add(swi_scale(tangent, sw_ifelse(failed, result, 1)),
                swi_scale(moves, sw_ifelse(failed, result, 0)));
}

double swi_least_difference(sw_dtype dtype) { return fmax(1e-6, 1024 * swi_epsilon(dtype)); }

swi_values swi_held_fixed(swi_values values) {
  swi_values fixed = SWI_JOIN(values);
  for (int i = 0; fixed.items && i < fixed.count; i++)
    fixed.items[i] = swi_unary(SWI_STOP_GRADIENT, fixed.items[i]);
  return fixed;
}

/* They come from the fractional parts of i^2 times the golden ratio. */
sw_value swi_irregular_like(sw_value x) {
  SWI_NEED(sw_check(x));
  sw_value i = sw_add(swi_iota(SW_F64, SW_INTS(sw_count(x)), 0), 1);
  sw_value turns = sw_mul(i, 1.6180339887498949);
  turns = sw_mul(i, sw_sub(turns, sw_floor(turns)));
  sw_value fraction = sw_sub(turns, sw_floor(turns));
  sw_value weights = sw_ifelse(sw_lt(fraction, 0.5), sw_sub(fraction, 1), fraction);
  return swi_reshape(swi_convert(weights, sw_dtype_of(x)), sw_shape(x));
}

sw_status swi_explain_failure(sw_value failed, swi_values operands, sw_value value,
                              const char *why) {
  if (!operands.items) return swi_failure();
  for (int i = 0; i < operands.count; i++)
    if (swi_is_float(sw_dtype_of(operands.items[i])))
      failed = sw_and(failed, sw_not(swi_has_bad(operands.items[i], SW_CHECK_NAN)));
  return swi_forbid_fault(swi_current.caller, failed, 1, &value, why);
}

sw_value swi_over_all(swi_prim prim, sw_value x) {
  if (swi_failed(x) || sw_rank(x) == 0) return x;
  swi_axes axes = swi_axis_range(sw_rank(x));
  return swi_over_axes(prim, x, swi_ints(&axes));
}
