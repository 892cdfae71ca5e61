/* The nesting of each primitive that has sub-graphs. */
#include "ir/nesting.h"

#include <assert.h>

swi_nesting swi_nesting_of(const swi_stmt *stmt) {
  const swi_params *p = stmt->params;
  switch (stmt->prim) {
  case SWI_IF:
    return (swi_nesting){.count = 2,
                         .graphs = {p->branch.on_true, p->branch.on_false},
                         .n_selectors = 1,
                         .n_captures = p->branch.n_captures,
                         .steps = 1};
  case SWI_WHILE:
    return (swi_nesting){.count = 2,
                         .graphs = {p->loop.cond, p->loop.body},
                         .n_tests = 1,
                         .n_carry = stmt->n_out,
                         .n_captures = p->loop.n_captures,
                         .loops = true,
                         .steps = 1};
  case SWI_SCAN:
    return (swi_nesting){.count = 1,
                         .graphs = {p->scan.body},
                         .n_carry = p->scan.n_carry,
                         .n_stacks = stmt->n_in - p->scan.n_carry - p->scan.n_captures,
                         .n_captures = p->scan.n_captures,
                         .loops = true,
                         .steps = p->scan.steps};
  case SWI_CALL:
    return (swi_nesting){.count = 1,
                         .graphs = {p->call.graph},
                         .n_captures = p->call.n_captures,
                         .sealed = p->call.attachment->sealed,
                         .steps = 1};
  default: return (swi_nesting){0};
  }
}

int swi_subgraphs(const swi_stmt *stmt, swi_graph *found[SWI_MAX_SUBGRAPHS]) {
  if (!swi_has_trait(stmt->prim, SWI_TRAIT_NESTS)) return 0;
  swi_nesting nesting = swi_nesting_of(stmt);
  for (int i = 0; i < nesting.count; i++) found[i] = nesting.graphs[i];
  return nesting.count;
}

swi_params swi_renest(const swi_stmt *stmt, const swi_nesting *nesting) {
  swi_params p = *stmt->params;
  swi_graph *const *graphs = nesting->graphs;
  switch (stmt->prim) {
  case SWI_IF: return (swi_params){.branch = {graphs[0], graphs[1], nesting->n_captures}};
  case SWI_WHILE: return (swi_params){.loop = {graphs[0], graphs[1], nesting->n_captures}};
  case SWI_SCAN:
    return (swi_params){
        .scan = {graphs[0], p.scan.steps, p.scan.reverse, nesting->n_carry, nesting->n_captures}};
  case SWI_CALL:
    return (swi_params){.call = {p.call.name, graphs[0], nesting->n_captures, p.call.attachment}};
  default: assert(nesting->count == 0); return p;
  }
}

bool swi_applies(const swi_stmt *stmt, const void *prim) {
  return stmt->prim == *(const swi_prim *)prim;
}
