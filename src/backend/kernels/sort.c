/* The sort kernel. It turns the elements of each row into unsigned keys of the same order, sorts
 * those, and turns them back; or with other operands, moves all by the keys' original positions. */
#include <limits.h>

#include <swage/settings.h>

#include "backend/kernels/dtypes.h"
#include "backend/kernels/isa.h"
#include "backend/kernels/radix.h"
#include "backend/kernels/table.h"
#include "base/parallel.h"

enum { CHUNK = 16384 /* elements */, LONG_ROW = 1 << 16 /* threads share one such row */ };

typedef struct {
  const swi_kernel_args *args;
  swi_extents extents;
  int64_t rows_per_chunk;
  char *scratch;
  size_t scratch_per_worker;
} sorting;

/* One row of every operand. */
typedef struct {
  const swi_kernel_args *args;
  int64_t count, first, stride;
  swi_records records;
  atomic_bool lossy; /* some key stands for several patterns of bits: a zero's or NaN's */
} sorted_row;

SWI_ALWAYS_INLINE uint64_t load(size_t width, const void *data, int64_t at) {
  return width == 1   ? ((const uint8_t *)data)[at]
         : width == 2 ? ((const uint16_t *)data)[at]
         : width == 4 ? ((const uint32_t *)data)[at]
                      : ((const uint64_t *)data)[at];
}

SWI_ALWAYS_INLINE void store(size_t width, void *data, int64_t at, uint64_t bits) {
  if (width == 1) ((uint8_t *)data)[at] = (uint8_t)bits;
  if (width == 2) ((uint16_t *)data)[at] = (uint16_t)bits;
  if (width == 4) ((uint32_t *)data)[at] = (uint32_t)bits;
  if (width == 8) ((uint64_t *)data)[at] = bits;
}

static inline uint64_t sign_bit(size_t width) { return (uint64_t)1 << (8 * width - 1); }
static inline uint64_t infinity_bits(size_t width) {
  return width == 4 ? 0x7F800000 : 0x7FF0000000000000;
}

/* A float's key lies above or below that of zero by its magnitude. All NaNs have the one after
 * infinity's. */
SWI_ALWAYS_INLINE uint64_t key_of(sw_dtype dtype, size_t width, uint64_t bits, bool *lossy) {
  uint64_t sign = sign_bit(width), magnitude = bits & (sign - 1);
  if (!swi_is_float(dtype)) return swi_dtype_in(dtype, SWI_SIGNED_INTS) ? bits ^ sign : bits;
  if (__builtin_expect(magnitude > infinity_bits(width) || bits == sign, 0)) {
    *lossy = true;
    return magnitude ? sign + infinity_bits(width) + 1 : sign;
  }
  uint64_t negative = -(bits >> (8 * width - 1));
  return sign + ((magnitude ^ negative) - negative);
}

SWI_ALWAYS_INLINE uint64_t bits_of(sw_dtype dtype, size_t width, uint64_t key) {
  uint64_t sign = sign_bit(width), negative = (key >> (8 * width - 1)) - 1;
  if (!swi_is_float(dtype)) return swi_dtype_in(dtype, SWI_SIGNED_INTS) ? key ^ sign : key;
  return (((key - sign) ^ negative) - negative) | (sign & negative);
}

static uint64_t key_flip(const sorted_row *row) {
  return row->args->params->sort.decreasing ? UINT64_MAX : 0;
}

#define ENCODE(dtype, S, T, unused)                                                                \
  case dtype:                                                                                      \
    for (int64_t i = start; i < end; i++)                                                          \
      keys[i] = key_of(dtype, sizeof(T), load(sizeof(T), x, first + i * stride), &lossy) ^ flip;   \
    break;

static void encode(void *context, int64_t chunk, int worker) {
  (void)worker;
  sorted_row *row = context;
  int64_t start = chunk * CHUNK, end = swi_smaller(start + CHUNK, row->count);
  int64_t first = row->first, stride = row->stride;
  uint64_t *keys = row->records.keys, flip = key_flip(row);
  const void *x = row->args->in[0]->data;
  bool lossy = false;
  switch (row->args->in_types[0]->dtype) {
    SWI_EACH_ANY(ENCODE, )
  default: break;
  }
  if (lossy) atomic_store_explicit(&row->lossy, true, memory_order_relaxed);
  for (int64_t i = start; row->records.tags && i < end; i++) row->records.tags[i] = (uint32_t)i;
}

#define DECODE(dtype, S, T, unused)                                                                \
  case dtype:                                                                                      \
    for (int64_t i = start; i < end; i++)                                                          \
      store(sizeof(T), out, first + i * stride, bits_of(dtype, sizeof(T), keys[i] ^ flip));        \
    break;

SWI_ALWAYS_INLINE void permute(size_t width, const sorted_row *row, int operand, int64_t start,
                               int64_t end) {
  const char *x = (const char *)row->args->in[operand]->data + (size_t)row->first * width;
  char *out = (char *)row->args->out[operand]->data + (size_t)row->first * width;
  const uint32_t *tags = row->records.tags;
  for (int64_t i = start, stride = row->stride; i < end; i++)
    store(width, out, i * stride, load(width, x, tags[i] * stride));
}

