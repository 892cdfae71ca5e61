/* Integrals, as calls whose derivatives are integrals too.
 *
 * The tangent is the integral of the integrand's tangent, and its transpose the integral of the
 * transposed integrand. Each chooses its own panels, since a derivative may be rough where the
 * integrand is smooth. So in general an integrand maps a scalar to several arrays.
 *
 * Jumps that move add a sum over their sites (jumps.h). That sum is a call of the same kind, since
 * it is as linear in its function as an integral is. */
#include <swage/integrate.h>

#include "numerics/integral/jumps.h"
#include "numerics/integral/quadrature.h"
#include "ops/numerics.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

enum { LOWER, UPPER, PARAMETERS };

/* The derivatives of a function without switches have none that matter, whatever they compare. */
typedef enum { INTEGRAL, SMOOTH_INTEGRAL, SUM_OVER_SITES } functional;

/* `range` is the bounds, or the sites and their count. */
static sw_status bind_functional(functional kind, sw_value f, swi_tolerances within,
                                 const sw_value *range, sw_value *out);
static functional functional_of(const swi_params *call);

static swi_problem problem_of(const swi_params *call, const sw_value *in) {
  return swi_problem_of(swi_callee_of(call).data, in + PARAMETERS);
}

static sw_status body_integral(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  swi_problem problem = swi_problem_of(data, in + PARAMETERS);
  return swi_quadrature(&problem, in[LOWER], in[UPPER], out);
}

/* The sum over sites. Its loop carries the index of the next, and then the sums. */

typedef struct {
  swi_problem problem;
  const sw_value *range;
} summation;

static void has_sites_left(void *context, const sw_value *state, sw_value *out) {
  *out = sw_lt(*state, ((const summation *)context)->range[SWI_SITE_COUNT]);
}

static void add_site(void *context, const sw_value *state, sw_value *next) {
  const summation *s = context;
  int count = s->problem.f->outputs.count;
  const sw_value *in =
      swi_problem_inputs(&s->problem, swi_index_axis(s->range[SWI_SITES], 0, *state));
  if (!in || swi_graph_call(s->problem.f, in, next + 1) != SW_OK) swi_poison_all(count, next + 1);
  *next = sw_add(*state, 1);
  for (int i = 1; i <= count; i++) next[i] = sw_add(state[i], next[i]);
}

static sw_status body_sum(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  summation s = {swi_problem_of(data, in + PARAMETERS), in};
  const swi_nodes *results = &s.problem.f->outputs;
  sw_value *first = swi_new_values(1 + results->count), *last = swi_new_values(1 + results->count);
  if (!first || !last) return swi_failure();
  *first = swi_zeros(swi_scalar_type(SW_I32));
  for (int i = 0; i < results->count; i++) first[1 + i] = swi_zeros(results->items[i]->type);
  SWI_TRY(swi_while(1 + results->count, first, has_sites_left, add_site, &s, last));
  return swi_store(out, swi_view(last + 1, results->count));
}

/* Traces `body` on one point or site of the function of `problem`. */
static sw_value trace_like(const swi_problem *problem, int n_out, swi_body body, void *context) {
  const sw_value *x = swi_abstract_nodes(problem->f->inputs.items, 1);
  return x ? swi_trace_flat(1, x, n_out, body, context) : swi_poison();
}

/* Tangents.
 *
 * By Leibniz's rule, a bound b that moves adds f(b) db. Where f(b) is not finite, as for
 * 1 / sqrt(b - x), the points move with the bound instead.
 * Their velocity v(x) is db at b, and falls linearly to 0 at the other bound, which adds (f v)' to
 * the integrand. A jump then counts as far as it moves against the points. */

typedef struct {
  const swi_jvp *d;
  swi_problem problem;
  swi_switches switches;
  sw_value drags[PARAMETERS]; /* per bound that moves: whether the points move with it */
} tangent;

/* `value` times a scalar that may have another dtype. */
static sw_value scaled_by(sw_value value, sw_value scalar) {
  return swi_scale(value, swi_convert(scalar, sw_dtype_of(value)));
}

