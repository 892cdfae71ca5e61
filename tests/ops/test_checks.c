/* Errors that depend on the elements of arrays, eagerly and on every back end: indices, integers,
 * and the slices of vectorize() that are not live. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/error.h"
#include "ops/expect.h"
#include "runtime/trace.h"
#include "support/loops.h"
#include "transform/checks.h"

typedef enum { EAGERLY, ON_KERNELS, ON_NATIVE, ON_PJRT, ON_A_DEVICE, AS_EXPORTED, WAYS } way;

static sw_value run(way how, sw_callback callback, sw_value argument) {
  static const sw_backend backends[WAYS] = {
      [ON_KERNELS] = SW_KERNELS, [ON_NATIVE] = SW_NATIVE, [ON_PJRT] = SW_PJRT};
  sw_fn f = sw_closure(callback, NULL);
  if (how == EAGERLY) return sw_call(f, argument);
  if (how == AS_EXPORTED) {
    lowered program;
    lower(&program, f, argument, true);
    apply_passes(&program);
    sw_value result = interpret(&program);
    release_lowered(&program);
    return result;
  }
  assert_ok(sw_use_backend(backends[how]));
  sw_device device = {SW_CPU, how == ON_A_DEVICE};
  return sw_call(sw_jit_with(f, SW_OPTIONS(sw_jit_options, .device = device)), argument);
}

static way after(way how) { return !HAS_XLA && how == ON_NATIVE ? AS_EXPORTED : how + 1; }

#define EACH_WAY(how) for (way how = EAGERLY; how < WAYS; how = after(how))
#define FUNCTION(name) static sw_value name(sw_value x, void *data)
#define I32(value) SCALAR(SW_I32, value)

static bool has_checks(sw_callback f, sw_value argument) {
  sw_graph graph = sw_graph_simplify(sw_trace(sw_closure(f, NULL), argument), SW_PASS_ALL);
  assert_ok(sw_check(graph));
  return swi_has_checks(swi_closed_of(sw_graph_value(graph))->graph);
}

static sw_value put(sw_value x, sw_value index, sw_value value) {
  return sw_subset_assign(x, SW_LIST(index), value, false);
}

/* Indices */

FUNCTION(read_at) { return sw_select(sw_at(x, 0), 0, sw_at(x, 1)); }
FUNCTION(write_at) { return put(sw_at(x, 0), sw_at(x, 1), sw_int(0)); }

static void an_index_out_of_range_gives_nan_or_an_error(void **state) {
  sw_value floats = VECTOR(SW_F64, 10, 20, 30), integers = VECTOR(SW_I32, 10, 20, 30);
  EACH_WAY(how) {
    assert_values(run(how, read_at, SW_LIST(floats, VECTOR(SW_I32, -1, 2, 3))), NAN, 30, NAN);
    assert_error(run(how, read_at, SW_LIST(integers, VECTOR(SW_I32, 0, 7, -1))),
                 "index 7 is out of range for 3 positions, counted from 0");
    assert_error(run(how, write_at, SW_LIST(floats, I32(3))), "index 3 is out of range");
    assert_values(floats, 10, 20, 30);
    assert_values(run(how, write_at, SW_LIST(floats, I32(2))), 10, 20, 0);
  }
}

/* Writes at i, i + 1, ... for as long as the condition, which reads at i, holds. */
FUNCTION(is_positive_there) { return sw_gt(sw_select(sw_at(x, 0), 0, sw_at(x, 1)), 0); }
FUNCTION(clear_and_advance) { return SW_LIST(write_at(x, NULL), sw_add(sw_at(x, 1), 1)); }
FUNCTION(clear_positives) {
  return sw_at(
      sw_while(x, sw_closure(is_positive_there, NULL), sw_closure(clear_and_advance, NULL)), 0);
}

FUNCTION(is_not_five) { return sw_ne(x, 5); }
FUNCTION(stay) { return x; }
FUNCTION(loop_for_ever_after_a_failure) {
  sw_value read = sw_print(read_at(x, NULL));
  return sw_while(read, sw_closure(is_not_five, NULL), sw_closure(stay, NULL));
}

