/* The `kernels` back end: an interpreter that runs a plan (plan.c) one kernel at a time, and
 * recurses into branches and loops. It compiles and fuses nothing, so it starts at once, and the
 * other back ends can be tested against it.
 *
 * References move rather than multiply. The last use of a node hands its reference to the
 * kernel, and a loop hands its carry to the body. So an array that nothing else needs has one
 * reference when a kernel gets it, and is updated in place:
 *
 *   while (...) v = dynamic_update_slice(v, e, i)   ==>   v[i] = e, with at most one copy of v
 *
 * Functions here take over the references in `in`, also on failure. They assume that the
 * workspace is as large as the plan's `needs`, so they allocate nothing but arrays. */
#include <assert.h>

#include "backend/backend.h"
#include "backend/kernels/plan.h"
#include "base/context.h"

enum {
  POLL_COST = 1 << 18, /* well under a millisecond of work, and far more than a poll takes */
  SMALL_FRAME = 256
};

/* The memory left for the plans within the one that is running. Slots are NULL while not in use. */
typedef struct {
  swi_buffer **slots, **operands;
  int64_t *until_poll;
} frame;

static sw_status run_plan(const swi_plan *plan, frame f, swi_buffer **in, swi_buffer **out);

static void release_all(int count, swi_buffer **buffers) {
  for (int i = 0; i < count; i++) {
    swi_buffer_release(buffers[i]);
    buffers[i] = NULL;
  }
}

static void move_all(int count, swi_buffer **to, swi_buffer **from) {
  for (int i = 0; i < count; i++) {
    to[i] = from[i];
    from[i] = NULL;
  }
}

static void share_all(int count, swi_buffer **to, swi_buffer *const *from) {
  for (int i = 0; i < count; i++) to[i] = swi_buffer_retain(from[i]);
}

static sw_status spend(frame f, int64_t cost) {
  if ((*f.until_poll -= cost) > 0) return SW_OK;
  *f.until_poll = POLL_COST;
  return swi_poll_cancel();
}

static bool take_truth(swi_buffer *test) {
  bool truth = *(const bool *)test->data;
  swi_buffer_release(test);
  return truth;
}

static sw_status run_if(const swi_step *step, frame f, swi_buffer **in, swi_buffer **out) {
  return run_plan(step->subs[take_truth(in[0]) ? 0 : 1], f, in + 1, out);
}

static sw_status run_while(const swi_step *step, frame f, swi_buffer **in, swi_buffer **out) {
  int n_in = step->args.n_in, n_carry = step->args.n_out;
  swi_buffer **arguments = f.operands;
  f.operands += n_in + 1;
  sw_status status;
  while ((status = spend(f, SWI_STEP_COST)) == SW_OK) {
    share_all(n_in, arguments, in);
    if ((status = run_plan(step->subs[0], f, arguments, arguments)) != SW_OK) break;
    if (!take_truth(arguments[0])) {
      move_all(n_carry, out, in);
      break;
    }
    move_all(n_carry, arguments, in);
    share_all(n_in - n_carry, arguments + n_carry, in + n_carry);
    if ((status = run_plan(step->subs[1], f, arguments, in)) != SW_OK) break;
  }
  release_all(n_in, in);
  return status;
}

/* A copy rather than a view, which the body could not reuse and which would keep all of `x` alive.
 */
static swi_buffer *slice_at(const swi_buffer *x, const swi_type *slice, int64_t position) {
  swi_buffer *copy = swi_buffer_new(swi_byte_size(slice));
  if (!copy) return NULL;
  int64_t width = (int64_t)sw_dtype_size(slice->dtype);
  if (x->strides)
    swi_copy_strided(swi_shape_of(slice), (size_t)width, copy->data, NULL,
                     (const char *)x->data + position * x->strides[0] * width, x->strides + 1);
  else
    swi_copy_bytes(copy->data, (const char *)x->data + (size_t)position * copy->size, copy->size);
  return copy;
}

