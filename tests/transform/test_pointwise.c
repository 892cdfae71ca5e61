/* Pointwise functions on every back end, and under each transformation. The function is the root
 * of a product, by Newton's method, so its derivatives are known in closed form. */
#include "runtime/bind.h"
#include "runtime/control.h"
#include "support/check.h"
#include "support/scrambled.h"
#include "transform/pointwise.h"

enum { ROOT, SQUARE, STEADY };

static void is_rough(void *context, const sw_value *in, sw_value *out) {
  *out = sw_lt(in[STEADY], 3);
}

/* Goes on for three steps after the root has converged, in which its derivatives do. */
static void refine(void *context, const sw_value *in, sw_value *out) {
  out[ROOT] = sw_mul(sw_add(in[ROOT], sw_div(in[SQUARE], in[ROOT])), 0.5);
  out[SQUARE] = in[SQUARE];
  out[STEADY] = sw_add(
      in[STEADY], sw_convert(sw_not(sw_gt(sw_abs(sw_sub(out[ROOT], in[ROOT])), 1e-9)), SW_I32));
}

static sw_value root_of_product(const sw_value *in, int options) {
  sw_value square = sw_mul(in[0], in[1]), end[3];
  SWI_NEED(swi_while(3, (sw_value[]){sw_add(square, 1), square, swi_zeros(swi_scalar_type(SW_I32))},
                     is_rough, refine, NULL, end));
  return end[ROOT];
}

/* The first is given, and the second derived. */
static sw_value slope(int k, const sw_value *in, sw_value y, int options) {
  return k == 0 ? sw_div(y, sw_mul(in[0], 2)) : SWI_NOTHING;
}

static sw_value pointwise(sw_value both, void *data) {
  static const swi_pointwise root = {SWI_POINTWISE_RULES, "root", 2, root_of_product,
                                     .slope = slope};
  return swi_apply_pointwise(&root, 0, (sw_value[]){sw_at(both, 0), sw_at(both, 1)});
}

static sw_value closed_form(sw_value both, void *data) {
  return sw_sqrt(sw_mul(sw_at(both, 0), sw_at(both, 1)));
}

static sw_value total(sw_value both, void *f) {
  return sw_sum(sw_call(*(sw_fn *)f, both), SW_ALL, 0);
}

static sw_value positive(sw_ints shape) {
  return sw_add(sw_abs(scrambled_floats(SW_F64, shape)), 0.5);
}

static sw_value all_uses(sw_value both, void *data) {
  sw_fn f = *(sw_fn *)data, sum = sw_closure(total, data);
  sw_value rows = SW_LIST(sw_at(both, 0), VECTOR(SW_F64, 2, 5));
  return SW_LIST(sw_call(f, both), sw_call(sw_grad(sum), both),
                 sw_call(sw_jacobian(sw_hessian(sum, SW_ALL), SW_ALL, SW_REVERSE_MODE), both),
                 sw_call(sw_vectorize(f, sw_int(0), sw_int(0)), rows));
}

static void values_and_derivatives_are_right_everywhere(void **state) {
  sw_fn f = sw_closure(pointwise, NULL), g = sw_closure(closed_form, NULL);
  sw_value both = SW_LIST(positive(SW_INTS(2, 2)), SCALAR(SW_F64, 3));
  sw_value expected = all_uses(both, &g);
  assert_same(all_uses(both, &f), expected, 1e-12);
  for (EACH_BACKEND(backend, SW_AUTO)) {
    assert_ok(sw_use_backend(backend));
    assert_same(sw_call(sw_jit(sw_closure(all_uses, &f)), both), expected, 1e-12);
  }
}

static void any_number_of_elements_will_do(void **state) {
  static const int64_t counts[] = {0, 1, 300001};
  for (int i = 0; i < SWI_COUNT_OF(counts); i++) {
    sw_value both = SW_LIST(positive(SW_INTS(counts[i])), positive(SW_INTS(counts[i])));
    for (sw_backend backend = SW_AUTO; backend <= SW_KERNELS; backend++) {
      assert_ok(sw_use_backend(backend));
      assert_same(pointwise(both, NULL), closed_form(both, NULL), 1e-15);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(values_and_derivatives_are_right_everywhere),
      TEST(any_number_of_elements_will_do),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
