/* Each allocation of tracing, transforming, compiling and running fails in turn. */
#include <pthread.h>

#include "base/alloc.h"
#include "faults/programs.h"
#include "runtime/handle.h"

typedef sw_value (*work)(const void *context);

/* The work must end in SW_ERR_MEMORY, or do without the memory and give `expected`. False once no
 * allocation is left to fail. */
static bool attempt(work w, const void *context, sw_value expected, int64_t countdown,
                    bool persist) {
  int64_t handles = sw_live_handles(), bytes = sw_live_bytes();
  sw_scope scope = sw_open();
  swi_fail_allocation(countdown, persist);
  sw_value result = w(context);
  bool failed = swi_fail_allocation(-1, false);
  sw_status status = sw_check(result);
  if (status != SW_OK && (status != SW_ERR_MEMORY || !failed))
    fail_msg("allocation %lld gives \"%s\"", (long long)countdown, sw_last_error());
  if (status == SW_OK) assert_same(result, expected, 1e-12);
  (void)sw_close(scope);
  assert_false(sw_tracing());
  assert_int_equal(sw_live_handles(), handles);
  assert_int_equal(sw_live_bytes(), bytes);
  return failed;
}

/* Where one failure is survived, the next may not be, so some failures last. */
static void fail_each(work w, const void *context, sw_value expected) {
  int64_t countdown = 0;
  while (attempt(w, context, expected, countdown, false))
    if (countdown++ % 8 == 0) attempt(w, context, expected, countdown, true);
  assert_true(countdown > 0);
}

/* Transformations */

typedef struct {
  sw_fn f;
  sw_value x;
} application;

static sw_value apply(const void *context) {
  const application *a = context;
  return sw_call(a->f, a->x);
}

static void fail_call(sw_fn f, sw_value x, sw_value expected) {
  fail_each(apply, &(application){f, x}, expected);
}

static void fail_gradient(sw_callback f, sw_value expected) {
  fail_call(sw_grad(FN(f)), start_vector(), expected);
}

static void the_gradient_of_a_scan(void **state) {
  fail_gradient(with_scan, VECTOR(SW_F64, 5.5, 1.5, 0.75));
}

static void the_gradient_of_a_while(void **state) {
  fail_gradient(with_while, VECTOR(SW_F64, 0.5, 13.5, 32));
}

static void the_gradient_of_a_branch(void **state) {
  fail_gradient(with_if, VECTOR(SW_F64, 1, 3, 4));
}

static sw_value with_location(sw_value x, void *data) {
  return sw_use_location("here") == SW_OK ? with_if(x, data) : swi_poison();
}

static void the_gradient_of_located_statements(void **state) {
  fail_gradient(with_location, VECTOR(SW_F64, 1, 3, 4));
}

static void the_gradient_of_a_factorisation(void **state) {
  fail_gradient(with_factorisation,
                VECTOR(SW_F64, 0.5 / sqrt(0.5), 0.5 / sqrt(1.5), 0.5 / sqrt(2)));
}

static void the_gradient_of_a_custom_rule(void **state) {
  fail_gradient(with_custom_rule, VECTOR(SW_F64, 7, 7, 7));
}

static void a_hessian(void **state) {
  fail_call(sw_hessian(FN(sum_of_squares), SW_ALL), VECTOR(SW_F64, 3, 4),
            ARRAY(SW_F64, SW_INTS(2, 2), 2, 0, 0, 2));
}

static sw_value with_all_control(sw_value x, void *data) {
  return sw_add(with_scan(x, NULL), sw_add(with_while(x, NULL), with_if(x, NULL)));
}

static void vectorize(void **state) {
  fail_call(sw_vectorize(FN(with_all_control), 0, 0),
            ARRAY(SW_F64, SW_INTS(2, 3), 1, 1, 2, 3, 4, 5),
            VECTOR(SW_F64, 4 + 18 + 6, 75 + 12 + 12));
}

/* Models */

static sw_value with_derived(sw_value p, void *data) {
  sw_value x = sw_sub(sw_at(p, 0), 3), share = sw_select(sw_at(p, 1), 0, 0);
  return SW_LIST(sw_sub(total(squared(x, NULL)), sw_log(sw_mul(share, sw_sub(1, share)))), x);
}

static sw_value fit_a_model(const void *context) {
  sw_value start = SW_LIST(VECTOR(SW_F64, 3, 1), VECTOR(SW_F64, 0.5, 0.5));
  sw_model model =
      sw_model_new(FN(with_derived), start,
                   SW_OPTIONS(sw_model_options, .fixed = SW_LIST(VECTOR(SW_BOOL, 0, 1), sw_null()),
                              .constraints = SW_LIST(SW_LIST(0, INFINITY), sw_text("simplex"))));
  double point[2] = {0};
  if (sw_model_start(model, point) != SW_OK) return swi_poison();
  sw_value estimates = sw_model_estimates(model, point, NULL, SW_MODEL_DERIVED, true);
  return SW_LIST(sw_get(estimates, "covariance"), sw_get(sw_model_describe(model), "used"));
}

