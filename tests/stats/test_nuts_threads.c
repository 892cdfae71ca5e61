/* The sampler's chains on threads: what their draws depend on, which thread runs the caller's
 * functions, stopping, and memory. */
#include <stdatomic.h>

#include "base/alloc.h"
#include "stats/draws.h"

static _Thread_local bool is_main_thread;
static atomic_int calls_elsewhere;

static void note_thread(void) { calls_elsewhere += !is_main_thread; }

static sw_value first_exp(sw_value args, void *unused) { return sw_exp(sw_at(args, 0)); }

static sw_value tangent_of_exp(sw_value argument, void *unused) {
  note_thread();
  return sw_mul(sw_at(argument, 1), sw_at(sw_at(argument, 2), 0));
}

/* Poisson counts with random log rates. It has a rule of the user's, and a check. */
static sw_value counts(sw_value p, void *unused) {
  sw_value u = sw_at(p, 0), mean = sw_at(p, 1);
  if (sw_ensure(sw_lt(mean, 2), "too large") != SW_OK) return swi_poison();
  sw_value rates = sw_custom_tangent(SW_LIST(u), FN(first_exp), FN(tangent_of_exp));
  sw_value fit = TOTAL(sw_sub(rates, sw_mul(V(0, 3, 9), u)));
  return SW_LIST(sw_add(fit, sw_add(half_square(sw_sub(u, mean)), half_square(mean))), rates);
}

static sw_model counts_model(void) {
  return sw_model_new(FN(counts), SW_LIST(V(0, 0, 0), 0.0),
                      MODEL(.random = SW_LIST(sw_bool(true), sw_null())));
}

static void assert_same_draws(const run *a, const run *b) {
  assert_memory_equal(a->draws, b->draws,
                      (size_t)(a->size + SW_SAMPLER_STATISTICS * a->count) * sizeof(double));
}

static void draws_depend_on_the_seed_alone(void **state) {
  int threads = sw_threads();
  for (int form = 0; form < 3; form++) {
    sw_sampler_options options = {sizeof options,      .chains = 5, .warmup = 60,
                                  .draws = 20,         .seed = 7,   .dense_metric = form == 1,
                                  .laplace = form == 2};
    /* The first run makes the programs, and so calls the rule. */
    sw_model model = counts_model();
    assert_ok(sw_set_threads(7));
    run first = sampled(model, &options);
    assert_memory_not_equal(first.draws, first.draws + options.draws, sizeof(double));
    for (int count = 1; count <= 2; count++) {
      assert_ok(sw_set_threads(count));
      run again = sampled(model, &options);
      assert_same_draws(&first, &again);
      assert_same(sw_get(again.result, "gradients"), sw_get(first.result, "gradients"), 0);
    }
    options.chains = 2;
    assert_memory_equal(sampled(model, &options).draws, first.draws,
                        2 * (size_t)options.draws * sizeof(double));
    options.seed++;
    assert_memory_not_equal(sampled(model, &options).draws, first.draws, sizeof(double));
  }
  assert_ok(sw_set_threads(threads));
  assert_int_equal(calls_elsewhere, 0);
}

/* A short run under `auto` ends in the interpreter. */
static void compiled_code_gives_the_same_draws(void **state) {
  sw_model model = counts_model();
  const sw_sampler_options *options = SAMPLER(.warmup = 50, .draws = 50);
  run interpreted = sampled(model, options);
  assert_ok(sw_use_backend(SW_NATIVE));
  run compiled = sampled(model, options);
  assert_same_draws(&interpreted, &compiled);
}

/* Under `auto` the compiler's allocations would count too. */
static void an_iteration_allocates_nothing(void **state) {
  assert_ok(sw_use_backend(SW_NATIVE));
  sw_model model = sw_model_new(FN(standard_normal), V(0, 0), NULL);
  sampled(model, SAMPLER(.warmup = 1, .draws = 1));
  swi_fail_allocation(100, false);
  run r = try_sampling(model, SAMPLER(.chains = 1, .warmup = 2000, .draws = 2000));
  assert_false(swi_fail_allocation(-1, false));
  assert_ok(sw_check(r.result));
}

static sw_value wide(sw_value x, void *data) {
  return TOTAL(sw_log1pexp(sw_sub(sw_mul(x, x), *(sw_value *)data)));
}

static void one_chain_gives_its_threads_to_a_large_gradient(void **state) {
  int threads = sw_threads();
  sw_value data = sw_sin(sw_iota(0, SW_INTS(100000), SW_F64, 0));
  sw_model model = sw_model_new(sw_closure(wide, &data), sw_real(0), NULL);
  assert_ok(sw_set_threads(3));
  run alone = sampled(model, SAMPLER(.chains = 1, .warmup = -1, .draws = 2, .max_depth = 2));
  run among = sampled(model, SAMPLER(.chains = 2, .warmup = -1, .draws = 2, .max_depth = 2));
  assert_ok(sw_set_threads(threads));
  assert_memory_equal(alone.draws, among.draws, 2 * sizeof(double));
}

