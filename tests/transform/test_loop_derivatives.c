/* Derivatives through branches and loops: their values, and what they cost. */
#include "support/derivatives.h"

#define CAPTURED (*(sw_value *)data)
#define CARRY sw_at(step, 0)
#define SLICE sw_at(step, 1)

static sw_value final_carry(sw_value init, sw_value xs, sw_callback body, void *data,
                            int64_t steps) {
  return sw_get(sw_scan(init, xs, sw_closure(body, data), steps, false), "carry");
}

/* if */

static sw_value root_branch(sw_value nothing, void *data) {
  (void)nothing;
  return SW_LIST(sw_sqrt(TOTAL(CAPTURED)), SCALAR(SW_F64, 2));
}

static sw_value sine_branch(sw_value nothing, void *data) {
  (void)nothing;
  return SW_LIST(TOTAL(sw_sin(CAPTURED)), sw_exp(sw_select(CAPTURED, 0, 0)));
}

static sw_value branching(sw_value x, void *data) {
  (void)data;
  sw_value both =
      sw_if(sw_gt(TOTAL(x), 0), sw_closure(root_branch, &x), sw_closure(sine_branch, &x));
  return sw_mul(sw_at(both, 0), sw_at(both, 1));
}

static void derivative_follows_the_branch_taken(void **state) {
  (void)state;
  assert_derivatives(FN(branching), VECTOR(SW_F64, 1, 3));
  assert_derivatives(FN(branching), VECTOR(SW_F64, 1, -3));
}

/* scan */

/* The carry is a shift register, so that its last place moves only from the third step on. */
static sw_value shifting_step(sw_value step, void *data) {
  sw_value first = sw_at(CARRY, 0), second = sw_at(CARRY, 1), third = sw_at(CARRY, 2);
  sw_value next = sw_sin(sw_add(sw_mul(third, sw_exp(CAPTURED)), SLICE));
  return SW_LIST(SW_LIST(next, first, second, sw_add(sw_at(CARRY, 3), 1)), sw_mul(next, second));
}

static sw_value shifting(sw_value x, void *reverse) {
  sw_value rate = sw_select(x, 0, 0), half = SCALAR(SW_F64, 0.5);
  sw_value result = sw_scan(SW_LIST(half, half, half, SCALAR(SW_I32, 0)), x,
                            sw_closure(shifting_step, &rate), -1, *(bool *)reverse);
  return sw_add(TOTAL(sw_get(result, "out")), sw_at(sw_get(result, "carry"), 2));
}

static sw_value squaring_step(sw_value step, void *data) {
  (void)data;
  return SW_LIST(sw_mul(CARRY, CARRY), sw_null());
}

static sw_value squared_repeatedly(sw_value x, void *steps) {
  return final_carry(x, sw_null(), squaring_step, NULL, *(int *)steps);
}

static void scan_is_differentiated(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 0.3, -0.8, 1.1, 0.4, 0.9);
  assert_derivatives(sw_closure(shifting, &(bool){false}), x);
  assert_derivatives(sw_closure(shifting, &(bool){true}), x);
  assert_values(sw_call(sw_grad(sw_closure(squared_repeatedly, &(int){0})), SCALAR(SW_F64, 2)), 1);
  sw_fn eighth_power = sw_closure(squared_repeatedly, &(int){3});
  assert_values(sw_call(sw_grad(sw_grad(sw_grad(eighth_power))), SCALAR(SW_F64, 2)), 336 * 32);
}

static sw_value observed(sw_value nothing, void *data) {
  (void)nothing;
  const sw_value *values = data;
  return sw_add(values[0], sw_mul(values[2], sw_sub(values[1], values[0])));
}

static sw_value unobserved(sw_value nothing, void *data) {
  (void)nothing;
  return CAPTURED;
}

