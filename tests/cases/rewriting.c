/* Cases of short programs that an optimiser is tempted to get wrong. */
#include "cases/table.h"

static void log_of_exp(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_log(sw_exp(in[0]));
  out[1] = sw_mul(sw_exp(in[0]), sw_exp(sw_negate(in[0])));
}

static void with_literals(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_sub(sw_add(in[0], 1e16), 1e16);
  out[1] = sw_div(in[0], 10.0);
  out[2] = sw_mul(in[0], 0.0);
  out[3] = sw_add(in[0], 0.0);
  out[4] = sw_sub(in[0], in[0]);
}

static void difference_of_squares(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_sqrt(sw_sub(sw_mul(in[0], in[0]), sw_mul(in[1], in[1])));
}

static void quotients(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_floor(sw_div(in[0], 49.0));
  out[1] = sw_div(sw_div(in[0], in[1]), in[1]);
  out[2] = sw_sqrt(sw_mul(in[1], in[1]));
}

static void log_of_pow(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_log(sw_pow(in[0], in[1]));
}

/* A square root would give other values at -0 and -Inf. */
static void literal_powers(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = sw_pow(in[0], 0.5);
  out[1] = sw_pow(in[0], 2.0);
  out[2] = sw_pow(in[0], 0.0);
}

/* XLA folds a gather of constants, and has scrambled the add that follows. */
static void constant_gather(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value table = swi_reshape(swi_iota(c->dtype, SW_INTS(6), 0), SW_INTS(2, 3));
  sw_value backwards = sw_sub(2, swi_iota(SW_I32, SW_INTS(3), 0));
  out[0] = sw_add(swi_gather(table, backwards, 1), in[0]);
}

/* An update must not write into what a later statement still reads. */
static void update_then_read(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value doubled = sw_add(in[0], in[0]);
  sw_value reversed = swi_over_axes(SWI_REV, swi_slice_axis(doubled, 0, 0, 3), SW_INTS(0));
  out[0] = swi_dynamic_update_slice(doubled, reversed, &in[1]);
  out[1] = sw_add(doubled, out[0]);
}

static void shift_then_reshape(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value one = sw_convert(1, SW_I32);
  out[0] = swi_reshape(swi_dynamic_update_slice(in[0], swi_slice_axis(in[0], 0, 0, 5), &one),
                       SW_INTS(1, 6));
}

static test_case *program(swi_prim prim, const char *label,
                          void (*apply)(const test_case *, const sw_value *, sw_value *)) {
  test_case *c = add_case(prim, SW_F64, NULL, label);
  c->apply = apply;
  c->signed_zeros = swi_is_elementwise(prim);
  c->cpu_only = swi_is_elementwise(prim);
  return c;
}

void add_rewriting_cases(void) {
  test_case *c = program(SWI_EXP, "overflowing", log_of_exp);
  given(c, ROW(SW_F64, 1000));
  expect(c, ROW(SW_F64, INFINITY));
  expect(c, ROW(SW_F64, NAN));

  c = program(SWI_ADD, "with literals", with_literals);
  given(c, ROW(SW_F64, 0.5, 3, -0.0, INFINITY));
  expect(c, ROW(SW_F64, 0, 4, 0, INFINITY));
  expect(c, ROW(SW_F64, 0.05, 0.3, -0.0, INFINITY));
  expect(c, ROW(SW_F64, 0, 0, -0.0, NAN));
  expect(c, ROW(SW_F64, 0.5, 3, 0, INFINITY));
  expect(c, ROW(SW_F64, 0, 0, 0, NAN));

  c = program(SWI_MUL, "not fused", difference_of_squares);
  c->host_only = true;
  given(c, given(c, ROW(SW_F64, 0.1, 0.3, 0.7)));
  expect(c, ROW(SW_F64, 0, 0, 0));

  c = program(SWI_DIV, "as written", quotients);
  given(c, ROW(SW_F64, 49, 0x1p-1000));
  given(c, ROW(SW_F64, 1, 0x1p-600));
  expect(c, ROW(SW_F64, 1, 0));
  expect(c, ROW(SW_F64, 49, 0x1p200));
  expect(c, ROW(SW_F64, 1, 0));

  c = program(SWI_POW, "under a log", log_of_pow);
  given(c, ROW(SW_F64, 0, 1));
  given(c, ROW(SW_F64, 0, INFINITY));
  expect(c, ROW(SW_F64, 0, 0));

  c = program(SWI_POW, "with literals", literal_powers);
  given(c, ROW(SW_F64, -0.0, -INFINITY, NAN, 4));
  expect(c, ROW(SW_F64, 0, INFINITY, NAN, 2));
  expect(c, ROW(SW_F64, 0, INFINITY, NAN, 16));
  expect(c, ROW(SW_F64, 1, 1, 1, 1));

  c = program(SWI_GATHER, "of constants", constant_gather);
  given(c, TENSOR(SW_F64, SW_INTS(2, 3), 10, 20, 30, 40, 50, 60));
  expect(c, TENSOR(SW_F64, SW_INTS(2, 3), 12, 21, 30, 45, 54, 63));

  c = program(SWI_DYNAMIC_UPDATE_SLICE, "from its own operand", update_then_read);
  given(c, ROW(SW_F64, 1, 2, 3, 4));
  given(c, TENSOR(SW_I32, SW_NONE, 1));
  expect(c, ROW(SW_F64, 2, 6, 4, 2));
  expect(c, ROW(SW_F64, 4, 10, 10, 10));

  c = program(SWI_DYNAMIC_UPDATE_SLICE, "under a reshape", shift_then_reshape);
  given(c, ROW(SW_F64, 1, 2, 3, 4, 5, 6));
  expect(c, TENSOR(SW_F64, SW_INTS(1, 6), 1, 1, 2, 3, 4, 5));
}
