/* Cases of exact elementwise primitives: arithmetic, comparisons, bits and conversions. */
#include "cases/table.h"

static number integer_power(sw_dtype dtype, number base, number exponent) {
  if (exponent < 0) return fabsl(base) != 1 ? 0 : bits_of(exponent) % 2 ? base : 1;
  uint64_t power = 1;
  for (int bit = 63; bit >= 0; bit--)
    power *= bits_of(exponent) >> bit & 1 ? power * bits_of(base) : power;
  return from_bits(dtype, power);
}

static number quotient(sw_dtype dtype, number a, number b) {
  if (swi_is_float(dtype)) return (double)a / (double)b;
  return from_bits(dtype, b == 0 ? UINT64_MAX : bits_of((a - fmodl(a, b)) / b));
}

static number minus(sw_dtype dtype, number a, number b) {
  return swi_is_float(dtype) ? (double)a - (double)b : from_bits(dtype, bits_of(a) - bits_of(b));
}

static number negated(sw_dtype dtype, number a) {
  return swi_is_float(dtype) ? -a : minus(dtype, 0, a);
}

/* One bit at a time, so that no amount is special. */
static number shifted(swi_prim prim, sw_dtype dtype, number a, number amount) {
  int width = width_of(dtype);
  uint64_t top = (uint64_t)1 << (width - 1), bits = bits_of(a) & (2 * top - 1);
  for (int step = 0; step < width && (amount < 0 || step < amount); step++)
    if (prim == SWI_SHIFT_LEFT)
      bits <<= 1;
    else
      bits = bits >> 1 | (prim == SWI_SHIFT_RIGHT_ARITHMETIC ? bits & top : 0);
  return from_bits(dtype, bits);
}

static number ones_in(sw_dtype dtype, number a) {
  number count = 0;
  for (int bit = 0; bit < width_of(dtype); bit++) count += bits_of(a) >> bit & 1;
  return count;
}

static number reference(swi_prim prim, sw_dtype dtype, number a, number b, number c) {
  bool real = swi_is_float(dtype);
  switch (prim) {
  case SWI_ADD: return plus(dtype, a, b);
  case SWI_SUB: return minus(dtype, a, b);
  case SWI_MUL: return times(dtype, a, b);
  case SWI_DIV: return quotient(dtype, a, b);
  case SWI_POW: return real ? powl(a, b) : integer_power(dtype, a, b);
  case SWI_REMAINDER: return !real && b == 0 ? a : fmodl(a, b);
  case SWI_PMAX: return larger(dtype, a, b);
  case SWI_PMIN: return smaller(dtype, a, b);
  case SWI_NEGATE: return negated(dtype, a);
  case SWI_ABS: return signbit(a) ? negated(dtype, a) : a;
  case SWI_CLAMP: return smaller(dtype, larger(dtype, a, b), c);
  case SWI_SCALE: return a == 0 || b == 0 ? 0 : times(dtype, a, b);
  case SWI_IFELSE: return a ? b : c;
  case SWI_ATAN2: return atan2l(a, b);
  case SWI_SIGN: return isnan(a) ? a : (a > 0) - (a < 0);
  case SWI_FLOOR: return floorl(a);
  case SWI_CEILING: return ceill(a);
  case SWI_ROUND_EVEN: return rintl(a);
  case SWI_ROUND_AWAY: return roundl(a);
  case SWI_AND: return from_bits(dtype, bits_of(a) & bits_of(b));
  case SWI_OR: return from_bits(dtype, bits_of(a) | bits_of(b));
  case SWI_XOR: return from_bits(dtype, bits_of(a) ^ bits_of(b));
  case SWI_NOT: return from_bits(dtype, ~bits_of(a));
  case SWI_POPCNT: return ones_in(dtype, a);
  case SWI_EQ: return a == b;
  case SWI_NE: return a != b;
  case SWI_GT: return a > b;
  case SWI_GE: return a >= b;
  case SWI_LT: return a < b;
  case SWI_LE: return a <= b;
  case SWI_IS_FINITE: return isfinite(a) != 0;
  case SWI_STOP_GRADIENT: return a;
  default: return shifted(prim, dtype, a, b);
  }
}

static test_case *exact_case(swi_prim prim, sw_dtype dtype, const char *label, const tensor *in) {
  test_case *c = add_case(prim, dtype, NULL, label);
  for (int k = 0; k < swi_prims[prim].n_operands; k++) given(c, in[k]);
  bool predicate = swi_prims[prim].cls == SWI_CLASS_PREDICATE;
  tensor y = expect(c, zeros(predicate ? SW_BOOL : dtype, in[0].shape));
  for (int64_t i = 0; i < y.count; i++) {
    number x[3] = {0};
    for (int k = 0; k < c->n_in; k++) x[k] = in[k].items[i];
    y.items[i] = rounded(y.dtype, reference(prim, dtype, x[0], x[1], x[2]));
  }
  c->ulps = prim == SWI_POW || prim == SWI_ATAN2 ? 4 : 0;
  c->signed_zeros = prim != SWI_SCALE && prim != SWI_SIGN;
  return c;
}

