/* The tiled, threaded and strided paths of the kernels, against plain loops. The table of cases
 * covers what each primitive means on small arrays. */
#include "backend/layouts.h"

/* Short and long rows, more than one tile and chunk, and sizes that divide nothing. */
static const struct {
  int rank;
  int64_t sizes[4];
} shapes[] = {{1, {70001}},     {2, {11003, 3}},   {2, {3, 11003}},    {2, {67, 531}},
              {3, {5, 70, 99}}, {3, {1300, 7, 4}}, {4, {3, 1, 9, 11}}, {2, {2, 3}}};
enum { N_SHAPES = sizeof shapes / sizeof *shapes };

static sw_ints shape_number(int i) { return (sw_ints){shapes[i].rank, shapes[i].sizes}; }

/* Each width in turn. */
static sw_dtype next_dtype(void) {
  static const sw_dtype dtypes[] = {SW_F64, SW_I8, SW_F32, SW_I16, SW_I64};
  static int turn;
  return dtypes[turn++ % 5];
}

static void for_each_array(void (*check)(array x, const double *elements)) {
  for (int i = 0; i < N_SHAPES; i++)
    for (layout kind = DENSE; kind < LAYOUT_COUNT; kind++) {
      array x = random_array(next_dtype(), shape_number(i), kind, -60, 60);
      double *elements = elements_of(&x);
      check(x, elements);
      expect_elements(x, elements);
      free(elements);
    }
}

static double *new_elements(int64_t count) { return calloc((size_t)count + 1, sizeof(double)); }

static void expect_and_free(array x, double *expected) {
  expect_elements(x, expected);
  free(expected);
}

static int64_t inner_size(const swi_type *type, int axis) {
  int64_t inner = 1;
  for (int i = axis + 1; i < type->rank; i++) inner *= type->shape[i];
  return inner;
}

static double wrapped(double value, sw_dtype dtype) {
  return swi_scalar_to_double(
      swi_scalar_convert((swi_scalar){.i64 = (int64_t)value}, SW_I64, dtype), dtype);
}

static void check_elementwise(array x, const double *elements) {
  sw_ints shape = swi_shape_of(&x.type);
  array y = random_array(x.type.dtype, shape, (layout)draw(LAYOUT_COUNT), -60, 60);
  array test = random_array(SW_BOOL, shape, (layout)draw(LAYOUT_COUNT), 0, 1);
  double *others = elements_of(&y), *chosen = elements_of(&test);
  for (int64_t i = 0, count = count_of(&x); i < count; i++) {
    chosen[i] = chosen[i] != 0 ? elements[i] : others[i];
    others[i] -= elements[i];
  }
  expect_and_free(run_kernel(SWI_SUB, (swi_params){0}, 2, (array[]){y, x}), others);
  expect_and_free(run_kernel(SWI_IFELSE, (swi_params){0}, 3, (array[]){test, x, y}), chosen);
  expect_elements(run_kernel(SWI_CONVERT, (swi_params){.convert = {SW_I32}}, 1, &x), elements);
  swi_buffer_release(y.buffer);
  swi_buffer_release(test.buffer);
}

static void elementwise_kernels_read_any_views(void **state) {
  (void)state;
  for_each_array(check_elementwise);
}

static void a_broadcast_exponent_gives_the_same_powers(void **state) {
  (void)state;
  array x = random_array(SW_F64, SW_INTS(1000), DENSE, 1, 60);
  for (int power = 2; power <= 3; power++) {
    array scalar = random_array(SW_F64, SW_NONE, DENSE, power, power);
    array exponent =
        run_kernel(SWI_BROADCAST, (swi_params){.broadcast = {SW_INTS(1000), SW_NONE}}, 1, &scalar);
    double *expected = elements_of(&x);
    for (int i = 0; i < 1000; i++) expected[i] = pow(expected[i], power);
    expect_and_free(run_kernel(SWI_POW, (swi_params){0}, 2, (array[]){x, exponent}), expected);
    swi_buffer_release(exponent.buffer);
    swi_buffer_release(scalar.buffer);
  }
  swi_buffer_release(x.buffer);
}

static void check_copies(array x, const double *elements) {
  expect_elements((array){x.type, swi_buffer_compact(x.buffer, &x.type)}, elements);
  int64_t count = count_of(&x), first = x.type.shape[0];
  expect_elements(
      run_kernel(SWI_RESHAPE, (swi_params){.reshape = {SW_INTS(first, 1, count / first)}}, 1, &x),
      elements);
  expect_elements(
      run_kernel(SWI_RESHAPE, (swi_params){.reshape = {SW_INTS(count / first, first)}}, 1, &x),
      elements);

  int axis = (int)draw(x.type.rank);
  int64_t run = x.type.shape[axis] * inner_size(&x.type, axis);
  double *twice = new_elements(2 * count);
  for (int64_t i = 0; i < 2 * count; i++) twice[i] = elements[i / (2 * run) * run + i % run];
  expect_and_free(run_kernel(SWI_CONCATENATE, (swi_params){.axis = {axis}}, 2, (array[]){x, x}),
                  twice);
}

