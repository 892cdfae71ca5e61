/* What the rules of this folder know of a loop: its statements at any depth, which of their values
 * are the same at every step, and which advance by a constant. */
#ifndef SWI_TRANSFORM_LOOPS_SURVEY_H
#define SWI_TRANSFORM_LOOPS_SURVEY_H

#include "runtime/control.h"
#include "transform/part.h"
#include "transform/simplify/ranges.h"

enum { SWI_NO_OPERAND = -1 };
/* Progressions stay below this, so they are the same as i32, i64 and f64. */
enum { SWI_PROGRESSION_LIMIT = 1 << 30 };

/* An induction variable: the whole number offset + stride * k + scale * base at step k. */
typedef struct {
  bool known;
  int64_t offset, stride, scale;
  int base; /* an operand that the loop closes over; SWI_NO_OPERAND if `scale` is 0 */
} swi_progression;

typedef struct {
  int capture; /* which of the loop's operands the node is, if it is one that it closes over */
  int site;    /* of the statement that makes it, if one does */
  swi_progression progression;
  bool marked; /* for the analysis at hand */
} swi_node_facts;

/* The loop's body, or a sub-graph of a branch or loop inside it. */
typedef struct {
  const swi_flow *flow; /* with ranges */
  swi_node_facts *facts;
  double runs;  /* per step of the loop, counting a `while` as one */
  bool guarded; /* a step may not run it at all */
  bool looped;  /* it is, or lies in, a graph of an inner loop */
} swi_subgraph;

typedef struct {
  const swi_stmt *stmt;
  const swi_subgraph *region;
  const swi_subgraph *inner; /* one per sub-graph. Calls are not entered, and have NULL. */
  int end;                   /* the site that follows those inside it */
} swi_site;

typedef struct swi_graph_loop {
  const struct swi_graph_loop *parent; /* the loop around it, or NULL */
  const swi_stmt *stmt;
  swi_nesting nesting;
  const swi_flow *outer;
  swi_subgraph body;
  int n_sites;
  swi_site *sites; /* in the order of the text: a statement, then those inside it */
} swi_graph_loop;

/* The solutions for the sub-graphs of a live branch or loop; else NULL. */
const swi_flow *swi_flow_within(const swi_flow *outer, const swi_stmt *stmt);
/* Surveys a loop for which that is not NULL, in scratch memory. NULL on failure. */
swi_graph_loop *swi_survey_loop(const swi_graph_loop *parent, const swi_flow *outer,
                                const swi_stmt *stmt);

static inline swi_node_facts *swi_facts_of(const swi_subgraph *region, const swi_node *node) {
  return &region->facts[node->id];
}
swi_progression swi_progression_of(const swi_subgraph *region, const swi_node *node);
/* Whether all its elements are whole, and within the limit in a dtype that holds that. */
bool swi_counts_exactly(const swi_subgraph *region, const swi_node *node);
/* The least and greatest values that it takes in the first `steps` steps. */
swi_range swi_extent_of(const swi_graph_loop *loop, swi_progression p, int64_t steps);
/* The constant by which each step, with its inner scans, advances a whole scalar carry; else 0. */
int64_t swi_stride_of_carry(const swi_graph_loop *loop, int carry);

/* Where a dynamic slice or an update has its starts, and the type of its block. */
static inline const swi_node *const *swi_starts_of(const swi_stmt *access) {
  return access->in + (access->prim == SWI_DYNAMIC_SLICE ? 1 : 2);
}
static inline const swi_type *swi_block_of(const swi_stmt *access) {
  return access->prim == SWI_DYNAMIC_SLICE ? access->out->type : access->in[1]->type;
}
/* Whether the node is a literal, or something that the loop closes over. */
static inline bool swi_is_fixed(const swi_subgraph *region, const swi_node *node) {
  return node->kind == SWI_NODE_LITERAL || swi_facts_of(region, node)->capture != SWI_NO_OPERAND;
}
/* The value of such a node outside the loop, whose operands are `in`. */
sw_value swi_fixed_value(const swi_subgraph *region, const swi_node *node, const sw_value *in);

#endif
