/* Peephole rewrites, and the value numbering that finds common subexpressions. Each looks at one
 * statement and at those that made its operands:
 *
 *   reshape(reshape(x))  ==>  reshape(x)          x * 1  ==>  x
 *   sum(broadcast(x))    ==>  n * x               sum(-x)  ==>  -sum(x)
 *
 * It assumes that the operands have been rewritten already. Each keeps every value, infinities and
 * NaN included, so x * 0 stays as it is. */
#include "transform/simplify/rewrite.h"

#include <math.h>

#include "backend/kernels/kernels.h"
#include "transform/simplify/choices.h"
#include "transform/simplify/pieces.h"

void swi_rewriter_free(swi_rewriter *r) {
  swi_map_free(&r->literals);
  swi_map_free(&r->stmts);
}

static bool has_dtype(const void *node, const void *dtype) {
  return ((const swi_node *)node)->type->dtype == *(const sw_dtype *)dtype;
}

const swi_node *swi_rewrite_literal(swi_rewriter *r, sw_dtype dtype, swi_scalar value) {
  const swi_node *node = swi_map_find(&r->literals, value.bits, has_dtype, &dtype);
  if (node) return node;
  node = swi_graph_add_literal(r->graph, dtype, value);
  return node && swi_map_add(&r->literals, value.bits, (void *)node) ? node : NULL;
}

static bool commutes(swi_prim prim) {
  return prim == SWI_ADD || prim == SWI_MUL || prim == SWI_SCALE;
}

static bool same_stmt(const void *a, const void *b) {
  const swi_stmt *x = a, *y = b;
  if (x->prim != y->prim || x->n_in != y->n_in) return false;
  if (commutes(x->prim) && x->in[0] == y->in[1] && x->in[1] == y->in[0]) return true;
  for (int i = 0; i < x->n_in; i++)
    if (x->in[i] != y->in[i]) return false;
  return swi_params_equal(swi_prims[x->prim].fields, x->params, y->params);
}

const swi_stmt *swi_add_once(swi_rewriter *r, swi_prim prim, const swi_params *params, int n_in,
                             const swi_node *const *in) {
  uint64_t hash = swi_params_hash(prim, swi_prims[prim].fields, params);
  for (int i = 0; i < n_in; i++) {
    if (!in[i]) return NULL;
    uint64_t id = (uint64_t)in[i]->id;
    hash = commutes(prim) ? hash + swi_mix(prim, id) : swi_mix(hash, id);
  }
  const swi_stmt probe = {
      .prim = prim, .params = params, .n_in = n_in, .in = (const swi_node **)in};
  const swi_stmt *stmt = swi_map_find(&r->stmts, hash, same_stmt, &probe);
  if (stmt) return stmt;
  stmt = swi_graph_add_stmt(r->graph, prim, params, n_in, in);
  /* A print must happen again, but a check that has passed once will pass again. */
  bool repeats = stmt && stmt->effects && prim != SWI_CHECK;
  return stmt && (repeats || swi_map_add(&r->stmts, hash, (void *)stmt)) ? stmt : NULL;
}

const swi_node *swi_add_node(swi_rewriter *r, swi_prim prim, const swi_params *params, int n_in,
                             const swi_node *const *in) {
  const swi_stmt *stmt = swi_add_once(r, prim, params, n_in, in);
  return stmt ? stmt->out : NULL;
}

/* The operand of `stmt`, to use in place of its result. */
static const swi_node *bypass(swi_rewriter *r, const swi_stmt *stmt) {
  r->bypassed = true;
  return stmt->in[0];
}

/* Arrays of one value */

static bool is_uniform(const swi_node *node) {
  const swi_stmt *broadcast = swi_made_by(node, SWI_BROADCAST);
  return node->type->rank == 0 || swi_made_by(node, SWI_FILL) ||
         (broadcast && broadcast->in[0]->type->rank == 0);
}

static const swi_node *uniform_scalar(swi_rewriter *r, const swi_node *node) {
  if (node->type->rank == 0) return node;
  if (node->stmt->prim == SWI_BROADCAST) return bypass(r, node->stmt);
  r->bypassed = true;
  return swi_rewrite_literal(r, node->type->dtype, node->stmt->params->fill.value);
}

const swi_scalar *swi_uniform_value(const swi_node *node) {
  if (swi_made_by(node, SWI_BROADCAST)) node = node->stmt->in[0];
  if (swi_made_by(node, SWI_FILL)) return &node->stmt->params->fill.value;
  return node->kind == SWI_NODE_LITERAL ? &node->literal : NULL;
}

