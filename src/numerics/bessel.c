/* The modified Bessel functions I and K, of any real order nu.
 *
 * Their integrands are entire and fall off fast, so the trapezoidal rule converges geometrically
 * (Trefethen and Weideman, "The exponentially convergent trapezoidal rule", 2014). Unlike
 * recurrences in the order, it is smooth in nu, and its cost does not grow with it. The paths go
 * through the saddle point t = asinh(nu / x), as in Gil, Segura and Temme, "Numerical Methods for
 * Special Functions" (2007), chapter 5. With r = sqrt(x^2 + nu^2), the integrand of K is
 * exp(nu t - r) there, and its width is 1 / sqrt(r). That factor is left to array code. */
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/elementary.h>

#include "numerics/series.h"
#include "ops/elementwise.h"
#include "runtime/control.h"
#include "transform/pointwise.h"

static const double pi = 3.14159265358979323846;
/* Below this order, the integrand of K may be flat for a long way, with no peak to speak of. */
static const double least_peaked_order = 0.5;
/* From this r on, the part of I that its integral leaves out, about exp(-2 r), does not show. */
static const double least_integrated_radius = 30;

enum { FOR_SLOPES = 1 };
/* The operands. The order is not negative. */
enum { X, NU };

/* The squares are taken in a unit that keeps them in range. */
static sw_value radius_of(sw_value x, sw_value nu) {
  sw_value unit = swi_unary(SWI_STOP_GRADIENT, sw_pmax(x, sw_abs(nu)));
  sw_value p = sw_div(x, unit), q = sw_div(nu, unit);
  return sw_ifelse(sw_eq(unit, 0), 0, sw_mul(unit, sw_sqrt(sw_add(sw_mul(p, p), sw_mul(q, q)))));
}

/* The trapezoidal rule */

/* A value of an integrand that is about 1 at 0, and a bound on its size that falls from there. */
typedef struct {
  sw_value value, envelope;
} node;

typedef struct {
  node (*integrand)(const sw_value *in, sw_value radius, sw_value t);
  const sw_value *in;
  sw_value radius, step;
  double negligible;
} quadrature;

enum { POSITION, SUM, ENVELOPE, CARRIED };

/* A flat K at the least x takes 3800 nodes. Only a peak that rounding has erased takes more. */
static void has_more_nodes(void *context, const sw_value *in, sw_value *out) {
  enum { MOST_NODES = 4000 };
  const quadrature *q = context;
  *out = sw_and(sw_gt(in[ENVELOPE], q->negligible), sw_lt(in[POSITION], MOST_NODES));
}

static void add_node(void *context, const sw_value *in, sw_value *out) {
  const quadrature *q = context;
  node n = q->integrand(q->in, q->radius, sw_mul(in[POSITION], q->step));
  out[POSITION] = sw_add(in[POSITION], 1);
  out[SUM] = sw_add(in[SUM], n.value);
  out[ENVELOPE] = n.envelope;
}

/* From 0 to Inf. The step leaves an error of 1e-17, in third derivatives too. */
static sw_value integrate(quadrature q, bool slopes) {
  q.radius = radius_of(q.in[X], q.in[NU]);
  q.step = swi_unary(SWI_STOP_GRADIENT, sw_mul(sw_rsqrt(sw_add(q.radius, 10)), 0.62));
  q.negligible = slopes ? 1e-23 : 1e-16;
  sw_value end[CARRIED];
  const sw_value start[] = {swi_full_like(q.step, 0.5), swi_full_like(q.step, 0),
                            swi_full_like(q.step, 1)};
  SWI_NEED(swi_while(CARRIED, start, has_more_nodes, add_node, &q, end));
  return sw_mul(end[SUM], q.step);
}

/* K */

/* DLMF 10.32.9: exp(x) K is the integral of exp(-x (cosh(t) - 1)) cosh(nu t). */
static node flat_k_at(const sw_value *in, sw_value radius, sw_value t) {
  (void)radius;
  sw_value half = sw_sinh(sw_mul(t, 0.5));
  sw_value fall = sw_exp(sw_mul(sw_mul(sw_mul(in[X], half), half), -2));
  sw_value value = sw_mul(fall, sw_cosh(sw_mul(in[NU], t)));
  return (node){value, value};
}

