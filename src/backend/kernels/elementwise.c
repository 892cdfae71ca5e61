/* The kernel of every elementwise primitive. It feeds one of the loops, a block at a time where an
 * operand is a view, so that a broadcast never takes more memory than a block. */
#include <limits.h>
#include <stdlib.h>

#include "backend/kernels/loops.h"
#include "backend/kernels/table.h"
#include "base/parallel.h"

enum {
  BLOCK = 512,        /* elements: the blocks of all operands fit in the first cache */
  LEAST_RUN = 64,     /* elements that are worth finding a block's start for */
  CHEAP_CHUNK = 32768 /* elements per thread's turn, for a primitive that only streams memory */
};

typedef struct {
  swi_loop *loop;
  int64_t count, chunk;
  int n_in;
  const char *in[SWI_WALK_ARRAYS];
  size_t widths[SWI_WALK_ARRAYS], out_width;
  char *out;

  /* Where an operand is a view. A run spans the last axes of the walk, and a block is whole slices
   * of one run, so that the elements of every block lie in the same pattern from its start. */
  swi_walk walk;
  int64_t run, slice, block;
  bool consecutive[SWI_WALK_ARRAYS];
  int64_t patterns[SWI_WALK_ARRAYS][BLOCK]; /* needed only if a slice has several elements */
} mapping;

static void plan_blocks(mapping *job) {
  const swi_walk *walk = &job->walk;
  int axis = walk->rank - 1;
  for (job->slice = 1; axis > 0 && job->slice * walk->shape[axis] < LEAST_RUN; axis--)
    job->slice *= walk->shape[axis];
  job->run = job->slice * walk->shape[axis];
  job->block = swi_smaller(BLOCK - BLOCK % job->slice, job->run);
  job->chunk -= job->chunk % job->slice;
  sw_ints shape = {walk->rank - axis, walk->shape + axis};
  for (int k = 0; k < job->n_in; k++) {
    job->consecutive[k] = swi_is_row_major(shape, walk->strides[k] + axis);
    if (!job->consecutive[k] && job->slice > 1)
      swi_walk_offsets(walk, k, 0, job->block, job->patterns[k]);
  }
}

/* A copy of an operand's latest block, which a broadcast may well need again. */
typedef struct {
  _Alignas(SWI_ALIGNMENT) uint64_t elements[BLOCK];
  const char *start;
  int64_t count;
} staging;

/* A block of operand k as consecutive elements. */
static const void *fetch(const mapping *job, int k, int64_t position, int64_t count,
                         staging *stage) {
  const swi_walk *walk = &job->walk;
  size_t width = job->widths[k];
  const char *start = job->in[k] + swi_walk_offset(walk, k, position) * (int64_t)width;
  if (job->consecutive[k]) return start;
  if (start == stage->start && count <= stage->count) return stage->elements;
  if (job->slice > 1)
    swi_copy_from(count, width, stage->elements, start, job->patterns[k]);
  else
    swi_copy_row(count, width, stage->elements, 1, start, walk->strides[k][walk->rank - 1]);
  stage->start = start;
  stage->count = count;
  return stage->elements;
}

static void run_views(void *context, int64_t chunk, int worker) {
  (void)worker;
  const mapping *job = context;
  staging stages[SWI_WALK_ARRAYS];
  for (int k = 0; k < job->n_in; k++) stages[k].start = NULL;
  int64_t position = chunk * job->chunk, end = swi_smaller(position + job->chunk, job->count);
  while (position < end) {
    int64_t left = swi_smaller(end - position, job->run - position % job->run);
    int64_t count = swi_smaller(job->block, left);
    const void *in[SWI_WALK_ARRAYS] = {0};
    for (int k = 0; k < job->n_in; k++) in[k] = fetch(job, k, position, count, &stages[k]);
    job->loop(count, job->out + (size_t)position * job->out_width, in[0], in[1], in[2]);
    position += count;
  }
}

