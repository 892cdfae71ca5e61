/* The kernel of dot_general: sees each operand as a batch of strided matrices, and multiplies them.
 */
#include <swage/settings.h>

#include "backend/dense/blocks.h"
#include "backend/kernels/widen.h"
#include "base/parallel.h"

/* An operand with its axes in the order batch, free, contracting. */
typedef struct {
  const void *data;
  int rank, n_batch, n_free;
  int64_t shape[SWI_MAX_RANK], strides[SWI_MAX_RANK];
  swi_buffer *copy;
} operand;

static void append_axis(operand *x, int64_t axis, const swi_type *type, const int64_t *strides) {
  x->shape[x->rank] = type->shape[axis];
  x->strides[x->rank++] = strides[axis];
}

static void read_operand(const swi_kernel_args *args, int index, sw_ints batch, sw_ints contracting,
                         operand *x) {
  const swi_type *type = args->in_types[index];
  int64_t strides[SWI_MAX_RANK];
  swi_buffer_strides(args->in[index], type, strides);
  x->data = args->in[index]->data;
  x->copy = NULL;
  x->rank = 0;
  x->n_batch = batch.count;
  x->n_free = type->rank - batch.count - contracting.count;
  for (int i = 0; i < batch.count; i++) append_axis(x, batch.items[i], type, strides);
  for (int axis = 0; axis < type->rank; axis++)
    if (swi_ints_find(batch, axis) < 0 && swi_ints_find(contracting, axis) < 0)
      append_axis(x, axis, type, strides);
  for (int i = 0; i < contracting.count; i++) append_axis(x, contracting.items[i], type, strides);
}

static void swap_with_previous(operand *x, int contracting_axis) {
  int axis = x->n_batch + x->n_free + contracting_axis;
  int64_t size = x->shape[axis], stride = x->strides[axis];
  x->shape[axis] = x->shape[axis - 1];
  x->strides[axis] = x->strides[axis - 1];
  x->shape[axis - 1] = size;
  x->strides[axis - 1] = stride;
}

/* The contracting axes may come in any order. In that of memory they are likeliest to merge. */
static void sort_contracting(operand *lhs, operand *rhs) {
  int first = lhs->n_batch + lhs->n_free;
  for (int i = 1; i < lhs->rank - first; i++) {
    for (int j = i; j > 0 && lhs->strides[first + j - 1] < lhs->strides[first + j]; j--) {
      swap_with_previous(lhs, j);
      swap_with_previous(rhs, j);
    }
  }
}

/* The axes from `first` to before `end` as one. False if no single stride walks them. */
static bool merge_axes(const operand *x, int first, int end, int64_t *size, int64_t *stride) {
  *size = *stride = 1;
  for (int axis = end - 1; axis >= first; axis--) {
    if (x->shape[axis] == 1) continue;
    if (*size == 1) *stride = x->strides[axis];
    if (x->strides[axis] != *size * *stride) return false;
    *size *= x->shape[axis];
  }
  return true;
}

/* The first matrix of the batch, free by contracting. Copies the operand only if it must. */
static sw_status as_matrix(operand *x, size_t size, int64_t *rows, int64_t *columns,
                           swi_matrix *matrix) {
  int middle = x->n_batch + x->n_free;
  while (!merge_axes(x, x->n_batch, middle, rows, &matrix->row_stride) ||
         !merge_axes(x, middle, x->rank, columns, &matrix->column_stride)) {
    sw_ints shape = {x->rank, x->shape};
    size_t bytes = size;
    for (int axis = 0; axis < x->rank; axis++) bytes *= (size_t)x->shape[axis];
    x->copy = swi_buffer_new(bytes);
    if (!x->copy) return swi_failure();
    swi_copy_strided(shape, size, x->copy->data, NULL, x->data, x->strides);
    swi_row_major_strides(shape, x->strides);
    x->data = x->copy->data;
  }
  matrix->data = x->data;
  return SW_OK;
}

typedef struct {
  swi_product first;
  swi_walk walk; /* over the batch of lhs and rhs */
  int64_t count, per_chunk, size;
  swi_method method;
  char *scratch;
  size_t scratch_size; /* for each worker */
} batch;