/* Stopping */

typedef struct {
  int reports, polls;
  int64_t done, total;
} watcher;

static void note_progress(int64_t done, int64_t total, void *data) {
  watcher *w = data;
  note_thread();
  *w = (watcher){w->reports + 1, w->polls, done, total};
}

static bool after_two_reports(void *data) {
  note_thread();
  return ((watcher *)data)->reports >= 2;
}

static bool after_some_polls(void *data) {
  watcher *w = data;
  return w->reports > 0 && ++w->polls > 5;
}

static sw_value is_positive(sw_value x, void *unused) { return sw_gt(x, 0); }
static sw_value next_sine(sw_value x, void *unused) { return sw_add(sw_sin(x), 2); }

static sw_value endless(sw_value x, void *unused) {
  return sw_while(sw_exp(x), FN(is_positive), FN(next_sine));
}

static watcher cancelled(sw_model model, bool (*hook)(void *data)) {
  int threads = sw_threads();
  watcher w = {0};
  assert_ok(sw_set_threads(3));
  sw_set_cancel_hook(hook, &w);
  run r = try_sampling(model, SAMPLER(.warmup = INT32_MAX, .draws = 1, .progress = note_progress,
                                      .progress_data = &w));
  sw_set_cancel_hook(NULL, NULL);
  assert_ok(sw_set_threads(threads));
  assert_int_equal(sw_check(r.result), SW_ERR_CANCELLED);
  assert_int_equal(calls_elsewhere, 0);
  return w;
}

static void the_calling_thread_reports_progress_and_stops_all_chains(void **state) {
  sw_model model = sw_model_new(FN(standard_normal), V(0, 0), NULL);
  watcher w = cancelled(model, after_two_reports);
  assert_true(w.done > 0 && w.total == 4 * ((int64_t)INT32_MAX + 1));
  /* Also within a gradient. */
  assert_int_equal(cancelled(sw_model_new(FN(endless), sw_real(0), NULL), after_some_polls).done,
                   0);
  sampled(model, SAMPLER(.warmup = 10, .draws = 10));
}

/* Memory */

/* False once no allocation is left to fail. A zeroed `model` is made as a part of the attempt. */
static bool attempt(sw_model model, const sw_sampler_options *options, const run *expected,
                    int64_t countdown) {
  int64_t handles = sw_live_handles(), bytes = sw_live_bytes();
  sw_scope scope = sw_open();
  if (!model.id) model = counts_model();
  swi_fail_allocation(countdown, false);
  run r = try_sampling(model, options);
  bool has_failed = swi_fail_allocation(-1, false);
  sw_status status = sw_check(r.result);
  if (status != SW_OK && (status != SW_ERR_MEMORY || !has_failed))
    fail_msg("allocation %d gives \"%s\"", (int)countdown, sw_last_error());
  if (status == SW_OK) assert_same_draws(&r, expected);
  (void)sw_close(scope);
  assert_int_equal(sw_live_handles(), handles);
  assert_int_equal(sw_live_bytes(), bytes);
  return has_failed;
}

static void allocations_fail_in_turn(void **state) {
  assert_ok(sw_use_backend(SW_KERNELS));
  sw_model model = counts_model();
  for (int laplace = 0; laplace < 2; laplace++) {
    const sw_sampler_options *options =
        SAMPLER(.chains = 2, .warmup = laplace ? 2 : 70, .draws = 2, .max_depth = 1,
                .dense_metric = true, .laplace = laplace);
    run expected = sampled(model, options);
    /* Each of a chain's first ones, and then a sample, with those that make the programs. */
    int64_t countdown = 0;
    while (attempt(model, options, &expected, countdown))
      countdown += countdown < 60 ? 1 : countdown / 16;
    assert_true(countdown > 60);
    for (countdown = 0; attempt((sw_model){0}, options, &expected, countdown);)
      countdown += 50 + countdown / 4;
  }
}

int main(void) {
  is_main_thread = true;
  const struct CMUnitTest tests[] = {
      TEST(draws_depend_on_the_seed_alone),
      TEST(compiled_code_gives_the_same_draws),
      TEST(an_iteration_allocates_nothing),
      TEST(one_chain_gives_its_threads_to_a_large_gradient),
      TEST(the_calling_thread_reports_progress_and_stops_all_chains),
      TEST(allocations_fail_in_turn),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
