/* Choosing the back end for `auto`. Off the host it is XLA. On it, is the graph worth the wait
 * for a C compiler? Generated C saves two things over kernels: the interpreter's cost per
 * statement, which matters in long loops, and the memory traffic of temporaries, which fusion
 * removes. Native's cost model estimates both.
 *
 *   tanh(x * 2), 100 elements       kernels: it is over before a compiler could start
 *   tanh(x * 2), 10^6 elements      native: one pass over memory in place of two
 *   a scan of 10^4 scalar steps     native: no dispatch per step
 *   a product of large matrices     kernels: both would call the same routine
 *
 * It assumes a simplified graph, since dead statements would count. */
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
