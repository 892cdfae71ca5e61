/* The compiler's driver: from a traced graph to an executable. In order, it
 *
 *   chooses the device   the one asked for, else that of the arguments, constants and pins
 *   simplifies           folds constants, and removes repeated and dead work
 *   decomposes           inlines calls, and rewrites what the device has no routine for
 *   precomputes          for jit, does the work that depends on constants alone
 *   chooses a back end   the one asked for, else as backend/choose.c decides
 *   places constants     on the device, in arrays of the executable's own
 *   aliases buffers      pairs each donated input with an output that may take its memory
 *   generates code       a plan of kernels, C, or StableHLO for XLA
 *
 * The graph must have captured only arrays: a value of an enclosing trace has no data to run on. */
#include "compile/compile.h"

#include <assert.h>

#include <swage/settings.h>

#include "backend/choose.h"
#include "backend/stablehlo/stablehlo.h"
#include "compile/checked.h"
#include "runtime/task.h"
#include "runtime/tree.h"
#include "transform/chains.h"
#include "transform/decompose.h"
#include "transform/pointwise.h"
#include "transform/precompute.h"

static sw_status pool_device(swi_placement *pool, sw_device device) {
  if (!device.platform) return SW_OK;
  if (pool->named && !swi_same_device(pool->device, device))
    return swi_fail(SW_ERR_DEVICE, "a program runs on one device, but this one uses %s and %s",
                    swi_device_name(pool->device).text, swi_device_name(device).text);
  *pool = (swi_placement){device, true};
  return SW_OK;
}

static sw_status choose_device(const swi_closed *closed, const sw_compile_options *options,
                               swi_placement *choice) {
  *choice = (swi_placement){options->device, options->device.platform != SW_NO_PLATFORM};
  bool given = choice->named;
  for (int i = 0; !given && options->argument_devices && i < options->argument_device_count; i++)
    SWI_TRY(pool_device(choice, options->argument_devices[i]));
  for (int i = 0; !given && i < 2; i++) SWI_TRY(pool_device(choice, closed->pinned[i]));
  for (int i = 0; i < closed->graph->n_captures; i++) {
    const swi_operand *constant = swi_array_of(closed->captures[i]);
    if (!constant) return swi_add_context("what the function closes over");
    if (!given && swi_names_device(constant))
      SWI_TRY(pool_device(choice, constant->buffer->device));
  }
  if (!choice->named)
    choice->device =
        options->fallback_device.platform ? options->fallback_device : swi_current.device;
  return swi_device_check(choice->device);
}

/* Gives each donated input, in order, the first free output of its type. NULL on failure. */
static int *find_aliases(const swi_closed *closed, sw_ints donate) {
  const swi_graph *graph = closed->graph;
  swi_values leaves;
  const bool *donated = swi_select_leaves(closed->in_tree, donate);
  int *aliases = swi_scratch((size_t)graph->inputs.count, sizeof *aliases);
  bool *taken = swi_scratch((size_t)graph->outputs.count, sizeof *taken);
  if (!donated || !aliases || !taken || swi_flatten(closed->in_tree, &leaves) != SW_OK) return NULL;

  for (int i = 0; i < graph->inputs.count; i++) aliases[i] = -1;
  for (int leaf = 0, input = -1, first_free = 0; leaf < leaves.count; leaf++) {
    if (sw_kind_of(leaves.items[leaf]) != SW_KIND_ABSTRACT) continue;
    const swi_type *type = graph->inputs.items[++input]->type;
    while (first_free < graph->outputs.count && taken[first_free]) first_free++;
    for (int i = first_free; donated[leaf] && aliases[input] < 0 && i < graph->outputs.count; i++) {
      if (taken[i] || !swi_same_type(type, graph->outputs.items[i]->type)) continue;
      aliases[input] = i;
      taken[i] = true;
    }
  }
  return aliases;
}

static sw_value simplified(sw_value graph, unsigned passes) {
  return SWI_VALUE_OF(sw_graph_simplify((sw_graph){graph.id}, passes));
}

static sw_value decomposed(sw_value graph, swi_keep keep, unsigned passes) {
  sw_value result = swi_decompose(graph, keep);
  return result.id == graph.id ? graph : simplified(result, passes);
}

/* The rewrites that depend on the back end. */
static sw_value suited_to(sw_backend backend, sw_value graph, unsigned passes) {
  if (backend == SW_NATIVE) graph = decomposed(graph, SWI_KEEP_LARGE_FACTORISATIONS, passes);
  if (backend == SW_PJRT) graph = decomposed(graph, SWI_KEEP_DENSE_FACTORISATIONS, passes);
  sw_value result = (backend == SW_NATIVE ? swi_separate_chains : swi_batch_pointwise_scans)(graph);
  return result.id == graph.id ? graph : simplified(result, passes);
}

