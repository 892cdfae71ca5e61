/* Dimension analysis: what each primitive does with the axes of its operands. */
#include "transform/dimensions.h"

#include "base/error.h"
#include "ir/nesting.h"

enum { FIXED = -1 };

/* One for each axis of each node. The root of a tree of them stands for the class. */
struct swi_dimension {
  swi_dimension *parent;
  bool fixed;
};

static swi_dimension *root_of(swi_dimension *d) {
  for (; d->parent; d = d->parent)
    if (d->parent->parent) d->parent = d->parent->parent;
  return d;
}

static void tie(swi_dimension *a, swi_dimension *b) {
  a = root_of(a);
  b = root_of(b);
  if (a == b) return;
  b->parent = a;
  a->fixed |= b->fixed;
}

static void fix(swi_dimension *d) { root_of(d)->fixed = true; }

static swi_dimension *axes_of(const swi_dimensions *found, const swi_node *node) {
  return swi_map_find(&found->axes, (uintptr_t)node, NULL, NULL);
}

static bool enter(swi_dimensions *found, const swi_node *node) {
  if (node->type->rank == 0 || axes_of(found, node)) return true;
  swi_dimension *axes = swi_arena_alloc(&found->arena, (size_t)node->type->rank, sizeof *axes);
  return axes && swi_map_add(&found->axes, (uintptr_t)node, axes);
}

/* Primitives without sub-graphs */

/* Where an axis lands once those in two lists are dropped. */
static int axis_among_rest(int axis, int rank, sw_ints a, sw_ints b) {
  swi_axes rest = swi_other_axes(rank, a, b);
  return swi_ints_find(swi_ints(&rest), axis);
}

static int64_t elements_before(const swi_type *type, int axis) {
  int64_t count = 1;
  for (int i = 0; i < axis; i++) count *= type->shape[i];
  return count;
}

static int reshaped_axis(const swi_type *from, const swi_type *to, int axis) {
  for (int i = 0; i < to->rank && swi_element_count(to) > 0; i++)
    if (to->shape[i] == from->shape[axis] && elements_before(to, i) == elements_before(from, axis))
      return i;
  return FIXED;
}

static int product_axis(const swi_stmt *stmt, int operand, int axis) {
  const swi_params *p = stmt->params;
  sw_ints batch = operand ? p->dot.rhs_batch : p->dot.lhs_batch;
  sw_ints inner = operand ? p->dot.rhs_contracting : p->dot.lhs_contracting;
  int rest = axis_among_rest(axis, stmt->in[operand]->type->rank, batch, inner);
  if (rest < 0) return swi_ints_find(batch, axis);
  return rest + (operand ? stmt->in[0]->type->rank - inner.count : batch.count);
}

/* The axis of the results to which an axis of an operand is tied, or FIXED. */
static int result_axis(const swi_stmt *stmt, int operand, int axis) {
  const swi_params *p = stmt->params;
  const swi_type *in = stmt->in[operand]->type, *out = stmt->out->type;
  switch (stmt->prim) {
  case SWI_BROADCAST: {
    int to = (int)p->broadcast.axes.items[axis];
    return out->shape[to] == in->shape[axis] ? to : FIXED;
  }
  case SWI_RESHAPE: return reshaped_axis(in, out, axis);
  case SWI_TRANSPOSE: return swi_ints_find(p->transpose.perm, axis);
  case SWI_REV: return swi_ints_find(p->axes.axes, axis) < 0 ? axis : FIXED;
  case SWI_PAD:
    return p->pad.low.items[axis] || p->pad.high.items[axis] || p->pad.interior.items[axis] ? FIXED
                                                                                            : axis;
  case SWI_SLICE:
  case SWI_DYNAMIC_SLICE: return out->shape[axis] == in->shape[axis] ? axis : FIXED;
  case SWI_DYNAMIC_UPDATE_SLICE:
    return out->shape[axis] == stmt->in[1]->type->shape[axis] ? axis : FIXED;
  case SWI_GATHER: return operand == 1 ? p->axis.axis : axis == p->axis.axis ? FIXED : axis;
  case SWI_SCATTER: return operand == 1 || axis == p->scatter.axis ? FIXED : axis;
  case SWI_SUM:
  case SWI_PROD:
  case SWI_MAX:
  case SWI_MIN: return axis_among_rest(axis, in->rank, p->axes.axes, SW_NONE);
  case SWI_CONCATENATE:
  case SWI_CUMSUM:
  case SWI_CUMPROD:
  case SWI_CUMMAX:
  case SWI_CUMMIN: return axis == p->axis.axis ? FIXED : axis;
  case SWI_DOT_GENERAL: return product_axis(stmt, operand, axis);
  default: return swi_is_elementwise(stmt->prim) ? axis : FIXED;
  }
}

/* Whether a result that no operand is tied to is the same all along an axis. */
static bool repeats_along(const swi_stmt *stmt, int axis) {
  return stmt->prim == SWI_FILL || stmt->prim == SWI_BROADCAST ||
         (stmt->prim == SWI_IOTA && axis != stmt->params->iota.axis);
}