static void count_print(const char *text, void *count) { ++*(int *)count; }

static void nothing_loops_or_prints_after_a_failure(void **state) {
  int prints = 0;
  sw_set_printer(count_print, &prints);
  EACH_WAY(how) {
    assert_values(run(how, clear_positives, SW_LIST(VECTOR(SW_I32, 4, 5, -6), I32(0))), 0, 0, -6);
    assert_error(run(how, clear_positives, SW_LIST(VECTOR(SW_I32, 4, 5, 6), I32(0))),
                 "select: index 3 is out of range");
    assert_error(run(how, loop_for_ever_after_a_failure, SW_LIST(VECTOR(SW_I32, 5, 6), I32(2))),
                 "index 2 is out of range");
  }
  sw_set_printer(NULL, NULL);
  assert_int_equal(prints, 0);
}

FUNCTION(divide_then_read) {
  sw_value step = sw_at(x, 1), quotient = sw_floor_div(7, sw_select(step, 0, 0));
  return SW_LIST(sw_null(),
                 sw_add(quotient, sw_select(*(sw_value *)data, 0, sw_select(step, 0, 1))));
}
FUNCTION(many_steps) {
  sw_value table = VECTOR(SW_I32, 1, 2);
  return sw_get(sw_scan(sw_null(), x, sw_closure(divide_then_read, &table), -1, false), "out");
}

static void the_first_failure_wins_on_any_number_of_threads(void **state) {
  enum { STEPS = 200000 };
  int32_t(*steps)[2] = swi_scratch(STEPS, sizeof *steps);
  for (int i = 0; i < STEPS; i++) {
    steps[i][0] = i < STEPS / 3;
    steps[i][1] = i < 1000 ? 1 : i;
  }
  sw_value x = sw_array(steps, SW_I32, SW_INTS(STEPS, 2));
  int threads = sw_threads();
  for (int count = 1; count <= 7; count += 6) {
    assert_ok(sw_set_threads(count));
    EACH_WAY(how) assert_error(run(how, many_steps, x), "index 1000 is out of range");
  }
  assert_ok(sw_set_threads(threads));
}

/* Proofs */

static int last_step; /* of the loops below, which write to 10 positions */

FUNCTION(fill_by_carry) { return SW_LIST(clear_and_advance(sw_at(x, 0), NULL), sw_null()); }
FUNCTION(scan_with_a_counter) {
  return sw_scan(SW_LIST(x, sw_int(0)), sw_null(), sw_closure(fill_by_carry, NULL), last_step + 1,
                 false);
}
FUNCTION(fill_by_slice) {
  return SW_LIST(put(sw_at(x, 0), sw_sub(sw_at(x, 1), 1), sw_int(0)), sw_null());
}
FUNCTION(scan_over_positions) {
  return sw_scan(x, counting(SW_I32, SW_INTS(last_step + 1)), sw_closure(fill_by_slice, NULL), -1,
                 true);
}
FUNCTION(is_not_past_the_last) { return sw_le(sw_at(x, 1), last_step); }
FUNCTION(while_with_a_counter) {
  return sw_while(SW_LIST(x, sw_int(0)), sw_closure(is_not_past_the_last, NULL),
                  sw_closure(clear_and_advance, NULL));
}

static void a_check_on_a_counter_is_proved_only_if_it_passes(void **state) {
  sw_callback loops[] = {scan_with_a_counter, scan_over_positions, while_with_a_counter};
  sw_value x = counting(SW_F64, SW_INTS(10));
  for (int i = 0; i < SWI_COUNT_OF(loops); i++) {
    last_step = 9;
    assert_false(has_checks(loops[i], x));
    last_step = 10;
    EACH_WAY(how) assert_error(run(how, loops[i], x), "index 10 is out of range");
  }
}

/* The counter passes 127, comes back as -128, and would then run for ever. */
FUNCTION(is_below_127) { return sw_lt(sw_at(x, 1), 127); }
FUNCTION(clear_and_leap) { return SW_LIST(write_at(x, NULL), sw_add(sw_at(x, 1), 2)); }
FUNCTION(while_that_wraps) {
  return sw_while(SW_LIST(x, sw_convert(0, SW_I8)), sw_closure(is_below_127, NULL),
                  sw_closure(clear_and_leap, NULL));
}

