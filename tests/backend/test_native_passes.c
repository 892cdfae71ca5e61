/* What lowering and each pass do to a program, with no compiler. Every step is also checked to keep
 * the results that the function gives eagerly. */
#include "backend/native/costs.h"
#include "backend/native/dependence.h"
#include "support/loops.h"
#include "support/scrambled.h"

static lowered program;
static sw_value expected;

static int close_program(void **state) {
  release_lowered(&program);
  program = (lowered){0};
  return close_test(state);
}
#define TEST_PROGRAM(function) cmocka_unit_test_setup_teardown(function, open_test, close_program)

static void start(sw_callback f, void *data, sw_value argument) {
  release_lowered(&program);
  assert_ok(sw_use_backend(SW_KERNELS));
  expected = f(argument, data);
  lower(&program, sw_closure(f, data), argument, false);
  assert_same(interpret(&program), expected, 1e-10);
}

static void apply(void (*pass)(swi_unit *)) {
  apply_pass(&program, pass);
  assert_same(interpret(&program), expected, 1e-10);
}

static sw_value floats(sw_ints shape) { return scrambled_floats(SW_F64, shape); }

/* Counting instructions */

typedef bool instr_test(const swi_instr *);

static bool is_nest(const swi_instr *i) { return i->kind == SWI_INSTR_NEST; }
static bool is_map(const swi_instr *i) { return is_nest(i) && i->form == SWI_NEST_MAP; }
static bool is_branch(const swi_instr *i) { return i->kind == SWI_INSTR_IF; }
static bool is_exit(const swi_instr *i) { return i->kind == SWI_INSTR_EXIT; }
static bool is_function(const swi_instr *i) { return i->kind == SWI_INSTR_FUNCTION; }
static bool is_store(const swi_instr *i) { return i->kind == SWI_INSTR_STORE; }
static bool is_loop(const swi_instr *i) { return i->kind == SWI_INSTR_LOOP; }
static bool is_parallel(const swi_instr *i) { return i->parallel; }

/* Those that pass `test`, and whose nearest enclosing instruction passes `within`, if given. */
static int count_in(const swi_block *block, const swi_instr *owner, instr_test *test,
                    instr_test *within) {
  int total = 0;
  SWI_EACH(instr, block) {
    total += test(instr) && (!within || (owner && within(owner)));
    if (instr->body) total += count_in(instr->body, instr, test, within);
    if (instr->otherwise) total += count_in(instr->otherwise, instr, test, within);
  }
  return total;
}

static int count_within(instr_test *test, instr_test *within) {
  return count_in(&program.unit.top, NULL, test, within);
}

static int count(instr_test *test) { return count_within(test, NULL); }

/* The elements of the largest slab in use that is no argument. */
static int64_t largest_temporary(void) {
  int64_t largest = 0;
  swi_survey(&program.unit);
  for (const swi_slab *slab = program.unit.slabs; slab; slab = slab->next)
    if (slab->home != SWI_SLAB_ARGUMENT && slab->n_stores > 0 && slab->count > largest)
      largest = slab->count;
  return largest;
}

static const swi_instr *first_nest(void) {
  const swi_instr *instr = program.unit.top.first;
  while (!is_nest(instr)) instr = instr->next;
  return instr;
}

/* Lowering */

static sw_value rearranged_sum(sw_value x, void *data) {
  sw_value shifted = sw_add(sw_t(x), sw_select(x, 0, 3));
  return sw_sum(sw_mul(shifted, sw_rev(x, SW_INTS(1))), SW_INTS(1), 0);
}

static void views_and_arithmetic_fuse_into_a_reduction(void **state) {
  start(rearranged_sum, NULL, floats(SW_INTS(20, 20)));
  apply(swi_coalesce);
  assert_int_equal(count(is_nest), 1);
  assert_int_equal(largest_temporary(), 0);
}

static sw_value factor_of_gram(sw_value x, void *data) { return sw_chol(sw_crossprod(x, x), true); }

static void small_matrices_are_scalars(void **state) {
  start(factor_of_gram, NULL, floats(SW_INTS(4, 3)));
  SWI_EACH(instr, &program.unit.top) assert_null(instr->body);
}

static sw_value doubled(sw_value unused, void *x) { return sw_mul(*(sw_value *)x, 2); }
static sw_value negated(sw_value unused, void *x) { return sw_negate(*(sw_value *)x); }

static sw_value either(sw_value x, void *data) {
  return sw_if(sw_gt(sw_select(x, 0, 0), 0), sw_closure(doubled, &x), sw_closure(negated, &x));
}

