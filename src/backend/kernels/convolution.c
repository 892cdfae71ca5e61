/* The kernel of convolution: a matrix product for each group, of the windows of x with the kernel.
 *
 * The matrix of windows has a row for each batch item and output position, and a term for each
 * input feature and kernel position. It is never built. Once x is padded, the offset of an element
 * in x is that of its row plus that of its term, and dense/tiles.h reads such a matrix where it
 * lies. Both gradients are convolutions of transposed views, and so cost the same. */
#include <swage/settings.h>

#include "backend/dense/tiles.h"
#include "backend/kernels/widen.h"
#include "base/parallel.h"

enum {
  BLOCK_ROWS = 64 * SWI_WINDOW_ROWS, /* that share the filling of a panel */
  LEAST_BLOCK_ROWS = 8 * SWI_WINDOW_ROWS,
  RUN_BLOCK_ROWS = 1 << 13
};

/* The arrays of both walks. */
enum { IN_X, IN_KERNEL = 1, IN_RESULT = 1 };

typedef struct {
  const swi_tiles *tiles;
  const char *x, *kernel;
  char *result;
  swi_walk rows, terms;
  int64_t n_rows, n_terms, n_features; /* of each group; features are the result's */
  int64_t x_group_stride, kernel_stride, result_stride; /* the last two lie between features */
  int64_t block_rows, row_blocks, panels;
  bool by_runs;
} plan;

/* Some rows of one group, by as many features as a panel holds. */
typedef struct {
  const char *x, *kernel;
  char *result;
  int64_t first_row, n_rows;
  int n_features;
  int64_t n_terms, depth[SWI_BLOCK_DEPTH]; /* of the terms in hand */
  _Alignas(SWI_VECTOR_BYTES) char panel[SWI_BLOCK_DEPTH * 2 * SWI_VECTOR_BYTES];
} block;

/* The elements from `position` to the end of the last axis, but at most `count`. */
static int64_t run_length(const swi_walk *walk, int64_t position, int64_t count) {
  int64_t size = walk->shape[walk->rank - 1];
  return swi_smaller(size - position % size, count);
}

static void load_terms(const plan *all, block *piece, int64_t first) {
  piece->n_terms = swi_smaller(all->n_terms - first, SWI_BLOCK_DEPTH);
  swi_walk_offsets(&all->terms, IN_KERNEL, first, piece->n_terms, piece->depth);
  all->tiles->fill_panel(piece->n_terms, piece->n_features, piece->kernel, piece->depth,
                         all->kernel_stride, piece->panel);
  swi_walk_offsets(&all->terms, IN_X, first, piece->n_terms, piece->depth);
}

/* Vectors run across features. */
static void convolve_by_tiles(const plan *all, block *piece) {
  const swi_tiles *tiles = all->tiles;
  int width = 2 * tiles->lanes;
  int64_t rows[BLOCK_ROWS];
  _Alignas(SWI_VECTOR_BYTES) char totals[BLOCK_ROWS * 2 * SWI_VECTOR_BYTES];
  _Alignas(SWI_VECTOR_BYTES) char sums[SWI_WINDOW_ROWS * 2 * SWI_VECTOR_BYTES];
  swi_walk_offsets(&all->rows, IN_X, piece->first_row, piece->n_rows, rows);
  for (int64_t i = piece->n_rows; i % SWI_WINDOW_ROWS != 0; i++) rows[i] = rows[0];

  for (int64_t term = 0; term < all->n_terms; term += SWI_BLOCK_DEPTH) {
    load_terms(all, piece, term);
    for (int64_t i = 0; i < piece->n_rows; i += SWI_WINDOW_ROWS) {
      char *total = totals + i * width * tiles->size;
      tiles->windows(piece->n_terms, piece->n_features, piece->x, rows + i, piece->depth,
                     piece->panel, term == 0 ? total : sums);
      if (term > 0)
        tiles->blend(SWI_WINDOW_ROWS, width, sums, width, (swi_blend){1, 1}, total, width);
    }
  }
  swi_walk_offsets(&all->rows, IN_RESULT, piece->first_row, piece->n_rows, rows);
  tiles->scatter(piece->n_rows, piece->n_features, totals, piece->result, rows, all->result_stride);
}

