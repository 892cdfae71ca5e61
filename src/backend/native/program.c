/* The native back end: turns a graph into the loop form, and runs that on buffers. */
#include "backend/native/costs.h"
#include "backend/native/emit/emit.h"
#include "backend/native/native.h"
#include "backend/native/passes.h"
#include "backend/native/tiers.h"
#include "backend/strided.h"
#include "base/error.h"

static void lower(swi_unit *unit, void *graph) { swi_compile_to_loops(unit, graph); }

sw_status swi_native_standalone(const swi_graph *graph, swi_text *code, size_t *work_bytes) {
  swi_unit unit = {.standalone = true};
  sw_status status = swi_unit_try(&unit, lower, (void *)graph);
  if (status == SW_OK) status = swi_emit_c(&unit, code);
  *work_bytes = unit.shared_bytes;
  swi_unit_free(&unit);
  return status;
}

typedef struct {
  swi_program base;
  swi_graph *graph;
  swi_tiers *tiers;
  const int *aliases;   /* per input, the output that starts as it, or -1; NULL for none */
  size_t donated_bytes; /* of those inputs */
  bool restarts;        /* there are none, or a run could outlast a compilation */
} program;

typedef struct {
  const program *program;
  swi_buffer **in, **out;
} call;

static int alias_of(const program *p, int input) { return p->aliases ? p->aliases[input] : -1; }

static size_t input_bytes(const program *p, int input) {
  return swi_byte_size(p->graph->inputs.items[input]->type);
}

static sw_status make_outputs(const call *c, bool in_place) {
  const swi_graph *graph = c->program->graph;
  for (int i = 0; in_place && i < graph->inputs.count; i++)
    if (alias_of(c->program, i) >= 0 && swi_buffer_is_unique(c->in[i]))
      c->out[alias_of(c->program, i)] = swi_buffer_retain(c->in[i]);
  for (int i = 0; i < graph->outputs.count; i++) {
    if (!c->out[i]) c->out[i] = swi_buffer_new(swi_byte_size(graph->outputs.items[i]->type));
    if (!c->out[i]) return swi_failure();
  }
  return SW_OK;
}

static void start_outputs(void *data) {
  const call *c = data;
  for (int i = 0; i < c->program->graph->inputs.count; i++) {
    int output = alias_of(c->program, i);
    if (output >= 0 && c->out[output] != c->in[i])
      swi_copy_bytes(c->out[output]->data, c->in[i]->data, input_bytes(c->program, i));
  }
}

/* A run that overwrites its inputs cannot start again in compiled code. So a long one works on a
 * copy of them, or if that would take much memory, waits for the compiler. */
static sw_status run_on(call *c, void **arrays) {
  const program *p = c->program;
  int n_in = p->graph->inputs.count, n_out = p->graph->outputs.count;
  bool restarts = swi_may_move(p->tiers) && p->restarts;
  if (restarts && p->donated_bytes > SWI_LARGEST_SPARE_COPY) {
    SWI_TRY(swi_await_compiled(p->tiers));
    restarts = false;
  }
  SWI_TRY(make_outputs(c, !restarts));
  start_outputs(c);
  for (int i = 0; i < n_in + n_out; i++) arrays[i] = (i < n_in ? c->in[i] : c->out[i - n_in])->data;
  return swi_run_tiers(p->tiers, arrays, restarts ? start_outputs : NULL, c);
}

static sw_status run_program(const swi_program *base, swi_buffer **in, swi_buffer **out) {
  const program *p = (const program *)base;
  int n_in = p->graph->inputs.count, n_out = p->graph->outputs.count;
  for (int i = 0; i < n_out; i++) out[i] = NULL;
  swi_arena spill = {0};
  void *few[32];
  void **arrays = SWI_ROOM(few, n_in + n_out, &spill);
  sw_status status = arrays ? run_on(&(call){p, in, out}, arrays) : swi_failure();
  swi_arena_free(&spill);
  for (int i = 0; i < n_in; i++) swi_buffer_release(in[i]);
  for (int i = 0; i < n_out && status != SW_OK; i++) swi_buffer_release(out[i]);
  return status;
}

static void start_no_outputs(void *data) { (void)data; }

static sw_status run_in(const swi_program *base, void **arrays) {
  return swi_run_tiers(((const program *)base)->tiers, arrays, start_no_outputs, NULL);
}

static sw_status describe_program(const swi_program *base, swi_description *description) {
  return swi_describe_tiers(((const program *)base)->tiers, description);
}

static void destroy_program(swi_program *base) {
  program *p = (program *)base;
  if (p->tiers) swi_tiers_free(p->tiers);
  swi_free(p->tiers);
  swi_graph_release(p->graph);
  swi_free(p);
}

static sw_status build(program *p, const swi_target *target) {
  p->tiers = swi_calloc(1, sizeof *p->tiers);
  const swi_unit *unit = p->tiers ? swi_start_tiers(p->tiers, p->graph, target) : NULL;
  if (!unit) return swi_failure();
  p->aliases = unit->aliases;
  for (int i = 0; i < p->graph->inputs.count; i++)
    p->donated_bytes += alias_of(p, i) >= 0 ? input_bytes(p, i) : 0;
  if (!p->aliases) p->base.run_in = run_in;
  p->restarts = p->donated_bytes == 0 || swi_longest_run(unit) > (double)swi_compile_time(unit);
  return SW_OK;
}

swi_program *swi_native_compile(swi_graph *graph, const swi_target *target) {
  if (!swi_is_host(target->device)) {
    swi_record(SW_ERR_DEVICE, "the native back end runs only on cpu:0, not on %s",
               swi_device_name(target->device).text);
    return NULL;
  }
  program *p = swi_calloc(1, sizeof *p);
  if (!p) return NULL;
  p->base =
      (swi_program){.run = run_program, .describe = describe_program, .destroy = destroy_program};
  p->graph = swi_graph_retain(graph);
  if (build(p, target) == SW_OK) return &p->base;
  destroy_program(&p->base);
  return NULL;
}