static void a_cheap_branch_is_a_select(void **state) {
  start(either, NULL, VECTOR(SW_F64, 1, 2));
  assert_int_equal(count(is_branch), 0);
  start(either, NULL, VECTOR(SW_F64, -1, 2));
  start(either, NULL, floats(SW_INTS(100)));
  assert_int_equal(count(is_branch), 1);
}

/* Passes over loops */

static sw_value first_exponential(sw_value x, void *data) { return sw_select(sw_exp(x), 0, 0); }

static void pruning_drops_unused_elements(void **state) {
  start(first_exponential, NULL, floats(SW_INTS(4)));
  assert_int_equal(count(swi_is_costly), 4);
  apply(swi_prune);
  assert_int_equal(count(swi_is_costly), 1);
}

typedef struct {
  sw_callback step;
  int64_t steps;
  sw_value start;
} recursion;

/* Scans `step` from the argument. It gets the recursion as its data. */
static sw_value recur(sw_value x, void *data) {
  recursion *r = data;
  r->start = x;
  return sw_scan(x, sw_null(), sw_closure(r->step, r), r->steps, false);
}

static sw_value add_fixed_sine(sw_value both, void *r) {
  return SW_LIST(sw_add(sw_at(both, 0), sw_sin(((recursion *)r)->start)), sw_null());
}

static void hoisting_takes_fixed_work_out_of_a_loop(void **state) {
  start(recur, &(recursion){.step = add_fixed_sine, .steps = 30}, floats(SW_NONE));
  assert_int_equal(count_within(swi_is_costly, is_loop), 1);
  apply(swi_hoist);
  assert_int_equal(count_within(swi_is_costly, is_loop), 0);
}

typedef struct {
  sw_dtype dtype;
  double start, stride, bound;
  int watched; /* the carry that the test looks at */
} counting;

static sw_value within_bound(sw_value carry, void *data) {
  const counting *c = data;
  return sw_le(sw_at(carry, c->watched), c->bound);
}

static sw_value count_on(sw_value carry, void *data) {
  sw_value i = sw_at(carry, 0), term = sw_exp(sw_convert(i, SW_F64));
  sw_value stride = SCALAR(sw_dtype_of(i), ((counting *)data)->stride);
  return SW_LIST(sw_add(i, stride), sw_add(sw_at(carry, 1), term));
}

static sw_value sum_exponentials(sw_value first, void *data) {
  return sw_while(SW_LIST(first, sw_zeros(SW_NONE, SW_F64)), sw_closure(within_bound, data),
                  sw_closure(count_on, data));
}

static bool has_limit(const swi_instr *i) { return is_loop(i) && i->limited; }

static void a_while_that_counts_gets_its_number_of_steps(void **state) {
  counting cases[] = {{SW_I32, 1, 1, 20.5, 0},
                      {SW_I8, 9, -50, 100, 0},
                      {SW_F32, 0, 0.1, 1, 0},
                      {SW_I32, 5, 1, 4, 0},
                      {SW_I32, 1, 1, 1000, 1}};
  for (counting *c = cases; c < cases + SWI_COUNT_OF(cases); c++) {
    start(sum_exponentials, c, SCALAR(c->dtype, c->start));
    apply(swi_count_steps);
    assert_int_equal(count(has_limit), c->watched == 0);
    assert_int_equal(count_within(is_exit, has_limit), 0);
  }
}

static void a_counter_follows_from_the_step(void **state) {
  start(sum_exponentials, &(counting){SW_I32, -3, 2, 9, 0}, SCALAR(SW_I32, -3));
  apply(swi_count_steps);
  assert_int_equal(count_within(is_store, has_limit), 2);
  apply(swi_find_induction);
  assert_int_equal(count_within(is_store, has_limit), 1);
}

static sw_value bump_one(sw_value both, void *data) {
  sw_value x = sw_at(both, 0),
           i = sw_clamp(sw_prim_convert(sw_mul(sw_select(x, 0, 0), 9), SW_I32), 0, 99);
  return SW_LIST(sw_subset_assign(x, SW_LIST(i), sw_cos(sw_select(x, 0, 7)), false), sw_null());
}

static void coalescing_makes_updates_in_place(void **state) {
  start(recur, &(recursion){.step = bump_one, .steps = 30}, sw_abs(floats(SW_INTS(100))));
  assert_int_not_equal(count_within(is_nest, is_loop), 0);
  apply(swi_coalesce);
  apply(swi_prune);
  assert_int_equal(count_within(is_nest, is_loop), 0);
  assert_int_equal(largest_temporary(), 0);
}

