/* Models. Expected values are closed forms, or differences of the model's own values. */
#include "stats/model/evaluate.h"
#include "support/check.h"

#define V(...) VECTOR(SW_F64, __VA_ARGS__)
#define MATRIX(m, n, ...) ARRAY(SW_F64, SW_INTS(m, n), __VA_ARGS__)
#define NAMED(name, value) sw_list(1, (sw_value[]){value}, (const char *const[]){name})
#define OPTIONS(...) SW_OPTIONS(sw_model_options, __VA_ARGS__)

enum { MOST = 16 };

static sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }

static sw_value doubles(int64_t count, const double *x) {
  return sw_array(x, SW_F64, SW_INTS(count));
}

static sw_value start_of(sw_model model) {
  double point[MOST];
  assert_ok(sw_model_start(model, point));
  return doubles(sw_model_size(model), point);
}

static sw_value normal_start(double mean, double sd) {
  return sw_list(2, (sw_value[]){sw_real(mean), sw_real(sd)}, (const char *const[]){"mean", "sd"});
}

/* Derives the variance, and the mean plus and minus two standard deviations. */
static sw_value normal(sw_value p, void *y) {
  sw_value mean = sw_get(p, "mean"), sd = sw_get(p, "sd");
  sw_value z = sw_div(sw_sub(*(sw_value *)y, mean), sd);
  return SW_LIST(total(sw_add(sw_log(sd), sw_mul(sw_mul(z, z), 0.5))), sw_mul(sd, sd),
                 sw_add(mean, sw_mul(sd, V(-2, 2))));
}

static sw_model normal_model(sw_value *y) {
  return sw_model_new(sw_closure(normal, y), normal_start(1, 3),
                      OPTIONS(.constraints = NAMED("sd", SW_LIST(0, INFINITY))));
}

/* Smooth, and different in each element. */
static sw_value wavy(sw_value p, void *unused) {
  sw_value leaves = sw_tree_leaves(p), sum = sw_real(0);
  for (int i = 0; i < sw_length(leaves); i++) {
    sw_value x = sw_flatten(sw_at(leaves, i));
    sum = sw_add(sum, total(sw_sin(sw_add(x, sw_iota(0, sw_shape(x), SW_F64, i)))));
  }
  return sw_mul(sum, sum);
}

static sw_model constrained(sw_value start, sw_value constraint) {
  return sw_model_new(sw_closure(wavy, NULL), start, OPTIONS(.constraints = constraint));
}

static sw_value parameters_at(sw_model model, sw_value point) {
  return sw_model_values(model, sw_data(point), SW_MODEL_PARAMETERS);
}

static void check_derivatives(sw_model model) {
  int64_t n = sw_model_size(model);
  double point[MOST], gradient[MOST], hessian[MOST * MOST], step = 1e-5;
  assert_ok(sw_model_start(model, point));
  assert_ok(sw_model_evaluate(model, point, NULL, gradient));
  assert_ok(sw_model_hessian(model, point, hessian));
  for (int64_t i = 0; i < n; i++) {
    double at = point[i], value[2], slopes[2][MOST];
    for (int side = 0; side < 2; side++) {
      point[i] = at + (side ? step : -step);
      assert_ok(sw_model_evaluate(model, point, &value[side], slopes[side]));
    }
    point[i] = at;
    assert_near(doubles(1, &gradient[i]), 1e-7, (value[1] - value[0]) / (2 * step));
    assert_same(doubles(n, &hessian[i * n]),
                sw_div(sw_sub(doubles(n, slopes[1]), doubles(n, slopes[0])), 2 * step), 1e-6);
  }
}

