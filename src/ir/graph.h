/* The graph: statements in order of execution, over nodes that each hold one array.
 *
 * A graph is built once, then shared and never changed. It holds no data beyond scalar literals:
 * what a function closed over comes last among its inputs. */
#ifndef SWI_IR_GRAPH_H
#define SWI_IR_GRAPH_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/map.h"
#include "ir/prim.h"

/* How deep sub-graphs nest. Passes recurse on this, and never on a graph's length. */
enum { SWI_MAX_GRAPH_DEPTH = 100 };

typedef struct swi_stmt swi_stmt;

typedef enum { SWI_NODE_INPUT, SWI_NODE_LITERAL, SWI_NODE_RESULT } swi_node_kind;

typedef struct {
  const swi_type *type; /* equal types of one graph share an address */
  int id;               /* below the graph's n_nodes, to index side tables */
  swi_node_kind kind;
  union {
    swi_scalar literal;
    const swi_stmt *stmt; /* that makes a result */
  };
} swi_node;

struct swi_stmt {
  swi_prim prim;
  int n_in, n_out;
  bool effects; /* it prints or checks, or a sub-graph does: keep it, and keep its order */
  const swi_params *params;
  const swi_node **in;
  swi_node *out;
  /* Where in the user's code it comes from, or NULL. Only errors read it. Equal locations of one
   * graph share an address. */
  const char *location;
};

typedef SWI_VEC(const swi_node *) swi_nodes;

struct swi_graph {
  atomic_int references;
  swi_nodes inputs;
  swi_nodes outputs; /* may repeat, and may be inputs or literals */
  SWI_VEC(const swi_stmt *) stmts;
  int n_captures; /* the last inputs; in a top graph, its constants */
  int n_nodes;
  int depth; /* 0 without sub-graphs */
  bool effects;
  swi_arena arena;
  swi_map types, locations;
};

swi_graph *swi_graph_new(void);
swi_graph *swi_graph_retain(swi_graph *graph);
void swi_graph_release(swi_graph *graph);

/* Building. These give NULL or false on failure. */

/* The graph's own copy of `type`. */
const swi_type *swi_graph_intern(swi_graph *graph, const swi_type *type);
/* An input node that is not yet among the graph's inputs. */
swi_node *swi_graph_new_input(swi_graph *graph, const swi_type *type);
const swi_node *swi_graph_add_input(swi_graph *graph, const swi_type *type);
const swi_node *swi_graph_add_literal(swi_graph *graph, sw_dtype dtype, swi_scalar value);
/* Infers the results, copies the parameters and retains their sub-graphs. The statement gets the
 * location in force: see swi_enter_location(). */
const swi_stmt *swi_graph_add_stmt(swi_graph *graph, swi_prim prim, const swi_params *params,
                                   int n_in, const swi_node *const *in);
/* Makes `node`, from swi_graph_new_input(), the conversion of `source`, in a new last statement. */
bool swi_graph_derive_input(swi_graph *graph, swi_node *node, const swi_node *source);
bool swi_graph_add_output(swi_graph *graph, const swi_node *node);

/* Looking */

/* The statement that makes `node` if it is a `prim`, else NULL. */
static inline const swi_stmt *swi_made_by(const swi_node *node, swi_prim prim) {
  return node->kind == SWI_NODE_RESULT && node->stmt->prim == prim ? node->stmt : NULL;
}
/* The most operands or results that a statement has, and at least 1. */
int swi_widest_statement(const swi_graph *graph);
/* Whether any statement, at any depth, satisfies `test`: of a graph, or one and those inside it. */
typedef bool (*swi_stmt_test)(const swi_stmt *stmt, const void *context);
bool swi_graph_any(const swi_graph *graph, swi_stmt_test test, const void *context);
bool swi_stmt_any(const swi_stmt *stmt, swi_stmt_test test, const void *context);
/* Checks that nodes are made before their use, and that every statement infers to its types. */
sw_status swi_graph_verify(const swi_graph *graph);

#endif
