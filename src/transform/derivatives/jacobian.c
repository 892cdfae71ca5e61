/* Jacobians and Hessians: a linear map, batched over the rows of an identity matrix. The map is the
 * pushforward or the pullback, whichever has fewer rows to take. It makes each row from the row's
 * number, so the matrix itself is never stored, and large Jacobians go a batch of rows at a time.
 */
#include <swage/arithmetic.h>

#include "ir/nesting.h"
#include "ops/indices.h"
#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/batch/batch.h"
#include "transform/call.h"
#include "transform/derivatives/point.h"
#include "transform/jvp/jvp.h"
#include "transform/simplify.h"
#include "transform/transpose/transpose.h"

static const swi_allowance allowance = {.at_once = 256 << 20, .per_batch = 64 << 20};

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

/* The part of one row of the identity that belongs to a node, in the node's shape. */
static sw_value seed(const side *s, int i, sw_value row) {
  const swi_type *type = s->nodes[i]->type;
  sw_value columns = swi_iota(sw_peek_dtype(row), SW_INTS(swi_element_count(type)), 0);
  sw_value hit = sw_eq(columns, sw_sub(row, s->offset[i]));
  return swi_reshape(swi_convert(hit, type->dtype), swi_shape_of(type));
}

/* The point's inputs are those that are differentiated, then the captures. */
typedef struct {
  const swi_point *point;
  const swi_graph *graph; /* the point's, or that without its effects */
  bool forward;
  side in, out;
  int n_leaves;
} jacobian;

static const side *source_of(const jacobian *j) { return j->forward ? &j->in : &j->out; }
static const side *target_of(const jacobian *j) { return j->forward ? &j->out : &j->in; }

static sw_status apply_map(const jacobian *j, sw_value row, sw_value *images) {
  const swi_graph *graph = j->graph;
  const side *source = source_of(j), *target = target_of(j);
  sw_value *at_in = swi_new_values(graph->inputs.count);
  sw_value *at_out = swi_new_values(graph->outputs.count);
  if (!at_in || !at_out) return swi_failure();
  sw_value *from = j->forward ? at_in : at_out, *to = j->forward ? at_out : at_in;
  for (int i = 0; i < source->count; i++)
    if (swi_can_have_tangent(source->nodes[i]->type))
      from[source->position[i]] = seed(source, i, row);
  SWI_TRY(j->forward ? swi_push_forward(graph, j->point->in, from, to)
                     : swi_pull_back(graph, j->point->in, j->point->moving, from, NULL, to));
  for (int i = 0; i < target->count; i++)
    images[i] = swi_instantiate(to[target->position[i]], target->nodes[i]->type);
  return SW_OK;
}

static void map_body(void *context, const sw_value *in, sw_value *out) {
  if (apply_map(context, *in, out) != SW_OK) swi_poison_all(target_of(context)->count, out);
}

static int64_t count_of(const side *s) { return s->offset[s->count]; }

/* The image of every row of the identity. */
static sw_status map_identity(jacobian *j, sw_value *images) {
  int64_t count = count_of(source_of(j));
  sw_value rows = swi_iota(swi_index_dtype(count), SW_INTS(count), 0),
           row = swi_abstract_slice(rows);
  const swi_closed *map = swi_closed_of(swi_trace_flat(1, &row, target_of(j)->count, map_body, j));
  if (!map) return swi_failure();
  const sw_value *in = swi_closed_operands(map, &rows);
  bool *mapped = swi_new_flags(map->graph->inputs.count);
  if (!in || !mapped) return swi_failure();
  mapped[0] = true;
  return swi_batch_within(allowance, map->graph, in, mapped, count, images);
}

static sw_value block(const jacobian *j, const sw_value *images, int output, int input) {
  const swi_type *y = j->out.nodes[output]->type, *a = j->in.nodes[input]->type;
  const int64_t *rows = source_of(j)->offset + (j->forward ? input : output);
  sw_value part = swi_slice_axis(images[j->forward ? output : input], 0, rows[0], rows[1]);
  if (j->forward) part = swi_convert(swi_move_axis(part, 0, y->rank), a->dtype);
  return reshape_joined(part, swi_shape_of(y), swi_shape_of(a));
}

