/* The dataflow engine. It draws one network for a graph and all graphs inside it, with a vertex per
 * node and an edge wherever data passes, and then spreads facts from a worklist. Iterating each
 * loop to its own fixed point would instead take time exponential in their depth. */
#include "ir/dataflow.h"

#include <assert.h>

#include "ir/nesting.h"

typedef struct swi_vertex vertex;

typedef struct edge {
  vertex *to;
  const struct edge *next;
} edge;

struct swi_vertex {
  const edge *edges;
  vertex *next_pending;
  swi_facts facts, blocked;
  bool pending;
};

typedef struct swi_solver {
  swi_analysis analysis;
  vertex *pending; /* have facts that their successors may lack */
  swi_map insides;
  swi_arena arena;
  bool failed;
} solver;

/* The sub-graphs of one statement, in one place. */
typedef struct {
  const swi_flow *outer;
  const swi_stmt *stmt;
  swi_flow flows[SWI_MAX_SUBGRAPHS];
} inside;

bool swi_any_statement(const swi_stmt *stmt) { return stmt != NULL; }

/* Solving */

static void give(solver *s, vertex *v, swi_facts facts) {
  facts &= (swi_facts) ~(v->facts | v->blocked);
  v->facts |= facts;
  if (!facts || v->pending) return;
  v->pending = true;
  v->next_pending = s->pending;
  s->pending = v;
}

/* A vertex is pending at most once per fact, which bounds the work. */
static void spread(solver *s) {
  while (s->pending) {
    vertex *v = s->pending;
    s->pending = v->next_pending;
    v->pending = false;
    for (const edge *e = v->edges; e; e = e->next) give(s, e->to, v->facts);
  }
}

/* Drawing the network. After a failure it is incomplete, and is only freed. */

static void *allocate(solver *s, int count, size_t size) {
  void *memory = s->failed ? NULL : swi_arena_alloc(&s->arena, (size_t)count, size);
  s->failed = !memory;
  return memory;
}

/* Data passes from `source` to `sink`. */
static void join(solver *s, vertex *source, vertex *sink) {
  edge *e = allocate(s, 1, sizeof *e);
  if (!e) return;
  vertex *from = s->analysis.backward ? sink : source;
  *e = (edge){s->analysis.backward ? source : sink, from->edges};
  from->edges = e;
}

/* A statement's place in the network. Each result depends on the hub. */
typedef struct {
  const swi_stmt *stmt;
  vertex **in, *out, *hub;
} junction;

static void draw_graph(solver *s, swi_flow *flow, const swi_graph *graph);

static uint64_t key_of(const swi_flow *outer, const swi_stmt *stmt) {
  return swi_mix(swi_mix(0, (uintptr_t)outer), (uintptr_t)stmt);
}

/* A carry's result stands for its value at every step: the operand and each step's output go into
 * it, and the sub-graphs take it. */
static void draw_nested(solver *s, const swi_flow *outer, junction j, const swi_nesting *nesting) {
  inside *inner = allocate(s, 1, sizeof *inner);
  if (!inner) return;
  *inner = (inside){.outer = outer, .stmt = j.stmt};
  s->failed = !swi_map_add(&s->insides, key_of(outer, j.stmt), inner);
  for (int i = 0; s->analysis.control && i < nesting->n_selectors; i++) join(s, j.in[i], j.hub);
  vertex **passed = j.in + nesting->n_selectors;
  for (int i = 0; i < nesting->n_carry; i++) join(s, passed[i], &j.out[i]);

  for (int g = 0; g < nesting->count; g++) {
    const swi_graph *graph = nesting->graphs[g];
    draw_graph(s, &inner->flows[g], graph);
    if (s->failed) return;
    vertex *nodes = inner->flows[g].vertices;
    for (int i = 0; i < graph->inputs.count; i++)
      join(s, i < nesting->n_carry ? &j.out[i] : passed[i], &nodes[graph->inputs.items[i]->id]);
    bool is_test = g < nesting->n_tests;
    for (int i = 0; (s->analysis.control || !is_test) && i < graph->outputs.count; i++)
      join(s, &nodes[graph->outputs.items[i]->id], is_test ? j.hub : &j.out[i]);
  }
}

