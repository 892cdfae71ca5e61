/* The services that both tiers call: threads, kernels, products and the cancel hook. */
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
#include "base/system/clock.h"

enum { STACK_BYTES = 32768 }; /* work memory up to this size is not allocated */

typedef struct {
  const swi_unit *unit;
  char *own; /* of worker 0; the others' follow */
  size_t private_bytes;
  int workers;
  swi_watch *watch;
  int64_t effects;     /* that the run has come to */
  atomic_bool stopped; /* by the watch, or else why is the calling thread's last error */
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
  if (stop_unless_ok(c, SW_OK)) return 1;
  if (c->worker != 0) return 0;
  if (stop_unless_ok(c, swi_poll_cancel())) return 1;
  swi_watch *watch = c->run->watch;
  watch->ended = watch->ends && watch->ends(watch);
  if (watch->ended) atomic_store(&c->run->stopped, true);
  return watch->ended;
}

/* Reads the clock only for a watch that will look at the time. */
static int64_t watched_time(const context *c) {
  return c->run->watch->ends ? swi_nanoseconds() : 0;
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

static sw_status run_kernel_on(const swi_stmt *stmt, void *const *arrays) {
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

static int serve_kernel(swi_frame *frame, int number, void *const *arrays) {
  const context *c = (context *)frame;
  const swi_stmt *stmt = c->run->unit->kernels[number];
  swi_watch *watch = c->run->watch;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT)) {
    assert(stmt->n_out == 0);
    if (++c->run->effects <= watch->effects) return 0;
    watch->effects++;
  }
  int64_t start = watched_time(c);
  sw_status status = run_kernel_on(stmt, arrays);
  watch->library_time += watched_time(c) - start;
  return stop_unless_ok(c, status);
}

static int multiply(swi_frame *frame, int number, int64_t limit, const void *a, const void *b,
                    void *c) {
  const context *here = (context *)frame;
  const swi_product_plan *plan = &here->run->unit->products[number];
  if (!plan->threads) return swi_run_product(plan, limit, a, b, c) != SW_OK;
  int64_t start = watched_time(here);
  sw_status status = swi_run_product(plan, limit, a, b, c);
  here->run->watch->library_time += watched_time(here) - start;
  return stop_unless_ok(here, status) || poll_cancel(frame);
}

typedef struct {
  const context *caller;
  int (*task)(swi_frame *, int64_t chunk);
} job;

static void run_chunk(void *data, int64_t chunk, int worker) {
  const job *j = data;
  context c = *j->caller;
  c.worker = worker;
  c.frame.own = c.run->own + (size_t)worker * c.run->private_bytes;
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

sw_status swi_run_code(const swi_code *code, void *const *arrays, swi_watch *watch) {
  const swi_unit *unit = code->unit;
  int workers = unit->most_chunks > 1 ? (int)swi_smaller(unit->most_chunks, sw_threads()) : 1;
  size_t bytes = 0;
  if (__builtin_mul_overflow(code->private_bytes, (size_t)workers, &bytes) ||
      __builtin_add_overflow(bytes, unit->shared_bytes, &bytes)) {
    swi_out_of_memory(SIZE_MAX);
    return swi_failure();
  }
  alignas(SWI_ALIGNMENT) char on_stack[STACK_BYTES];
  swi_buffer *memory = bytes > STACK_BYTES ? swi_buffer_new(bytes) : NULL;
  if (bytes > STACK_BYTES && !memory) return swi_failure();
  char *work = memory ? memory->data : on_stack;
#ifdef SWI_VERIFY_GRAPHS
  memset(work, 0xFF, bytes); /* so that what is read before it is stored shows as NaN */
#endif

  run r = {.unit = unit,
           .own = work + unit->shared_bytes,
           .private_bytes = code->private_bytes,
           .workers = workers,
           .watch = watch};
  context c = {.frame = {.arrays = arrays,
                         .shared = work,
                         .own = r.own,
                         .fuel = SWI_FUEL,
                         .bytecode = code->bytecode,
                         .loops = swi_loops()->of[0],
                         .poll = poll_cancel,
                         .kernel = serve_kernel,
                         .multiply = multiply,
                         .parallel = run_parallel},
               .run = &r};
  bool stopped = code->entry(&c.frame) != 0;
  swi_buffer_release(memory);
  return stopped && !watch->ended ? swi_failure() : SW_OK;
}
