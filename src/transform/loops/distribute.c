/* Loop distribution. Costly work that is no part of a recurrence leaves it for a map: *early* if no
 * carry feeds it, and *late* if it feeds no carry.
 *
 *   z = scan over v { h -> (h * exp(v), log(h)) }
 *   ==>  e = scan over v { exp(v) };  hs = scan over e { h -> (h * e, h) }
 *        z = scan over hs { log(h) }
 *
 * The native back end does the same to each loop by itself. Done before a derivative is taken, it
 * also spares the backward loop that work, and all that would be saved for it. */
#include <math.h>

#include "transform/loops/rules.h"
#include "transform/split/split.h"

/* Of each value that a step hands over, and of steps in all. */
enum { MOST_ELEMENTS = 64, FEWEST_STEPS = 16 };

typedef struct {
  const swi_graph_loop *loop;
  const swi_graph *body;
  bool is_early;
  bool *leaves;  /* per node: the map computes it. Some results of a branch may, and others not. */
  bool *crosses; /* per node: the first of the two scans gives it to the second */
} plan;

static bool has_flag(const swi_node *nodes, int count, const bool *flags) {
  for (int i = 0; i < count; i++)
    if (flags[nodes[i].id]) return true;
  return false;
}

static void find_early(plan *p) {
  for (int i = p->loop->nesting.n_carry; i < p->body->inputs.count; i++)
    p->leaves[p->body->inputs.items[i]->id] = true;
  for (int s = 0; s < p->body->stmts.count; s++) {
    const swi_stmt *stmt = p->body->stmts.items[s];
    bool is_free = true;
    for (int i = 0; i < stmt->n_in; i++)
      is_free &= stmt->in[i]->kind == SWI_NODE_LITERAL || p->leaves[stmt->in[i]->id];
    for (int i = 0; i < stmt->n_out; i++) p->leaves[stmt->out[i].id] = is_free;
  }
}

static void find_late(plan *p) {
  bool *needed = p->leaves;
  for (int i = 0; i < p->loop->nesting.n_carry; i++) needed[p->body->outputs.items[i]->id] = true;
  for (int s = p->body->stmts.count - 1; s >= 0; s--) {
    const swi_stmt *stmt = p->body->stmts.items[s];
    bool is_needed = has_flag(stmt->out, stmt->n_out, needed);
    for (int i = 0; is_needed && i < stmt->n_in; i++) needed[stmt->in[i]->id] = true;
    for (const swi_node *node = stmt->out; node < stmt->out + stmt->n_out; node++)
      p->leaves[node->id] = !(stmt->prim == SWI_IF ? needed[node->id] : is_needed);
  }
  for (int i = 0; i < p->body->inputs.count; i++) p->leaves[p->body->inputs.items[i]->id] = false;
}

/* Notes that the second scan reads a node. It has the stacks and captures, and broadcasts anew. */
static void read_in_second(plan *p, const swi_node *node) {
  if (node->kind == SWI_NODE_LITERAL || p->leaves[node->id] != p->is_early) return;
  if (node->kind == SWI_NODE_INPUT) {
    for (int i = 0; i < p->loop->nesting.n_carry; i++)
      p->crosses[node->id] |= p->body->inputs.items[i] == node;
  } else if (swi_generates(node->stmt) || node->stmt->prim == SWI_RESHAPE) {
    if (node->stmt->n_in) read_in_second(p, node->stmt->in[0]);
  } else {
    p->crosses[node->id] = true;
  }
}

static bool is_costly(const swi_stmt *stmt, const void *unused) {
  (void)unused;
  return swi_has_trait(stmt->prim, SWI_TRAIT_COSTLY);
}

