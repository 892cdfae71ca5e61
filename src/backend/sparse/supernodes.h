/* How a sparse factor is stored.
 *
 * A *supernode* is a run of columns with the same rows below it. It is a dense column-major block:
 * a square for its own rows, of which the lower triangle counts, and then those others.
 *
 *     own rows    | L |      A supernode of one column is a *single*. It holds the pivot d and then
 *     rows below  | M |      its column of the unit triangle in L D L', which needs no square root.
 *
 * Wider ones hold Cholesky's own columns, for the dense code. Either kind has a part in element
 * (i, j) of later supernodes for each pair of its rows below, all of which are stored. */
#ifndef SWI_SPARSE_SUPERNODES_H
#define SWI_SPARSE_SUPERNODES_H

#include "backend/dense/recursion.h"
#include "backend/sparse/sparse.h"
#include "base/context.h"

/* The most columns of a supernode. So a large dense block is stored as a staircase, and is
 * factorised in steps that threads can share and that can be cancelled. */
enum { SWI_PANEL = 96 };

typedef struct {
  int32_t width, below;
} swi_outline;

struct swi_symbolic {
  atomic_int references;
  int32_t size, count; /* of columns, and of supernodes */
  int32_t tallest;     /* the most rows of any but a single */
  int64_t stored, n_rows, n_entries;
  double most_work; /* multiplications, for one supernode */
  swi_outline *outlines;
  int32_t *order;    /* the columns of each supernode in turn, numbered as in the pattern */
  int32_t *rows;     /* likewise the rows below each, in the order of their elimination */
  int32_t *owners;   /* for each column, its supernode */
  int64_t *diagonal; /* for each column, where its diagonal element is stored */
  int64_t *entries;  /* the same for each entry of the pattern */
  /* Relative indices. Take rows i >= j below a supernode, and p = places + the map of j. Then
   * element (i, j) is stored p[i] - p[j] after the diagonal of j. The places begin 0, 1, 2, ..., so
   * a map of 0 says that the rows from j on are neighbours there too. */
  int32_t *maps, *places;
};

struct swi_factor {
  swi_symbolic *symbolic;
  swi_team team;
  swi_buffer *memory;
  double *values, *inverse; /* both in supernodes */
  double *strips;           /* for each worker, SWI_PANEL columns of the tallest */
  double log_determinant;
  int64_t unwatched; /* the work since the cancel hook was last asked */
};

/* One supernode, as a walk through all of them meets it. */
typedef struct {
  int64_t number, width, below;
  int64_t offset; /* of its block */
  const int32_t *columns, *rows, *maps;
} swi_supernode;

static inline int64_t swi_height(const swi_supernode *s) { return s->width + s->below; }

static inline swi_supernode swi_before_first(const swi_symbolic *y) {
  return (swi_supernode){.number = -1, .columns = y->order, .rows = y->rows, .maps = y->maps};
}

static inline swi_supernode swi_after_last(const swi_symbolic *y) {
  return (swi_supernode){.number = y->count,
                         .offset = y->stored,
                         .columns = y->order + y->size,
                         .rows = y->rows + y->n_rows,
                         .maps = y->maps + y->n_rows};
}

static inline void swi_pass_over(swi_supernode *s, int direction) {
  s->offset += direction * s->width * swi_height(s);
  s->columns += direction * s->width;
  s->rows += direction * s->below;
  s->maps += direction * s->below;
}

static inline bool swi_next_supernode(const swi_symbolic *y, swi_supernode *s) {
  if (++s->number == y->count) return false;
  swi_pass_over(s, 1);
  s->width = y->outlines[s->number].width;
  s->below = y->outlines[s->number].below;
  return true;
}

static inline bool swi_previous_supernode(const swi_symbolic *y, swi_supernode *s) {
  if (s->number-- == 0) return false;
  s->width = y->outlines[s->number].width;
  s->below = y->outlines[s->number].below;
  swi_pass_over(s, -1);
  return true;
}

/* The block of a supernode in `storage`, from one of its rows down. */
static inline swi_matrix swi_block_from(const double *storage, const swi_supernode *s,
                                        int64_t row) {
  return swi_column_major(storage + s->offset + row, swi_height(s));
}

/* Replaces x (rows, width) by x L^-1, or by x L'^-1 if `transposed`. */
void swi_divide_by_square(swi_worker *worker, const swi_factor *factor, const swi_supernode *s,
                          bool transposed, int64_t rows, swi_matrix x);

/* A band of the rows below a supernode, and what a worker has for it. */
typedef struct {
  const swi_factor *factor;
  const swi_supernode *supernode;
  int64_t first, count;
  swi_worker *worker;
  double *strip;
} swi_band_of_rows;

/* Cuts those rows into bands of `count`, which threads share if the supernode is large. */
void swi_for_bands(const swi_factor *factor, const swi_supernode *s, int64_t count,
                   void (*work)(const swi_band_of_rows *band));

/* Asks the cancel hook if, with so many more multiplications, enough work has been done. */
static inline sw_status swi_watch_work(swi_factor *factor, int64_t work) {
  factor->unwatched += work;
  if (factor->unwatched < SWI_SHARED_WORK) return SW_OK;
  factor->unwatched = 0;
  return swi_poll_cancel();
}

#endif