static sw_value in_place_and_not(sw_value both, void *data) {
  return SW_LIST(sw_exp(sw_at(both, 0)), sw_rev(sw_at(both, 1), SW_ALL));
}

static void only_safe_donations_are_taken(void **state) {
  int aliases[] = {0, 1};
  start(in_place_and_not, NULL, SW_LIST(floats(SW_INTS(50)), floats(SW_INTS(50))));
  program.unit.aliases = aliases;
  apply_pass(&program, swi_share_donated);
  assert_int_equal(aliases[0], 0);
  assert_int_equal(aliases[1], -1);
}

/* A draw, a recurrence on it, and a total of logarithms. */
static sw_value random_walk(sw_value both, void *data) {
  sw_value carry = sw_at(both, 0), draw = sw_runif(SW_NONE, sw_at(carry, 0), 0, 1, SW_F64);
  sw_value x = sw_add(sw_mul(sw_at(carry, 1), 0.5), sw_get(draw, "values"));
  sw_value total = sw_add(sw_at(carry, 2), sw_log(sw_sum(x, SW_ALL, 0)));
  return SW_LIST(SW_LIST(sw_get(draw, "state"), x, total), x);
}

static void fission_takes_costly_work_out_of_a_recurrence(void **state) {
  for (int64_t size = 1; size < 30; size += 20) { /* as scalars, and in nests */
    start(recur, &(recursion){.step = random_walk, .steps = 300},
          SW_LIST(sw_rng_state(1), sw_ones(SW_INTS(size), SW_F64), SCALAR(SW_F64, 0)));
    apply(swi_prune);
    apply(swi_find_induction);
    assert_int_equal(count_within(swi_is_costly, is_loop), 2);
    apply(swi_fission);
    assert_int_equal(count_within(swi_is_costly, is_loop), 0);
    assert_int_equal(count_within(swi_is_costly, is_nest), 2);
  }
}

/* Passes over nests */

static sw_value softmax_of_rows(sw_value x, void *data) { return sw_softmax(x, 1); }

static bool stores_down_columns(const swi_instr *nest) {
  return is_nest(nest) && nest->n_axes == 2 && swi_stride(nest->body->last->at, nest->axes[1]) > 1;
}

static void short_rows_are_stored_by_columns(void **state) {
  start(softmax_of_rows, NULL, floats(SW_INTS(40, 3)));
  assert_int_equal(count(stores_down_columns), 0);
  apply(swi_choose_layouts);
  assert_int_equal(count(stores_down_columns), 1);
  start(softmax_of_rows, NULL, floats(SW_INTS(40, 30)));
  apply(swi_choose_layouts);
  assert_int_equal(count(stores_down_columns), 0);
}

static bool has_independent_points(const swi_instr *nest) {
  return is_nest(nest) && swi_points_stay_apart(nest, nest);
}

static sw_value centred_planes(sw_value x, void *data) {
  return sw_sub(x, sw_max(x, SW_INTS(1), SW_KEEP_AXES));
}

/* Unrolled, a point stores to three rows, which lie between those of the planes. */
static void unrolled_rows_stay_apart(void **state) {
  start(centred_planes, NULL, floats(SW_INTS(10, 3, 40)));
  apply(swi_unroll_short_axes);
  assert_int_equal(count(has_independent_points), 2);
  apply(swi_fuse_nests);
  apply(swi_prune);
  assert_int_equal(count(is_nest), 1);
}

static bool has_one_axis(const swi_instr *nest) { return is_nest(nest) && nest->n_axes == 1; }

static void short_axes_are_unrolled_and_then_fuse(void **state) {
  start(softmax_of_rows, NULL, floats(SW_INTS(40, 3)));
  apply(swi_unroll_short_axes);
  assert_int_equal(count(has_one_axis), count(is_nest));
  assert_true(count(is_nest) > 2);
  apply(swi_fuse_nests);
  apply(swi_prune);
  assert_int_equal(count(is_nest), 1);
  assert_int_equal(largest_temporary(), 0);
}

/* A step of Viterbi's algorithm, whose first row stands for the scores so far. */
static sw_value best_predecessors(sw_value x, void *data) {
  sw_value scores = sw_add(sw_unsqueeze(sw_select(x, 0, 0), SW_INTS(1)), x);
  return SW_LIST(sw_max(scores, SW_INTS(0), 0), sw_which_max(scores, SW_INTS(0), 0));
}

