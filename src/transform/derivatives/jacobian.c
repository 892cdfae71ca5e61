/* Jacobians and Hessians: a linear map, batched over the rows of an identity matrix. */
#include <swage/arithmetic.h>

#include "runtime/promote.h"
#include "transform/batch/batch.h"
#include "transform/derivatives/point.h"
#include "transform/jvp/jvp.h"
#include "transform/simplify.h"
#include "transform/transpose/transpose.h"

/* One side of the matrix: the floats among some nodes, whose elements follow one another. */
typedef struct {
  int count;
  const swi_node **nodes;
  int *position;   /* of each among the graph's inputs or outputs */
  int64_t *offset; /* of each one's first element; one more entry holds the total */
} side;

static sw_status side_init(side *s, int count, const swi_node *const *nodes) {
  *s = (side){0, swi_scratch((size_t)count, sizeof *s->nodes),
              swi_scratch((size_t)count, sizeof *s->position),
              swi_scratch((size_t)count + 1, sizeof *s->offset)};
  if (!s->nodes || !s->position || !s->offset) return swi_failure();
  for (int i = 0; i < count; i++) {
    if (!swi_is_float(nodes[i]->type->dtype)) continue;
    s->nodes[s->count] = nodes[i];
    s->position[s->count] = i;
    s->offset[s->count + 1] = s->offset[s->count] + swi_element_count(nodes[i]->type);
    if (s->offset[++s->count] > SWI_MAX_ELEMENTS)
      return swi_fail(SW_ERR_LIMIT, "the Jacobian would have too many elements");
  }
  return SW_OK;
}

static sw_value reshape_joined(sw_value x, sw_ints first, sw_ints second) {
  int64_t shape[2 * SWI_MAX_RANK];
  for (int i = 0; i < first.count; i++) shape[i] = first.items[i];
  for (int i = 0; i < second.count; i++) shape[first.count + i] = second.items[i];
  if (first.count + second.count > SWI_MAX_RANK)
    return swi_error(SW_ERR_LIMIT, "the Jacobian would have more than %d axes", SWI_MAX_RANK);
  return swi_reshape(x, (sw_ints){first.count + second.count, shape});
}

/* The columns of the identity that belong to one node, each row in the node's shape. */
static sw_value basis(const side *s, int i) {
  const swi_type *type = s->nodes[i]->type;
  int64_t total = s->offset[s->count];
  sw_ints shape = SW_INTS(total, swi_element_count(type));
  sw_dtype index = total > INT32_MAX ? SW_I64 : SW_I32;
  sw_value hit = sw_eq(swi_iota(index, shape, 0), sw_add(swi_iota(index, shape, 1), s->offset[i]));
  return reshape_joined(swi_convert(hit, type->dtype), SW_INTS(total), swi_shape_of(type));
}

/* The point's inputs are those that are differentiated, then the captures. */
typedef struct {
  const swi_point *point;
  bool forward;
  side in, out;
  int n_leaves;
} jacobian;

static const side *source_of(const jacobian *j) { return j->forward ? &j->in : &j->out; }
static const side *target_of(const jacobian *j) { return j->forward ? &j->out : &j->in; }

static sw_status apply_map(const jacobian *j, const sw_value *seeds, sw_value *images) {
  const swi_graph *graph = j->point->graph;
  const side *source = source_of(j), *target = target_of(j);
  sw_value *at_in = swi_new_values(graph->inputs.count);
  sw_value *at_out = swi_new_values(graph->outputs.count);
  if (!at_in || !at_out) return swi_failure();
  sw_value *from = j->forward ? at_in : at_out, *to = j->forward ? at_out : at_in;
  for (int i = 0; i < source->count; i++)
    if (swi_can_have_tangent(source->nodes[i]->type)) from[source->position[i]] = seeds[i];
  SWI_TRY(j->forward ? swi_push_forward(graph, j->point->in, from, to)
                     : swi_pull_back(graph, j->point->in, j->point->moving, from, NULL, to));
  for (int i = 0; i < target->count; i++)
    images[i] = swi_instantiate(to[target->position[i]], target->nodes[i]->type);
  return SW_OK;
}

static void map_body(void *context, const sw_value *in, sw_value *out) {
  if (apply_map(context, in, out) != SW_OK) swi_poison_all(target_of(context)->count, out);
}

/* The image of every row of the identity. What does not depend on the row is computed once. */
static sw_status map_identity(jacobian *j, sw_value *images) {
  const side *source = source_of(j);
  const sw_value *like = swi_abstract_nodes(source->nodes, source->count);
  if (!like) return swi_failure();
  const swi_closed *map =
      swi_closed_of(swi_trace_flat(source->count, like, target_of(j)->count, map_body, j));
  if (!map) return swi_failure();
  sw_value *in = swi_closed_operands(map, like);
  bool *mapped = swi_new_flags(map->graph->inputs.count);
  if (!in || !mapped) return swi_failure();
  for (int i = 0; i < source->count; i++) {
    in[i] = basis(source, i);
    mapped[i] = true;
  }
  return swi_batch_graph(map->graph, in, mapped, source->offset[source->count], images);
}

static sw_value block(const jacobian *j, const sw_value *images, int output, int input) {
  const swi_type *y = j->out.nodes[output]->type, *a = j->in.nodes[input]->type;
  const int64_t *rows = source_of(j)->offset + (j->forward ? input : output);
  sw_value part = swi_slice_axis(images[j->forward ? output : input], 0, rows[0], rows[1]);
  if (j->forward) part = swi_convert(swi_move_axis(part, 0, y->rank), a->dtype);
  return reshape_joined(part, swi_shape_of(y), swi_shape_of(a));
}

