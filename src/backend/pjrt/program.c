/* The pjrt back end: lowering a graph, compiling it with XLA, and launching it. */
#include "backend/pjrt/buffers.h"
#include "backend/pjrt/executables.h"
#include "backend/stablehlo/stablehlo.h"
#include "base/error.h"

/* Launches with no more arguments and results than this allocate nothing. */
enum { FEW_BUFFERS = 32 };

typedef struct {
  int input; /* its position in the graph */
  int alias; /* the output that may take its memory, or -1 */
  sw_dtype dtype;
  sw_ints shape;
} argument;

typedef struct {
  swi_program base;
  swi_xla_executable *executable;
  bool prints;
  int n_in, n_out;
  argument *arguments;
  size_t *output_sizes;
  swi_arena arena;
} xla_program;

typedef struct {
  const xla_program *program;
  const swi_plugin *plugin;
  sw_device device;
  swi_buffer **in;
  pjrt_buffer **arguments, **results;
  int64_t *kept; /* the arguments that may be donated, but that others still read */
  size_t n_kept;
} launch;

static sw_status pass_arguments(launch *l) {
  for (int i = 0; i < l->program->n_in; i++) {
    const argument *a = &l->program->arguments[i];
    swi_buffer *buffer = l->in[a->input];
    bool donated = a->alias >= 0 && swi_buffer_is_unique(buffer);
    if (swi_is_host(l->device)) {
      l->arguments[i] = swi_pjrt_from_host(l->plugin, l->device, buffer->data, a->dtype, a->shape,
                                           donated ? PJRT_HOST_LEND : PJRT_HOST_SHARE);
      if (!l->arguments[i]) return swi_failure();
    } else {
      l->arguments[i] = buffer->data;
      if (a->alias >= 0 && !donated) l->kept[l->n_kept++] = i;
    }
  }
  return SW_OK;
}

/* On other devices than the host this returns early, and reading a result waits for it. */
static sw_status execute(const launch *l) {
  bool wait = swi_is_host(l->device) || l->program->prints;
  pjrt_event *done = NULL;
  pjrt_buffer *const *arguments = l->arguments;
  pjrt_execute_options options = {PJRT_HEADER(options), .non_donatable_input_indices = l->kept,
                                  .num_non_donatable_input_indices = l->n_kept};
  pjrt_execute args = {PJRT_HEADER(args),
                       .executable = l->program->executable->handle,
                       .options = &options,
                       .argument_lists = &arguments,
                       .num_devices = 1,
                       .num_args = (size_t)l->program->n_in,
                       .output_lists = &l->results,
                       .device_complete_events = wait ? &done : NULL,
                       .execute_device = l->plugin->devices[l->device.index]};
  SWI_TRY(swi_plugin_call(l->plugin, PJRT_EXECUTE, &args, "run the program"));
  return wait ? swi_plugin_await(l->plugin, done, "run the program") : SW_OK;
}

/* A result that XLA wrote into memory that we lent is the buffer which owns that memory. */
static sw_status take_lent_results(const launch *l, swi_buffer **out) {
  for (int i = 0; i < l->program->n_in; i++) {
    const argument *a = &l->program->arguments[i];
    if (a->alias < 0) continue;
    void *address;
    SWI_TRY(swi_pjrt_address(l->plugin, l->results[a->alias], &address));
    if (address == l->in[a->input]->data) out[a->alias] = swi_buffer_retain(l->in[a->input]);
  }
  return SW_OK;
}

static sw_status take_results(const launch *l, swi_buffer **out) {
  if (swi_is_host(l->device)) SWI_TRY(take_lent_results(l, out));
  for (int i = 0; i < l->program->n_out; i++) {
    if (out[i]) continue;
    out[i] = swi_pjrt_adopt(l->plugin, l->device, l->results[i], l->program->output_sizes[i]);
    l->results[i] = NULL;
    if (!out[i]) return swi_failure();
  }
  return SW_OK;
}