/* Replaces the carry at the start of `in`, and fills in one slice of each stack in `out`. */
static sw_status scan_once(const swi_step *step, frame f, int64_t position, swi_buffer **in,
                           swi_buffer **out) {
  const swi_kernel_args *args = &step->args;
  const swi_graph *body = step->subs[0]->graph;
  int n_carry = args->params->scan.n_carry, n_captures = args->params->scan.n_captures;
  int captures = args->n_in - n_captures;
  swi_buffer **arguments = f.operands, **results = arguments + args->n_in;
  f.operands = results + args->n_out;

  for (int i = n_carry; i < captures; i++) {
    arguments[i] = slice_at(in[i], body->inputs.items[i]->type, position);
    if (arguments[i]) continue;
    release_all(i - n_carry, arguments + n_carry);
    return swi_failure();
  }
  move_all(n_carry, arguments, in);
  share_all(n_captures, arguments + captures, in + captures);
  SWI_TRY(run_plan(step->subs[0], f, arguments, results));
  move_all(n_carry, in, results);
  for (int i = n_carry; i < args->n_out; i++) {
    const swi_type *type = body->outputs.items[i]->type;
    swi_buffer_copy_out(results[i], type,
                        (char *)out[i]->data + (size_t)position * swi_byte_size(type));
    swi_buffer_release(results[i]);
  }
  return spend(f, SWI_STEP_COST + step->cost / args->params->scan.steps);
}

static sw_status run_scan(const swi_step *step, frame f, swi_buffer **in, swi_buffer **out) {
  const swi_kernel_args *args = &step->args;
  int n_carry = args->params->scan.n_carry, made = n_carry;
  int64_t steps = args->params->scan.steps;
  while (made < args->n_out && (out[made] = swi_buffer_new(swi_byte_size(args->out_types[made]))))
    made++;
  sw_status status = made == args->n_out ? SW_OK : swi_failure();
  for (int64_t i = 0; i < steps && status == SW_OK; i++)
    status = scan_once(step, f, args->params->scan.reverse ? steps - 1 - i : i, in, out);
  if (status == SW_OK)
    move_all(n_carry, out, in);
  else
    release_all(made - n_carry, out + n_carry);
  release_all(args->n_in, in);
  return status;
}

static sw_status run_step(const swi_step *step, frame f, swi_buffer **in, swi_buffer **out) {
  swi_kernel_args args = step->args;
  switch (args.prim) {
  case SWI_IF: return run_if(step, f, in, out);
  case SWI_WHILE: return run_while(step, f, in, out);
  case SWI_SCAN: return run_scan(step, f, in, out);
  default:
    args.in = in;
    args.out = out;
    return swi_kernel_apply(step->kernel, &args);
  }
}

static swi_buffer *peek(swi_buffer **slots, const swi_use *use) {
  return use->literal ? use->literal : slots[use->slot];
}

static swi_buffer *take(swi_buffer **slots, const swi_use *use) {
  if (!use->last) return swi_buffer_retain(peek(slots, use));
  swi_buffer *buffer = slots[use->slot];
  slots[use->slot] = NULL;
  return buffer;
}

static void put(swi_buffer **slots, int slot, swi_buffer *buffer) {
  if (slot == SWI_UNUSED)
    swi_buffer_release(buffer);
  else
    slots[slot] = buffer;
}

/* The short way through a small elementwise step, which counts no references that it need not.
 * False if an operand is a view. */
static bool run_loop(const swi_step *step, swi_buffer **slots, sw_status *status) {
  const void *data[3] = {0};
  const swi_use *uses = step->uses, *reused = NULL;
  int n_in = step->args.n_in;
  for (int i = 0; i < n_in; i++) {
    swi_buffer *operand = peek(slots, &uses[i]);
    if (operand->strides) return false;
    data[i] = operand->data;
    if (uses[i].reusable && swi_buffer_is_unique(operand)) reused = &uses[i];
  }
  swi_buffer *result = reused ? take(slots, reused) : swi_buffer_new(step->size);
  if (!result) {
    *status = swi_failure();
    return true;
  }
  step->loop(step->count, result->data, data[0], data[1], data[2]);
  for (int i = 0; i < n_in; i++)
    if (uses[i].last && &uses[i] != reused) swi_buffer_release(take(slots, &uses[i]));
  put(slots, step->results[0], result);
  return true;
}

/* The same for a small step that rearranges its operand. */
static bool run_copy(const swi_step *step, swi_buffer **slots, sw_status *status) {
  const swi_use *use = step->uses;
  const swi_buffer *operand = peek(slots, use);
  if (operand->strides) return false;
  swi_buffer *result = step->keeps_order ? take(slots, use) : swi_buffer_new(step->size);
  if (!result) {
    *status = swi_failure();
    return true;
  }
  if (!step->keeps_order) {
    swi_copy_from(step->count, step->width, result->data, operand->data, step->offsets);
    if (use->last) swi_buffer_release(take(slots, use));
  }
  put(slots, step->results[0], result);
  return true;
}

