/* Derivatives of linear algebra and convolution: against finite differences, and against formulas
 * at the matrices where those fail. */
#include "ops/matrices.h"
#include "support/derivatives.h"
#include "support/scrambled.h"

#define MATRIX(m, n, ...) ARRAY(SW_F64, SW_INTS(m, n), __VA_ARGS__)
/* Defines a callback of `x`. */
#define FUNCTION(name, expression)                                                                 \
  static sw_value name(sw_value x, void *data) {                                                   \
    (void)data;                                                                                    \
    return expression;                                                                             \
  }

static sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }
static sw_value square(sw_value x) { return sw_mul(x, x); }

/* A scalar that weighs every element differently. */
static sw_value digest(sw_value x) {
  sw_value weights = sw_sin(sw_add(swi_iota(SW_F64, SW_INTS(sw_count(x)), 0), 1));
  return total(sw_mul(sw_tanh(x), swi_reshape(weights, sw_shape(x))));
}

static sw_value slope(sw_fn f, sw_value x, sw_value direction) {
  const double step = 1e-6;
  sw_value ahead = sw_call(f, sw_add(x, sw_mul(direction, step)));
  return sw_div(sw_sub(ahead, sw_call(f, sw_sub(x, sw_mul(direction, step)))), 2 * step);
}

/* Both modes, and both over the gradient. */
static void check_along_a_direction(sw_callback callback, void *data, sw_value x) {
  sw_scope scope = sw_open();
  sw_fn f = sw_closure(callback, data), gradient = sw_grad(f);
  sw_value direction = scrambled_floats(SW_F64, sw_shape(x)), expected = slope(f, x, direction);
  assert_same(sw_call(sw_pushforward(f, x), direction), expected, 1e-6);
  assert_same(total(sw_mul(sw_call(gradient, x), direction)), expected, 1e-6);
  expected = slope(gradient, x, direction);
  assert_same(sw_call(sw_pushforward(gradient, x), direction), expected, 1e-5);
  assert_same(sw_call(sw_pullback(gradient, x), direction), expected, 1e-5);
  assert_ok(sw_close(scope));
}

static sw_value two_digests(sw_value list, int first) {
  return sw_add(digest(square(sw_at(list, first))), digest(square(sw_at(list, first + 1))));
}

FUNCTION(of_lu, two_digests(sw_lu(x), 0))
FUNCTION(of_qr, two_digests(sw_qr(x), 0))
FUNCTION(of_svd, sw_add(two_digests(sw_svd(x), 0), two_digests(sw_svd(x), 1)))
FUNCTION(of_eigh, two_digests(sw_eigh(x), 0))
FUNCTION(of_chol, digest(sw_chol(swi_tcrossprod(x, x), false)))
FUNCTION(of_inverse, digest(sw_inv(x)))
FUNCTION(of_solve, digest(sw_solve(x, sw_sum(square(x), SW_INTS(-2), 0))))
FUNCTION(of_det, total(sw_det(x)))
FUNCTION(of_log_det, total(sw_get(sw_determinant(x, true), "modulus")))

/* Well conditioned, and in need of pivoting. */
static sw_value operand(int64_t m, int64_t n) {
  sw_value x = scrambled_floats(SW_F64, SW_INTS(2, m, n));
  return sw_add(x, sw_rev(sw_mul(swi_identity_like(x), 2), SW_INTS(1)));
}

static void factorisations_of_every_shape(void **state) {
  static const int64_t shapes[][2] = {{1, 1}, {3, 3}, {5, 3}, {2, 4}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    const sw_callback any_shape[] = {of_lu, of_qr, of_svd};
    const sw_callback only_square[] = {of_eigh, of_chol, of_inverse, of_solve, of_det, of_log_det};
    sw_value x = operand(shapes[i][0], shapes[i][1]);
    for (int f = 0; f < 3; f++) check_along_a_direction(any_shape[f], NULL, x);
    for (int f = 0; f < 6 && shapes[i][0] == shapes[i][1]; f++)
      check_along_a_direction(only_square[f], NULL, x);
  }
}

FUNCTION(solve_and_log_det, sw_add(of_solve(x, NULL), of_log_det(x, NULL)))

/* Forward and reverse Jacobians map a solve over its right-hand side alone. */
static void hessians_batch_their_solves(void **state) {
  const sw_callback callbacks[] = {solve_and_log_det, of_inverse, of_chol};
  sw_value x = operand(3, 3), direction = scrambled_floats(SW_F64, sw_shape(x));
  for (int i = 0; i < 6; i++) {
    sw_fn gradient = sw_grad(sw_closure(callbacks[i / 2], NULL));
    sw_value hessian =
        sw_call(sw_jacobian(gradient, SW_ALL, i % 2 ? SW_FORWARD_MODE : SW_REVERSE_MODE), x);
    assert_same(sw_sum(sw_mul(hessian, direction), SW_INTS(3, 4, 5), 0),
                slope(gradient, x, direction), 1e-5);
  }
}

