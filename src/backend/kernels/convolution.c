/* The kernel of convolution: a matrix product for each group, of the windows of x with the kernel.
 *
 * The matrix of windows has a row for each batch item and output position, and a term for each
 * input feature and kernel position. It is never built. Once x is padded, the offset of an element
 * in x is that of its row plus that of its term, and dense/tiles.h reads such a matrix where it
 * lies. Both gradients are convolutions of transposed views, and so cost the same. */
#include <swage/settings.h>

#include "backend/dense/tiles.h"
#include "backend/kernels/widen.h"
#include "base/alloc.h"
#include "base/parallel.h"

enum {
  BLOCK_ROWS = 40 * SWI_WINDOW_ROWS, /* that share the filling of a panel */
  LEAST_BLOCK_ROWS = 8 * SWI_WINDOW_ROWS,
  RUN_BLOCK_ROWS = 1 << 13,
  PANEL_BYTES = 2 * SWI_VECTOR_BYTES, /* the most of a row */
  PANEL_DEPTH = 160,
  WANTED_BLOCKS = 32,  /* for the threads */
  SLAB_DEPTH = 1 << 10 /* the fewest terms of a slab */
};

/* The arrays of the walk over rows. */
enum { IN_X, IN_RESULT };

/* The gradient of a kernel is a small result of many terms. So threads share the terms too, in
 * slabs that each have a result of their own. */
typedef struct {
  const swi_tiles *tiles;
  const char *x, *kernel;
  char *result;
  swi_walk rows, x_terms, kernel_terms;
  int64_t n_rows, n_terms, n_features;   /* of each group; features are the result's */
  int64_t n_positions;                   /* of a feature of the result, for one batch item */
  int64_t x_group_stride, kernel_stride; /* the second lies between features */
  int64_t groups, panels, slabs, block_rows, row_blocks;
  size_t result_size;
  bool by_runs;
} plan;

/* Some rows of one group, by as many features as a panel holds, over the terms of one slab. */
typedef struct {
  const char *x, *kernel;
  char *result;
  int64_t first_row, n_rows, first_term, end_term;
  int64_t n_features, width;           /* the second in whole vectors */
  int64_t n_terms, terms[PANEL_DEPTH]; /* those in hand, as offsets in x */
  _Alignas(SWI_VECTOR_BYTES) char panel[PANEL_DEPTH * PANEL_BYTES];
} block;

/* The elements from `position` to the next multiple of `period`, but at most `count`. */
static int64_t run_length(int64_t period, int64_t position, int64_t count) {
  return swi_smaller(period - position % period, count);
}

/* Takes the terms from `first` in hand, and copies the kernel's weights for them into the panel. */
static void load_terms(const plan *all, block *piece, int64_t first) {
  const swi_walk *walk = &all->kernel_terms;
  int64_t size = all->tiles->size, last = walk->rank - 1;
  piece->n_terms = swi_smaller(piece->end_term - first, PANEL_DEPTH);
  swi_walk_offsets(&all->x_terms, 0, first, piece->n_terms, piece->terms);
  if (first == piece->first_term && piece->n_features < piece->width)
    memset(piece->panel, 0, (size_t)(piece->n_terms * piece->width * size));
  for (int64_t p = 0, run; p < piece->n_terms; p += run) {
    run = run_length(walk->shape[last], first + p, piece->n_terms - p);
    swi_matrix weights = {piece->kernel + swi_walk_offset(walk, 0, first + p) * size,
                          walk->strides[0][last], all->kernel_stride};
    all->tiles->pack(run, piece->n_features, weights, piece->panel + p * piece->width * size,
                     piece->width);
  }
}