static void a_counter_that_wraps_proves_nothing(void **state) {
  assert_error(run(ON_KERNELS, while_that_wraps, counting(SW_F64, SW_INTS(200))), "index -128");
}

/* Integers */

static sw_value integer_operation(int which, sw_value a, sw_value b) {
  switch (which) {
  case 0: return sw_sum(a, SW_ALL, 0);
  case 1: return sw_prod(a, SW_ALL, 0);
  case 2: return sw_cumsum(a, 0, 0);
  case 3: return sw_cumprod(a, 0, 0);
  case 4: return sw_matmul(a, b);
  case 5: return sw_outer(a, b);
  case 6: return sw_rowsum(a, BARE(0, 0), 1);
  case 7: return sw_matrix_trace(sw_diag(a));
  case 8:
    return sw_conv1d(sw_reshape(a, SW_INTS(1, 1, 2)), sw_reshape(b, SW_INTS(1, 1, 2)), SW_INTS(1),
                     SW_INTS(0), SW_INTS(1), 1, SW_PRECISION_HIGHEST);
  default: return sw_pow(a, b);
  }
}

enum { INTEGER_OPERATIONS = 10 };

FUNCTION(all_integer_operations) {
  sw_value results[INTEGER_OPERATIONS];
  for (int i = 0; i < INTEGER_OPERATIONS; i++)
    results[i] = integer_operation(i, sw_at(x, 0), sw_at(x, 1));
  return sw_list(INTEGER_OPERATIONS, results, NULL);
}

static void integer_totals_are_exact_or_errors(void **state) {
  for (sw_dtype dtype = SW_I8; dtype <= SW_I64; dtype++) {
    sw_value half = sw_shift_left(VECTOR(dtype, 1, 1), 8 * sw_dtype_size(dtype) - 2);
    sw_value two = VECTOR(dtype, 2, 2);
    for (int i = 0; i < INTEGER_OPERATIONS; i++) {
      assert_error(integer_operation(i, half, two), "is not an integer that i");
      assert_error(JITTED(half, integer_operation(i, in, two)), "is not an integer that i");
    }
    /* The greatest and least values still fit. */
    assert_same(sw_sum(sw_sub(half, VECTOR(dtype, 0, 1)), SW_ALL, 0),
                swi_scalar_value(dtype, swi_highest(dtype)), 0);
    assert_same(sw_pow(SCALAR(dtype, -2), 8 * sw_dtype_size(dtype) - 1),
                swi_scalar_value(dtype, swi_lowest(dtype)), 0);
  }
  EACH_WAY(how) {
    sw_value results =
        run(how, all_integer_operations, SW_LIST(VECTOR(SW_I32, 40000, -3), VECTOR(SW_I32, 2, 3)));
    assert_values(
        sw_concatenate(
            SW_LIST(sw_at(results, 0), sw_at(results, 1), sw_at(results, 4), sw_at(results, 9)), 0),
        39997, -120000, 79991, 16e8, -27);
    assert_error(
        run(how, all_integer_operations, SW_LIST(VECTOR(SW_I32, 50000, -3), VECTOR(SW_I32, 2, 3))),
        "pow: the result, 2.5e+09, is not an integer that i32 can hold");
  }
  /* The estimate of this product is 0, and so are its low 64 bits. */
  sw_value large = sw_shift_left(VECTOR(SW_I64, 1, 1), 62);
  assert_error(sw_matmul(large, sw_add(sw_mul(large, VECTOR(SW_I64, 1, -1)), VECTOR(SW_I64, 0, 4))),
               "is not an integer");
  expect(sw_sum(VECTOR(SW_U8, 200, 100), SW_ALL, 0), "ui8[]", 44);
}

FUNCTION(divide) { return sw_floor_div(sw_at(x, 0), sw_at(x, 1)); }
FUNCTION(raise_to) { return sw_pow(sw_at(x, 0), sw_at(x, 1)); }
FUNCTION(to_i32) { return sw_convert(x, SW_I32); }