/* The value of all elements if it is known, else NaN. */
static double known_value(const swi_node *node) {
  const swi_scalar *value = swi_uniform_value(node);
  return value ? swi_scalar_to_double(*value, node->type->dtype) : NAN;
}

/* Whether adding it changes nothing. Among floats that is -0, since 0 + -0 is 0. */
static bool adds_nothing(const swi_node *node) {
  double value = known_value(node);
  return value == 0 && (signbit(value) || !swi_is_float(node->type->dtype));
}

static const swi_node *spread(swi_rewriter *r, const swi_node *scalar, const swi_type *type) {
  if (type->rank == 0) return scalar;
  return swi_add_node(r, SWI_BROADCAST, &(swi_params){.broadcast = {swi_shape_of(type), SW_NONE}},
                      1, &scalar);
}

/* Rearrangements */

static const swi_node *rewrite_reshape(swi_rewriter *r, const swi_node *x, const swi_type *type) {
  if (swi_made_by(x, SWI_RESHAPE)) x = bypass(r, x->stmt);
  if (swi_same_shape(x->type, type)) return x;
  if (is_uniform(x)) return spread(r, uniform_scalar(r, x), type);
  return swi_add_node(r, SWI_RESHAPE, &(swi_params){.reshape = {swi_shape_of(type)}}, 1, &x);
}

/* outer[inner[i]] for each i. */
static swi_axes compose(sw_ints outer, sw_ints inner) {
  swi_axes result = {.count = inner.count};
  for (int i = 0; i < inner.count; i++) result.items[i] = outer.items[inner.items[i]];
  return result;
}

static const swi_node *rewrite_transpose(swi_rewriter *r, const swi_stmt *stmt, const swi_node *x) {
  sw_ints perm = stmt->params->transpose.perm;
  swi_axes composed;
  if (swi_made_by(x, SWI_TRANSPOSE)) {
    composed = compose(x->stmt->params->transpose.perm, perm);
    perm = swi_ints(&composed);
    x = bypass(r, x->stmt);
  }
  /* Axes of size 1 change places for free. */
  bool reorders = false;
  int64_t last = -1;
  for (int i = 0; i < perm.count; i++) {
    if (x->type->shape[perm.items[i]] == 1) continue;
    reorders |= perm.items[i] < last;
    last = perm.items[i];
  }
  if (!reorders || is_uniform(x)) return rewrite_reshape(r, x, stmt->out->type);
  return swi_add_node(r, SWI_TRANSPOSE, &(swi_params){.transpose = {perm}}, 1, &x);
}

static const swi_node *rewrite_broadcast(swi_rewriter *r, const swi_node *x, const swi_type *type,
                                         sw_ints axes) {
  if (!x) return NULL;
  if (is_uniform(x)) return spread(r, uniform_scalar(r, x), type);
  if (swi_element_count(type) && swi_element_count(type) == swi_element_count(x->type))
    return rewrite_reshape(r, x, type);
  swi_axes composed;
  if (swi_made_by(x, SWI_BROADCAST)) {
    composed = compose(axes, x->stmt->params->broadcast.axes);
    axes = swi_ints(&composed);
    x = bypass(r, x->stmt);
  }
  return swi_add_node(r, SWI_BROADCAST, &(swi_params){.broadcast = {swi_shape_of(type), axes}}, 1,
                      &x);
}

static const swi_node *rewrite_read(swi_rewriter *r, const swi_stmt *stmt,
                                    const swi_node *const *in) {
  const swi_type *type = stmt->out->type;
  swi_axes start, limit, strides;
  const swi_node *source = swi_source_of_read(stmt, in, &start), *x = source ? source : in[0];
  bool is_whole = swi_same_shape(x->type, type);
  if (!is_whole && !is_uniform(x) && (!source || (x == in[0] && stmt->prim == SWI_SLICE)))
    return swi_add_node(r, stmt->prim, stmt->params, stmt->n_in, in);
  r->bypassed = true;
  if (is_uniform(x)) return spread(r, uniform_scalar(r, x), type);
  if (is_whole) return x;
  limit = strides = start;
  for (int axis = 0; axis < type->rank; axis++) {
    limit.items[axis] += type->shape[axis];
    strides.items[axis] = 1;
  }
  swi_params params = {.slice = {swi_ints(&start), swi_ints(&limit), swi_ints(&strides)}};
  return swi_add_node(r, SWI_SLICE, &params, 1, &x);
}