static swi_rough_integral as_rough(const tangent *t) {
  return (swi_rough_integral){t->problem, t->switches, t->d->in[LOWER], t->d->in[UPPER]};
}

static sw_status add_boundary_term(tangent *t, int side, sw_value *d_out) {
  const swi_jvp *d = t->d;
  sw_value bound = d->in[side], *edge = swi_new_values(d->stmt->n_out);
  const sw_value *in = swi_problem_inputs(&t->problem, bound);
  if (!edge || !in) return swi_failure();
  swi_rough_integral rough = as_rough(t);
  SWI_TRY(t->switches.count ? swi_limit_at(&rough, bound, d->in[UPPER - side], edge)
                            : swi_graph_call(t->problem.f, in, edge));
  sw_value is_finite = sw_is_finite(bound), is_regular = is_finite;
  for (int i = 0; i < d->stmt->n_out; i++)
    is_regular = sw_and(is_regular, swi_all(sw_is_finite(edge[i])));
  t->drags[side] = sw_and(is_finite, sw_not(is_regular));
  for (int i = 0; i < d->stmt->n_out; i++) {
    sw_value term = scaled_by(sw_ifelse(is_regular, edge[i], 0), d->d_in[side]);
    d_out[i] = (side == UPPER ? swi_add_tangents : swi_subtract_tangents)(d_out[i], term);
  }
  return SW_OK;
}

/* v(x), and its slope in `stretch`. Both are zeroed if no bound moves. */
static sw_value velocity_at(const tangent *t, sw_value x, sw_value *stretch) {
  const swi_jvp *d = t->d;
  sw_value velocity = *stretch = SWI_NOTHING;
  for (int side = LOWER; side <= UPPER; side++) {
    if (swi_is_zero(d->d_in[side])) continue;
    sw_value speed = sw_ifelse(t->drags[side], d->d_in[side], 0);
    sw_value slope = sw_div(1, sw_sub(d->in[side], d->in[UPPER - side]));
    sw_value share = sw_add(1, sw_mul(sw_sub(x, d->in[side]), slope));
    velocity = swi_add_tangents(velocity, swi_scale(speed, share));
    *stretch = swi_add_tangents(*stretch, swi_scale(speed, slope));
  }
  return velocity;
}

static sw_status differentiate_integrand(const tangent *t, sw_value x, sw_value *d_out) {
  const swi_jvp *d = t->d;
  sw_value stretch, velocity = velocity_at(t, x, &stretch), *out = swi_new_values(d->stmt->n_out);
  if (!out) return swi_failure();
  SWI_TRY(swi_problem_jvp(&t->problem, d->split, x, velocity, d->d_in + PARAMETERS, out, d_out));
  for (int i = 0; i < d->stmt->n_out; i++) {
    if (!swi_is_zero(stretch)) d_out[i] = swi_add_tangents(d_out[i], scaled_by(out[i], stretch));
    d_out[i] = swi_instantiate(d_out[i], d->stmt->out[i].type);
  }
  return SW_OK;
}

static void bind_tangent(void *context, const sw_value *x, sw_value *d_out) {
  const tangent *t = context;
  if (differentiate_integrand(t, *x, d_out) != SW_OK) swi_poison_all(t->d->stmt->n_out, d_out);
}

static sw_status move_jump(const tangent *t, sw_value site, sw_value *d_out) {
  const swi_jvp *d = t->d;
  swi_rough_integral rough = as_rough(t);
  swi_jump jump;
  SWI_TRY(swi_jump_at(&rough, site, &jump));
  sw_value stretch, velocity = velocity_at(t, jump.x, &stretch);
  swi_values d_in =
      SWI_JOIN(swi_view(&velocity, 1), swi_view(d->d_in + PARAMETERS, t->problem.parameters.count));
  sw_value changes = swi_gap_tangents(
      &t->switches, d->split, swi_problem_inputs(&t->problem, jump.x), d_in.items, jump.forced);
  sw_value shift = swi_scale(swi_index_axis(changes, 0, jump.cause), sw_div(-1, jump.rate));
  for (int i = 0; i < d->stmt->n_out; i++) d_out[i] = scaled_by(jump.weights.items[i], shift);
  return SW_OK;
}

