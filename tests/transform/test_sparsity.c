/* Sparse Hessians of models: that patterns are tight, programs small, and refusals clear. */
#include "support/sparsity.h"

#include "base/alloc.h"
#include "runtime/bind.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "support/derivatives.h"
#include "support/graphs.h"

static sw_value wave(int64_t count, double phase) {
  return sw_sin(sw_add(sw_mul(swi_iota(SW_F64, SW_INTS(count), 0), 1.7), phase));
}

/* Scrambled levels of a factor, from `first`. */
static sw_value levels(int64_t count, int first, int n_levels) {
  sw_value scrambled = sw_abs(sw_mul(wave(count, first), 1e6));
  return sw_add(sw_remainder(swi_convert(scrambled, SW_I32), n_levels), first);
}

static sw_value element(sw_value x, int64_t i) {
  return swi_remove_axis(swi_slice_axis(x, 0, i, i + 1), 0);
}

static sw_value squares(sw_value x) { return TOTAL(sw_mul(x, x)); }

enum { PARAMETERS = 2 };

/* Also requires that each entry of the pattern is nonzero at a point with theta > 0. */
static swi_sparse_hessian tight(of_effects f, void *data, int64_t n) {
  assert_ok(sw_use_backend(SW_KERNELS));
  sw_value graph = trace_effects(f, data, n, PARAMETERS);
  swi_sparse_hessian h = sparse_hessian_of(graph);
  assert_int_equal(compare_with_dense("model", graph, &h, wave(n, 0.3), VECTOR(SW_F64, 0.7, 0.4)),
                   sw_count(h.rows));
  compare_with_dense("model", graph, &h, wave(n, 2), VECTOR(SW_F64, -0.7, 0.2));
  return h;
}

static int64_t largest_array(const swi_graph *graph) {
  int64_t largest = 0;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    swi_graph *inner[SWI_MAX_SUBGRAPHS];
    for (int g = swi_subgraphs(stmt, inner); g--;)
      largest = (int64_t)fmax((double)largest, (double)largest_array(inner[g]));
    for (int i = 0; i < stmt->n_out; i++)
      largest = (int64_t)fmax((double)largest, (double)swi_element_count(stmt->out[i].type));
  }
  return largest;
}

#define assert_at_most(handle, elements)                                                           \
  assert_in_range(largest_array(swi_closed_of(handle)->graph), 1, elements)

/* Crossed effects, written in several ways */

enum { ROWS = 600, LEVELS = 40 };

typedef struct {
  sw_value a, b, design;
  sw_value u, theta; /* for the sides of a branch */
} crossing;

static crossing new_crossing(void) {
  crossing c = {.a = levels(ROWS, 0, LEVELS), .b = levels(ROWS, LEVELS, LEVELS)};
  sw_value identity = sw_eye(2 * LEVELS, SW_F64);
  c.design = sw_add(swi_gather(identity, c.a, 0), sw_mul(swi_gather(identity, c.b, 0), 0.5));
  return c;
}

static sw_value poisson(sw_value eta, sw_value u, sw_value theta) {
  sw_value fit = TOTAL(sw_sub(sw_exp(eta), sw_mul(eta, wave(sw_count(eta), 1))));
  return sw_add(fit, squares(sw_div(u, element(theta, 0))));
}

static sw_value by_indices(sw_value u, sw_value theta, void *data) {
  const crossing *c = data;
  return poisson(sw_add(swi_gather(u, c->a, 0), swi_gather(u, c->b, 0)), u, theta);
}

static sw_value non_centred(sw_value u, sw_value theta, void *data) {
  return by_indices(sw_mul(u, element(theta, 1)), theta, data);
}

static sw_value by_design(sw_value u, sw_value theta, void *data) {
  return poisson(sw_matmul(((const crossing *)data)->design, u), u, theta);
}

static sw_value by_transposed_design(sw_value u, sw_value theta, void *data) {
  return poisson(sw_matmul(u, sw_t(((const crossing *)data)->design)), u, theta);
}