/* Vectors run along neighbouring positions, for groups with too few features to fill them. */
static void convolve_by_runs(const plan *all, block *piece) {
  const swi_tiles *tiles = all->tiles;
  int64_t size = tiles->size, end = piece->first_row + piece->n_rows, run;
  _Alignas(SWI_VECTOR_BYTES) char sums[BLOCK_ROWS * sizeof(double)];
  for (int64_t term = 0; term < all->n_terms; term += SWI_BLOCK_DEPTH) {
    load_terms(all, piece, term);
    for (int64_t row = piece->first_row; row < end; row += run) {
      run = run_length(&all->rows, row, swi_smaller(end - row, BLOCK_ROWS));
      const char *x = piece->x + swi_walk_offset(&all->rows, IN_X, row) * size;
      char *result = piece->result + swi_walk_offset(&all->rows, IN_RESULT, row) * size;
      for (int feature = 0; feature < piece->n_features; feature++) {
        char *total = result + feature * all->result_stride * size;
        tiles->combine(piece->n_terms, run, piece->panel + feature * size, 2 * tiles->lanes, x,
                       piece->depth, term == 0 ? total : sums);
        if (term > 0) tiles->blend(1, run, sums, run, (swi_blend){1, 1}, total, run);
      }
    }
  }
}

static void convolve_block(void *context, int64_t index, int worker) {
  (void)worker;
  const plan *all = context;
  int64_t size = all->tiles->size, width = (2 * all->tiles->lanes);
  int64_t group = index / all->panels / all->row_blocks, within_group = index % all->panels * width;
  int64_t feature = group * all->n_features + within_group;
  block piece;
  piece.x = all->x + group * all->x_group_stride * size;
  piece.kernel = all->kernel + feature * all->kernel_stride * size;
  piece.result = all->result + feature * all->result_stride * size;
  piece.first_row = index / all->panels % all->row_blocks * all->block_rows;
  piece.n_rows = swi_smaller(all->n_rows - piece.first_row, all->block_rows);
  piece.n_features = (int)swi_smaller(all->n_features - within_group, width);
  (all->by_runs ? convolve_by_runs : convolve_by_tiles)(all, &piece);
}

/* A walk over the axis `leading` of `type` and its spatial axes, in two arrays. A step along a
 * spatial axis of x covers `x_steps` elements. */
static void walk_windows(swi_walk *walk, const swi_type *type, int leading,
                         const int64_t *x_strides, sw_ints x_steps, const int64_t *other_strides) {
  int64_t shape[SWI_MAX_RANK], in_x[SWI_MAX_RANK], in_other[SWI_MAX_RANK];
  for (int i = 0; i < type->rank - 1; i++) {
    int axis = i == 0 ? leading : i + 1;
    shape[i] = type->shape[axis];
    /* A step that is never taken may be of any size. */
    in_x[i] = x_strides[axis] * (i == 0 || shape[i] == 1 ? 1 : x_steps.items[i - 1]);
    in_other[i] = other_strides[axis];
  }
  swi_walk_init(walk, (sw_ints){type->rank - 1, shape}, 2,
                (const int64_t *const[]){in_x, in_other});
}

static bool suits_runs(const plan *all) {
  const swi_walk *rows = &all->rows;
  int last = rows->rank - 1, lanes = all->tiles->lanes;
  return 2 * all->n_features <= lanes && rows->shape[last] >= lanes &&
         rows->strides[IN_X][last] == 1 && rows->strides[IN_RESULT][last] == 1;
}

/* How the rows are cut changes no sum, so the cut may suit the threads. */
static void run_blocks(plan *all, int64_t groups) {
  double work = (double)all->n_rows * (double)all->n_terms * (double)(all->n_features * groups);
  int workers = work < SWI_SHARED_WORK ? 1 : sw_threads();
  all->by_runs = suits_runs(all);
  all->panels = swi_divide_up(all->n_features, (2 * all->tiles->lanes));
  int64_t share = swi_divide_up(all->n_rows, swi_divide_up(workers, all->panels * groups));
  share = swi_larger(swi_divide_up(share, SWI_WINDOW_ROWS) * SWI_WINDOW_ROWS, LEAST_BLOCK_ROWS);
  all->block_rows = swi_smaller(share, all->by_runs ? RUN_BLOCK_ROWS : BLOCK_ROWS);
  all->row_blocks = swi_divide_up(all->n_rows, all->block_rows);
  swi_parallel_for(groups * all->row_blocks * all->panels, workers, convolve_block, all);
}