static void bind_moved_jump(void *context, const sw_value *site, sw_value *d_out) {
  const tangent *t = context;
  if (move_jump(t, *site, d_out) != SW_OK) swi_poison_all(t->d->stmt->n_out, d_out);
}

/* If a jump cannot be accounted for, this makes `values` NaN. */
static sw_status add_jump_terms(tangent *t, sw_value *values, sw_value *inside) {
  const swi_jvp *d = t->d;
  int n_out = d->stmt->n_out;
  bool *moving = swi_new_flags(t->problem.f->inputs.count);
  sw_value *terms = swi_new_values(n_out), sites[SWI_SITE_RESULTS];
  if (!moving || !terms) return swi_failure();
  for (int i = 1; i < t->problem.f->inputs.count; i++)
    moving[i] = !swi_is_zero(d->d_in[PARAMETERS + i - 1]);
  swi_switches watched;
  SWI_TRY(swi_find_switches(t->problem.f, (swi_switch_query){1, moving, false}, &watched));
  if (watched.count == 0 && !t->drags[LOWER].id && !t->drags[UPPER].id) return SW_OK;

  sw_value drags = swi_zeros(swi_scalar_type(SW_BOOL));
  for (int side = LOWER; side <= UPPER; side++)
    if (t->drags[side].id) drags = sw_or(drags, t->drags[side]);
  swi_rough_integral rough = as_rough(t);
  SWI_TRY(swi_find_sites(&rough, &watched, drags, values, sites));
  sw_value site = swi_abstract_slice(sites[SWI_SITES]);
  SWI_TRY(bind_functional(SUM_OVER_SITES, swi_trace_flat(1, &site, n_out, bind_moved_jump, t),
                          t->problem.within, sites, terms));
  for (int i = 0; i < n_out; i++) {
    inside[i] = sw_add(inside[i], terms[i]);
    values[i] = swi_nan_where(sw_not(sites[SWI_SITES_ARE_COMPLETE]), values[i]);
  }
  return SW_OK;
}

static sw_status jvp_functional(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int n_out = d->stmt->n_out;
  SWI_TRY(swi_bind_primal(d, out));
  tangent t = {.d = d, .problem = problem_of(d->params, d->in)};
  sw_value *inside = swi_new_values(n_out), *values = SWI_JOIN(swi_view(out, n_out)).items;
  if (!inside || !values) return swi_failure();
  SWI_TRY(swi_silence_problem(&t.problem));
  functional kind = functional_of(d->params);
  if (kind == INTEGRAL) {
    SWI_TRY(swi_find_switches(t.problem.f, (swi_switch_query){1, NULL, true}, &t.switches));
    if (t.switches.count == 0) kind = SMOOTH_INTEGRAL;
  }
  for (int side = LOWER; side <= UPPER; side++)
    if (!swi_is_zero(d->d_in[side])) SWI_TRY(add_boundary_term(&t, side, d_out));
  SWI_TRY(bind_functional(kind, trace_like(&t.problem, n_out, bind_tangent, &t), t.problem.within,
                          d->in, inside));
  if (kind == INTEGRAL) SWI_TRY(add_jump_terms(&t, values, inside));
  for (int i = 0; i < n_out; i++)
    d_out[i] = swi_fail_with(values[i], swi_add_tangents(d_out[i], inside[i]),
                             swi_view(d->d_in, d->stmt->n_in));
  return SW_OK;
}

/* Transposition */

typedef struct {
  const swi_transposition *t;
  swi_problem problem;
  bool *linear; /* per parameter */
  int n_linear;
} transposition;

static sw_status transpose_integrand(const transposition *tr, sw_value x, sw_value *out) {
  const swi_graph *f = tr->problem.f;
  const sw_value *in = swi_problem_inputs(&tr->problem, x);
  swi_values sums = swi_blank(f->inputs.count);
  if (!in || !sums.items) return swi_failure();
  SWI_TRY(swi_transpose_graph(f, in, tr->t->ct_out, NULL, sums.items));
  swi_next(&sums, 1); /* x has none */
  return swi_store(out, swi_chosen_arrays(sums, f->inputs.items + 1, tr->linear));
}

