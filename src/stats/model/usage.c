/* Liveness by element. The statements that only select or move elements are run on the elements'
 * positions. Those that reach any other statement are used:
 *
 *   q = exp(p[0:3]); y = q[0] * q[2]      p: [0, 1, 2, 3]   q: [0, 1, 2]   used: 0 and 2
 *
 * The graph is simplified, so each of its statements is needed. A slope of 0 at some point would
 * prove nothing, since another branch may read the element. */
#include "stats/model/usage.h"

#include <swage/settings.h>
#include <swage/shape.h>

#include "ir/nesting.h"
#include "ops/arguments.h"
#include "runtime/trace.h"
#include "stats/model/constraints.h"

/* At most one of the two is set. */
typedef struct {
  sw_value positions; /* in f64, of the parameter that each element comes from */
  sw_value constant;
} origin;

static sw_status mark(origin *node, bool *used) {
  if (!node->positions.id) return SW_OK;
  const double *positions = swi_known_elements("positions", node->positions);
  if (!positions) return swi_failure();
  /* An index out of range gives NaN. */
  for (int64_t i = sw_count(node->positions); i--;)
    if (positions[i] >= 0) used[(int64_t)positions[i]] = true;
  node->positions = SWI_NOTHING;
  return SW_OK;
}

/* The operand whose positions the statement's result can take over; NULL if there is none. */
static origin *source_of(const swi_stmt *stmt, origin *nodes) {
  bool selects = swi_has_trait(stmt->prim, SWI_TRAIT_VIEW) || stmt->prim == SWI_GATHER ||
                 stmt->prim == SWI_DYNAMIC_SLICE;
  if (!selects && !swi_is_elementwise(stmt->prim)) return NULL;
  const swi_node *found = NULL;
  for (int i = 0; i < stmt->n_in; i++) {
    const swi_node *operand = stmt->in[i];
    if (operand->kind == SWI_NODE_LITERAL || nodes[operand->id].constant.id) continue;
    if (found || (selects && i > 0)) return NULL;
    found = operand;
  }
  if (!found || !nodes[found->id].positions.id) return NULL;
  /* Following a value that has grown would cost as much as the program. */
  bool grows = swi_element_count(stmt->out->type) > swi_element_count(found->type);
  return grows ? NULL : &nodes[found->id];
}

static sw_status follow(const swi_stmt *stmt, origin *nodes, sw_value positions) {
  sw_value *result = &nodes[stmt->out->id].positions, *in = swi_new_values(stmt->n_in);
  if (!in) return swi_failure();
  *result = in[0] = positions;
  if (swi_is_elementwise(stmt->prim)) return SW_OK;
  for (int i = 1; i < stmt->n_in; i++)
    in[i] = stmt->in[i]->kind == SWI_NODE_LITERAL ? swi_node_value(NULL, stmt->in[i])
                                                  : nodes[stmt->in[i]->id].constant;
  return swi_bind_again(stmt, in, result);
}

static sw_status walk(const swi_graph *graph, const origin *inputs, bool *used);

/* What a loop carries or steps along is used. Its other operands are followed into its graphs. */
static sw_status enter(const swi_stmt *stmt, origin *nodes, bool *used) {
  swi_nesting nesting = swi_nesting_of(stmt);
  int followed = nesting.count && !nesting.sealed
                     ? nesting.n_selectors + nesting.n_carry + nesting.n_stacks
                     : stmt->n_in;
  origin *operands = swi_scratch((size_t)stmt->n_in, sizeof *operands);
  if (!operands) return swi_failure();
  for (int i = 0; i < stmt->n_in; i++) {
    if (stmt->in[i]->kind == SWI_NODE_LITERAL) continue;
    if (i < followed)
      SWI_TRY(mark(&nodes[stmt->in[i]->id], used));
    else
      operands[i] = nodes[stmt->in[i]->id];
  }
  for (int g = 0; followed < stmt->n_in && g < nesting.count; g++)
    SWI_TRY(walk(nesting.graphs[g], operands + nesting.n_selectors, used));
  return SW_OK;
}

static sw_status walk(const swi_graph *graph, const origin *inputs, bool *used) {
  origin *nodes = swi_scratch((size_t)graph->n_nodes, sizeof *nodes);
  if (!nodes) return swi_failure();
  for (int i = 0; i < graph->inputs.count; i++) nodes[graph->inputs.items[i]->id] = inputs[i];
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    const origin *source = source_of(stmt, nodes);
    SWI_TRY(source ? follow(stmt, nodes, source->positions) : enter(stmt, nodes, used));
  }
  for (int i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.items[i]->kind != SWI_NODE_LITERAL)
      SWI_TRY(mark(&nodes[graph->outputs.items[i]->id], used));
  return SW_OK;
}

/* Under a joint constraint, the elements that are read determine others. */
static void share_within(const swi_block *block, bool *used) {
  bool any = false;
  for (int64_t i = 0; i < block->count; i++) any |= used[i];
  for (int64_t i = 0; i < block->count; i++) used[i] = any;
}

static sw_status find_used(const swi_layout *layout, const swi_closed *closed, bool *used) {
  origin *inputs = closed ? swi_scratch((size_t)closed->graph->inputs.count, sizeof *inputs) : NULL;
  if (!inputs) return swi_failure();
  SWI_TRY(sw_use_device(SWI_HOST));
  sw_value all = swi_iota(SW_F64, SW_INTS(layout->count), 0);
  int64_t first = 0;
  for (int b = 0; b < layout->n_blocks; first += layout->blocks[b++].count) {
    const swi_block *block = &layout->blocks[b];
    inputs[b].positions = sw_reshape_as(swi_slice_axis(all, 0, first, first + block->count),
                                        swi_shape_of(&block->type), layout->convention);
    SWI_TRY(sw_check(inputs[b].positions));
  }
  for (int i = 0; i < closed->graph->n_captures; i++) {
    const swi_operand *array = swi_array_of(closed->captures[i]);
    if (!array) return swi_failure();
    if (swi_is_host(array->buffer->device))
      inputs[layout->n_blocks + i].constant = closed->captures[i];
  }
  SWI_TRY(walk(closed->graph, inputs, used));
  for (int b = 0; b < layout->n_blocks; used += layout->blocks[b++].count)
    if (layout->blocks[b].constraint != &swi_bounds) share_within(&layout->blocks[b], used);
  return SW_OK;
}

sw_status swi_find_used(const swi_layout *layout, sw_value graph, bool *used) {
  if (!sw_tracing()) return SWI_ACT(NULL, find_used(layout, swi_closed_of(graph), used));
  /* Inside a trace the statements would be recorded, and not run. */
  for (int64_t i = 0; i < layout->count; i++) used[i] = true;
  return SW_OK;
}
