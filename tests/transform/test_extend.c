/* Users' primitives and custom gradients. */
#include "support/derivatives.h"

#define INPUT(i) sw_at(sw_get(call, "inputs"), i)

static bool is_required(sw_value call, int position) {
  int64_t flag = 0;
  assert_ok(sw_static_int_of(sw_at(sw_get(call, "required"), position), &flag));
  return flag;
}

/* The primitive gives k a exp(b), for the parameter k. */
static sw_value decompose(sw_value call, void *data) {
  (void)data;
  return SW_LIST(sw_mul(sw_mul(INPUT(0), sw_exp(INPUT(1))), sw_get(call, "params")));
}

static sw_value reverse(sw_value call, void *data) {
  (void)data;
  sw_value g = sw_at(sw_get(call, "grads"), 0), slope = sw_get(call, "residuals");
  if (sw_kind_of(slope) == SW_KIND_NULL) slope = sw_mul(sw_exp(INPUT(1)), sw_get(call, "params"));
  return SW_LIST(is_required(call, 0) ? sw_mul(g, slope) : sw_null(),
                 is_required(call, 1) ? sw_mul(g, sw_at(sw_get(call, "outputs"), 0)) : sw_null());
}

static sw_value forward(sw_value call, void *calls) {
  ++*(int *)calls;
  sw_value slope = sw_mul(sw_exp(INPUT(1)), sw_get(call, "params"));
  return SW_LIST(SW_LIST(sw_mul(INPUT(0), slope)), slope);
}

#define PRIMITIVE(...) sw_primitive_new("growth", SW_OPTIONS(sw_primitive_rules, __VA_ARGS__))

static sw_value apply(sw_primitive primitive, sw_value a, sw_value b) {
  return sw_at(sw_primitive_apply(primitive, SW_LIST(a, b), sw_real(3), SW_LIST(sw_abstract_of(a))),
               0);
}

static sw_value growth_step(sw_value step, void *primitive) {
  return SW_LIST(sw_sin(apply(*(sw_primitive *)primitive, sw_at(step, 0), sw_at(step, 1))),
                 sw_null());
}

static sw_value growth_loop(sw_value x, void *primitive) {
  return sw_at(sw_scan(SCALAR(SW_F64, 0.1), x, sw_closure(growth_step, primitive), -1, false), 0);
}

static sw_value growth(sw_value x, void *primitive) {
  return apply(*(sw_primitive *)primitive, SCALAR(SW_F64, 2), x);
}

static void primitive_runs_and_is_differentiated_by_each_kind_of_rule(void **state) {
  (void)state;
  int calls = 0;
  sw_primitive primitives[] = {PRIMITIVE(.decompose = FN(decompose)),
                               PRIMITIVE(.decompose = FN(decompose), .reverse = FN(reverse)),
                               PRIMITIVE(.decompose = FN(decompose), .reverse = FN(reverse),
                                         .forward = sw_closure(forward, &calls))};
  for (int i = 0; i < 3; i++) {
    sw_fn f = sw_closure(growth, &primitives[i]);
    assert_near(sw_call(f, SCALAR(SW_F64, 1)), 1e-15, 6 * exp(1));
    assert_near(sw_call(sw_jit(f), SCALAR(SW_F64, 1)), 1e-15, 6 * exp(1));
    assert_int_equal(calls, 0);
    assert_near(sw_call(sw_grad(sw_grad(sw_grad(f))), SCALAR(SW_F64, 1)), 1e-15, 6 * exp(1));
    assert_derivatives(sw_closure(growth_loop, &primitives[i]), VECTOR(SW_F64, 0.2, -0.5, 0.1));
    assert_near(sw_call(sw_vectorize(sw_grad(f), 0, 0), VECTOR(SW_F64, 0, 1)), 1e-15, 6,
                6 * exp(1));
    assert_survives_failures(sw_grad(f), SCALAR(SW_F64, 1));
  }
  assert_true(calls > 0);
}

