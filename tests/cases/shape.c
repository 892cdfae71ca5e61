/* Cases of the primitives that make arrays or move their elements by static rules. */
#include "cases/table.h"

static test_case *fill(sw_dtype dtype, sw_ints shape, double value) {
  swi_params params = {.fill = {dtype, swi_scalar_of(value, dtype), shape}};
  test_case *c = add_case(SWI_FILL, dtype, &params, "");
  tensor y = expect(c, zeros(dtype, shape));
  for (int64_t i = 0; i < y.count; i++) y.items[i] = rounded(dtype, value);
  c->signed_zeros = true;
  return c;
}

static test_case *iota(sw_dtype dtype, sw_ints shape, int axis) {
  test_case *c = add_case(SWI_IOTA, dtype, &(swi_params){.iota = {dtype, axis, shape}}, "");
  tensor y = expect(c, zeros(dtype, shape));
  for (int64_t i = 0; i < y.count; i++) y.items[i] = plus(dtype, 0, position_of(y, i).on[axis]);
  return c;
}

static test_case *broadcast(tensor x, sw_ints shape, sw_ints axes) {
  test_case *c = add_case(SWI_BROADCAST, x.dtype, &(swi_params){.broadcast = {shape, axes}}, "");
  given(c, x);
  tensor y = expect(c, zeros(x.dtype, shape));
  for (int64_t i = 0; i < y.count; i++) {
    position to = position_of(y, i), from = {{0}};
    for (int axis = 0; axis < axes.count; axis++)
      from.on[axis] = x.shape.items[axis] == 1 ? 0 : to.on[axes.items[axis]];
    y.items[i] = *at(x, from);
  }
  return c;
}

static test_case *reshape(tensor x, sw_ints shape) {
  test_case *c = add_case(SWI_RESHAPE, x.dtype, &(swi_params){.reshape = {shape}}, "");
  given(c, x);
  expect(c, tensor_from(x.dtype, shape, x.items));
  return c;
}

static test_case *transpose(tensor x, sw_ints perm) {
  test_case *c = add_case(SWI_TRANSPOSE, x.dtype, &(swi_params){.transpose = {perm}}, "");
  given(c, x);
  position sizes = {{0}};
  for (int axis = 0; axis < perm.count; axis++) sizes.on[axis] = x.shape.items[perm.items[axis]];
  tensor y = expect(c, zeros(x.dtype, (sw_ints){perm.count, sizes.on}));
  for (int64_t i = 0; i < y.count; i++) {
    position to = position_of(y, i), from = {{0}};
    for (int axis = 0; axis < perm.count; axis++) from.on[perm.items[axis]] = to.on[axis];
    y.items[i] = *at(x, from);
  }
  return c;
}

static test_case *rev(tensor x, sw_ints axes) {
  test_case *c = add_case(SWI_REV, x.dtype, &(swi_params){.axes = {axes}}, "");
  given(c, x);
  tensor y = expect(c, zeros(x.dtype, x.shape));
  for (int64_t i = 0; i < y.count; i++) {
    position from = position_of(y, i);
    for (int k = 0; k < axes.count; k++) {
      int64_t axis = axes.items[k];
      from.on[axis] = x.shape.items[axis] - 1 - from.on[axis];
    }
    y.items[i] = *at(x, from);
  }
  return c;
}

/* Parts of `shape`, but for their `sizes` along `axis`. */
static test_case *concatenate(sw_dtype dtype, sw_ints shape, int axis, sw_ints sizes) {
  test_case *c = add_case(SWI_CONCATENATE, dtype, &(swi_params){.axis = {axis}}, "");
  tensor y = expect(c, sample(dtype, shape));
  position part_shape = {{0}};
  memcpy(part_shape.on, shape.items, (size_t)shape.count * sizeof(int64_t));
  int64_t offset = 0;
  for (int k = 0; k < sizes.count; offset += sizes.items[k++]) {
    part_shape.on[axis] = sizes.items[k];
    tensor part = given(c, zeros(dtype, (sw_ints){shape.count, part_shape.on}));
    for (int64_t i = 0; i < part.count; i++) {
      position p = position_of(part, i);
      p.on[axis] += offset;
      part.items[i] = *at(y, p);
    }
  }
  return c;
}

static test_case *pad(tensor x, sw_ints low, sw_ints high, sw_ints interior, const char *label) {
  test_case *c = add_case(SWI_PAD, x.dtype, &(swi_params){.pad = {low, high, interior}}, label);
  given(c, x);
  tensor value = given(c, sample(x.dtype, SW_NONE));
  int rank = x.shape.count;
  position sizes = {{0}};
  for (int axis = 0; axis < rank; axis++) {
    int64_t size = x.shape.items[axis], gaps = size ? size - 1 : 0;
    sizes.on[axis] = low.items[axis] + size + gaps * interior.items[axis] + high.items[axis];
  }
  tensor y = expect(c, zeros(x.dtype, (sw_ints){rank, sizes.on}));
  for (int64_t i = 0; i < y.count; i++) y.items[i] = value.items[0];
  for (int64_t i = 0; i < x.count; i++) {
    position p = position_of(x, i);
    bool inside = true;
    for (int axis = 0; axis < rank; axis++) {
      p.on[axis] = low.items[axis] + p.on[axis] * (interior.items[axis] + 1);
      inside = inside && p.on[axis] >= 0 && p.on[axis] < sizes.on[axis];
    }
    if (inside) *at(y, p) = x.items[i];
  }
  return c;
}

