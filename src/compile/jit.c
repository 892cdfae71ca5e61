/* Just-in-time compilation: a function is specialised to the types of its argument at the first
 * call that has them. The argument is abstracted to a key, which keeps its structure, shapes,
 * dtypes and static values, and drops the elements of its arrays.
 *
 *   f(f32[3])   a miss: trace f, compile, add to the cache, run
 *   f(f32[3])   a hit, whatever the elements: run
 *   f(f32[4])   a miss
 *
 * So a hit never calls f, which is assumed to give the same graph for the same key. A miss is a
 * task (runtime/task.h), so that a binding can call its own function. Inside a trace there is no
 * cache: the function's statements join that trace. */
#include <string.h>

#include "compile/cache.h"
#include "compile/compile.h"
#include "runtime/task.h"
#include "runtime/tree.h"

enum { DEFAULT_CACHE_SIZE = 100 };

typedef struct {
  sw_fn f, self;
  sw_device device;
  sw_ints donate;
  swi_cache cache;
  int64_t donated[];
} jitted;

/* One call: its key, and the leaves of its argument that are inputs. */
typedef struct {
  swi_key key;
  sw_value *inputs;
  sw_value few[16];
} invocation;

static sw_status prepare(invocation *c, const jitted *j, sw_value argument, sw_ints donate,
                         bool lookup) {
  int n_leaves = sw_tree_size(argument);
  if (n_leaves < 0) return swi_failure();
  c->inputs = n_leaves <= SWI_COUNT_OF(c->few) ? c->few : swi_new_values(n_leaves);
  if (!c->inputs) return swi_failure();
  swi_flatten_into(argument, c->inputs);

  swi_placement placement = {0};
  for (int i = 0, n_inputs = 0; i < n_leaves; i++) {
    sw_value leaf = c->inputs[i];
    sw_kind kind = sw_kind_of(leaf);
    if (kind > SW_KIND_ABSTRACT) continue;
    const swi_operand *operand =
        lookup && kind == SW_KIND_ABSTRACT ? swi_typed_of(leaf) : swi_operand_of(leaf);
    if (!operand || (!j->device.platform && swi_place(&placement, operand) != SW_OK))
      return swi_add_context("%s", swi_as_list(argument) ? swi_leaf_name(argument, i).text
                                                         : "the argument");
    c->inputs[n_inputs++] = leaf;
  }
  if (j->device.platform) placement = (swi_placement){j->device, true};
  if (!placement.named) placement.device = swi_current.device;
  if (donate.count > 0 && !donate.items) return swi_refuse("the positions to donate are missing");

  c->key = (swi_key){.argument = argument,
                     .donate = donate,
                     .placement = placement,
                     .default_float = swi_current.default_float,
                     .default_int = swi_current.default_int,
                     .convention = swi_current.convention,
                     .backend = swi_current.backend,
                     .checks = swi_current.checks,
                     .hash = swi_argument_hash(0, argument)};
  return SW_OK;
}

static sw_value run(sw_value handle, const invocation *c) {
  const swi_executable *executable = swi_object_of(handle, SW_KIND_EXECUTABLE);
  if (!executable) return swi_poison();
  const swi_closed *closed = swi_closed_of(executable->closed);
  sw_value few[16];
  int n_out = closed->graph->outputs.count;
  sw_value *out = n_out <= SWI_COUNT_OF(few) ? few : swi_new_values(n_out);
  if (!out || swi_run_executable(executable, c->inputs, NULL, out) != SW_OK) return swi_poison();
  return swi_unflatten(closed->out_tree, out);
}

/* A miss */

typedef struct {
  swi_task task;
  jitted *j;
  sw_value argument, abstract;
  sw_ints donate;
  bool lookup;
} miss_task;

static sw_value resume_miss(swi_task *task, sw_value graph) {
  miss_task *t = (miss_task *)task;
  /* Anew, since the function may have donated an argument. */
  invocation c;
  SWI_NEED(prepare(&c, t->j, t->argument, t->donate, t->lookup));
  sw_compile_options options = {.donate = t->donate,
                                .device = t->j->device,
                                .argument_device_count = c.key.placement.named,
                                .argument_devices = &c.key.placement.device,
                                .fallback_device = c.key.placement.device};
  sw_value executable = swi_compile_graph(graph, &options, SWI_FOR_JIT);
  c.key.argument = t->abstract;
  SWI_NEED(swi_cache_add(&t->j->cache, &c.key, executable));
  return t->lookup ? executable : run(executable, &c);
}

static sw_value miss_begin(jitted *j, sw_value argument, sw_ints donate, bool lookup) {
  if (!swi_select_leaves(argument, donate)) return swi_poison();
  sw_value handle;
  miss_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  SWI_NEED(sw_check(swi_task_hold(&t->task, SWI_VALUE_OF(j->self))));
  t->j = j;
  t->lookup = lookup;
  t->argument = swi_task_hold(&t->task, argument);
  t->abstract = swi_task_hold(&t->task, swi_abstract_tree(t->argument, NULL));
  t->donate = swi_task_copy_ints(&t->task, donate);
  if (!t->donate.items) return swi_poison();
  return swi_task_start(handle, swi_task_trace(&t->task, 0, t->abstract, SWI_NOTHING, resume_miss));
}

