/* Importing and exporting DLPack tensors. */
#include <swage/dlpack.h>

#include "io/dlpack_abi.h"
#include "io/elements.h"

typedef struct DLManagedTensorVersioned managed_tensor;

static uint8_t code_of(sw_dtype dtype) {
  if (dtype == SW_BOOL) return SWI_DL_BOOL;
  if (swi_is_float(dtype)) return SWI_DL_FLOAT;
  return swi_dtype_in(dtype, SWI_SIGNED_INTS) ? SWI_DL_INT : SWI_DL_UINT;
}

static uint8_t bits_of(sw_dtype dtype) { return (uint8_t)(8 * sw_dtype_size(dtype)); }

static void row_major_strides(const swi_type *type, int64_t *strides) {
  int64_t stride = 1;
  for (int axis = type->rank - 1; axis >= 0; stride *= type->shape[axis--]) strides[axis] = stride;
}

/* One allocation holds an exported tensor and all that it points to but the elements. */
typedef struct {
  managed_tensor managed;
  swi_type type;
  int64_t strides[SWI_MAX_RANK];
} exported;

static void delete_exported(managed_tensor *managed) {
  swi_buffer_release(managed->manager_ctx);
  swi_free(managed);
}

static sw_status to_dlpack(sw_value array, managed_tensor **managed) {
  swi_buffer *elements = swi_host_elements(array);
  exported *e = elements ? swi_malloc(sizeof *e) : NULL;
  if (!e) {
    swi_buffer_release(elements);
    return swi_failure();
  }
  e->type = *swi_type_of(array);
  row_major_strides(&e->type, e->strides);
  e->managed =
      (managed_tensor){.major = SWI_DL_MAJOR,
                       .manager_ctx = elements,
                       .deleter = delete_exported,
                       .flags = SWI_DL_READ_ONLY,
                       .dl_tensor = {.data = swi_element_count(&e->type) ? elements->data : NULL,
                                     .device_type = SWI_DL_CPU,
                                     .ndim = e->type.rank,
                                     .code = code_of(e->type.dtype),
                                     .bits = bits_of(e->type.dtype),
                                     .lanes = 1,
                                     .shape = e->type.shape,
                                     .strides = e->strides}};
  *managed = &e->managed;
  return SW_OK;
}

managed_tensor *sw_to_dlpack(sw_value array) {
  managed_tensor *managed = NULL;
  (void)SWI_ACT("to_dlpack", to_dlpack(array, &managed));
  return managed;
}

static void delete_imported(void *owner) {
  managed_tensor *managed = owner;
  if (managed->deleter) managed->deleter(managed);
}

/* Finds the type and the first element. */
static sw_status inspect(const managed_tensor *managed, swi_type *type, char **data) {
  const swi_dl_tensor *t = &managed->dl_tensor;
  if (managed->major != SWI_DL_MAJOR)
    return swi_refuse("needs DLPack version %d, not %u", SWI_DL_MAJOR, managed->major);
  if (t->device_type != SWI_DL_CPU && t->device_type != SWI_DL_CUDA_HOST)
    return swi_fail(SW_ERR_DEVICE, "needs host memory, not device type %d", t->device_type);
  sw_dtype dtype = SW_F64;
  while (dtype && (code_of(dtype) != t->code || bits_of(dtype) != t->bits)) dtype--;
  if (!dtype || t->lanes != 1)
    return swi_refuse("no dtype has code %d, %d bits and %d lanes", t->code, t->bits, t->lanes);
  SWI_TRY(swi_type_init(type, dtype, (sw_ints){t->ndim, t->shape}));
  if (swi_element_count(type) == 0) return SW_OK;
  if (!t->data) return swi_refuse("the tensor has no data");
  *data = (char *)t->data + t->byte_offset;
  if ((uintptr_t)*data % sw_dtype_size(dtype) == 0) return SW_OK;
  return swi_refuse("the elements are not aligned to their size");
}

/* The stride of an axis of size 1 means nothing. */
static bool is_row_major(const swi_type *type, const int64_t *strides) {
  int64_t plain[SWI_MAX_RANK];
  row_major_strides(type, plain);
  for (int axis = 0; strides && axis < type->rank; axis++)
    if (type->shape[axis] > 1 && strides[axis] != plain[axis]) return false;
  return true;
}

static sw_value copy_of(const swi_type *type, char *data, const int64_t *strides) {
  swi_buffer *copy = swi_buffer_new(swi_byte_size(type));
  if (!copy) return swi_poison();
  swi_buffer view = {.device = SWI_HOST, .data = data, .strides = strides};
  if (data) swi_buffer_copy_out(&view, type, copy->data);
  if (type->dtype == SW_BOOL) swi_make_bools(copy->data, swi_byte_size(type));
  return swi_array_new(type, copy);
}

static sw_value from_dlpack(managed_tensor *managed) {
  if (!managed) return swi_invalid("`tensor` is NULL");
  swi_type type;
  char *data = NULL;
  sw_status status = inspect(managed, &type, &data);
  if (status == SW_OK && data && is_row_major(&type, managed->dl_tensor.strides))
    return sw_wrap(data, type.dtype, swi_shape_of(&type), delete_imported, managed);
  sw_value array =
      status == SW_OK ? copy_of(&type, data, managed->dl_tensor.strides) : swi_poison();
  delete_imported(managed);
  return array;
}

sw_value sw_from_dlpack(managed_tensor *tensor) {
  return SWI_OP("from_dlpack", from_dlpack(tensor));
}
