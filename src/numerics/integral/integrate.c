/* Integrals, as calls whose derivatives are integrals too.
 *
 * The tangent is the integral of the integrand's tangent, and its transpose the integral of the
 * transposed integrand. Each chooses its own panels, since a derivative may be rough where the
 * integrand is smooth. So in general an integrand maps a scalar to several arrays. */
#include <swage/integrate.h>

#include "numerics/integral/quadrature.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "transform/jvp/rules.h"
#include "transform/transpose/rules.h"
#include "transform/transpose/transpose.h"

enum { LOWER, UPPER, PARAMETERS };

static sw_status bind_integral(sw_value f, swi_tolerances within, const sw_value *bounds,
                               sw_value *out);

static swi_problem problem_of(const swi_params *call, const sw_value *in) {
  return swi_problem_of(swi_callee_of(call).data, in + PARAMETERS);
}

static sw_status body_integral(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  swi_problem problem = swi_problem_of(data, in + PARAMETERS);
  return swi_quadrature(&problem, in[LOWER], in[UPPER], out);
}

/* Tangents.
 *
 * By Leibniz's rule, a bound b that moves adds f(b) db. Where f(b) is not finite, as for
 * 1 / sqrt(b - x), the points move with the bound instead. Their velocity v(x) is db at b, and
 * falls linearly to 0 at the other bound, which adds (f v)' to the integrand. */

typedef struct {
  const swi_jvp *d;
  swi_problem problem;
  sw_value drags[PARAMETERS]; /* per bound that moves: whether the points move with it */
} tangent;

/* `value` times a scalar that may have another dtype. */
static sw_value scaled_by(sw_value value, sw_value scalar) {
  return swi_scale(value, swi_convert(scalar, sw_dtype_of(value)));
}

static sw_status add_boundary_term(tangent *t, int side, sw_value *d_out) {
  const swi_jvp *d = t->d;
  sw_value bound = d->in[side], *edge = swi_new_values(d->stmt->n_out);
  const sw_value *in = swi_problem_inputs(&t->problem, bound);
  if (!edge || !in) return swi_failure();
  SWI_TRY(swi_graph_call(t->problem.f, in, edge));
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

static sw_status differentiate_integrand(const tangent *t, sw_value x, sw_value *d_out) {
  const swi_jvp *d = t->d;
  sw_value velocity = SWI_NOTHING, stretch = SWI_NOTHING, *out = swi_new_values(d->stmt->n_out);
  if (!out) return swi_failure();
  for (int side = LOWER; side <= UPPER; side++) {
    if (swi_is_zero(d->d_in[side])) continue;
    sw_value speed = sw_ifelse(t->drags[side], d->d_in[side], 0);
    sw_value slope = sw_div(1, sw_sub(d->in[side], d->in[UPPER - side]));
    sw_value share = sw_add(1, sw_mul(sw_sub(x, d->in[side]), slope));
    velocity = swi_add_tangents(velocity, swi_scale(speed, share));
    stretch = swi_add_tangents(stretch, swi_scale(speed, slope));
  }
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

static sw_status jvp_integral(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int n_out = d->stmt->n_out;
  SWI_TRY(swi_bind_primal(d, out));
  tangent t = {.d = d, .problem = problem_of(d->params, d->in)};
  sw_value *inside = swi_new_values(n_out);
  if (!inside) return swi_failure();
  SWI_TRY(swi_silence_problem(&t.problem));
  for (int side = LOWER; side <= UPPER; side++)
    if (!swi_is_zero(d->d_in[side])) SWI_TRY(add_boundary_term(&t, side, d_out));
  SWI_TRY(bind_integral(swi_trace_flat(1, &d->in[LOWER], n_out, bind_tangent, &t), t.problem.within,
                        d->in, inside));
  for (int i = 0; i < n_out; i++)
    d_out[i] = swi_fail_with(out[i], swi_add_tangents(d_out[i], inside[i]),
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

static sw_status transpose_integral(const swi_transposition *t, sw_value *sums) {
  transposition tr = {.t = t, .problem = problem_of(t->params, t->in)};
  int count = tr.problem.parameters.count;
  tr.linear = swi_new_flags(count);
  sw_value *parts = swi_new_values(count);
  if (!tr.linear || !parts) return swi_failure();
  for (int i = 0; i < count; i++) tr.linear[i] = swi_is_linear(t, PARAMETERS + i);
  tr.n_linear = swi_count_flags(count, tr.linear);
  SWI_TRY(bind_integral(swi_trace_flat(1, &t->in[LOWER], tr.n_linear, bind_transposed, &tr),
                        tr.problem.within, t->in, parts));
  for (int i = 0; i < count; i++)
    if (tr.linear[i]) sums[PARAMETERS + i] = swi_add_tangents(sums[PARAMETERS + i], *parts++);
  return swi_check_values(count, sums + PARAMETERS);
}

static sw_status bind_integral(sw_value f, swi_tolerances within, const sw_value *bounds,
                               sw_value *out) {
  static const swi_call_rules rules = {
      .body = body_integral, .jvp = jvp_integral, .transpose = transpose_integral};
  return swi_bind_problem("integral", &rules, f, within, swi_view(bounds, PARAMETERS), out);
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
  SWI_NEED(bind_integral(f, within, bounds, &integral));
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