static void guard_side(void *data, bool taken, sw_value *out) {
  const crossing *c = data;
  *out = taken ? sw_convert(1e10, SW_F64) : non_centred(c->u, c->theta, data);
}

static void either_side(void *data, bool taken, sw_value *out) {
  const crossing *c = data;
  *out = taken ? squares(sw_sin(c->u)) : by_design(c->u, c->theta, data);
}

static sw_value by_sign(sw_value u, sw_value theta, crossing c, swi_side side) {
  sw_value result = {0};
  c.u = u;
  c.theta = theta;
  (void)swi_if(sw_le(element(theta, 0), 0), 1, side, &c, &result);
  return sw_add(result, TOTAL(theta));
}

static sw_value guarded(sw_value u, sw_value theta, void *data) {
  return by_sign(u, theta, *(crossing *)data, guard_side);
}

static sw_value two_sided(sw_value u, sw_value theta, void *data) {
  return by_sign(u, theta, *(crossing *)data, either_side);
}

static void crossed_effects_need_few_colours(void **state) {
  static const of_effects ways[] = {by_indices,           non_centred, by_design,
                                    by_transposed_design, guarded,     two_sided};
  crossing c = new_crossing();
  for (int i = 0; i < SWI_COUNT_OF(ways); i++) {
    swi_sparse_hessian h = tight(ways[i], &c, 2 * LEVELS);
    assert_false(h.quadratic);
    assert_at_most(h.entries, 5 * ROWS);
    assert_int_equal(occurrences(sw_as_graph(h.function), "dot_general"), 0);
  }
}

static sw_value weighted_entries(sw_value theta, void *data) {
  sw_value entries = graph_at(*(sw_value *)data, wave(2 * LEVELS, 0), theta);
  return TOTAL(sw_mul(entries, sw_mul(wave(sw_count(entries), 1), 0.01)));
}

static void entries_can_be_differentiated(void **state) {
  crossing c = new_crossing();
  assert_ok(sw_use_backend(SW_KERNELS));
  swi_sparse_hessian h = sparse_hessian_of(trace_effects(guarded, &c, 2 * LEVELS, PARAMETERS));
  assert_derivatives(sw_closure(weighted_entries, &h.entries), VECTOR(SW_F64, 0.7, 0.4));
}

/* Rows of unequal lengths, and a matrix on the other side. */
static sw_value by_ragged_design(sw_value u, sw_value theta, void *data) {
  sw_value eta = sw_matmul(*(sw_value *)data, swi_reshape(u, SW_INTS(LEVELS, 2)));
  return poisson(swi_reshape(sw_matmul(sw_t(eta), *(sw_value *)data), SW_INTS(2 * LEVELS)), u,
                 theta);
}

static void any_sparse_design_is_rewritten(void **state) {
  sw_value noise = swi_reshape(sw_sin(sw_mul(wave(30 * LEVELS, 0), 1e3)), SW_INTS(30, LEVELS));
  sw_value design = sw_ifelse(sw_gt(noise, 0.99), sw_mul(noise, 0.3), 0);
  swi_sparse_hessian h = tight(by_ragged_design, &design, 2 * LEVELS);
  assert_int_equal(occurrences(sw_as_graph(h.function), "dot_general"), 0);
}

/* The zeros of a matrix outlast its scaling by a parameter. */
static sw_value scaled_precision(sw_value u, sw_value theta, void *data) {
  return sw_matmul(u, sw_matmul(sw_mul(*(sw_value *)data, element(theta, 1)), u));
}

static void zeros_of_data_are_structure(void **state) {
  sw_value row = swi_iota(SW_F64, SW_INTS(20, 20), 0), gap = sw_abs(sw_sub(row, sw_t(row)));
  sw_value band = sw_pmax(sw_sub(2, gap), 0);
  swi_sparse_hessian h = tight(scaled_precision, &band, 20);
  assert_int_equal(sw_count(h.rows), 20 + 19);
  assert_true(h.quadratic);
}

/* Pairs of correlated effects, and a dense basis beside them */

enum { BASIS = 20 };