/* The graph over new arrays on `device`, which donating the user's own leaves alone. */
static sw_value with_own_constants(sw_value graph, sw_device device) {
  const swi_closed *closed = swi_closed_of(graph);
  sw_value *constants = closed ? swi_new_values(closed->graph->n_captures) : NULL;
  if (!constants) return swi_poison();
  for (int i = 0; i < closed->graph->n_captures; i++) {
    sw_value capture = closed->captures[i];
    constants[i] = swi_array_new(swi_type_of(capture), swi_buffer_on(capture, device));
    SWI_NEED(sw_check(constants[i]));
  }
  return swi_closed_new(swi_graph_retain(closed->graph), constants, closed);
}

static swi_program *compile_for(sw_backend backend, swi_graph *graph, const swi_target *target) {
  assert(backend != SW_AUTO);
  if (backend == SW_KERNELS) return swi_kernels_compile(graph, target);
  return swi_compile_checked(backend == SW_PJRT ? swi_pjrt_compile : swi_native_compile, graph,
                             target);
}

static sw_status build(swi_executable *e, sw_value graph, sw_ints donate, unsigned passes,
                       swi_purpose purpose) {
  swi_tiering tiering = SWI_ONLY_COMPILED;
  if (e->backend == SW_AUTO && purpose == SWI_FOR_MANY_RUNS && swi_is_host(e->device)) {
    tiering = SWI_TIERED_AT_ONCE;
    e->backend = SW_NATIVE;
    e->reason = "the graph runs very many times";
  } else if (e->backend == SW_AUTO) {
    bool once = purpose == SWI_FOR_ONE_RUN;
    tiering = once ? SWI_ONLY_INTERPRETED : SWI_TIERED;
    const swi_closed *simple = swi_closed_of(graph);
    if (!simple) return swi_failure();
    e->backend = swi_choose_backend(simple->graph, e->device, once, &e->reason);
  }
  graph = suited_to(e->backend, graph, passes);
  swi_assign(&e->closed, with_own_constants(graph, e->device));
  const swi_closed *closed = swi_closed_of(e->closed);
  if (!closed) return swi_failure();
  if (donate.count) {
    const int *aliases = find_aliases(closed, donate);
    int count = closed->graph->inputs.count;
    e->aliases = aliases ? swi_calloc((size_t)count, sizeof *aliases) : NULL;
    if (!e->aliases) return swi_failure();
    for (int i = 0; i < count; i++) e->aliases[i] = aliases[i];
  }
  e->program =
      compile_for(e->backend, closed->graph,
                  &(swi_target){.device = e->device, .aliases = e->aliases, .tiering = tiering});
  return e->program ? SW_OK : swi_failure();
}

static void finalize(swi_object *object) {
  swi_executable *e = (swi_executable *)object;
  if (e->program) e->program->destroy(e->program);
  swi_free(e->aliases);
  swi_release(e->closed);
}

/* Work on data runs once, so it is rarely worth a compiler, and `auto` decides. */
static sw_status evaluate_data_work(sw_value graph, const void *executable, sw_value *out) {
  const swi_executable *e = executable;
  SWI_TRY(sw_use_backend(e->backend == SW_KERNELS ? SW_KERNELS : SW_AUTO));
  return swi_evaluate_graph(graph, &(sw_compile_options){.device = e->device}, SWI_FOR_CALLER, out);
}

static sw_value compile_graph(sw_value graph, const sw_compile_options *options,
                              swi_purpose purpose) {
  const swi_closed *closed = swi_closed_of(graph);
  swi_placement choice;
  if (!closed || choose_device(closed, options, &choice) != SW_OK) return swi_poison();
  bool on_host = swi_is_host(choice.device), once = purpose == SWI_FOR_ONE_RUN;
  sw_backend backend = options->backend ? options->backend : swi_current.backend;
  if (once && (!on_host || backend != SW_KERNELS)) backend = SW_AUTO;
  if ((unsigned)backend > SW_NATIVE) return swi_invalid("%d is no back end", (int)backend);
  if (!on_host && (backend == SW_KERNELS || backend == SW_NATIVE))
    return swi_error(SW_ERR_DEVICE, "the back end \"%s\" runs on cpu:0 only, not on %s",
                     sw_backend_name(backend), swi_device_name(choice.device).text);

  bool for_any_data = purpose == SWI_FOR_ANY_DATA || purpose == SWI_FOR_MANY_RUNS;
  bool inlines = !for_any_data && (on_host || !once);
  unsigned passes = inlines ? SW_PASS_ALL : SW_PASS_ALL & ~SW_PASS_INLINE_SCALARS;
  graph = decomposed(simplified(graph, passes),
                     on_host ? SWI_KEEP_FACTORISATIONS : SWI_KEEP_NO_FACTORISATIONS, passes);
  sw_value handle;
  swi_executable *e = swi_object_new(SW_KIND_EXECUTABLE, sizeof *e, finalize, &handle);
  if (!e) return handle;
  *e = (swi_executable){.object = e->object,
                        .device = choice.device,
                        .device_named = choice.named,
                        .backend = backend,
                        .reason = "it was asked for"};
  if (purpose == SWI_FOR_JIT || for_any_data) {
    graph = swi_precompute(graph, evaluate_data_work, e);
    /* Generated code is cached by its text, which must not come to depend on the data. */
    passes &= ~(unsigned)SW_PASS_INLINE_SCALARS;
  }
  SWI_NEED(build(e, graph, options->donate, passes, purpose));
  return handle;
}

