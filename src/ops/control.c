/* Branches and loops over trees, whose bare values take the dtype that the other side gives them.
 */
#include <swage/control.h>

#include <inttypes.h>

#include "runtime/control.h"
#include "runtime/promote.h"
#include "runtime/task.h"
#include "runtime/tree.h"

/* Two trees of typed values must have the same structure and types. */
static sw_status check_alike(const char *complaint, sw_value a, sw_value b) {
  swi_values x, y;
  SWI_TRY(swi_flatten(a, &x));
  SWI_TRY(swi_flatten(b, &y));
  if (sw_tree_match(a, b) != SW_OK) return swi_add_context("%s", complaint);
  for (int i = 0; i < x.count; i++)
    if (!swi_same_type(swi_typed_of(x.items[i])->type, swi_typed_of(y.items[i])->type))
      return swi_refuse("%s: %s is %s, then %s", complaint, swi_leaf_name(a, i).text,
                        swi_value_name(x.items[i]).text, swi_value_name(y.items[i]).text);
  return SW_OK;
}

/* Branches */

typedef struct {
  swi_task task;
  sw_value pred, on_true, on_false;
  bool retraced;
} if_task;

static sw_value resume_if(swi_task *task, sw_value graph);

static bool has_bare_leaf(sw_value tree) {
  const swi_list *list = swi_as_list(tree);
  for (int i = 0; list && i < list->count; i++)
    if (has_bare_leaf(list->items[i])) return true;
  return sw_kind_of(tree) == SW_KIND_ABSTRACT && sw_bare_storage(tree);
}

static sw_value finish_if(if_task *t) {
  const swi_closed *yes = swi_closed_of(t->on_true), *no = swi_closed_of(t->on_false);
  if (!yes || !no) return swi_poison();
  if (check_alike("the branches differ", swi_output_tree(yes), swi_output_tree(no)) != SW_OK) {
    if (t->retraced || swi_last_status() != SW_ERR_ARGUMENT || !has_bare_leaf(yes->out_tree))
      return swi_poison();
    t->retraced = true;
    t->on_true = SWI_NOTHING;
    return swi_task_trace(&t->task, 0, sw_null(), no->out_tree, resume_if);
  }
  sw_value *out = swi_new_values(yes->graph->outputs.count);
  if (!out || swi_bind_if(t->pred, t->on_true, t->on_false, out) != SW_OK) return swi_poison();
  return swi_unflatten(yes->out_tree, out);
}

static sw_value resume_if(swi_task *task, sw_value graph) {
  if_task *t = (if_task *)task;
  sw_value *branch = t->on_true.id ? &t->on_false : &t->on_true;
  *branch = swi_task_hold(task, graph);
  if (t->on_false.id || swi_failed(*branch)) return finish_if(t);
  return swi_task_trace(task, 1, sw_null(), swi_closed_of(graph)->out_tree, resume_if);
}

static sw_value if_begin(sw_value pred) {
  const swi_type *type = swi_type_of(pred);
  if (!type) return swi_poison();
  if (type->rank || type->dtype != SW_BOOL)
    return swi_invalid("the condition must be a scalar bool, not %s", swi_value_name(pred).text);
  sw_value handle;
  if_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  t->pred = swi_task_hold(&t->task, pred);
  return swi_task_start(handle, swi_task_trace(&t->task, 0, sw_null(), SWI_NOTHING, resume_if));
}

sw_task sw_if_begin(sw_value pred) { return SWI_BEGIN("if", if_begin(pred)); }

sw_value sw_if(sw_value pred, sw_fn on_true, sw_fn on_false) {
  return sw_task_run(sw_if_begin(pred), 2, (sw_fn[]){on_true, on_false});
}

/* The state of a loop */

typedef struct {
  sw_value init;
  sw_dtype *dtypes; /* per leaf */
  int retraces_left;
} loop_state;