static test_case *slice(tensor x, sw_ints start, sw_ints limit, sw_ints strides) {
  test_case *c = add_case(SWI_SLICE, x.dtype, &(swi_params){.slice = {start, limit, strides}}, "");
  given(c, x);
  position sizes = {{0}};
  for (int axis = 0; axis < start.count; axis++)
    for (int64_t k = start.items[axis]; k < limit.items[axis]; k += strides.items[axis])
      sizes.on[axis]++;
  tensor y = expect(c, zeros(x.dtype, (sw_ints){start.count, sizes.on}));
  for (int64_t i = 0; i < y.count; i++) {
    position p = position_of(y, i);
    for (int axis = 0; axis < start.count; axis++)
      p.on[axis] = start.items[axis] + p.on[axis] * strides.items[axis];
    y.items[i] = *at(x, p);
  }
  return c;
}

#define F64(...) sample(SW_F64, SW_INTS(__VA_ARGS__))

void add_shape_cases(void) {
  EACH_DTYPE(dtype, SWI_ANY) {
    tensor x = sample(dtype, SW_INTS(2, 3, 4));
    bool lawful = swi_is_float(dtype);
    fill(dtype, SW_INTS(2, 3), dtype == SW_BOOL ? 1 : 100)->lawful = lawful;
    if (dtype != SW_BOOL) iota(dtype, SW_INTS(2, 3, 2), 1)->lawful = lawful;
    broadcast(sample(dtype, SW_INTS(3, 1)), SW_INTS(2, 3, 4), SW_INTS(1, 2))->lawful = lawful;
    reshape(x, SW_INTS(4, 6))->lawful = lawful;
    transpose(x, SW_INTS(2, 0, 1))->lawful = lawful;
    rev(x, SW_INTS(0, 2))->lawful = lawful;
    concatenate(dtype, SW_INTS(2, 5, 2), 1, SW_INTS(2, 0, 3))->lawful = lawful;
    pad(x, SW_INTS(1, 0, -1), SW_INTS(0, 2, -2), SW_INTS(0, 1, 2), "mixed")->lawful = lawful;
    slice(x, SW_INTS(1, 0, 1), SW_INTS(2, 3, 4), SW_INTS(1, 2, 2))->lawful = lawful;
  }

  fill(SW_F32, SW_NONE, NAN);
  fill(SW_F32, SW_INTS(2), 0.1);
  fill(SW_F64, SW_INTS(2), -0.0);
  fill(SW_F64, SW_INTS(1), -INFINITY);
  fill(SW_I64, SW_INTS(2), -0x1p63);
  fill(SW_U64, SW_INTS(2), 0x1p63);
  fill(SW_I8, SW_INTS(3, 0), -1);
  iota(SW_I32, SW_INTS(0, 2), 1);
  iota(SW_U8, SW_INTS(300), 0);

  tensor scalar = sample(SW_F64, SW_NONE);
  broadcast(scalar, SW_INTS(2, 2), SW_NONE)->lawful = true;
  broadcast(scalar, SW_NONE, SW_NONE);
  broadcast(F64(1, 2), SW_INTS(0, 3, 2), SW_INTS(0, 2))->lawful = true;
  reshape(scalar, SW_INTS(1, 1))->lawful = true;
  reshape(F64(1), SW_NONE);
  reshape(F64(2, 0), SW_INTS(0, 5));
  transpose(scalar, SW_NONE);
  transpose(F64(0, 3), SW_INTS(1, 0));
  transpose(F64(2, 1, 3, 2), SW_INTS(1, 3, 0, 2));
  transpose(sample(SW_F32, SW_INTS(67, 131)), SW_INTS(1, 0));
  rev(scalar, SW_NONE);
  rev(F64(0, 2), SW_INTS(0, 1));
  rev(edges(SW_F32), SW_INTS(0))->signed_zeros = true;
  concatenate(SW_F64, SW_INTS(3), 0, SW_INTS(3));
  concatenate(SW_F64, SW_INTS(0, 3), 1, SW_INTS(1, 2));
  concatenate(SW_F64, SW_INTS(2, 4), 1, SW_INTS(1, 1, 1, 1));
  pad(scalar, SW_NONE, SW_NONE, SW_NONE, "");
  pad(F64(0, 2), SW_INTS(1, 0), SW_INTS(1, 1), SW_INTS(3, 0), "")->lawful = true;
  pad(F64(3), SW_INTS(-4), SW_INTS(3), SW_INTS(0), "trimming all")->lawful = true;
  pad(F64(3), SW_INTS(-2), SW_INTS(-3), SW_INTS(1), "leaving nothing");
  slice(scalar, SW_NONE, SW_NONE, SW_NONE);
  slice(F64(5), SW_INTS(2), SW_INTS(2), SW_INTS(3))->lawful = true;
  slice(F64(7, 2), SW_INTS(1, 0), SW_INTS(7, 2), SW_INTS(4, 5))->lawful = true;
}