/* Exponential smoothing, which skips NaN by a branch and leaves it out of the loss by a select. */
static sw_value smoothing_step(sw_value step, void *data) {
  sw_value values[] = {CARRY, SLICE, sw_plogis(CAPTURED)}, seen = sw_eq(SLICE, SLICE);
  sw_value error = sw_sub(SLICE, CARRY);
  return SW_LIST(sw_if(seen, sw_closure(observed, values), sw_closure(unobserved, values)),
                 sw_ifelse(seen, sw_mul(error, error), 0));
}

static sw_value smoothing(sw_value x, void *data) {
  (void)data;
  sw_value weight = sw_select(x, 0, 1), y = VECTOR(SW_F64, 1, NAN, 2, 0.5, NAN, 3);
  sw_fn body = sw_closure(smoothing_step, &weight);
  return TOTAL(sw_get(sw_scan(sw_select(x, 0, 0), y, body, -1, false), "out"));
}

static void missing_observations_in_a_loop(void **state) {
  (void)state;
  assert_derivatives(FN(smoothing), VECTOR(SW_F64, 0.2, -0.4));
}

/* What the gradient of a scan keeps */

enum { STEPS = 1000, WIDTH = 3 };

static sw_value recurrent_step(sw_value step, void *data) {
  return SW_LIST(sw_tanh(sw_add(sw_matmul(sw_exp(CAPTURED), CARRY), SLICE)), sw_null());
}

static sw_value recurrent(sw_value weights, void *data) {
  return TOTAL(
      final_carry(sw_zeros(SW_INTS(WIDTH), SW_F64), CAPTURED, recurrent_step, &weights, -1));
}

static sw_value linear_step(sw_value step, void *data) {
  return SW_LIST(sw_add(sw_mul(CARRY, sw_cos(SCALAR(SW_F64, 1))), sw_mul(sw_exp(CAPTURED), SLICE)),
                 sw_null());
}

static sw_value linear_filter(sw_value gain, void *data) {
  return TOTAL(final_carry(sw_zeros(SW_INTS(WIDTH), SW_F64), CAPTURED, linear_step, &gain, -1));
}

static sw_value scaled_by_exp(sw_value nothing, void *data) {
  (void)nothing;
  const sw_value *values = data;
  return sw_mul(values[0], TOTAL(sw_exp(values[1])));
}

static sw_value guarded_step(sw_value step, void *data) {
  sw_value values[] = {CARRY, CAPTURED};
  return SW_LIST(
      sw_if(sw_gt(SLICE, 0), sw_closure(scaled_by_exp, values), sw_closure(unobserved, values)),
      sw_null());
}

static sw_value guarded(sw_value x, void *data) {
  return final_carry(SCALAR(SW_F64, 1), CAPTURED, guarded_step, &x, -1);
}

static void scan_keeps_only_what_varies(void **state) {
  (void)state;
  sw_value inputs = sw_ones(SW_INTS(STEPS, WIDTH), SW_F64);
  sw_value weights = sw_eye(WIDTH, SW_F64);
  /* The state and the slope of tanh; nothing of the weights, nor the inputs again. */
  graph_census census = take_census(sw_value_and_grad(sw_closure(recurrent, &inputs)), weights);
  assert_int_equal(census.stacked, 2 * WIDTH * STEPS);
  assert_int_equal(census.scans, 2);
  census = take_census(sw_grad(sw_closure(linear_filter, &inputs)), SCALAR(SW_F64, 1));
  assert_int_equal(census.stacked, 0);
  assert_int_equal(census.scans, 1);
  /* Nor does a branch hand on what is the same at every step. */
  sw_value signs = sw_ones(SW_INTS(STEPS), SW_F64);
  assert_int_equal(take_census(sw_grad(sw_closure(guarded, &signs)), weights).stacked, STEPS);
  signs = VECTOR(SW_F64, 1, -1, 1);
  assert_derivatives(sw_closure(guarded, &signs), VECTOR(SW_F64, 0.1, -0.5));
}