static sw_status init_state(loop_state *state, swi_task *task, sw_value init) {
  swi_values leaves;
  state->init = swi_task_hold(task, init);
  SWI_TRY(swi_flatten(state->init, &leaves));
  state->dtypes = swi_task_copy(task, NULL, (size_t)leaves.count, sizeof(sw_dtype));
  if (!state->dtypes) return swi_failure();
  for (int i = 0; i < leaves.count; i++) {
    const swi_operand *leaf = swi_operand_of(leaves.items[i]);
    if (!leaf) return swi_add_context("%s of `init`", swi_leaf_name(init, i).text);
    state->dtypes[i] = sw_peek_dtype(leaves.items[i]);
    /* A change in one leaf can cause another in the next trace. */
    state->retraces_left += leaf->bare ? 4 : 0;
  }
  return SW_OK;
}

/* The initial state at its dtypes: abstract, or as values. */
static sw_value typed_state(const loop_state *state, bool abstract) {
  swi_values leaves;
  SWI_NEED(swi_flatten(state->init, &leaves));
  for (int i = 0; i < leaves.count; i++) {
    sw_value leaf = leaves.items[i];
    leaves.items[i] = abstract ? sw_abstract(state->dtypes[i], sw_shape(leaf))
                               : swi_convert(leaf, state->dtypes[i]);
  }
  return swi_unflatten(state->init, leaves.items);
}

/* Compares the state with `next`, the types that the body gave. If bare initial values can take
 * those, they do, and the body must be traced `again`. */
static sw_status revise_state(loop_state *state, sw_value next, bool *again) {
  swi_values init, given;
  SWI_TRY(swi_flatten(state->init, &init));
  SWI_TRY(swi_flatten(next, &given));
  bool may_retrace = init.count == given.count && state->retraces_left-- > 0;
  *again = false;
  for (int i = 0; may_retrace && i < init.count; i++) {
    const swi_operand *leaf = swi_operand_of(init.items[i]);
    if (!leaf) return swi_failure();
    sw_dtype dtype = sw_dtype_of(given.items[i]);
    if (!leaf->bare || dtype == state->dtypes[i] || !swi_bare_suits(leaf, dtype)) continue;
    state->dtypes[i] = dtype;
    *again = true;
  }
  return *again ? SW_OK : check_alike("the body changes the state", typed_state(state, true), next);
}

/* While */

typedef struct {
  swi_task task;
  loop_state state;
  sw_value body;
} while_task;

static sw_value finish_while(swi_task *task, sw_value cond) {
  while_task *t = (while_task *)task;
  sw_value test = swi_closed_of(cond)->out_tree;
  if (sw_kind_of(test) != SW_KIND_ABSTRACT)
    return swi_invalid("the condition must be a scalar bool, not %s", swi_value_name(test).text);
  swi_values init;
  SWI_NEED(swi_flatten(typed_state(&t->state, false), &init));
  sw_value *out = swi_new_values(init.count);
  if (!out || swi_bind_while(init.items, cond, t->body, out) != SW_OK) return swi_poison();
  return swi_unflatten(t->state.init, out);
}

static sw_value resume_while(swi_task *task, sw_value body) {
  while_task *t = (while_task *)task;
  bool again = true;
  if (body.id) SWI_NEED(revise_state(&t->state, swi_output_tree(swi_closed_of(body)), &again));
  sw_value state = typed_state(&t->state, true);
  if (again) return swi_task_trace(task, 1, state, state, resume_while);
  t->body = swi_task_hold(task, body);
  return swi_task_trace(task, 0, state, SWI_NOTHING, finish_while);
}

static sw_value while_begin(sw_value init) {
  sw_value handle;
  while_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  SWI_NEED(init_state(&t->state, &t->task, init));
  if (sw_tree_size(init) == 0) return swi_invalid("`init` must hold at least one array");
  return swi_task_start(handle, resume_while(&t->task, SWI_NOTHING));
}

sw_task sw_while_begin(sw_value init) { return SWI_BEGIN("while", while_begin(init)); }

sw_value(sw_while)(sw_value init, sw_fn cond, sw_fn body) {
  return sw_task_run(sw_while_begin(init), 2, (sw_fn[]){cond, body});
}

/* Scan */

typedef struct {
  swi_task task;
  loop_state state;
  sw_value xs, x; /* the stacks, and the types of their slices */
  swi_scan_form form;
} scan_task;

static const char *const scan_names[] = {"carry", "out"};

