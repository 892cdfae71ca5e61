/* Building and freeing graphs. */
#include "ir/graph.h"

#include <string.h>

#include "base/context.h"
#include "base/error.h"
#include "ir/nesting.h"

static bool reserve(swi_nodes *nodes) {
  return swi_grow(&nodes->items, &nodes->capacity, sizeof *nodes->items);
}

swi_graph *swi_graph_new(void) {
  swi_graph *graph = swi_calloc(1, sizeof *graph);
  if (!graph) return NULL;
  atomic_init(&graph->references, 1);
  /* Passes point into these lists, also when they are empty, and C has no offset from NULL. */
  if (reserve(&graph->inputs) && reserve(&graph->outputs)) return graph;
  swi_graph_release(graph);
  return NULL;
}

swi_graph *swi_graph_retain(swi_graph *graph) {
  atomic_fetch_add(&graph->references, 1);
  return graph;
}

static swi_attachment *attachment_of(const swi_stmt *stmt) {
  if (stmt->prim == SWI_CALL) return stmt->params->call.attachment;
  return swi_has_trait(stmt->prim, SWI_TRAIT_SPARSE) ? stmt->params->sparse.system : NULL;
}

void swi_graph_release(swi_graph *graph) {
  if (!graph || atomic_fetch_sub(&graph->references, 1) != 1) return;
  for (int i = 0; i < graph->stmts.count; i++) {
    const swi_stmt *stmt = graph->stmts.items[i];
    swi_graph *inner[SWI_MAX_SUBGRAPHS];
    for (int j = swi_subgraphs(stmt, inner); j--;) swi_graph_release(inner[j]);
    if (attachment_of(stmt)) swi_attachment_release(attachment_of(stmt));
  }
  swi_free(graph->inputs.items);
  swi_free(graph->outputs.items);
  swi_free(graph->stmts.items);
  swi_map_free(&graph->types);
  swi_map_free(&graph->locations);
  swi_arena_free(&graph->arena);
  swi_free(graph);
}

static bool matches_type(const void *type, const void *probe) { return swi_same_type(type, probe); }

const swi_type *swi_graph_intern(swi_graph *graph, const swi_type *type) {
  if (type->rank == 0) return swi_scalar_type(type->dtype);
  uint64_t hash = swi_type_hash(0, type);
  swi_type *shared = swi_map_find(&graph->types, hash, matches_type, type);
  if (shared) return shared;
  shared = swi_arena_copy(&graph->arena, type, 1, sizeof *type);
  return shared && swi_map_add(&graph->types, hash, shared) ? shared : NULL;
}

static bool matches_text(const void *text, const void *probe) { return strcmp(text, probe) == 0; }

static const char *intern_location(swi_graph *graph, const char *location) {
  size_t length = strlen(location);
  uint64_t hash = swi_mix_bytes(0, location, length);
  char *shared = swi_map_find(&graph->locations, hash, matches_text, location);
  if (shared) return shared;
  shared = swi_arena_copy(&graph->arena, location, length + 1, 1);
  return shared && swi_map_add(&graph->locations, hash, shared) ? shared : NULL;
}

static swi_node *init_node(swi_graph *graph, swi_node *node, swi_node_kind kind,
                           const swi_type *type) {
  if (!node) return NULL;
  node->kind = kind;
  node->id = graph->n_nodes++;
  node->type = swi_graph_intern(graph, type);
  return node->type ? node : NULL;
}

static swi_node *new_node(swi_graph *graph, swi_node_kind kind, const swi_type *type) {
  return init_node(graph, swi_arena_alloc(&graph->arena, 1, sizeof(swi_node)), kind, type);
}

swi_node *swi_graph_new_input(swi_graph *graph, const swi_type *type) {
  return new_node(graph, SWI_NODE_INPUT, type);
}

const swi_node *swi_graph_add_input(swi_graph *graph, const swi_type *type) {
  const swi_node *node = swi_graph_new_input(graph, type);
  return node && SWI_PUSH(&graph->inputs, node) ? node : NULL;
}

const swi_node *swi_graph_add_literal(swi_graph *graph, sw_dtype dtype, swi_scalar value) {
  swi_node *node = new_node(graph, SWI_NODE_LITERAL, swi_scalar_type(dtype));
  if (node) node->literal = swi_scalar_load(dtype, &value);
  return node;
}

bool swi_graph_add_output(swi_graph *graph, const swi_node *node) {
  return node && SWI_PUSH(&graph->outputs, node);
}

/* Moves the list or text that a field points to, if any, into the arena. */
static bool own_field(swi_arena *arena, const swi_field *field, swi_params *params) {
  void *member = (char *)params + field->offset;
  if (field->kind == SWI_FIELD_TEXT) {
    const char **text = member;
    *text = swi_arena_copy(arena, *text, strlen(*text) + 1, 1);
    return *text != NULL;
  }
  if (field->kind != SWI_FIELD_INTS && field->kind != SWI_FIELD_AXES) return true;
  sw_ints *list = member;
  list->items = swi_arena_copy(arena, list->items, (size_t)list->count, sizeof(int64_t));
  return list->items != NULL;
}