/* Reads x[t] and x[t, t + 1], and writes z[t + 1] from z[t]. The carry is (z, t). */
static sw_value indexing_step(sw_value step, void *data) {
  sw_value z = sw_at(CARRY, 0), t = sw_at(CARRY, 1), next = sw_add(t, 1);
  sw_value pair = TOTAL(sw_select(CAPTURED, 0, sw_add(t, VECTOR(SW_I32, 0, 1))));
  sw_value value = sw_sin(sw_add(sw_mul(sw_select(z, 0, t), sw_select(CAPTURED, 0, t)), pair));
  sw_value written = sw_subset_assign(z, SW_LIST(next), value, false);
  return SW_LIST(SW_LIST(written, next), sw_select(z, 0, 0));
}

static sw_value indexing(sw_value x, void *data) {
  (void)data;
  sw_value result = sw_scan(SW_LIST(x, SCALAR(SW_I32, 0)), sw_null(), sw_closure(indexing_step, &x),
                            sw_count(x) - 1, false);
  return sw_add(TOTAL(sw_at(sw_get(result, "carry"), 0)), TOTAL(sw_get(result, "out")));
}

static void reads_and_writes_in_a_loop_stay_in_place(void **state) {
  (void)state;
  assert_derivatives(FN(indexing), VECTOR(SW_F64, 0.3, -0.8, 1.1, 0.4));
  sw_value x = sw_ones(SW_INTS(STEPS), SW_F64);
  graph_census census = take_census(sw_grad(FN(indexing)), x);
  assert_int_equal(census.whole_passes, 0);
  assert_in_range(census.stacked, 1, 8 * STEPS);
}

/* while. The carry is (x, steps left). */

static sw_value has_steps(sw_value carry, void *data) {
  (void)data;
  return sw_gt(sw_at(carry, 1), 0);
}

static sw_value drift(sw_value carry, void *data) {
  sw_value x = sw_at(carry, 0);
  return SW_LIST(sw_add(x, sw_mul(0.01, sw_cos(sw_mul(x, CAPTURED)))), sw_sub(sw_at(carry, 1), 1));
}

static sw_value drift_for(sw_value x, sw_value steps) {
  sw_value rate = sw_select(x, 0, 1);
  return sw_at(
      sw_while(SW_LIST(sw_select(x, 0, 0), steps), FN(has_steps), sw_closure(drift, &rate)), 0);
}

static sw_value drifting(sw_value x, void *data) { return drift_for(x, CAPTURED); }

static void while_is_reversed_at_every_length(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 0.3, 0.7);
  const int lengths[] = {0, 1, 2, 31, 32, 33, 34, 64, 65, 777};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    sw_value steps = SCALAR(SW_I32, lengths[i]);
    sw_fn f = sw_closure(drifting, &steps);
    assert_same(sw_call(sw_grad(f), x), sw_call(sw_jacobian(f, SW_ALL, SW_FORWARD_MODE), x), 1e-12);
  }
  sw_value steps = SCALAR(SW_I32, 40);
  assert_derivatives(sw_closure(drifting, &steps), x);
}

/* Fills a long array from its end: z[t - 1] = sin(rate * z[t] + z[t - 1]). */
static sw_value fill_previous(sw_value carry, void *data) {
  sw_value z = sw_at(carry, 0), t = sw_at(carry, 1), previous = sw_sub(t, 1);
  sw_value value = sw_add(sw_mul(CAPTURED, sw_select(z, 0, t)), sw_select(z, 0, previous));
  return SW_LIST(sw_subset_assign(z, SW_LIST(previous), sw_sin(value), false), previous);
}

static sw_value filling(sw_value x, void *data) {
  sw_value rate = sw_select(x, 0, 1), z = sw_broadcast_to(sw_select(x, 0, 0), SW_INTS(3000));
  z = sw_at(sw_while(SW_LIST(z, CAPTURED), FN(has_steps), sw_closure(fill_previous, &rate)), 0);
  return sw_mean(sw_mul(z, z), SW_ALL, 0);
}