static void decode(void *context, int64_t chunk, int worker) {
  (void)worker;
  const sorted_row *row = context;
  int64_t start = chunk * CHUNK, end = swi_smaller(start + CHUNK, row->count);
  int64_t first = row->first, stride = row->stride;
  uint64_t *keys = row->records.keys, flip = key_flip(row);
  void *out = row->args->out[0]->data;
  switch (row->args->in_types[0]->dtype) {
    SWI_EACH_ANY(DECODE, )
  default: break;
  }
  for (int operand = 1; operand < row->args->n_in; operand++) {
    switch (sw_dtype_size(row->args->in_types[operand]->dtype)) {
    case 1: permute(1, row, operand, start, end); break;
    case 2: permute(2, row, operand, start, end); break;
    case 4: permute(4, row, operand, start, end); break;
    default: permute(8, row, operand, start, end); break;
    }
  }
}

/* Gives the run of zeros, or of NaNs, in the result the bits that they had, in their order. */
static void restore_run(const sorted_row *row, bool nans) {
  size_t width = sw_dtype_size(row->args->in_types[0]->dtype);
  uint64_t mask = sign_bit(width) - 1, least = nans ? infinity_bits(width) + 1 : 0,
           most = nans ? mask : 0;
  void *out = row->args->out[0]->data;
  int64_t to = row->first;
  for (int64_t i = 0; i < row->count; i++) {
    uint64_t bits = load(width, row->args->in[0]->data, row->first + i * row->stride);
    if ((bits & mask) - least > most - least) continue;
    while ((load(width, out, to) & mask) - least > most - least) to += row->stride;
    store(width, out, to, bits);
    to += row->stride;
  }
}

/* Whether the first result's own memory can hold the keys while they are sorted. */
static bool keys_fit_result(const sorting *job) {
  return job->extents.inner == 1 &&
         sw_dtype_size(job->args->in_types[0]->dtype) == sizeof(uint64_t);
}

static void sort_rows(void *context, int64_t chunk, int worker) {
  const sorting *job = context;
  const swi_kernel_args *args = job->args;
  int64_t count = job->extents.size, inner = job->extents.inner;
  char *scratch = job->scratch + (size_t)worker * job->scratch_per_worker;
  swi_records spare = {(uint64_t *)(scratch + swi_radix_scratch(count)), NULL};
  sorted_row row = {
      .args = args, .count = count, .stride = inner, .records = {spare.keys + count, NULL}};
  bool in_result = keys_fit_result(job);
  if (args->n_in > 1) {
    spare.tags = (uint32_t *)(spare.keys + (in_result ? count : 2 * count));
    row.records.tags = spare.tags + count;
  }

  int64_t first = chunk * job->rows_per_chunk, pieces = swi_divide_up(count, CHUNK);
  int64_t end = swi_smaller(first + job->rows_per_chunk, job->extents.outer * inner);
  for (int64_t i = first; i < end; i++) {
    row.first = i / inner * count * inner + i % inner;
    if (in_result) row.records.keys = (uint64_t *)args->out[0]->data + row.first;
    atomic_store_explicit(&row.lossy, false, memory_order_relaxed);
    swi_parallel_for(pieces, INT_MAX, encode, &row);
    swi_radix_sort(count, row.records, spare, scratch);
    swi_parallel_for(pieces, INT_MAX, decode, &row);
    if (!atomic_load_explicit(&row.lossy, memory_order_relaxed)) continue;
    restore_run(&row, false);
    restore_run(&row, true);
  }
}

sw_status swi_kernel_sort(const swi_kernel_args *args) {
  sorting job = {.args = args,
                 .extents = swi_extents_around(args->in_types[0], args->params->sort.axis)};
  int64_t count = job.extents.size;
  for (int i = 0; i < args->n_out; i++)
    if (!swi_new_result(args, i)) return swi_failure();

  job.rows_per_chunk = swi_divide_up(CHUNK, count);
  int64_t chunks = swi_divide_up(job.extents.outer * job.extents.inner, job.rows_per_chunk);
  int workers = count >= LONG_ROW ? 1 : (int)swi_smaller(chunks, sw_threads());
  int64_t words = count * ((keys_fit_result(&job) ? 1 : 2) + (args->n_in > 1));
  int64_t bytes = (int64_t)swi_radix_scratch(count) + words * (int64_t)sizeof(uint64_t);
  job.scratch_per_worker = (size_t)swi_divide_up(bytes, SWI_ALIGNMENT) * SWI_ALIGNMENT;
  swi_buffer *scratch = swi_buffer_new((size_t)workers * job.scratch_per_worker);
  if (!scratch) return swi_failure();
  job.scratch = scratch->data;
  swi_parallel_for(chunks, workers, sort_rows, &job);
  swi_buffer_release(scratch);
  return SW_OK;
}