static bool pays(plan *p) {
  bool gains = false;
  for (int s = 0; s < p->body->stmts.count; s++) {
    const swi_stmt *stmt = p->body->stmts.items[s];
    bool leaves = has_flag(stmt->out, stmt->n_out, p->leaves);
    gains |= leaves && swi_stmt_any(stmt, is_costly, NULL);
    for (int i = 0; leaves != p->is_early && i < stmt->n_in; i++) read_in_second(p, stmt->in[i]);
  }
  for (int i = p->is_early ? 0 : p->loop->nesting.n_carry; i < p->body->outputs.count; i++)
    read_in_second(p, p->body->outputs.items[i]);
  return gains;
}

static void give_crossing(const plan *p, swi_part *first) {
  for (int i = 0; i < p->body->inputs.count; i++)
    if (p->crosses[p->body->inputs.items[i]->id])
      swi_part_gives(first, 1, &p->body->inputs.items[i]);
  for (int s = 0; s < p->body->stmts.count; s++) {
    const swi_stmt *stmt = p->body->stmts.items[s];
    for (const swi_node *node = stmt->out; node < stmt->out + stmt->n_out; node++)
      if (p->crosses[node->id]) swi_part_gives(first, 1, &node);
  }
}

static sw_status make_plan(const swi_graph_loop *loop, void **found) {
  if (loop->stmt->effects || loop->nesting.steps < FEWEST_STEPS || !swi_recurs(loop)) return SW_OK;
  const swi_graph *body = loop->body.flow->graph;
  for (int early = 0; early < 2 && !*found; early++) {
    plan *p = swi_scratch(1, sizeof *p);
    if (!p) return swi_failure();
    *p = (plan){loop, body, early, swi_new_flags(body->n_nodes), swi_new_flags(body->n_nodes)};
    swi_part crossing;
    if (!p->leaves || !p->crosses) return swi_failure();
    (early ? find_early : find_late)(p);
    if (!pays(p)) continue;
    SWI_TRY(swi_part_init(&crossing, body, NULL, false));
    give_crossing(p, &crossing);
    double bytes = 0;
    for (int i = 0; i < crossing.n_out; i++) {
      const swi_type *type = crossing.out[i]->type;
      bool is_large = swi_element_count(type) > MOST_ELEMENTS || type->rank == SWI_MAX_RANK;
      bytes += is_large ? INFINITY : (double)swi_byte_size(type);
    }
    if (swi_may_stack(loop, bytes)) *found = p;
  }
  return SW_OK;
}

static sw_status bind(const swi_graph_loop *loop, void *context, const sw_value *in,
                      sw_value *out) {
  const plan *p = context;
  const swi_node *const *inputs = p->body->inputs.items, *const *outputs = p->body->outputs.items;
  int n_carry = loop->nesting.n_carry, n_own = n_carry + loop->nesting.n_stacks;
  sw_value *values = swi_new_values(p->body->n_nodes);
  if (!values) return swi_failure();
  swi_set_nodes(values, loop->nesting.n_captures, inputs + n_own, in + n_own);

  /* The recurrence has the carry, and the second scan gives the outputs. */
  int carried = p->is_early ? 0 : n_carry, left = n_carry - carried;
  swi_part first, second;
  SWI_TRY(swi_part_init(&first, p->body, values, false));
  SWI_TRY(swi_part_init(&second, p->body, values, false));
  swi_part_takes(&first, n_own - left, inputs + left, in + left);
  swi_part_gives(&first, carried, outputs);
  give_crossing(p, &first);
  swi_values results = swi_blank(first.n_out);
  if (!results.items) return swi_failure();
  SWI_TRY(swi_scan_part(&first, carried, loop->stmt->params, results.items));
  SWI_TRY(swi_store(out, swi_next(&results, carried)));

  swi_part_takes(&second, n_own - carried, inputs + carried, in + carried);
  swi_part_takes(&second, results.count, first.out + carried, results.items);
  swi_part_gives(&second, loop->stmt->n_out - carried, outputs + carried);
  return swi_scan_part(&second, left, loop->stmt->params, out + carried);
}

const swi_loop_rewrite swi_distribute = {SWI_SCAN, make_plan, bind};
