/* Cases of dot_general and convolution. */
#include "cases/table.h"

static int64_t size_on(tensor t, int64_t axis) { return t.shape.items[axis]; }

/* Sets the positions on `axes` from those of `source`, beginning at `first`. */
static void place(position *p, sw_ints axes, position source, int first) {
  for (int k = 0; k < axes.count; k++) p->on[axes.items[k]] = source.on[first + k];
}

static void append_sizes(swi_axes *sizes, tensor t, sw_ints axes) {
  for (int k = 0; k < axes.count; k++) sizes->items[sizes->count++] = size_on(t, axes.items[k]);
}

static test_case *batched_dot(tensor a, tensor b, sw_ints a_summed, sw_ints b_summed,
                              sw_ints a_batch, sw_ints b_batch) {
  swi_params params = {.dot = {a_summed, b_summed, a_batch, b_batch}};
  test_case *c = add_case(SWI_DOT_GENERAL, a.dtype, &params, "");
  given(c, a);
  given(c, b);
  swi_axes a_free = swi_other_axes(a.shape.count, a_summed, a_batch);
  swi_axes b_free = swi_other_axes(b.shape.count, b_summed, b_batch), sizes = {0}, inner = {0};
  append_sizes(&sizes, a, a_batch);
  append_sizes(&sizes, a, swi_ints(&a_free));
  append_sizes(&sizes, b, swi_ints(&b_free));
  append_sizes(&inner, a, a_summed);
  tensor y = expect(c, zeros(a.dtype, swi_ints(&sizes))), terms = zeros(a.dtype, swi_ints(&inner));
  for (int64_t i = 0; i < y.count; i++) {
    position out = position_of(y, i), in_a = {{0}}, in_b = {{0}};
    place(&in_a, a_batch, out, 0);
    place(&in_b, b_batch, out, 0);
    place(&in_a, swi_ints(&a_free), out, a_batch.count);
    place(&in_b, swi_ints(&b_free), out, a_batch.count + a_free.count);
    for (int64_t k = 0; k < terms.count; k++) {
      position term = position_of(terms, k);
      place(&in_a, a_summed, term, 0);
      place(&in_b, b_summed, term, 0);
      y.items[i] = plus(y.dtype, y.items[i], times(y.dtype, *at(a, in_a), *at(b, in_b)));
    }
  }
  return c;
}

static test_case *dot(tensor a, tensor b, sw_ints a_summed, sw_ints b_summed) {
  return batched_dot(a, b, a_summed, b_summed, SW_NONE, SW_NONE);
}

static int64_t dilated(int64_t size, int64_t dilation) {
  return size ? (size - 1) * dilation + 1 : 0;
}

/* The element of `x` that the kernel's element at `tap` meets for the result at `out`. */
static number under_tap(const swi_params *params, tensor x, tensor y, position out, position tap) {
  int64_t features = size_on(y, 1), by_feature = params->convolution.feature_groups;
  int64_t batch_group = out.on[1] / (features / params->convolution.batch_groups);
  int64_t feature_group = out.on[1] / (features / by_feature);
  position p = {{batch_group * size_on(y, 0) + out.on[0],
                 feature_group * (size_on(x, 1) / by_feature) + tap.on[1]}};
  for (int k = 0, axis = 2; axis < x.shape.count; k++, axis++) {
    int64_t dilation = params->convolution.x_dilation.items[k];
    int64_t offset = out.on[axis] * params->convolution.strides.items[k] +
                     tap.on[axis] * params->convolution.kernel_dilation.items[k] -
                     params->convolution.low.items[k];
    if (offset < 0 || offset % dilation || offset / dilation >= size_on(x, axis)) return 0;
    p.on[axis] = offset / dilation;
  }
  return *at(x, p);
}

/* What `params` leaves out is plain: steps of one, no padding, one group. */
static void complete(swi_params *params, int spatial) {
  static const int64_t ones[] = {1, 1, 1}, none[] = {0, 0, 0};
  sw_ints *steps[] = {&params->convolution.strides, &params->convolution.x_dilation,
                      &params->convolution.kernel_dilation};
  for (int i = 0; i < SWI_COUNT_OF(steps); i++)
    if (!steps[i]->count) *steps[i] = (sw_ints){spatial, ones};
  if (!params->convolution.low.count) params->convolution.low = (sw_ints){spatial, none};
  if (!params->convolution.high.count) params->convolution.high = (sw_ints){spatial, none};
  if (!params->convolution.feature_groups) params->convolution.feature_groups = 1;
  if (!params->convolution.batch_groups) params->convolution.batch_groups = 1;
}

static test_case *convolve(sw_dtype dtype, sw_ints x_shape, sw_ints kernel_shape,
                           swi_params params) {
  int rank = x_shape.count;
  complete(&params, rank - 2);
  test_case *c = add_case(SWI_CONVOLUTION, dtype, &params, "");
  tensor x = given(c, sample(dtype, x_shape)), kernel = given(c, sample(dtype, kernel_shape));
  position sizes = {{size_on(x, 0) / params.convolution.batch_groups, size_on(kernel, 0)}};
  for (int k = 0, axis = 2; axis < rank; k++, axis++) {
    int64_t room = dilated(size_on(x, axis), params.convolution.x_dilation.items[k]) +
                   params.convolution.low.items[k] + params.convolution.high.items[k] -
                   dilated(size_on(kernel, axis), params.convolution.kernel_dilation.items[k]);
    sizes.on[axis] = room < 0 ? 0 : room / params.convolution.strides.items[k] + 1;
  }
  tensor y = expect(c, zeros(dtype, (sw_ints){rank, sizes.on}));
  for (int64_t i = 0; i < y.count; i++) {
    position out = position_of(y, i);
    int64_t taps = kernel.count / size_on(kernel, 0);
    for (int64_t k = out.on[1] * taps; k < (out.on[1] + 1) * taps; k++) {
      number element = under_tap(&params, x, y, out, position_of(kernel, k));
      y.items[i] = plus(dtype, y.items[i], times(dtype, element, kernel.items[k]));
    }
  }
  return c;
}

