/* Tracing the derivatives of a function as linear maps, and binding their compressed forms. */
#include "transform/sparsity/maps.h"

#include "runtime/control.h"
#include "runtime/promote.h"
#include "transform/batch/batch.h"
#include "transform/jvp/jvp.h"
#include "transform/part.h"
#include "transform/transpose/transpose.h"

static sw_value simplified(sw_value graph) {
  return SWI_VALUE_OF(
      sw_graph_simplify((sw_graph){graph.id}, SW_PASS_REWRITE | SW_PASS_UNUSED_CONSTANTS));
}

sw_value swi_trace_like(const swi_closed *f, swi_body body, void *context) {
  const sw_value *like = swi_abstract_nodes(f->graph->inputs.items, SWI_INPUT_V);
  return like ? simplified(swi_trace_flat(SWI_INPUT_V, like, 1, body, context)) : swi_poison();
}

const unsigned char *swi_find_dependent(const swi_graph *graph, int input) {
  swi_facts *inputs = swi_new_facts(graph->inputs.count), *nodes = swi_new_facts(graph->n_nodes);
  if (!inputs || !nodes) return NULL;
  inputs[input] = true;
  return swi_flow_forward(&(swi_analysis){.control = true}, graph, inputs, nodes) ? nodes : NULL;
}

sw_value swi_bind_selection(sw_value x, int64_t count, const int32_t *positions) {
  int64_t run = 0;
  while (run < count && positions[run] == positions[0] + run) run++;
  if (run < count)
    return swi_gather(x, swi_constant(&(swi_type){SW_I32, 1, {count}}, positions), 0);
  int64_t first = count ? positions[0] : 0;
  return swi_slice_axis(x, 0, first, first + count);
}

/* The two sides of a cut */

swi_cut swi_no_cut(const swi_closed *f) {
  const swi_node *const *u = &f->graph->inputs.items[SWI_INPUT_U];
  return (swi_cut){f, 1, u, swi_element_count((*u)->type)};
}

/* The sw_graph from `in` and theta to `out`. NULL on failure. */
static const swi_closed *trace_between(const swi_closed *f, int n_in, const swi_node *const *in,
                                       int n_out, const swi_node *const *out) {
  const swi_graph *graph = f->graph;
  const swi_node *const *theta = &graph->inputs.items[SWI_INPUT_THETA];
  sw_value *values = swi_new_values(graph->n_nodes), *like = swi_abstract_nodes(in, n_in);
  swi_part part;
  if (!values || !like || swi_part_init(&part, graph, values, false) != SW_OK) return NULL;
  swi_set_nodes(values, graph->n_captures, theta + 1, f->captures);
  swi_part_takes(&part, n_in, in, like);
  swi_part_takes(&part, 1, theta, (sw_value[]){swi_abstract_new((*theta)->type, false)});
  swi_part_gives(&part, n_out, out);
  return swi_closed_of(swi_trace_flat(part.n_in, part.operands, n_out, swi_bind_part, &part));
}

typedef struct {
  const swi_cut *cut;
  const swi_closed *before;   /* (u, theta) to the nodes */
  const swi_closed *after;    /* the nodes and theta to the result */
  const swi_closed *gradient; /* of that, in the nodes */
  bool for_analysis;
} derivative;

static sw_value trace_map(derivative *d, int64_t size, swi_body body) {
  const swi_closed *f = d->cut->f;
  const swi_node *const *inputs = f->graph->inputs.items;
  d->before = trace_between(f, 1, &inputs[SWI_INPUT_U], d->cut->count, d->cut->nodes);
  sw_value like[] = {swi_abstract_new(inputs[SWI_INPUT_U]->type, false),
                     swi_abstract_new(inputs[SWI_INPUT_THETA]->type, false),
                     swi_abstract_new(&(swi_type){SW_F64, 1, {size}}, false)};
  return d->before ? simplified(swi_trace_flat(SWI_COUNT_OF(like), like, 1, body, d))
                   : swi_poison();
}

/* Binds the tangents of a graph's results, one for each node of the cut, as a vector. */
static sw_value push_forward(const swi_cut *cut, const swi_closed *closed, const sw_value *in,
                             swi_values tangents) {
  int n_in = closed->graph->inputs.count;
  const sw_value *d_in = SWI_JOIN(tangents, swi_blank(n_in - tangents.count)).items;
  sw_value *operands = in ? swi_closed_operands(closed, in) : NULL,
           *d_out = swi_new_values(cut->count);
  if (!d_in || !operands || !d_out) return swi_poison();
  SWI_NEED(swi_push_forward(closed->graph, operands, d_in, d_out));
  for (int i = 0; i < cut->count; i++) {
    const swi_type *type = cut->nodes[i]->type;
    d_out[i] = swi_reshape(swi_instantiate(d_out[i], type), SW_INTS(swi_element_count(type)));
  }
  return cut->count == 1 ? *d_out : swi_concatenate(cut->count, d_out, 0);
}

static void bind_jacobian_product(void *context, const sw_value *in, sw_value *out) {
  const derivative *d = context;
  *out = push_forward(d->cut, d->before, in, swi_view(&in[SWI_INPUT_V], 1));
}

sw_value swi_jacobian_map(const swi_cut *cut) {
  return SWI_OP(
      NULL, trace_map(&(derivative){.cut = cut}, swi_no_cut(cut->f).size, bind_jacobian_product));
}