static void copies_keep_the_order_of_elements(void **state) {
  (void)state;
  for_each_array(check_copies);
}

static void check_reductions(array x, const double *elements) {
  const swi_type *type = &x.type;
  int64_t count = count_of(&x);
  for (int mask = 1; mask < 1 << type->rank; mask++) {
    swi_axes axes = {0};
    for (int axis = 0; axis < type->rank; axis++)
      if (mask >> axis & 1) axes.items[axes.count++] = axis;
    swi_prim prim = draw(3) ? SWI_SUM : SWI_MAX;
    array y = run_kernel(prim, (swi_params){.axes = {swi_ints(&axes)}}, 1, &x);
    double *expected = new_elements(count_of(&y));
    for (int64_t i = 0; i < count_of(&y) && prim == SWI_MAX; i++) expected[i] = -INFINITY;
    for (int64_t i = 0; i < count; i++) {
      int64_t to = 0, stride = 1, rest = i;
      for (int axis = type->rank - 1; axis >= 0; rest /= type->shape[axis--]) {
        if (mask >> axis & 1) continue;
        to += rest % type->shape[axis] * stride;
        stride *= type->shape[axis];
      }
      expected[to] = prim == SWI_SUM ? expected[to] + elements[i] : fmax(expected[to], elements[i]);
    }
    for (int64_t i = 0; i < count_of(&y); i++) expected[i] = wrapped(expected[i], type->dtype);
    expect_and_free(y, expected);
  }
}

static void reductions_take_any_axes(void **state) {
  (void)state;
  for_each_array(check_reductions);
}

/* Long enough for a second pass, which sets the rows' partial sums side by side. */
static void a_few_long_rows_are_summed_apart(void **state) {
  (void)state;
  array x = random_array(SW_F64, SW_INTS(3, 40001), DENSE, -60, 60);
  double *elements = elements_of(&x), sums[3] = {0};
  for (int64_t i = 0; i < count_of(&x); i++) sums[i / 40001] += elements[i];
  expect_elements(run_kernel(SWI_SUM, (swi_params){.axes = {SW_INTS(1)}}, 1, &x), sums);
  expect_and_free(x, elements);
}

static void check_running_totals(array x, const double *elements) {
  int axis = (int)draw(x.type.rank);
  int64_t count = count_of(&x), inner = inner_size(&x.type, axis);
  double *sums = new_elements(count), *least = new_elements(count);
  for (int64_t i = 0; i < count; i++) {
    bool first = i / inner % x.type.shape[axis] == 0;
    sums[i] = first ? elements[i] : wrapped(sums[i - inner] + elements[i], x.type.dtype);
    least[i] = first ? elements[i] : fmin(least[i - inner], elements[i]);
  }
  expect_and_free(run_kernel(SWI_CUMSUM, (swi_params){.axis = {axis}}, 1, &x), sums);
  expect_and_free(run_kernel(SWI_CUMMIN, (swi_params){.axis = {axis}}, 1, &x), least);
}

static void running_totals_take_any_axis(void **state) {
  (void)state;
  for_each_array(check_running_totals);
}

static void check_selections(array x, const double *elements) {
  int axis = (int)draw(x.type.rank);
  int64_t size = x.type.shape[axis], inner = inner_size(&x.type, axis),
          picks = draw(2) ? size + 5 : 3;
  array indices = random_array(SW_I32, SW_INTS(picks), (layout)draw(LAYOUT_COUNT), -2, size + 1);
  array picked = run_kernel(SWI_GATHER, (swi_params){.axis = {axis}}, 2, (array[]){x, indices});
  double *at = elements_of(&indices), *expected = new_elements(count_of(&picked)),
         *sums = elements_of(&x);
  for (int64_t i = 0, count = count_of(&picked); i < count; i++) {
    double index = at[i / inner % picks], inside = fmin(fmax(index, 0), (double)size - 1);
    int64_t from = (i / inner / picks * size + (int64_t)inside) * inner + i % inner;
    expected[i] = elements[from];
    if (index == inside) sums[from] = wrapped(sums[from] + elements[from], x.type.dtype);
  }
  expect_and_free(run_kernel(SWI_SCATTER, (swi_params){.scatter = {axis, true, false}}, 3,
                             (array[]){x, indices, picked}),
                  sums);
  expect_and_free(picked, expected);
  expect_and_free(indices, at);
}

static void gather_and_scatter_take_any_axis(void **state) {
  (void)state;
  for_each_array(check_selections);
}

