/* The native back end: translates a graph to C, loads it compiled, and runs it on buffers. */
#include <dlfcn.h>

#include "backend/native/cache.h"
#include "backend/native/emit/emit.h"
#include "backend/native/native.h"
#include "backend/native/passes.h"
#include "backend/native/services.h"
#include "backend/strided.h"
#include "base/error.h"

typedef struct {
  const swi_graph *graph;
  swi_text *source;
} translation;

static void translate(swi_unit *unit, void *context) {
  const translation *t = context;
  swi_compile_to_loops(unit, t->graph);
  swi_emit_c(unit, t->source);
  if (t->source->failed) swi_unit_abandon(unit);
}

sw_status swi_native_standalone(const swi_graph *graph, swi_text *code, size_t *work_bytes) {
  swi_unit unit = {.standalone = true};
  sw_status status = swi_unit_try(&unit, translate, &(translation){graph, code});
  *work_bytes = unit.shared_bytes;
  swi_unit_free(&unit);
  return status;
}

typedef struct {
  swi_program base;
  swi_graph *graph;
  swi_text source;
  swi_unit unit; /* its aliases name the outputs that start as an input */
  void *library;
  swi_entry *entry;
} program;

static sw_status make_outputs(const program *p, swi_buffer **in, swi_buffer **out) {
  const swi_graph *graph = p->graph;
  const int *aliases = p->unit.aliases;
  for (int i = 0; aliases && i < graph->inputs.count; i++) {
    if (aliases[i] < 0) continue;
    size_t size = swi_byte_size(graph->inputs.items[i]->type);
    swi_buffer *start =
        swi_buffer_is_unique(in[i]) ? swi_buffer_retain(in[i]) : swi_buffer_new(size);
    if (!start) return swi_failure();
    if (start != in[i]) swi_copy_bytes(start->data, in[i]->data, size);
    out[aliases[i]] = start;
  }
  for (int i = 0; i < graph->outputs.count; i++) {
    if (!out[i]) out[i] = swi_buffer_new(swi_byte_size(graph->outputs.items[i]->type));
    if (!out[i]) return swi_failure();
  }
  return SW_OK;
}

static sw_status run_program(const swi_program *base, swi_buffer **in, swi_buffer **out) {
  const program *p = (const program *)base;
  int n_in = p->graph->inputs.count, n_out = p->graph->outputs.count;
  for (int i = 0; i < n_out; i++) out[i] = NULL;
  void *few[32];
  void **arrays = n_in + n_out <= SWI_COUNT_OF(few)
                      ? few
                      : swi_calloc((size_t)n_in + (size_t)n_out, sizeof(void *));
  sw_status status = arrays ? make_outputs(p, in, out) : swi_failure();
  if (status == SW_OK) {
    for (int i = 0; i < n_in + n_out; i++) arrays[i] = (i < n_in ? in[i] : out[i - n_in])->data;
    status = swi_run_compiled(&p->unit, p->entry, arrays);
  }
  if (arrays != few) swi_free(arrays);
  for (int i = 0; i < n_in; i++) swi_buffer_release(in[i]);
  for (int i = 0; i < n_out && status != SW_OK; i++) swi_buffer_release(out[i]);
  return status;
}

static void destroy_program(swi_program *base) {
  program *p = (program *)base;
  if (p->library) swi_unload_compiled(p->library);
  swi_free(p->unit.aliases);
  swi_unit_free(&p->unit);
  swi_text_free(&p->source);
  swi_graph_release(p->graph);
  swi_free(p);
}

static sw_status build(program *p, const int *aliases) {
  swi_unit *t = &p->unit;
  size_t n_in = (size_t)p->graph->inputs.count;
  if (aliases && n_in > 0) {
    t->aliases = swi_calloc(n_in, sizeof *aliases);
    if (!t->aliases) return swi_failure();
    memcpy(t->aliases, aliases, n_in * sizeof *aliases);
  }
  SWI_TRY(swi_unit_try(t, translate, &(translation){p->graph, &p->source}));
  p->base.code = p->source.data;
  p->library = swi_load_compiled(p->source.data);
  if (!p->library) return swi_failure();
  void *entry = dlsym(p->library, SWI_ENTRY_NAME);
  if (!entry) return swi_fail(SW_ERR_BACKEND, "the compiled code has no entry point");
  memcpy(&p->entry, &entry, sizeof entry);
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
  p->base = (swi_program){.run = run_program, .destroy = destroy_program};
  p->graph = swi_graph_retain(graph);
  if (build(p, target->aliases) == SW_OK) return &p->base;
  destroy_program(&p->base);
  return NULL;
}