static sw_value constant_rule(sw_value call, void *result) {
  (void)call;
  return *(sw_value *)result;
}

static sw_value itself(sw_value call, void *primitive) {
  return SW_LIST(apply(*(sw_primitive *)primitive, INPUT(0), INPUT(1)));
}

static void faulty_primitive_is_named(void **state) {
  (void)state;
  sw_value x = SCALAR(SW_F64, 1), result = SW_LIST(VECTOR(SW_F64, 1, 2));
  sw_primitive p = sw_primitive_new("growth", NULL);
  sw_fn f = sw_closure(growth, &p), faulty = sw_closure(constant_rule, &result);
  assert_error(sw_call(f, x), "growth has no rule that says how to run it");
  assert_error(sw_call(sw_grad(f), x), "growth has no reverse rule");
  p = PRIMITIVE(.decompose = faulty);
  assert_error(sw_call(f, x), "of growth must give f64[] for output 0, not f64[2]");

  p = PRIMITIVE(.decompose = FN(decompose), .reverse = faulty);
  assert_error(sw_call(sw_grad(f), x), "reverse rule of growth: a list with 2 entries");
  result = SW_LIST(x, sw_null());
  assert_error(sw_call(sw_grad(f), x), "growth gave no cotangent for input 1");
  result = sw_error("the rule gave up");
  assert_error(sw_call(sw_grad(f), x), "the rule gave up");

  p = PRIMITIVE(.decompose = sw_closure(itself, &p));
  assert_error(sw_call(sw_grad(f), x), "deep");
  assert_error(sw_call(f, x), "deep");
  assert_error(PRIMITIVE(.forward = faulty), "needs a reverse rule");
  assert_error(sw_primitive_apply(p, SW_LIST(x), sw_null(), SW_LIST(x)), "abstract array");
}

/* w round(x), whose rule passes the cotangent straight through the rounding. */
static sw_value rounded(sw_value args, void *data) {
  (void)data;
  return sw_mul(sw_get(args, "w"), sw_floor(sw_add(sw_get(args, "x"), 0.5)));
}

static sw_value straight_through(sw_value call, void *data) {
  (void)data;
  sw_value args = sw_get(call, "args"), g = sw_get(call, "grad");
  sw_value ct[] = {sw_mul(g, sw_get(args, "w")), sw_mul(g, sw_get(args, "x"))};
  return sw_list(1 + is_required(call, 0), ct, (const char *[]){"x", "w"});
}

static sw_value quantised(sw_value w_and_x, void *data) {
  (void)data;
  sw_value args =
      sw_list(2, (sw_value[]){sw_at(w_and_x, 0), sw_at(w_and_x, 1)}, (const char *[]){"w", "x"});
  return sw_custom_gradient(args, FN(rounded), FN(straight_through), (sw_fn){0});
}

static void custom_gradient_replaces_the_derivative(void **state) {
  (void)state;
  sw_value args = SW_LIST(SCALAR(SW_F64, 3), SCALAR(SW_F64, 1.25));
  sw_fn f = FN(quantised);
  assert_values(sw_call(f, args), 3);
  for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_FORWARD_MODE; mode++) {
    assert_same(sw_call(sw_jacobian(f, SW_ALL, mode), args),
                SW_LIST(SCALAR(SW_F64, 1.25), SCALAR(SW_F64, 3)), 0);
    assert_values(sw_at(sw_call(sw_jacobian(f, SW_INTS(1), mode), args), 0), 3);
  }
  assert_values(sw_at(sw_at(sw_call(sw_hessian(f, SW_ALL), args), 0), 1), 1);
  sw_value bare = SW_LIST(sw_real(0.1), SCALAR(SW_F64, 1.25));
  assert_values(sw_at(sw_call(sw_grad_wrt(f, SW_INTS(1)), bare), 0), 0.1);
}

