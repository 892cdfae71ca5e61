/* The steps that the recursive factorisations share.
 *
 * Each halves its matrix until a leaf is left (leaves.h), so nearly all of its work is in products
 * (Gustavson, 1997). Where to cut depends on the sizes alone, so no bit depends on the threads. */
#ifndef SWI_DENSE_RECURSION_H
#define SWI_DENSE_RECURSION_H

#include "backend/dense/leaves.h"
#include "backend/dense/tiles.h"

/* What one worker needs to take those steps. */
typedef struct {
  sw_dtype dtype;
  const swi_tiles *tiles;
  const swi_leaves *leaves;
  char *scratch; /* for products; without it they use threads, and may fail */
  sw_status status;
} swi_worker;

/* The workers of one factorisation. */
typedef struct {
  int count;
  swi_worker first;
  size_t scratch_size;
  swi_buffer *memory; /* for the caller to release */
} swi_team;

/* Takes as many workers as so many multiplications repay. No product has more than `terms`
 * terms, and each worker's scratch memory has at least `least` bytes. */
sw_status swi_team_new(swi_team *team, sw_dtype dtype, double work, int64_t terms, size_t least);

static inline swi_worker swi_member_of(const swi_team *team, int number) {
  swi_worker worker = team->first;
  if (number > 0) worker.scratch += (size_t)number * team->scratch_size;
  return worker;
}

/* The first of two parts: whole leaves, and about half. */
static inline int64_t swi_first_half(int64_t size) {
  return swi_divide_up(size, (int64_t)2 * SWI_LEAF) * SWI_LEAF;
}

/* The columns that a factorisation on threads finishes in each step. */
static inline int64_t swi_panel_width(int64_t order) { return order < 1500 ? 96 : 192; }

/* In these, a matrix that is written is row-major or column-major. */

void swi_copy_into(const swi_worker *worker, int64_t m, int64_t n, swi_matrix from, swi_matrix to);
/* Copies the columns of x (m, n) to padded lines, and gives them as a matrix. */
swi_matrix swi_make_lines(const swi_worker *worker, int64_t m, int64_t n, swi_matrix x, void *room);
/* The bytes of those lines. */
size_t swi_lines_size(sw_dtype dtype, int64_t m, int64_t n);

/* c -= a b, for a (m, k) and b (k, n). */
void swi_subtract_product(swi_worker *worker, int64_t m, int64_t n, int64_t k, swi_matrix a,
                          swi_matrix b, swi_matrix c);

typedef struct {
  swi_matrix elements;
  bool lower, unit_diagonal;
} swi_triangle;

/* What lies from element (corner, corner) on. */
static inline swi_triangle swi_triangle_from(sw_dtype dtype, swi_triangle a, int64_t corner) {
  a.elements = swi_matrix_from(dtype, a.elements, corner, corner);
  return a;
}

/* Replaces x (order, sides) by a^-1 x. */
void swi_substitute(swi_worker *worker, int64_t order, int64_t sides, swi_triangle a, swi_matrix x);

/* Replaces the lower triangle of `a` by its Cholesky factor, and may clear elements above it. False
 * if there is none. */
bool swi_factorise_square(swi_worker *worker, int64_t n, swi_matrix a);

#endif
