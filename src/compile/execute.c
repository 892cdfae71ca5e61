/* Running an executable, and describing one. This is the calling convention between values and a
 * back end's program, which knows only buffers:
 *
 *   inputs and constants   ==>   row-major buffers on the device   ==>   program   ==>   new arrays
 *
 * A bare input takes the dtype that the trace settled on. The types are assumed to be the
 * graph's: jit has matched them through its key, and sw_execute() checks them. */
#include <swage/settings.h>

#include "base/utf8.h"
#include "compile/compile.h"
#include "runtime/promote.h"
#include "runtime/tree.h"

/* Gives up the references of donated arrays, so that the program may find its own the only ones. */
static void spend_donated(const swi_executable *e, int count, const sw_value *inputs) {
  for (int i = 0; e->aliases && i < count; i++)
    if (e->aliases[i] >= 0 && sw_kind_of(inputs[i]) == SW_KIND_ARRAY)
      swi_buffer_release(swi_array_spend(inputs[i]));
}

static sw_status run(const swi_executable *e, const sw_value *inputs, const sw_value *constants,
                     swi_arena *spill, sw_value *out) {
  const swi_closed *closed = swi_closed_of(e->closed);
  const swi_graph *graph = closed->graph;
  int n_in = graph->inputs.count, own = swi_own_inputs(graph), n_out = graph->outputs.count;
  swi_buffer *few[32];
  swi_buffer **buffers = SWI_ROOM(few, n_in + n_out, spill);
  if (!buffers) return swi_failure();

  for (int i = 0; i < n_in; i++) {
    sw_value x = i < own ? inputs[i] : (constants ? constants : closed->captures)[i - own];
    sw_dtype dtype = graph->inputs.items[i]->type->dtype;
    /* Doubles that stay doubles need neither a check nor a conversion. */
    if (sw_kind_of(x) == SW_KIND_BARE && (dtype != SW_F64 || sw_bare_storage(x) != SW_F64))
      x = swi_bare_at(x, dtype);
    buffers[i] = swi_buffer_on(x, e->device);
    if (buffers[i]) continue;
    for (int j = 0; j < i; j++) swi_buffer_release(buffers[j]);
    return swi_failure();
  }
  spend_donated(e, own, inputs);
  SWI_TRY(e->program->run(e->program, buffers, buffers + n_in));

  for (int i = 0; i < n_out; i++)
    out[i] = (e->device_named ? swi_array_new : swi_following_array)(graph->outputs.items[i]->type,
                                                                     buffers[n_in + i]);
  for (int i = 0; i < n_out; i++) SWI_TRY(sw_check(out[i]));
  return SW_OK;
}

sw_status swi_run_executable(const swi_executable *executable, const sw_value *inputs,
                             const sw_value *constants, sw_value *out) {
  swi_arena spill = {0};
  sw_status status = run(executable, inputs, constants, &spill, out);
  swi_arena_free(&spill);
  return status;
}

/* PJRT itself would compare only sizes in bytes. */
static sw_status check_operand(const swi_executable *e, int position, sw_value x,
                               const swi_type *wanted) {
  const swi_operand *operand = sw_kind_of(x) == SW_KIND_BARE ? swi_operand_of(x) : swi_array_of(x);
  if (!operand) return swi_add_context("operand %d", position + swi_origin());
  if (operand->bare
          ? !swi_same_shape(operand->type, wanted) || !swi_bare_suits(operand, wanted->dtype)
          : !swi_same_type(operand->type, wanted))
    return swi_refuse("operand %d must be %s, not %s", position + swi_origin(),
                      swi_type_name(wanted).text, swi_value_name(x).text);
  if (operand->bare || swi_same_device(operand->buffer->device, e->device)) return SW_OK;
  return swi_fail(SW_ERR_DEVICE, "operand %d is on %s, but the program runs on %s",
                  position + swi_origin(), swi_device_name(operand->buffer->device).text,
                  swi_device_name(e->device).text);
}