static void tie_plain(const swi_dimensions *found, const swi_stmt *stmt) {
  bool tied[SWI_MAX_RANK] = {false};
  for (int i = 0; i < stmt->n_in; i++) {
    swi_dimension *axes = axes_of(found, stmt->in[i]);
    for (int axis = 0; axis < stmt->in[i]->type->rank; axis++) {
      int to = stmt->n_out == 1 ? result_axis(stmt, i, axis) : FIXED;
      if (to == FIXED) {
        fix(&axes[axis]);
        continue;
      }
      tie(&axes[axis], &axes_of(found, stmt->out)[to]);
      tied[to] = true;
    }
  }
  for (int i = 0; i < stmt->n_out; i++)
    for (int axis = 0; axis < stmt->out[i].type->rank; axis++)
      if (!tied[axis] && !repeats_along(stmt, axis)) fix(&axes_of(found, &stmt->out[i])[axis]);
}

/* Loops that run while any slice does */

static bool is_mask(const swi_node *node, const swi_node *mask) {
  const swi_stmt *broadcast = swi_made_by(node, SWI_BROADCAST);
  return (broadcast ? broadcast->in[0] : node) == mask;
}

/* Recognises the `while` that batching makes where slices diverge: it runs while any flag of a
 * carried mask is set, a step only clears flags, and it changes a slice only if its flag is set. So
 * a slice gets the same result if its loop ends with its own flag, and the test fixes nothing. */
static bool ends_by_slices(const swi_stmt *stmt) {
  if (stmt->prim != SWI_WHILE) return false;
  const swi_graph *cond = stmt->params->loop.cond, *body = stmt->params->loop.body;
  const swi_stmt *any = swi_made_by(cond->outputs.items[0], SWI_MAX);
  int last = stmt->n_out - 1;
  if (!any || cond->stmts.count > 1 || last < 0 || any->in[0] != cond->inputs.items[last])
    return false;
  const swi_node *mask = body->inputs.items[last];
  const swi_stmt *next = swi_made_by(body->outputs.items[last], SWI_AND);
  if (!next || (next->in[0] != mask && next->in[1] != mask)) return false;
  for (int i = 0; i < last; i++) {
    const swi_stmt *choice = swi_made_by(body->outputs.items[i], SWI_IFELSE);
    if (!choice || !is_mask(choice->in[0], mask) || choice->in[2] != body->inputs.items[i])
      return false;
  }
  return true;
}

/* Branches and loops */

/* `outer` has the type of `inner`, or is a stack of those. */
static void tie_nodes(const swi_dimensions *found, const swi_node *outer, const swi_node *inner) {
  swi_dimension *outside = axes_of(found, outer), *inside = axes_of(found, inner);
  int stacked = outer->type->rank - inner->type->rank;
  if (stacked) fix(outside);
  for (int axis = 0; axis < inner->type->rank; axis++) tie(&outside[axis + stacked], &inside[axis]);
}

static bool tie_statement(swi_dimensions *found, const swi_stmt *stmt);

static bool tie_nested(swi_dimensions *found, const swi_stmt *stmt) {
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int k = 0; k < nesting.count; k++) {
    const swi_graph *graph = nesting.graphs[k];
    bool is_test = k < nesting.n_tests;
    for (int i = 0; i < graph->inputs.count; i++) {
      if (!enter(found, graph->inputs.items[i])) return false;
      tie_nodes(found, stmt->in[nesting.n_selectors + i], graph->inputs.items[i]);
    }
    if (is_test && ends_by_slices(stmt)) continue;
    for (int i = 0; i < graph->stmts.count; i++)
      if (!tie_statement(found, graph->stmts.items[i])) return false;
    for (int i = 0; !is_test && i < stmt->n_out; i++)
      tie_nodes(found, &stmt->out[i], graph->outputs.items[i]);
  }
  for (int i = 0; i < nesting.n_carry; i++) tie_nodes(found, &stmt->out[i], stmt->in[i]);
  return true;
}

static bool tie_statement(swi_dimensions *found, const swi_stmt *stmt) {
  for (int i = 0; i < stmt->n_in + stmt->n_out; i++)
    if (!enter(found, i < stmt->n_in ? stmt->in[i] : &stmt->out[i - stmt->n_in])) return false;
  if (swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)) return tie_nested(found, stmt);
  tie_plain(found, stmt);
  return true;
}

/* An array that has a dimension twice, such as an outer product, joins each position with all. */
static void fix_if_twice(const swi_dimensions *found, const swi_node *node) {
  swi_dimension *axes = axes_of(found, node);
  for (int i = 0; axes && i < node->type->rank; i++)
    for (int j = 0; j < i; j++)
      if (root_of(&axes[i]) == root_of(&axes[j])) fix(&axes[i]);
}

static bool fix_repeated(const swi_stmt *stmt, const void *found) {
  for (int i = 0; i < stmt->n_in; i++) fix_if_twice(found, stmt->in[i]);
  for (int i = 0; i < stmt->n_out; i++) fix_if_twice(found, &stmt->out[i]);
  return false;
}

sw_status swi_find_dimensions(swi_dimensions *found, const swi_stmt *stmt) {
  if (!tie_statement(found, stmt)) return swi_failure();
  swi_stmt_any(stmt, fix_repeated, found);
  return SW_OK;
}

void swi_dimensions_free(swi_dimensions *found) {
  swi_map_free(&found->axes);
  swi_arena_free(&found->arena);
}

const swi_dimension *swi_free_dimension(const swi_dimensions *found, const swi_node *node,
                                        int axis) {
  swi_dimension *axes = axes_of(found, node), *root = axes ? root_of(&axes[axis]) : NULL;
  return root && !root->fixed ? root : NULL;
}

int swi_axis_in(const swi_dimensions *found, const swi_dimension *dimension, const swi_node *node) {
  for (int axis = 0; axis < node->type->rank; axis++)
    if (swi_free_dimension(found, node, axis) == dimension) return axis;
  return -1;
}
