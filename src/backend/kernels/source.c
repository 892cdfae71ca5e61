/* Kernels without operands: fill and iota. */
#include <limits.h>

#include "backend/kernels/dtypes.h"
#include "backend/kernels/table.h"
#include "base/parallel.h"

enum { IOTA_CHUNK = 32768 };

sw_status swi_kernel_fill(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  void *out = swi_new_result(args, 0);
  if (!out) return swi_failure();
  swi_fill_elements(out, &args->params->fill.value, swi_element_count(type),
                    sw_dtype_size(type->dtype));
  return SW_OK;
}

sw_status swi_kernel_lazy_fill(const swi_kernel_args *args) {
  static const int64_t zeros[SWI_MAX_RANK];
  const swi_type *type = args->out_types[0];
  swi_buffer *element = swi_buffer_new(sw_dtype_size(type->dtype));
  if (!element) return swi_failure();
  memcpy(element->data, &args->params->fill.value, element->size);
  args->out[0] = swi_buffer_view(element, element->data, type->rank, zeros);
  swi_buffer_release(element);
  return args->out[0] ? SW_OK : swi_failure();
}

typedef struct {
  sw_dtype dtype;
  int64_t count;
  void *out;
} counting;

#define COUNT_UP(dtype, S, T, unused)                                                              \
  case dtype:                                                                                      \
    for (int64_t i = first; i < end; i++) ((T *)job->out)[i] = (T)i;                               \
    break;

static void count_up(void *context, int64_t chunk, int worker) {
  (void)worker;
  const counting *job = context;
  int64_t first = chunk * IOTA_CHUNK, end = swi_smaller(first + IOTA_CHUNK, job->count);
  switch (job->dtype) {
    SWI_EACH_NUMERIC(COUNT_UP, )
  default: break;
  }
}

/* The result is a view that repeats one axis of numbers along the others. */
sw_status swi_kernel_iota(const swi_kernel_args *args) {
  const swi_type *type = args->out_types[0];
  int axis = args->params->iota.axis;
  int64_t count = type->shape[axis];
  swi_buffer *numbers = swi_buffer_new((size_t)count * sw_dtype_size(type->dtype));
  if (!numbers) return swi_failure();
  counting job = {type->dtype, count, numbers->data};
  swi_parallel_for(swi_divide_up(count, IOTA_CHUNK), INT_MAX, count_up, &job);
  if (count == swi_element_count(type)) {
    args->out[0] = numbers;
    return SW_OK;
  }
  int64_t strides[SWI_MAX_RANK] = {0};
  strides[axis] = 1;
  args->out[0] = swi_buffer_view(numbers, numbers->data, type->rank, strides);
  swi_buffer_release(numbers);
  return args->out[0] ? SW_OK : swi_failure();
}