static void a_normal_sample_has_its_textbook_errors(void **state) {
  use_f32();
  sw_value y = V(1, 3, 5, 7);
  sw_model model = normal_model(&y);
  assert_near(start_of(model), 1e-15, 1, log(3));
  double best[] = {4, log(5) / 2}, value = 0, gradient[2], hessian[4], sd = sqrt(5);
  for (sw_backend backend = SW_AUTO; backend <= SW_KERNELS; backend++) {
    assert_ok(sw_use_backend(backend));
    assert_ok(sw_model_evaluate(model, (double[]){0, 0}, &value, NULL));
    assert_ok(sw_model_evaluate(model, (double[]){0, 0}, NULL, gradient));
    assert_ok(sw_model_hessian(model, (double[]){0, 0}, hessian));
    assert_near(V(value, gradient[0], gradient[1]), 1e-15, 42, -16, -80);
    assert_near(doubles(4, hessian), 1e-15, 4, 32, 32, 168);
  }

  sw_value fit = sw_model_estimates(model, best, NULL, SW_MODEL_PARAMETERS, true);
  assert_near(sw_get(fit, "estimate"), 1e-15, 4, sd);
  assert_near(sw_get(fit, "std_error"), 1e-14, sd / 2, sd / sqrt(8));
  assert_near(sw_get(fit, "covariance"), 1e-14, 1.25, 0, 0, 0.625);
  assert_near(sw_get(fit, "distance"), 1e-14, 0);
  assert_same(sw_model_values(model, best, SW_MODEL_DERIVED),
              SW_LIST(SCALAR(SW_F64, 5), V(4 - 2 * sd, 4 + 2 * sd)), 1e-15);
  assert_near(sw_get(sw_model_linearize(model, best, SW_MODEL_DERIVED), "jacobian"), 1e-14, 0, 10,
              1, -2 * sd, 1, 2 * sd);
  sw_value derived = sw_model_estimates(model, best, NULL, SW_MODEL_DERIVED, false);
  assert_near(sw_get(derived, "std_error"), 1e-14, 5 / sqrt(2), sqrt(3.75), sqrt(3.75));
  assert_int_equal(sw_kind_of(sw_get(derived, "covariance")), SW_KIND_NULL);

  /* The first element is the function itself, whose slope is 0 there. */
  sw_value report = sw_model_report(model, best, (double[]){1, 0, 0, 4}, sw_closure(normal, &y), 0);
  assert_near(sw_get(report, "std_error"), 1e-14, 0, 5, sqrt(6), sqrt(6));
}

static void away_from_a_minimum_the_estimates_say_so(void **state) {
  sw_value y = V(1, 3, 5, 7);
  sw_model model = normal_model(&y);
  const double point[] = {0, 0}, close = 1 - 1e-14;
  sw_value fit = sw_model_estimates(model, point, (double[]){4, 0, 0, 4}, 0, false);
  assert_near(sw_get(fit, "distance"), 1e-14, hypot(16, 80) / 2);
  const double bad[][4] = {{1, 0, 0, -1}, {1, close, close, 1}, {1, NAN, NAN, 1}, {0, 0, 0, 0}};
  for (int i = 0; i < 4; i++) {
    fit = sw_model_estimates(model, point, bad[i], SW_MODEL_PARAMETERS, true);
    assert_values(sw_get(fit, "estimate"), 0, 1);
    assert_values(sw_get(fit, "std_error"), NAN, NAN);
    assert_values(sw_get(fit, "distance"), NAN);
  }
}

static void coordinates_follow_the_convention(void **state) {
  sw_value matrix = MATRIX(2, 3, 1, 2, 3, 4, 5, 6);
  sw_value mask = ARRAY(SW_BOOL, SW_INTS(2, 3), 0, 1, 0, 0, 0, 0);
  sw_value start = SW_LIST(matrix, sw_null(), 7, sw_zeros(SW_INTS(0), SW_F64), SW_LIST(8, 9));
  sw_value fixed = SW_LIST(mask, sw_null(), sw_null(), sw_null(), sw_bool(true));
  sw_model in_c = sw_model_new(sw_closure(wavy, NULL), start, OPTIONS(.fixed = fixed));
  assert_values(start_of(in_c), 1, 3, 4, 5, 6, 7);
  assert_values(sw_get(sw_model_describe(in_c), "coordinate"), 0, -1, 1, 2, 3, 4, 5, -1, -1);
  assert_values(sw_get(sw_model_describe(in_c), "fixed"), 0, 1, 0, 0, 0, 0, 0, 1, 1);

  sw_scope scope = sw_open();
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  sw_model in_r = sw_model_new(sw_closure(wavy, NULL), start, OPTIONS(.fixed = fixed));
  in_r = sw_as_model(sw_close_with(scope, (sw_value){in_r.id}));
  assert_values(start_of(in_r), 1, 4, 5, 3, 6, 7);
  sw_value moved = parameters_at(in_r, V(10, 40, 50, 30, 60, 70));
  assert_values(sw_at(moved, 0), 10, 2, 30, 40, 50, 60);
  assert_same(sw_at(moved, 4), SW_LIST(SCALAR(SW_F64, 8), SCALAR(SW_F64, 9)), 0);
  check_derivatives(in_r);
}