FUNCTION(inverse_and_log_det, SW_LIST(sw_inv(x), sw_determinant(x, true)))

static void slices_have_the_gradients_of_a_batch(void **state) {
  sw_fn gradient = sw_grad(sw_closure(of_log_det, NULL));
  sw_value x = operand(4, 4), expected = swi_flip(sw_inv(x));
  assert_same(sw_call(gradient, x), expected, 1e-13);
  assert_same(sw_call(sw_vectorize(gradient, 0, 0), x), expected, 1e-13);
  sw_value both = sw_call(sw_vectorize(sw_closure(inverse_and_log_det, NULL), 0, 0), x);
  assert_same(both, inverse_and_log_det(x, NULL), 1e-13);
}

static sw_value of_triangular_solve(sw_value x, void *data) {
  int form = *(int *)data;
  sw_value b = form & 1 ? swi_columns(x, 0, 2) : swi_rows(x, 0, 2);
  return digest(sw_triangular_solve(sw_add(x, 3), b, form & 1, form & 2, form & 4, form & 8));
}

static void every_form_of_triangular_solve(void **state) {
  for (int form = 0; form < 16; form++)
    check_along_a_direction(of_triangular_solve, &form, operand(3, 3));
}

typedef struct {
  swi_prim prim;
  swi_params params;
  swi_axes shapes[2];
} bilinear;

static int64_t count_of(const swi_axes *shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape->count; axis++) count *= shape->items[axis];
  return count;
}

/* Both operands are parts of the vector x. */
static sw_value of_bilinear(sw_value x, void *data) {
  const bilinear *form = data;
  int64_t split = count_of(&form->shapes[0]);
  const sw_value in[] = {
      swi_reshape(swi_slice_axis(x, 0, 0, split), swi_ints(&form->shapes[0])),
      swi_reshape(swi_slice_axis(x, 0, split, sw_count(x)), swi_ints(&form->shapes[1]))};
  return digest(swi_bind1(form->prim, &form->params, 2, in));
}

static void check_bilinear(bilinear *form) {
  int64_t count = count_of(&form->shapes[0]) + count_of(&form->shapes[1]);
  check_along_a_direction(of_bilinear, form, sw_mul(scrambled_floats(SW_F64, SW_INTS(count)), 0.5));
}

static swi_axes shuffled_axes(int count) {
  swi_axes axes = swi_axis_range(count);
  for (int i = 1; i < count; i++) {
    int64_t j = draw(i + 1), kept = axes.items[i];
    axes.items[i] = axes.items[j];
    axes.items[j] = kept;
  }
  return axes;
}

static void products_with_axes_in_any_order(void **state) {
  for (int trial = 0; trial < 40; trial++) {
    int n_batch = (int)draw(3), n_inner = (int)draw(3), shared = n_batch + n_inner;
    swi_axes order[] = {shuffled_axes(shared + (int)draw(3)), shuffled_axes(shared + (int)draw(3))};
    bilinear form = {SWI_DOT_GENERAL,
                     {.dot = {{n_inner, order[0].items + n_batch},
                              {n_inner, order[1].items + n_batch},
                              {n_batch, order[0].items},
                              {n_batch, order[1].items},
                              SW_PRECISION_HIGHEST}},
                     {order[0], order[1]}};
    for (int side = 0; side < 2; side++)
      for (int i = 0; i < order[side].count; i++)
        form.shapes[side].items[order[side].items[i]] =
            i < shared ? 2 + (i + trial) % 2 : 1 + draw(3);
    check_bilinear(&form);
  }
}

static void convolutions_with_any_steps_and_groups(void **state) {
  for (int trial = 0; trial < 40; trial++) {
    int groups = 1 + (int)draw(3), by_batch = trial % 2 ? groups : 1,
        by_feature = groups / by_batch;
    int spatial = 1 + trial % 3 / 2;
    int64_t lists[5][2], features = 1 + draw(2);
    bilinear form = {SWI_CONVOLUTION,
                     {.convolution = {{spatial, lists[0]},
                                      {spatial, lists[1]},
                                      {spatial, lists[2]},
                                      {spatial, lists[3]},
                                      {spatial, lists[4]},
                                      by_feature,
                                      by_batch,
                                      SW_PRECISION_HIGHEST}},
                     {{2 + spatial, {2 * by_batch, features * by_feature}},
                      {2 + spatial, {3 * groups, features}}}};
    for (int i = 0; i < spatial; i++) {
      for (int list = 0; list < 5; list++)
        lists[list][i] = list == 1 || list == 2 ? draw(5) - 1 : 1 + draw(3);
      form.shapes[0].items[2 + i] = 3 + draw(4);
      form.shapes[1].items[2 + i] = 1 + draw(3);
    }
    check_bilinear(&form);
  }
}

