/* Data that comes from the caller or goes back to it: literals, bare values, arrays, reading. */
#include <math.h>
#include <string.h>

#include <swage/settings.h>
#include <swage/tree.h>

#include "backend/kernels/kernels.h"
#include "backend/pjrt/pjrt.h"
#include "runtime/promote.h"
#include "runtime/trace.h"

/* The functions on buffers here take over their argument, and pass a NULL one on. */

static swi_buffer *move_to(swi_buffer *buffer, const swi_type *type, sw_device device) {
  if (!buffer || swi_same_device(buffer->device, device)) return buffer;
  swi_buffer *source =
      swi_is_host(buffer->device) ? swi_buffer_compact(buffer, type) : swi_buffer_retain(buffer);
  swi_buffer *moved = source ? swi_pjrt_transfer(source, type, device) : NULL;
  swi_buffer_release(source);
  swi_buffer_release(buffer);
  return moved;
}

static swi_buffer *convert(swi_buffer *buffer, const swi_type *from, sw_dtype dtype) {
  if (!buffer || from->dtype == dtype) return buffer;
  swi_type type = *from;
  type.dtype = dtype;
  const swi_type *to = &type;
  swi_buffer *converted = NULL;
  swi_kernel_args args = {SWI_CONVERT, &(swi_params){.convert = {dtype}}, 1, 1, &from, &to, &buffer,
                          &converted};
  return swi_kernel_run(&args) == SW_OK ? converted : NULL;
}

static swi_buffer *copy(swi_buffer *buffer, const swi_type *type) {
  swi_buffer *copied = buffer ? swi_buffer_new(swi_byte_size(type)) : NULL;
  if (copied) swi_buffer_copy_out(buffer, type, copied->data);
  swi_buffer_release(buffer);
  return copied;
}

static swi_buffer *scalar_buffer(sw_dtype dtype, swi_scalar value) {
  swi_buffer *buffer = swi_buffer_new(sw_dtype_size(dtype));
  if (buffer) memcpy(buffer->data, &value, sw_dtype_size(dtype));
  return buffer;
}

/* A new array of the library's own making. A trace keeps it on the host until it knows its device.
 */
static sw_value following(const swi_type *type, swi_buffer *buffer) {
  return swi_following_array(type,
                             sw_tracing() ? buffer : move_to(buffer, type, swi_current.device));
}

swi_buffer *swi_buffer_on(sw_value x, sw_device device) {
  const swi_operand *operand = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : swi_array_of(x);
  if (!operand) return NULL;
  swi_buffer *buffer = operand->buffer;
  if (buffer && swi_is_host(buffer->device) && swi_is_host(device))
    return swi_buffer_compact(buffer, operand->type);
  buffer =
      buffer ? swi_buffer_retain(buffer) : scalar_buffer(operand->type->dtype, operand->scalar);
  return move_to(buffer, operand->type, device);
}

/* Checking that numbers fit */

static bool is_missing(swi_scalar value, sw_dtype dtype) {
  return swi_r_convention() && (dtype == SW_I32 || dtype == SW_I64) &&
         value.bits == swi_lowest(dtype).bits;
}

static sw_status check_fit(swi_scalar value, sw_dtype from, sw_dtype to) {
  if (is_missing(value, from))
    return swi_refuse("%s cannot hold NA; in a float it would be NaN", sw_dtype_name(to));
  if (swi_scalar_fits(value, from, to)) return SW_OK;
  return swi_refuse("%s cannot hold %s: it is out of range", sw_dtype_name(to),
                    swi_scalar_name(value, from).text);
}

