/* Running kernels directly, on seeded arrays that lie in memory in every way that a view can. */
#ifndef TESTS_BACKEND_LAYOUTS_H
#define TESTS_BACKEND_LAYOUTS_H

#include <stdlib.h>

#include "backend/kernels/kernels.h"
#include "backend/strided.h"
#include "support/scrambled.h"

typedef struct {
  swi_type type;
  swi_buffer *buffer;
} array;

typedef enum { DENSE, TRANSPOSED, STRIDED, BROADCAST, LAYOUT_COUNT } layout;

static inline int64_t count_of(const array *x) { return swi_element_count(&x->type); }

static inline void set_element(swi_buffer *buffer, sw_dtype dtype, int64_t at, double value) {
  swi_scalar scalar = swi_scalar_of(value, dtype);
  memcpy((char *)buffer->data + (size_t)at * sw_dtype_size(dtype), &scalar, sw_dtype_size(dtype));
}

/* Whole numbers from `low` to `high`. */
static inline array random_array(sw_dtype dtype, sw_ints shape, layout kind, int64_t low,
                                 int64_t high) {
  array x;
  assert_ok(swi_type_init(&x.type, dtype, shape));
  int64_t strides[SWI_MAX_RANK], size = 1, offset = 0, repeated = draw(1 << shape.count);
  for (int i = 0; i < shape.count; i++) {
    int axis = kind == TRANSPOSED ? i : shape.count - 1 - i;
    bool repeats = kind == BROADCAST && (repeated >> axis & 1);
    strides[axis] = repeats ? 0 : size;
    size *= repeats ? 1 : shape.items[axis] + (kind == STRIDED);
    if (kind == STRIDED && draw(2)) {
      offset += shape.items[axis] * strides[axis];
      strides[axis] = -strides[axis];
    }
  }
  swi_buffer *base = swi_buffer_new((size_t)size * sw_dtype_size(dtype));
  for (int64_t i = 0; i < size; i++)
    set_element(base, dtype, i, (double)(low + draw(high - low + 1)));
  x.buffer = kind == DENSE
                 ? swi_buffer_retain(base)
                 : swi_buffer_view(base, (char *)base->data + (size_t)offset * sw_dtype_size(dtype),
                                   shape.count, strides);
  swi_buffer_release(base);
  return x;
}

/* The elements in row-major order, read one at a time, for free(). */
static inline double *elements_of(const array *x) {
  const swi_type *type = &x->type;
  int64_t count = count_of(x), width = (int64_t)sw_dtype_size(type->dtype), strides[SWI_MAX_RANK];
  swi_buffer_strides(x->buffer, type, strides);
  double *elements = calloc((size_t)count + 1, sizeof *elements);
  for (int64_t i = 0; i < count; i++) {
    int64_t offset = 0, rest = i;
    for (int axis = type->rank - 1; axis >= 0; rest /= type->shape[axis--])
      offset += rest % type->shape[axis] * strides[axis];
    swi_scalar scalar =
        swi_scalar_load(type->dtype, (const char *)x->buffer->data + offset * width);
    elements[i] = swi_scalar_to_double(scalar, type->dtype);
  }
  return elements;
}

/* Borrows up to four operands, and gives the last result. */
static inline array run_kernel(swi_prim prim, swi_params params, int n_in, const array *in) {
  const swi_type *in_types[4], *out_types[4];
  swi_type types[4];
  swi_buffer *inputs[4], *outputs[4];
  for (int i = 0; i < n_in; i++) {
    in_types[i] = &in[i].type;
    out_types[i] = &types[i];
    inputs[i] = swi_buffer_retain(in[i].buffer);
  }
  assert_ok(swi_infer(prim, &params, n_in, in_types, types));
  int n_out = swi_result_count(prim, &params, n_in);
  assert_ok(swi_kernel_run(
      &(swi_kernel_args){prim, &params, n_in, n_out, in_types, out_types, inputs, outputs}));
  for (int i = 0; i < n_out - 1; i++) swi_buffer_release(outputs[i]);
  return (array){types[n_out - 1], outputs[n_out - 1]};
}

/* Compares bit for bit, and releases `x`. */
static inline void expect_elements(array x, const double *expected) {
  double *actual = elements_of(&x);
  for (int64_t i = 0, count = count_of(&x); i < count; i++)
    if (memcmp(&actual[i], &expected[i], sizeof(double)) != 0)
      fail_msg("element %lld of %s is %.17g, not %.17g", (long long)i, swi_type_name(&x.type).text,
               actual[i], expected[i]);
  free(actual);
  swi_buffer_release(x.buffer);
}

/* Like TEST(), on four threads however many cores there are, and no byte of an array may be left.
 */
#define KERNEL_TEST(function)                                                                      \
  cmocka_unit_test_setup_teardown(function, open_kernel_test, close_kernel_test)
static inline int open_kernel_test(void **state) {
  return sw_set_threads(4) == SW_OK ? open_test(state) : -1;
}
static inline int close_kernel_test(void **state) {
  return close_test(state) || sw_live_bytes() != 0 ? -1 : 0;
}

#endif
