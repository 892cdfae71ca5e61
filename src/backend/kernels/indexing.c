/* Kernels that read or write at positions which are known only at run time. */
#include <limits.h>

#include "backend/kernels/isa.h"
#include "backend/kernels/loops.h"
#include "backend/kernels/table.h"
#include "base/parallel.h"

enum {
  BLOCK = 512, /* indices read at a time */
  CHUNK_BYTES = 128 << 10,
  SPARSE = 16 /* to gather fewer than one in so many of a view's slices, it is not made row-major */
};

/* Indices of any integer dtype, as i64. Those too large for it stay too large for any array. */
static void read_indices(const swi_kernel_args *args, int input, int64_t first, int64_t count,
                         int64_t *indices) {
  sw_dtype dtype = args->in_types[input]->dtype;
  const char *data = (const char *)args->in[input]->data + (size_t)first * sw_dtype_size(dtype);
  swi_loops()->convert[dtype][SW_I64](count, indices, data, NULL, NULL);
  for (int64_t i = 0; dtype == SW_U64 && i < count; i++)
    if (indices[i] < 0) indices[i] = INT64_MAX;
}

static int64_t clamp(int64_t index, int64_t last) {
  return swi_larger(0, swi_smaller(index, last));
}

/* The offset in input 0 of a block whose starts are the last inputs. */
static int64_t block_offset(const swi_kernel_args *args, const swi_type *block,
                            const int64_t *strides) {
  int64_t offset = 0;
  for (int axis = 0; axis < block->rank; axis++) {
    int64_t start;
    read_indices(args, args->n_in - block->rank + axis, 0, 1, &start);
    offset += clamp(start, args->in_types[0]->shape[axis] - block->shape[axis]) * strides[axis];
  }
  return offset;
}

sw_status swi_kernel_dynamic_slice(const swi_kernel_args *args) {
  int64_t strides[SWI_MAX_RANK];
  swi_buffer_strides(args->in[0], args->in_types[0], strides);
  return swi_strided_result(args, block_offset(args, args->out_types[0], strides), strides);
}

sw_status swi_kernel_dynamic_update_slice(const swi_kernel_args *args) {
  const swi_type *block = args->in_types[1];
  const swi_buffer *update = args->in[1];
  int64_t strides[SWI_MAX_RANK];
  swi_row_major_strides(swi_shape_of(args->in_types[0]), strides);
  size_t width = sw_dtype_size(block->dtype);
  size_t offset = (size_t)block_offset(args, block, strides) * width;
  char *out = swi_reuse_input(args);
  if (!out) return swi_failure();
  if (swi_element_count(block) == 0) return SW_OK;
  if (swi_is_row_major(swi_shape_of(block), strides))
    swi_buffer_copy_out(update, block, out + offset);
  else
    swi_copy_strided(swi_shape_of(block), width, out + offset, strides, update->data,
                     update->strides);
  return SW_OK;
}

/* A gather or scatter: `planes` arrays of `size` slices, each with `count` indices. */
typedef struct {
  const swi_kernel_args *args;
  int64_t planes, size, count;
  size_t slice;                        /* in bytes */
  int64_t planes_per_chunk, per_chunk; /* the planes and the indices of a chunk */
  const char *x;                       /* row-major, for a gather */
  char *out;
} selection;

static selection plan_job(const swi_kernel_args *args, int axis, char *out) {
  swi_extents extents = swi_extents_around(args->in_types[0], axis);
  selection job = {.args = args,
                   .planes = extents.outer,
                   .size = extents.size,
                   .count = args->in_types[1]->shape[0],
                   .out = out};
  job.slice = (size_t)extents.inner * sw_dtype_size(args->in_types[0]->dtype);
  job.per_chunk = swi_divide_up(CHUNK_BYTES, (int64_t)job.slice);
  job.planes_per_chunk = swi_divide_up(job.per_chunk, job.count);
  return job;
}

SWI_ALWAYS_INLINE void pick(size_t slice, int64_t count, const int64_t *indices, const char *x,
                            char *out) {
  for (int64_t i = 0; i < count; i++)
    memcpy(out + (size_t)i * slice, x + (size_t)indices[i] * slice, slice);
}

static void gather_chunk(void *context, int64_t chunk, int worker) {
  (void)worker;
  const selection *job = context;
  int64_t across = swi_divide_up(job->count, job->per_chunk), indices[BLOCK];
  int64_t first_plane = chunk / across * job->planes_per_chunk;
  int64_t end_plane = swi_smaller(first_plane + job->planes_per_chunk, job->planes);
  int64_t first = chunk % across * job->per_chunk;
  for (int64_t end = swi_smaller(first + job->per_chunk, job->count); first < end; first += BLOCK) {
    int64_t count = swi_smaller(BLOCK, end - first);
    read_indices(job->args, 1, first, count, indices);
    for (int64_t i = 0; i < count; i++) indices[i] = clamp(indices[i], job->size - 1);
    for (int64_t plane = first_plane; plane < end_plane; plane++) {
      const char *x = job->x + (size_t)(plane * job->size) * job->slice;
      char *out = job->out + (size_t)(plane * job->count + first) * job->slice;
      switch (job->slice) {
      case 1: pick(1, count, indices, x, out); break;
      case 4: pick(4, count, indices, x, out); break;
      case 8: pick(8, count, indices, x, out); break;
      default: pick(job->slice, count, indices, x, out); break;
      }
    }
  }
}

