/* The simplifier: dead code elimination, common subexpression elimination and peephole rewrites, in
 * one rebuilding of the graph from its live statements.
 *
 *   a = t(x); b = t(a); c = exp(b); d = exp(x); e = log(x); return c + d
 *   ==>  c = exp(x); return c + c
 *
 * Branches, loops and calls lose the operands and results that are dead, and a branch whose test is
 * known gives way to the side that it takes. The pass assumes only that
 * statements without effects may be dropped, merged and moved. It may reorder a sum, and
 * otherwise changes no bit of a result. */
#include "transform/simplify.h"

#include "ir/nesting.h"
#include "runtime/tree.h"
#include "transform/simplify/pieces.h"
#include "transform/simplify/rewrite.h"
#include "transform/simplify/schedule.h"
#include "transform/values.h"

/* A rewrite can leave dead code, whose removal can allow another. */
enum { MAX_ROUNDS = 4 };

/* What becomes of a graph's inputs and outputs. A NULL member changes nothing. */
typedef struct {
  const bool *keep_input, *keep_output;
  const swi_scalar *const *known; /* per input of one element: its value, or NULL */
  const swi_range *ranges;        /* per input */
  bool quiet;                     /* leave out the effects; only for a copy */
} interface;

typedef struct {
  swi_rewriter rewriter;
  const swi_flow *liveness; /* NULL to copy the statements as they are */
  const swi_node **nodes;   /* the new node for each old id */
  const bool *absorbed;     /* per old id; see pieces.h. NULL until there is a join. */
  swi_arena *arena;
} rebuild;

static swi_graph *rebuilt(const swi_graph *graph, const swi_flow *liveness, interface change,
                          swi_arena *arena, bool *bypassed);

static const swi_node *translate_in(rebuild *b, const swi_node **nodes, const swi_node *node) {
  if (node->kind != SWI_NODE_LITERAL) return nodes[node->id];
  return swi_rewrite_literal(&b->rewriter, node->type->dtype, node->literal);
}

static const swi_node *translate(rebuild *b, const swi_node *node) {
  return translate_in(b, b->nodes, node);
}

/* Sets the parameters of a statement that keeps the flagged operands and results. Its new
 * sub-graphs go to `fresh`, to be released. */
static bool prune_nested(rebuild *b, const swi_stmt *stmt, interface change, swi_params *params,
                         swi_graph **fresh) {
  swi_nesting nesting = swi_nesting_of(stmt);
  int first_capture = stmt->n_in - nesting.n_captures, skip = nesting.n_selectors;
  nesting.n_captures = swi_count_flags(nesting.n_captures, change.keep_input + first_capture);
  nesting.n_carry = swi_count_flags(nesting.n_carry, change.keep_output);
  const swi_scalar **known = swi_arena_alloc(b->arena, (size_t)stmt->n_in, sizeof(swi_scalar *));
  if (!known) return false;
  for (int i = first_capture; i < stmt->n_in; i++) {
    const swi_node *capture = change.keep_input[i] ? translate(b, stmt->in[i]) : NULL;
    if (capture && capture->kind == SWI_NODE_LITERAL) known[i] = &capture->literal;
  }

  const swi_flow *inner = swi_flow_inside(b->liveness, stmt);
  for (int i = 0; i < nesting.count; i++) {
    interface within = {.keep_input = change.keep_input + skip,
                        .keep_output = i < nesting.n_tests ? NULL : change.keep_output,
                        .known = known + skip};
    fresh[i] = rebuilt(nesting.graphs[i], &inner[i], within, b->arena, &b->rewriter.bypassed);
    if (!fresh[i]) return false;
    fresh[i]->n_captures = nesting.n_captures;
    nesting.graphs[i] = fresh[i];
  }
  *params = swi_renest(stmt, &nesting);
  return true;
}