/* Only the extremes need a check. A NaN counts as both. */
#define CHECK_EXTREMES(T)                                                                          \
  do {                                                                                             \
    const T *x = data;                                                                             \
    T least = x[0], greatest = x[0];                                                               \
    for (int64_t i = 1; i < count && least == least; i++) {                                        \
      least = x[i] >= least ? least : x[i];                                                        \
      greatest = x[i] <= greatest ? greatest : x[i];                                               \
    }                                                                                              \
    SWI_TRY(check_fit(swi_scalar_load(from, &least), from, to));                                   \
    return check_fit(swi_scalar_load(from, &greatest), from, to);                                  \
  } while (0)

static sw_status check_all_fit(const void *data, const swi_type *type, sw_dtype to) {
  sw_dtype from = type->dtype;
  int64_t count = swi_element_count(type);
  bool widens = swi_join_dtypes(from, to) == to && !is_missing(swi_lowest(from), from);
  if (count == 0 || widens || swi_is_float(to)) return SW_OK;
  if (from == SW_F64) CHECK_EXTREMES(double);
  if (from == SW_I32) CHECK_EXTREMES(int32_t);
  if (from == SW_I64) CHECK_EXTREMES(int64_t);
  for (int64_t i = 0; i < count; i++)
    SWI_TRY(
        check_fit(swi_scalar_load(from, (const char *)data + i * sw_dtype_size(from)), from, to));
  return SW_OK;
}

/* As convert() for a row-major buffer, where R's missing integers become NaN. */
static swi_buffer *convert_numbers(swi_buffer *buffer, const swi_type *type, sw_dtype dtype) {
  sw_dtype from = type->dtype;
  if (!buffer || !swi_is_float(dtype) || !is_missing(swi_lowest(from), from))
    return convert(buffer, type, dtype);
  swi_buffer *floats = convert(swi_buffer_retain(buffer), type, dtype);
  swi_scalar nan = swi_scalar_of(NAN, dtype);
  size_t size = sw_dtype_size(dtype);
  for (int64_t i = floats ? swi_element_count(type) : 0; i--;)
    if (from == SW_I32 ? ((int32_t *)buffer->data)[i] == INT32_MIN
                       : ((int64_t *)buffer->data)[i] == INT64_MIN)
      memcpy((char *)floats->data + i * size, &nan, size);
  swi_buffer_release(buffer);
  return floats;
}

/* Bare values */

static sw_value bare_scalar(sw_dtype storage, swi_scalar value) {
  sw_value handle;
  swi_operand *bare = swi_operand_new(SW_KIND_BARE, swi_scalar_type(storage), &handle);
  if (bare) {
    bare->bare = true;
    bare->scalar = value;
  }
  return handle;
}

sw_value sw_real(double value) { return bare_scalar(SW_F64, swi_scalar_of(value, SW_F64)); }
sw_value sw_bool(bool value) { return bare_scalar(SW_BOOL, swi_scalar_of(value, SW_BOOL)); }

/* The least i32 goes into an i64, where R's convention does not take it for NA. */
sw_value sw_int(int64_t value) {
  sw_dtype storage = value > INT32_MIN && value <= INT32_MAX ? SW_I32 : SW_I64;
  return bare_scalar(storage, swi_scalar_convert((swi_scalar){.i64 = value}, SW_I64, storage));
}

sw_value sw_uint(uint64_t value) {
  return value <= INT64_MAX ? sw_int((int64_t)value)
                            : bare_scalar(SW_U64, (swi_scalar){.u64 = value});
}

sw_value swi_scalar_value(sw_dtype dtype, swi_scalar value) {
  if (sw_tracing()) return swi_trace_literal(dtype, value);
  return following(swi_scalar_type(dtype), scalar_buffer(dtype, value));
}

bool swi_bare_suits(const swi_operand *bare, sw_dtype dtype) {
  sw_dtype storage = bare->type->dtype;
  if (sw_dtype_category(storage) <= sw_dtype_category(dtype)) return true;
  if (bare->object.kind != SW_KIND_BARE || bare->type->rank) return false;
  swi_scalar converted = swi_scalar_convert(bare->scalar, storage, dtype);
  return swi_scalar_to_double(converted, dtype) == swi_scalar_to_double(bare->scalar, storage);
}

