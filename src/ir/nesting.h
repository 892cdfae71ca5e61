/* How a statement's operands and results relate to its sub-graphs. Passes that have nothing special
 * to say about a branch, a loop or a call work from this description alone.
 *
 *   operands       selector   carry   stacks   other arguments   captures
 *   graph inputs              carry   slices   other arguments   captures
 *   graph outputs             carry   slices or other results
 *   results                   carry   stacks or other results
 *
 * Every sub-graph takes the same inputs. All give the same outputs, except for a loop's test. */
#ifndef SWI_IR_NESTING_H
#define SWI_IR_NESTING_H

#include "ir/graph.h"

enum { SWI_MAX_SUBGRAPHS = 2 };

typedef struct {
  int count; /* of sub-graphs; 0, like the rest, for a statement that has none */
  swi_graph *graphs[SWI_MAX_SUBGRAPHS];
  int n_selectors; /* leading operands that choose which graph runs, and that no graph takes */
  int n_tests;     /* leading graphs that give one bool: whether to take another step */
  int n_carry;     /* inputs that each step takes from the outputs of the one before */
  int n_stacks;    /* operands of which each step takes one slice along axis 0 */
  int n_captures;  /* trailing operands: what the graphs closed over */
  bool loops;
  bool sealed;   /* a pass may neither drop its operands and results, nor tell them apart */
  int64_t steps; /* of a loop without a test; else 1 */
} swi_nesting;

swi_nesting swi_nesting_of(const swi_stmt *stmt);
/* The sub-graph that a branch runs if its test is `taken`. */
static inline const swi_graph *swi_side_of(const swi_params *branch, bool taken) {
  return taken ? branch->branch.on_true : branch->branch.on_false;
}
/* Stores just the sub-graphs, and returns their number. */
int swi_subgraphs(const swi_stmt *stmt, swi_graph *found[SWI_MAX_SUBGRAPHS]);
/* The parameters of `stmt` with the graphs, carry and captures of `nesting`. */
swi_params swi_renest(const swi_stmt *stmt, const swi_nesting *nesting);

/* A swi_stmt_test: whether the statement applies the swi_prim that `prim` points to. */
bool swi_applies(const swi_stmt *stmt, const void *prim);
/* Whether it is or holds a while loop. Such a statement must not run ahead of a check, which may be
 * what keeps it from running for ever. */
static inline bool swi_may_not_end(const swi_stmt *stmt) {
  return swi_stmt_any(stmt, swi_applies, &(swi_prim){SWI_WHILE});
}

#endif
