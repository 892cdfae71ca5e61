/* The services that generated code calls: threads, kernels, products and the cancel hook. */
#include "backend/native/services.h"

#include <stdalign.h>

#include <swage/settings.h>

#include "backend/kernels/loops.h"
#include "backend/kernels/table.h"
#include "backend/native/costs.h"
#include "backend/native/product.h"
#include "backend/strided.h"
#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"

enum { STACK_BYTES = 4096 }; /* work memory up to this size is not allocated */

typedef struct {
  const swi_unit *unit;
  char *own; /* of worker 0; the others' follow */
  int workers;
  atomic_bool stopped; /* why is the calling thread's last error */
} run;

typedef struct {
  swi_frame frame;
  run *run;
  int worker; /* 0 on the calling thread */
} context;

static int stop_unless_ok(const context *c, sw_status status) {
  if (status != SW_OK) atomic_store(&c->run->stopped, true);
  return atomic_load_explicit(&c->run->stopped, memory_order_relaxed);
}

static int poll_cancel(swi_frame *frame) {
  const context *c = (context *)frame;
  frame->fuel = SWI_FUEL;
  bool asks = c->worker == 0 && !atomic_load_explicit(&c->run->stopped, memory_order_relaxed);
  return stop_unless_ok(c, asks ? swi_poll_cancel() : SW_OK);
}

/* The buffers own nothing, and their second reference keeps a kernel from reusing or freeing them.
 */
static sw_status run_kernel(const swi_stmt *stmt, void *const *arrays, swi_buffer *lent,
                            swi_buffer **buffers, const swi_type **types) {
  int n_in = stmt->n_in, count = n_in + stmt->n_out;
  for (int i = 0; i < count; i++) {
    types[i] = i < n_in ? stmt->in[i]->type : stmt->out[i - n_in].type;
    lent[i] =
        (swi_buffer){.references = 2, .device = SWI_HOST, .data = arrays[i], .writable = true};
    buffers[i] = &lent[i];
  }
  sw_status status = swi_kernel_for(stmt->prim)
                         .run(&(swi_kernel_args){stmt->prim, stmt->params, n_in, stmt->n_out, types,
                                                 types + n_in, buffers, buffers + n_in});
  for (int i = n_in; i < count; i++) {
    if (buffers[i] == &lent[i]) continue;
    if (status == SW_OK) swi_buffer_copy_out(buffers[i], types[i], arrays[i]);
    swi_buffer_release(buffers[i]);
  }
  return status;
}

sw_status swi_run_kernel_on(const swi_stmt *stmt, void *const *arrays) {
  swi_buffer few_lent[4], *few_buffers[4];
  const swi_type *few_types[4];
  swi_arena spill = {0};
  int count = stmt->n_in + stmt->n_out;
  swi_buffer *lent = SWI_ROOM(few_lent, count, &spill);
  swi_buffer **buffers = SWI_ROOM(few_buffers, count, &spill);
  const swi_type **types = SWI_ROOM(few_types, count, &spill);
  sw_status status =
      lent && buffers && types ? run_kernel(stmt, arrays, lent, buffers, types) : swi_failure();
  swi_arena_free(&spill);
  return status;
}

static int serve_kernel(swi_frame *frame, int index, void *const *arrays) {
  const context *c = (context *)frame;
  return stop_unless_ok(c, swi_run_kernel_on(c->run->unit->kernels[index], arrays));
}

static int multiply(swi_frame *frame, int number, int64_t limit, const void *a, const void *b,
                    void *c) {
  const context *here = (context *)frame;
  const swi_product_plan *plan = &here->run->unit->products[number];
  sw_status status = swi_run_product(plan, limit, a, b, c);
  return plan->threads && (stop_unless_ok(here, status) || poll_cancel(frame));
}

typedef struct {
  const context *caller;
  int (*task)(swi_frame *, int64_t chunk);
} job;

static void run_chunk(void *data, int64_t chunk, int worker) {
  const job *j = data;
  context c = *j->caller;
  c.worker = worker;
  c.frame.own = c.run->own + (size_t)worker * c.run->unit->private_bytes;
  if (!poll_cancel(&c.frame)) j->task(&c.frame, chunk);
}

/* A helper's chunk may be a long loop, which ends only if the caller goes on asking the hook. */
static void watch_cancel(void *data) {
  context c = *((const job *)data)->caller;
  (void)poll_cancel(&c.frame);
}

static int run_parallel(swi_frame *frame, int64_t chunks, int (*task)(swi_frame *, int64_t)) {
  const context *c = (context *)frame;
  swi_parallel_for_watched(chunks, c->run->workers, run_chunk, watch_cancel, &(job){c, task});
  return stop_unless_ok(c, SW_OK);
}

sw_status swi_run_compiled(const swi_unit *unit, swi_entry *entry, void *const *arrays) {
  int workers = (int)swi_smaller(unit->most_chunks, sw_threads());
  size_t bytes = 0;
  if (__builtin_mul_overflow(unit->private_bytes, (size_t)workers, &bytes) ||
      __builtin_add_overflow(bytes, unit->shared_bytes, &bytes)) {
    swi_out_of_memory(SIZE_MAX);
    return swi_failure();
  }
  alignas(SWI_ALIGNMENT) char on_stack[STACK_BYTES];
  swi_buffer *memory = bytes > STACK_BYTES ? swi_buffer_new(bytes) : NULL;
  if (bytes > STACK_BYTES && !memory) return swi_failure();
  char *work = memory ? memory->data : on_stack;

  run r = {.unit = unit, .own = work + unit->shared_bytes, .workers = workers};
  context c = {.frame = {.arrays = arrays,
                         .shared = work,
                         .fuel = SWI_FUEL,
                         .loops = swi_loops()->of[0],
                         .poll = poll_cancel,
                         .kernel = serve_kernel,
                         .multiply = multiply,
                         .parallel = run_parallel},
               .run = &r};
  bool stopped = entry(&c.frame) != 0;
  swi_buffer_release(memory);
  return stopped ? swi_failure() : SW_OK;
}