static void run_dense(void *context, int64_t chunk, int worker) {
  (void)worker;
  const mapping *job = context;
  int64_t position = chunk * job->chunk;
  const void *in[SWI_WALK_ARRAYS] = {0};
  for (int k = 0; k < job->n_in; k++) in[k] = job->in[k] + (size_t)position * job->widths[k];
  job->loop(swi_smaller(job->chunk, job->count - position),
            job->out + (size_t)position * job->out_width, in[0], in[1], in[2]);
}

/* Whether reading a view row by row would touch a new cache line at each element, long after the
 * line's last use. Such a view is better copied by tiles, into the result if that is free. */
static bool is_large_transpose(const mapping *job, int k) {
  const swi_walk *walk = &job->walk;
  int last = walk->rank - 1;
  if (walk->shape[last] < BLOCK || job->count < CHEAP_CHUNK || llabs(walk->strides[k][last]) < 8)
    return false;
  for (int axis = 0; axis < last; axis++)
    if (llabs(walk->strides[k][axis]) == 1) return true;
  return false;
}

static void *result_memory(const swi_kernel_args *args, const mapping *job, bool *fresh) {
  for (int k = 0; k < args->n_in; k++) {
    if (job->widths[k] != job->out_width || !swi_buffer_is_unique(args->in[k])) continue;
    args->out[0] = swi_buffer_retain(args->in[k]);
    return args->out[0]->data;
  }
  *fresh = true;
  return swi_new_result(args, 0);
}

/* Whether this is x^2 for a broadcast 2, which is common, and which pow computes as x * x. */
static bool is_square(const swi_kernel_args *args) {
  if (args->prim != SWI_POW || !args->in[1]->strides) return false;
  const swi_type *type = args->in_types[1];
  for (int axis = 0; axis < type->rank; axis++)
    if (args->in[1]->strides[axis] != 0 && type->shape[axis] > 1) return false;
  return swi_scalar_to_double(swi_scalar_load(type->dtype, args->in[1]->data), type->dtype) == 2;
}

static sw_status map_elements(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  sw_dtype dtype = args->in_types[args->n_in - 1]->dtype;
  mapping job;
  job.loop = swi_loop_for(args->prim, dtype, type->dtype);
  job.count = swi_element_count(type);
  job.chunk = swi_has_trait(args->prim, SWI_TRAIT_COSTLY) ? SWI_LOOP_SERIAL : CHEAP_CHUNK;
  job.n_in = args->n_in;
  job.out_width = sw_dtype_size(type->dtype);
  const int64_t *strides[SWI_WALK_ARRAYS] = {0};
  for (int k = 0; k < job.n_in; k++) {
    job.in[k] = args->in[k]->data;
    job.widths[k] = sw_dtype_size(args->in_types[k]->dtype);
    strides[k] = args->in[k]->strides;
  }
  bool fresh = false, views = strides[0] || strides[1] || strides[2];
  job.out = result_memory(args, &job, &fresh);
  if (!job.out) return swi_failure();

  if (views) swi_walk_init(&job.walk, swi_shape_of(type), job.n_in, strides);
  for (int k = 0; views && fresh && k < job.n_in; k++) {
    if (job.widths[k] != job.out_width || !is_large_transpose(&job, k)) continue;
    swi_buffer_copy_out(args->in[k], args->in_types[k], job.out);
    job.in[k] = job.out;
    strides[k] = NULL;
    swi_walk_init(&job.walk, swi_shape_of(type), job.n_in, strides);
    fresh = false;
  }
  if (views) plan_blocks(&job);
  swi_parallel_for(swi_divide_up(job.count, job.chunk), INT_MAX, views ? run_views : run_dense,
                   &job);
  return SW_OK;
}

sw_status swi_kernel_elementwise(const swi_kernel_args *args) {
  if (!is_square(args)) return map_elements(args);
  swi_kernel_args product = *args;
  product.prim = SWI_MUL;
  product.n_in = 2;
  product.in = (swi_buffer *[]){args->in[0], args->in[0]};
  return map_elements(&product);
}

/* A buffer has no type, so this serves a bitcast too. */
sw_status swi_kernel_identity(const swi_kernel_args *args) {
  args->out[0] = swi_buffer_retain(args->in[0]);
  return SW_OK;
}