static swi_product product_at(const batch *all, int64_t index) {
  swi_product product = all->first;
  product.a.data = (const char *)product.a.data + swi_walk_offset(&all->walk, 0, index) * all->size;
  product.b.data = (const char *)product.b.data + swi_walk_offset(&all->walk, 1, index) * all->size;
  product.c = (char *)product.c + index * product.m * product.n * all->size;
  return product;
}

static void multiply_chunk(void *context, int64_t chunk, int worker) {
  const batch *all = context;
  char *scratch = all->scratch + (size_t)worker * all->scratch_size;
  int64_t end = swi_smaller((chunk + 1) * all->per_chunk, all->count);
  for (int64_t index = chunk * all->per_chunk; index < end; index++) {
    swi_product product = product_at(all, index);
    swi_multiply(&all->method, product.a.data, product.b.data, product.c, scratch);
  }
}

/* Threads share the batch, unless each product is large enough for them to share. */
static sw_status multiply_batch(batch *all) {
  enum { LARGE_WORK = 1 << 24, WORK_OF_A_CALL = 500 };
  double work = (double)all->first.m * (double)all->first.n * (double)all->first.k;
  if (work >= LARGE_WORK) {
    for (int64_t index = 0; index < all->count; index++) {
      swi_product product = product_at(all, index);
      SWI_TRY(swi_gemm_around_zeros(&product));
    }
    return SW_OK;
  }
  all->per_chunk = swi_divide_up(SWI_SHARED_WORK, (int64_t)work + WORK_OF_A_CALL);
  int64_t chunks = swi_divide_up(all->count, all->per_chunk);
  int workers = (int)swi_smaller(sw_threads(), chunks);
  swi_pick_method(&all->first, SIZE_MAX, &all->method);
  all->scratch_size = all->method.scratch_size;
  swi_buffer *memory = swi_buffer_new((size_t)workers * all->scratch_size);
  if (!memory) return swi_failure();
  all->scratch = memory->data;
  swi_parallel_for(chunks, workers, multiply_chunk, all);
  swi_buffer_release(memory);
  return SW_OK;
}

static sw_status multiply(operand *lhs, operand *rhs, const swi_type *type, void *result) {
  size_t size = sw_dtype_size(type->dtype);
  swi_product product = {.dtype = type->dtype, .alpha = 1, .c = result};
  sort_contracting(lhs, rhs);
  SWI_TRY(as_matrix(lhs, size, &product.m, &product.k, &product.a));
  SWI_TRY(as_matrix(rhs, size, &product.n, &product.k, &product.b));
  product.b = swi_matrix_transposed(product.b);
  product.c_stride = product.n;

  int64_t count = swi_element_count(type) / (product.m * product.n);
  if (count == 1) return swi_gemm_around_zeros(&product);
  batch all = {.first = product, .count = count, .size = (int64_t)size};
  swi_walk_init(&all.walk, (sw_ints){lhs->n_batch, lhs->shape}, 2,
                (const int64_t *const[]){lhs->strides, rhs->strides});
  return multiply_batch(&all);
}

static sw_status dot_general(const swi_kernel_args *args) {
  void *result = swi_new_result(args, 0);
  if (!result) return swi_failure();
  if (swi_element_count(args->in_types[0]) == 0) {
    memset(result, 0, swi_byte_size(args->out_types[0]));
    return SW_OK;
  }
  operand lhs, rhs;
  read_operand(args, 0, args->params->dot.lhs_batch, args->params->dot.lhs_contracting, &lhs);
  read_operand(args, 1, args->params->dot.rhs_batch, args->params->dot.rhs_contracting, &rhs);
  sw_status status = multiply(&lhs, &rhs, args->out_types[0], result);
  swi_buffer_release(lhs.copy);
  swi_buffer_release(rhs.copy);
  return status;
}

sw_status swi_kernel_dot_general(const swi_kernel_args *args) {
  return swi_run_widened(dot_general, args);
}
