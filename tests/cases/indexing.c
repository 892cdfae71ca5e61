/* Cases of the primitives that read and write at positions known only at run time. */
#include "cases/table.h"

static int64_t clamped(number index, int64_t last) { return (int64_t)fmaxl(0, fminl(index, last)); }

/* Gives the case a scalar operand for each of `starts`, and returns where a block then lies. */
static position block_start(test_case *c, tensor x, sw_ints sizes, tensor starts) {
  position start = {{0}};
  for (int axis = 0; axis < sizes.count; axis++) {
    given(c, TENSOR(starts.dtype, SW_NONE, starts.items[axis]));
    start.on[axis] = clamped(starts.items[axis], x.shape.items[axis] - sizes.items[axis]);
  }
  return start;
}

static number *in_block(tensor x, position start, position within) {
  for (int axis = 0; axis < x.shape.count; axis++) start.on[axis] += within.on[axis];
  return at(x, start);
}

static test_case *dynamic_slice(tensor x, sw_ints sizes, tensor starts) {
  test_case *c = add_case(SWI_DYNAMIC_SLICE, x.dtype, &(swi_params){.dynamic_slice = {sizes}}, "");
  given(c, x);
  position start = block_start(c, x, sizes, starts);
  tensor y = expect(c, zeros(x.dtype, sizes));
  for (int64_t i = 0; i < y.count; i++) y.items[i] = *in_block(x, start, position_of(y, i));
  return c;
}

static test_case *dynamic_update(tensor x, sw_ints sizes, tensor starts) {
  test_case *c = add_case(SWI_DYNAMIC_UPDATE_SLICE, x.dtype, NULL, "");
  given(c, x);
  tensor update = given(c, sample(x.dtype, sizes));
  position start = block_start(c, x, sizes, starts);
  tensor y = expect(c, tensor_from(x.dtype, x.shape, x.items));
  for (int64_t i = 0; i < update.count; i++)
    *in_block(y, start, position_of(update, i)) = update.items[i];
  return c;
}

/* A sample shaped like `x`, with a slice per index along `axis`. */
static tensor slices(tensor x, tensor indices, int axis) {
  position sizes = {{0}};
  for (int k = 0; k < x.shape.count; k++)
    sizes.on[k] = k == axis ? indices.count : x.shape.items[k];
  return sample(x.dtype, (sw_ints){x.shape.count, sizes.on});
}

static test_case *gather(tensor x, tensor indices, int axis) {
  test_case *c = add_case(SWI_GATHER, x.dtype, &(swi_params){.axis = {axis}}, "");
  given(c, x);
  given(c, indices);
  tensor y = expect(c, slices(x, indices, axis));
  for (int64_t i = 0; i < y.count; i++) {
    position p = position_of(y, i);
    p.on[axis] = clamped(indices.items[p.on[axis]], x.shape.items[axis] - 1);
    y.items[i] = *at(x, p);
  }
  return c;
}

typedef enum { REPLACE, REPLACE_UNIQUE, ADD } combining;

static test_case *scatter(tensor x, tensor indices, int axis, combining how) {
  static const char *const labels[] = {"replacing", "unique", "adding"};
  swi_params params = {.scatter = {axis, how == ADD, how == REPLACE_UNIQUE}};
  test_case *c = add_case(SWI_SCATTER, x.dtype, &params, labels[how]);
  given(c, x);
  given(c, indices);
  tensor update = given(c, slices(x, indices, axis));
  tensor y = expect(c, tensor_from(x.dtype, x.shape, x.items));
  for (int64_t i = 0; i < update.count; i++) {
    position p = position_of(update, i);
    number index = indices.items[p.on[axis]];
    if (index < 0 || index >= x.shape.items[axis]) continue;
    p.on[axis] = (int64_t)index;
    *at(y, p) = how == ADD ? plus(x.dtype, *at(y, p), update.items[i]) : update.items[i];
  }
  return c;
}

void add_indexing_cases(void) {
  EACH_DTYPE(dtype, SWI_ANY) {
    tensor x = sample(dtype, SW_INTS(2, 4, 3));
    bool lawful = swi_is_float(dtype);
    dynamic_slice(x, SW_INTS(1, 2, 2), ROW(SW_I32, -1, 1, 2))->lawful = lawful;
    dynamic_update(x, SW_INTS(1, 2, 2), ROW(SW_I32, -1, 1, 2))->lawful = lawful;
    gather(x, ROW(SW_I32, 2, 0, 2, -1, 4), 1)->lawful = lawful;
    scatter(x, ROW(SW_I32, 2, -1, 0, 4), 1, REPLACE_UNIQUE)->lawful = lawful;
    scatter(x, ROW(SW_I32, 2, 0, 2, -1, 4), 1, ADD)->lawful = lawful;
  }

  /* Indices at the limits of their dtype, along an axis longer than the narrow ones can count. */
  tensor line = sample(SW_F64, SW_INTS(300));
  EACH_DTYPE(dtype, SWI_INTEGERS) {
    number low = least(dtype), high = greatest(dtype);
    dynamic_slice(line, SW_INTS(3), ROW(dtype, high));
    dynamic_update(line, SW_INTS(3), ROW(dtype, high));
    gather(line, ROW(dtype, high, 5, low), 0);
    scatter(line, ROW(dtype, high, 5, low), 0, ADD);
  }
  dynamic_slice(line, SW_INTS(3), ROW(SW_I64, least(SW_I64)));
  gather(line, ROW(SW_I64, 0x1p32 + 1), 0);
  scatter(line, ROW(SW_I64, 0x1p32 + 1), 0, REPLACE);

  tensor matrix = sample(SW_F64, SW_INTS(3, 2)), scalar = sample(SW_F64, SW_NONE);
  tensor empty = sample(SW_F64, SW_INTS(3, 0)), none = sample(SW_I32, SW_INTS(0));
  dynamic_slice(scalar, SW_NONE, none);
  dynamic_slice(matrix, SW_INTS(0, 2), ROW(SW_I32, 3, 0));
  dynamic_slice(matrix, SW_INTS(1, 2), ROW(SW_I64, 1, 0))->lawful = true;
  dynamic_update(scalar, SW_NONE, none);
  dynamic_update(matrix, SW_INTS(0, 1), ROW(SW_I32, 1, 1));
  dynamic_update(matrix, SW_INTS(3, 2), ROW(SW_I32, 1, 1));
  gather(matrix, none, 0)->lawful = true;
  gather(matrix, ROW(SW_U8, 1, 1, 0), 1)->lawful = true;
  gather(empty, ROW(SW_I32, 1), 0);
  scatter(matrix, none, 1, ADD)->lawful = true;
  scatter(empty, ROW(SW_I32, 0), 1, REPLACE);
  scatter(matrix, ROW(SW_I32, 2, 0, 2, 2), 0, REPLACE)->lawful = true;
}