sw_status swi_integer_of(sw_value x, int64_t *value) {
  if (sw_kind_of(x) == SW_KIND_STATIC) return sw_static_int_of(x, value);
  SWI_TRY(sw_check(x));
  const swi_operand *number = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : NULL;
  if (!number || number->type->rank || !swi_bare_suits(number, SW_I64))
    return swi_refuse("needs a whole number, not %s", swi_value_name(x).text);
  *value = swi_scalar_convert(number->scalar, number->type->dtype, SW_I64).i64;
  return SW_OK;
}

sw_value swi_bare_at(sw_value x, sw_dtype dtype) {
  const swi_operand *bare = swi_object_of(x, SW_KIND_BARE);
  if (!bare) return swi_poison();
  swi_type type = *bare->type;
  swi_buffer *buffer = bare->buffer;
  sw_dtype storage = type.dtype;
  if (sw_dtype_category(storage) == sw_dtype_category(dtype))
    SWI_NEED(check_all_fit(buffer ? buffer->data : &bare->scalar, &type, dtype));
  if (!buffer && is_missing(bare->scalar, storage) && swi_is_float(dtype))
    return swi_scalar_value(dtype, swi_scalar_of(NAN, dtype));
  if (!buffer) return swi_scalar_value(dtype, swi_scalar_convert(bare->scalar, storage, dtype));
  type.dtype = dtype;
  return following(&type, convert_numbers(swi_buffer_retain(buffer), bare->type, dtype));
}

/* Data in */

static sw_status check_data(swi_type *type, const void *data, sw_dtype dtype, sw_ints shape) {
  SWI_TRY(swi_type_init(type, dtype, shape));
  return data || swi_element_count(type) == 0 ? SW_OK : swi_refuse("the data is NULL");
}

/* A row-major copy at `dtype` of a caller's elements, which lie in the convention's order. */
static swi_buffer *import(const void *data, swi_type type, sw_dtype dtype) {
  if (swi_element_count(&type) == 0) return swi_buffer_new(0);
  int64_t strides[SWI_MAX_RANK], stride = 1;
  for (int axis = 0; axis < type.rank; stride *= type.shape[axis++]) strides[axis] = stride;
  bool reorder = swi_r_convention() && type.rank > 1;
  swi_buffer *buffer = swi_buffer_view(NULL, (void *)data, type.rank, reorder ? strides : NULL);

  /* A caller's bools may be any byte. */
  if (type.dtype == SW_BOOL) {
    type.dtype = SW_U8;
    buffer = convert(reorder ? copy(buffer, &type) : buffer, &type, SW_BOOL);
    type.dtype = SW_BOOL;
  } else if (reorder || type.dtype == dtype) {
    buffer = copy(buffer, &type);
  }
  return convert_numbers(buffer, &type, dtype);
}

/* Without `checked`, the elements are of `dtype` already, and none of them is NA. */
static sw_value array_from(const void *data, sw_dtype storage, sw_ints shape, sw_dtype dtype,
                           bool checked) {
  swi_type type;
  SWI_NEED(check_data(&type, data, storage, shape));
  if (!dtype) dtype = swi_default_dtype(sw_dtype_category(storage));
  SWI_NEED(swi_require_dtype("the result", dtype, SWI_ANY));
  if (checked) SWI_NEED(check_all_fit(data, &type, dtype));
  swi_buffer *buffer = import(data, type, dtype);
  type.dtype = dtype;
  return swi_note_no_nan(swi_array_new(&type, move_to(buffer, &type, swi_current.device)));
}

sw_value sw_array(const void *data, sw_dtype dtype, sw_ints shape) {
  return SWI_OP("array", array_from(data, dtype, shape, dtype, false));
}

sw_value sw_array_from(const void *data, sw_dtype storage, sw_ints shape, sw_dtype dtype) {
  return SWI_OP("array", array_from(data, storage, shape, dtype, true));
}

