/* Finds the addresses of an executable's constants once, so that runs need only add their own. */
#include "compile/direct.h"

sw_status swi_direct_init(swi_direct *direct, sw_value executable) {
  *direct = (swi_direct){0};
  const swi_executable *e = swi_object_of(executable, SW_KIND_EXECUTABLE);
  if (!e) return swi_failure();
  if (!e->program->run_in) return SW_OK;
  const swi_closed *closed = swi_closed_of(e->closed);
  const swi_graph *graph = closed->graph;
  int n_in = swi_own_inputs(graph), first_out = graph->inputs.count, n_out = graph->outputs.count;
  void **arrays = swi_scratch((size_t)first_out + (size_t)n_out + 1, sizeof *arrays);
  if (!arrays) return swi_failure();
  for (int i = n_in; i < first_out; i++) {
    const swi_buffer *constant = swi_array_of(closed->captures[i - n_in])->buffer;
    arrays[i] = constant->data;
  }
  *direct = (swi_direct){e->program, arrays, n_in, first_out, n_out};
  return SW_OK;
}