static void while_over_a_large_state_is_reversed_in_blocks(void **state) {
  sw_value x = VECTOR(SW_F64, 0.3, 0.7), steps = SCALAR(SW_I32, 1);
  sw_fn f = sw_closure(filling, &steps);
  assert_true(take_census(sw_grad(f), x).scans > 0);
  for (int length = 0; length < 3000; length += 1 + 2 * length) {
    steps = SCALAR(SW_I32, length);
    assert_same(sw_call(sw_grad(f), x), sw_call(sw_jacobian(f, SW_ALL, SW_FORWARD_MODE), x), 1e-12);
  }
  steps = SCALAR(SW_I32, 333);
  assert_derivatives(f, x);
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    assert_same(sw_call(sw_jit(sw_grad(f)), x), sw_call(sw_grad(f), x), 1e-12);
  }
}

static sw_value drift_for_pair(sw_value pair, void *data) {
  (void)data;
  return drift_for(sw_at(pair, 0), sw_at(pair, 1));
}

static sw_value total_drift(sw_value x, void *data) {
  sw_fn each = sw_vectorize(FN(drift_for_pair), SW_LIST(sw_null(), sw_int(0)), 0);
  return TOTAL(sw_call(each, SW_LIST(x, CAPTURED)));
}

static void reversal_is_batched_over_different_lengths(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 0.3, 0.7), lengths = VECTOR(SW_I32, 70, 0, 3), rows[3];
  sw_fn slope = sw_grad_wrt(FN(drift_for_pair), SW_INTS(0));
  for (int i = 0; i < 3; i++)
    rows[i] = sw_at(sw_call(slope, SW_LIST(x, sw_select(lengths, 0, i))), 0);
  sw_value expected = sw_rbind(sw_list(3, rows, NULL));
  sw_fn each = sw_vectorize(slope, SW_LIST(sw_null(), sw_int(0)), 0);
  assert_same(sw_at(sw_call(each, SW_LIST(x, lengths)), 0), expected, 1e-13);
  assert_same(sw_call(sw_grad(sw_closure(total_drift, &lengths)), x),
              sw_sum(expected, SW_INTS(0), 0), 1e-13);
}

static sw_value is_rough(sw_value root, void *data) {
  return sw_gt(sw_abs(sw_sub(sw_mul(root, root), CAPTURED)), 1e-14);
}

static sw_value refine(sw_value root, void *data) {
  return sw_mul(0.5, sw_add(root, sw_div(CAPTURED, root)));
}

static sw_value newton_root(sw_value x, void *data) {
  (void)data;
  return sw_while(SCALAR(SW_F64, 1), sw_closure(is_rough, &x), sw_closure(refine, &x));
}

static void iteration_has_the_derivatives_of_its_limit(void **state) {
  (void)state;
  sw_fn slope = sw_grad(FN(newton_root));
  assert_near(sw_call(slope, SCALAR(SW_F64, 4)), 1e-10, 0.25);
  assert_near(sw_call(sw_grad(slope), SCALAR(SW_F64, 4)), 1e-9, -1.0 / 32);
}

/* Nesting */

static sw_value nested(sw_value x, void *depth);

static sw_value nested_step(sw_value step, void *depth) {
  return SW_LIST(nested(CARRY, depth), sw_null());
}

static sw_value nested_pass(sw_value carry, void *depth) {
  return SW_LIST(nested(sw_at(carry, 0), depth), sw_sub(sw_at(carry, 1), 1));
}

/* sin(x), applied once inside `depth` loops that take turns at being scans and whiles. */
static sw_value nested(sw_value x, void *depth) {
  int inner = *(int *)depth - 1;
  if (inner < 0) return sw_sin(x);
  if (inner % 2) return final_carry(x, sw_null(), nested_step, &inner, 1);
  sw_value init = SW_LIST(x, SCALAR(SW_I32, 1));
  return sw_at(sw_while(init, FN(has_steps), sw_closure(nested_pass, &inner)), 0);
}