static sw_value flat_k(const sw_value *in, bool slopes) {
  return integrate((quadrature){.integrand = flat_k_at, .in = in}, slopes);
}

/* The same over the whole line. At a distance t from the peak, on either side, the exponent has
 * fallen by (r - nu) (cosh(t) - 1) + nu (expm1(t) - t). */
static node peaked_k_at(const sw_value *in, sw_value radius, sw_value t) {
  sw_value up = sw_expm1(t), down = sw_div(up, sw_add(up, 1));
  sw_value gap = sw_mul(in[X], sw_div(in[X], sw_add(radius, in[NU])));
  sw_value even = sw_mul(sw_mul(gap, -0.5), sw_mul(up, down));
  sw_value right = sw_exp(sw_sub(even, sw_mul(in[NU], sw_sub(up, t))));
  sw_value left = sw_exp(sw_sub(even, sw_mul(in[NU], sw_sub(t, down))));
  sw_value mean = sw_mul(sw_add(left, right), 0.5);
  return (node){mean, mean};
}

static sw_value peaked_k(const sw_value *in, bool slopes) {
  return integrate((quadrature){.integrand = peaked_k_at, .in = in}, slopes);
}

static sw_value is_flat(sw_value nu) { return sw_lt(nu, least_peaked_order); }

static sw_value k_sum(const sw_value *in, bool slopes) {
  return swi_either(is_flat(in[NU]), flat_k, peaked_k, in, slopes);
}

static sw_value k_element(const sw_value *in, int options) {
  return swi_unless_nan(in[X], k_sum, in, options & FOR_SLOPES);
}

/* nu t - r + x, where x cancels on paper. */
static sw_value height_of_peak(sw_value x, sw_value nu) {
  sw_value mean = sw_add(sw_mul(radius_of(x, nu), 0.5), sw_mul(x, 0.5));
  return sw_mul(nu, sw_sub(sw_asinh(sw_div(nu, x)), sw_mul(sw_div(nu, mean), 0.5)));
}

/* exp(shift) times exp(x) K, for nu >= 0. The work is skipped where that is not `wanted`. */
static sw_value shifted_k(sw_value x, sw_value nu, sw_value shift, sw_value wanted) {
  static const swi_pointwise integral = {SWI_POINTWISE_RULES, "bessel_k", 2, k_element,
                                         .when_derived = FOR_SLOPES};
  sw_value in[] = {sw_ifelse(sw_and(wanted, sw_gt(x, 0)), x, NAN), nu};
  sw_value height = sw_add(sw_ifelse(is_flat(nu), 0, height_of_peak(x, nu)), shift);
  sw_value k = sw_exp(sw_add(height, sw_log(swi_apply_pointwise(&integral, 0, in))));
  return sw_ifelse(sw_eq(x, 0), INFINITY, k);
}

/* I */

/* DLMF 10.25.2: I = (x / 2)^nu / Gamma(nu + 1) times the sum of (x / 2)^2n / (n! (nu + 1)_n). */
static swi_link i_link(const sw_value *in, sw_value n) {
  sw_value quarter_square = sw_mul(sw_mul(in[X], in[X]), 0.25);
  return (swi_link){.factor = sw_div(quarter_square, sw_mul(n, sw_add(in[NU], n)))};
}

static sw_value i_series(const sw_value *in, bool slopes) {
  return sw_add(swi_sum_series((swi_chain){i_link, in, slopes}, swi_full_like(in[X], 1)), 1);
}

/* DLMF 10.32.12, along the upright line through the saddle point. */
static node i_at(const sw_value *in, sw_value radius, sw_value t) {
  sw_value half = sw_sin(sw_mul(t, 0.5));
  sw_value fall = sw_exp(sw_mul(sw_mul(sw_mul(radius, half), half), -2));
  return (node){sw_mul(fall, sw_cos(sw_mul(in[NU], sw_sub(sw_sin(t), t)))), fall};
}