/* A sort, or a statement with sub-graphs, without the operands and results that are dead. */
static bool add_pruned(rebuild *b, const swi_stmt *stmt) {
  bool *keep_in = swi_arena_alloc(b->arena, (size_t)stmt->n_in + (size_t)stmt->n_out, sizeof(bool));
  const swi_node **in = swi_arena_alloc(b->arena, (size_t)stmt->n_in, sizeof(swi_node *));
  if (!keep_in || !in) return false;
  bool *keep_out = keep_in + stmt->n_in;
  int n_in = 0;
  for (int i = 0; i < stmt->n_in; i++) {
    keep_in[i] = swi_operand_is_live(b->liveness, stmt, i);
    if (keep_in[i]) in[n_in++] = translate(b, stmt->in[i]);
  }
  for (int i = 0; i < stmt->n_out; i++)
    keep_out[i] = stmt->prim == SWI_SORT ? keep_in[i] : swi_flow_at(b->liveness, &stmt->out[i]);

  swi_params params = *stmt->params;
  swi_graph *fresh[2] = {NULL, NULL};
  const swi_stmt *added = NULL;
  if (stmt->prim == SWI_SORT ||
      prune_nested(b, stmt, (interface){.keep_input = keep_in, .keep_output = keep_out}, &params,
                   fresh))
    added = swi_add_once(&b->rewriter, stmt->prim, &params, n_in, in);
  swi_graph_release(fresh[0]);
  swi_graph_release(fresh[1]);
  for (int i = 0, next = 0; added && i < stmt->n_out; i++)
    if (keep_out[i]) b->nodes[stmt->out[i].id] = &added->out[next++];
  return added != NULL;
}

static const swi_node *inlined(rebuild *b, const swi_type *type, swi_scalar value) {
  const swi_node *literal = swi_rewrite_literal(&b->rewriter, type->dtype, value);
  if (type->rank == 0) return literal;
  swi_params params = {.broadcast = {swi_shape_of(type), SW_NONE}};
  const swi_stmt *stmt = swi_add_once(&b->rewriter, SWI_BROADCAST, &params, 1, &literal);
  return stmt ? stmt->out : NULL;
}

/* Whether ranges show that a check passes, or what a comparison or logic on bools gives. */
static bool is_decided(const rebuild *b, const swi_stmt *stmt) {
  if (stmt->prim == SWI_CHECK) return swi_range_of(b->liveness, stmt->in[0]).low == 1;
  if (!swi_is_elementwise(stmt->prim) || stmt->out->type->dtype != SW_BOOL) return false;
  swi_range range = swi_range_of(b->liveness, stmt->out);
  return range.low == range.high;
}

static bool add_decided(rebuild *b, const swi_stmt *stmt) {
  b->rewriter.bypassed = true;
  if (stmt->prim == SWI_CHECK) return true;
  swi_scalar truth = swi_scalar_of(swi_range_of(b->liveness, stmt->out).low, SW_BOOL);
  b->nodes[stmt->out->id] = inlined(b, stmt->out->type, truth);
  return b->nodes[stmt->out->id] != NULL;
}

static const swi_stmt *add_copy(rebuild *b, const swi_stmt *stmt, const swi_node **in, bool quiet) {
  swi_nesting nesting = swi_nesting_of(stmt);
  bool complete = true;
  for (int i = 0; quiet && i < nesting.count; i++) {
    nesting.graphs[i] = swi_drop_effects(nesting.graphs[i]);
    complete &= nesting.graphs[i] != NULL;
  }
  swi_params params = swi_renest(stmt, &nesting);
  const swi_stmt *added =
      complete ? swi_graph_add_stmt(b->rewriter.graph, stmt->prim, &params, stmt->n_in, in) : NULL;
  for (int i = 0; quiet && i < nesting.count; i++) swi_graph_release(nesting.graphs[i]);
  return added;
}

static bool add_stmts(rebuild *b, const swi_graph *graph, bool quiet);