sw_value swi_compile_graph(sw_value graph, const sw_compile_options *options, swi_purpose purpose) {
  return SWI_OP(NULL, compile_graph(graph, options, purpose));
}

sw_status swi_evaluate_graph(sw_value graph, const sw_compile_options *options, swi_purpose purpose,
                             sw_value *out) {
  const swi_executable *executable =
      swi_object_of(swi_compile_graph(graph, options, purpose), SW_KIND_EXECUTABLE);
  return executable ? swi_run_executable(executable, NULL, NULL, out) : swi_failure();
}

typedef struct {
  swi_task task;
  sw_compile_options options;
} compile_task;

static sw_value resume_compile(swi_task *task, sw_value graph) {
  return swi_compile_graph(graph, &((compile_task *)task)->options, SWI_FOR_CALLER);
}

static sw_value compile_begin(sw_value argument, const sw_compile_options *given) {
  sw_compile_options options;
  SWI_NEED(swi_read_options(given, &options, sizeof options));
  SWI_NEED(sw_use_dtypes(options.default_float, options.default_int));
  if (!swi_select_leaves(argument, options.donate)) return swi_poison();
  if (options.argument_device_count < 0) return swi_invalid("a negative number of devices");
  sw_value handle;
  compile_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->options = options;
  t->options.donate = swi_task_copy_ints(&t->task, options.donate);
  t->options.argument_devices = swi_task_copy(
      &t->task, options.argument_devices, (size_t)options.argument_device_count, sizeof(sw_device));
  if (!t->options.donate.items || !t->options.argument_devices) return swi_poison();
  return swi_task_start(handle, swi_task_trace(&t->task, 0, swi_trace_argument(argument),
                                               SWI_NOTHING, resume_compile));
}

sw_task sw_compile_begin(sw_value argument, const sw_compile_options *options) {
  return SWI_BEGIN("compile", compile_begin(argument, options));
}

static sw_value compile(sw_fn f, sw_value argument, const sw_compile_options *given) {
  sw_compile_options options;
  SWI_NEED(swi_read_options(given, &options, sizeof options));
  SWI_NEED(sw_use_dtypes(options.default_float, options.default_int));
  return sw_task_run(sw_compile_begin(argument, given), 1, &f);
}

sw_executable sw_compile(sw_fn f, sw_value argument, const sw_compile_options *options) {
  return (sw_executable){SWI_OP("compile", compile(f, argument, options)).id};
}

static sw_value lower(sw_value graph, const char *name, sw_ints donate, sw_platform platform) {
  if ((unsigned)platform > SW_CUDA) return swi_invalid("%d is no platform", (int)platform);
  /* Rewriting removes the checks that cannot fail, and keeps the constants that the caller knows.
   */
  const swi_closed *closed = swi_closed_of(
      simplified(swi_batch_pointwise_scans(swi_decompose_for_platform(graph)), SW_PASS_REWRITE));
  const int *aliases = closed ? find_aliases(closed, donate) : NULL;
  if (!aliases) return swi_poison();
  swi_checks checks = {0};
  swi_graph *threaded = swi_thread_checks(closed->graph, &checks);
  swi_target target = {{platform ? platform : SW_CPU, 0}, aliases, .standalone = true};
  char *text = threaded ? swi_stablehlo(threaded, name ? name : "main", &target) : NULL;
  swi_graph_release(threaded);
  swi_free(checks.items);
  return swi_text_value(text);
}

sw_value sw_graph_stablehlo(sw_graph graph, const char *name, sw_ints donate,
                            sw_platform platform) {
  return SWI_OP("graph_stablehlo", lower(SWI_VALUE_OF(graph), name, donate, platform));
}