static void a_model_may_have_no_coordinates(void **state) {
  sw_model model = sw_model_new(sw_closure(wavy, NULL), V(2), OPTIONS(.fixed = sw_bool(true)));
  double value = 0;
  assert_ok(sw_model_evaluate(model, NULL, &value, NULL));
  assert_near(V(value), 1e-15, sin(2) * sin(2));
  sw_value fit = sw_model_estimates(model, NULL, NULL, SW_MODEL_PARAMETERS, true);
  assert_same(sw_tree_leaves(fit), SW_LIST(V(2), V(0), MATRIX(1, 1, 0), SCALAR(SW_F64, 0)), 0);
  assert_type(sw_get(sw_model_estimates(model, NULL, NULL, SW_MODEL_DERIVED, true), "estimate"),
              "f64[0]");
}

static void bounds_keep_their_digits(void **state) {
  sw_value start = V(-3, 2.5, -1e-200, 0.1, -1e-20, 1e-300, 0.75, 0);
  sw_value lower = V(-INFINITY, 2, -INFINITY, -1e9, -1, 0, 0, 0);
  sw_value upper = V(INFINITY, INFINITY, 0, 1e9, 0, 1, 1, 1);
  sw_model model = sw_model_new(sw_closure(wavy, NULL), start,
                                OPTIONS(.fixed = VECTOR(SW_BOOL, 0, 0, 0, 0, 0, 0, 0, 1),
                                        .constraints = SW_LIST(lower, upper)));
  assert_near(start_of(model), 1e-14, -3, log(0.5), 200 * M_LN10, 2e-10, 20 * M_LN10, -300 * M_LN10,
              log(3));
  assert_near(sw_div(parameters_at(model, start_of(model)), start), 1e-13, 1, 1, 1, 1, 1, 1, 1,
              NAN);
  assert_same(sw_get(sw_model_describe(model), "upper"), upper, 0);
  const double far[] = {1e4, -1e4, 1e4, -1e4, 1e4, -1e4, 1e4};
  assert_values(parameters_at(model, doubles(7, far)), 1e4, 2, 0, -1e9, 0, 0, 1, 0);
  double gradient[7];
  assert_ok(sw_model_evaluate(model, far, NULL, gradient));
  assert_values(doubles(6, gradient + 1), 0, 0, 0, 0, 0, 0);

  check_derivatives(
      constrained(V(0.5, 0.01, 0.98, 1 / (1 + M_E), -2), SW_LIST(V(0, 0, 0, 0, -INFINITY), 1)));
}

static void joint_constraints_hold_everywhere(void **state) {
  sw_value rows = MATRIX(2, 3, 0.2, 0.3, 0.5, 0.7, 0.2, 0.1);
  sw_value correlation = MATRIX(3, 3, 1, 0.5, -0.3, 0.5, 1, 0.4, -0.3, 0.4, 1);
  sw_value start = SW_LIST(V(-1, 0.5, 4), rows, correlation, SCALAR(SW_F64, 2));
  sw_value constraints = SW_LIST(sw_text("increasing"), sw_text("simplex"), sw_text("correlation"),
                                 sw_text("increasing"));
  double partial = (0.4 + 0.5 * 0.3) / sqrt((1 - 0.25) * (1 - 0.09));
  assert_near(start_of(constrained(start, constraints)), 1e-14, -1, log(1.5), log(3.5), log(0.4),
              log(0.6), log(7), log(2), atanh(0.5), atanh(-0.3), atanh(partial), 2);
  for (sw_convention c = SW_C_CONVENTION; c <= SW_R_CONVENTION; c++) {
    assert_ok(sw_use_convention(c));
    sw_model model = constrained(start, constraints);
    assert_same(parameters_at(model, start_of(model)), start, 1e-15);
    check_derivatives(model);
  }

  sw_model simplex = constrained(V(0.2, 0.3, 0.5), sw_text("simplex"));
  assert_near(sw_log(parameters_at(simplex, V(700, 100))), 1e-15, 0, -600, -700);
  /* With two correlations of nearly 1 and -1 with the first, the third follows. */
  sw_value extreme =
      parameters_at(constrained(correlation, sw_text("correlation")), V(800, -30, 5));
  assert_near(extreme, 1e-15, 1, 1, -1, 1, 1, -1, -1, -1, 1);
  assert_same(extreme, sw_t(extreme), 0);
}

