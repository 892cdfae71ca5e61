/* Batches of slices: when vectorize and Jacobians take them, and that results do not show it. */
#include "support/derivatives.h"

#include "ir/nesting.h"
#include "support/graphs.h"
#include "transform/batch/batch.h"
#include "transform/decompose.h"

enum { WIDTH = 50 };

/* A function of (x, w) for one element x, mapped with an allowance of a few slices. */
typedef struct {
  sw_callback slice;
  swi_allowance allowance;
} mapping;

static const swi_allowance tight = {1, 4000}, ample = {INT64_MAX, INT64_MAX};

static sw_value map_slices(sw_value args, void *data) {
  const mapping *m = data;
  sw_value x = sw_at(args, 0), w = sw_at(args, 1), result = SWI_NOTHING;
  sw_graph traced = sw_trace(FN(m->slice), SW_LIST(sw_abstract(SW_F64, SW_NONE), w));
  const swi_closed *slice = swi_closed_of(sw_graph_value(traced));
  if (!slice) return swi_poison();
  assert_int_equal(slice->graph->n_captures, 0);
  SWI_NEED(swi_batch_within(m->allowance, slice->graph, (sw_value[]){x, w}, (bool[]){true, false},
                            sw_count(x), &result));
  return result;
}

static sw_value positions(int64_t count) { return swi_iota(SW_F64, SW_INTS(count), 0); }

static sw_value wave(sw_value args, void *data) {
  sw_value phase = sw_mul(sw_at(args, 0), sw_div(positions(WIDTH), WIDTH));
  return TOTAL(sw_sin(sw_add(phase, sw_exp(TOTAL(sw_at(args, 1))))));
}

static void any_number_of_slices_is_divided(void **state) {
  sw_fn f = sw_closure(map_slices, &(mapping){wave, tight});
  for (int count = 5; count < 14; count++) {
    sw_value args = SW_LIST(positions(count), VECTOR(SW_F64, 0.1, -0.1));
    double expected[14] = {0};
    for (int i = 0; i < count; i++)
      for (int k = 0; k < WIDTH; k++) expected[i] += sin((double)i * k / WIDTH + 1);
    assert_int_equal(take_census(f, args).scans, 1);
    assert_same(run_on(count == 13 ? SW_NATIVE : SW_KERNELS, f, args),
                make_vector(SW_F64, count, expected), 1e-13);
  }
}

static void shared_work_is_done_once(void **state) {
  sw_fn f = sw_closure(map_slices, &(mapping){wave, tight});
  sw_graph graph = sw_trace(f, SW_LIST(positions(11), VECTOR(SW_F64, 0.1, -0.1)));
  assert_int_equal(occurrences(graph, "exp("), 1);
  assert_non_null(strstr(strstr(printed(graph), "exp("), "scan"));
}

/* The first two elements of x are w. */
static sw_value squared_waves(sw_value x, void *mapped) {
  sw_value y = map_slices(SW_LIST(x, sw_select(x, 0, sw_span(0, 2, 1))), mapped);
  return sw_div(TOTAL(sw_mul(y, y)), 1e4);
}

static void derivatives_pass_through_batches(void **state) {
  sw_fn f = sw_closure(squared_waves, &(mapping){wave, tight});
  sw_value x = sw_div(positions(11), 20), both = sw_rbind(SW_LIST(x, sw_negate(x)));
  assert_derivatives(f, x);
  /* Only the results of the first pass are kept. */
  assert_int_equal(take_census(sw_grad(f), x).stacked, 0);
  sw_fn whole = sw_closure(squared_waves, &(mapping){wave, ample});
  assert_same(sw_call(sw_vectorize(sw_grad(f), 0, 0), both),
              sw_call(sw_vectorize(sw_grad(whole), 0, 0), both), 1e-13);
  assert_same(sw_call(sw_jacobian(sw_vectorize(f, 0, 0), SW_ALL, SW_REVERSE_MODE), both),
              sw_call(sw_jacobian(sw_vectorize(whole, 0, 0), SW_ALL, SW_REVERSE_MODE), both),
              1e-13);
  assert_survives_failures(sw_grad(f), x);
}

/* x, then w[0], must be positions in an array of 8. */
static sw_value checked_wave(sw_value args, void *data) {
  sw_value z = sw_zeros(SW_INTS(8), SW_F64);
  sw_value indices[] = {sw_at(args, 0), sw_select(sw_at(args, 1), 0, 0)};
  for (int i = 0; i < 2; i++)
    z = sw_subset_assign(z, SW_LIST(sw_prim_convert(indices[i], SW_I32)), 1, false);
  return sw_add(wave(args, NULL), TOTAL(z));
}