static void long_sums_of_f32_are_accurate(void **state) {
  (void)state;
  enum { ROWS = 300000 };
  array x = random_array(SW_F32, SW_INTS(ROWS, 2), DENSE, 0, 0);
  for (int i = 0; i < 2 * ROWS; i++) ((float *)x.buffer->data)[i] = 0.1F;
  array flat = {{SW_F32, 1, {2 * ROWS}}, x.buffer};
  array totals[] = {run_kernel(SWI_SUM, (swi_params){.axes = {SW_INTS(0)}}, 1, &x),
                    run_kernel(SWI_CUMSUM, (swi_params){.axis = {0}}, 1, &x),
                    run_kernel(SWI_SUM, (swi_params){.axes = {SW_INTS(0)}}, 1, &flat),
                    run_kernel(SWI_CUMSUM, (swi_params){.axis = {0}}, 1, &flat)};
  for (int i = 0; i < 4; i++) {
    double last = ((const float *)totals[i].buffer->data)[count_of(&totals[i]) - 1];
    assert_true(fabs(last / ((i < 2 ? 1 : 2) * ROWS * (double)0.1F) - 1) < 3e-7);
    swi_buffer_release(totals[i].buffer);
  }
  swi_buffer_release(x.buffer);
}

/* Weights of very different sizes, many of them 0, so that every sum rounds. */
static array random_weights(int64_t count) {
  array x = random_array(SW_F64, SW_INTS(count), DENSE, 0, 1);
  for (int64_t i = 0; i < count; i++)
    ((double *)x.buffer->data)[i] *= exp((double)draw(3000) / 100);
  return x;
}

static void results_do_not_depend_on_the_threads(void **state) {
  (void)state;
  array x = random_weights(300007);
  const swi_prim prims[] = {SWI_SUM, SWI_CUMSUM, SWI_LOG1P};
  const swi_params params[] = {{.axes = {SW_INTS(0)}}, {.axis = {0}}, {{0}}};
  for (int i = 0; i < 3; i++) {
    assert_ok(sw_set_threads(1));
    array alone = run_kernel(prims[i], params[i], 1, &x);
    for (int threads = 2; threads <= 5; threads += 3) {
      assert_ok(sw_set_threads(threads));
      expect_elements(run_kernel(prims[i], params[i], 1, &x), alone.buffer->data);
    }
    swi_buffer_release(alone.buffer);
  }
  swi_buffer_release(x.buffer);
}

/* Sampling by the inverse of a distribution function relies on this. */
static void a_running_sum_of_weights_never_falls(void **state) {
  (void)state;
  array x = random_weights(300007), y = run_kernel(SWI_CUMSUM, (swi_params){.axis = {0}}, 1, &x);
  const double *weights = x.buffer->data, *sums = y.buffer->data;
  for (int64_t i = 1; i < count_of(&x); i++)
    assert_true(weights[i] == 0 ? sums[i] == sums[i - 1] : sums[i] >= sums[i - 1]);
  swi_buffer_release(x.buffer);
  swi_buffer_release(y.buffer);
}

static void views_take_no_memory_and_small_slices_pin_none(void **state) {
  (void)state;
  array x = random_array(SW_F64, SW_INTS(100, 100), DENSE, 0, 9);
  array wide = run_kernel(
      SWI_BROADCAST, (swi_params){.broadcast = {SW_INTS(100, 1000000, 100), SW_INTS(0, 2)}}, 1, &x);
  array turned = run_kernel(SWI_TRANSPOSE, (swi_params){.transpose = {SW_INTS(1, 0)}}, 1, &x);
  assert_int_equal(sw_live_bytes(), 80000);
  array rows =
      run_kernel(SWI_SLICE, (swi_params){.slice = {SW_INTS(0, 0), SW_INTS(2, 100), SW_INTS(1, 1)}},
                 1, &turned);
  swi_buffer_release(x.buffer);
  swi_buffer_release(wide.buffer);
  swi_buffer_release(turned.buffer);
  assert_int_equal(sw_live_bytes(), 1600);
  swi_buffer_release(rows.buffer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      KERNEL_TEST(elementwise_kernels_read_any_views),
      KERNEL_TEST(a_broadcast_exponent_gives_the_same_powers),
      KERNEL_TEST(copies_keep_the_order_of_elements),
      KERNEL_TEST(reductions_take_any_axes),
      KERNEL_TEST(a_few_long_rows_are_summed_apart),
      KERNEL_TEST(running_totals_take_any_axis),
      KERNEL_TEST(gather_and_scatter_take_any_axis),
      KERNEL_TEST(long_sums_of_f32_are_accurate),
      KERNEL_TEST(results_do_not_depend_on_the_threads),
      KERNEL_TEST(a_running_sum_of_weights_never_falls),
      KERNEL_TEST(views_take_no_memory_and_small_slices_pin_none),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
