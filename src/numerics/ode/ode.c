/* sw_ode(): checks the arguments, traces the user's function, and poses the problem for a vector.
 */
#include <swage/ode.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include <swage/arithmetic.h>

#include "numerics/ode/crossing.h"
#include "numerics/ode/solution.h"
#include "numerics/switches.h"
#include "ops/arguments.h"
#include "runtime/bind.h"
#include "runtime/task.h"
#include "transform/faults.h"
#include "transform/simplify.h"

static const double default_tolerance = 1e-6;

typedef struct {
  swi_task task;
  sw_value y0, times, rtol, atol;
  sw_ode_method method;
  int64_t max_steps;
  sw_dtype dtype;
  sw_value f; /* the sw_graph, while the task takes its last step */
} ode_task;

/* The problem */

/* The user's function, on a vector. */
static void bind_flat(void *context, const sw_value *in, sw_value *out) {
  const ode_task *t = context;
  sw_value slope = swi_ode_slope(t->f, in[0], swi_reshape(in[1], sw_shape(t->y0)));
  *out = swi_reshape(swi_convert(slope, t->dtype), sw_shape(in[1]));
}

/* At least `least`, or NaN for a negative one. */
static sw_value as_tolerance(sw_value given, sw_dtype dtype, double least) {
  sw_value tolerance = swi_unary(SWI_STOP_GRADIENT, swi_convert(given, dtype));
  return sw_ifelse(sw_ge(tolerance, 0), sw_pmax(tolerance, least), NAN);
}

static sw_value solve(ode_task *t) {
  int64_t n = sw_count(t->y0);
  sw_value y0 = swi_convert(t->y0, t->dtype), times = swi_convert(t->times, t->dtype);
  sw_value like_rows = swi_insert_axis(y0, 0, sw_count(t->times));
  if (n == 0 || swi_failed(like_rows)) return like_rows;

  /* No step can beat rounding, and an element that stays 0 must not divide 0 by 0. */
  bool is_wide = t->dtype == SW_F64;
  sw_value rtol = as_tolerance(t->rtol, t->dtype, 4 * (is_wide ? DBL_EPSILON : FLT_EPSILON));
  sw_value atol = as_tolerance(t->atol, t->dtype, is_wide ? DBL_MIN : FLT_MIN);
  sw_value y = swi_reshape(y0, SW_INTS(n)), rows = SWI_NOTHING;
  swi_ode ode = {.method = t->method,
                 .max_steps = t->max_steps,
                 .has_fixed_times = sw_kind_of(t->times) != SW_KIND_TRACED,
                 .times = swi_reshape(times, SW_INTS(sw_count(t->times))),
                 .rtol = rtol,
                 .atol =
                     sw_rank(atol) ? swi_reshape(atol, SW_INTS(n)) : swi_insert_axis(atol, 0, n),
                 .start = swi_view(&y, 1)};
  const swi_closed *flat = swi_closed_of(swi_trace_flat(2, (sw_value[]){rtol, y}, 1, bind_flat, t));
  if (!flat) return swi_poison();
  sw_value f = swi_closed_new(swi_simplify(flat->graph, NULL), flat->captures, NULL);
  SWI_NEED(sw_check(f));
  SWI_NEED(swi_ode_define(&ode, f));
  SWI_NEED(swi_ode_find_jumps(&ode));
  sw_value last = swi_index_axis(ode.times, 0, swi_convert(sw_int(sw_count(t->times) - 1), SW_I64));
  y = swi_showing_switches(y, f, (sw_value[]){last, y});
  SWI_NEED(swi_ode_solve(&ode, &rows));
  return swi_reshape(rows, sw_shape(like_rows));
}

static void bind_solution(void *task, const sw_value *unused, sw_value *out) {
  (void)unused;
  *out = solve(task);
}

/* Tracing the function */

/* Whether two shapes differ only in axes of size 1, as a vector and a column do. */
static bool same_but_for_ones(sw_ints a, sw_ints b) {
  for (int i = 0, j = 0;; i++, j++) {
    while (i < a.count && a.items[i] == 1) i++;
    while (j < b.count && b.items[j] == 1) j++;
    if (i == a.count || j == b.count) return i == a.count && j == b.count;
    if (a.items[i] != b.items[j]) return false;
  }
}

static sw_value resume(swi_task *task, sw_value f);

static sw_value trace_function(ode_task *t) {
  sw_value y = sw_abstract(t->dtype, sw_shape(t->y0));
  return swi_task_trace(&t->task, 0, SW_LIST(sw_abstract(t->dtype, SW_NONE), y), y, resume);
}