static sw_dtype operand_dtype(swi_prim prim, sw_dtype dtype, int operand) {
  return prim == SWI_IFELSE && operand == 0 ? SW_BOOL : dtype;
}

/* Every combination of the edge values; of the first few, for three operands. */
static void edge_case(swi_prim prim, sw_dtype dtype) {
  int n = swi_prims[prim].n_operands;
  tensor values[3], in[3];
  int64_t count = 1, stride = 1;
  for (int k = 0; k < n; k++) {
    values[k] = edges(operand_dtype(prim, dtype, k));
    if (n == 3 && values[k].count > 7) values[k].count = 7;
    count *= values[k].count;
  }
  for (int k = 0; k < n; stride *= values[k++].count) {
    in[k] = zeros(values[k].dtype, SW_INTS(count));
    for (int64_t i = 0; i < count; i++)
      in[k].items[i] = values[k].items[i / stride % values[k].count];
  }
  exact_case(prim, dtype, "edges", in);
}

static test_case *sample_case(swi_prim prim, sw_dtype dtype, sw_ints shape) {
  tensor in[3];
  for (int k = 0; k < 3; k++) in[k] = sample(operand_dtype(prim, dtype, k), shape);
  for (int64_t i = 0; i < in[0].count; i++) {
    if (prim == SWI_POW) in[0].items[i] = fabsl(in[0].items[i]) + 0.5;
    /* Away from zero, and from where a quotient is whole. */
    if (prim == SWI_DIV || prim == SWI_REMAINDER) in[1].items[i] = i % 2 ? 0.75 : -1.25;
  }
  return exact_case(prim, dtype, "", in);
}

static number converted(number x, sw_dtype from, sw_dtype to) {
  if (to == SW_BOOL) return x != 0;
  if (swi_is_float(to)) return rounded(to, x);
  if (!swi_is_float(from)) return from_bits(to, bits_of(x));
  return isnan(x) ? 0 : fminl(fmaxl(truncl(x), least(to)), greatest(to));
}

static number reinterpreted(number x, sw_dtype from, sw_dtype to) {
  swi_scalar s = {.bits = swi_is_float(from) ? 0 : bits_of(x)};
  if (from == SW_F32) s.f32 = (float)x;
  if (from == SW_F64) s.f64 = (double)x;
  if (swi_is_float(to)) return to == SW_F32 ? s.f32 : s.f64;
  return from_bits(to, s.bits);
}

static test_case *conversion_case(swi_prim prim, tensor x, sw_dtype to) {
  test_case *c = add_case(prim, x.dtype, &(swi_params){.convert = {to}}, sw_dtype_name(to));
  given(c, x);
  tensor y = expect(c, zeros(to, x.shape));
  for (int64_t i = 0; i < x.count; i++)
    y.items[i] = (prim == SWI_CONVERT ? converted : reinterpreted)(x.items[i], x.dtype, to);
  c->signed_zeros = true;
  return c;
}

static tensor values_to_convert(sw_dtype dtype) {
  if (!swi_is_float(dtype)) return edges(dtype);
  return ROW(dtype, NAN, INFINITY, -INFINITY, 0, -0.0, 0.1, -0.9, 2.7, -2.7, 127.5, 128, -129, 256,
             40000, 65536, 0x1p31, -0x1p31, 0x1p31 - 0.5, 0x1p32, 5e9, 0x1p63, -0x1p63, 1e19,
             0x1p64, 1e300);
}