static void a_model(void **state) {
  assert_ok(sw_use_backend(SW_KERNELS));
  sw_value expected =
      SW_LIST(ARRAY(SW_F64, SW_INTS(2, 2), 0.5, 0, 0, 0), VECTOR(SW_BOOL, 1, 1, 1, 1));
  /* It makes thousands of allocations, so only some of them fail. */
  int64_t countdown = 0;
  while (attempt(fit_a_model, NULL, expected, countdown, false)) countdown += 101;
  assert_true(countdown > 0);
}

/* Back ends */

/* Has a loop, a branch, a product, a call of the host and a constant. */
static sw_value mixed(sw_value x, void *data) {
  sw_value sorted = sw_sort(sw_matmul(x, *(sw_value *)data), 0, false);
  return SW_LIST(sorted, with_scan(x, NULL), with_if(x, NULL));
}

static sw_value compile_and_run(const void *context) {
  const application *a = context;
  return sw_call(sw_jit(a->f), a->x);
}

static void fail_backend(sw_backend backend) {
  assert_ok(sw_use_backend(backend));
  sw_value weights = ARRAY(SW_F64, SW_INTS(3, 2), 4, 2, 0, 0, 1, 0);
  application a = {sw_closure(mixed, &weights), start_vector()};
  sw_value expected = SW_LIST(VECTOR(SW_F64, 1, 4), SCALAR(SW_F64, 2.75), SCALAR(SW_F64, 6.5));
  /* This one stays compiled, so that the attempts do not wait for a compiler. */
  sw_fn jitted = sw_jit(a.f);
  assert_same(sw_call(jitted, a.x), expected, 0);
  fail_call(jitted, a.x, expected);
  fail_each(compile_and_run, &a, expected);
}

static void kernels(void **state) { fail_backend(SW_KERNELS); }
static void native(void **state) { fail_backend(SW_NATIVE); }
static void pjrt(void **state) { fail_backend(SW_PJRT); }

static sw_value on_another_device(sw_value x, void *data) {
  return sw_to_device(squared(sw_to_device(x, (sw_device){SW_CPU, 1}), NULL),
                      (sw_device){SW_CPU, 0});
}

static void another_device(void **state) {
  sw_value expected = VECTOR(SW_F64, 0.25, 2.25, 4);
  assert_same(on_another_device(start_vector(), NULL), expected, 0);
  fail_call(FN(on_another_device), start_vector(), expected);
}

/* A thread's first scopes allocate what the others find ready. */
static void *apply_and_keep(void *context) {
  application *a = context;
  a->x = apply(a);
  (void)sw_keep(a->x);
  return NULL;
}

static sw_value apply_in_new_thread(const void *context) {
  application a = *(const application *)context;
  pthread_t thread;
  if (pthread_create(&thread, NULL, apply_and_keep, &a) != 0) return sw_error("no thread");
  pthread_join(thread, NULL);
  sw_value result = sw_close_with(sw_open(), a.x);
  (void)sw_release(a.x);
  return result;
}

static void a_new_thread(void **state) {
  fail_each(apply_in_new_thread, &(application){sw_grad(FN(sum_of_squares)), start_vector()},
            VECTOR(SW_F64, 1, 3, 4));
}

/* Arrays that no machine can hold */

static sw_value sorted_outer(sw_value x, void *data) { return sw_sort(sw_outer(x, x), 0, false); }

static sw_value outer(sw_value x, void *data) { return sw_outer(x, x); }

static void huge_arrays_are_errors(void **state) {
  /* The products take 2^49 bytes, which is more than the address space. */
  sw_value x = sw_ones(SW_INTS(1 << 23), SW_F64);
  assert_int_equal(sw_check(outer(x, NULL)), SW_ERR_MEMORY);
  for (EACH_BACKEND(backend, SW_KERNELS)) {
    assert_ok(sw_use_backend(backend));
    sw_fn jitted = sw_jit(FN(outer));
    assert_int_equal(sw_check(sw_call(jitted, x)), SW_ERR_MEMORY);
    assert_int_equal(sw_check(sw_call(sw_jit(FN(sorted_outer)), x)), SW_ERR_MEMORY);
    assert_values(sw_call(jitted, VECTOR(SW_F64, 2, 3)), 4, 6, 6, 9);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST(the_gradient_of_a_scan),
    TEST(the_gradient_of_a_while),
    TEST(the_gradient_of_a_branch),
    TEST(the_gradient_of_located_statements),
    TEST(the_gradient_of_a_factorisation),
    TEST(the_gradient_of_a_custom_rule),
    TEST(a_hessian),
    TEST(vectorize),
    TEST(a_model),
    TEST(kernels),
    TEST(native),
#if HAS_XLA
    TEST(pjrt),
    TEST(another_device),
#endif
    TEST(a_new_thread),
    TEST(huge_arrays_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