static void the_first_failure_wins(void **state) {
  sw_fn f = sw_closure(map_slices, &(mapping){checked_wave, tight});
  sw_value bad = VECTOR(SW_F64, 30, 0), good = VECTOR(SW_F64, 0, 0);
  sw_value early = VECTOR(SW_F64, 10, 1, 2, 3, 4, 5, 6, 7, 0, 1, 20);
  sw_value late = VECTOR(SW_F64, 0, 1, 2, 3, 4, 5, 6, 10, 0, 1, 20);
  assert_int_equal(take_census(f, SW_LIST(late, good)).scans, 1);
  for (sw_backend backend = SW_KERNELS; backend <= SW_NATIVE; backend += SW_NATIVE - SW_KERNELS) {
    assert_ok(sw_use_backend(backend));
    sw_fn jitted = sw_jit(f);
    assert_error(sw_call(jitted, SW_LIST(late, good)), "index 10 ");
    assert_error(sw_call(jitted, SW_LIST(early, bad)), "index 10 ");
    assert_error(sw_call(jitted, SW_LIST(sw_zeros(SW_INTS(11), SW_F64), bad)), "index 30 ");
  }
}

static void count_print(const char *text, void *count) { ++*(int *)count; }

static sw_value shows_shared(sw_value args, void *data) {
  return wave(SW_LIST(sw_at(args, 0), sw_print(sw_at(args, 1))), NULL);
}

static sw_value shows_slices(sw_value args, void *data) { return sw_print(wave(args, NULL)); }

static void prints_happen_once(void **state) {
  sw_value args = SW_LIST(positions(11), VECTOR(SW_F64, 0.1, -0.1));
  sw_fn shared = sw_closure(map_slices, &(mapping){shows_shared, tight});
  assert_int_equal(take_census(shared, args).scans, 1);
  int count = 0;
  sw_set_printer(count_print, &count);
  assert_ok(sw_check(run_on(SW_KERNELS, shared, args)));
  assert_ok(
      sw_check(run_on(SW_KERNELS, sw_closure(map_slices, &(mapping){shows_slices, tight}), args)));
  sw_set_printer(NULL, NULL);
  assert_int_equal(count, 2);
}

/* At full size, programs are only traced. */

static bool note_size(const swi_stmt *stmt, const void *largest) {
  for (int i = 0; i < stmt->n_out; i++)
    if (swi_byte_size(stmt->out[i].type) > *(const size_t *)largest)
      *(size_t *)largest = swi_byte_size(stmt->out[i].type);
  return false;
}

static size_t largest_array(sw_fn f, int64_t length) {
  sw_value graph = sw_graph_value(sw_trace(f, sw_abstract(SW_F64, SW_INTS(length))));
  graph = sw_graph_value(
      sw_graph_simplify(sw_as_graph(swi_decompose(graph, SWI_KEEP_FACTORISATIONS)), SW_PASS_ALL));
  assert_ok(sw_check(graph));
  size_t largest = 0;
  (void)swi_graph_any(swi_closed_of(graph)->graph, note_size, &largest);
  return largest;
}

static sw_value interactions(sw_value x, void *data) {
  return sw_sum(sw_sin(sw_sub(sw_unsqueeze(x, SW_INTS(1)), sw_mul(x, x))), SW_INTS(1), 0);
}
static sw_value energy(sw_value x, void *data) { return TOTAL(interactions(x, NULL)); }
static sw_value long_wave(sw_value x, void *data) {
  return sw_sin(sw_mul(TOTAL(x), positions(100000)));
}
static sw_value wave_total(sw_value x, void *data) { return TOTAL(long_wave(x, NULL)); }
static sw_value all_wave_totals(sw_value x, void *data) {
  return TOTAL(sw_exp(sw_call(sw_vectorize(FN(wave_total), 0, 0), x)));
}

static void large_programs_keep_to_the_budget(void **state) {
  sw_fn programs[] = {sw_jacobian(FN(interactions), SW_ALL, SW_REVERSE_MODE),
                      sw_jacobian(FN(interactions), SW_ALL, SW_FORWARD_MODE),
                      sw_hessian(FN(energy), SW_ALL), FN(all_wave_totals),
                      sw_grad(FN(all_wave_totals))};
  /* All at once, each would have arrays of 800 MB or more. */
  for (int i = 0; i < SWI_COUNT_OF(programs); i++)
    assert_in_range(largest_array(programs[i], 1001), 8 << 20, 64 << 20);
  assert_int_equal(take_census(FN(all_wave_totals), positions(100)).scans, 0);
}

static sw_value elementwise(sw_value x, void *data) { return sw_sin(sw_exp(x)); }

static void arguments_and_results_are_no_reason_to_divide(void **state) {
  sw_value x = sw_abstract(SW_F64, SW_INTS(100000, 10000));
  assert_int_equal(take_census(sw_vectorize(FN(elementwise), 0, 0), x).scans, 0);
}

static void a_jacobian_takes_the_cheaper_mode(void **state) {
  /* The other mode would have a square of the longer side, or a batch of it. */
  assert_int_equal(largest_array(sw_jacobian(FN(long_wave), SW_ALL, SW_AUTO_MODE), 2),
                   2 * 100000 * 8);
  assert_int_equal(largest_array(sw_jacobian(FN(wave_total), SW_ALL, SW_AUTO_MODE), 1000),
                   100000 * 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(any_number_of_slices_is_divided),
      TEST(shared_work_is_done_once),
      TEST(derivatives_pass_through_batches),
      TEST(the_first_failure_wins),
      TEST(prints_happen_once),
      TEST(large_programs_keep_to_the_budget),
      TEST(arguments_and_results_are_no_reason_to_divide),
      TEST(a_jacobian_takes_the_cheaper_mode),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
