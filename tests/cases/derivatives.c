/* The laws of derivatives. With J the Jacobian of a case and H the Hessian of a scalar made from
 * its results: J v and H v match finite differences, <J v, u> = <v, J' u>, and H' v = H v. The
 * derivative of H v, which is of the third order, matches finite differences too. */
#include "cases/runner.h"

/* A case as a function from the operands that have a derivative to its float results. */
typedef struct {
  const test_case *c;
  sw_value operands; /* all of them */
  sw_value weights;  /* u: one per float result */
} problem;

enum { OPERANDS, DIRECTION, WEIGHTS };
enum { FORWARD, REVERSE, FORWARD_OVER_REVERSE, REVERSE_OVER_REVERSE };

static bool varies(const test_case *c, int operand) {
  return swi_is_float(c->in[operand].dtype) && !(c->fixed >> operand & 1);
}

static sw_value varying(const test_case *c, sw_value operands) {
  sw_value x[MAX_OPERANDS];
  int count = 0;
  for (int i = 0; i < c->n_in; i++)
    if (varies(c, i)) x[count++] = sw_at(operands, i);
  return sw_list(count, x, NULL);
}

static sw_value float_results(sw_value x, void *data) {
  const problem *p = data;
  sw_value values[MAX_OPERANDS];
  int count = 0;
  for (int i = 0; i < p->c->n_in; i++)
    values[i] = varies(p->c, i) ? sw_at(x, count++) : sw_at(p->operands, i);
  sw_value results = case_apply(p->c, sw_list(p->c->n_in, values, NULL));
  count = 0;
  for (int i = 0; i < p->c->n_out; i++)
    if (swi_is_float(p->c->expected[i].dtype)) values[count++] = sw_at(results, i);
  return sw_list(count, values, NULL);
}

/* Quadratic in the results, so that a linear primitive has a Hessian too. */
static sw_value objective(sw_value x, void *data) {
  const problem *p = data;
  sw_value y = float_results(x, data), total = sw_real(0);
  if (swi_failed(y)) return y;
  for (int i = 0; i < sw_length(y); i++) {
    sw_value terms = sw_mul(sw_add(sw_at(y, i), sw_at(p->weights, i)), sw_at(y, i));
    swi_axes all = swi_axis_range(sw_rank(terms));
    total = sw_add(total, swi_over_axes(SWI_SUM, terms, swi_ints(&all)));
  }
  return total;
}

/* Fixed values within (-2, 2), with the type of `like`. */
static sw_value arbitrary(tensor like, int salt) {
  tensor t = zeros(like.dtype, like.shape);
  for (int64_t i = 0; i < t.count; i++)
    t.items[i] = ((i * i * 7 + i * 3 + salt * 11) % 29 - 14.5) / 8;
  return to_array(t);
}

static sw_value argument(const trial *t) {
  const test_case *c = t->c;
  sw_value v[MAX_OPERANDS], u[MAX_OPERANDS];
  int n_v = 0, n_u = 0;
  for (int i = 0; i < c->n_in; i++)
    if (varies(c, i)) v[n_v++] = arbitrary(c->in[i], i);
  for (int i = 0; i < c->n_out; i++)
    if (swi_is_float(c->expected[i].dtype)) u[n_u++] = arbitrary(c->expected[i], MAX_OPERANDS + i);
  return SW_LIST(case_operands(c), sw_list(n_v, v, NULL), sw_list(n_u, u, NULL));
}

static sw_value run(sw_value arguments, void *data) {
  const trial *t = data;
  problem p = {t->c, sw_at(arguments, OPERANDS), sw_at(arguments, WEIGHTS)};
  sw_value x = varying(t->c, p.operands), v = sw_at(arguments, DIRECTION);
  sw_fn f = sw_closure(float_results, &p), gradient = sw_grad(sw_closure(objective, &p));
  return SW_LIST(sw_call(sw_pushforward(f, x), v), sw_call(sw_pullback(f, x), p.weights),
                 sw_call(sw_pushforward(gradient, x), v), sw_call(sw_pullback(gradient, x), v));
}

static bool has_dtype(int count, const tensor *tensors, unsigned set) {
  for (int i = 0; i < count; i++)
    if (swi_dtype_in(tensors[i].dtype, set)) return true;
  return false;
}

static bool is_coarse(const test_case *c) {
  return has_dtype(c->n_in, c->in, 1U << SW_F32) || has_dtype(c->n_out, c->expected, 1U << SW_F32);
}

/* The derivative of `f` at `x` along `v`, by central differences of fourth order. Returns how far
 * those of second order are from them, relative to the steepest slope; NaN if `f` fails. */