static bool reduces(const swi_instr *nest) { return is_nest(nest) && swi_is_reduction(nest); }
static bool has_narrow_vectors(const swi_instr *nest) {
  return is_nest(nest) && swi_vector_points(nest) > 4;
}
static bool is_select(const swi_instr *i) {
  return i->kind == SWI_INSTR_OP && i->prim == SWI_IFELSE;
}

static void the_few_terms_of_a_reduction_stay_in_registers(void **state) {
  start(best_predecessors, NULL, floats(SW_INTS(8, 8)));
  assert_int_equal(largest_temporary(), 64);
  apply(swi_unroll_short_axes); /* which the interpreter has too */
  assert_int_equal(count(reduces), 2);
  apply(swi_unroll_small_nests);
  assert_int_equal(count(reduces), 0);
  apply(swi_fuse_small_nests);
  apply(swi_prune);
  assert_true(largest_temporary() <= 8);
}

static void a_short_search_is_as_wide_as_what_it_compares(void **state) {
  start(best_predecessors, NULL, floats(SW_INTS(10, 10)));
  assert_int_equal(count_within(is_select, has_narrow_vectors), 1);
  apply(swi_widen_searches);
  apply(swi_unroll_small_nests);
  apply(swi_fuse_small_nests);
  assert_int_equal(count(is_select), 10);
  assert_int_equal(count_within(is_select, has_narrow_vectors), 0);
}

static sw_value normal_draws(sw_value state, void *data) {
  return sw_get(sw_rnorm(SW_INTS(100), state, 0, 1, SW_F64), "values");
}

static bool is_logarithm(const swi_instr *i) { return swi_is_costly(i) && i->prim == SWI_LOG; }

/* Box and Muller's sines and cosines have one radius. */
static void fused_nests_share_their_work(void **state) {
  start(normal_draws, NULL, sw_rng_state(1));
  assert_int_equal(count(is_logarithm), 2);
  apply(swi_fuse_nests);
  assert_int_equal(count(is_logarithm), 1);
}

static sw_value running_sum_and_maximum(sw_value x, void *data) {
  return SW_LIST(sw_cumsum(x, 0, 0), sw_cummax(x, 0, 0), sw_negate(x));
}

static void recurrences_fuse_only_with_each_other(void **state) {
  start(running_sum_and_maximum, NULL, floats(SW_INTS(40)));
  apply(swi_coalesce);
  assert_int_equal(count(is_nest), 3);
  apply(swi_fuse_nests);
  assert_int_equal(count(is_nest), 2);
  assert_int_equal(count(has_independent_points), 1);
}

static sw_value running_polynomial(sw_value x, void *data) {
  return sw_cumsum(sw_add(sw_mul(sw_add(sw_mul(x, x), 2), x), 3), 0, 0);
}

static bool is_product_of_two(const swi_instr *i) {
  return i->kind == SWI_INSTR_OP && i->prim == SWI_MUL;
}

static void a_recurrence_leaves_long_work_to_vectors(void **state) {
  start(running_polynomial, NULL, floats(SW_INTS(40)));
  assert_int_equal(count_within(is_product_of_two, has_independent_points), 2);
}

static sw_value with_its_reverse(sw_value x, void *data) {
  x = sw_exp(x);
  return sw_add(x, sw_rev(x, SW_ALL));
}

static void nests_whose_points_cross_do_not_fuse(void **state) {
  start(with_its_reverse, NULL, floats(SW_INTS(40)));
  apply(swi_fuse_nests);
  assert_int_equal(count(is_nest), 2);
}

/* With one row, the scatter's addresses do not depend on its index. */
static sw_value sine_of_row_sums(sw_value x, void *data) {
  return sw_sin(sw_rowsum(x, sw_convert(sw_select(x, 1, 0), SW_I32), 1));
}

static void a_guarded_store_does_not_fuse(void **state) {
  start(sine_of_row_sums, NULL, floats(SW_INTS(1, 40)));
  apply_passes(&program);
  assert_same(interpret(&program), expected, 1e-10);
}

static sw_value regression_gradient(sw_value x, void *data) {
  return sw_matmul(sw_tanh(sw_matmul(x, sw_select(x, 0, 0))), x);
}

static void tiles_make_one_pass_over_the_data(void **state) {
  start(regression_gradient, NULL, floats(SW_INTS(20011, 9)));
  assert_int_equal(largest_temporary(), 20011);
  apply(swi_tile);
  assert_true(largest_temporary() < 1000);
  assert_int_equal(count(is_parallel), 1);
}