static sw_value slopes_and_spline(sw_value u, sw_value theta, void *data) {
  const crossing *c = data;
  sw_value factor =
      sw_add(sw_eye(2, SW_F64), sw_mul(ARRAY(SW_F64, SW_INTS(2, 2), 0, 0, 1, 0), theta));
  sw_value pairs = swi_reshape(swi_slice_axis(u, 0, 0, 2 * LEVELS), SW_INTS(LEVELS, 2));
  sw_value own = sw_mul(swi_gather(sw_matmul(pairs, factor), c->a, 0),
                        swi_reshape(wave(2 * ROWS, 1), SW_INTS(ROWS, 2)));
  sw_value basis = swi_reshape(sw_sin(sw_mul(wave(ROWS * BASIS, 1), 1e3)), SW_INTS(ROWS, BASIS));
  sw_value smooth = sw_matmul(basis, swi_slice_axis(u, 0, 2 * LEVELS, 2 * LEVELS + BASIS));
  return poisson(sw_add(swi_over_axes(SWI_SUM, own, SW_INTS(1)), sw_mul(smooth, 0.1)), u, theta);
}

static void a_dense_row_costs_one_colour(void **state) {
  crossing c = new_crossing();
  swi_sparse_hessian h = tight(slopes_and_spline, &c, 2 * LEVELS + BASIS);
  assert_at_most(h.entries, (BASIS + 2) * 2 * ROWS);
}

/* Loops */

typedef struct {
  sw_value u, theta;
  const sw_value *carry;
  bool guards_steps, stores;
} series;

enum { TIME, SUM, HISTORY, CARRIED };

/* The index needs a division, which reverse mode saves. */
static void series_side(void *data, bool taken, sw_value *out) {
  const series *s = data;
  sw_value t = s->carry[TIME], before = sw_sub(swi_binary(SWI_DIV, sw_mul(t, t), t), 1);
  out[0] = s->carry[SUM];
  out[1] = s->carry[HISTORY];
  if (!taken) return;
  sw_value now = swi_index_axis(s->u, 0, t);
  sw_value last = swi_index_axis(s->stores ? out[1] : s->u, 0, before);
  out[0] = sw_add(out[0], sw_cosh(sw_sub(now, sw_mul(last, element(s->theta, 1)))));
  if (s->stores) out[1] = swi_update_axis(out[1], 0, t, sw_sin(now));
}

static void series_step(void *data, const sw_value *in, sw_value *out) {
  series s = *(series *)data;
  s.carry = in;
  out[TIME] = sw_add(in[TIME], 1);
  if (s.guards_steps)
    (void)swi_if(sw_gt(sw_add(element(s.theta, 0), sw_mul(in[SUM], 1e-9)), 0), 2, series_side, &s,
                 out + SUM);
  else
    series_side(&s, true, out + SUM);
}

static void before_end(void *data, const sw_value *in, sw_value *out) {
  *out = sw_lt(in[TIME], sw_count(((const series *)data)->u));
}

static sw_value run_series(series s, bool as_while) {
  sw_value carry[] = {sw_convert(1, SW_I32), squares(s.u), sw_zeros_like(s.u)}, results[CARRIED];
  if (as_while)
    (void)swi_while(CARRIED, carry, before_end, series_step, &s, results);
  else
    (void)swi_scan((swi_scan_form){.n_carry = CARRIED, .steps = sw_count(s.u) - 1}, carry,
                   series_step, &s, results);
  return results[SUM];
}

static void whole_series_side(void *data, bool taken, sw_value *out) {
  *out = taken ? run_series(*(series *)data, false) : sw_convert(0, SW_F64);
}

enum { GUARDS_STEPS = 1, STORES = 2, GUARDS_ALL = 4, AS_WHILE = 8 };

static sw_value time_series(sw_value u, sw_value theta, void *data) {
  int form = *(int *)data;
  series s = {u, theta, NULL, form & GUARDS_STEPS, form & STORES};
  if (!(form & GUARDS_ALL)) return run_series(s, form & AS_WHILE);
  sw_value result = {0};
  (void)swi_if(sw_gt(element(theta, 0), 0), 1, whole_series_side, &s, &result);
  return result;
}

