/* Seeded operands that are too large to write out. */
#include "support/scrambled.h"

#include "runtime/handle.h"

int64_t draw(int64_t count) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)(state >> 33) % count;
}

/* Draws among the multiples of 1 / `divisor`, up to `most` of them on either side of 0. */
static sw_value multiples(sw_ints shape, int64_t most, double divisor) {
  size_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= (size_t)shape.items[axis];
  double *values = swi_scratch(count + 1, sizeof *values);
  assert_non_null(values);
  for (size_t i = 0; i < count; i++) values[i] = (double)(draw(2 * most + 1) - most) / divisor;
  return sw_array(values, SW_F64, shape);
}

sw_value scrambled_floats(sw_dtype dtype, sw_ints shape) {
  return sw_convert(multiples(shape, 1000002, 1000003), dtype);
}

sw_value scrambled_integers(sw_dtype dtype, sw_ints shape) {
  return sw_convert(sw_convert(multiples(shape, 3, 1), SW_I64), dtype);
}