static sw_value ascend(sw_value both, void *x) {
  sw_value design = *(sw_value *)x, b = sw_at(both, 0);
  sw_value gradient = sw_matmul(sw_cos(sw_matmul(design, b)), design);
  return SW_LIST(sw_add(b, sw_mul(1e-3, gradient)), sw_null());
}

static sw_value ascent(sw_value x, void *steps) {
  return sw_scan(sw_select(x, 0, 0), sw_null(), sw_closure(ascend, &x), *(int *)steps, false);
}

static sw_value turn(sw_value both, void *v) {
  sw_value x = sw_at(both, 0);
  return SW_LIST(sw_sin(sw_add(x, sw_matmul(x, *(sw_value *)v))), sw_null());
}

static sw_value turning(sw_value x, void *data) {
  sw_value v = sw_select(x, 0, 0);
  return sw_scan(sw_mul(x, 0.1), sw_null(), sw_closure(turn, &v), 20, false);
}

static bool reads_the_input(const swi_instr *i) {
  return i->kind == SWI_INSTR_LOAD && i->slab == program.unit.arguments[0];
}

static void both_products_of_a_loop_share_one_packed_matrix(void **state) {
  start(ascent, &(int){20}, floats(SW_INTS(701, 7)));
  int nests = count(is_nest);
  assert_int_equal(count_within(reads_the_input, swi_is_product), 2);
  apply(swi_repack_factors);
  assert_int_equal(count_within(reads_the_input, swi_is_product), 0);
  assert_int_equal(count(is_nest), nests + 1);
  apply(swi_tile);
  assert_int_equal(count(is_loop), 2); /* the tiles hold both products */
}

static void a_matrix_that_changes_or_is_seldom_read_is_not_packed(void **state) {
  for (int changes = 0; changes < 2; changes++) {
    start(changes ? turning : ascent, &(int){3}, floats(SW_INTS(changes ? 11 : 701, 11)));
    int nests = count(is_nest);
    assert_true(count(swi_is_product) > 0);
    apply(swi_repack_factors);
    assert_int_equal(count(is_nest), nests);
  }
}

/* The last sum runs down columns, and would have each tile hold all 64 of the long rows. */
static sw_value long_rows_then_columns(sw_value x, void *data) {
  sw_value totals = sw_sum(sw_sin(sw_at(x, 0)), SW_INTS(1), 0);
  return sw_sum(sw_mul(sw_at(x, 1), totals), SW_INTS(0), 0);
}

static void a_nest_that_needs_many_rows_leaves_long_ones_their_threads(void **state) {
  start(long_rows_then_columns, NULL, SW_LIST(floats(SW_INTS(64, 1500)), floats(SW_INTS(9, 64))));
  apply(swi_tile);
  assert_int_equal(count(is_parallel), 1);
}

/* Adds the rows of x to five of its own, of which the last gets none. */
static sw_value add_by_group(sw_value x, void *data) {
  sw_value group = sw_prim_convert(sw_mul(sw_abs(sw_select(x, 1, 0)), 4), SW_I32);
  sw_value start = sw_rbind(SW_LIST(sw_select(x, 0, sw_span(0, 4, 1)), VECTOR(SW_F64, -0.0, 1)));
  sw_window_axes *rows =
      SW_OPTIONS(sw_window_axes, .window_axes = SW_INTS(1), .collapsed_axes = SW_INTS(0),
                 .indexed_axes = SW_INTS(0), .index_vector_axis = 1);
  return sw_div(1, sw_prim_scatter(start, group, x, rows, true)); /* which tells the zeros apart */
}

static bool is_guarded(const swi_instr *i) { return is_store(i) && i->arg[1]; }

static int guarded_stores_on_threads(void) {
  int total = 0;
  SWI_EACH(instr, &program.unit.top) {
    if (instr->parallel) total += count_in(instr->body, instr, is_guarded, NULL);
  }
  return total;
}

static void a_scatter_adds_to_totals_of_each_chunk(void **state) {
  start(add_by_group, NULL, floats(SW_INTS(20011, 2)));
  apply(swi_tile);
  assert_int_equal(guarded_stores_on_threads(), 1);
}

static sw_value squared_distances(sw_value points, sw_value centres) {
  sw_value differences = sw_sub(sw_unsqueeze(points, SW_INTS(1)), centres);
  return sw_sum(sw_mul(differences, differences), SW_INTS(2), 0);
}

