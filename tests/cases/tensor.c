/* The references' arrays and arithmetic. */
#include "cases/tensor.h"

#include <stdlib.h>

void *lasting(size_t count, size_t size) {
  static swi_arena arena;
  void *memory = swi_arena_alloc(&arena, count + 1, size);
  if (!memory) abort();
  return memory;
}

sw_ints lasting_ints(sw_ints ints) {
  int64_t *items = lasting((size_t)ints.count, sizeof *items);
  for (int i = 0; i < ints.count; i++) items[i] = ints.items[i];
  return (sw_ints){ints.count, items};
}

tensor zeros(sw_dtype dtype, sw_ints shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  return (tensor){dtype, lasting_ints(shape), count, lasting((size_t)count, sizeof(number))};
}

tensor tensor_from(sw_dtype dtype, sw_ints shape, const number *items) {
  tensor t = zeros(dtype, shape);
  for (int64_t i = 0; i < t.count; i++) t.items[i] = rounded(dtype, items[i]);
  return t;
}

tensor sample(sw_dtype dtype, sw_ints shape) {
  static int64_t drawn;
  tensor t = zeros(dtype, shape);
  for (int64_t i = 0; i < t.count; i++, drawn++) {
    /* Cubing does not permute the residues of 127, but a fifth power does. */
    int64_t base = drawn % 127, residue = (base * base * base * base * base + 50) % 127;
    if (swi_is_float(dtype))
      t.items[i] = (number)(2 * residue - 127) / 64;
    else if (dtype == SW_BOOL)
      t.items[i] = residue % 2;
    else
      t.items[i] = from_bits(dtype, (uint64_t)(residue - (least(dtype) < 0 ? 60 : 0)));
  }
  return t;
}

tensor edges(sw_dtype dtype) {
  if (dtype == SW_BOOL) return ROW(dtype, 0, 1);
  if (swi_is_float(dtype))
    return ROW(dtype, NAN, INFINITY, -INFINITY, 0, -0.0, 1, -1, 0.5, -0.5, 2.5, -3, 0.1, 1e-10,
               -1e10, 1000, dtype == SW_F32 ? FLT_MAX : DBL_MAX, 2, 1.5);
  number low = least(dtype), high = greatest(dtype), width = width_of(dtype);
  if (low == 0)
    return ROW(dtype, 0, high, 1, high - 1, 2, 3, 7, (high + 1) / 2, width - 1, width, 65, 100);
  return ROW(dtype, 0, high, 1, low, -1, 2, -2, 3, -7, low + 1, width - 1, width, 65, 100);
}

position position_of(tensor t, int64_t offset) {
  position p = {{0}};
  for (int axis = t.shape.count - 1; axis >= 0; axis--) {
    p.on[axis] = offset % t.shape.items[axis];
    offset /= t.shape.items[axis];
  }
  return p;
}

number *at(tensor t, position p) {
  int64_t offset = 0;
  for (int axis = 0; axis < t.shape.count; axis++)
    offset = offset * t.shape.items[axis] + p.on[axis];
  return &t.items[offset];
}

sw_value to_array(tensor t) {
  size_t size = sw_dtype_size(t.dtype);
  char *data = swi_scratch((size_t)t.count + 1, size);
  for (int64_t i = 0; i < t.count; i++) {
    swi_scalar element = {0};
    if (t.dtype == SW_F32)
      element.f32 = (float)t.items[i];
    else if (t.dtype == SW_F64)
      element.f64 = (double)t.items[i];
    else
      element.bits = bits_of(t.items[i]);
    memcpy(data + (size_t)i * size, &element, size);
  }
  return sw_array(data, t.dtype, t.shape);
}

tensor to_tensor(sw_value array) {
  assert_ok(sw_check(array));
  tensor t = zeros(sw_dtype_of(array), sw_shape(array));
  size_t size = sw_dtype_size(t.dtype);
  char *data = swi_scratch((size_t)t.count + 1, size);
  assert_ok(sw_read(array, data, (size_t)t.count * size));
  for (int64_t i = 0; i < t.count; i++) {
    swi_scalar element = {0};
    memcpy(&element, data + (size_t)i * size, size);
    if (swi_is_float(t.dtype))
      t.items[i] = t.dtype == SW_F32 ? element.f32 : element.f64;
    else /* A bool keeps its whole byte, so that one other than 0 or 1 shows. */
      t.items[i] = from_bits(t.dtype == SW_BOOL ? SW_U8 : t.dtype, element.bits);
  }
  return t;
}

int width_of(sw_dtype dtype) { return 8 * (int)sw_dtype_size(dtype); }

number least(sw_dtype dtype) {
  if (swi_is_float(dtype)) return -INFINITY;
  return swi_dtype_in(dtype, SWI_SIGNED_INTS) ? -ldexpl(1, width_of(dtype) - 1) : 0;
}

number greatest(sw_dtype dtype) {
  if (swi_is_float(dtype)) return INFINITY;
  return dtype == SW_BOOL ? 1 : least(dtype) + (ldexpl(1, width_of(dtype)) - 1);
}

uint64_t bits_of(number x) { return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x; }

number from_bits(sw_dtype dtype, uint64_t bits) {
  if (dtype == SW_BOOL) return bits & 1;
  number low = bits & (UINT64_MAX >> (64 - width_of(dtype)));
  return low > greatest(dtype) ? low - ldexpl(1, width_of(dtype)) : low;
}

number rounded(sw_dtype dtype, number x) {
  if (dtype == SW_F32) return (float)x;
  return dtype == SW_F64 ? (double)x : x;
}

number plus(sw_dtype dtype, number a, number b) {
  if (swi_is_float(dtype)) return rounded(dtype, (double)a + (double)b);
  return dtype == SW_BOOL ? a || b : from_bits(dtype, bits_of(a) + bits_of(b));
}

number times(sw_dtype dtype, number a, number b) {
  if (swi_is_float(dtype)) return rounded(dtype, (double)a * (double)b);
  return from_bits(dtype, bits_of(a) * bits_of(b));
}

number larger(sw_dtype dtype, number a, number b) {
  if (isnan(a) || isnan(b)) return NAN;
  return a > b || (a == b && signbit(b)) ? a : b;
}

number smaller(sw_dtype dtype, number a, number b) { return -larger(dtype, -a, -b); }
