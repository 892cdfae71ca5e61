/* The operations on strips that the kernels' loops lack. Each visits the points in their order. */
#ifndef SWI_NATIVE_STRIP_OPS_H
#define SWI_NATIVE_STRIP_OPS_H

#include "backend/kernels/dtypes.h"
#include "backend/kernels/loops.h"

/* One scalar or one address. */
#define SWI_MEMBER(dtype, S, T, unused) T as##S;
typedef union {
  uintptr_t address; /* which may be outside its array until all its terms are added */
  void *pointer;
  swi_loop *loop;
  SWI_EACH_ANY(SWI_MEMBER, 0)
} swi_register;
#undef SWI_MEMBER

#define SWI_EACH_WIDTH(X)                                                                          \
  X(1, _u8, uint8_t) X(2, _u16, uint16_t) X(4, _u32, uint32_t) X(8, _u64, uint64_t)

enum {
  SWI_LONGEST_STRIP = 512, /* points. A strip has rows and columns, and lies row after row. */
  /* Not a multiple of the page size, lest all strips compete for the same lines of the cache. */
  SWI_STRIP_BYTES = 8 * SWI_LONGEST_STRIP + 5 * 64,
  SWI_MOST_LANES = 64
};

/* For the point at place i of a strip, the address or integer
 *
 *   start + row * row_stride + column * stride + index[i] * factor
 *
 * where `start` and `index` are registers, and the second points to i64s unless `factor` is 0. */
typedef struct {
  int start, index;
  int64_t row_stride, stride, factor;
} swi_strip_at;

typedef struct swi_strip_op swi_strip_op;
typedef void swi_strip_function(const swi_strip_op *op, swi_register *r);
/* Deals the first terms of a row out to a fold's lanes, and returns how many it took. */
typedef int64_t swi_dealer(const swi_strip_op *op, void *lanes, const void *terms, int64_t count);

/* The ints but `width` and `lanes` are registers, where 0 stands for none. */
struct swi_strip_op {
  swi_strip_function *run;
  int rows, columns;
  int out, in, guard; /* these point to strips */
  swi_strip_at at;
  int width;         /* of an element */
  swi_loop *combine; /* for an accumulation or a fold */
  /* For a fold */
  swi_dealer *deal;
  int identity, lanes; /* no lanes is 0 */
  bool starts, finishes, resumes;
};

/* out = at */
swi_strip_function swi_strip_count;
/* Fills `out` with the register `in`. The register `guard` is nonzero once it has, and at.start is
 * then what it holds, which spares filling it again. */
swi_strip_function swi_strip_fill;
/* Asserts that `at` is from the address in `in` to below that in `out`. */
swi_strip_function swi_strip_check;
/* out = *at, and *at = in where the guard is true. */
swi_strip_function *swi_strip_reader(int width), *swi_strip_writer(int width);

/* 0 to 3 for add, mul, pmax and pmin, which reductions combine by; else -1. */
int swi_combiner(swi_prim prim);
/* out = *at = combine(*at, in), with a store only where the guard is true. */
swi_strip_function *swi_strip_accumulator(swi_prim prim, sw_dtype dtype);
/* Adds rows to a reduction's totals, as passes/settle.c has it. Those are in `out`: the lanes, then
 * the total. Each row may start them, and finish them into *at. */
swi_strip_function *swi_strip_folder(swi_prim prim, sw_dtype dtype);
/* Takes all terms, so it is for reductions whose order does not matter. */
swi_dealer swi_deal_freely;

#endif