static sw_value bare_from(const void *data, sw_dtype storage, sw_ints shape) {
  swi_type type;
  SWI_NEED(check_data(&type, data, storage, shape));
  if (type.rank == 0)
    return storage == SW_BOOL ? sw_bool(*(const uint8_t *)data)
                              : bare_scalar(storage, swi_scalar_load(storage, data));
  sw_value handle;
  swi_operand *bare = swi_operand_new(SW_KIND_BARE, &type, &handle);
  if (!bare) return handle;
  bare->bare = true;
  bare->buffer = import(data, type, storage);
  return bare->buffer ? handle : swi_poison();
}

sw_value sw_bare(const void *data, sw_dtype storage, sw_ints shape) {
  return SWI_OP("bare", bare_from(data, storage, shape));
}

sw_value swi_constant(const swi_type *type, const void *data) {
  if (type->rank == 0) return swi_scalar_value(type->dtype, swi_scalar_load(type->dtype, data));
  size_t size = swi_byte_size(type);
  swi_buffer *buffer = swi_buffer_new(size);
  if (buffer && size) memcpy(buffer->data, data, size);
  return following(type, buffer);
}

/* Kernels count on 0 or 1, but a caller's bools may be any byte. */
static swi_buffer *with_plain_bools(swi_buffer *buffer, swi_type type) {
  if (!buffer || type.dtype != SW_BOOL) return buffer;
  uint8_t bits = 0;
  for (size_t i = 0; i < buffer->size; i++) bits |= ((const uint8_t *)buffer->data)[i];
  type.dtype = SW_U8;
  return bits <= 1 ? buffer : convert(buffer, &type, SW_BOOL);
}

static sw_value wrap(const void *data, sw_dtype dtype, sw_ints shape, void (*release)(void *),
                     void *owner) {
  swi_type type;
  if (check_data(&type, data, dtype, shape) == SW_OK) {
    if ((uintptr_t)data % sw_dtype_size(dtype) == 0) {
      swi_buffer *buffer =
          swi_buffer_adopt(SWI_HOST, (void *)data, swi_byte_size(&type), false, release, owner);
      return swi_array_new(&type, with_plain_bools(buffer, type));
    }
    swi_record(SW_ERR_ARGUMENT, "the data is not aligned for %s", sw_dtype_name(dtype));
  }
  sw_value poison = swi_poison();
  if (release) release(owner);
  return poison;
}

sw_value sw_wrap(const void *data, sw_dtype dtype, sw_ints shape, void (*release)(void *owner),
                 void *owner) {
  return SWI_OP("wrap", wrap(data, dtype, shape, release, owner));
}

static sw_value to_device(sw_value x, sw_device device) {
  if (!swi_operand_of(x)) return swi_poison();
  SWI_NEED(sw_pin_device(device));
  x = swi_materialize(x);
  if (sw_kind_of(x) != SW_KIND_ARRAY) return x;
  const swi_operand *array = swi_operand_of(x);
  if (swi_same_device(array->buffer->device, device) && swi_names_device(array)) return x;
  return swi_array_new(array->type, move_to(swi_buffer_retain(array->buffer), array->type, device));
}

sw_value sw_to_device(sw_value x, sw_device device) {
  return SWI_OP("to_device", to_device(x, device));
}

/* Data out */

/* A view with the axes in reverse, whose row-major order is column-major order. */
static swi_buffer *reverse_axes(swi_buffer *buffer, swi_type *type) {
  if (!buffer) return NULL;
  const swi_type given = *type;
  int64_t strides[SWI_MAX_RANK], stride = 1;
  for (int axis = 0; axis < given.rank; axis++) {
    int source = given.rank - 1 - axis;
    type->shape[axis] = given.shape[source];
    strides[axis] = buffer->strides ? buffer->strides[source] : stride;
    stride *= given.shape[source];
  }
  swi_buffer *view = swi_buffer_view(buffer, buffer->data, given.rank, strides);
  swi_buffer_release(buffer);
  return view;
}

