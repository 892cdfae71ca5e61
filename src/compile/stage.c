/* Staging: running eager work as one program. The work is traced, compiled and run once, so that
 * it gets what a kernel at a time cannot give: dead code is removed, temporaries are freed at
 * their last use, and a primitive that the device lacks is decomposed.
 *
 *   swi_stage(body)   outside a trace   ==>   run(compile(trace(body)))
 *                     inside one        ==>   body()
 *
 * So `body` takes its operands by closing over them, and must not read their elements. */
#include "compile/compile.h"

static sw_status run_staged(int n_out, swi_body body, void *context, sw_value *out) {
  sw_value graph = swi_trace_flat(0, NULL, n_out, body, context);
  return swi_evaluate_graph(graph, &(sw_compile_options){0}, SWI_FOR_ONE_RUN, out);
}

static sw_status record(int n_out, swi_body body, void *context, sw_value *out) {
  body(context, NULL, out);
  for (int i = 0; i < n_out; i++) SWI_TRY(sw_check(out[i]));
  return SW_OK;
}

sw_status swi_stage(int n_out, swi_body body, void *context, sw_value *out) {
  sw_scope scope = sw_open();
  sw_status status = (sw_tracing() ? record : run_staged)(n_out, body, context, out);
  if (status != SW_OK) swi_poison_all(n_out, out);
  swi_close_with_all(scope, n_out, out);
  return status;
}