#define F64(...) sample(SW_F64, SW_INTS(__VA_ARGS__))
#define WITH(...) ((swi_params){.convolution = {__VA_ARGS__}})

static void add_dots(void) {
  EACH_DTYPE(dtype, SWI_ANY) {
    dot(sample(dtype, SW_INTS(2, 3)), sample(dtype, SW_INTS(3, 4)), SW_INTS(1), SW_INTS(0))
        ->lawful = swi_is_float(dtype);
  }
  EACH_DTYPE(dtype, SWI_FLOATS) {
    /* Large enough for blocks, in each layout. */
    tensor a = sample(dtype, SW_INTS(19, 35)), b = sample(dtype, SW_INTS(35, 19));
    dot(a, b, SW_INTS(1), SW_INTS(0));
    dot(b, a, SW_INTS(0), SW_INTS(1));
    dot(a, sample(dtype, SW_INTS(35)), SW_INTS(1), SW_INTS(0));
    dot(a, sample(dtype, SW_INTS(19)), SW_INTS(0), SW_INTS(0));
    dot(TENSOR(dtype, SW_INTS(2, 2), INFINITY, 1, NAN, 2), TENSOR(dtype, SW_INTS(2, 2), 0, 1, 1, 1),
        SW_INTS(1), SW_INTS(0));
  }
  dot(edges(SW_I64), edges(SW_I64), SW_INTS(0), SW_INTS(0));
  dot(F64(4), F64(4), SW_INTS(0), SW_INTS(0))->lawful = true;
  dot(F64(2), F64(3), SW_NONE, SW_NONE)->lawful = true;
  dot(sample(SW_F64, SW_NONE), sample(SW_F64, SW_NONE), SW_NONE, SW_NONE);
  dot(F64(2, 0), F64(0, 3), SW_INTS(1), SW_INTS(0))->lawful = true;
  dot(F64(0, 2), F64(2, 3), SW_INTS(1), SW_INTS(0));
  dot(F64(2, 4, 3), F64(2, 2, 3), SW_INTS(2, 0), SW_INTS(2, 1))->lawful = true;
  batched_dot(F64(3, 2), F64(2, 4, 3), SW_INTS(0), SW_INTS(2), SW_INTS(1), SW_INTS(0))->lawful =
      true;
  batched_dot(F64(2, 2, 3, 2), F64(3, 2, 2, 2), SW_INTS(1), SW_INTS(3), SW_INTS(2, 0),
              SW_INTS(0, 2))
      ->lawful = true;
  batched_dot(F64(2, 17, 9), F64(2, 9, 18), SW_INTS(2), SW_INTS(1), SW_INTS(0), SW_INTS(0));
}

static void add_convolutions(void) {
  EACH_DTYPE(dtype, SWI_ANY) {
    convolve(dtype, SW_INTS(2, 2, 5), SW_INTS(3, 2, 2), WITH(.low = SW_INTS(1)))->lawful =
        swi_is_float(dtype);
  }
  test_case *lawful[] = {
      convolve(SW_F64, SW_INTS(1, 2, 4, 3), SW_INTS(2, 2, 2, 2),
               WITH(.strides = SW_INTS(2, 1), .low = SW_INTS(1, -1), .high = SW_INTS(0, 2),
                    .x_dilation = SW_INTS(1, 2), .kernel_dilation = SW_INTS(1, 3))),
      convolve(SW_F64, SW_INTS(2, 4, 4), SW_INTS(6, 2, 2), WITH(.feature_groups = 2)),
      convolve(SW_F64, SW_INTS(4, 2, 3), SW_INTS(6, 2, 2), WITH(.batch_groups = 2)),
      convolve(SW_F64, SW_INTS(1, 1, 2), SW_INTS(1, 1, 3), WITH(.strides = SW_INTS(2)))};
  for (int i = 0; i < SWI_COUNT_OF(lawful); i++) lawful[i]->lawful = true;
  convolve(SW_F32, SW_INTS(1, 1, 3, 2, 3), SW_INTS(2, 1, 2, 2, 2), WITH(.high = SW_INTS(0, 1, 0)));
  convolve(SW_F32, SW_INTS(2, 3, 9, 8), SW_INTS(4, 3, 3, 3), WITH(.low = SW_INTS(1, 1)));
  convolve(SW_F64, SW_INTS(0, 1, 3), SW_INTS(1, 1, 2), WITH(.strides = SW_INTS(1)));
  convolve(SW_F64, SW_INTS(1, 0, 3), SW_INTS(2, 0, 2), WITH(.strides = SW_INTS(1)));
}

void add_product_cases(void) {
  add_dots();
  add_convolutions();
}