/* Elementwise primitives */

static const swi_node *fold(swi_rewriter *r, const swi_stmt *stmt,
                            const swi_node *const *literals) {
  const swi_type *types[3], *result_type = swi_scalar_type(stmt->out->type->dtype);
  swi_buffer *in[3], *out = NULL;
  for (int i = 0; i < stmt->n_in; i++) {
    types[i] = literals[i]->type;
    in[i] = swi_buffer_view(NULL, (void *)&literals[i]->literal, 0, NULL);
    if (in[i]) continue;
    while (i--) swi_buffer_release(in[i]);
    return NULL;
  }
  swi_kernel_args args = {stmt->prim, stmt->params, stmt->n_in, 1, types, &result_type, in, &out};
  if (swi_kernel_run(&args) != SW_OK) return NULL;
  swi_scalar value = swi_scalar_load(result_type->dtype, out->data);
  swi_buffer_release(out);
  return swi_rewrite_literal(r, result_type->dtype, value);
}

/* Works on the scalars, once, and spreads the result. */
static const swi_node *rewrite_uniform(swi_rewriter *r, const swi_stmt *stmt,
                                       const swi_node *const *in) {
  const swi_node *scalars[3];
  bool literal = true;
  for (int i = 0; i < stmt->n_in; i++) {
    scalars[i] = uniform_scalar(r, in[i]);
    if (!scalars[i]) return NULL;
    literal &= scalars[i]->kind == SWI_NODE_LITERAL;
  }
  const swi_node *scalar = literal ? fold(r, stmt, scalars)
                                   : swi_add_node(r, stmt->prim, stmt->params, stmt->n_in, scalars);
  return spread(r, scalar, stmt->out->type);
}

/* The axes along which the elements of some operand differ. */
static swi_axes varying_axes(const swi_type *type, int count, const swi_node *const *in) {
  swi_axes varying = {0};
  for (int axis = 0; axis < type->rank; axis++) {
    bool varies = false;
    for (int i = 0; i < count; i++) {
      const swi_stmt *broadcast = swi_made_by(in[i], SWI_BROADCAST);
      int from = broadcast ? swi_ints_find(broadcast->params->broadcast.axes, axis) : axis;
      const swi_node *source = broadcast ? broadcast->in[0] : in[i];
      varies |= !is_uniform(in[i]) && from >= 0 && source->type->shape[from] != 1;
    }
    if (varies) varying.items[varying.count++] = axis;
  }
  return varying;
}

/* A broadcast without its axes that are not among `kept`, which leaves it the shape of `narrow`. */
static const swi_node *narrowed(swi_rewriter *r, const swi_node *x, sw_ints kept,
                                const swi_type *narrow) {
  if (is_uniform(x)) return spread(r, uniform_scalar(r, x), narrow);
  const swi_type *source = x->stmt->in[0]->type;
  swi_type squeezed = {.dtype = source->dtype};
  swi_axes axes = {0};
  for (int axis = 0; axis < source->rank; axis++) {
    if (source->shape[axis] == 1) continue;
    squeezed.shape[squeezed.rank++] = source->shape[axis];
    axes.items[axes.count++] = swi_ints_find(kept, x->stmt->params->broadcast.axes.items[axis]);
  }
  return rewrite_broadcast(r, rewrite_reshape(r, bypass(r, x->stmt), &squeezed), narrow,
                           swi_ints(&axes));
}

/* Where all operands repeat along some axes, works without those, and broadcasts the result. */
static const swi_node *rewrite_repeated(swi_rewriter *r, const swi_stmt *stmt,
                                        const swi_node *const *in) {
  const swi_type *type = stmt->out->type;
  swi_axes kept = varying_axes(type, stmt->n_in, in);
  swi_type narrow = {.dtype = type->dtype, .rank = kept.count};
  for (int i = 0; i < kept.count; i++) narrow.shape[i] = type->shape[kept.items[i]];
  if (swi_element_count(&narrow) >= swi_element_count(type))
    return swi_add_node(r, stmt->prim, stmt->params, stmt->n_in, in);
  const swi_node *operands[3];
  for (int i = 0; i < stmt->n_in; i++) operands[i] = narrowed(r, in[i], swi_ints(&kept), &narrow);
  return rewrite_broadcast(r, swi_add_node(r, stmt->prim, stmt->params, stmt->n_in, operands), type,
                           swi_ints(&kept));
}