static sw_value to_the_start(sw_value both, void *r) {
  return SW_LIST(sw_sin(squared_distances(sw_at(both, 0), ((recursion *)r)->start)), sw_null());
}

static sw_value to_each_other(sw_value both, void *data) {
  return SW_LIST(sw_sin(squared_distances(sw_at(both, 0), sw_at(both, 0))), sw_null());
}

static bool reads_across_rows(const swi_instr *nest) {
  if (!reduces(nest)) return false;
  SWI_EACH(load, nest->body) {
    if (load->kind == SWI_INSTR_LOAD && swi_stride(load->at, nest->axes[1]) > 1) return true;
  }
  return false;
}

static void rows_that_are_read_often_are_packed_as_early_as_can_be(void **state) {
  for (int changing = 0; changing < 2; changing++) {
    start(recur, &(recursion){.step = changing ? to_each_other : to_the_start, .steps = 3},
          floats(SW_INTS(9, 9)));
    int nests = count(is_nest), in_loop = count_within(is_nest, is_loop);
    assert_int_equal(count(reads_across_rows), 1);
    apply(swi_copy_columns);
    assert_int_equal(count(reads_across_rows), 0);
    assert_int_equal(count(is_nest), nests + 1);
    assert_int_equal(count_within(is_nest, is_loop), in_loop + changing);
  }
}

static sw_value mix_within_rows(sw_value both, void *data) {
  sw_value x = sw_at(both, 0);
  return SW_LIST(sw_sin(sw_sum(x, SW_INTS(1), SW_KEEP_AXES)), sw_null());
}

static sw_value is_early(sw_value carry, void *data) { return sw_lt(sw_at(carry, 0), 2); }

static sw_value halve(sw_value carry, void *data) {
  return SW_LIST(sw_add(sw_at(carry, 0), 1), sw_mul(sw_cos(sw_at(carry, 1)), 0.5));
}

static sw_value halve_twice(sw_value both, void *data) {
  sw_value first = SW_LIST(sw_zeros(SW_NONE, SW_F32), sw_at(both, 0));
  sw_value last = sw_while(first, sw_closure(is_early, NULL), sw_closure(halve, NULL));
  return SW_LIST(sw_at(last, 1), sw_null());
}

static sw_value mix_across_rows(sw_value both, void *data) {
  return SW_LIST(sw_sin(sw_rev(sw_at(both, 0), SW_INTS(0))), sw_null());
}

static void a_loop_over_independent_rows_goes_to_threads(void **state) {
  start(recur, &(recursion){.step = mix_within_rows, .steps = 60}, floats(SW_INTS(500, 1)));
  apply(swi_spread_loops);
  assert_int_equal(count_within(is_loop, is_parallel), 1);
  start(recur, &(recursion){.step = halve_twice, .steps = 20}, floats(SW_INTS(500)));
  apply(swi_spread_loops);
  assert_int_equal(count_within(is_parallel, is_loop), 0);
  assert_int_equal(count(is_parallel), 1);
  start(recur, &(recursion){.step = mix_across_rows, .steps = 60}, floats(SW_INTS(500, 1)));
  apply(swi_spread_loops);
  assert_int_equal(count(is_parallel), 0);
}

static sw_value oscillate(sw_value both, void *data) {
  sw_value x = sw_sin(sw_at(both, 0));
  return SW_LIST(x, x);
}

static sw_value waves(sw_value both, void *data) {
  sw_value path =
      sw_get(sw_scan(sw_at(both, 1), sw_null(), sw_closure(oscillate, NULL), 4000, false), "out");
  return SW_LIST(sw_null(), sw_cos(path));
}

static sw_value waves_from_each(sw_value starts, void *data) {
  return sw_get(sw_scan(sw_null(), starts, sw_closure(waves, NULL), -1, false), "out");
}

/* To cut the rows of the nest would run the recurrence again for each tile. */
static void a_few_long_steps_go_to_threads_whole(void **state) {
  start(waves_from_each, NULL, floats(SW_INTS(3)));
  apply(swi_spread_loops);
  assert_int_equal(count(is_parallel), 1);
  assert_int_equal(count(is_loop), 2);
}

static sw_value is_above_one(sw_value x, void *data) { return sw_gt(x, 1); }
static sw_value shrunk(sw_value x, void *data) { return sw_mul(x, 0.9); }