/* Puts the statements of one side in place of their branch. */
static bool add_side(rebuild *b, const swi_stmt *branch, bool taken) {
  const swi_flow *liveness = &swi_flow_inside(b->liveness, branch)[!taken];
  const swi_graph *graph = liveness->graph;
  rebuild side = {.rewriter = b->rewriter, .liveness = liveness, .arena = b->arena};
  side.nodes = swi_arena_alloc(b->arena, (size_t)graph->n_nodes, sizeof(swi_node *));
  bool ok = side.nodes != NULL;
  for (int i = 0; ok && i < graph->inputs.count; i++) {
    const swi_node *input = graph->inputs.items[i];
    if (swi_flow_at(liveness, input))
      ok = (side.nodes[input->id] = translate_in(&side, b->nodes, branch->in[1 + i])) != NULL;
  }
  ok = ok && add_stmts(&side, graph, false);
  for (int i = 0; ok && i < branch->n_out; i++)
    if (swi_flow_at(b->liveness, &branch->out[i]))
      ok = (b->nodes[branch->out[i].id] = translate(&side, graph->outputs.items[i])) != NULL;
  b->rewriter = side.rewriter;
  b->rewriter.bypassed = true;
  return ok;
}

/* What a side gives, as a node around its branch, if it computes nothing for that; else NULL. */
static const swi_node *passed_on(const swi_stmt *branch, bool taken, int result) {
  const swi_graph *side = swi_side_of(branch->params, taken);
  const swi_node *output = side->outputs.items[result];
  for (int i = 0; output->kind == SWI_NODE_INPUT; i++)
    if (side->inputs.items[i] == output) return branch->in[1 + i];
  return output->kind == SWI_NODE_LITERAL ? output : NULL;
}

/* A scalar that neither side computes is a select, which other rewrites can see through. */
static bool add_branch(rebuild *b, const swi_stmt *stmt) {
  swi_range test = swi_range_of(b->liveness, stmt->in[0]);
  if (test.low == test.high) return add_side(b, stmt, test.low == 1);
  bool ok = add_pruned(b, stmt);
  for (int i = 0; ok && i < stmt->n_out; i++) {
    if (!swi_flow_at(b->liveness, &stmt->out[i])) continue;
    const swi_node *yes = passed_on(stmt, true, i), *no = passed_on(stmt, false, i);
    if (!yes || !no || (yes != no && yes->type->rank > 0)) continue;
    const swi_node *in[] = {translate(b, stmt->in[0]), translate(b, yes), translate(b, no)};
    const swi_node **result = &b->nodes[stmt->out[i].id];
    *result = yes == no ? in[1] : swi_add_node(&b->rewriter, SWI_IFELSE, NULL, 3, in);
    ok = *result != NULL;
    b->rewriter.bypassed = true;
  }
  return ok;
}

/* A join, with the pieces of those that only it reads. */
static bool add_join(rebuild *b, const swi_stmt *stmt) {
  if (!b->absorbed) b->absorbed = swi_find_absorbed(b->liveness->graph, b->arena);
  if (!b->absorbed) return false;
  if (b->absorbed[stmt->out->id]) return true;
  swi_nodes pieces = {0};
  bool ok = swi_list_pieces(stmt, b->absorbed, &pieces);
  for (int i = 0; ok && i < pieces.count; i++) pieces.items[i] = translate(b, pieces.items[i]);
  const swi_node **joined = &b->nodes[stmt->out->id];
  if (ok)
    *joined = pieces.count == 1 ? pieces.items[0]
                                : swi_add_node(&b->rewriter, SWI_CONCATENATE, stmt->params,
                                               pieces.count, pieces.items);
  swi_free(pieces.items);
  return *joined != NULL;
}

static bool add_stmt(rebuild *b, const swi_stmt *stmt, bool quiet) {
  if (quiet && swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT)) return true;
  if (b->liveness && is_decided(b, stmt)) return add_decided(b, stmt);
  if (b->liveness && stmt->prim == SWI_CONCATENATE) return add_join(b, stmt);
  if (b->liveness && stmt->prim == SWI_IF) return add_branch(b, stmt);
  if (b->liveness && (stmt->prim == SWI_SORT || swi_flow_inside(b->liveness, stmt)))
    return add_pruned(b, stmt);
  const swi_node *few[8];
  const swi_node **in = SWI_ROOM(few, stmt->n_in, b->arena);
  for (int i = 0; in && i < stmt->n_in; i++) {
    in[i] = translate(b, stmt->in[i]);
    if (!in[i]) return false;
  }
  if (!in) return false;
  if (b->liveness && stmt->n_out == 1) {
    b->nodes[stmt->out->id] = swi_rewrite(&b->rewriter, stmt, in);
    return b->nodes[stmt->out->id] != NULL;
  }
  const swi_stmt *added = b->liveness
                              ? swi_add_once(&b->rewriter, stmt->prim, stmt->params, stmt->n_in, in)
                              : add_copy(b, stmt, in, quiet);
  for (int i = 0; added && i < stmt->n_out; i++) b->nodes[stmt->out[i].id] = &added->out[i];
  return added != NULL;
}

