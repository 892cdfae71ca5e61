/* Cases of branches, loops and printing. Their bodies close over operands. */
#include "runtime/control.h"
#include "cases/table.h"

static sw_value add(sw_value a, sw_value b) { return swi_binary(SWI_ADD, a, b); }
static sw_value mul(sw_value a, sw_value b) { return swi_binary(SWI_MUL, a, b); }

/* XLA fuses the products and sums of these bodies, which rounds them otherwise. */
static test_case *control_case(swi_prim prim, sw_dtype dtype, const char *label) {
  test_case *c = add_case(prim, dtype, NULL, label);
  c->ulps = 16;
  c->floor = 8;
  return c;
}

/* if (p) (a * b, a) else (a + b, b) */

static void product_and_first_or_sum_and_second(void *context, bool taken, sw_value *out) {
  const sw_value *operands = context;
  out[0] = taken ? mul(operands[1], operands[2]) : add(operands[1], operands[2]);
  out[1] = operands[taken ? 1 : 2];
}

static void apply_if(const test_case *c, const sw_value *in, sw_value *out) {
  (void)swi_if(in[0], c->n_out, product_and_first_or_sum_and_second, (void *)in, out);
}

static test_case *branch(sw_dtype dtype, sw_ints shape, bool taken) {
  test_case *c = control_case(SWI_IF, dtype, taken ? "true" : "false");
  given(c, TENSOR(SW_BOOL, SW_NONE, taken));
  tensor a = given(c, sample(dtype, shape)), b = given(c, sample(dtype, shape));
  tensor y = expect(c, zeros(dtype, shape));
  for (int64_t i = 0; i < y.count; i++)
    y.items[i] = (taken ? times : plus)(dtype, a.items[i], b.items[i]);
  expect(c, taken ? a : b);
  c->apply = apply_if;
  return c;
}

/* while (n > 0) (n, a, b) = (n - 1, b * w + a, a): the new b is the old a. */

static void counting_down(void *context, const sw_value *in, sw_value *out) {
  out[0] = sw_gt(in[0], 0);
}

static void recurrence(void *context, const sw_value *in, sw_value *out) {
  const sw_value *operands = context;
  out[0] = sw_sub(in[0], 1);
  out[1] = add(mul(in[2], operands[3]), in[1]);
  out[2] = in[1];
}

static void apply_while(const test_case *c, const sw_value *in, sw_value *out) {
  (void)swi_while(c->n_out, in, counting_down, recurrence, (void *)in, out);
}

static test_case *loop(sw_dtype dtype, sw_ints shape, int steps) {
  test_case *c = control_case(SWI_WHILE, dtype, steps ? "" : "without steps");
  given(c, TENSOR(SW_I32, SW_NONE, steps));
  expect(c, zeros(SW_I32, SW_NONE));
  tensor a = expect(c, tensor_from(dtype, shape, given(c, sample(dtype, shape)).items));
  tensor b = expect(c, tensor_from(dtype, shape, given(c, sample(dtype, shape)).items));
  tensor w = given(c, sample(dtype, shape));
  for (int step = 0; step < steps; step++)
    for (int64_t i = 0; i < a.count; i++) {
      number next = plus(dtype, times(dtype, b.items[i], w.items[i]), a.items[i]);
      b.items[i] = a.items[i];
      a.items[i] = next;
    }
  c->apply = apply_while;
  return c;
}

/* For each x: carry = carry * w + x, giving the old carry times x, and w. */

static void filter_step(void *context, const sw_value *in, sw_value *out) {
  const sw_value *operands = context;
  out[0] = add(mul(in[0], operands[2]), in[1]);
  out[1] = mul(in[0], in[1]);
  out[2] = operands[2];
}

static void apply_scan(const test_case *c, const sw_value *in, sw_value *out) {
  swi_scan_form form = {.n_carry = 1,
                        .n_xs = 1,
                        .n_ys = 2,
                        .steps = c->params.scan.steps,
                        .reverse = c->params.scan.reverse};
  (void)swi_scan(form, in, filter_step, (void *)in, out);
}

/* `shape` is that of the sequence. */
static test_case *scan(sw_dtype dtype, sw_ints shape, bool reverse) {
  test_case *c = control_case(SWI_SCAN, dtype, reverse ? "in reverse" : "");
  int64_t steps = c->params.scan.steps = shape.items[0];
  c->params.scan.reverse = reverse;
  sw_ints slice = {shape.count - 1, shape.items + 1};
  tensor carry = expect(c, tensor_from(dtype, slice, given(c, sample(dtype, slice)).items));
  tensor xs = given(c, sample(dtype, shape)), w = given(c, sample(dtype, slice));
  tensor products = expect(c, zeros(dtype, shape)), weights = expect(c, zeros(dtype, shape));
  for (int64_t step = 0; step < steps; step++)
    for (int64_t i = 0; i < carry.count; i++) {
      int64_t k = (reverse ? steps - 1 - step : step) * carry.count + i;
      products.items[k] = times(dtype, carry.items[i], xs.items[k]);
      weights.items[k] = w.items[i];
      carry.items[i] = plus(dtype, times(dtype, carry.items[i], w.items[i]), xs.items[k]);
    }
  c->apply = apply_scan;
  return c;
}

/* The text is checked in io/test_print.c. */

static void apply_print(const test_case *c, const sw_value *in, sw_value *out) {
  out[0] = swi_bind(SWI_PRINT, &c->params, 1, in, NULL) == SW_OK ? in[0] : swi_poison();
}

static test_case *print(sw_dtype dtype, sw_ints shape) {
  test_case *c = add_case(SWI_PRINT, dtype, NULL, "");
  expect(c, given(c, sample(dtype, shape)));
  c->apply = apply_print;
  return c;
}

/* One that passes. Failures are tried in ops/test_checks.c. */

static void apply_check(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value operands[] = {swi_binary(SWI_EQ, in[0], in[0]), in[0]};
  out[0] = swi_bind(SWI_CHECK, &c->params, 2, operands, NULL) == SW_OK ? in[0] : swi_poison();
}

static test_case *check(sw_dtype dtype, sw_ints shape) {
  test_case *c = add_case(SWI_CHECK, dtype, &(swi_params){.check = {"", "{} is NaN"}}, "");
  expect(c, given(c, sample(dtype, shape)));
  c->apply = apply_check;
  return c;
}

void add_control_cases(void) {
  EACH_DTYPE(dtype, SWI_ANY) {
    bool lawful = swi_is_float(dtype);
    branch(dtype, SW_INTS(3), dtype % 2)->lawful = lawful;
    loop(dtype, SW_INTS(2), 5)->lawful = lawful;
    scan(dtype, SW_INTS(4, 2), dtype % 2)->lawful = lawful;
    print(dtype, SW_INTS(2))->lawful = lawful;
  }
  branch(SW_F64, SW_NONE, false)->lawful = true;
  branch(SW_F64, SW_INTS(0), true);
  loop(SW_F64, SW_NONE, 0)->lawful = true;
  loop(SW_F64, SW_INTS(0), 2);
  loop(SW_I64, SW_INTS(300), 101);
  scan(SW_F64, SW_INTS(3), false)->lawful = true;
  scan(SW_F64, SW_INTS(0, 2), false)->lawful = true;
  scan(SW_F64, SW_INTS(2, 0), false);
  scan(SW_I32, SW_INTS(1000, 3), true);
  check(SW_BOOL, SW_NONE);
  check(SW_F64, SW_INTS(2, 3))->lawful = true;
  check(SW_F64, SW_INTS(0));
  print(SW_F64, SW_NONE);
  print(SW_F64, SW_INTS(0));
}