static void draw_statement(solver *s, const swi_flow *outer, junction *j) {
  const swi_analysis *analysis = &s->analysis;
  const swi_stmt *stmt = j->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  bool whole = (nesting.count == 0 && stmt->prim != SWI_SORT) || nesting.sealed ||
               (analysis->is_whole && analysis->is_whole(stmt));
  j->hub = whole && stmt->n_out == 1 ? j->out : allocate(s, 1, sizeof *j->hub);
  if (!j->hub) return;
  for (int i = 0; i < stmt->n_out; i++) {
    if (analysis->blocks) j->out[i].blocked = analysis->blocks(&stmt->out[i]);
    if (j->hub != j->out) join(s, j->hub, &j->out[i]);
  }
  if (stmt->effects) give(s, j->hub, analysis->of_effects);

  if (whole) {
    for (int i = 0; i < stmt->n_in; i++) join(s, j->in[i], j->hub);
  } else if (nesting.count) {
    draw_nested(s, outer, *j, &nesting);
  } else {
    if (analysis->control) join(s, j->in[0], j->hub);
    for (int i = 0; i < stmt->n_in; i++) join(s, j->in[i], &j->out[i]);
  }
}

static void draw_graph(solver *s, swi_flow *flow, const swi_graph *graph) {
  vertex *nodes = allocate(s, graph->n_nodes, sizeof *nodes);
  vertex **in = allocate(s, swi_widest_statement(graph), sizeof(vertex *));
  *flow = (swi_flow){.graph = graph, .vertices = nodes, .solver = s};
  for (int k = 0; !s->failed && k < graph->stmts.count; k++) {
    const swi_stmt *stmt = graph->stmts.items[k];
    assert(stmt->n_out == 0 || stmt->out[stmt->n_out - 1].id == stmt->out->id + stmt->n_out - 1);
    for (int i = 0; i < stmt->n_in; i++) in[i] = &nodes[stmt->in[i]->id];
    draw_statement(s, flow,
                   &(junction){stmt, in, stmt->n_out ? &nodes[stmt->out->id] : nodes, NULL});
  }
}

static void free_network(solver *s) {
  swi_map_free(&s->insides);
  swi_arena_free(&s->arena);
}

/* Asking */

swi_flow *swi_flow_new(const swi_analysis *analysis, const swi_graph *graph) {
  struct {
    swi_flow top;
    solver s;
  } *whole = swi_calloc(1, sizeof *whole);
  if (!whole) return NULL;
  whole->s.analysis = *analysis;
  draw_graph(&whole->s, &whole->top, graph);
  spread(&whole->s);
  if (!whole->s.failed) return &whole->top;
  swi_flow_free(&whole->top);
  return NULL;
}

void swi_flow_free(swi_flow *top) {
  if (top) free_network(top->solver);
  swi_free(top);
}

void swi_flow_add(swi_flow *flow, const swi_node *node, swi_facts facts) {
  give(flow->solver, &flow->vertices[node->id], facts);
  spread(flow->solver);
}

swi_facts swi_flow_at(const swi_flow *flow, const swi_node *node) {
  return flow->vertices[node->id].facts;
}

static bool is_same_place(const void *a, const void *b) {
  const inside *x = a, *y = b;
  return x->outer == y->outer && x->stmt == y->stmt;
}

swi_flow *swi_flow_inside(const swi_flow *flow, const swi_stmt *stmt) {
  if (!swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)) return NULL;
  inside *found = swi_map_find(&flow->solver->insides, key_of(flow, stmt), is_same_place,
                               &(inside){.outer = flow, .stmt = stmt});
  return found ? found->flows : NULL;
}

bool swi_flow_forward(const swi_analysis *analysis, const swi_graph *graph, const swi_facts *inputs,
                      swi_facts *nodes) {
  assert(!analysis->backward);
  swi_flow *flow = swi_flow_new(analysis, graph);
  if (!flow) return false;
  for (int i = 0; i < graph->inputs.count; i++)
    swi_flow_add(flow, graph->inputs.items[i], inputs[i]);
  for (int id = 0; id < graph->n_nodes; id++) nodes[id] = flow->vertices[id].facts;
  swi_flow_free(flow);
  return true;
}

bool swi_flow_through(const swi_analysis *analysis, const swi_stmt *stmt, const bool *operands,
                      bool *flags) {
  assert(!analysis->backward);
  solver s = {.analysis = *analysis};
  vertex *sources = allocate(&s, stmt->n_in, sizeof *sources);
  junction j = {stmt, allocate(&s, stmt->n_in, sizeof(vertex *)), NULL, NULL};
  j.out = allocate(&s, stmt->n_out, sizeof *j.out);
  for (int i = 0; !s.failed && i < stmt->n_in; i++) {
    j.in[i] = &sources[i];
    give(&s, j.in[i], operands[i]);
  }
  if (!s.failed) draw_statement(&s, NULL, &j);
  spread(&s);
  for (int i = 0; !s.failed && i <= stmt->n_out; i++)
    flags[i] = (i < stmt->n_out ? &j.out[i] : j.hub)->facts;
  free_network(&s);
  return !s.failed;
}