static bool add_stmts(rebuild *b, const swi_graph *graph, bool quiet) {
  int count = graph->stmts.count;
  const swi_stmt **stmts =
      b->liveness ? swi_schedule(b->liveness, &count, b->arena) : graph->stmts.items;
  bool ok = stmts || !b->liveness;
  for (int i = 0; ok && i < count; i++) {
    const char *outer = swi_enter_location(stmts[i]->location);
    ok = add_stmt(b, stmts[i], quiet);
    swi_leave_location(outer);
  }
  return ok;
}

static bool add_inputs(rebuild *b, const swi_graph *old, interface change) {
  swi_graph *graph = b->rewriter.graph;
  for (int i = 0; i < old->inputs.count; i++) {
    const swi_node *input = old->inputs.items[i], **node = &b->nodes[input->id];
    if (!change.keep_input || change.keep_input[i]) {
      *node = swi_graph_add_input(graph, input->type);
      if (!*node) return false;
      graph->n_captures += i >= swi_own_inputs(old);
    }
    if (!change.known || !change.known[i]) continue;
    b->rewriter.bypassed = true;
    *node = inlined(b, input->type, *change.known[i]);
    if (!*node) return false;
  }
  return true;
}

static swi_graph *rebuilt(const swi_graph *graph, const swi_flow *liveness, interface change,
                          swi_arena *arena, bool *bypassed) {
  rebuild b = {.rewriter = {.graph = swi_graph_new()}, .liveness = liveness, .arena = arena};
  b.nodes = swi_arena_alloc(arena, (size_t)graph->n_nodes, sizeof(swi_node *));
  bool ok = b.rewriter.graph && b.nodes && add_inputs(&b, graph, change) &&
            add_stmts(&b, graph, change.quiet);
  for (int i = 0; ok && i < graph->outputs.count; i++)
    if (!change.keep_output || change.keep_output[i])
      ok = swi_graph_add_output(b.rewriter.graph, translate(&b, graph->outputs.items[i]));

  *bypassed |= b.rewriter.bypassed;
  swi_rewriter_free(&b.rewriter);
  if (!ok) swi_graph_release(b.rewriter.graph);
  return ok ? b.rewriter.graph : NULL;
}

/* One round; without `rewrite`, a copy with another interface. */
static swi_graph *run_round(const swi_graph *graph, interface change, bool rewrite, bool *again) {
  swi_arena arena = {0};
  swi_flow *liveness = rewrite ? swi_find_live(graph, change.keep_output) : NULL;
  *again = false;
  bool ready = !rewrite || (liveness && swi_find_ranges(liveness, change.ranges, &arena));
  swi_graph *result = ready ? rebuilt(graph, liveness, change, &arena, again) : NULL;
  swi_flow_free(liveness);
  swi_arena_free(&arena);
  return result;
}

static swi_graph *run_rounds(const swi_graph *graph, interface change) {
  bool again = false;
  swi_graph *result = run_round(graph, change, true, &again);
  for (int round = 1; result && again && round < MAX_ROUNDS; round++) {
    swi_graph *previous = result;
    result = run_round(previous, (interface){.ranges = change.ranges}, true, &again);
    swi_graph_release(previous);
  }
  return result;
}

swi_graph *swi_simplify(const swi_graph *graph, const bool *wanted) {
  return run_rounds(graph, (interface){.keep_output = wanted});
}