/* Writes to `out` only on success, and only after it has read `in`. */
static sw_status run_plan(const swi_plan *plan, frame f, swi_buffer **in, swi_buffer **out) {
  const swi_graph *graph = plan->graph;
  swi_buffer **slots = f.slots, **operands = f.operands;
  f.slots += graph->n_nodes;
  for (int i = 0; i < graph->inputs.count; i++) put(slots, plan->inputs[i], in[i]);

  sw_status status = SW_OK;
  for (int at = 0; at < graph->stmts.count && status == SW_OK; at++) {
    const swi_step *step = &plan->steps[at];
    if ((status = spend(f, step->cost)) != SW_OK) break;
    if (step->loop && run_loop(step, slots, &status)) continue;
    if (step->offsets && run_copy(step, slots, &status)) continue;
    swi_buffer **results = operands + step->args.n_in;
    f.operands = results + step->args.n_out;
    for (int i = 0; i < step->args.n_in; i++) operands[i] = take(slots, &step->uses[i]);
    if ((status = run_step(step, f, operands, results)) != SW_OK) {
      if (!step->subs[0]) swi_locate_error(graph->stmts.items[at]->location);
      break;
    }
    for (int i = 0; i < step->args.n_out; i++) put(slots, step->results[i], results[i]);
  }
  if (status != SW_OK) {
    release_all(graph->n_nodes, slots);
    return status;
  }
  for (int i = 0; i < graph->outputs.count; i++) out[i] = take(slots, &plan->outputs[i]);
  return SW_OK;
}

/* The memory of a whole run, which is on the stack if it is small. */
typedef struct {
  frame frame;
  int64_t until_poll;
  swi_buffer *small[SMALL_FRAME];
} workspace;

static bool open_workspace(workspace *w, swi_needs needs) {
  size_t count = needs.slots + needs.operands;
  swi_buffer **slots = count <= SMALL_FRAME ? memset(w->small, 0, needs.slots * sizeof *slots)
                                            : swi_calloc(count, sizeof *slots);
  w->until_poll = POLL_COST;
  w->frame = (frame){slots, slots ? slots + needs.slots : NULL, &w->until_poll};
  return slots != NULL;
}

static void close_workspace(workspace *w) {
  if (w->frame.slots != w->small) swi_free(w->frame.slots);
}

sw_status swi_run_control(const swi_kernel_args *args) {
  assert(swi_has_trait(args->prim, SWI_TRAIT_NESTS));
  swi_plans plans = {0};
  swi_step step = {.args = *args};
  swi_needs needs = {0};
  workspace w;
  sw_status status;
  if (swi_plan_subgraphs(&plans, &step, &needs) == SW_OK && open_workspace(&w, needs)) {
    status = run_step(&step, w.frame, args->in, args->out);
    close_workspace(&w);
  } else {
    status = swi_failure();
    release_all(args->n_in, args->in);
  }
  swi_plans_free(&plans);
  return status;
}

typedef struct {
  swi_program program;
  swi_graph *graph;
  swi_plans plans;
  const swi_plan *plan;
} walker;

/* A program does all of its work before it returns, and leaves none to whoever reads a view. */
static sw_status compact_outputs(const swi_graph *graph, swi_buffer **out) {
  for (int i = 0; i < graph->outputs.count; i++) {
    if (!out[i]->strides) continue;
    swi_buffer *view = out[i];
    out[i] = swi_buffer_compact(view, graph->outputs.items[i]->type);
    swi_buffer_release(view);
    if (out[i]) continue;
    release_all(graph->outputs.count, out);
    return swi_failure();
  }
  return SW_OK;
}

static sw_status run_walker(const swi_program *program, swi_buffer **in, swi_buffer **out) {
  const walker *self = (const walker *)program;
  workspace w;
  if (!open_workspace(&w, self->plan->needs)) {
    release_all(self->graph->inputs.count, in);
    return swi_failure();
  }
  sw_status status = run_plan(self->plan, w.frame, in, out);
  close_workspace(&w);
  return status == SW_OK ? compact_outputs(self->graph, out) : status;
}

static void destroy_walker(swi_program *program) {
  walker *self = (walker *)program;
  swi_plans_free(&self->plans);
  swi_graph_release(self->graph);
  swi_free(self);
}

swi_program *swi_kernels_compile(swi_graph *graph, const swi_target *target) {
  if (!swi_is_host(target->device)) {
    swi_record(SW_ERR_DEVICE, "the `kernels` back end runs only on cpu:0, not on %s",
               swi_device_name(target->device).text);
    return NULL;
  }
  walker *self = swi_calloc(1, sizeof *self);
  if (!self) return NULL;
  self->program = (swi_program){.run = run_walker, .destroy = destroy_walker};
  self->graph = swi_graph_retain(graph);
  self->plan = swi_plan_graph(&self->plans, graph);
  if (self->plan) return &self->program;
  destroy_walker(&self->program);
  return NULL;
}