/* The history starts without the first effect. */
static int64_t band_of(int64_t n, int form) { return 2 * n - 1 - !!(form & STORES); }

static void loops_keep_their_band(void **state) {
  for (int form = 0; form <= AS_WHILE; form++)
    assert_int_equal(sw_count(tight(time_series, &form, 12).rows), band_of(12, form));
}

/* Arrays this long are shared by the sides of a branch. */
static void long_loops_keep_their_band(void **state) {
  enum { STEPS = 3000 };
  for (int form = 0; form < AS_WHILE; form++) {
    swi_sparse_hessian h = sparse_hessian_of(trace_effects(time_series, &form, STEPS, PARAMETERS));
    assert_int_equal(sw_count(h.rows), band_of(STEPS, form));
  }
  tight(time_series, &(int){GUARDS_STEPS | STORES}, 260);
}

/* Two effects feed a recurrence, which each of the others meets: deep unions of small sets. */
static void level_step(void *data, const sw_value *in, sw_value *out) {
  sw_value u = *(sw_value *)data;
  out[0] = sw_tanh(sw_add(sw_mul(in[0], element(u, 0)), sw_sin(sw_add(in[0], element(u, 1)))));
  out[1] = sw_cosh(sw_sub(in[1], out[0]));
}

static sw_value shared_level(sw_value u, sw_value theta, void *data) {
  sw_value results[2], own = swi_slice_axis(u, 0, 2, sw_count(u));
  (void)swi_scan((swi_scan_form){1, 1, 1, sw_count(own), false},
                 (sw_value[]){element(theta, 0), own}, level_step, &u, results);
  return TOTAL(results[1]);
}

static void recurrences_keep_small_sets(void **state) {
  enum { COUNT = 100 };
  assert_int_equal(sw_count(tight(shared_level, NULL, COUNT).rows), 3 * COUNT - 3);
}

/* Each step passes the elements on by one place, and theta says how many steps there are. */
static void below_theta(void *data, const sw_value *in, sw_value *out) {
  *out = sw_lt(in[0], sw_mul(*(sw_value *)data, 10));
}

static void rotate_step(void *data, const sw_value *in, sw_value *out) {
  sw_value parts[] = {swi_slice_axis(in[1], 1, 1, 4), swi_slice_axis(in[1], 1, 0, 1)};
  out[0] = sw_add(in[0], 1);
  out[1] = sw_add(sw_sin(in[1]), sw_mul(swi_concatenate(2, parts, 1), 0.3));
}

static sw_value unknown_steps(sw_value u, sw_value theta, void *data) {
  sw_value limit = element(theta, 0), results[2];
  sw_value carry[] = {sw_convert(0, SW_F64), swi_reshape(u, SW_INTS(3, 4))};
  (void)swi_while(2, carry, below_theta, rotate_step, &limit, results);
  return squares(results[1]);
}

static void a_while_of_unknown_length_keeps_its_blocks(void **state) {
  assert_int_equal(sw_count(tight(unknown_steps, NULL, 12).rows), 3 * 10);
}

/* Calls and edges */

/* A rule may know of a dependence that the function's own graph does not have. */
static sw_value nothing(sw_value x, void *data) { return sw_zeros_like(sw_at(x, 0)); }
static sw_value reversed_tangent(sw_value arguments, void *data) {
  return swi_over_axes(SWI_REV, sw_at(sw_at(arguments, 2), 0), SW_INTS(0));
}

static sw_value with_own_rule(sw_value u, sw_value theta, void *data) {
  return TOTAL(sw_mul(u, sw_custom_tangent(SW_LIST(u), FN(nothing), FN(reversed_tangent))));
}

static void rules_decide_the_pattern(void **state) {
  sw_value graph = trace_effects(with_own_rule, NULL, 4, 0);
  swi_sparse_hessian h = sparse_hessian_of(graph);
  assert_values(h.rows, 0, 3, 1, 2, 2, 3);
  assert_values(graph_at(h.entries, wave(4, 0), wave(0, 0)), 0, 2, 0, 2, 0, 0);
}