/* Vectors run across features. */
static void convolve_by_tiles(const plan *all, block *piece) {
  const swi_tiles *tiles = all->tiles;
  int64_t rows[BLOCK_ROWS];
  _Alignas(SWI_VECTOR_BYTES) char sums[BLOCK_ROWS * PANEL_BYTES];
  swi_walk_offsets(&all->rows, IN_X, piece->first_row, piece->n_rows, rows);
  for (int64_t i = piece->n_rows; i % SWI_WINDOW_ROWS != 0; i++) rows[i] = rows[0];

  for (int64_t term = piece->first_term; term < piece->end_term; term += PANEL_DEPTH) {
    load_terms(all, piece, term);
    tiles->windows(&(swi_windows){piece->x, piece->n_rows, piece->n_terms, rows, piece->terms},
                   (int)(piece->width / tiles->lanes), piece->panel, term > piece->first_term,
                   sums);
  }
  for (int64_t i = 0, run; i < piece->n_rows; i += run) {
    int64_t row = piece->first_row + i;
    run = run_length(all->n_positions, row, piece->n_rows - i);
    tiles->pack(piece->n_features, run,
                swi_column_major(sums + i * piece->width * tiles->size, piece->width),
                piece->result + swi_walk_offset(&all->rows, IN_RESULT, row) * tiles->size,
                all->n_positions);
  }
}

/* Vectors run along neighbouring positions, for groups with too few features to fill them. */
static void convolve_by_runs(const plan *all, block *piece) {
  const swi_tiles *tiles = all->tiles;
  int64_t size = tiles->size, end = piece->first_row + piece->n_rows, run;
  _Alignas(SWI_VECTOR_BYTES) char sums[BLOCK_ROWS * sizeof(double)];
  for (int64_t term = piece->first_term; term < piece->end_term; term += PANEL_DEPTH) {
    bool resumes = term > piece->first_term;
    load_terms(all, piece, term);
    for (int64_t row = piece->first_row; row < end; row += run) {
      run =
          run_length(all->rows.shape[all->rows.rank - 1], row, swi_smaller(end - row, BLOCK_ROWS));
      const char *x = piece->x + swi_walk_offset(&all->rows, IN_X, row) * size;
      char *result = piece->result + swi_walk_offset(&all->rows, IN_RESULT, row) * size;
      for (int feature = 0; feature < piece->n_features; feature++) {
        char *total = result + feature * all->n_positions * size;
        tiles->combine(piece->n_terms, run, piece->panel + feature * size, piece->width, x,
                       piece->terms, resumes ? sums : total);
        if (resumes) tiles->blend(1, run, sums, run, (swi_blend){1, 1}, total, run);
      }
    }
  }
}

/* Takes the last digit off a number in a mixed radix. */
static int64_t next_digit(int64_t *number, int64_t radix) {
  int64_t digit = *number % radix;
  *number /= radix;
  return digit;
}

static void convolve_block(void *context, int64_t index, int worker) {
  (void)worker;
  const plan *all = context;
  int64_t size = all->tiles->size, lanes = all->tiles->lanes;
  int64_t within_group = next_digit(&index, all->panels) * 2 * lanes;
  int64_t band = next_digit(&index, all->row_blocks);
  int64_t group = next_digit(&index, all->groups), slab = index;
  int64_t feature = group * all->n_features + within_group;
  block piece;
  piece.x = all->x + group * all->x_group_stride * size;
  piece.kernel = all->kernel + feature * all->kernel_stride * size;
  piece.result = all->result + (size_t)slab * all->result_size + feature * all->n_positions * size;
  piece.first_row = band * all->block_rows;
  piece.n_rows = swi_smaller(all->n_rows - piece.first_row, all->block_rows);
  piece.first_term = all->n_terms * slab / all->slabs;
  piece.end_term = all->n_terms * (slab + 1) / all->slabs;
  piece.n_features = swi_smaller(all->n_features - within_group, 2 * lanes);
  piece.width = piece.n_features > lanes ? 2 * lanes : lanes;
  (all->by_runs ? convolve_by_runs : convolve_by_tiles)(all, &piece);
}

/* A walk over the axis `leading` of `type` and its spatial axes. A step along a spatial axis covers
 * `steps` elements of the first array, or 1 if there are none. `other` may be NULL. */
