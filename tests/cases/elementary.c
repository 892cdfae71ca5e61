/* Cases of the elementary and special functions, against libm in long double and plain series. */
#include "cases/table.h"

static number rsqrt(number x) { return 1 / sqrtl(x); }
static number plogis(number x) { return x < 0 ? expl(x) / (1 + expl(x)) : 1 / (1 + expl(-x)); }

/* By bisection on a log scale, of erf near zero and of erfc near one. */
static number erf_inv(number y) {
  number target = fabsl(y), low = 1e-320L, high = 10;
  if (!(target < 1)) return target == 1 ? y * INFINITY : NAN;
  if (y == 0) return y;
  for (int step = 0; step < 80; step++) {
    number x = sqrtl(low * high);
    bool below = target < 0.5 ? erfl(x) < target : erfcl(x) > 1 - target;
    *(below ? &low : &high) = x;
  }
  return copysignl(low, y);
}

/* The recurrence carries x to where three terms of the asymptotic series suffice. */
static number psigamma(number x, int order) {
  if (isnan(x) || x == -INFINITY) return NAN;
  if (x <= 0 && x == floorl(x)) return order % 2 ? INFINITY : NAN;
  number sum = 0, s = order + 1;
  while (x < 2000 * s) {
    number power = x;
    for (int k = 0; k < order; k++) power *= x;
    sum += 1 / power;
    x++;
  }
  sum += order ? powl(x, -order) / order : -logl(x);
  sum += powl(x, -s) / 2 + s * powl(x, -s - 1) / 12 - s * (s + 1) * (s + 2) * powl(x, -s - 3) / 720;
  return (order % 2 ? 1 : -1) * tgammal(s) * sum;
}

static number digamma(number x) { return psigamma(x, 0); }

typedef struct {
  swi_prim prim;
  number (*reference)(number x);
  double low, high;   /* where its accuracy is swept */
  double smooth[2];   /* where its derivatives are checked */
  double ulps, floor; /* see test_case */
} function;

static const function functions[] = {
    {SWI_SQRT, sqrtl, 0, 100, {0.5, 4}, 1, 0},
    {SWI_RSQRT, rsqrt, 0.01, 100, {0.5, 4}, 2, 0},
    {SWI_CBRT, cbrtl, -50, 50, {-4, -0.5}, 4, 0},
    {SWI_EXP, expl, -80, 88, {-2, 2}, 4, 0},
    {SWI_EXPM1, expm1l, -3, 3, {-2, 2}, 4, 0},
    {SWI_LOG, logl, 0.01, 4, {0.5, 4}, 4, 0},
    {SWI_LOG1P, log1pl, -0.99, 3, {-0.5, 2}, 4, 0},
    {SWI_SIN, sinl, -40, 40, {-2, 2}, 4, 0},
    {SWI_COS, cosl, -40, 40, {-2, 2}, 4, 0},
    {SWI_TAN, tanl, -10, 10, {-1, 1}, 4, 0},
    {SWI_ASIN, asinl, -1, 1, {-0.7, 0.7}, 4, 0},
    {SWI_ACOS, acosl, -1, 1, {-0.7, 0.7}, 4, 0},
    {SWI_ATAN, atanl, -20, 20, {-2, 2}, 4, 0},
    {SWI_SINH, sinhl, -10, 89, {-2, 2}, 4, 0},
    {SWI_COSH, coshl, -10, 89, {-2, 2}, 4, 0},
    {SWI_TANH, tanhl, -6, 6, {-2, 2}, 4, 0},
    {SWI_ASINH, asinhl, -20, 20, {-2, 2}, 4, 0},
    {SWI_ACOSH, acoshl, 1, 20, {1.5, 4}, 4, 0},
    {SWI_ATANH, atanhl, -0.999, 0.999, {-0.7, 0.7}, 4, 0},
    {SWI_PLOGIS, plogis, -80, 40, {-2, 2}, 4, 0},
    /* Near their negative roots these two lose relative accuracy. */
    {SWI_LGAMMA, lgammal, -4.3, 30, {0.5, 4}, 16, 1},
    {SWI_DIGAMMA, digamma, -4.3, 30, {0.5, 4}, 32, 1},
    {SWI_ERF, erfl, -5, 5, {-2, 2}, 4, 0},
    {SWI_ERFC, erfcl, -3, 9, {-2, 2}, 8, 0},
    {SWI_ERF_INV, erf_inv, -0.99999, 0.99999, {-0.7, 0.7}, 8, 0},
};

static tensor spread(sw_dtype dtype, sw_ints shape, double low, double high) {
  tensor x = zeros(dtype, shape);
  for (int64_t i = 0; i < x.count; i++)
    x.items[i] = rounded(dtype, low + (high - low) * (double)i / fmax(1, (double)x.count - 1));
  return x;
}