static void convolve_padded(const swi_kernel_args *args, const swi_buffer *x,
                            const swi_type *x_type) {
  const swi_params *params = args->params;
  const swi_type *kernel_type = args->in_types[1], *type = args->out_types[0];
  int64_t x_strides[SWI_MAX_RANK], kernel_strides[SWI_MAX_RANK], result_strides[SWI_MAX_RANK];
  swi_buffer_strides(x, x_type, x_strides);
  swi_buffer_strides(args->in[1], kernel_type, kernel_strides);
  swi_row_major_strides(swi_shape_of(type), result_strides);

  int64_t groups = swi_larger(params->convolution.feature_groups, params->convolution.batch_groups);
  int grouped_axis = params->convolution.batch_groups > 1 ? 0 : 1;
  plan all = {
      .tiles = swi_tiles_for(type->dtype),
      .x = x->data,
      .kernel = args->in[1]->data,
      .result = args->out[0]->data,
      .n_rows = swi_element_count(type) / type->shape[1],
      .n_terms = swi_element_count(kernel_type) / type->shape[1],
      .n_features = type->shape[1] / groups,
      .x_group_stride = x_type->shape[grouped_axis] / groups * x_strides[grouped_axis],
      .kernel_stride = kernel_strides[0],
      .result_stride = result_strides[1],
  };
  walk_windows(&all.rows, type, 0, x_strides, params->convolution.strides, result_strides);
  walk_windows(&all.terms, kernel_type, 1, x_strides, params->convolution.kernel_dilation,
               kernel_strides);
  run_blocks(&all, groups);
}

/* A new reference to x with its padding and dilation, which is x itself if it has none. */
static sw_status pad_input(const swi_kernel_args *args, swi_buffer **padded, swi_type *type) {
  int64_t low[SWI_MAX_RANK] = {0}, high[SWI_MAX_RANK] = {0}, interior[SWI_MAX_RANK] = {0};
  *type = *args->in_types[0];
  bool changes = false;
  for (int axis = 2; axis < type->rank; axis++) {
    low[axis] = args->params->convolution.low.items[axis - 2];
    high[axis] = args->params->convolution.high.items[axis - 2];
    interior[axis] = args->params->convolution.x_dilation.items[axis - 2] - 1;
    changes |= low[axis] != 0 || high[axis] > 0 || interior[axis] != 0;
  }
  if (!changes) {
    *padded = swi_buffer_retain(args->in[0]);
    return SW_OK;
  }

  swi_params params = {.pad = {{type->rank, low}, {type->rank, high}, {type->rank, interior}}};
  const swi_type *in_types[] = {args->in_types[0], swi_scalar_type(type->dtype)}, *out_type = type;
  SWI_TRY(swi_infer(SWI_PAD, &params, 2, in_types, type));
  swi_buffer *zero = swi_buffer_new(sizeof(swi_scalar));
  if (!zero) return swi_failure();
  memset(zero->data, 0, sizeof(swi_scalar));
  swi_buffer *in[] = {swi_buffer_retain(args->in[0]), zero};
  return swi_kernel_run(
      &(swi_kernel_args){SWI_PAD, &params, 2, 1, in_types, &out_type, in, padded});
}

static sw_status convolution(const swi_kernel_args *args) {
  void *result = swi_new_result(args, 0);
  if (!result) return swi_failure();
  if (swi_element_count(args->in_types[1]) == 0) {
    memset(result, 0, swi_byte_size(args->out_types[0]));
    return SW_OK;
  }
  swi_buffer *x = NULL;
  swi_type x_type;
  SWI_TRY(pad_input(args, &x, &x_type));
  convolve_padded(args, x, &x_type);
  swi_buffer_release(x);
  return SW_OK;
}

sw_status swi_kernel_convolution(const swi_kernel_args *args) {
  return swi_run_widened(convolution, args);
}