static sw_value second(sw_value unused, void *x) { return sw_select(*(sw_value *)x, 0, 1); }
static sw_value zero(sw_value unused, void *x) { return SCALAR(SW_F64, 0); }

static sw_value reads_some(sw_value p, void *unused) {
  sw_value x = sw_exp(sw_at(p, 0));
  sw_value some = total(sw_select(x, 0, sw_bare((int[]){4, 0}, SW_I32, SW_INTS(2))));
  sw_value never = sw_if(sw_lt(some, 0), sw_closure(second, &x), sw_closure(zero, NULL));
  return SW_LIST(sw_add(sw_add(some, never), sw_select(sw_at(p, 2), 0, 0)), sw_at(p, 1));
}

static void unused_elements_are_found(void **state) {
  sw_model model =
      sw_model_new(sw_closure(reads_some, NULL), SW_LIST(V(1, 2, 3, 4, 5), 6, V(0.5, 0.5)),
                   OPTIONS(.constraints = SW_LIST(sw_null(), sw_null(), sw_text("simplex"))));
  assert_values(sw_get(sw_model_describe(model), "used"), 1, 1, 0, 0, 1, 0, 1, 1);
  assert_values(sw_get(sw_model_describe(model), "joint"), 0, 0, 0, 0, 0, 0, 1, 1);
}

static sw_value smooth(sw_value step, void *weight) {
  return SW_LIST(sw_add(sw_mul(sw_at(step, 0), *(sw_value *)weight), sw_at(step, 1)), sw_null());
}

/* Its two literals come from the data. */
static sw_value scaled_poisson(sw_value p, void *data) {
  sw_value y = sw_at(*(sw_value *)data, 0), rate = sw_mul(sw_at(p, 0), sw_at(*(sw_value *)data, 1));
  sw_value weight = sw_div(sw_at(p, 0), 10), y_last = sw_at(*(sw_value *)data, 2);
  sw_value level = sw_scan(sw_item(y_last) / 7, y, sw_closure(smooth, &weight), -1, false);
  rate = sw_add(sw_mul(rate, sw_item(y_last)), sw_add(sw_at(p, 1), sw_get(level, "carry")));
  return total(sw_add(sw_sub(rate, sw_mul(y, sw_log(rate))), sw_lgamma(sw_add(y, 1))));
}

static const char *code_for(sw_value y, double scale, double lower) {
  sw_value data = SW_LIST(y, SCALAR(SW_F64, scale), sw_select(y, 0, 4999));
  sw_model model = sw_model_new(sw_closure(scaled_poisson, &data), SW_LIST(2, scale),
                                OPTIONS(.fixed = SW_LIST(sw_null(), sw_bool(true)),
                                        .constraints = SW_LIST(SW_LIST(lower, 9), sw_null())));
  sw_value executable = swi_model_executable(swi_model_of(model), SWI_PROGRAM_VALUE_AND_GRADIENT,
                                             swi_compile_density);
  sw_value facts = sw_executable_describe(sw_as_executable(executable));
  sw_value graph = sw_graph_format(sw_as_graph(sw_get(facts, "graph")), SW_GRAPH_TEXT, 100);
  assert_null(strstr(sw_text_of(graph), "lgamma"));
  return sw_text_of(sw_get(facts, "code"));
}

