/* Operands: making their objects, checking them, and asking for their types and devices. */
#include "runtime/array.h"

#include <stdio.h>

#include "backend/pjrt/pjrt.h"
#include "runtime/watch.h"

static void finalize(swi_object *object) {
  swi_operand *operand = (swi_operand *)object;
  swi_buffer_release(operand->buffer);
  swi_trace_release(operand->trace);
}

swi_operand *swi_operand_new(sw_kind kind, const swi_type *type, sw_value *handle) {
  /* A traced value's type belongs to its graph. */
  bool own_type = type->rank > 0 && kind != SW_KIND_TRACED;
  size_t size = sizeof(swi_operand) + (own_type ? sizeof *type : 0);
  swi_operand *operand = swi_object_new(kind, size, finalize, handle);
  if (!operand) return NULL;
  if (swi_current.watch) operand->maker = swi_current.watch->serial;
  operand->type = type->rank ? type : swi_scalar_type(type->dtype);
  if (own_type) {
    swi_type *copy = (swi_type *)(operand + 1);
    *copy = *type;
    operand->type = copy;
  }
  return operand;
}

static sw_value new_array(const swi_type *type, swi_buffer *buffer, uint64_t call) {
  if (!buffer) return swi_poison();
  sw_value handle;
  swi_operand *array = swi_operand_new(SW_KIND_ARRAY, type, &handle);
  if (!array) {
    swi_buffer_release(buffer);
    return handle;
  }
  atomic_init(&array->buffer, buffer);
  array->placed = swi_current.device_pinned || !sw_tracing();
  array->call = swi_current.device_pinned ? 0 : call;
  return handle;
}

sw_value swi_array_new(const swi_type *type, swi_buffer *buffer) {
  return new_array(type, buffer, 0);
}

sw_value swi_following_array(const swi_type *type, swi_buffer *buffer) {
  return new_array(type, buffer, swi_current.call);
}

sw_value swi_abstract_new(const swi_type *type, bool bare) {
  sw_value handle;
  swi_operand *abstract = swi_operand_new(SW_KIND_ABSTRACT, type, &handle);
  if (abstract) abstract->bare = bare;
  return handle;
}

static sw_value abstract(sw_dtype dtype, sw_ints shape, bool bare) {
  swi_type type;
  SWI_NEED(swi_type_init(&type, dtype, shape));
  return swi_abstract_new(&type, bare);
}

sw_value sw_abstract(sw_dtype dtype, sw_ints shape) {
  return SWI_OP("abstract", abstract(dtype, shape, false));
}

sw_value sw_abstract_bare(sw_dtype storage, sw_ints shape) {
  return SWI_OP("abstract_bare", abstract(storage, shape, true));
}

sw_value sw_abstract_of(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  return operand ? swi_abstract_new(operand->type, operand->bare) : swi_poison();
}

const swi_operand *swi_typed_of(sw_value x) {
  const swi_object *object = swi_peek(x);
  sw_kind kind = object ? object->kind : SW_KIND_POISON;
  if (kind < SW_KIND_ARRAY || kind > SW_KIND_ABSTRACT) return swi_object_of(x, SW_KIND_ARRAY);
  const swi_operand *operand = (const swi_operand *)object;
  if (swi_current.watch) swi_watch_operand(x, operand);
  if (kind != SW_KIND_TRACED || swi_trace_is_open(operand->trace)) return operand;
  swi_record(SW_ERR_STALE, "got a traced value after its trace has ended: return it from the "
                           "function rather than storing it");
  return NULL;
}

const swi_operand *swi_operand_of(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  if (!operand) return NULL;
  if (operand->object.kind == SW_KIND_ABSTRACT)
    swi_record(SW_ERR_ARGUMENT, "needs an array, not the abstract value %s",
               swi_value_name(x).text);
  else if (operand->object.kind == SW_KIND_ARRAY && !operand->buffer)
    swi_record(SW_ERR_STALE, "got an array %s that has been donated", swi_value_name(x).text);
  else
    return operand;
  return NULL;
}

const swi_type *swi_type_of(sw_value x) {
  const swi_operand *operand = swi_operand_of(x);
  return operand ? operand->type : NULL;
}

