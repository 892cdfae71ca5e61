/* Roots, as calls whose derivatives are implicit.
 *
 * If f(x, p) = 0, then dx = -(df/dx)^-1 (df/dp) dp. That is ordinary statements in the root x, so
 * every order and mode follows, and no derivative meets the search. */
#include "numerics/root/root.h"

#include <inttypes.h>
#include <math.h>

#include <swage/roots.h>

#include "numerics/root/search.h"
#include "numerics/switches.h"
#include "ops/arguments.h"
#include "ops/matrices.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/task.h"
#include "transform/jvp/rules.h"

enum { START, LOWER, UPPER, PARAMETERS };

static swi_search search_of(sw_value data, const sw_value *in) {
  return (swi_search){swi_problem_of(data, in + PARAMETERS), in[START], in[LOWER], in[UPPER]};
}

static sw_value is_found(const sw_value *outcome) {
  return sw_eq(outcome[SWI_SEARCH_STATUS], SWI_ROOT_FOUND);
}

static sw_status explain(const sw_value *outcome, swi_values operands) {
  static const char *const reasons[] = {
      [SWI_NO_SIGN_CHANGE] = "finds no root: `f` does not change its sign between the bounds",
      [SWI_DISCONTINUITY] = "finds no root: `f` changes its sign at a pole or a jump, near {}",
      [SWI_NO_DESCENT] =
          "finds no root: near {}, `f` is not finite or no step brings it nearer to 0",
      [SWI_OUT_OF_TRIALS] = "finds no root in the trials that it may take, and stops near {}",
      [SWI_ASYMPTOTE] = "finds no root: near {}, `f` only rounds to 0"};
  sw_value point = outcome[SWI_SEARCH_POINT];
  SWI_TRY(sw_check(point));
  /* Of several unknowns, a message shows the first. */
  if (sw_rank(point) > 0) point = swi_remove_axis(swi_slice_axis(point, 0, 0, 1), 0);
  for (int status = 0; status < SWI_COUNT_OF(reasons); status++)
    if (reasons[status])
      SWI_TRY(swi_explain_failure(sw_eq(outcome[SWI_SEARCH_STATUS], status), operands, point,
                                  reasons[status]));
  return SW_OK;
}

/* The one place where a search that failed becomes NaN. */
static sw_status conclude(const sw_value *outcome, swi_values operands, sw_value *out) {
  if (swi_current.checks) SWI_TRY(explain(outcome, operands));
  *out = sw_ifelse(is_found(outcome), outcome[SWI_SEARCH_POINT], NAN);
  return sw_check(*out);
}

static sw_status body_root(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  swi_search search = search_of(data, in);
  sw_value outcome[SWI_SEARCH_RESULTS];
  SWI_TRY(swi_search_by_newton(&search, outcome));
  SWI_TRY(swi_reject_asymptote(&search, swi_zeros(swi_scalar_type(SW_BOOL)), outcome));
  return conclude(outcome, swi_view(in, n_in), out);
}

typedef struct {
  swi_search search;
  sw_value outcome[SWI_SEARCH_RESULTS];
} first_attempt;

static void keep_or_retry(void *context, bool found, sw_value *out) {
  const first_attempt *first = context;
  sw_status status = found ? swi_store(out, swi_view(first->outcome, SWI_SEARCH_RESULTS))
                           : swi_search_by_newton(&first->search, out);
  if (status != SW_OK) swi_poison_all(SWI_SEARCH_RESULTS, out);
}

/* If both searches fail, the one in the bracket may say more about why. */
static void blame_bracket(const sw_value *bracket, sw_value *outcome) {
  sw_value says_more = sw_or(sw_eq(bracket[SWI_SEARCH_STATUS], SWI_NO_SIGN_CHANGE),
                             sw_eq(bracket[SWI_SEARCH_STATUS], SWI_DISCONTINUITY));
  says_more = sw_and(says_more, sw_not(is_found(outcome)));
  for (int i = 0; i < SWI_SEARCH_RESULTS; i++)
    outcome[i] = sw_ifelse(says_more, bracket[i], outcome[i]);
}

/* Bounds that prove to be no bracket may still hold a root, such as a double one. */
static sw_status body_bracketed_root(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  first_attempt first = {.search = search_of(data, in)};
  sw_value outcome[SWI_SEARCH_RESULTS];
  SWI_TRY(swi_search_bracket(&first.search, first.outcome));
  SWI_TRY(swi_if(is_found(first.outcome), SWI_SEARCH_RESULTS, keep_or_retry, &first, outcome));
  sw_value x = first.outcome[SWI_SEARCH_POINT];
  sw_value is_inside = sw_and(sw_gt(x, in[LOWER]), sw_lt(x, in[UPPER]));
  SWI_TRY(swi_reject_asymptote(&first.search, sw_and(is_found(first.outcome), is_inside), outcome));
  if (swi_current.checks) blame_bracket(first.outcome, outcome);
  return conclude(outcome, swi_view(in, n_in), out);
}