static void walk_windows(swi_walk *walk, const swi_type *type, int leading, const int64_t *strides,
                         sw_ints steps, const int64_t *other) {
  int64_t shape[SWI_MAX_RANK], in_first[SWI_MAX_RANK], in_other[SWI_MAX_RANK];
  for (int i = 0; i < type->rank - 1; i++) {
    int axis = i == 0 ? leading : i + 1;
    shape[i] = type->shape[axis];
    /* A step that is never taken may be of any size. */
    in_first[i] =
        strides[axis] * (i == 0 || i > steps.count || shape[i] == 1 ? 1 : steps.items[i - 1]);
    if (other) in_other[i] = other[axis];
  }
  swi_walk_init(walk, (sw_ints){type->rank - 1, shape}, other ? 2 : 1,
                (const int64_t *const[]){in_first, in_other});
}

static bool suits_runs(const plan *all) {
  const swi_walk *rows = &all->rows;
  int last = rows->rank - 1, lanes = all->tiles->lanes;
  return 2 * all->n_features <= lanes && rows->shape[last] >= lanes &&
         rows->strides[IN_X][last] == 1 && rows->strides[IN_RESULT][last] == 1;
}

/* The slabs depend on the sizes alone. How the rows are cut changes no sum, so that may suit the
 * threads. */
static void cut_blocks(plan *all, int workers) {
  if (2 * all->n_features <= all->tiles->lanes) all->tiles = all->tiles->narrow;
  all->by_runs = suits_runs(all);
  all->panels = swi_divide_up(all->n_features, 2 * all->tiles->lanes);
  int64_t columns = all->groups * all->panels, bands = swi_divide_up(all->n_rows, BLOCK_ROWS);
  all->slabs =
      swi_larger(swi_smaller(WANTED_BLOCKS / (columns * bands), all->n_terms / SLAB_DEPTH), 1);

  bands = swi_divide_up(all->n_rows, all->by_runs ? RUN_BLOCK_ROWS : BLOCK_ROWS);
  bands = swi_larger(bands, swi_divide_up(workers, columns * all->slabs));
  int64_t tiles = swi_divide_up(all->n_rows, bands * SWI_WINDOW_ROWS);
  all->block_rows = swi_larger(tiles * SWI_WINDOW_ROWS, LEAST_BLOCK_ROWS);
  all->row_blocks = swi_divide_up(all->n_rows, all->block_rows);
}

static sw_status run_blocks(plan *all) {
  int64_t count = all->n_rows * all->n_features * all->groups;
  int workers = (double)count * (double)all->n_terms < SWI_SHARED_WORK ? 1 : sw_threads();
  cut_blocks(all, workers);
  char *result = all->result;
  if (all->slabs > 1) all->result = swi_malloc((size_t)all->slabs * all->result_size);
  if (!all->result) return swi_failure();
  swi_parallel_for(all->slabs * all->groups * all->row_blocks * all->panels, workers,
                   convolve_block, all);
  if (all->slabs == 1) return SW_OK;
  for (int64_t slab = 0; slab < all->slabs; slab++)
    all->tiles->blend(1, count, all->result + (size_t)slab * all->result_size, count,
                      (swi_blend){1, slab > 0}, result, count);
  swi_free(all->result);
  return SW_OK;
}

static sw_status convolve_padded(const swi_kernel_args *args, const swi_buffer *x,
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
      .n_positions = result_strides[1],
      .groups = groups,
      .result_size = swi_byte_size(type),
  };
  walk_windows(&all.rows, type, 0, x_strides, params->convolution.strides, result_strides);
  walk_windows(&all.x_terms, kernel_type, 1, x_strides, params->convolution.kernel_dilation, NULL);
  walk_windows(&all.kernel_terms, kernel_type, 1, kernel_strides, SW_NONE, NULL);
  return run_blocks(&all);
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
  sw_status status = convolve_padded(args, x, &x_type);
  swi_buffer_release(x);
  return status;
}

sw_status swi_kernel_convolution(const swi_kernel_args *args) {
  return swi_run_widened(convolution, args);
}