/* Slices that take the other side of a batched branch borrow the operands of a density. */
static void count_side(void *data, bool taken, sw_value *out) {
  sw_value x = *(sw_value *)data;
  *out = taken ? sw_dpois(2, sw_exp(x), true) : sw_mul(x, x);
}

static sw_value count_if_positive(sw_value x, void *data) {
  sw_value result = {0};
  (void)swi_if(sw_gt(x, 0), 1, count_side, &x, &result);
  return result;
}

static sw_value batched_branches(sw_value u, sw_value theta, void *data) {
  return TOTAL(sw_call(sw_vectorize(FN(count_if_positive), sw_int(0), sw_int(0)), u));
}

static void batched_slices_stay_apart(void **state) {
  assert_int_equal(sw_count(tight(batched_branches, NULL, 9).rows), 9);
}

/* Each step reads at a place that theta chooses, so long sums of sets come again and again. */
static void anywhere_step(void *data, const sw_value *in, sw_value *out) {
  *out = sw_sin(sw_add(in[0], swi_index_axis(*(sw_value *)data, 0, in[1])));
}

static sw_value reads_anywhere(sw_value u, sw_value theta, void *data) {
  sw_value half = swi_slice_axis(u, 0, 0, 70), total = {0};
  sw_value places = swi_convert(sw_mul(sw_abs(wave(5, 1)), sw_mul(element(theta, 0), 70)), SW_I32);
  (void)swi_scan((swi_scan_form){1, 1, 0, 5, false}, (sw_value[]){element(theta, 0), places},
                 anywhere_step, &half, &total);
  return total;
}

static void an_unknown_index_may_point_anywhere(void **state) {
  sw_value graph = trace_effects(reads_anywhere, NULL, 140, 1);
  swi_sparse_hessian h = sparse_hessian_of(graph);
  assert_int_equal(sw_count(h.rows), 70 * 71 / 2 + 70);
  compare_with_dense("anywhere", graph, &h, wave(140, 0), VECTOR(SW_F64, 0.9));
}

static sw_value normal_model(sw_value u, sw_value theta, void *data) {
  sw_value steps = sw_sub(swi_slice_axis(u, 0, 1, 8), swi_slice_axis(u, 0, 0, 7));
  return sw_negate(sw_add(TOTAL(sw_dnorm(steps, 0, sw_exp(element(theta, 0)), true)),
                          TOTAL(sw_dnorm(wave(8, 1), u, sw_exp(element(theta, 1)), true))));
}

static void normal_densities_are_quadratic(void **state) {
  assert_true(tight(normal_model, NULL, 8).quadratic);
}

/* An infinity that the rest of the function makes finite again is no guard. */
static sw_value mixture(sw_value u, sw_value theta, void *data) {
  sw_value log_part = sw_ifelse(sw_gt(u, 0), sw_mul(u, u), -INFINITY);
  return TOTAL(sw_log1p(sw_exp(log_part)));
}

static void forgetting_step(void *data, const sw_value *in, sw_value *out) {
  *out = sw_ifelse(sw_gt(in[1], 0), sw_add(sw_exp(in[0]), sw_mul(in[1], in[1])), -INFINITY);
}

static sw_value forgetting(sw_value u, sw_value theta, void *data) {
  sw_value total = {0};
  (void)swi_scan((swi_scan_form){1, 1, 0, sw_count(u), false}, (sw_value[]){element(theta, 0), u},
                 forgetting_step, NULL, &total);
  return total;
}

static void only_guards_are_dropped(void **state) {
  static const of_effects functions[] = {mixture, forgetting};
  for (int i = 0; i < SWI_COUNT_OF(functions); i++) {
    sw_value graph = trace_effects(functions[i], NULL, 4, 1);
    swi_sparse_hessian h = sparse_hessian_of(graph);
    assert_false(h.quadratic);
    compare_with_dense("no guard", graph, &h, VECTOR(SW_F64, 0.2, -0.5, 0.3, 0.1), wave(1, 1));
  }
}

static sw_value of_theta(sw_value u, sw_value theta, void *data) {
  return sw_add(squares(theta), TOTAL(u));
}

