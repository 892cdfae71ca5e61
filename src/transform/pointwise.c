/* Calls of pointwise functions, and their rules. */
#include "transform/pointwise.h"

#include <assert.h>
#include <limits.h>

#include "runtime/control.h"
#include "runtime/tree.h"
#include "transform/batch/rules.h"
#include "transform/decompose.h"
#include "transform/jvp/jvp.h"
#include "transform/jvp/rules.h"
#include "transform/retrace.h"
#include "transform/simplify.h"

/* The data of a call: the graph for one element, and the two numbers of its `variant`. */
enum { ELEMENT, OPTIONS, ORDERS };

static const swi_graph *element_of(sw_value data) { return swi_held_graph(sw_at(data, ELEMENT)); }

/* An operand with the result's shape; NULL if all are scalars. */
static const swi_type *widest(int n_in, const sw_value *in) {
  for (int i = 0; i < n_in; i++)
    if (sw_rank(in[i]) > 0) return swi_type_of(in[i]);
  return NULL;
}

static sw_value spread_to(sw_value x, const swi_type *type) {
  return sw_rank(x) == 0 ? swi_broadcast(x, swi_shape_of(type), SW_NONE) : x;
}

typedef struct {
  const swi_graph *element;
  const sw_value *in;
} application;

/* Scalar operands are closed over, so that work on them alone can leave the loop. */
static void bind_step(void *context, const sw_value *elements, sw_value *out) {
  const application *a = context;
  sw_value in[SWI_MAX_POINTWISE_OPERANDS];
  for (int i = 0; i < a->element->inputs.count; i++)
    in[i] = sw_rank(a->in[i]) ? *elements++ : a->in[i];
  (void)swi_graph_call(a->element, in, out);
}

sw_status swi_pointwise_body(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  const swi_type *type = widest(n_in, in);
  if (!type) return swi_graph_call(element_of(data), in, out);
  swi_scan_form form = {.n_ys = 1, .steps = swi_element_count(type)};
  sw_value vectors[SWI_MAX_POINTWISE_OPERANDS];
  for (int i = 0; i < n_in; i++)
    if (sw_rank(in[i]) > 0) vectors[form.n_xs++] = swi_reshape(in[i], SW_INTS(form.steps));
  SWI_TRY(swi_scan(form, vectors, bind_step, &(application){element_of(data), in}, out));
  *out = swi_reshape(*out, swi_shape_of(type));
  return sw_check(*out);
}

/* A function, or a partial derivative of it. `orders` has a byte for each operand. */
typedef struct {
  const swi_pointwise *f;
  int options;
  int64_t orders;
  const sw_value *in;
} variant;

static int64_t once_in(int operand) { return (int64_t)1 << (CHAR_BIT * operand); }

static void bind_element(void *context, const sw_value *in, sw_value *out) {
  const variant *v = context;
  *out = v->f->element(in, v->options);
}

typedef struct {
  const swi_graph *element;
  int operand;
} partial;

static void bind_partial(void *context, const sw_value *in, sw_value *out) {
  const partial *p = context;
  sw_value d_in[SWI_MAX_POINTWISE_OPERANDS] = {{0}};
  d_in[p->operand] = swi_full_like(in[p->operand], 1);
  if (swi_push_forward(p->element, in, d_in, out) != SW_OK) *out = swi_poison();
}

/* A simplified sw_graph of `body`, for one element of the operands. */
static sw_value trace_element(const variant *v, swi_body body, void *context) {
  sw_value like[SWI_MAX_POINTWISE_OPERANDS];
  for (int i = 0; i < v->f->n_in; i++)
    like[i] = swi_abstract_new(swi_scalar_type(sw_dtype_of(v->in[i])), false);
  const swi_closed *traced = swi_closed_of(swi_trace_flat(v->f->n_in, like, 1, body, context));
  if (!traced) return swi_poison();
  assert(traced->graph->n_captures == 0);
  return swi_closed_new(swi_simplify(traced->graph, NULL), NULL, NULL);
}

/* The operands take their turns in one order. So a mixed derivative has one graph however it was
 * reached, and is computed once. */
static sw_value element_graph(variant *v) {
  sw_value graph = trace_element(v, bind_element, v);
  for (int k = 0; k < v->f->n_in; k++) {
    for (int64_t order = v->orders / once_in(k) & UCHAR_MAX; order > 0; order--) {
      const swi_closed *lower = swi_closed_of(graph);
      if (!lower) return swi_poison();
      graph = trace_element(v, bind_partial, &(partial){lower->graph, k});
    }
  }
  return graph;
}