/* The operand that is the result, or -1. */
static int identity_operand(const swi_stmt *stmt, const swi_node *const *in) {
  switch (stmt->prim) {
  case SWI_CONVERT:
  case SWI_BITCAST: return in[0]->type->dtype == stmt->out->type->dtype ? 0 : -1;
  case SWI_IFELSE:
    return known_value(in[0]) == 1 || in[1] == in[2] ? 1 : known_value(in[0]) == 0 ? 2 : -1;
  case SWI_AND:
  case SWI_OR:
    /* A known bool is either the result, or leaves it to the other operand. */
    for (int i = 0; stmt->out->type->dtype == SW_BOOL && i < 2; i++)
      if (!isnan(known_value(in[i])))
        return known_value(in[i]) == (stmt->prim == SWI_OR) ? i : 1 - i;
    return in[0] == in[1] ? 0 : -1;
  case SWI_ADD: return adds_nothing(in[1]) ? 0 : adds_nothing(in[0]) ? 1 : -1;
  case SWI_MUL:
  case SWI_SCALE: return known_value(in[1]) == 1 ? 0 : known_value(in[0]) == 1 ? 1 : -1;
  case SWI_DIV:
  case SWI_POW: return known_value(in[1]) == 1 ? 0 : -1;
  default: return -1;
  }
}

static const swi_node *rewrite_elementwise(swi_rewriter *r, const swi_stmt *stmt,
                                           const swi_node *const *in) {
  int same = identity_operand(stmt, in);
  r->bypassed |= same >= 0;
  if (same >= 0) return in[same];
  if (stmt->prim == SWI_POW && known_value(in[1]) == 2) {
    r->bypassed = true;
    return swi_add_node(r, SWI_MUL, NULL, 2, (const swi_node *[]){in[0], in[0]});
  }
  if ((stmt->prim == SWI_NEGATE || stmt->prim == SWI_NOT) && swi_made_by(in[0], stmt->prim))
    return bypass(r, in[0]->stmt);
  if (swi_tests_a_choice(stmt, in)) return swi_rewrite_test(r, stmt, in);
  /* A factor that is neither 0 nor infinite needs no guard. */
  if (stmt->prim == SWI_SCALE && (isnormal(known_value(in[0])) || isnormal(known_value(in[1]))))
    return swi_add_node(r, SWI_MUL, NULL, 2, in);

  bool uniform = true;
  for (int i = 0; i < stmt->n_in; i++) uniform &= is_uniform(in[i]);
  return uniform ? rewrite_uniform(r, stmt, in) : rewrite_repeated(r, stmt, in);
}

/* Reductions. Each rule moves one closer to the source of its terms, where it does less work, and
 * where value numbering finds others over the same terms. A factor other than -1 stays inside a
 * sum: outside, it would change what overflows, and what an infinite factor gives. */

static const swi_node *rewrite_reduction(swi_rewriter *r, swi_prim prim, const swi_node *x,
                                         sw_ints axes, const swi_type *type);

const swi_node *swi_add_uniform(swi_rewriter *r, const swi_type *type, swi_scalar value) {
  return spread(r, swi_rewrite_literal(r, type->dtype, value), type);
}

/* 0 + x or 0 - x. A sum starts from 0, and so is never -0. */
static const swi_node *from_zero(swi_rewriter *r, swi_prim prim, const swi_node *x) {
  return x ? swi_add_node(r, prim, NULL, 2,
                          (const swi_node *[]){swi_add_uniform(r, x->type, (swi_scalar){0}), x})
           : NULL;
}

/* The node of which `x` is the negative, or NULL. */
static const swi_node *negated(const swi_node *x) {
  if (swi_made_by(x, SWI_NEGATE)) return x->stmt->in[0];
  for (int i = 0; swi_made_by(x, SWI_MUL) && i < 2; i++)
    if (known_value(x->stmt->in[i]) == -1) return x->stmt->in[1 - i];
  return NULL;
}