swi_graph *swi_simplify_within(const swi_graph *graph, const swi_range *inputs) {
  return run_rounds(graph, (interface){.ranges = inputs});
}

swi_graph *swi_drop_effects(const swi_graph *graph) {
  if (!graph->effects) return swi_graph_retain((swi_graph *)graph);
  return run_round(graph, (interface){.quiet = true}, false, &(bool){false});
}

/* Per input, the value of a constant with one element; NULL on failure. */
static const swi_scalar **scalar_constants(const swi_closed *closed) {
  const swi_graph *graph = closed->graph;
  const swi_scalar **known = swi_scratch((size_t)graph->inputs.count, sizeof(swi_scalar *));
  swi_scalar *values = swi_scratch((size_t)graph->n_captures, sizeof *values);
  for (int i = 0; known && values && i < graph->n_captures; i++) {
    sw_value constant = closed->captures[i];
    if (sw_kind_of(constant) != SW_KIND_ARRAY || sw_count(constant) != 1) continue;
    if (sw_read(constant, &values[i], sw_dtype_size(sw_dtype_of(constant))) != SW_OK) return NULL;
    known[swi_own_inputs(graph) + i] = &values[i];
  }
  return values ? known : NULL;
}

/* Flags the nodes that a statement or an output refers to; NULL on failure. */
static bool *referenced_nodes(const swi_graph *graph) {
  bool *referenced = swi_scratch((size_t)graph->n_nodes, sizeof *referenced);
  for (int i = 0; referenced && i < graph->stmts.count; i++)
    for (int j = 0; j < graph->stmts.items[i]->n_in; j++)
      referenced[graph->stmts.items[i]->in[j]->id] = true;
  for (int i = 0; referenced && i < graph->outputs.count; i++)
    referenced[graph->outputs.items[i]->id] = true;
  return referenced;
}

/* Without the constants that nothing refers to, among those that `among` holds, or with NULL all.
 */
static sw_value drop_constants(sw_value handle, const swi_scalar *const *among) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_poison();
  const swi_graph *graph = closed->graph;
  const bool *referenced = referenced_nodes(graph);
  bool *keep = swi_scratch((size_t)graph->inputs.count, sizeof *keep);
  sw_value *captures = swi_new_values(graph->n_captures);
  if (!referenced || !keep || !captures) return swi_poison();
  int own = swi_own_inputs(graph), kept = 0;
  for (int i = 0; i < graph->inputs.count; i++) {
    keep[i] = i < own || referenced[graph->inputs.items[i]->id] || (among && !among[i]);
    if (keep[i] && i >= own) captures[kept++] = closed->captures[i - own];
  }
  if (kept == graph->n_captures) return handle;
  bool again = false;
  return swi_closed_new(run_round(graph, (interface){.keep_input = keep}, false, &again), captures,
                        closed);
}

static sw_value simplify(sw_value handle, unsigned passes) {
  const swi_closed *closed = swi_closed_of(handle);
  if (!closed) return swi_poison();
  if (passes & ~(unsigned)SW_PASS_ALL) return swi_invalid("%u is no set of passes", passes);
  interface change = {0};
  if (passes & SW_PASS_INLINE_SCALARS) {
    change.known = scalar_constants(closed);
    change.ranges = change.known ? swi_input_ranges(closed, SWI_INTEGERS) : NULL;
    if (!change.ranges) return swi_poison();
  }
  bool again = false;
  if (passes & SW_PASS_REWRITE)
    handle = swi_closed_new(run_rounds(closed->graph, change), closed->captures, closed);
  else if (change.known)
    handle =
        swi_closed_new(run_round(closed->graph, change, false, &again), closed->captures, closed);
  if (passes & SW_PASS_UNUSED_CONSTANTS) return drop_constants(handle, NULL);
  return change.known ? drop_constants(handle, change.known) : handle;
}

sw_graph sw_graph_simplify(sw_graph graph, unsigned passes) {
  return (sw_graph){SWI_OP("graph_simplify", simplify(SWI_VALUE_OF(graph), passes)).id};
}
