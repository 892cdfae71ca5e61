/* Plain arrays of wide numbers, and arithmetic on them, for references that use no kernel. */
#ifndef TESTS_CASES_TENSOR_H
#define TESTS_CASES_TENSOR_H

#include <float.h>

#include "runtime/bind.h"
#include "support/check.h"

/* Holds every element of every dtype exactly. */
typedef long double number;
_Static_assert(LDBL_MANT_DIG >= 64, "the references need a long double that holds 64-bit integers");

/* Row-major. Its memory lasts as long as the program. */
typedef struct {
  sw_dtype dtype;
  sw_ints shape;
  int64_t count;
  number *items;
} tensor;

/* One position per axis. */
typedef struct {
  int64_t on[8];
} position;

/* Zeroed memory that lasts as long as the program. */
void *lasting(size_t count, size_t size);
sw_ints lasting_ints(sw_ints ints);

tensor zeros(sw_dtype dtype, sw_ints shape);
/* Elements written in place, as in TENSOR(SW_F32, SW_INTS(2), 1, NAN). */
#define TENSOR(dtype, shape, ...) tensor_from(dtype, shape, (const number[]){__VA_ARGS__})
#define ROW(dtype, ...)                                                                            \
  TENSOR(dtype, SW_INTS(sizeof((number[]){__VA_ARGS__}) / sizeof(number)), __VA_ARGS__)
tensor tensor_from(sw_dtype dtype, sw_ints shape, const number *items);
/* Small scrambled values, other ones at each call. Floats are odd multiples of 1/64 within (-2, 2):
 * their sums are exact, and up to 127 of them in a row differ. */
tensor sample(sw_dtype dtype, sw_ints shape);
/* Where arithmetic goes wrong: limits and values near zero, and for floats NaN and infinities. */
tensor edges(sw_dtype dtype);

position position_of(tensor t, int64_t offset);
number *at(tensor t, position p);

/* An array on the default device, and back. */
sw_value to_array(tensor t);
tensor to_tensor(sw_value array);

int width_of(sw_dtype dtype); /* in bits */
number least(sw_dtype dtype);
number greatest(sw_dtype dtype);
/* An integer in two's complement, and the integer of `dtype` that has these low bits. */
uint64_t bits_of(number x);
number from_bits(sw_dtype dtype, uint64_t bits);
/* A float rounded to `dtype`; anything else as it is. */
number rounded(sw_dtype dtype, number x);

/* As ir/prims.def defines add, mul, pmax and pmin. */
typedef number (*operation)(sw_dtype dtype, number a, number b);
number plus(sw_dtype dtype, number a, number b);
number times(sw_dtype dtype, number a, number b);
number larger(sw_dtype dtype, number a, number b);
number smaller(sw_dtype dtype, number a, number b);

#endif