/* Of both signs, from the least normal number to the greatest, evenly in the logarithm. Below -100
 * the reference for the gamma family is too slow. */
static tensor magnitudes(sw_dtype dtype, swi_prim prim) {
  int widest = dtype == SW_F32 ? 125 : 1021;
  tensor x = spread(dtype, SW_INTS(240), -widest, widest + 2);
  for (int64_t i = 0; i < x.count; i++) {
    number size = rounded(dtype, exp2l(x.items[i]));
    x.items[i] = i % 2 || (prim == SWI_DIGAMMA && size > 100) ? size : -size;
  }
  return x;
}

static tensor with_edges(tensor x) {
  tensor special = edges(x.dtype), all = zeros(x.dtype, SW_INTS(special.count + x.count));
  for (int64_t i = 0; i < all.count; i++)
    all.items[i] = i < special.count ? special.items[i] : x.items[i - special.count];
  return all;
}

static test_case *function_case(const function *f, tensor x, const char *label) {
  test_case *c = add_case(f->prim, x.dtype, NULL, label);
  given(c, x);
  tensor y = expect(c, zeros(x.dtype, x.shape));
  for (int64_t i = 0; i < x.count; i++) y.items[i] = rounded(x.dtype, f->reference(x.items[i]));
  c->ulps = f->ulps;
  c->floor = f->floor;
  return c;
}

static test_case *psigamma_case(tensor x, const number *orders) {
  test_case *c = add_case(SWI_PSIGAMMA, x.dtype, NULL, "");
  given(c, x);
  given(c, tensor_from(x.dtype, x.shape, orders));
  tensor y = expect(c, zeros(x.dtype, x.shape));
  for (int64_t i = 0; i < x.count; i++)
    y.items[i] = rounded(x.dtype, psigamma(x.items[i], (int)orders[i]));
  c->ulps = 64;
  c->fixed = 2;
  return c;
}

/* Where a formula that is good elsewhere cancels. The error must stay relative. */
static void add_delicate_case(const function *f) {
  tensor x = {0};
  if (f->prim == SWI_LGAMMA) x = ROW(SW_F64, 1, 2, 1 - 0x1p-50, 1 + 0x1p-20, 2 - 0x1p-40, 2.001);
  if (f->prim == SWI_DIGAMMA) x = ROW(SW_F64, 1.46, 1.462, 1.4617);
  if (f->prim == SWI_ERF_INV) x = ROW(SW_F64, 0.999999994, -0.9999997, 1 - 0x1p-53);
  if (!x.count) return;
  test_case *c = function_case(f, x, "delicate");
  c->floor = 0;
  if (f->prim == SWI_DIGAMMA) c->ulps = 1000; /* the reference cancels too */
}

void add_elementary_cases(void) {
  for (const function *f = functions; f < functions + SWI_COUNT_OF(functions); f++) {
    EACH_DTYPE(dtype, SWI_FLOATS) {
      function_case(f, with_edges(spread(dtype, SW_INTS(83), f->low, f->high)), "edges");
      function_case(f, magnitudes(dtype, f->prim), "magnitudes");
      function_case(f, spread(dtype, SW_INTS(5), f->smooth[0], f->smooth[1]), "")->lawful = true;
    }
    add_delicate_case(f);
    function_case(f, spread(SW_F64, SW_NONE, f->smooth[0], 0), "");
    function_case(f, zeros(SW_F32, SW_INTS(0, 2)), "");
    if (f->prim == SWI_EXP || f->prim == SWI_LOG || f->prim == SWI_SQRT)
      function_case(f, ROW(SW_F64, 1e-310, -720, 709.7), "subnormals")->host_only = true;
  }

  const number orders[] = {0, 1, 2, 3, 1, 1, 2, 6, 1, 2, 1, 1};
  EACH_DTYPE(dtype, SWI_FLOATS) {
    psigamma_case(ROW(dtype, 2.5, 0.25, 0.5, 1.5, 1, 50, 12, 3, -0.25, -1.75, 1e6, NAN), orders);
    psigamma_case(ROW(dtype, 2.5, 1, 3, 4), orders)->lawful = true;
  }
  for (int order = 1; order < 5; order++) {
    tensor x = ROW(SW_F64, -9.25, -10.047, -77.25, -3, 0, -1e-20, 1e-20, 1e30, INFINITY, -INFINITY);
    psigamma_case(x, spread(SW_F64, x.shape, order, order).items);
  }
  psigamma_case(ROW(SW_F64, -9.5), orders + 1);
  psigamma_case(ROW(SW_F64, 1e4, 90, 0.75), (number[]){100, 200, 40})->ulps = 4096;
  psigamma_case(TENSOR(SW_F64, SW_NONE, 2), orders + 1);
  psigamma_case(zeros(SW_F64, SW_INTS(0)), orders);
}