/* Reduces only along the axes on which a broadcast varies. Along the others a sum is a multiple. */
static const swi_node *reduce_broadcast(swi_rewriter *r, swi_prim prim, const swi_node *x,
                                        sw_ints axes, const swi_type *type) {
  swi_axes varying = varying_axes(x->type, 1, &x), reduced = {0}, places = {0};
  swi_type narrow = {.dtype = type->dtype, .rank = varying.count}, result = {.dtype = type->dtype};
  int64_t repeats = 1;
  for (int axis = 0, place = 0; axis < x->type->rank; axis++) {
    int at = swi_ints_find(swi_ints(&varying), axis);
    bool is_reduced = swi_ints_find(axes, axis) >= 0;
    if (at >= 0) narrow.shape[at] = x->type->shape[axis];
    if (at < 0 && is_reduced) repeats *= x->type->shape[axis];
    if (at >= 0 && is_reduced) reduced.items[reduced.count++] = at;
    if (at >= 0 && !is_reduced) {
      result.shape[result.rank++] = x->type->shape[axis];
      places.items[places.count++] = place;
    }
    place += !is_reduced;
  }
  const swi_node *y = narrowed(r, x, swi_ints(&varying), &narrow);
  y = y ? rewrite_reduction(r, prim, y, swi_ints(&reduced), &result) : NULL;
  if (prim == SWI_SUM && type->dtype != SW_BOOL) {
    swi_scalar count = swi_scalar_convert((swi_scalar){.i64 = repeats}, SW_I64, type->dtype);
    y = from_zero(r, SWI_ADD,
                  swi_add_node(r, SWI_MUL, NULL, 2,
                               (const swi_node *[]){y, swi_add_uniform(r, &result, count)}));
  }
  return rewrite_broadcast(r, y, type, swi_ints(&places));
}

static bool repeats_along(const swi_node *x, sw_ints axes) {
  if (swi_element_count(x->type) == 0 || !(is_uniform(x) || swi_made_by(x, SWI_BROADCAST)))
    return false;
  swi_axes varying = varying_axes(x->type, 1, &x);
  for (int i = 0; i < axes.count; i++)
    if (swi_ints_find(swi_ints(&varying), axes.items[i]) < 0) return true;
  return false;
}

static const swi_node *rewrite_reduction(swi_rewriter *r, swi_prim prim, const swi_node *x,
                                         sw_ints axes, const swi_type *type) {
  if (axes.count == 0) return x;
  /* The order of all the elements makes no difference. */
  swi_axes all = {0};
  while (type->rank == 0 && (swi_made_by(x, SWI_RESHAPE) || swi_made_by(x, SWI_TRANSPOSE)) &&
         x->stmt->in[0]->type->rank > 0) {
    x = bypass(r, x->stmt);
    all = swi_axis_range(x->type->rank);
    axes = swi_ints(&all);
  }
  if (repeats_along(x, axes)) return reduce_broadcast(r, prim, x, axes, type);
  const swi_node *opposite = prim == SWI_SUM ? negated(x) : NULL;
  r->bypassed |= opposite != NULL;
  x = opposite ? opposite : x;
  const swi_node *total = swi_add_node(r, prim, &(swi_params){.axes = {axes}}, 1, &x);
  return opposite ? from_zero(r, SWI_SUB, total) : total;
}

const swi_node *swi_rewrite(swi_rewriter *r, const swi_stmt *stmt, const swi_node *const *in) {
  if (swi_is_elementwise(stmt->prim)) return rewrite_elementwise(r, stmt, in);
  const swi_type *type = stmt->out->type;
  switch (stmt->prim) {
  case SWI_FILL:
    if (type->rank == 0) return swi_rewrite_literal(r, type->dtype, stmt->params->fill.value);
    break;
  case SWI_RESHAPE: return rewrite_reshape(r, in[0], type);
  case SWI_TRANSPOSE: return rewrite_transpose(r, stmt, in[0]);
  case SWI_BROADCAST: return rewrite_broadcast(r, in[0], type, stmt->params->broadcast.axes);
  case SWI_SLICE:
  case SWI_DYNAMIC_SLICE: return rewrite_read(r, stmt, in);
  case SWI_DYNAMIC_UPDATE_SLICE:
    if (!swi_same_shape(in[1]->type, type)) break;
    r->bypassed = true;
    return in[1];
  case SWI_SUM:
  case SWI_MAX:
  case SWI_MIN: return rewrite_reduction(r, stmt->prim, in[0], stmt->params->axes.axes, type);
  case SWI_REV:
  case SWI_PROD:
    if (stmt->params->axes.axes.count == 0) return in[0];
    break;
  default: break;
  }
  return swi_add_node(r, stmt->prim, stmt->params, stmt->n_in, in);
}