static void bind_transposed(void *context, const sw_value *x, sw_value *out) {
  const transposition *tr = context;
  if (transpose_integrand(tr, *x, out) != SW_OK) swi_poison_all(tr->n_linear, out);
}

static sw_status transpose_functional(const swi_transposition *t, sw_value *sums) {
  transposition tr = {.t = t, .problem = problem_of(t->params, t->in)};
  int count = tr.problem.parameters.count;
  tr.linear = swi_new_flags(count);
  sw_value *parts = swi_new_values(count);
  if (!tr.linear || !parts) return swi_failure();
  for (int i = 0; i < count; i++) tr.linear[i] = swi_is_linear(t, PARAMETERS + i);
  tr.n_linear = swi_count_flags(count, tr.linear);
  SWI_TRY(bind_functional(functional_of(t->params),
                          trace_like(&tr.problem, tr.n_linear, bind_transposed, &tr),
                          tr.problem.within, t->in, parts));
  for (int i = 0; i < count; i++)
    if (tr.linear[i]) sums[PARAMETERS + i] = swi_add_tangents(sums[PARAMETERS + i], *parts++);
  return swi_check_values(count, sums + PARAMETERS);
}

#define RULES(of_value)                                                                            \
  { .body = (of_value), .jvp = jvp_functional, .transpose = transpose_functional }
static const swi_call_rules rules[] = {[INTEGRAL] = RULES(body_integral),
                                       [SMOOTH_INTEGRAL] = RULES(body_integral),
                                       [SUM_OVER_SITES] = RULES(body_sum)};

static functional functional_of(const swi_params *call) {
  return (functional)(swi_callee_of(call).rules - rules);
}

static sw_status bind_functional(functional kind, sw_value f, swi_tolerances within,
                                 const sw_value *range, sw_value *out) {
  return swi_bind_problem(kind == SUM_OVER_SITES ? "sum_over_sites" : "integral", &rules[kind], f,
                          within, swi_view(range, PARAMETERS), out);
}

/* The user's function */

static sw_value integrate(sw_value f, sw_dtype dtype, sw_value operands, swi_tolerances within) {
  const swi_type *result = swi_held_graph(f)->outputs.items[0]->type;
  if (swi_element_count(result) != 1)
    return swi_invalid("`f` must give one number for each point, but for one point gives %s",
                       swi_type_name(result).text);
  sw_value bounds[PARAMETERS], integral = SWI_NOTHING;
  for (int side = LOWER; side <= UPPER; side++)
    bounds[side] = swi_reshape(swi_convert(sw_at(operands, side), dtype), SW_NONE);
  f = swi_prepare_function(f, bounds[LOWER]);
  for (int side = LOWER; side <= UPPER; side++)
    bounds[side] = swi_showing_switches(bounds[side], f, &bounds[side]);
  SWI_NEED(bind_functional(INTEGRAL, f, within, bounds, &integral));
  return integral;
}

static sw_status require_bound(const char *name, sw_value bound) {
  const swi_type *type = swi_type_of(bound);
  if (!type) return swi_add_context("`%s`", name);
  if (swi_element_count(type) == 1) return SW_OK;
  return swi_refuse("`%s` must be one number, not %s", name, swi_value_name(bound).text);
}

static sw_value integrate_begin(sw_value lower, sw_value upper, swi_tolerances within) {
  SWI_NEED(require_bound("lower", lower));
  SWI_NEED(require_bound("upper", upper));
  return swi_problem_begin(SW_LIST(lower, upper), SW_INTS(1), within, integrate);
}

sw_task sw_integrate_begin(sw_value lower, sw_value upper, double rtol, double atol) {
  return SWI_BEGIN("integrate", integrate_begin(lower, upper, (swi_tolerances){rtol, atol}));
}

sw_value(sw_integrate)(sw_fn f, sw_value lower, sw_value upper, double rtol, double atol) {
  return sw_task_run(sw_integrate_begin(lower, upper, rtol, atol), 1, &f);
}