swi_name swi_value_name(sw_value x) {
  sw_kind kind = sw_kind_of(x);
  const swi_operand *operand = (const swi_operand *)swi_peek(x);
  if (kind >= SW_KIND_ARRAY && kind <= SW_KIND_ABSTRACT &&
      (kind != SW_KIND_TRACED || swi_trace_is_open(operand->trace))) {
    const swi_type *type = operand->type;
    return operand->bare ? swi_type_name_as(swi_storage_name(type->dtype), type)
                         : swi_type_name(type);
  }
  swi_name name;
  (void)snprintf(name.text, sizeof name.text, "%s", swi_kind_name(kind));
  return name;
}

sw_dtype sw_dtype_of(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  if (!operand) return SW_NO_DTYPE;
  if (!operand->bare) return operand->type->dtype;
  if (operand->node) return sw_peek_dtype(x);
  swi_record(SW_ERR_ARGUMENT, "the bare value %s has no dtype until a use gives it one",
             swi_value_name(x).text);
  return SW_NO_DTYPE;
}

sw_dtype sw_peek_dtype(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  if (!operand) return SW_NO_DTYPE;
  sw_dtype dtype = operand->type->dtype;
  return operand->bare ? swi_default_dtype(sw_dtype_category(dtype)) : dtype;
}

sw_dtype sw_bare_storage(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  return operand && operand->bare ? operand->type->dtype : SW_NO_DTYPE;
}

sw_ints sw_shape(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  if (operand) return swi_shape_of(operand->type);
  (void)swi_poison();
  return (sw_ints){-1, swi_poison_sizes};
}

int sw_rank(sw_value x) { return sw_shape(x).count; }

int64_t sw_size(sw_value x, int axis) {
  sw_ints shape = sw_shape(x);
  if (shape.count < 0) return -1;
  sw_status status = swi_leave_poison(swi_resolve_axis(axis, shape.count, &axis));
  return status == SW_OK ? shape.items[axis] : -1;
}

int64_t sw_count(sw_value x) {
  const swi_operand *operand = swi_typed_of(x);
  if (operand) return swi_element_count(operand->type);
  (void)swi_poison();
  return -1;
}

sw_status swi_place(swi_placement *placement, const swi_operand *operand) {
  if (operand->object.kind != SW_KIND_ARRAY) return SW_OK;
  sw_device device = operand->buffer->device;
  bool named = swi_names_device(operand);
  if (named && placement->named && !swi_same_device(device, placement->device))
    return swi_fail(SW_ERR_DEVICE, "got arrays on different devices: %s and %s",
                    swi_device_name(placement->device).text, swi_device_name(device).text);
  if (named || !placement->device.platform) *placement = (swi_placement){device, named};
  return SW_OK;
}

const swi_operand *swi_array_of(sw_value x) {
  const swi_operand *operand = swi_operand_of(x);
  if (!operand || operand->object.kind == SW_KIND_ARRAY) return operand;
  if (operand->object.kind == SW_KIND_TRACED)
    swi_record(SW_ERR_ARGUMENT, "the traced value %s has no data or device until the program runs",
               swi_value_name(x).text);
  else
    swi_record(SW_ERR_ARGUMENT, "needs an array, not the bare value %s", swi_value_name(x).text);
  return NULL;
}

static sw_status device_of(sw_value x, sw_device *device) {
  const swi_operand *array = swi_array_of(x);
  if (!array) return swi_failure();
  if (device) *device = array->buffer->device;
  return SW_OK;
}

sw_status sw_device_of(sw_value array, sw_device *device) {
  return SWI_ACT("device_of", device_of(array, device));
}

static sw_status await(sw_value x) {
  const swi_operand *array = swi_array_of(x);
  if (!array) return swi_failure();
  return swi_is_host(array->buffer->device) ? SW_OK : swi_pjrt_await(array->buffer);
}

sw_status sw_await(sw_value array) { return SWI_ACT("await", await(array)); }

swi_buffer *swi_array_spend(sw_value array) {
  swi_operand *operand = (swi_operand *)swi_array_of(array);
  return operand ? atomic_exchange(&operand->buffer, NULL) : NULL;
}
