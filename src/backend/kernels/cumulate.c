/* Running sums, products, maxima and minima, in linear time. Sums of f32 run in f64. */
#include <limits.h>

#include <swage/settings.h>

#include "backend/kernels/dtypes.h"
#include "backend/kernels/isa.h"
#include "backend/kernels/table.h"
#include "backend/math/scalar.h"
#include "base/alloc.h"
#include "base/parallel.h"

enum { COLUMNS = 256 /* that run side by side */, CHUNK = 32768 /* elements */ };

/* Runs down `rows` rows of `columns` elements. The rows of the result may all be one. */
typedef void runner(int64_t rows, int64_t columns, const void *x, int64_t stride, void *out,
                    int64_t out_stride);

#define RUNNER(name, T, Total, combine)                                                            \
  static void name(int64_t rows, int64_t columns, const void *from, int64_t stride, void *to,      \
                   int64_t out_stride) {                                                           \
    const T *x = from;                                                                             \
    T *out = to; /* NOLINT(bugprone-macro-parentheses) */                                          \
    if (columns == 1) {                                                                            \
      Total total = out[0] = x[0];                                                                 \
      for (int64_t i = 1; i < rows; i++)                                                           \
        out[i * out_stride] = (T)(total = combine(total, x[i * stride]));                          \
      return;                                                                                      \
    }                                                                                              \
    Total totals[COLUMNS];                                                                         \
    for (int64_t j = 0; j < columns; j++) totals[j] = out[j] = x[j];                               \
    for (int64_t i = 1; i < rows; i++)                                                             \
      for (int64_t j = 0; j < columns; j++)                                                        \
        out[i * out_stride + j] = (T)(totals[j] = combine(totals[j], x[i * stride + j]));          \
  }
#define DEFINE(dtype, S, T, name, combine) RUNNER(name##S, T, T, combine##S)
SWI_EACH_INTEGERISH(DEFINE, cumsum, swi_add)
RUNNER(cumsum_f32, float, double, swi_add_f64)
RUNNER(cumsum_f64, double, double, swi_add_f64)
SWI_EACH_ANY(DEFINE, cumprod, swi_mul)