static sw_value gradient_of(sw_callback callback, sw_value x) {
  return sw_call(sw_grad(sw_closure(callback, NULL)), x);
}

FUNCTION(twice_log_of_roots, sw_mul(total(sw_log(sw_extract_diag(sw_chol(x, false)))), 2))

static void the_gradient_of_chol_is_symmetric(void **state) {
  assert_near(gradient_of(twice_log_of_roots, MATRIX(2, 2, 2, 1, 1, 1)), 1e-14, 1, -1, -1, 2);
}

FUNCTION(squared_eigenvalues, total(square(sw_get(sw_eigh(x), "values"))))
FUNCTION(squared_singular_values, total(square(sw_get(sw_svd(x), "d"))))
FUNCTION(last_eigenvector, digest(square(swi_columns(sw_get(sw_eigh(x), "vectors"), 2, 3))))

static void equal_values_leave_derivatives_finite(void **state) {
  sw_value x = MATRIX(3, 3, 1, 0, 0, 0, 3, 0, 0, 1, 3), flat = MATRIX(3, 2, 0, 0, 0, 0, 0, 0);
  assert_near(gradient_of(squared_eigenvalues, sw_eye(2, SW_F64)), 1e-14, 2, 0, 0, 2);
  assert_near(gradient_of(squared_eigenvalues, x), 1e-14, 2, 0, 0, 0, 6, 0, 0, 4, 6);
  assert_near(gradient_of(squared_singular_values, sw_eye(2, SW_F64)), 1e-14, 2, 0, 0, 2);
  assert_same(gradient_of(squared_singular_values, flat), flat, 0);

  x = MATRIX(3, 3, 1, 0, 0, 0, 2, 0, 0, 1, 2); /* with eigenvalues 1, 1 and 3 */
  sw_value direction = scrambled_floats(SW_F64, SW_INTS(3, 3));
  assert_same(total(sw_mul(gradient_of(last_eigenvector, x), direction)),
              slope(sw_closure(last_eigenvector, NULL), x, direction), 1e-6);
}

/* b' x^-1 b, b' log(x) b and |b' x|^2, by way of the vectors. */
static sw_value weights_in(sw_value vectors) {
  return square(sw_matmul(VECTOR(SW_F64, 1, 3, 2, 7), vectors));
}
static sw_value inverse_form(sw_value e) {
  return total(sw_div(weights_in(sw_at(e, 1)), sw_at(e, 0)));
}
static sw_value log_form(sw_value e) {
  return total(sw_mul(weights_in(sw_at(e, 1)), sw_log(sw_at(e, 0))));
}
static sw_value square_form(sw_value e) {
  return total(sw_mul(weights_in(sw_at(e, 1)), square(sw_at(e, 0))));
}
static sw_value identity_plus(double factor, sw_value a) {
  return sw_add(sw_mul(sw_eye(4, SW_F64), factor), a);
}

FUNCTION(inverse_by_eigh, inverse_form(sw_eigh(identity_plus(1.1, x))))
FUNCTION(inverse_by_svd, inverse_form(sw_svd(identity_plus(1.1, x))))
FUNCTION(log_by_eigh, log_form(sw_eigh(identity_plus(1, x))))
FUNCTION(square_by_svd, square_form(sw_svd(sw_add(MATRIX(4, 2, 1, 0, 0, 0, 0, 0, 0, 0), x))))
FUNCTION(log_det_by_eigh, total(sw_log(sw_at(sw_eigh(identity_plus(1.1, x)), 0))))
FUNCTION(leading_vector, sw_select(weights_in(sw_at(sw_eigh(identity_plus(1.1, x)), 1)), 0, 3))

static sw_value corner_of_log(sw_value e) {
  sw_value whole = swi_tcrossprod(sw_mul(sw_at(e, 1), sw_log(sw_at(e, 0))), sw_at(e, 1));
  return total(swi_rows(swi_columns(whole, 0, 1), 1, 2));
}
FUNCTION(log_corner_by_eigh, corner_of_log(sw_eigh(identity_plus(1, x))))