static void bind_variant(void *context, const sw_value *unused, sw_value *out) {
  (void)unused;
  variant *v = context;
  sw_value data = SW_LIST(element_graph(v), sw_static_int(v->options), sw_static_int(v->orders));
  swi_callee callee = {v->f->name, &v->f->rules, data};
  if (swi_failed(data) || swi_trace_call(callee, v->f->n_in, v->in, 1, out) != SW_OK)
    *out = swi_poison();
}

static sw_value apply(variant v) {
  assert(v.f->n_in <= SWI_MAX_POINTWISE_OPERANDS);
  SWI_NEED(swi_check_values(v.f->n_in, v.in));
  sw_value result = SWI_NOTHING;
  (void)swi_stage(1, bind_variant, &v, &result);
  return result;
}

sw_value swi_apply_pointwise(const swi_pointwise *f, int options, const sw_value *in) {
  return apply((variant){f, options, 0, in});
}

/* Derivatives */

static sw_value slope_in(const swi_jvp *d, int k, sw_value y) {
  swi_callee callee = swi_callee_of(d->params);
  const swi_pointwise *f = (const swi_pointwise *)callee.rules;
  int64_t options = 0, orders = 0;
  SWI_NEED(sw_static_int_of(sw_at(callee.data, OPTIONS), &options));
  SWI_NEED(sw_static_int_of(sw_at(callee.data, ORDERS), &orders));
  sw_value given = f->slope && orders == 0 ? f->slope(k, d->in, y, (int)options) : SWI_NOTHING;
  if (given.id) return given;
  return apply((variant){f, (int)options | f->when_derived, orders + once_in(k), d->in});
}

sw_status swi_pointwise_jvp(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  SWI_TRY(swi_bind_primal(d, out));
  const swi_type *type = d->stmt->out->type;
  for (int k = 0; k < d->stmt->n_in; k++) {
    if (swi_is_zero(d->d_in[k])) continue;
    sw_value slope = spread_to(slope_in(d, k, *out), type);
    *d_out = swi_add_tangents(*d_out, swi_binary(SWI_SCALE, spread_to(d->d_in[k], type), slope));
  }
  return sw_check(*d_out);
}

/* Batching */

sw_status swi_pointwise_batch(const swi_batching *b, sw_value *out) {
  swi_axes shape = swi_prepend(b->size, swi_shape_of(b->stmt->out->type), 0);
  sw_value in[SWI_MAX_POINTWISE_OPERANDS];
  for (int i = 0; i < b->stmt->n_in; i++) {
    if (b->stmt->in[i]->type->rank > 0)
      in[i] = swi_mapped_operand(b, i);
    else
      in[i] = b->mapped[i] ? swi_broadcast(b->in[i], swi_ints(&shape), SW_INTS(0)) : b->in[i];
  }
  return swi_trace_call(swi_callee_of(b->params), b->stmt->n_in, in, 1, out);
}

static bool nests(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return swi_has_trait(stmt->prim, SWI_TRAIT_NESTS);
}

static bool is_pointwise_scan(const swi_stmt *stmt, const void *unused) {
  if (stmt->prim != SWI_SCAN || stmt->effects) return false;
  swi_scan_form form = swi_scan_form_of(stmt);
  bool on_elements = form.n_carry == 0 && form.n_xs > 0 && form.steps > 0;
  for (int i = 0; i < stmt->n_in; i++) on_elements &= stmt->in[i]->type->rank == (i < form.n_xs);
  return on_elements && swi_graph_any(stmt->params->scan.body, nests, unused);
}

static sw_status bind_batched(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                              void *context) {
  static const swi_allowance allowance = {.at_once = 8 << 20, .per_batch = 4 << 20};
  if (!swi_stmt_any(stmt, is_pointwise_scan, NULL))
    return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
  if (!is_pointwise_scan(stmt, NULL))
    return swi_retrace_nested(stmt, in, out, bind_batched, context);
  bool *mapped = swi_new_flags(stmt->n_in);
  if (!mapped) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) mapped[i] = stmt->in[i]->type->rank > 0;
  return swi_batch_within(allowance, stmt->params->scan.body, in, mapped, stmt->params->scan.steps,
                          out);
}

sw_value swi_batch_pointwise_scans(sw_value graph) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed) return swi_poison();
  if (!swi_graph_any(closed->graph, is_pointwise_scan, NULL)) return graph;
  /* Each batch is a call. */
  return swi_decompose(SWI_OP(NULL, swi_retrace(graph, bind_batched, NULL)),
                       SWI_KEEP_FACTORISATIONS);
}
