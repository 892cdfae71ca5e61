/* Checking the arguments of array functions. */
#include "ops/arguments.h"

#include <string.h>

#include <swage/graph.h>

#include "base/context.h"

const swi_type *swi_take(sw_value *x, unsigned allowed) {
  if (sw_kind_of(*x) == SW_KIND_ARRAY && !sw_tracing() &&
      sw_device_of(*x, &swi_current.device) != SW_OK)
    return NULL;
  *x = swi_materialize(*x);
  const swi_type *type = swi_type_of(*x);
  return type && swi_require_dtype("`x`", type->dtype, allowed) == SW_OK ? type : NULL;
}

sw_status swi_take_list(sw_value list, swi_values *operands) {
  const swi_list *items = swi_object_of(list, SW_KIND_LIST);
  if (!items) return swi_failure();
  if (items->count == 0) return swi_refuse("at least one array is needed");
  *operands = (swi_values){items->count, swi_new_values(items->count)};
  if (!operands->items) return swi_failure();
  memcpy(operands->items, items->items, (size_t)items->count * sizeof(sw_value));
  return SW_OK;
}

sw_value swi_list_like(sw_value like, const sw_value *items) {
  const swi_list *list = swi_object_of(like, SW_KIND_LIST);
  return list ? sw_list(list->count, items, list->names) : swi_poison();
}

bool swi_is_omitted(sw_value argument) {
  return argument.id == 0 || sw_kind_of(argument) == SW_KIND_NULL;
}

sw_status swi_require_flags(unsigned flags, unsigned allowed) {
  if (!(flags & ~allowed)) return SW_OK;
  return swi_refuse("flags 0x%x do not apply to this function", flags & ~allowed);
}

sw_status swi_require_rank(const char *what, sw_value x, int rank) {
  const swi_type *type = swi_type_of(x);
  if (!type) return swi_failure();
  if (type->rank == rank) return SW_OK;
  if (rank == 0) return swi_refuse("%s must be a scalar, not %s", what, swi_value_name(x).text);
  return swi_refuse("%s must have %d %s, not be %s", what, rank, rank == 1 ? "axis" : "axes",
                    swi_value_name(x).text);
}

sw_status swi_require_per_axis(const char *what, sw_ints list, int rank) {
  if (list.count == rank && (rank == 0 || list.items)) return SW_OK;
  return swi_refuse("%s must have one entry per axis, that is %d, not be %s", what, rank,
                    swi_shape_name(list).text);
}

const void *swi_known_elements(const char *what, sw_value x) {
  const swi_type *type = swi_type_of(x);
  if (!type) return NULL;
  if (sw_kind_of(x) == SW_KIND_TRACED) {
    swi_record(SW_ERR_ARGUMENT, "%s must be known while tracing, not a traced %s", what,
               swi_value_name(x).text);
    return NULL;
  }
  return sw_data(swi_array_new(type, swi_buffer_on(x, SWI_HOST)));
}

double swi_element_at(const void *elements, sw_dtype dtype, int64_t position) {
  switch (dtype) {
  case SW_F64: return ((const double *)elements)[position];
  case SW_I32: return ((const int32_t *)elements)[position];
  default: {
    const char *element = (const char *)elements + (size_t)position * sw_dtype_size(dtype);
    return swi_scalar_to_double(swi_scalar_load(dtype, element), dtype);
  }
  }
}