static sw_status pull_back(const derivative *d, const sw_value *in, sw_value *out) {
  const swi_graph *graph = d->after->graph;
  sw_value *operands = swi_closed_operands(d->after, in), *ct = swi_new_values(graph->inputs.count);
  bool *moving = swi_new_flags(graph->inputs.count);
  if (!operands || !ct || !moving) return swi_failure();
  for (int i = 0; i < d->cut->count; i++) moving[i] = true;
  sw_value one = swi_scalar_value(SW_F64, (swi_scalar){.f64 = 1});
  SWI_TRY(swi_pull_back_marked(graph, d->for_analysis, operands, moving, &one, NULL, ct));
  for (int i = 0; i < d->cut->count; i++) out[i] = swi_instantiate(ct[i], d->cut->nodes[i]->type);
  return SW_OK;
}

static void bind_gradient(void *context, const sw_value *in, sw_value *out) {
  const derivative *d = context;
  if (pull_back(d, in, out) != SW_OK) swi_poison_all(d->cut->count, out);
}

/* Forward over reverse. */
static sw_value hessian_product(const derivative *d, const sw_value *in) {
  const swi_cut *cut = d->cut;
  swi_values z = swi_blank(cut->count), tangents = swi_blank(cut->count);
  const sw_value *operands = swi_closed_operands(d->before, in);
  if (!z.items || !tangents.items || !operands) return swi_poison();
  SWI_NEED(swi_graph_call(d->before->graph, operands, z.items));
  int64_t first = 0;
  for (int i = 0; i < cut->count; i++) {
    const swi_type *type = cut->nodes[i]->type;
    int64_t end = first + swi_element_count(type);
    tangents.items[i] =
        swi_reshape(swi_slice_axis(in[SWI_INPUT_V], 0, first, end), swi_shape_of(type));
    first = end;
  }
  return push_forward(cut, d->gradient, SWI_JOIN(z, swi_view(&in[SWI_INPUT_THETA], 1)).items,
                      tangents);
}

static void bind_hessian_product(void *context, const sw_value *in, sw_value *out) {
  *out = hessian_product(context, in);
}

static sw_value hessian_map(derivative d) {
  const swi_cut *cut = d.cut;
  d.after = trace_between(cut->f, cut->count, cut->nodes, 1, cut->f->graph->outputs.items);
  const sw_value *like =
      d.after ? swi_abstract_nodes(d.after->graph->inputs.items, cut->count + 1) : NULL;
  if (!like) return swi_poison();
  d.gradient = swi_closed_of(
      simplified(swi_trace_flat(cut->count + 1, like, cut->count, bind_gradient, &d)));
  return d.gradient ? trace_map(&d, cut->size, bind_hessian_product) : swi_poison();
}

sw_value swi_hessian_map(const swi_cut *cut, bool for_analysis) {
  return SWI_OP(NULL, hessian_map((derivative){.cut = cut, .for_analysis = for_analysis}));
}

/* Compressing */

typedef struct {
  const swi_closed *map;
  const sw_value *point;
  sw_value colours;
} compression;

static sw_value product_with(const compression *c, sw_value v) {
  sw_value result = SWI_NOTHING;
  const sw_value *in = swi_closed_operands(
      c->map, (sw_value[]){c->point[SWI_INPUT_U], c->point[SWI_INPUT_THETA], v});
  return in && swi_graph_call(c->map->graph, in, &result) == SW_OK ? result : swi_poison();
}

/* The vectors are made as they are needed, so many colours take no memory for them. */
static void bind_one_colour(void *context, const sw_value *colour, sw_value *out) {
  const compression *c = context;
  sw_value each = swi_broadcast(*colour, sw_shape(c->colours), SW_NONE);
  *out = product_with(c, swi_convert(swi_binary(SWI_EQ, c->colours, each), SW_F64));
}

sw_value swi_bind_compressed(sw_value map, const swi_colouring *colouring, const sw_value *point) {
  static const swi_allowance allowance = {.at_once = 128 << 20, .per_batch = 32 << 20};
  compression c = {swi_closed_of(map), point, SWI_NOTHING};
  if (!c.map) return swi_poison();
  int64_t n = colouring->n_columns, n_colours = colouring->n_colours;
  if (n_colours == 1)
    return product_with(&c, swi_fill(&(swi_type){SW_F64, 1, {n}}, (swi_scalar){.f64 = 1}));

  c.colours = swi_constant(&(swi_type){SW_I32, 1, {n}}, colouring->colours);
  sw_value all = swi_iota(SW_I32, SW_INTS(n_colours), 0), one = swi_abstract_slice(all);
  SWI_NEED(sw_check(c.colours));
  const swi_closed *each = swi_closed_of(swi_trace_flat(1, &one, 1, bind_one_colour, &c));
  const sw_value *in = each ? swi_closed_operands(each, &all) : NULL;
  bool *mapped = in ? swi_new_flags(each->graph->inputs.count) : NULL;
  if (!mapped) return swi_poison();
  mapped[0] = true;
  sw_value products = SWI_NOTHING;
  SWI_NEED(swi_batch_within(allowance, each->graph, in, mapped, n_colours, &products));
  return swi_reshape(products, SW_INTS(swi_compressed_size(colouring)));
}
