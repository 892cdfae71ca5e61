/* Moving elements between arrays and host memory. */
#include "io/host.h"

#include <swage/settings.h>

swi_buffer *swi_host_elements(sw_value x, const swi_type **type) {
  if (!swi_object_of(x, SW_KIND_ARRAY)) return NULL;
  *type = swi_type_of(x);
  return *type ? swi_buffer_on(x, SWI_HOST) : NULL;
}

sw_value swi_array_from_host(const swi_type *type, swi_buffer *elements) {
  return sw_to_device(swi_array_new(type, elements), sw_default_device());
}