static void other_data_gives_the_same_code(void **state) {
  sw_value y = sw_iota(0, SW_INTS(5000), SW_F64, 0);
  const char *code = code_for(y, 0.37, 0.5);
  assert_non_null(strstr(code, "for ("));
  assert_string_equal(code, code_for(sw_add(y, 3), 1.25, 0.25));
}

static sw_value itself(sw_value p, void *unused) { return p; }

static void mistakes_name_the_parameter(void **state) {
  sw_fn f = sw_closure(wavy, NULL);
  sw_value positive = NAMED("sd", SW_LIST(0, INFINITY)), x = V(0.2, 0.8);
  assert_error(constrained(normal_start(0, 0), positive),
               "model: `sd`: the starting value 0 must lie strictly between the bounds 0 and");
  assert_error(constrained(normal_start(NAN, 1), positive), "`mean`: the starting value must be");
  assert_error(constrained(NAMED("p", x), SW_LIST(SW_LIST(0, 0.5))), "element 1 of `p`: the start");
  assert_error(
      sw_model_new(
          f, x, OPTIONS(.constraints = SW_LIST(0, 0.5), .names = (const char *const[]){"a", "b"})),
      "`b`: the starting value 0.8");
  assert_error(constrained(x, SW_LIST(1, 0)), "must be below the upper");
  assert_error(constrained(x, SW_LIST(NAN, 1)), "must be below the upper");
  assert_error(constrained(x, SW_LIST(V(0, 0, 0), 1)), "lower bound must have one element or");
  assert_error(constrained(x, sw_text("positive")), "a constraint is");
  assert_error(constrained(NAMED("p", x), positive), "`constraints`: there is no parameter called");
  assert_error(constrained(SW_LIST(x, x), SW_LIST(sw_null())), "needs 2 items, not 1");
  assert_error(constrained(V(1, 1), sw_text("increasing")), "but 1 follows 1");
  assert_error(constrained(MATRIX(2, 1, 1, 2), sw_text("increasing")), "needs a vector");
  assert_error(constrained(V(0, 1), sw_text("simplex")), "must be positive, not 0");
  assert_error(constrained(V(0.5, 1), sw_text("simplex")), "sum to 1, not to 1.5");
  assert_error(constrained(x, sw_text("correlation")), "needs a square matrix");
  assert_error(constrained(MATRIX(2, 2, 1, 0, 0.5, 1), sw_text("correlation")), "symmetric");
  assert_error(constrained(MATRIX(2, 2, 1, 1, 1, 1), sw_text("correlation")), "positive definite");
  assert_error(
      sw_model_new(f, x,
                   OPTIONS(.fixed = VECTOR(SW_BOOL, 1, 0), .constraints = sw_text("simplex"))),
      "fix all of the elements or none");
  assert_error(sw_model_new(f, x, OPTIONS(.fixed = x)), "the mask must be bool");
  assert_error(sw_model_new(f, sw_null(), NULL), "no parameters");
  assert_error(sw_model_new(f, SW_LIST(sw_text("a")), NULL), "text");
  assert_error(sw_model_new(sw_closure(itself, NULL), x, NULL), "must give one number");

  sw_model model = sw_model_new(f, x, NULL);
  assert_fails(sw_model_evaluate(model, NULL, NULL, NULL), "model_evaluate: `point` is NULL");
  assert_fails(sw_model_hessian(model, sw_data(x), NULL), "`hessian` is NULL");
  assert_fails(sw_model_start(sw_as_model(x), NULL), "a model");
  assert_error(sw_model_values(model, sw_data(x), (sw_quantities)4), "4 is no");
  assert_int_equal(sw_model_size((sw_model){0}), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_normal_sample_has_its_textbook_errors),
      TEST(away_from_a_minimum_the_estimates_say_so),
      TEST(coordinates_follow_the_convention),
      TEST(a_model_may_have_no_coordinates),
      TEST(bounds_keep_their_digits),
      TEST(joint_constraints_hold_everywhere),
      TEST(unused_elements_are_found),
      TEST(other_data_gives_the_same_code),
      TEST(mistakes_name_the_parameter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