static void what_is_no_integer_is_an_error(void **state) {
  EACH_WAY(how) {
    assert_error(run(how, divide, SW_LIST(I32(5), I32(0))), "cannot divide the integer 5 by 0");
    assert_error(run(how, divide, SW_LIST(I32(INT32_MIN), I32(-1))), "divided by -1");
    assert_error(run(how, raise_to, SW_LIST(I32(2), I32(-1))), "the result, 0.5, is not");
    assert_values(run(how, raise_to, SW_LIST(I32(-1), I32(-3))), -1);
    assert_error(run(how, to_i32, VECTOR(SW_F64, 1, NAN)), "i32 cannot hold NaN");
    assert_error(run(how, to_i32, VECTOR(SW_F64, 1, 0x1p31)), "i32 cannot hold 2147483648");
    assert_values(run(how, to_i32, VECTOR(SW_F64, -0x1p31 - 0.5, 0x1p31 - 0.5)), INT32_MIN,
                  INT32_MAX);
  }
  assert_error(sw_mod(I32(5), 0), "by 0");
  assert_error(sw_remainder(SCALAR(SW_U8, 5), 0), "by 0");
  assert_error(sw_abs(SCALAR(SW_I8, -128)), "the result, 128,");
  assert_error(sw_round_digits(SCALAR(SW_I8, 127), -1), "cannot hold 127 once it is rounded");
  assert_error(sw_convert(I32(300), SW_I8), "i8 cannot hold 300");
  assert_error(sw_convert(SCALAR(SW_F32, -1), SW_U8), "ui8 cannot hold -1");
  assert_error(sw_convert(SCALAR(SW_F32, NAN), SW_BOOL), "bool cannot hold NaN");
  assert_values(sw_convert(SCALAR(SW_F32, -0x1p31), SW_I32), INT32_MIN);
  assert_values(sw_prim_convert(VECTOR(SW_F64, NAN, 1e10), SW_I32), 0, INT32_MAX);
  int32_t read;
  assert_fails(sw_read_as(SCALAR(SW_F64, NAN), SW_I32, &read, sizeof read), "cannot hold NaN");
}

static void bools_count_as_integers(void **state) {
  sw_value x = VECTOR(SW_F64, 0, 1, 2);
  expect(sw_add(sw_gt(x, 0), sw_gt(x, 1)), "i32[3]", 0, 1, 2);
  expect(sw_sub(sw_gt(x, 1), sw_gt(x, 0)), "i32[3]", 0, -1, 0);
  expect(sw_negate(sw_gt(x, 0)), "i32[3]", 0, -1, -1);
  expect(sw_mul(sw_gt(x, 0), SCALAR(SW_I8, 3)), "i8[3]", 0, 3, 3);
}

static void skipping_nan_in_a_bool_is_right_or_an_error(void **state) {
  sw_value x = VECTOR(SW_F64, NAN, 1, 3), large = sw_gt(x, 2);
  expect(sw_sum(large, SW_ALL, SW_SKIP_NAN), "i32[]", 1);
  expect(sw_any(sw_and(large, sw_lt(x, 9)), SW_ALL, SW_SKIP_NAN), "bool[]", 1);
  expect(sw_mean(sw_gt(VECTOR(SW_I32, 1, 3), 2), SW_ALL, SW_SKIP_NAN), "f64[]", 0.5);
  expect(sw_all(VECTOR(SW_BOOL, 1, 1), SW_ALL, SW_SKIP_NAN), "bool[]", 1);
  assert_error(sw_mean(large, SW_ALL, SW_SKIP_NAN), "Mask them");
  assert_error(sw_all(large, SW_ALL, SW_SKIP_NAN), "Mask them");
  assert_error(sw_sum(sw_ne(x, 1), SW_ALL, SW_SKIP_NAN), "Mask them");
  assert_error(sw_sum(sw_rev(sw_not(large), SW_ALL), SW_ALL, SW_SKIP_NAN), "Mask them");
  assert_error(sw_cumsum(JITTED(x, sw_ne(in, 1)), 0, SW_SKIP_NAN), "Mask them");
}