static void gather_from_view(const swi_kernel_args *args, char *out) {
  int axis = args->params->axis.axis;
  swi_type slice = *args->out_types[0];
  int64_t to[SWI_MAX_RANK], count = slice.shape[axis], width = (int64_t)sw_dtype_size(slice.dtype);
  const int64_t *from = args->in[0]->strides;
  swi_row_major_strides(swi_shape_of(&slice), to);
  slice.shape[axis] = 1;
  for (int64_t i = 0; i < count; i++) {
    int64_t index;
    read_indices(args, 1, i, 1, &index);
    index = clamp(index, args->in_types[0]->shape[axis] - 1);
    swi_copy_strided(swi_shape_of(&slice), (size_t)width, out + i * to[axis] * width, to,
                     (const char *)args->in[0]->data + index * from[axis] * width, from);
  }
}

sw_status swi_kernel_gather(const swi_kernel_args *args) {
  SWI_TRY(swi_make_row_major(args, 1));
  char *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  selection job = plan_job(args, args->params->axis.axis, out);
  if (args->in[0]->strides && job.count * SPARSE < job.size) {
    gather_from_view(args, out);
    return SW_OK;
  }
  SWI_TRY(swi_make_row_major(args, 0));
  job.x = args->in[0]->data;
  int64_t chunks =
      swi_divide_up(job.planes, job.planes_per_chunk) * swi_divide_up(job.count, job.per_chunk);
  swi_parallel_for(chunks, INT_MAX, gather_chunk, &job);
  return SW_OK;
}

static void add_f32(int64_t count, void *out, const void *a, const void *b, const void *unused) {
  (void)count, (void)unused;
  *(float *)out = *(const float *)a + *(const float *)b;
}

static void add_f64(int64_t count, void *out, const void *a, const void *b, const void *unused) {
  (void)count, (void)unused;
  *(double *)out = *(const double *)a + *(const double *)b;
}

/* A block of indices, and the slices of the update that go with them. */
typedef struct {
  int64_t count, size, inner;
  const int64_t *indices;
  const char *update;
  char *out;
} placement;

/* Without `add`, it replaces. */
SWI_ALWAYS_INLINE void place(size_t slice, swi_loop *add, placement p) {
  for (int64_t i = 0; i < p.count; i++) {
    if (p.indices[i] < 0 || p.indices[i] >= p.size) continue;
    char *to = p.out + (size_t)p.indices[i] * slice;
    if (add)
      add(p.inner, to, to, p.update + (size_t)i * slice, NULL);
    else
      memcpy(to, p.update + (size_t)i * slice, slice);
  }
}

/* Slices of one common element get loops of their own, with no call per index. */
static void scatter_block(const selection *job, int64_t count, const int64_t *indices,
                          const char *update, char *out) {
  sw_dtype dtype = job->args->in_types[0]->dtype;
  placement p = {count,   job->size, (int64_t)(job->slice / sw_dtype_size(dtype)),
                 indices, update,    out};
  swi_loop *add = job->args->params->scatter.add ? swi_loops()->of[SWI_ADD][dtype] : NULL;
  if (add && p.inner == 1 && dtype == SW_F32)
    place(4, add_f32, p);
  else if (add && p.inner == 1 && dtype == SW_F64)
    place(8, add_f64, p);
  else if (!add && job->slice == 4)
    place(4, NULL, p);
  else if (!add && job->slice == 8)
    place(8, NULL, p);
  else
    place(job->slice, add, p);
}

/* One thread does all of a plane, in the order of the indices. */
static void scatter_chunk(void *context, int64_t chunk, int worker) {
  (void)worker;
  const selection *job = context;
  int64_t first_plane = chunk * job->planes_per_chunk, indices[BLOCK];
  int64_t end_plane = swi_smaller(first_plane + job->planes_per_chunk, job->planes);
  const char *update = job->args->in[2]->data;
  for (int64_t first = 0; first < job->count; first += BLOCK) {
    int64_t count = swi_smaller(BLOCK, job->count - first);
    read_indices(job->args, 1, first, count, indices);
    for (int64_t plane = first_plane; plane < end_plane; plane++)
      scatter_block(job, count, indices, update + (size_t)(plane * job->count + first) * job->slice,
                    job->out + (size_t)(plane * job->size) * job->slice);
  }
}

sw_status swi_kernel_scatter(const swi_kernel_args *args) {
  char *out = swi_reuse_input(args);
  if (!out) return swi_failure();
  if (args->in_types[1]->shape[0] == 0) return SW_OK;
  selection job = plan_job(args, args->params->scatter.axis, out);
  swi_parallel_for(swi_divide_up(job.planes, job.planes_per_chunk), INT_MAX, scatter_chunk, &job);
  return SW_OK;
}
