/* Picks a back end by the device, by whether generated C would pay, and by what is installed. */
#include "backend/choose.h"

#include <stdio.h>

#include "backend/native/native.h"

static sw_backend choose(const swi_graph *graph, sw_device device, const char **reason) {
  if (!swi_is_host(device)) {
    *reason = "only XLA reaches this device";
    return SW_PJRT;
  }
  if (!swi_native_pays(graph, reason)) return SW_KERNELS;
  if (swi_native_compiler()) return SW_NATIVE;
  *reason = "generated C would be faster, but there is no C compiler";
  return SW_KERNELS;
}

sw_backend swi_choose_backend(const swi_graph *graph, sw_device device, char *reason, size_t size) {
  const char *why = NULL;
  sw_backend backend = choose(graph, device, &why);
  snprintf(reason, size, "%s", why);
  return backend;
}
