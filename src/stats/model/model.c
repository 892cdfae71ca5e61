/* Making a model, and describing one. The user's function is traced once, and its graph is cut in
 * two, so that an optimiser's programs never hold the work for derived quantities:
 *
 *   parameters -> (value, a, b)    ==>    parameters -> value    and    parameters -> (a, b)
 */
#include "stats/model/model.h"

#include <swage/settings.h>

#include "runtime/promote.h"
#include "runtime/task.h"
#include "runtime/tree.h"
#include "stats/model/constraints.h"
#include "stats/model/literals.h"
#include "stats/model/marginal.h"
#include "stats/model/usage.h"

static void finalize(swi_object *object) {
  swi_model *model = (swi_model *)object;
  for (int backend = 0; backend <= SW_NATIVE; backend++)
    for (int i = 0; i < SWI_PROGRAM_COUNT; i++)
      swi_release((sw_value){model->programs[backend][i]});
  swi_marginal_free(model->marginal);
  swi_release(model->density);
  swi_release(model->derived);
  swi_layout_free(&model->layout);
}

static sw_value first_of(sw_value result) {
  const swi_list *list = swi_as_list(result);
  return list && list->count > 0 ? list->items[0] : result;
}

static sw_value density_of(sw_value parameters, void *graph) {
  sw_value value = first_of(sw_graph_call(*(sw_graph *)graph, parameters));
  return swi_reshape(swi_convert(value, SW_F64), SW_NONE);
}

static sw_value derived_of(sw_value parameters, void *graph) {
  const swi_list *list = swi_as_list(sw_graph_call(*(sw_graph *)graph, parameters));
  if (!list) return swi_poison();
  sw_value rest = sw_list(list->count - 1, list->items + 1, list->names ? list->names + 1 : NULL);
  swi_values leaves;
  SWI_NEED(swi_flatten(rest, &leaves));
  for (int i = 0; i < leaves.count; i++) leaves.items[i] = swi_convert(leaves.items[i], SW_F64);
  return swi_unflatten(rest, leaves.items);
}

static sw_value nothing_of(sw_value parameters, void *graph) {
  (void)parameters, (void)graph;
  return sw_list(0, NULL, NULL);
}

static sw_status keep_part(sw_value *place, const swi_model *model, sw_callback part,
                           sw_value graph) {
  sw_graph traced = sw_trace(sw_closure(part, &(sw_graph){graph.id}), model->layout.types);
  swi_closed *closed = swi_closed_of(SWI_VALUE_OF(traced));
  if (!closed) return swi_failure();
  for (int i = 0; i < SWI_COUNT_OF(closed->pinned); i++)
    closed->pinned[i] = swi_closed_of(graph)->pinned[i];
  sw_graph simple = sw_graph_simplify(traced, SW_PASS_REWRITE | SW_PASS_UNUSED_CONSTANTS);
  sw_value general = swi_lift_literals(SWI_VALUE_OF(simple));
  SWI_TRY(sw_check(general));
  swi_assign(place, general);
  return SW_OK;
}

typedef struct {
  swi_task task;
  sw_value model;
} model_task;

static sw_value resume_model(swi_task *task, sw_value graph) {
  sw_value handle = ((model_task *)task)->model;
  swi_model *model = swi_model_of((sw_model){handle.id});
  const swi_closed *closed = swi_closed_of(graph);
  if (!model || !closed) return swi_poison();
  for (int i = 0; i < closed->graph->n_captures; i++)
    if (sw_kind_of(closed->captures[i]) == SW_KIND_TRACED)
      return swi_invalid("the function closes over a traced value, which has no data");
  sw_value value = first_of(closed->out_tree);
  if (sw_kind_of(value) != SW_KIND_ABSTRACT || sw_count(value) != 1)
    return swi_invalid("the function must give one number, or a list that starts with one, not %s",
                       swi_value_name(value).text);
  const swi_list *results = swi_as_list(closed->out_tree);
  SWI_NEED(keep_part(&model->density, model, density_of, graph));
  SWI_NEED(keep_part(&model->derived, model, results ? derived_of : nothing_of, graph));
  return swi_share(handle);
}

static sw_value model_begin(sw_value start, const sw_model_options *given) {
  sw_model_options options;
  SWI_NEED(swi_read_options(given, &options, sizeof options));
  sw_value made, handle;
  swi_model *model = swi_object_new(SW_KIND_MODEL, sizeof *model, finalize, &made);
  if (!model) return made;
  model->device = swi_current.device;
  model->checks = swi_current.checks;
  SWI_NEED(swi_layout_init(&model->layout, start, &options));
  model_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->model = swi_task_hold(&t->task, made);
  SWI_NEED(sw_check(t->model));
  return swi_task_start(
      handle, swi_task_trace(&t->task, 0, model->layout.types, SWI_NOTHING, resume_model));
}