static sw_value drifting_step(sw_value step, void *data) {
  sw_value moved = drift_for(sw_add(CAPTURED, CARRY), SLICE);
  return SW_LIST(sw_add(moved, branching(sw_mul(CAPTURED, moved), NULL)), sw_null());
}

static sw_value loops_in_a_scan(sw_value x, void *data) {
  (void)data;
  return final_carry(SCALAR(SW_F64, -2), VECTOR(SW_I32, 2, 0, 3), drifting_step, &x, -1);
}

static void loops_nest(void **state) {
  (void)state;
  assert_derivatives(FN(loops_in_a_scan), VECTOR(SW_F64, 0.3, 0.7));
  sw_value x = SCALAR(SW_F64, 0.5);
  sw_fn shallow = sw_grad(sw_closure(nested, &(int){12}));
  sw_fn deep = sw_grad(sw_closure(nested, &(int){24}));
  assert_near(sw_call(deep, x), 1e-15, cos(0.5));
  assert_in_range(take_census(deep, x).statements, 1, 5 * take_census(shallow, x).statements);
}

/* Prints */

static void count_print(const char *text, void *count) {
  (void)text;
  ++*(int *)count;
}

static sw_value noisy_pass(sw_value carry, void *data) {
  (void)data;
  return SW_LIST(sw_sin(sw_print(sw_at(carry, 0))), sw_sub(sw_at(carry, 1), 1));
}

static sw_value noisy_step(sw_value step, void *data) {
  (void)data;
  sw_value init = SW_LIST(sw_print(CARRY), SCALAR(SW_I32, 3));
  return SW_LIST(sw_at(sw_while(init, FN(has_steps), FN(noisy_pass)), 0), sw_null());
}

static sw_value noisy(sw_value x, void *data) {
  return TOTAL(final_carry(x, sw_null(), noisy_step, data, 2));
}

static void prints_happen_once(void **state) {
  (void)state;
  int count = 0;
  sw_set_printer(count_print, &count);
  sw_value x = VECTOR(SW_F64, 0.5, 1);
  sw_fn f = FN(noisy);
  sw_fn derivatives[] = {sw_grad(f), sw_hessian(f, SW_ALL), sw_jacobian(f, SW_ALL, SW_FORWARD_MODE),
                         sw_jacobian(sw_grad(f), SW_ALL, SW_REVERSE_MODE)};
  for (int i = 0; i < 4; i++, count = 0) {
    assert_ok(sw_check(sw_call(derivatives[i], x)));
    assert_int_equal(count, 8);
  }
  assert_ok(sw_check(sw_call(sw_pullback(f, x), 1.0)));
  assert_ok(sw_check(sw_call(sw_pushforward(f, x), x)));
  assert_int_equal(count, 16);
  sw_set_printer(NULL, NULL);
}

static void each_allocation_may_fail(void **state) {
  (void)state;
  sw_value x = VECTOR(SW_F64, 0.3, 0.7);
  assert_survives_failures(sw_grad(FN(loops_in_a_scan)), x);
  assert_survives_failures(sw_jacobian(FN(smoothing), SW_ALL, SW_FORWARD_MODE), x);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(derivative_follows_the_branch_taken),
      TEST(scan_is_differentiated),
      TEST(missing_observations_in_a_loop),
      TEST(scan_keeps_only_what_varies),
      TEST(reads_and_writes_in_a_loop_stay_in_place),
      TEST(while_is_reversed_at_every_length),
      TEST(while_over_a_large_state_is_reversed_in_blocks),
      TEST(reversal_is_batched_over_different_lengths),
      TEST(iteration_has_the_derivatives_of_its_limit),
      TEST(loops_nest),
      TEST(prints_happen_once),
      TEST(each_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