static sw_value i_integral(const sw_value *in, bool slopes) {
  return sw_div(integrate((quadrature){.integrand = i_at, .in = in}, slopes), pi);
}

static sw_value has_short_series(sw_value x, sw_value nu) {
  return sw_lt(sw_add(sw_mul(x, x), sw_mul(nu, nu)),
               least_integrated_radius * least_integrated_radius);
}

static sw_value i_element(const sw_value *in, int options) {
  return swi_either(has_short_series(in[X], in[NU]), i_series, i_integral, in,
                    options & FOR_SLOPES);
}

/* I, or exp(-x) I, for nu >= 0. The power keeps the slopes of a whole order right at x = 0. */
static sw_value positive_i(sw_value x, sw_value nu, bool scaled) {
  static const swi_pointwise sums = {SWI_POINTWISE_RULES, "bessel_i", 2, i_element,
                                     .when_derived = FOR_SLOPES};
  sw_value sum = swi_apply_pointwise(&sums, 0, (sw_value[]){x, nu});
  sw_value near = sw_negate(sw_lgamma(sw_add(nu, 1)));
  sw_value far = sw_sub(sw_log(sum), height_of_peak(x, nu));
  near = sw_mul(sw_mul(sw_exp(scaled ? sw_sub(near, x) : near), sum), sw_pow(sw_mul(x, 0.5), nu));
  return sw_ifelse(has_short_series(x, nu), near, sw_exp(scaled ? far : sw_add(far, x)));
}

/* Any order */

/* Not abs(), whose slope at 0 is 0. */
static sw_value size_of(sw_value nu) { return sw_ifelse(sw_lt(nu, 0), sw_negate(nu), nu); }

/* DLMF 10.27.2. The second term is 0 at a whole order, even where K is infinite. */
static sw_value bessel_i(sw_value x, sw_value nu, bool scaled) {
  sw_value negative = sw_lt(nu, 0), size = size_of(nu);
  sw_value k = shifted_k(x, size, sw_mul(x, scaled ? -2 : -1), negative);
  sw_value reflected = sw_ifelse(negative, swi_scale(sw_mul(sw_sinpi(size), 2 / pi), k), 0);
  return sw_ifelse(sw_eq(x, INFINITY), scaled ? 0 : INFINITY,
                   sw_add(positive_i(x, size, scaled), reflected));
}

static sw_value bessel_k(sw_value x, sw_value nu, bool scaled) {
  sw_value k = shifted_k(x, size_of(nu), scaled ? sw_int(0) : sw_negate(x), sw_is_finite(nu));
  return sw_ifelse(sw_eq(x, INFINITY), 0, k);
}

typedef struct {
  sw_value (*f)(sw_value x, sw_value nu, bool scaled);
  sw_value x, nu;
  bool scaled;
} request;

static sw_value evaluate(const request *r) {
  sw_value in[] = {r->x, r->nu};
  SWI_NEED(swi_align(SWI_TO_FLOAT, SWI_FLOATS, 2, in));
  sw_value x = swi_convert(in[X], SW_F64), nu = swi_convert(in[NU], SW_F64);
  sw_value undefined = sw_exp(sw_mul(sw_add(x, nu), NAN)); /* with NaN for all its derivatives */
  sw_value valid = sw_and(sw_ge(x, 0), sw_is_finite(nu));
  return swi_convert(sw_ifelse(valid, r->f(x, nu, r->scaled), undefined), sw_dtype_of(in[X]));
}

static void bind_request(void *context, const sw_value *unused, sw_value *out) {
  (void)unused;
  *out = evaluate(context);
}

static sw_value staged(request r) {
  sw_value result = SWI_NOTHING;
  (void)swi_stage(1, bind_request, &r, &result);
  return result;
}

sw_value(sw_bessel_i)(sw_value x, sw_value nu, bool expon_scaled) {
  return SWI_OP("bessel_i", staged((request){bessel_i, x, nu, expon_scaled}));
}

sw_value(sw_bessel_k)(sw_value x, sw_value nu, bool expon_scaled) {
  return SWI_OP("bessel_k", staged((request){bessel_k, x, nu, expon_scaled}));
}