static void add_conversions(void) {
  EACH_DTYPE(from, SWI_ANY) EACH_DTYPE(to, SWI_ANY) {
    conversion_case(SWI_CONVERT, values_to_convert(from), to);
    if (from == SW_BOOL || to == SW_BOOL || width_of(from) != width_of(to)) continue;
    /* NaN has many patterns, so it is no operand here. */
    tensor x = swi_is_float(from) ? ROW(from, 1, -2.5, -0.0, INFINITY) : edges(from);
    conversion_case(SWI_BITCAST, x, to)->lawful = from == SW_I32 && to == SW_U32;
  }
  /* Going through f64 would round these twice, and down. */
  conversion_case(SWI_CONVERT, ROW(SW_I64, 0x1p60L + 0x1p36L + 1), SW_F32);
  conversion_case(SWI_CONVERT, ROW(SW_U64, 0x1p63L + 0x1p39L + 1), SW_F32);
  conversion_case(SWI_CONVERT, sample(SW_F32, SW_INTS(2, 3)), SW_F64)->lawful = true;
  conversion_case(SWI_CONVERT, sample(SW_F64, SW_INTS(2, 3)), SW_F32)->lawful = true;
  conversion_case(SWI_CONVERT, sample(SW_F64, SW_NONE), SW_I32)->lawful = true;
  conversion_case(SWI_CONVERT, sample(SW_F64, SW_INTS(0)), SW_I8);
  conversion_case(SWI_BITCAST, sample(SW_F64, SW_NONE), SW_U64);
  conversion_case(SWI_BITCAST, sample(SW_F32, SW_INTS(0, 2)), SW_I32);
}

/* Random123's known answers. */
static void threefry_case(sw_ints shape) {
  test_case *c = add_case(SWI_THREEFRY, SW_U64, NULL, "known answers");
  given(c, TENSOR(SW_U64, shape, 0x0370734413198a2eU, 0, UINT64_MAX));
  given(c, TENSOR(SW_U64, shape, 0x85a308d3243f6a88U, 0, UINT64_MAX));
  expect(c, TENSOR(SW_U64, shape, 0x483df7a0c4923a9cU, 0x99ba4efe6b200159U, 0xbb002be71cb996fcU));
  c->lawful = shape.count == 1;
}

static void add_subnormals(void) {
  EACH_DTYPE(dtype, SWI_FLOATS) {
    number tiny = dtype == SW_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    tensor in[] = {ROW(dtype, 8 * tiny, -tiny, tiny), ROW(dtype, 0.5, 2 * tiny, 0)};
    const swi_prim prims[] = {SWI_ADD, SWI_MUL, SWI_DIV, SWI_GT, SWI_PMAX, SWI_SIGN, SWI_FLOOR};
    for (int i = 0; i < SWI_COUNT_OF(prims); i++)
      exact_case(prims[i], dtype, "subnormals", in)->host_only = true;
  }
}

void add_arithmetic_cases(void) {
  /* clang-format off */
  const swi_prim prims[] = {
      SWI_ADD, SWI_SUB, SWI_MUL, SWI_DIV, SWI_POW, SWI_REMAINDER, SWI_PMAX, SWI_PMIN, SWI_NEGATE,
      SWI_ABS, SWI_CLAMP, SWI_SCALE, SWI_IFELSE, SWI_ATAN2,
      SWI_SIGN, SWI_FLOOR, SWI_CEILING, SWI_ROUND_EVEN, SWI_ROUND_AWAY, SWI_STOP_GRADIENT,
      SWI_AND, SWI_OR, SWI_XOR, SWI_NOT, SWI_POPCNT,
      SWI_SHIFT_LEFT, SWI_SHIFT_RIGHT_LOGICAL, SWI_SHIFT_RIGHT_ARITHMETIC,
      SWI_EQ, SWI_NE, SWI_GT, SWI_GE, SWI_LT, SWI_LE, SWI_IS_FINITE};
  /* clang-format on */
  for (int i = 0; i < SWI_COUNT_OF(prims); i++) {
    swi_prim prim = prims[i];
    unsigned dtypes = swi_prims[prim].dtypes;
    sw_dtype widest = dtypes & SWI_FLOATS ? SW_F64 : SW_I64;
    EACH_DTYPE(dtype, dtypes) edge_case(prim, dtype);
    EACH_DTYPE(dtype, dtypes & (SWI_FLOATS | 1U << widest)) {
      test_case *c = sample_case(prim, dtype, SW_INTS(2, 3));
      c->lawful = true;
      c->fixed = prim == SWI_STOP_GRADIENT; /* whose derivative is wrong on purpose */
    }
    sample_case(prim, widest, SW_NONE);
    sample_case(prim, widest, SW_INTS(2, 0));
  }
  for (swi_prim prim = SWI_FLOOR; prim <= SWI_ROUND_AWAY; prim++) {
    exact_case(prim, SW_F32, "near ties", (tensor[]){ROW(SW_F32, 0.5 - 0x1p-25, 0x1p23 + 1, -3.5)});
    exact_case(prim, SW_F64, "near ties", (tensor[]){ROW(SW_F64, 0.5 - 0x1p-54, 0x1p52 + 1, -3.5)});
  }
  sample_case(SWI_SUB, SW_F32, SW_INTS(257, 521));
  add_subnormals();
  add_conversions();
  threefry_case(SW_INTS(3));
  threefry_case(SW_NONE);
  threefry_case(SW_INTS(0, 3));
}