sw_task sw_model_begin(sw_value start, const sw_model_options *options) {
  return SWI_BEGIN("model", model_begin(start, options));
}

static sw_value model_new(sw_fn f, sw_value start, const sw_model_options *options) {
  SWI_NEED(sw_use_dtypes(SW_F64, SW_NO_DTYPE));
  return sw_task_run(sw_model_begin(start, options), 1, &f);
}

sw_model sw_model_new(sw_fn f, sw_value start, const sw_model_options *options) {
  return (sw_model){SWI_OP("model", model_new(f, start, options)).id};
}

sw_model sw_as_model(sw_value value) {
  return (sw_model){
      SWI_OP("as_model", swi_model_of((sw_model){value.id}) ? value : swi_poison()).id};
}

static sw_value joint_of(const swi_model *from) {
  if (!from) return swi_poison();
  sw_value made;
  swi_model *model = swi_object_new(SW_KIND_MODEL, sizeof *model, finalize, &made);
  if (!model) return made;
  model->device = from->device;
  model->checks = from->checks;
  model->density = swi_retain(from->density);
  model->derived = swi_retain(from->derived);
  SWI_NEED(swi_layout_init_joint(&model->layout, &from->layout));
  return made;
}

sw_model sw_model_joint(sw_model model) {
  return (sw_model){SWI_OP("model_joint", joint_of(swi_model_of(model))).id};
}

sw_status swi_model_require(const swi_model *model, const char *name, const double *numbers) {
  return numbers || model->layout.size == 0 ? SW_OK : swi_refuse("`%s` is NULL", name);
}

int64_t sw_model_size(sw_model model) {
  sw_status status = SWI_READ("model_size", swi_model_of(model) ? SW_OK : swi_failure());
  return status == SW_OK ? swi_model_of(model)->layout.size : -1;
}

static sw_status write_start(const swi_model *model, double *point) {
  if (!model) return swi_failure();
  SWI_TRY(swi_model_require(model, "point", point));
  swi_layout_start(&model->layout, SWI_ELEMENT_FREE, point);
  return SW_OK;
}

sw_status sw_model_start(sw_model model, double *point) {
  return SWI_ACT("model_start", write_start(swi_model_of(model), point));
}

static sw_value describe(const swi_model *model) {
  if (!model) return swi_poison();
  const swi_layout *layout = &model->layout;
  size_t count = (size_t)layout->count;
  int64_t *coordinate = swi_scratch(count, sizeof *coordinate), at = 0, next = 0;
  bool *fixed = swi_scratch(count, sizeof *fixed), *used = swi_scratch(count, sizeof *used);
  bool *joint = swi_scratch(count, sizeof *joint), *random = swi_scratch(count, sizeof *random);
  double *lower = swi_scratch(count, sizeof *lower), *upper = swi_scratch(count, sizeof *upper);
  if (!coordinate || !fixed || !random || !joint || !used || !lower || !upper) return swi_poison();
  SWI_NEED(swi_find_used(layout, model->density, used));
  for (const swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++)
    for (const swi_element *e = block->elements; e < block->elements + block->count; e++, at++) {
      coordinate[at] = e->role == SWI_ELEMENT_FREE ? next++ : -1;
      fixed[at] = e->role == SWI_ELEMENT_FIXED;
      random[at] = e->role == SWI_ELEMENT_RANDOM;
      joint[at] = block->constraint != &swi_bounds;
      lower[at] = e->lower;
      upper[at] = e->upper;
    }

  SWI_NEED(sw_use_device(SWI_HOST));
  sw_ints shape = {1, &layout->count};
  static const char *const names[] = {"coordinate", "fixed", "random", "joint",
                                      "used",       "lower", "upper"};
  sw_value items[] = {sw_array(coordinate, SW_I64, shape), sw_array(fixed, SW_BOOL, shape),
                      sw_array(random, SW_BOOL, shape),    sw_array(joint, SW_BOOL, shape),
                      sw_array(used, SW_BOOL, shape),      sw_array(lower, SW_F64, shape),
                      sw_array(upper, SW_F64, shape)};
  return sw_list(SWI_COUNT_OF(items), items, names);
}

sw_value sw_model_describe(sw_model model) {
  return SWI_OP("model_describe", describe(swi_model_of(model)));
}