static sw_value execute(sw_value handle, sw_value operands) {
  const swi_executable *e = swi_object_of(handle, SW_KIND_EXECUTABLE);
  const swi_list *list = e ? swi_object_of(operands, SW_KIND_LIST) : NULL;
  if (!list) return swi_poison();
  if (sw_tracing()) return swi_invalid("cannot run an executable inside a trace");
  const swi_graph *graph = swi_closed_of(e->closed)->graph;
  int count = graph->inputs.count, own = swi_own_inputs(graph);
  if (list->count != count)
    return swi_invalid("the program takes %d constants and %d inputs, but got %d operands",
                       graph->n_captures, own, list->count);
  for (int i = 0; i < count; i++)
    SWI_NEED(check_operand(e, i, list->items[i], graph->inputs.items[(i + own) % count]->type));
  sw_value *out = swi_new_values(graph->outputs.count);
  if (!out) return swi_poison();
  SWI_NEED(swi_run_executable(e, list->items + graph->n_captures, list->items, out));
  return sw_list(graph->outputs.count, out, NULL);
}

sw_value sw_execute(sw_executable executable, sw_value operands) {
  return SWI_OP("execute", execute(SWI_VALUE_OF(executable), operands));
}

static sw_value describe(sw_value handle) {
  const swi_executable *e = swi_object_of(handle, SW_KIND_EXECUTABLE);
  if (!e) return swi_poison();
  const swi_closed *closed = swi_closed_of(e->closed);
  const swi_graph *graph = closed->graph;
  int own = swi_own_inputs(graph);
  swi_values leaves;
  SWI_NEED(swi_flatten(closed->in_tree, &leaves));
  sw_value *inputs = swi_new_values(own), *bare = swi_new_values(own);
  sw_value *constants = swi_new_values(graph->n_captures);
  if (!inputs || !bare || !constants) return swi_poison();

  for (int leaf = 0, i = 0; leaf < leaves.count; leaf++) {
    if (sw_kind_of(leaves.items[leaf]) != SW_KIND_ABSTRACT) continue;
    inputs[i] = swi_abstract_new(graph->inputs.items[i]->type, false);
    bare[i++] = sw_static_int(sw_bare_storage(leaves.items[leaf]) != SW_NO_DTYPE);
  }
  /* New arrays, so that the caller cannot donate the executable's. */
  for (int i = 0; i < graph->n_captures; i++)
    constants[i] = swi_array_new(graph->inputs.items[own + i]->type,
                                 swi_buffer_on(closed->captures[i], e->device));

  swi_description about = {0};
  if (e->program->describe) SWI_NEED(e->program->describe(e->program, &about));
  swi_text reason = {0};
  swi_printf(&reason, about.remark ? "%s; %s" : "%s", e->reason, about.remark);
  if (reason.data) swi_utf8_mend(reason.data);

  static const char *const names[] = {"constants", "inputs", "bare",   "out_tree", "backend",
                                      "reason",    "code",   "device", "graph",    "tier"};
  sw_value items[] = {sw_list(graph->n_captures, constants, NULL),
                      sw_list(own, inputs, NULL),
                      sw_list(own, bare, NULL),
                      swi_output_tree(closed),
                      sw_text(sw_backend_name(e->backend)),
                      swi_text_value(swi_text_take(&reason)),
                      sw_text(about.code ? about.code : ""),
                      sw_text(swi_device_name(e->device).text),
                      e->closed,
                      sw_text(about.compiled ? "compiled" : "interpreted")};
  return sw_list(SWI_COUNT_OF(items), items, names);
}

sw_value sw_executable_describe(sw_executable executable) {
  return SWI_OP("executable_describe", describe(SWI_VALUE_OF(executable)));
}

sw_executable sw_as_executable(sw_value value) {
  return (sw_executable){
      SWI_OP("as_executable", swi_object_of(value, SW_KIND_EXECUTABLE) ? value : swi_poison()).id};
}