/* Over a matrix of x, by two maps, with one w for all. */
static sw_value total_quantised(sw_value w_and_x, void *data) {
  (void)data;
  sw_value axes = SW_LIST(sw_null(), sw_int(0));
  return TOTAL(sw_call(sw_vectorize(sw_vectorize(FN(quantised), axes, 0), axes, 0), w_and_x));
}

static void vectorize_keeps_the_rule(void **state) {
  (void)state;
  sw_value args = SW_LIST(SCALAR(SW_F64, 3), ARRAY(SW_F64, SW_INTS(2, 2), 1.25, 2.25, 0.75, 0));
  sw_fn f = FN(total_quantised);
  assert_values(sw_call(f, args), 12);
  for (sw_mode mode = SW_REVERSE_MODE; mode <= SW_FORWARD_MODE; mode++)
    assert_same(sw_call(sw_jacobian(f, SW_ALL, mode), args),
                SW_LIST(SCALAR(SW_F64, 4.25), sw_fill_like(sw_at(args, 1), 3)), 0);
  assert_survives_failures(sw_hessian(f, SW_ALL), args);
}

static sw_value softplus(sw_value args, void *offset) {
  sw_value x = sw_at(args, 0);
  return sw_log1p(sw_exp(offset ? sw_add(x, *(sw_value *)offset) : x));
}

static sw_value softplus_forward(sw_value call, void *data) {
  sw_value args = sw_get(call, "args");
  return SW_LIST(softplus(args, data), sw_plogis(sw_at(args, 0)));
}

static sw_value softplus_rule(sw_value call, void *data) {
  (void)data;
  return SW_LIST(sw_mul(sw_get(call, "grad"), sw_get(call, "residuals")));
}

static sw_value total_softplus(sw_value x, void *data) {
  return TOTAL(
      sw_custom_gradient(SW_LIST(x), FN(softplus), FN(softplus_rule), FN(softplus_forward)));
}

static void forward_rule_hands_on_residuals(void **state) {
  assert_derivatives(FN(total_softplus), VECTOR(SW_F64, -1, 2));
  assert_values(sw_call(sw_grad(FN(total_softplus)), SCALAR(SW_F64, 1000)), 1);
}

static sw_value total_over_slices(sw_value x, void *f) {
  return TOTAL(sw_call(sw_vectorize(*(sw_fn *)f, 0, 0), x));
}

static sw_value softplus_of_twice_rule(sw_value call, void *data) {
  return SW_LIST(
      sw_mul(sw_get(call, "grad"), sw_plogis(sw_mul(sw_at(sw_get(call, "args"), 0), 2))));
}

/* The rule gives the half of the slope that comes by the argument. */
static sw_value softplus_of_twice(sw_value x, void *data) {
  return sw_custom_gradient(SW_LIST(x), sw_closure(softplus, &x), FN(softplus_of_twice_rule),
                            (sw_fn){0});
}

static sw_value decompose_with(sw_value call, void *k) {
  return SW_LIST(sw_mul(sw_mul(INPUT(0), sw_exp(INPUT(1))), *(sw_value *)k));
}

static sw_value growth_at_rate(sw_value k, void *data) {
  sw_primitive p = PRIMITIVE(.decompose = sw_closure(decompose_with, &k), .reverse = FN(reverse));
  return apply(p, SCALAR(SW_F64, 2), SCALAR(SW_F64, 1));
}

static void the_graph_gives_derivatives_in_what_a_function_closes_over(void **state) {
  sw_fn f = FN(softplus_of_twice);
  assert_near(sw_call(sw_grad(f), SCALAR(SW_F64, 1)), 1e-15, 2 / (1 + exp(-2)));
  assert_derivatives(sw_closure(total_over_slices, &f), VECTOR(SW_F64, 0.3, -1));
  assert_near(sw_call(sw_grad(FN(growth_at_rate)), SCALAR(SW_F64, 5)), 1e-15, 2 * exp(1));
}