/* A new extreme is usually rare, so a branch is quicker than the chain through pmax or pmin. */
#define EXTREMES(dtype, S, T, unused)                                                              \
  static inline T higher##S(T best, T x) { return x < best ? best : swi_pmax##S(best, x); }        \
  static inline T lower##S(T best, T x) { return x > best ? best : swi_pmin##S(best, x); }         \
  RUNNER(cummax##S, T, T, higher##S)                                                               \
  RUNNER(cummin##S, T, T, lower##S)
SWI_EACH_ANY(EXTREMES, )

#define LIST(dtype, S, T, unused) [dtype] = {cumsum##S, cumprod##S, cummax##S, cummin##S},
static runner *const runners[SWI_DTYPE_END][SWI_CUMMIN - SWI_CUMSUM + 1] = {SWI_EACH_ANY(LIST, )};

typedef struct {
  runner *run;
  swi_extents extents;
  bool keep_all;
  size_t width;
  int64_t across, strips_per_chunk; /* a strip is up to COLUMNS columns of one plane */
  const char *x;
  char *out;
} accumulation;

static void run_strips(void *context, int64_t chunk, int worker) {
  (void)worker;
  const accumulation *job = context;
  swi_extents extents = job->extents;
  int64_t first = chunk * job->strips_per_chunk;
  int64_t end = swi_smaller(first + job->strips_per_chunk, extents.outer * job->across);
  for (int64_t strip = first; strip < end; strip++) {
    int64_t plane = strip / job->across, column = strip % job->across * COLUMNS;
    int64_t from = plane * extents.size * extents.inner + column;
    int64_t to = job->keep_all ? from : plane * extents.inner + column;
    job->run(extents.size, swi_smaller(COLUMNS, extents.inner - column),
             job->x + (size_t)from * job->width, extents.inner, job->out + (size_t)to * job->width,
             job->keep_all ? extents.inner : 0);
  }
}

void swi_accumulate(swi_prim prim, sw_dtype dtype, swi_extents extents, bool keep_all,
                    const void *x, void *out) {
  accumulation job = {.run = runners[dtype][prim - SWI_CUMSUM],
                      .extents = extents,
                      .keep_all = keep_all,
                      .width = sw_dtype_size(dtype),
                      .across = swi_divide_up(extents.inner, COLUMNS),
                      .x = x,
                      .out = out};
  job.strips_per_chunk = swi_divide_up(CHUNK, extents.size * swi_smaller(COLUMNS, extents.inner));
  swi_parallel_for(swi_divide_up(extents.outer * job.across, job.strips_per_chunk), INT_MAX,
                   run_strips, &job);
}

/* The running sum of a long row of floats, by chunks: each result is the sum of the chunks before,
 * plus a running sum within its own. So threads can share it, and the error stays small. */
typedef struct {
  bool single; /* f32 */
  int64_t count;
  const void *x;
  void *out;
  double *before; /* per chunk */
} long_sum;

SWI_ALWAYS_INLINE double load(bool single, const void *x, int64_t at) {
  return single ? ((const float *)x)[at] : ((const double *)x)[at];
}

SWI_ALWAYS_INLINE void store(bool single, void *out, int64_t at, double sum) {
  if (single)
    ((float *)out)[at] = (float)sum;
  else
    ((double *)out)[at] = sum;
}

/* Returns the chunk's total. Adding four elements at a time to the running sum shortens the chain
 * of dependent additions. Sums of numbers that are not negative still never decrease. */
SWI_ALWAYS_INLINE double sum_chunk_as(bool single, bool stores, long_sum job, int64_t chunk,
                                      double before) {
  int64_t i = chunk * CHUNK, end = swi_smaller(i + CHUNK, job.count);
  double total = 0;
  for (; i + 4 <= end; i += 4) {
    double one = load(single, job.x, i);
    double two = one + load(single, job.x, i + 1);
    double three = two + load(single, job.x, i + 2);
    double four = three + load(single, job.x, i + 3);
    if (stores) {
      store(single, job.out, i, before + (total + one));
      store(single, job.out, i + 1, before + (total + two));
      store(single, job.out, i + 2, before + (total + three));
      store(single, job.out, i + 3, before + (total + four));
    }
    total += four;
  }
  for (; i < end; i++) {
    total += load(single, job.x, i);
    if (stores) store(single, job.out, i, before + total);
  }
  return total;
}

static double store_chunk(const long_sum *job, int64_t chunk, double before) {
  return job->single ? sum_chunk_as(true, true, *job, chunk, before)
                     : sum_chunk_as(false, true, *job, chunk, before);
}

static void total_chunk(void *context, int64_t chunk, int worker) {
  (void)worker;
  const long_sum *job = context;
  job->before[chunk + 1] = job->single ? sum_chunk_as(true, false, *job, chunk, 0)
                                       : sum_chunk_as(false, false, *job, chunk, 0);
}

static void finish_chunk(void *context, int64_t chunk, int worker) {
  (void)worker;
  const long_sum *job = context;
  store_chunk(job, chunk, job->before[chunk]);
}

static sw_status sum_long_row(long_sum *job) {
  int64_t chunks = swi_divide_up(job->count, CHUNK);
  /* Threads must read the row twice, which a few of them do not make up for. */
  if (sw_threads() < 4 || chunks < 8) {
    double before = 0;
    for (int64_t chunk = 0; chunk < chunks; chunk++) before += store_chunk(job, chunk, before);
    return SW_OK;
  }
  job->before = swi_calloc((size_t)chunks, sizeof *job->before);
  if (!job->before) return swi_failure();
  swi_parallel_for(chunks - 1, INT_MAX, total_chunk, job);
  for (int64_t chunk = 1; chunk < chunks; chunk++) job->before[chunk] += job->before[chunk - 1];
  swi_parallel_for(chunks, INT_MAX, finish_chunk, job);
  swi_free(job->before);
  return SW_OK;
}

sw_status swi_kernel_cumulate(const swi_kernel_args *args) {
  sw_dtype dtype = args->in_types[0]->dtype;
  swi_extents extents = swi_extents_around(args->in_types[0], args->params->axis.axis);
  const char *x = args->in[0]->data;
  char *out = swi_buffer_is_unique(args->in[0]) ? swi_reuse_input(args) : swi_new_result(args, 0);
  if (!out) return swi_failure();
  if (args->prim != SWI_CUMSUM || !swi_is_float(dtype) || extents.inner > 1 ||
      extents.size < CHUNK) {
    swi_accumulate(args->prim, dtype, extents, true, x, out);
    return SW_OK;
  }
  size_t row = (size_t)extents.size * sw_dtype_size(dtype);
  for (size_t i = 0; i < (size_t)extents.outer; i++) {
    long_sum job = {dtype == SW_F32, extents.size, x + i * row, out + i * row, NULL};
    SWI_TRY(sum_long_row(&job));
  }
  return SW_OK;
}