static sw_value leading_part(sw_value e) {
  return sw_mul(sw_select(sw_at(e, 0), 0, 3), sw_select(weights_in(sw_at(e, 1)), 0, 3));
}
FUNCTION(leading_pair, leading_part(sw_eigh(identity_plus(1.1, x))))
FUNCTION(singular_sum, total(sw_at(sw_svd(identity_plus(1.1, x)), 0)))

static sw_value in_both_modes(sw_value x, void *callback) {
  sw_fn f = sw_closure(*(sw_callback *)callback, NULL);
  return SW_LIST(sw_call(sw_grad(f), x), sw_call(sw_pushforward(f, x), sw_ones_like(x)));
}

static void vectors_at_ties_give_the_truth_or_nan(void **state) {
  static const struct {
    sw_callback f;
    double at, slope; /* from the closed form, for the vector of ones is an eigenvector */
    bool needs_tied_vectors;
  } cases[] = {{inverse_by_eigh, 1.1, -169 / 30.25, true},
               {inverse_by_svd, 1.1, -169 / 30.25, true},
               {log_by_eigh, 0, 169, true},
               {log_corner_by_eigh, 0, 1, true},
               {square_by_svd, 0, 26, true},
               {log_det_by_eigh, 1.1, 4 / 5.5, false},
               {singular_sum, 1.1, 4, false},
               {leading_pair, 1.1, 169, false},
               {leading_vector, 1.1, 0, false}};
  for (EACH_BACKEND(backend, SW_AUTO))
    for (int i = 0; i < SWI_COUNT_OF(cases); i++) {
      sw_callback f = cases[i].f;
      sw_value slopes = run_on(backend, sw_closure(in_both_modes, &f), SCALAR(SW_F64, cases[i].at));
      for (int mode = 0; mode < 2; mode++) {
        bool excused = cases[i].needs_tied_vectors && isnan(sw_item(sw_at(slopes, mode)));
        if (!excused) assert_near(sw_at(slopes, mode), 1e-12, cases[i].slope);
      }
    }
}

FUNCTION(split_ties,
         total(sw_log(sw_at(sw_eigh(sw_add(identity_plus(1.1, SCALAR(SW_F64, 1.1)),
                                           sw_mul(x, sw_diag(VECTOR(SW_F64, 1, 2, 3, 4))))),
                            0))))

/* Adding to every element keeps three values tied, and the fourth is 1.1 + 4 x. */
static void ties_that_last_have_second_derivatives(void **state) {
  sw_value x = SCALAR(SW_F64, 1.1), one = sw_ones_like(x);
  assert_near(sw_call(sw_hessian(FN(log_det_by_eigh), SW_ALL), x), 1e-12, -16 / 30.25);
  assert_near(sw_call(sw_hessian(FN(singular_sum), SW_ALL), x), 1e-12, 0);
  assert_near(sw_call(sw_pushforward(FN(inverse_by_eigh), x), one), 1e-12, -169 / 30.25);
  assert_values(sw_call(sw_hessian(FN(split_ties), SW_ALL), SCALAR(SW_F64, 0)), NAN);
}

static void the_gradient_of_det_is_the_cofactors_even_if_singular(void **state) {
  check_along_a_direction(of_det, NULL, MATRIX(2, 2, 1, 2, 2, 4));
  assert_near(gradient_of(of_det, MATRIX(2, 2, 1, 2, 2, 4)), 1e-14, 4, -2, -2, 1);
  assert_near(gradient_of(of_det, MATRIX(2, 2, 0, 1, 0, 0)), 1e-14, 0, 0, -1, 0);
  assert_near(gradient_of(of_det, MATRIX(3, 3, 0, 1, 2, 0, 3, 4, 0, 5, 7)), 1e-14, 1, 0, 0, 3, 0, 0,
              -2, 0, 0);
  assert_near(gradient_of(of_det, ARRAY(SW_F32, SW_INTS(2, 2), 0, 1, 0, 3)), 1e-6, 3, 0, -1, 0);
  for (int fill = 0; fill < 2; fill++) {
    sw_value x = sw_fill(fill, SW_INTS(4, 4), SW_F64);
    assert_same(gradient_of(of_det, x), sw_zeros_like(x), 1e-14);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(factorisations_of_every_shape),
      TEST(hessians_batch_their_solves),
      TEST(slices_have_the_gradients_of_a_batch),
      TEST(every_form_of_triangular_solve),
      TEST(products_with_axes_in_any_order),
      TEST(convolutions_with_any_steps_and_groups),
      TEST(the_gradient_of_chol_is_symmetric),
      TEST(equal_values_leave_derivatives_finite),
      TEST(vectors_at_ties_give_the_truth_or_nan),
      TEST(ties_that_last_have_second_derivatives),
      TEST(the_gradient_of_det_is_the_cofactors_even_if_singular),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
