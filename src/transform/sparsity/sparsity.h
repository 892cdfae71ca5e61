/* Sparse Hessians: from a function f(u, theta) to the entries of its Hessian in `u` that can be
 * nonzero, and an array program for just those. */
#ifndef SWI_TRANSFORM_SPARSITY_SPARSITY_H
#define SWI_TRANSFORM_SPARSITY_SPARSITY_H

#include "runtime/trace.h"

/* The handles belong to the innermost scope. The graphs take (u, theta) as `f` does, give one
 * array, and close only over arrays. What is said of the Hessian holds wherever `f` is finite. */
typedef struct {
  /* The pattern: the lower triangle by columns, with all of the diagonal. It holds every entry that
   * is nonzero at any point. `starts` is a host array i64[n + 1], and `rows` one of i32[count] that
   * ascends within each column. */
  sw_value starts, rows;
  /* A sw_graph that gives those entries, f64[count]. It can be differentiated, and has none of the
   * prints and checks of `f`. */
  sw_value entries;
  /* A sw_graph with the value and the effects of `f`, in which products with constant matrices that
   * are mostly zeros have become gathers and scatters. */
  sw_value function;
  bool quadratic; /* the program shows that the entries do not depend on `u` */
} swi_sparse_hessian;

/* `f` is a sw_graph from two f64 vectors to one f64 scalar, which closes only over arrays. No trace
 * may be under way. A pattern that would not fit in memory, or has more than `most` entries in its
 * two triangles, is SW_ERR_MEMORY, with its size in the message. It is not built, so the work is in
 * proportion to the limit. That can be cancelled. */
sw_status swi_find_sparse_hessian(sw_value f, int64_t most, swi_sparse_hessian *hessian);

#endif