/* The result on a hit, poison, or a zeroed handle on a miss. */
static sw_value try_cache(jitted *j, sw_value argument, sw_ints donate, bool lookup) {
  invocation c;
  SWI_NEED(prepare(&c, j, argument, donate, lookup));
  sw_value executable = swi_cache_find(&j->cache, &c.key);
  return !executable.id || lookup ? executable : run(executable, &c);
}

static sw_value call_jitted(jitted *j, sw_value argument) {
  if (sw_tracing()) return sw_call(j->f, argument);
  sw_value result = try_cache(j, argument, j->donate, false);
  if (result.id) return result;
  return sw_task_run((sw_task){miss_begin(j, argument, j->donate, false).id}, 1, &j->f);
}

static sw_value callback(sw_value argument, void *data) {
  return SWI_OP("jit", call_jitted(data, argument));
}

static jitted *jitted_of(sw_fn f) {
  jitted *j = swi_closure_data(f, callback);
  if (!j && swi_object_of(SWI_VALUE_OF(f), SW_KIND_FUNCTION))
    swi_record(SW_ERR_ARGUMENT, "the function is not a jitted one");
  return j;
}

static sw_value jit_begin(sw_fn f, sw_value argument, const sw_ints *donate, bool lookup) {
  jitted *j = jitted_of(f);
  if (!j) return swi_poison();
  bool inlined = sw_tracing() && !lookup;
  sw_value result =
      inlined ? SWI_NOTHING : try_cache(j, argument, donate ? *donate : j->donate, lookup);
  if (!inlined && !result.id) return miss_begin(j, argument, donate ? *donate : j->donate, lookup);
  sw_value handle;
  swi_task *task = swi_task_new(sizeof *task, &handle);
  if (!task) return handle;
  return swi_task_start(handle, inlined ? swi_task_call(task, 0, argument, NULL) : result);
}

sw_task sw_jit_begin(sw_fn f, sw_value argument, const sw_ints *donate) {
  return SWI_BEGIN("jit", jit_begin(f, argument, donate, false));
}

sw_task sw_jit_lookup_begin(sw_fn f, sw_value argument, const sw_ints *donate) {
  return SWI_BEGIN("jit_lookup", jit_begin(f, argument, donate, true));
}

static sw_value jit_try(sw_fn f, sw_value argument, const sw_ints *donate) {
  jitted *j = jitted_of(f);
  if (!j) return swi_poison();
  return sw_tracing() ? SWI_NOTHING : try_cache(j, argument, donate ? *donate : j->donate, false);
}

sw_value sw_jit_try(sw_fn f, sw_value argument, const sw_ints *donate) {
  return SWI_OP("jit", jit_try(f, argument, donate));
}

sw_executable sw_jit_lookup(sw_fn f, sw_value argument) {
  const jitted *j = swi_closure_data(f, callback);
  return (sw_executable){
      sw_task_run(sw_jit_lookup_begin(f, argument, NULL), 1, j ? &j->f : NULL).id};
}

static void destroy(void *data) {
  jitted *j = data;
  swi_cache_free(&j->cache);
  swi_release(SWI_VALUE_OF(j->f));
  swi_free(j);
}

static sw_value jit(sw_fn f, const sw_jit_options *given) {
  sw_jit_options options;
  SWI_NEED(swi_read_options(given, &options, sizeof options));
  if (f.id && !swi_object_of(SWI_VALUE_OF(f), SW_KIND_FUNCTION)) return swi_poison();
  if (options.cache_size < 0)
    return swi_invalid("the cache size must be positive, not %d", options.cache_size);
  if (options.device.platform) SWI_NEED(swi_device_check(options.device));
  size_t donated = options.donate.count > 0 ? (size_t)options.donate.count * sizeof(int64_t) : 0;
  if (donated && !options.donate.items) return swi_invalid("the positions to donate are missing");

  jitted *j = swi_calloc(1, sizeof *j + donated);
  if (!j) return swi_poison();
  j->f = (sw_fn){swi_retain(SWI_VALUE_OF(f)).id};
  j->device = options.device;
  j->donate = (sw_ints){options.donate.count, j->donated};
  if (donated) memcpy(j->donated, options.donate.items, donated);
  j->cache.capacity = options.cache_size ? options.cache_size : DEFAULT_CACHE_SIZE;
  sw_fn self = sw_closure_owning(callback, j, destroy);
  if (swi_closure_data(self, callback)) j->self = self;
  return SWI_VALUE_OF(self);
}

sw_fn sw_jit_with(sw_fn f, const sw_jit_options *options) {
  return (sw_fn){SWI_OP("jit", jit(f, options)).id};
}

sw_fn sw_jit(sw_fn f) { return sw_jit_with(f, NULL); }

int sw_jit_cache_size(sw_fn f, sw_backend backend) {
  jitted *j = jitted_of(f);
  return j && (unsigned)backend <= SW_NATIVE ? swi_cache_size(&j->cache, backend) : -1;
}

sw_value sw_jit_cache_keys(sw_fn f) {
  jitted *j = jitted_of(f);
  return j ? SWI_OP("jit_cache_keys", swi_cache_arguments(&j->cache)) : swi_poison();
}