static const swi_params *copy_params(swi_graph *graph, swi_prim prim, const swi_params *params) {
  static const swi_params none;
  const swi_field *field = swi_prims[prim].fields;
  if (!field->name) return &none;
  swi_params *copy = swi_arena_copy(&graph->arena, params, 1, sizeof *params);
  for (; copy && field->name; field++)
    if (!own_field(&graph->arena, field, copy)) return NULL;
  return copy;
}

/* Makes a complete statement the graph's last, and takes hold of what its parameters refer to. */
static const swi_stmt *append(swi_graph *graph, swi_stmt *stmt) {
  swi_graph *inner[SWI_MAX_SUBGRAPHS];
  int n_inner = swi_subgraphs(stmt, inner);
  for (int i = 0; i < n_inner; i++)
    if (inner[i]->depth >= SWI_MAX_GRAPH_DEPTH) {
      swi_record(SW_ERR_LIMIT, "loops and branches nest deeper than the limit of %d",
                 SWI_MAX_GRAPH_DEPTH);
      return NULL;
    }
  if (!SWI_PUSH(&graph->stmts, stmt)) return NULL;

  stmt->effects = swi_has_trait(stmt->prim, SWI_TRAIT_EFFECT);
  for (int i = 0; i < n_inner; i++) {
    swi_graph_retain(inner[i]);
    stmt->effects |= inner[i]->effects;
    if (graph->depth <= inner[i]->depth) graph->depth = inner[i]->depth + 1;
  }
  if (attachment_of(stmt)) atomic_fetch_add(&attachment_of(stmt)->references, 1);
  graph->effects |= stmt->effects;
  return stmt;
}

static const swi_stmt *add_typed_stmt(swi_graph *graph, swi_stmt form, const swi_type *results) {
  swi_arena *arena = &graph->arena;
  swi_stmt *stmt = swi_arena_copy(arena, &form, 1, sizeof form);
  if (!stmt) return NULL;
  stmt->params = copy_params(graph, form.prim, form.params);
  stmt->in = swi_arena_copy(arena, form.in, (size_t)form.n_in, sizeof(swi_node *));
  stmt->out = swi_arena_alloc(arena, (size_t)form.n_out, sizeof(swi_node));
  if (!stmt->params || !stmt->in || !stmt->out) return NULL;
  if (swi_current.location) {
    stmt->location = intern_location(graph, swi_current.location);
    if (!stmt->location) return NULL;
  }
  for (int i = 0; i < stmt->n_out; i++) {
    if (!init_node(graph, &stmt->out[i], SWI_NODE_RESULT, &results[i])) return NULL;
    stmt->out[i].stmt = stmt;
  }
  return append(graph, stmt);
}

const swi_stmt *swi_graph_add_stmt(swi_graph *graph, swi_prim prim, const swi_params *params,
                                   int n_in, const swi_node *const *in) {
  swi_stmt form = {.prim = prim, .params = params, .n_in = n_in, .in = (const swi_node **)in};
  form.n_out = swi_result_count(prim, params, n_in);

  const swi_type *few_operands[8];
  swi_type few_results[3];
  swi_arena spill = {0};
  const swi_type **operands = SWI_ROOM(few_operands, n_in, &spill);
  swi_type *results = SWI_ROOM(few_results, form.n_out, &spill);

  const swi_stmt *stmt = NULL;
  if (operands && results) {
    for (int i = 0; i < n_in; i++) operands[i] = in[i]->type;
    if (swi_infer(prim, params, n_in, operands, results) == SW_OK)
      stmt = add_typed_stmt(graph, form, results);
  }
  swi_arena_free(&spill);
  return stmt;
}

bool swi_graph_derive_input(swi_graph *graph, swi_node *node, const swi_node *source) {
  const swi_params params = {.convert = {node->type->dtype}};
  swi_stmt *stmt = (swi_stmt *)swi_graph_add_stmt(graph, SWI_CONVERT, &params, 1, &source);
  if (!stmt) return false;
  stmt->out = node;
  node->kind = SWI_NODE_RESULT;
  node->stmt = stmt;
  return true;
}

int swi_widest_statement(const swi_graph *graph) {
  int widest = 1;
  for (int s = 0; s < graph->stmts.count; s++) {
    const swi_stmt *stmt = graph->stmts.items[s];
    if (stmt->n_in > widest) widest = stmt->n_in;
    if (stmt->n_out > widest) widest = stmt->n_out;
  }
  return widest;
}

bool swi_stmt_any(const swi_stmt *stmt, swi_stmt_test test, const void *context) {
  if (test(stmt, context)) return true;
  swi_graph *inner[SWI_MAX_SUBGRAPHS];
  for (int i = swi_subgraphs(stmt, inner); i--;)
    if (swi_graph_any(inner[i], test, context)) return true;
  return false;
}

bool swi_graph_any(const swi_graph *graph, swi_stmt_test test, const void *context) {
  for (int i = 0; i < graph->stmts.count; i++)
    if (swi_stmt_any(graph->stmts.items[i], test, context)) return true;
  return false;
}