/* Where the carry is in the body's result; -1 if that is not a carry and an output. */
static int carry_position(const swi_list *result) {
  if (!result || result->count != 2) return -1;
  if (!result->names) return swi_r_convention() ? -1 : 0;
  return swi_list_find(result, "out") < 0 ? -1 : swi_list_find(result, "carry");
}

static sw_value finish_scan(scan_task *t, sw_value body, sw_value carry, sw_value ys) {
  swi_values operands;
  SWI_NEED(swi_flatten(SW_LIST(typed_state(&t->state, false), t->xs), &operands));
  t->form.n_ys = sw_tree_size(ys);
  sw_value *out = swi_new_values(t->form.n_carry + t->form.n_ys);
  if (!out || swi_bind_scan(t->form, operands.items, body, out) != SW_OK) return swi_poison();
  return swi_unflatten(sw_list(2, (sw_value[]){carry, ys}, scan_names), out);
}

static sw_value resume_scan(swi_task *task, sw_value body);

static sw_value trace_step(scan_task *t) {
  sw_value carry = typed_state(&t->state, true);
  sw_value hint = sw_list(2, (sw_value[]){carry, sw_null()}, scan_names);
  return swi_task_trace(&t->task, 0, SW_LIST(carry, t->x), hint, resume_scan);
}

static sw_value resume_scan(swi_task *task, sw_value body) {
  scan_task *t = (scan_task *)task;
  const swi_closed *closed = swi_closed_of(body);
  sw_value types = swi_output_tree(closed);
  SWI_NEED(sw_check(types));
  const swi_list *result = swi_as_list(types);
  int at = carry_position(result);
  if (at < 0) {
    const char *got = sw_text_of(sw_tree_format(types));
    return swi_invalid("the body must return list(carry = , out = ), not %.200s",
                       got ? got : "that");
  }
  bool again = false;
  SWI_NEED(revise_state(&t->state, result->items[at], &again));
  if (again) return trace_step(t);
  swi_nodes *outputs = &closed->graph->outputs;
  if (at)
    swi_rotate(outputs->items, outputs->count, outputs->count - t->form.n_carry,
               sizeof(swi_node *));
  return finish_scan(t, body, result->items[at], result->items[1 - at]);
}

/* The types of the slices of `xs`. Checks or finds the number of steps. */
static sw_value slice_types(sw_value xs, int64_t *steps) {
  swi_values leaves;
  SWI_NEED(swi_flatten(xs, &leaves));
  if (*steps < -1) return swi_invalid("`steps` must not be negative, but is %" PRId64, *steps);
  for (int i = 0; i < leaves.count; i++) {
    sw_value stack = leaves.items[i];
    leaves.items[i] = swi_abstract_slice(stack);
    if (swi_failed(leaves.items[i])) {
      swi_add_context("%s of `xs`", swi_leaf_name(xs, i).text);
      return swi_poison();
    }
    if (*steps < 0) *steps = sw_size(stack, 0);
    if (*steps != sw_size(stack, 0))
      return swi_invalid("%s of `xs` is %s, but the scan has %" PRId64 " steps",
                         swi_leaf_name(xs, i).text, swi_value_name(stack).text, *steps);
  }
  if (*steps < 0) return swi_invalid("`steps` is needed when `xs` holds no array");
  return leaves.count ? swi_unflatten(xs, leaves.items) : sw_null();
}

static sw_value scan_begin(sw_value init, sw_value xs, int64_t steps, bool reverse) {
  sw_value handle;
  scan_task *t = swi_task_new(sizeof *t, &handle);
  if (!t) return handle;
  SWI_NEED(init_state(&t->state, &t->task, init));
  t->xs = swi_task_hold(&t->task, xs.id ? xs : sw_null());
  t->x = swi_task_hold(&t->task, slice_types(t->xs, &steps));
  t->form = (swi_scan_form){sw_tree_size(init), sw_tree_size(t->xs), 0, steps, reverse};
  return swi_task_start(handle, trace_step(t));
}

sw_task sw_scan_begin(sw_value init, sw_value xs, int64_t steps, bool reverse) {
  return SWI_BEGIN("scan", scan_begin(init, xs, steps, reverse));
}

sw_value(sw_scan)(sw_value init, sw_value xs, sw_fn body, int64_t steps, bool reverse) {
  return sw_task_run(sw_scan_begin(init, xs, steps, reverse), 1, &body);
}