/* The results that are not floats, computed without printing a second time. */
static sw_status other_results(const swi_point *point, sw_value *out) {
  swi_graph *quiet = swi_drop_effects(point->graph);
  if (!quiet) return swi_failure();
  sw_status status = swi_graph_call(quiet, point->in, out);
  swi_graph_release(quiet);
  return status;
}

/* Per output in turn: its blocks if it is a float, else itself. */
static sw_status bind_leaves(jacobian *j, sw_value *leaves) {
  const swi_nodes *outputs = &j->point->graph->outputs;
  sw_value *images = swi_new_values(target_of(j)->count), *results = swi_new_values(outputs->count);
  if (!images || !results) return swi_failure();
  SWI_TRY(map_identity(j, images));
  if (j->out.count < outputs->count) SWI_TRY(other_results(j->point, results));
  for (int i = 0, output = 0; i < outputs->count; i++) {
    if (!swi_is_float(outputs->items[i]->type->dtype)) {
      *leaves++ = results[i];
      continue;
    }
    for (int input = 0; input < j->in.count; input++) *leaves++ = block(j, images, output, input);
    output++;
  }
  return SW_OK;
}

static void leaves_body(void *context, const sw_value *in, sw_value *out) {
  (void)in;
  jacobian *j = context;
  if (bind_leaves(j, out) != SW_OK) swi_poison_all(j->n_leaves, out);
}

static sw_value jacobian_at(const swi_point *point, bool forward) {
  const swi_nodes *outputs = &point->graph->outputs;
  jacobian j = {.point = point, .forward = forward};
  SWI_NEED(side_init(&j.in, point->n_wrt, point->graph->inputs.items));
  SWI_NEED(side_init(&j.out, outputs->count, outputs->items));
  int64_t n_leaves = (int64_t)j.in.count * j.out.count + outputs->count - j.out.count;
  if (n_leaves > SWI_MAX_TREE_NODES)
    return swi_error(SW_ERR_LIMIT, "the Jacobian would have more than %d blocks",
                     SWI_MAX_TREE_NODES);
  j.n_leaves = (int)n_leaves;
  sw_value *leaves = swi_new_values(j.n_leaves), *items = swi_new_values(outputs->count);
  if (!leaves || !items) return swi_poison();
  SWI_NEED(swi_stage(j.n_leaves, leaves_body, &j, leaves));
  for (int i = 0; i < outputs->count; i++) {
    bool is_float = swi_is_float(outputs->items[i]->type->dtype);
    items[i] = is_float ? swi_unflatten(point->wrt_tree, leaves) : *leaves;
    leaves += is_float ? j.in.count : 1;
  }
  return swi_unflatten(point->out_tree, items);
}

static sw_value forward_jacobian_at(const swi_point *point) { return jacobian_at(point, true); }
static sw_value reverse_jacobian_at(const swi_point *point) { return jacobian_at(point, false); }

static void gradient_body(void *context, const sw_value *in, sw_value *out) {
  swi_point point = *(const swi_point *)context;
  swi_values captures = swi_view(point.in + point.n_wrt, point.graph->n_captures);
  point.in = SWI_JOIN(swi_view(in, point.n_wrt), captures).items;
  if (point.in)
    swi_bind_gradient(&point, NULL, out);
  else
    swi_poison_all(point.n_wrt, out);
}

/* Forward over reverse. */
static sw_value hessian_at(const swi_point *point) {
  SWI_NEED(swi_require_scalar_result(point));
  int n_wrt = point->n_wrt;
  sw_value traced = swi_trace_flat(n_wrt, point->in, n_wrt, gradient_body, (void *)point);
  const swi_closed *gradient = swi_closed_of(traced);
  sw_value *in = gradient ? swi_closed_operands(gradient, point->in) : NULL;
  if (!in) return swi_poison();
  return forward_jacobian_at(&(swi_point){.graph = gradient->graph,
                                          .in = in,
                                          .n_wrt = n_wrt,
                                          .wrt_tree = point->wrt_tree,
                                          .out_tree = point->wrt_tree});
}

static sw_task forward_jacobian_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("jacobian", swi_derivative_begin(argument, wrt, forward_jacobian_at));
}

static sw_task reverse_jacobian_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("jacobian", swi_derivative_begin(argument, wrt, reverse_jacobian_at));
}

static sw_value unknown_mode(sw_mode mode) {
  return SWI_OP("jacobian", swi_invalid("there is no mode %d", (int)mode));
}

sw_task sw_jacobian_begin(sw_value argument, sw_ints wrt, sw_mode mode) {
  if (mode == SW_FORWARD_MODE) return forward_jacobian_begin(argument, wrt);
  if (mode == SW_REVERSE_MODE) return reverse_jacobian_begin(argument, wrt);
  return (sw_task){unknown_mode(mode).id};
}

sw_fn sw_jacobian(sw_fn f, sw_ints wrt, sw_mode mode) {
  if (mode == SW_FORWARD_MODE) return swi_derivative_of(f, wrt, forward_jacobian_begin);
  if (mode == SW_REVERSE_MODE) return swi_derivative_of(f, wrt, reverse_jacobian_begin);
  return (sw_fn){unknown_mode(mode).id};
}

sw_task sw_hessian_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("hessian", swi_derivative_begin(argument, wrt, hessian_at));
}

sw_fn sw_hessian(sw_fn f, sw_ints wrt) { return swi_derivative_of(f, wrt, sw_hessian_begin); }