static number differences(sw_fn f, sw_value x, sw_value v, double step, tensor *slopes) {
  static const double offsets[] = {-2, -1, 1, 2};
  sw_value y[SWI_COUNT_OF(offsets)], moved[MAX_OPERANDS];
  for (int k = 0; k < SWI_COUNT_OF(offsets); k++) {
    for (int i = 0; i < sw_length(x); i++)
      moved[i] = sw_add(sw_at(x, i), sw_mul(sw_at(v, i), offsets[k] * step));
    y[k] = sw_call(f, sw_list(sw_length(x), moved, NULL));
    if (swi_failed(y[k])) return NAN;
  }
  number gap = 0, steepest = 1;
  for (int i = 0; i < sw_length(y[0]); i++) {
    tensor at_offset[SWI_COUNT_OF(offsets)];
    for (int k = 0; k < SWI_COUNT_OF(offsets); k++) at_offset[k] = to_tensor(sw_at(y[k], i));
    slopes[i] = zeros(at_offset[0].dtype, at_offset[0].shape);
    for (int64_t j = 0; j < slopes[i].count; j++) {
      number near = (at_offset[2].items[j] - at_offset[1].items[j]) / (2 * step);
      number far = (at_offset[3].items[j] - at_offset[0].items[j]) / (4 * step);
      slopes[i].items[j] = near + (near - far) / 3;
      gap = fmaxl(gap, fabsl(near - far));
      steepest = fmaxl(steepest, fabsl(near));
    }
  }
  return gap / steepest;
}

/* The first step stays short of the kinks between sampled values. It shrinks where a random program
 * bends sharply, or has a kink close by. */
static bool differentiate(const trial *t, sw_fn f, sw_value x, sw_value v, tensor *slopes) {
  number gap = differences(f, x, v, is_coarse(t->c) ? 0x1p-10 : 0x1p-16, slopes);
  for (int exponent = -19; exponent >= -28 && gap > 1e-7 && !is_coarse(t->c); exponent -= 3)
    gap = differences(f, x, v, ldexp(1, exponent), slopes);
  return !isnan(gap) || complain(t, "near the operands: %s", sw_last_error());
}

static bool matches(const trial *t, const char *what, sw_value got, const tensor *slopes,
                    double relative) {
  tolerance allowed = {is_coarse(t->c) ? 2e-2 : relative, 1, false};
  for (int i = 0; i < sw_length(got); i++)
    for (int64_t j = 0; j < slopes[i].count; j++)
      allowed.floor = fmax(allowed.floor, (double)fabsl(slopes[i].items[j]));
  for (int i = 0; i < sw_length(got); i++)
    if (!agrees(t, what, sw_at(got, i), slopes[i], allowed)) return false;
  return true;
}

/* Adds the magnitudes of the terms to *size. */
static number inner_product(sw_value a, sw_value b, number *size) {
  number total = 0;
  for (int i = 0; i < sw_length(a); i++) {
    tensor x = to_tensor(sw_at(a, i)), y = to_tensor(sw_at(b, i));
    if (x.dtype != y.dtype || !swi_ints_equal(x.shape, y.shape)) return NAN;
    for (int64_t j = 0; j < x.count; j++) {
      total += x.items[j] * y.items[j];
      *size += fabsl(x.items[j] * y.items[j]);
    }
  }
  return total;
}

typedef struct {
  sw_fn gradient;
  sw_value direction;
} curvature;

static sw_value hessian_times_direction(sw_value x, void *data) {
  const curvature *c = data;
  return sw_call(sw_pushforward(c->gradient, x), c->direction);
}

/* Reverse over forward over reverse, as in the gradient of a Laplace approximation. The rules are
 * the same for every target, so one target is enough. */
static bool third_order_holds(const trial *t, sw_fn gradient, sw_value x, sw_value v) {
  if (!is_eager(t->target) || t->target->on_device || is_coarse(t->c)) return true;
  sw_fn along = sw_closure(hessian_times_direction, &(curvature){gradient, v});
  tensor slopes[MAX_OPERANDS];
  return differentiate(t, along, x, v, slopes) &&
         matches(t, "the third derivative", sw_call(sw_pullback(along, x), v), slopes, 1e-4);
}

static bool holds(const trial *t, sw_value result) {
  sw_value arguments = argument(t), v = sw_at(arguments, DIRECTION);
  problem p = {t->c, sw_at(arguments, OPERANDS), sw_at(arguments, WEIGHTS)};
  sw_value x = varying(t->c, p.operands);
  tensor slopes[MAX_OPERANDS];
  if (!differentiate(t, sw_closure(float_results, &p), x, v, slopes) ||
      !matches(t, "J v", sw_at(result, FORWARD), slopes, 1e-7))
    return false;

  number size = 1, forward = inner_product(p.weights, sw_at(result, FORWARD), &size);
  number reverse = inner_product(v, sw_at(result, REVERSE), &size);
  if (!(fabsl(forward - reverse) <= (is_coarse(t->c) ? 1e-5 : 1e-12) * size))
    return complain(t, "<J v, u> is %.15Lg, but <v, J' u> is %.15Lg", forward, reverse);

  sw_fn gradient = sw_grad(sw_closure(objective, &p));
  return differentiate(t, gradient, x, v, slopes) &&
         matches(t, "H v, forward over reverse", sw_at(result, FORWARD_OVER_REVERSE), slopes,
                 1e-7) &&
         matches(t, "H v, reverse over reverse", sw_at(result, REVERSE_OVER_REVERSE), slopes,
                 1e-7) &&
         third_order_holds(t, gradient, x, v);
}

static bool applies(const trial *t) {
  bool any_varies = false;
  for (int i = 0; i < t->c->n_in; i++) any_varies |= varies(t->c, i);
  return obeys_laws(t) && any_varies && has_dtype(t->c->n_out, t->c->expected, SWI_FLOATS);
}

const property derivative_laws = {"derivatives", applies, argument, run, holds};