static void the_diagonal_is_always_there(void **state) {
  for (int n = 0; n < 3; n++) {
    swi_sparse_hessian h = sparse_hessian_of(trace_effects(of_theta, NULL, n, n));
    assert_int_equal(sw_count(h.rows), n);
    assert_int_equal(sw_count(h.starts), n + 1);
    assert_same(graph_at(h.entries, wave(n, 0), wave(n, 0)), sw_mul(wave(n, 0.1), 0), 0);
    assert_true(h.quadratic);
  }
}

static sw_value walk(sw_value u, sw_value theta, void *data) {
  return squares(swi_along_axis(SWI_CUMSUM, u, 0));
}

static sw_value not_a_scalar(sw_value u, sw_value theta, void *data) { return u; }

static void refusals_say_why(void **state) {
  swi_sparse_hessian h;
  assert_fails(swi_find_sparse_hessian(trace_effects(walk, NULL, 20000, 0), 100000, &h),
               "the 20000 random effects is too dense for the memory: it has about 4e+08 nonzeros");
  assert_int_equal(swi_last_status(), SW_ERR_MEMORY);
  assert_ok(swi_find_sparse_hessian(trace_effects(walk, NULL, 10, 0), 100, &h));
  assert_fails(swi_find_sparse_hessian(trace_effects(walk, NULL, 10, 0), 99, &h), "too dense");
  assert_fails(swi_find_sparse_hessian(trace_effects(not_a_scalar, NULL, 3, 0), 100, &h),
               "two f64 vectors to one f64");
}

static bool cancel_at_once(void *data) { return true; }

static void the_search_can_be_cancelled(void **state) {
  sw_value graph = trace_effects(time_series, &(int){0}, 10000000, PARAMETERS);
  swi_sparse_hessian h;
  sw_set_cancel_hook(cancel_at_once, NULL);
  sw_status status = swi_find_sparse_hessian(graph, INT64_MAX, &h);
  sw_set_cancel_hook(NULL, NULL);
  assert_int_equal(status, SW_ERR_CANCELLED);
}

/* Fails allocations here and there: the pattern is right or there is an error, and nothing leaks.
 */
static void survive_failures(sw_value graph) {
  sw_value expected = sparse_hessian_of(graph).rows;
  for (int64_t countdown = 0, failed = true; failed; countdown += 1 + countdown / 40) {
    sw_scope scope = sw_open();
    swi_sparse_hessian h;
    swi_fail_allocation(countdown, false);
    sw_status status = swi_find_sparse_hessian(graph, INT64_MAX, &h);
    failed = swi_fail_allocation(-1, false);
    if (status == SW_OK) assert_same(h.rows, expected, 0);
    assert_true(status == SW_OK || (failed && status == SW_ERR_MEMORY));
    (void)sw_close(scope);
  }
}

static void failed_allocations_are_errors(void **state) {
  crossing c = new_crossing();
  survive_failures(trace_effects(two_sided, &c, 2 * LEVELS, PARAMETERS));
  survive_failures(trace_effects(time_series, &(int){GUARDS_STEPS | STORES}, 300, PARAMETERS));
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(crossed_effects_need_few_colours),
                                     TEST(entries_can_be_differentiated),
                                     TEST(any_sparse_design_is_rewritten),
                                     TEST(zeros_of_data_are_structure),
                                     TEST(a_dense_row_costs_one_colour),
                                     TEST(loops_keep_their_band),
                                     TEST(long_loops_keep_their_band),
                                     TEST(recurrences_keep_small_sets),
                                     TEST(a_while_of_unknown_length_keeps_its_blocks),
                                     TEST(rules_decide_the_pattern),
                                     TEST(batched_slices_stay_apart),
                                     TEST(an_unknown_index_may_point_anywhere),
                                     TEST(normal_densities_are_quadratic),
                                     TEST(only_guards_are_dropped),
                                     TEST(the_diagonal_is_always_there),
                                     TEST(refusals_say_why),
                                     TEST(the_search_can_be_cancelled),
                                     TEST(failed_allocations_are_errors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