static sw_value shrink_to_one(sw_value unused, void *x) {
  return sw_while(*(sw_value *)x, sw_closure(is_above_one, NULL), sw_closure(shrunk, NULL));
}

static sw_value shrink_if_positive(sw_value both, void *data) {
  sw_value x = sw_mul(sw_at(both, 1), 4);
  return SW_LIST(sw_null(),
                 sw_if(sw_gt(x, 0), sw_closure(shrink_to_one, &x), sw_closure(negated, &x)));
}

static sw_value shrink_each(sw_value x, void *data) {
  return sw_get(sw_scan(sw_null(), x, sw_closure(shrink_if_positive, NULL), -1, false), "out");
}

/* The work is in a loop inside a branch, and the last block is short. */
static void short_steps_go_to_threads_in_blocks(void **state) {
  start(shrink_each, NULL, floats(SW_INTS(1009)));
  apply(swi_spread_loops);
  assert_int_equal(count(is_parallel), 1);
  assert_int_equal(count_within(is_loop, is_parallel), 1);
}

static sw_value shrink_between_nests(sw_value x, void *data) {
  sw_value wave = sw_sin(x);
  return sw_sum(sw_mul(shrink_each(wave, NULL), wave), SW_ALL, 0);
}

static void a_long_pointwise_loop_shares_tiles_with_nests(void **state) {
  start(shrink_between_nests, NULL, floats(SW_INTS(16411)));
  apply(swi_prune);
  apply(swi_spread_loops);
  apply(swi_tile);
  assert_int_equal(count(is_parallel), 1);
  assert_in_range(largest_temporary(), 1, 2 * SWI_TILE_ELEMENTS);
}

static sw_value mean_of_draws(sw_value both, void *data) {
  sw_value draws = sw_runif(SW_INTS(500), sw_at(both, 0), 0, 1, SW_F64);
  return SW_LIST(sw_get(draws, "state"), sw_mean(sw_get(draws, "values"), SW_ALL, 0));
}

static void a_loop_that_carries_only_counters_goes_to_threads(void **state) {
  start(recur, &(recursion){.step = mean_of_draws, .steps = 50}, sw_rng_state(1));
  apply(swi_spread_loops);
  assert_int_equal(count(is_parallel), 0);
  apply(swi_prune);
  apply(swi_find_induction);
  apply(swi_spread_loops);
  assert_int_equal(count(is_parallel), 1);
}

static sw_value square(sw_value x, void *data) { return sw_mul(x, x); }
static sw_value transposed(sw_value x, void *data) { return sw_transpose(x, SW_ALL); }

static void axes_merge_and_transpositions_go_by_blocks(void **state) {
  start(square, NULL, floats(SW_INTS(5, 1, 6, 7)));
  apply(swi_order_axes);
  assert_int_equal(first_nest()->n_axes, 1);
  start(transposed, NULL, floats(SW_INTS(128, 256)));
  apply(swi_order_axes);
  assert_int_equal(first_nest()->n_axes, 3);
  assert_int_equal(first_nest()->axes[2]->extent, 8);
  start(transposed, NULL, floats(SW_INTS(128, 3, 50)));
  apply(swi_order_axes);
  assert_int_equal(first_nest()->axes[2]->extent, 50);
  assert_int_equal(first_nest()->axes[3]->extent, 8);
}

static sw_value chain_of_functions(sw_value x, void *data) {
  sw_value y = sw_div(x, sw_add(sw_mul(x, x), 2));
  return sw_add(sw_atan2(sw_exp(y), 0.5), y);
}

static void costly_operations_leave_nests_for_maps(void **state) {
  start(chain_of_functions, NULL, floats(SW_INTS(50)));
  apply(swi_extract_maps);
  assert_int_equal(count_within(swi_is_costly, is_map), 2);
  assert_int_equal(count(swi_is_costly), 2);
}

static bool is_map_in_place(const swi_instr *i) {
  return is_map(i) && i->body->first->slab == i->body->last->slab;
}

/* Only the sine and the tanh have an operand that is neither an input nor needed again. */
static sw_value shared_operand(sw_value x, void *data) {
  sw_value y = sw_sin(sw_exp(x));
  return sw_mul(y, sw_tanh(sw_cos(y)));
}

static void a_map_overwrites_an_operand_that_nothing_else_needs(void **state) {
  start(shared_operand, NULL, floats(SW_INTS(50)));
  apply(swi_extract_maps);
  assert_int_equal(count(is_map), 4);
  assert_int_equal(count(is_map_in_place), 2);
}