static sw_status jvp_root(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  swi_problem problem = swi_problem_of(swi_callee_of(d->params).data, d->in + PARAMETERS);
  SWI_TRY(swi_silence_problem(&problem));
  sw_value residual, change, jacobian;
  SWI_TRY(swi_problem_jvp(&problem, d->split, *out, SWI_NOTHING, d->d_in + PARAMETERS, &residual,
                          &change));
  if (swi_is_zero(change)) return SW_OK;
  SWI_TRY(swi_linearize_equations(&problem, *out, &residual, &jacobian));
  /* Where there is no root, any regular matrix keeps a tangent of zero at zero. */
  if (sw_rank(jacobian) == 2)
    jacobian = sw_ifelse(swi_any(sw_is_nan(*out)), swi_identity_like(jacobian), jacobian);
  *d_out = swi_fail_with(*out, sw_negate(swi_solve_linearized(jacobian, change)),
                         swi_view(d->d_in + PARAMETERS, problem.parameters.count));
  return sw_check(*d_out);
}

static sw_status body_known_root(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)data, (void)n_in;
  *out = in[START];
  return SW_OK;
}

sw_value swi_known_root(sw_value f, sw_value x) {
  static const swi_call_rules rules = {.body = body_known_root, .jvp = jvp_root};
  sw_value root = SWI_NOTHING;
  SWI_NEED(swi_bind_problem("known_root", &rules, f, (swi_tolerances){0, 0},
                            swi_view((sw_value[]){x, x, x}, PARAMETERS), &root));
  return root;
}

/* An operand with the type of the unknowns. */
static sw_value as_unknowns(sw_value x, sw_dtype dtype, sw_ints shape) {
  x = swi_convert(x, dtype);
  return sw_rank(x) == 0 ? swi_broadcast(x, shape, SW_NONE) : swi_reshape(x, shape);
}

static sw_value bind_root(sw_value f, sw_dtype dtype, sw_value operands, swi_tolerances within) {
  static const swi_call_rules rules[] = {{.body = body_root, .jvp = jvp_root},
                                         {.body = body_bracketed_root, .jvp = jvp_root}};
  const sw_value *given = swi_as_list(operands)->items;
  const swi_type *equations = swi_held_graph(f)->outputs.items[0]->type;
  int64_t n = sw_count(given[START]);
  if (swi_element_count(equations) != n || equations->dtype == SW_BOOL)
    return swi_invalid("`f` must give as many numbers as `start` has, %" PRId64 ", but gives %s", n,
                       swi_type_name(equations).text);
  if (n == 0) return swi_convert(given[START], dtype);

  sw_value in[PARAMETERS], root = SWI_NOTHING;
  for (int i = 0; i < PARAMETERS; i++) in[i] = as_unknowns(given[i], dtype, (sw_ints){n > 1, &n});
  bool may_bracket =
      n == 1 && !isinf(swi_literal_value(given[LOWER])) && !isinf(swi_literal_value(given[UPPER]));
  f = swi_prepare_function(f, in[START]);
  in[START] = swi_showing_switches(in[START], f, &in[START]);
  SWI_NEED(
      swi_bind_problem("root", &rules[may_bracket], f, within, swi_view(in, PARAMETERS), &root));
  return swi_reshape(root, sw_shape(given[START]));
}

static sw_status require_bound(const char *name, sw_value bound, sw_value start) {
  const swi_type *type = swi_type_of(bound);
  if (!type) return swi_add_context("`%s`", name);
  bool is_single = swi_element_count(type) == 1 && sw_count(start) == 1;
  if (type->rank == 0 || is_single || swi_same_shape(type, swi_type_of(start))) return SW_OK;
  return swi_refuse("`%s` must be a scalar or have the shape of `start`, %s, but is %s", name,
                    swi_value_name(start).text, swi_value_name(bound).text);
}

static sw_value root_begin(sw_value start, sw_value lower, sw_value upper, swi_tolerances within) {
  if (!swi_type_of(start)) return swi_poison();
  if (swi_is_omitted(lower)) lower = SW_VALUE(-HUGE_VAL);
  if (swi_is_omitted(upper)) upper = SW_VALUE(HUGE_VAL);
  SWI_NEED(require_bound("lower", lower, start));
  SWI_NEED(require_bound("upper", upper, start));
  return swi_problem_begin(SW_LIST(start, lower, upper), sw_shape(start), within, bind_root);
}

sw_task sw_root_begin(sw_value start, sw_value lower, sw_value upper, double rtol, double atol) {
  return SWI_BEGIN("root", root_begin(start, lower, upper, (swi_tolerances){rtol, atol}));
}

sw_value(sw_root)(sw_fn f, sw_value start, sw_value lower, sw_value upper, double rtol,
                  double atol) {
  return sw_task_run(sw_root_begin(start, lower, upper, rtol, atol), 1, &f);
}