static sw_status run_launch(launch *l, swi_buffer **out) {
  const xla_program *program = l->program;
  for (int i = 0; i < program->n_out; i++) out[i] = NULL;
  sw_status status = pass_arguments(l);
  if (status == SW_OK) status = execute(l);
  if (status == SW_OK) status = take_results(l, out);

  for (int i = 0; i < program->n_out; i++) {
    swi_plugin_destroy(l->plugin, PJRT_BUFFER_DESTROY, l->results[i]);
    if (status == SW_OK) continue;
    swi_buffer_release(out[i]);
    out[i] = NULL;
  }
  for (int i = 0; i < program->n_in && swi_is_host(l->device); i++)
    swi_plugin_destroy(l->plugin, PJRT_BUFFER_DESTROY, l->arguments[i]);
  return status;
}

static sw_status run(const swi_program *base, swi_buffer **in, swi_buffer **out) {
  const xla_program *program = (const xla_program *)base;
  pjrt_buffer *few_handles[FEW_BUFFERS] = {0};
  int64_t few_kept[FEW_BUFFERS];
  launch l = {.program = program,
              .plugin = program->executable->plugin,
              .device = program->executable->device,
              .in = in,
              .arguments = few_handles,
              .kept = few_kept};
  swi_arena arena = {0};
  size_t count = (size_t)program->n_in + (size_t)program->n_out;
  if (count > FEW_BUFFERS) {
    l.arguments = swi_arena_alloc(&arena, count, sizeof(pjrt_buffer *));
    l.kept = swi_arena_alloc(&arena, count, sizeof *l.kept);
  }
  sw_status status = l.arguments && l.kept ? swi_plugin_refuse_fork() : swi_failure();
  if (status == SW_OK) {
    l.results = l.arguments + program->n_in;
    status = run_launch(&l, out);
  }
  for (int i = 0; i < program->n_in; i++) swi_buffer_release(in[i]);
  swi_arena_free(&arena);
  return status;
}

static sw_status describe_program(const swi_program *base, swi_description *description) {
  *description =
      (swi_description){.code = ((const xla_program *)base)->executable->text, .compiled = true};
  return SW_OK;
}

static void destroy(swi_program *base) {
  xla_program *program = (xla_program *)base;
  swi_xla_release(program->executable);
  swi_arena_free(&program->arena);
  swi_free(program);
}

static bool describe(xla_program *program, const swi_graph *graph, const int *aliases) {
  swi_arena *arena = &program->arena;
  program->prints = graph->effects;
  program->n_in = graph->inputs.count;
  program->n_out = graph->outputs.count;
  program->arguments = swi_arena_alloc(arena, (size_t)program->n_in, sizeof(argument));
  program->output_sizes = swi_arena_alloc(arena, (size_t)program->n_out, sizeof(size_t));
  if (!program->arguments || !program->output_sizes) return false;

  for (int i = 0; i < program->n_in; i++) {
    int input = swi_stablehlo_input(i, program->n_in, graph->n_captures);
    const swi_type *type = graph->inputs.items[input]->type;
    const int64_t *shape = swi_arena_copy(arena, type->shape, (size_t)type->rank, sizeof *shape);
    if (!shape) return false;
    int alias = aliases && swi_element_count(type) ? aliases[input] : -1;
    program->arguments[i] = (argument){input, alias, type->dtype, {type->rank, shape}};
  }
  for (int i = 0; i < program->n_out; i++)
    program->output_sizes[i] = swi_byte_size(graph->outputs.items[i]->type);
  return true;
}

swi_program *swi_pjrt_compile(swi_graph *graph, const swi_target *target) {
  const swi_plugin *plugin = swi_plugin_for(target->device);
  xla_program *program = plugin ? swi_calloc(1, sizeof *program) : NULL;
  if (!program) return NULL;
  char *text =
      describe(program, graph, target->aliases) ? swi_stablehlo(graph, "main", target) : NULL;
  if (text) program->executable = swi_xla_compile(plugin, target->device, text);
  if (!program->executable) {
    destroy(&program->base);
    return NULL;
  }
  program->base = (swi_program){.run = run, .destroy = destroy, .describe = describe_program};
  return &program->base;
}