/* Per output in turn: its blocks if it is a float, else itself. Each batch of rows may run the
 * function again, so one that prints gets a run of its own for that. */
static sw_status bind_leaves(jacobian *j, sw_value *leaves) {
  const swi_graph *graph = j->point->graph;
  const swi_nodes *outputs = &graph->outputs;
  const swi_closed *quiet = swi_closed_of(swi_closed_new(swi_drop_effects(graph), NULL, NULL));
  sw_value *images = swi_new_values(target_of(j)->count), *results = swi_new_values(outputs->count);
  if (!quiet || !images || !results) return swi_failure();
  bool prints = swi_graph_any(graph, swi_applies, &(swi_prim){SWI_PRINT});
  j->graph = prints ? quiet->graph : graph;
  if (prints) SWI_TRY(swi_graph_call(graph, j->point->in, results));
  SWI_TRY(map_identity(j, images));
  if (!prints && j->out.count < outputs->count)
    SWI_TRY(swi_graph_call(quiet->graph, j->point->in, results));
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

static bool is_reverse_only(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return stmt->prim == SWI_CALL && swi_callee_of(stmt->params).rules->reverse_only;
}

/* Forward mode keeps nothing, so it wins a tie. But it would differentiate a user's reverse rule,
 * and so give another answer for one that clips or stops its cotangent. */
static bool prefers_forward(const jacobian *j) {
  return count_of(&j->in) <= count_of(&j->out) &&
         !swi_graph_any(j->point->graph, is_reverse_only, NULL);
}

static sw_value jacobian_at(const swi_point *point, sw_mode mode) {
  const swi_nodes *outputs = &point->graph->outputs;
  jacobian j = {.point = point};
  SWI_NEED(side_init(&j.in, point->n_wrt, point->graph->inputs.items));
  SWI_NEED(side_init(&j.out, outputs->count, outputs->items));
  j.forward = mode == SW_AUTO_MODE ? prefers_forward(&j) : mode == SW_FORWARD_MODE;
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

static sw_value forward_jacobian_at(const swi_point *point) {
  return jacobian_at(point, SW_FORWARD_MODE);
}
static sw_value reverse_jacobian_at(const swi_point *point) {
  return jacobian_at(point, SW_REVERSE_MODE);
}
static sw_value auto_jacobian_at(const swi_point *point) {
  return jacobian_at(point, SW_AUTO_MODE);
}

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

static sw_task auto_jacobian_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("jacobian", swi_derivative_begin(argument, wrt, auto_jacobian_at));
}

static const swi_wrt_begin jacobian_begins[] = {[SW_REVERSE_MODE] = reverse_jacobian_begin,
                                                [SW_FORWARD_MODE] = forward_jacobian_begin,
                                                [SW_AUTO_MODE] = auto_jacobian_begin};

static sw_value unknown_mode(sw_mode mode) {
  return SWI_OP("jacobian", swi_invalid("there is no mode %d", (int)mode));
}

sw_task sw_jacobian_begin(sw_value argument, sw_ints wrt, sw_mode mode) {
  if ((unsigned)mode > SW_AUTO_MODE) return (sw_task){unknown_mode(mode).id};
  return jacobian_begins[mode](argument, wrt);
}

sw_fn sw_jacobian(sw_fn f, sw_ints wrt, sw_mode mode) {
  if ((unsigned)mode > SW_AUTO_MODE) return (sw_fn){unknown_mode(mode).id};
  return swi_derivative_of(f, wrt, jacobian_begins[mode]);
}

sw_task sw_hessian_begin(sw_value argument, sw_ints wrt) {
  return SWI_BEGIN("hessian", swi_derivative_begin(argument, wrt, hessian_at));
}

sw_fn sw_hessian(sw_fn f, sw_ints wrt) { return swi_derivative_of(f, wrt, sw_hessian_begin); }