/* Slices that are not live */

static sw_value mapped(sw_callback f, void *data, sw_value x) {
  return sw_call(sw_vectorize(sw_closure(f, data), 0, 0), x);
}

FUNCTION(from_table) { return sw_select(VECTOR(SW_I32, 7, 8, 9), 0, *(sw_value *)data); }
FUNCTION(minus_one) { return sw_int(-1); }
FUNCTION(read_if_small) {
  return sw_if(sw_lt(x, 3), sw_closure(from_table, &x), sw_closure(minus_one, NULL));
}
FUNCTION(read_each_if_small) { return mapped(read_if_small, NULL, x); }

FUNCTION(is_below_three) { return sw_lt(sw_at(x, 0), 3); }
FUNCTION(add_from_table) {
  sw_value i = sw_at(x, 0);
  return SW_LIST(sw_add(i, 1), sw_add(sw_at(x, 1), from_table(x, &i)));
}
FUNCTION(sum_the_rest) {
  return sw_at(sw_while(SW_LIST(x, sw_int(0)), sw_closure(is_below_three, NULL),
                        sw_closure(add_from_table, NULL)),
               1);
}
FUNCTION(sum_each_rest) { return mapped(sum_the_rest, NULL, x); }

static void only_live_slices_are_checked(void **state) {
  EACH_WAY(how) {
    assert_values(run(how, read_each_if_small, VECTOR(SW_I32, 5, 1, 3)), -1, 8, -1);
    assert_values(run(how, read_each_if_small, VECTOR(SW_I32, 5, 4, 3)), -1, -1, -1);
    assert_error(run(how, read_each_if_small, VECTOR(SW_I32, 5, -2, -1)), "index -2 is out");
    assert_values(run(how, sum_each_rest, VECTOR(SW_I32, 2, 0, 9)), 9, 24, 0);
  }
}

FUNCTION(is_outside_the_unit) { return sw_or(sw_gt(x, 1), sw_le(x, 0)); }
FUNCTION(half) { return sw_div(x, 2); }
FUNCTION(halve) {
  return sw_while(*(sw_value *)data, sw_closure(is_outside_the_unit, NULL), sw_closure(half, NULL));
}
FUNCTION(negated) { return sw_negate(*(sw_value *)data); }
FUNCTION(halve_or_negate) {
  return sw_if(sw_gt(x, 0), sw_closure(halve, &x), sw_closure(negated, &x));
}
FUNCTION(halve_or_negate_each) { return mapped(halve_or_negate, NULL, x); }
FUNCTION(total_of_halves) { return total(halve_or_negate_each(x, NULL)); }
FUNCTION(slopes_of_halves) { return sw_call(sw_grad(sw_closure(total_of_halves, NULL)), x); }
FUNCTION(by_rows_too) { return mapped(halve_or_negate_each, NULL, x); }

static void only_live_slices_loop(void **state) {
  EACH_WAY(how) {
    assert_values(run(how, halve_or_negate_each, VECTOR(SW_F64, 6, -3)), 0.75, 3);
    assert_values(run(how, halve_or_negate_each, VECTOR(SW_F64, -6, -3)), 6, 3);
    assert_values(run(how, slopes_of_halves, VECTOR(SW_F64, 6, -3)), 0.125, -1);
    assert_values(run(how, by_rows_too, ARRAY(SW_F64, SW_INTS(2, 2), -1, -2, 6, -3)), 1, 2, 0.75,
                  3);
  }
}

