/* Choosing the back end for `auto`. Off the host it is XLA. On it, `native` saves two things over
 * kernels: the cost of each statement, which matters in loops and on scalars, and the memory
 * traffic of temporaries, which fusion removes. It starts in its interpreter, so the price is only
 * the time to lower the graph. Native's cost model weighs the two.
 *
 *   tanh(x * 2)                       native: one pass over memory in place of two
 *   a scan of scalar steps            native: far less work per step
 *   a product of large matrices       kernels: both would call the same routine
 *   1,000 operations on 10 elements   kernels: lowering would take longer than many runs
 *
 * It assumes a simplified graph, since dead statements would count. */
#include "backend/choose.h"

#include "backend/native/native.h"

sw_backend swi_choose_backend(const swi_graph *graph, sw_device device, bool once,
                              const char **reason) {
  if (swi_is_host(device)) return swi_native_pays(graph, once, reason) ? SW_NATIVE : SW_KERNELS;
  *reason = "only XLA reaches this device";
  return SW_PJRT;
}
