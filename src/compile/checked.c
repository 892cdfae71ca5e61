/* Run-time errors for back ends that cannot stop. transform/checks.h rewrites a graph to give
 * its first failed check as one more output. This wraps the compiled program, so that callers
 * see the original outputs or an error, as they do from `kernels`:
 *
 *   (y, failure = [0, ...])      ==>   y
 *   (y, failure = [2, 7, ...])   ==>   the message of check number 2, with the value 7 */
#include "compile/checked.h"

#include <assert.h>
#include <stdalign.h>

#include "backend/pjrt/pjrt.h"
#include "base/error.h"
#include "ir/failure.h"

sw_status swi_read_failure(const swi_checks *checks, const double *failure) {
  int number = (int)failure[0];
  assert(number >= 0 && number <= checks->count);
  if (!number) return SW_OK;
  const swi_stmt *check = checks->items[number - 1];
  sw_status status = swi_fail_check(check->params, check->n_in - 1, failure + 1);
  swi_locate_error(check->location);
  return status;
}

typedef struct {
  swi_program base;
  swi_program *inner;
  swi_graph *graph; /* as it was given, for the checks' messages */
  swi_checks checks;
} checked_program;

/* On a GPU this waits for the program. */
static sw_status take_failure(const checked_program *p, swi_buffer *failure) {
  static const swi_type type = {SW_F64, 1, {SWI_FAILURE_SIZE}};
  swi_buffer *on_host = swi_is_host(failure->device) ? swi_buffer_retain(failure)
                                                     : swi_pjrt_transfer(failure, &type, SWI_HOST);
  sw_status status = on_host ? swi_read_failure(&p->checks, on_host->data) : swi_failure();
  swi_buffer_release(on_host);
  swi_buffer_release(failure);
  return status;
}

static sw_status run(const swi_program *base, swi_buffer **in, swi_buffer **out) {
  const checked_program *p = (const checked_program *)base;
  int n_out = p->graph->outputs.count;
  swi_arena spill = {0};
  swi_buffer *few[32];
  swi_buffer **results = SWI_ROOM(few, n_out + 1, &spill);
  for (int i = 0; !results && i < p->graph->inputs.count; i++) swi_buffer_release(in[i]);
  sw_status status = results ? p->inner->run(p->inner, in, results) : swi_failure();
  if (status == SW_OK) {
    status = take_failure(p, results[n_out]);
    for (int i = 0; i < n_out; i++) {
      out[i] = status == SW_OK ? results[i] : NULL;
      if (status != SW_OK) swi_buffer_release(results[i]);
    }
  }
  swi_arena_free(&spill);
  return status;
}

static sw_status run_in(const swi_program *base, void **arrays) {
  const checked_program *p = (const checked_program *)base;
  alignas(SWI_ALIGNMENT) double failure[SWI_FAILURE_SIZE];
  void **place = &arrays[p->graph->inputs.count + p->graph->outputs.count];
  *place = failure;
  sw_status status = p->inner->run_in(p->inner, arrays);
  *place = NULL;
  return status == SW_OK ? swi_read_failure(&p->checks, failure) : status;
}

static sw_status describe(const swi_program *base, swi_description *description) {
  const swi_program *inner = ((const checked_program *)base)->inner;
  return inner->describe(inner, description);
}

static void destroy(swi_program *base) {
  checked_program *p = (checked_program *)base;
  if (p->inner) p->inner->destroy(p->inner);
  swi_graph_release(p->graph);
  swi_free(p->checks.items);
  swi_free(p);
}

swi_program *swi_compile_checked(swi_backend_entry *compile, swi_graph *graph,
                                 const swi_target *target) {
  if (!swi_has_checks(graph)) return compile(graph, target);
  checked_program *p = swi_calloc(1, sizeof *p);
  if (!p) return NULL;
  p->graph = swi_graph_retain(graph);
  swi_graph *threaded = swi_thread_checks(graph, &p->checks);
  p->inner = threaded ? compile(threaded, target) : NULL;
  swi_graph_release(threaded);
  if (!p->inner) {
    destroy(&p->base);
    return NULL;
  }
  p->base = (swi_program){.run = run, .destroy = destroy, .describe = describe};
  if (p->inner->run_in) p->base.run_in = run_in;
  return &p->base;
}