static sw_value resume(swi_task *task, sw_value f) {
  ode_task *t = (ode_task *)task;
  sw_value slope = swi_output_tree(swi_closed_of(f)), rows = SWI_NOTHING;
  SWI_NEED(sw_check(slope));
  if (sw_kind_of(slope) != SW_KIND_ABSTRACT || !same_but_for_ones(sw_shape(slope), sw_shape(t->y0)))
    return swi_invalid("`f` must give an array with the shape of `y0`, which is %s, not %s",
                       swi_value_name(t->y0).text, swi_value_name(slope).text);
  if (t->dtype == SW_F32 && sw_dtype_of(slope) == SW_F64) {
    t->dtype = SW_F64;
    return trace_function(t);
  }
  t->f = swi_without_fault_checks(f);
  SWI_NEED(sw_check(t->f));
  (void)swi_stage(1, bind_solution, t, &rows);
  return rows;
}

/* The arguments */

/* Refuses the wrong values of a tolerance that is known, and says whether one of them is 0. */
static sw_status check_tolerance(const char *name, sw_value tolerance, bool *has_zero) {
  *has_zero = false;
  if (sw_kind_of(tolerance) == SW_KIND_TRACED) return SW_OK;
  const void *elements = swi_known_elements(name, tolerance);
  if (!elements) return swi_failure();
  const swi_type *type = swi_type_of(tolerance);
  for (int64_t i = 0; i < swi_element_count(type); i++) {
    double value = swi_element_at(elements, type->dtype, i);
    if (!isfinite(value) || value < 0)
      return swi_refuse("`%s` must be finite and not negative, but has %g", name, value);
    *has_zero |= value == 0;
  }
  return SW_OK;
}

static sw_status check_arguments(const ode_task *t) {
  const char *const names[] = {"y0", "times", "rtol", "atol"};
  const sw_value arrays[] = {t->y0, t->times, t->rtol, t->atol};
  for (int i = 0; i < SWI_COUNT_OF(arrays); i++)
    if (!swi_operand_of(arrays[i])) return swi_add_context("`%s`", names[i]);
  if (sw_rank(t->times) > 1 || sw_count(t->times) == 0)
    return swi_refuse("`times` must be a vector of at least one time, not %s",
                      swi_value_name(t->times).text);
  if (t->method != SW_ODE_EXPLICIT && t->method != SW_ODE_STIFF)
    return swi_refuse("there is no method %d", (int)t->method);
  if (t->max_steps < 1)
    return swi_refuse("`max_steps` must be at least 1, but is %" PRId64, t->max_steps);
  if (sw_rank(t->rtol) > 0)
    return swi_refuse("`rtol` must be a scalar, not %s", swi_value_name(t->rtol).text);
  if (sw_rank(t->atol) > 0 && !same_but_for_ones(sw_shape(t->atol), sw_shape(t->y0)))
    return swi_refuse("`atol` must be a scalar or have the shape of `y0`, which is %s, not %s",
                      swi_value_name(t->y0).text, swi_value_name(t->atol).text);
  bool no_rtol = false, no_atol = false;
  SWI_TRY(check_tolerance("rtol", t->rtol, &no_rtol));
  SWI_TRY(check_tolerance("atol", t->atol, &no_atol));
  return no_rtol && no_atol ? swi_refuse("`rtol` and `atol` must not both be 0") : SW_OK;
}

static sw_value or_default(sw_value tolerance) {
  return swi_is_omitted(tolerance) ? sw_real(default_tolerance) : tolerance;
}

static sw_value ode_begin(ode_task given) {
  SWI_NEED(check_arguments(&given));
  sw_value handle;
  ode_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  given.task = t->task;
  *t = given;
  sw_value *const arrays[] = {&t->y0, &t->times, &t->rtol, &t->atol};
  for (int i = 0; i < SWI_COUNT_OF(arrays); i++) {
    *arrays[i] = swi_task_hold(&t->task, *arrays[i]);
    SWI_NEED(sw_check(*arrays[i]));
  }
  SWI_NEED(swi_promotion_target(SWI_TO_FLOAT, 2, (sw_value[]){t->y0, t->times}, &t->dtype));
  return swi_task_start(handle, trace_function(t));
}

sw_task sw_ode_begin(sw_value y0, sw_value times, sw_ode_method method, sw_value rtol,
                     sw_value atol, int64_t max_steps) {
  return SWI_BEGIN("ode", ode_begin((ode_task){.y0 = y0,
                                               .times = times,
                                               .rtol = or_default(rtol),
                                               .atol = or_default(atol),
                                               .method = method,
                                               .max_steps = max_steps}));
}

sw_value(sw_ode)(sw_fn f, sw_value y0, sw_value times, sw_ode_method method, sw_value rtol,
                 sw_value atol, int64_t max_steps) {
  return sw_task_run(sw_ode_begin(y0, times, method, rtol, atol, max_steps), 1, &f);
}