/* As convert(), where an integer `dtype` must hold every element. */
static swi_buffer *convert_fitting(swi_buffer *buffer, const swi_type *type, sw_dtype dtype) {
  if (!buffer || !swi_dtype_in(dtype, SWI_INTEGERS) || swi_join_dtypes(type->dtype, dtype) == dtype)
    return convert(buffer, type, dtype);
  swi_buffer *compact = swi_buffer_compact(buffer, type);
  swi_buffer_release(buffer);
  if (compact && check_all_fit(compact->data, type, dtype) == SW_OK)
    return convert(compact, type, dtype);
  swi_buffer_release(compact);
  return NULL;
}

static sw_status read_as(sw_value x, sw_dtype dtype, void *out, size_t size, sw_dtype element) {
  const swi_operand *operand = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : swi_array_of(x);
  if (!operand) return swi_failure();
  swi_type type = *operand->type;
  if (dtype) type.dtype = dtype;
  SWI_TRY(swi_type_check(&type));
  if (element && element != type.dtype)
    return swi_refuse("cannot put %s in memory declared to hold %s; sw_read_as() converts",
                      swi_type_name(&type).text, sw_dtype_name(element));
  if (size != swi_byte_size(&type) || (size && !out))
    return swi_refuse("%s takes %zu bytes, not %zu", swi_type_name(&type).text,
                      swi_byte_size(&type), out ? size : 0);
  if (size == 0) return SW_OK;

  swi_buffer *buffer = operand->buffer;
  buffer =
      buffer ? swi_buffer_retain(buffer) : scalar_buffer(operand->type->dtype, operand->scalar);
  buffer = convert_fitting(move_to(buffer, operand->type, SWI_HOST), operand->type, type.dtype);
  if (swi_r_convention() && type.rank > 1) buffer = reverse_axes(buffer, &type);
  if (!buffer) return swi_failure();
  swi_buffer_copy_out(buffer, &type, out);
  swi_buffer_release(buffer);
  return SW_OK;
}

sw_status sw_read_typed(sw_value array, sw_dtype dtype, void *out, size_t size, sw_dtype element) {
  return SWI_READ("read", read_as(array, dtype, out, size, element));
}

sw_status(sw_read)(sw_value array, void *out, size_t size) { return sw_read(array, out, size); }

sw_status(sw_read_as)(sw_value array, sw_dtype dtype, void *out, size_t size) {
  return sw_read_as(array, dtype, out, size);
}

static sw_status item(sw_value x, double *value) {
  if (sw_count(x) < 0) return swi_failure();
  if (sw_count(x) != 1) return swi_refuse("needs one element, not %s", swi_value_name(x).text);
  return read_as(x, SW_F64, value, sizeof *value, SW_F64);
}

double sw_item(sw_value array) {
  double value = NAN;
  return SWI_READ("item", item(array, &value)) == SW_OK ? value : NAN;
}

static sw_status data_of(sw_value x, const void **data) {
  const swi_operand *array = swi_array_of(x);
  if (!array) return swi_failure();
  swi_buffer *buffer = array->buffer;
  if (!swi_is_host(buffer->device))
    return swi_fail(SW_ERR_DEVICE, "the array is on %s, not cpu:0",
                    swi_device_name(buffer->device).text);
  /* A view holds on to its compact copy. */
  swi_buffer *compact =
      buffer->strides ? swi_buffer_compact(buffer, array->type) : swi_buffer_retain(buffer);
  if (!compact) return swi_failure();
  *data = compact->data;
  swi_buffer_release(compact);
  return SW_OK;
}

const void *sw_data(sw_value array) {
  const void *data = NULL;
  return SWI_READ("data", data_of(array, &data)) == SW_OK ? data : NULL;
}