static sw_value tangent(sw_value call, void *calls) {
  ++*(int *)calls;
  sw_value d = sw_get(call, "tangents"), slope = sw_mul(sw_exp(INPUT(1)), sw_get(call, "params"));
  return SW_LIST(
      sw_add(sw_mul(sw_at(d, 0), slope), sw_mul(sw_at(d, 1), sw_at(sw_get(call, "outputs"), 0))));
}

static void a_tangent_rule_serves_both_modes_unless_there_is_a_reverse_one(void **state) {
  int calls = 0;
  sw_primitive p = PRIMITIVE(.decompose = FN(decompose), .tangent = sw_closure(tangent, &calls));
  sw_fn f = sw_closure(growth, &p);
  sw_value x = SCALAR(SW_F64, 1);
  assert_near(sw_call(sw_grad(sw_grad(sw_grad(f))), x), 1e-15, 6 * exp(1));
  assert_true(calls > 0);
  assert_derivatives(sw_closure(growth_loop, &p), VECTOR(SW_F64, 0.2, -0.5, 0.1));
  assert_derivatives(sw_closure(total_over_slices, &f), VECTOR(SW_F64, 0, 1));
  assert_survives_failures(sw_grad(f), x);

  p = PRIMITIVE(.decompose = FN(decompose), .reverse = FN(reverse),
                .tangent = sw_closure(tangent, &calls));
  calls = 0;
  assert_near(sw_call(sw_grad(f), x), 1e-15, 6 * exp(1));
  assert_int_equal(calls, 0);
  assert_near(sw_call(sw_pushforward(f, x), x), 1e-15, 6 * exp(1));
  assert_int_equal(calls, 1);

  sw_value result = SW_LIST(sw_null());
  p = PRIMITIVE(.decompose = FN(decompose), .tangent = sw_closure(constant_rule, &result));
  assert_error(sw_call(sw_grad(f), x), "growth gave no tangent for output 0");
  result = SW_LIST(VECTOR(SW_F64, 1, 2));
  assert_error(sw_call(sw_grad(f), x), "the tangent rule of growth");
}

/* The state is (steps left, value), and `data` the factor. */
static sw_value has_steps_left(sw_value state, void *data) { return sw_gt(sw_at(state, 0), 0); }
static sw_value multiply_once(sw_value state, void *factor) {
  return SW_LIST(sw_sub(sw_at(state, 0), 1), sw_mul(sw_at(state, 1), *(sw_value *)factor));
}

static sw_value cube(sw_value args, void *data) { return sw_pow(sw_at(args, 0), 3); }

/* 3 t x^2, by a loop that reverse mode must transpose. */
static sw_value cube_rule(sw_value call, void *data) {
  sw_value x = sw_at(sw_get(call, "args"), 0), t = sw_at(sw_get(call, "tangents"), 0);
  sw_value start = SW_LIST(SCALAR(SW_I32, 2), sw_mul(t, 3));
  return sw_at(sw_while(start, FN(has_steps_left), sw_closure(multiply_once, &x)), 1);
}

static sw_value custom_cube(sw_value x, void *data) {
  return sw_custom_tangent(SW_LIST(x), FN(cube), FN(cube_rule));
}

static void a_tangent_rule_may_loop(void **state) {
  assert_values(sw_call(sw_grad(FN(custom_cube)), SCALAR(SW_F64, 2)), 12);
  sw_fn f = FN(custom_cube);
  assert_derivatives(sw_closure(total_over_slices, &f), VECTOR(SW_F64, 0.7, -2));
  assert_survives_failures(sw_grad(FN(custom_cube)), SCALAR(SW_F64, 2));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(primitive_runs_and_is_differentiated_by_each_kind_of_rule),
      TEST(faulty_primitive_is_named),
      TEST(the_graph_gives_derivatives_in_what_a_function_closes_over),
      TEST(a_tangent_rule_serves_both_modes_unless_there_is_a_reverse_one),
      TEST(a_tangent_rule_may_loop),
      TEST(custom_gradient_replaces_the_derivative),
      TEST(vectorize_keeps_the_rule),
      TEST(forward_rule_hands_on_residuals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