/* `data` is (w, y). */
FUNCTION(nothing) { return sw_mul(total(sw_at(*(sw_value *)data, 0)), 0); }
FUNCTION(squares) {
  sw_value both = *(sw_value *)data;
  return total(sw_pow(sw_matmul(sw_at(both, 0), sw_at(both, 1)), 2));
}
FUNCTION(unless_missing) {
  sw_value both = SW_LIST(*(sw_value *)data, x);
  return sw_if(sw_any(sw_is_nan(x), SW_ALL, 0), sw_closure(nothing, &both),
               sw_closure(squares, &both));
}
FUNCTION(loss) { return total(mapped(unless_missing, &x, *(sw_value *)data)); }
FUNCTION(slope_of_loss) { return sw_call(sw_grad(sw_closure(loss, &x)), sw_eye(2, SW_F64)); }
FUNCTION(curvature_of_loss) {
  return sw_call(sw_hessian(sw_closure(loss, &x), SW_ALL), sw_eye(2, SW_F64));
}
FUNCTION(rows_of_y) { return mapped(unless_missing, data, x); }
FUNCTION(nested_loss) { return total(mapped(rows_of_y, &x, *(sw_value *)data)); }
FUNCTION(slope_of_nested_loss) {
  return sw_call(sw_grad(sw_closure(nested_loss, &x)), sw_eye(2, SW_F64));
}

static void only_live_slices_add_to_a_gradient(void **state) {
  sw_value y = ARRAY(SW_F64, SW_INTS(2, 2), NAN, NAN, 1, 2);
  EACH_WAY(how) {
    assert_values(run(how, slope_of_loss, y), 2, 4, 4, 8);
    assert_values(run(how, slope_of_loss, sw_mul(y, NAN)), 0, 0, 0, 0);
    assert_values(run(how, curvature_of_loss, y), 2, 4, 0, 0, 4, 8, 0, 0, 0, 0, 2, 4, 0, 0, 4, 8);
    assert_values(run(how, slope_of_nested_loss, sw_unsqueeze(y, SW_INTS(1))), 2, 4, 4, 8);
  }
}

/* Calls */

FUNCTION(pass_on) { return sw_get(x, "grad"); }
FUNCTION(print_and_read) { return sw_print(read_at(x, NULL)); }
FUNCTION(unused_custom_gradient) {
  sw_value unused = sw_custom_gradient(x, sw_closure(print_and_read, NULL),
                                       sw_closure(pass_on, NULL), (sw_fn){0});
  return sw_check(unused) == SW_OK ? sw_at(x, 1) : unused;
}
FUNCTION(decomposition) { return SW_LIST(print_and_read(sw_get(x, "inputs"), NULL)); }
FUNCTION(unused_primitive) {
  sw_primitive primitive = sw_primitive_new(
      "noisy", SW_OPTIONS(sw_primitive_rules, .decompose = sw_closure(decomposition, NULL)));
  sw_value unused =
      sw_primitive_apply(primitive, x, sw_null(), SW_LIST(sw_abstract(SW_I32, SW_NONE)));
  return sw_check(unused) == SW_OK ? sw_at(x, 1) : unused;
}

static void effects_happen_although_the_result_is_unused(void **state) {
  sw_callback functions[] = {unused_custom_gradient, unused_primitive};
  for (int i = 0; i < SWI_COUNT_OF(functions); i++)
    for (way how = EAGERLY; how <= ON_PJRT; how = after(how)) {
      int prints = 0;
      sw_set_printer(count_print, &prints);
      assert_values(run(how, functions[i], SW_LIST(VECTOR(SW_I32, 5, 6), I32(1))), 1);
      assert_error(run(how, functions[i], SW_LIST(VECTOR(SW_I32, 5, 6), I32(2))), "index 2 is out");
      sw_set_printer(NULL, NULL);
      assert_int_equal(prints, 1);
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_index_out_of_range_gives_nan_or_an_error),
      TEST(nothing_loops_or_prints_after_a_failure),
      TEST(the_first_failure_wins_on_any_number_of_threads),
      TEST(a_check_on_a_counter_is_proved_only_if_it_passes),
      TEST(a_counter_that_wraps_proves_nothing),
      TEST(integer_totals_are_exact_or_errors),
      TEST(what_is_no_integer_is_an_error),
      TEST(bools_count_as_integers),
      TEST(skipping_nan_in_a_bool_is_right_or_an_error),
      TEST(only_live_slices_are_checked),
      TEST(only_live_slices_loop),
      TEST(only_live_slices_add_to_a_gradient),
      TEST(effects_happen_although_the_result_is_unused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