static sw_value rotate_sines(sw_value both, void *data) {
  return SW_LIST(sw_sin(sw_rev(sw_at(both, 0), SW_ALL)), sw_null());
}

static void scalars_in_a_loop_share_a_map_if_they_are_enough(void **state) {
  start(recur, &(recursion){.step = rotate_sines, .steps = 30}, floats(SW_INTS(5)));
  apply(swi_bundle_scalars);
  assert_int_equal(count(is_map), 1);
  assert_int_equal(count(swi_is_costly), 1);
  start(recur, &(recursion){.step = rotate_sines, .steps = 30}, floats(SW_INTS(2)));
  apply(swi_bundle_scalars);
  assert_int_equal(count(is_map), 0);
}

/* The last passes */

static sw_value long_recursion(sw_value x, void *data) {
  sw_value y = x;
  for (int i = 0; i < 1200; i++) y = sw_mul(sw_add(y, x), 0.5);
  return y;
}

static void long_blocks_become_functions(void **state) {
  start(long_recursion, NULL, floats(SW_INTS(2)));
  apply(swi_outline);
  assert_int_equal(count(is_function), 3);
}

static sw_value running_sums(sw_value x, void *data) {
  for (int i = 0; i < 6; i++) x = sw_cumsum(x, 0, 0);
  return x;
}

static void slabs_that_never_meet_share_memory(void **state) {
  start(running_sums, NULL, floats(SW_INTS(64)));
  apply(swi_plan_memory);
  assert_true(program.unit.shared_bytes < sizeof(double[3][64]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_PROGRAM(views_and_arithmetic_fuse_into_a_reduction),
      TEST_PROGRAM(small_matrices_are_scalars),
      TEST_PROGRAM(a_cheap_branch_is_a_select),
      TEST_PROGRAM(pruning_drops_unused_elements),
      TEST_PROGRAM(hoisting_takes_fixed_work_out_of_a_loop),
      TEST_PROGRAM(a_while_that_counts_gets_its_number_of_steps),
      TEST_PROGRAM(a_counter_follows_from_the_step),
      TEST_PROGRAM(coalescing_makes_updates_in_place),
      TEST_PROGRAM(only_safe_donations_are_taken),
      TEST_PROGRAM(fission_takes_costly_work_out_of_a_recurrence),
      TEST_PROGRAM(short_rows_are_stored_by_columns),
      TEST_PROGRAM(unrolled_rows_stay_apart),
      TEST_PROGRAM(short_axes_are_unrolled_and_then_fuse),
      TEST_PROGRAM(the_few_terms_of_a_reduction_stay_in_registers),
      TEST_PROGRAM(a_short_search_is_as_wide_as_what_it_compares),
      TEST_PROGRAM(fused_nests_share_their_work),
      TEST_PROGRAM(recurrences_fuse_only_with_each_other),
      TEST_PROGRAM(a_recurrence_leaves_long_work_to_vectors),
      TEST_PROGRAM(nests_whose_points_cross_do_not_fuse),
      TEST_PROGRAM(a_guarded_store_does_not_fuse),
      TEST_PROGRAM(tiles_make_one_pass_over_the_data),
      TEST_PROGRAM(both_products_of_a_loop_share_one_packed_matrix),
      TEST_PROGRAM(a_matrix_that_changes_or_is_seldom_read_is_not_packed),
      TEST_PROGRAM(a_nest_that_needs_many_rows_leaves_long_ones_their_threads),
      TEST_PROGRAM(a_scatter_adds_to_totals_of_each_chunk),
      TEST_PROGRAM(rows_that_are_read_often_are_packed_as_early_as_can_be),
      TEST_PROGRAM(a_loop_over_independent_rows_goes_to_threads),
      TEST_PROGRAM(a_few_long_steps_go_to_threads_whole),
      TEST_PROGRAM(short_steps_go_to_threads_in_blocks),
      TEST_PROGRAM(a_long_pointwise_loop_shares_tiles_with_nests),
      TEST_PROGRAM(a_loop_that_carries_only_counters_goes_to_threads),
      TEST_PROGRAM(axes_merge_and_transpositions_go_by_blocks),
      TEST_PROGRAM(costly_operations_leave_nests_for_maps),
      TEST_PROGRAM(a_map_overwrites_an_operand_that_nothing_else_needs),
      TEST_PROGRAM(scalars_in_a_loop_share_a_map_if_they_are_enough),
      TEST_PROGRAM(long_blocks_become_functions),
      TEST_PROGRAM(slabs_that_never_meet_share_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
