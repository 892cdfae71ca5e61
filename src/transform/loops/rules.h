/* The rules that rewrite one loop each, and what they share. rewrite.c applies them. */
#ifndef SWI_TRANSFORM_LOOPS_RULES_H
#define SWI_TRANSFORM_LOOPS_RULES_H

#include "transform/loops/survey.h"

typedef struct {
  swi_prim loops; /* SWI_WHILE, or SWI_SCAN for one that goes forwards and has steps */
  /* Sets *plan, in scratch memory, if the rule applies. */
  sw_status (*plan)(const swi_graph_loop *loop, void **plan);
  /* Binds what takes the place of the loop. It may leave dead code, and dead carries. */
  sw_status (*bind)(const swi_graph_loop *loop, void *plan, const sw_value *in, sw_value *out);
} swi_loop_rewrite;

extern const swi_loop_rewrite swi_bound_while, swi_substitute_counters, swi_hoist_invariants,
    swi_stack_reads, swi_carry_windows, swi_carry_boxes, swi_scatter_tallies, swi_resolve_latch,
    swi_slice_runs, swi_unroll_lags, swi_peel_ends, swi_defer_sums, swi_defer_checks,
    swi_convert_branches, swi_distribute, swi_batch_map;

/* A rule may make a scan give this many more bytes, in all its steps. */
enum { SWI_MOST_STACKED = 256 << 20 };
static inline bool swi_may_stack(const swi_graph_loop *loop, double bytes_per_step) {
  return bytes_per_step * (double)loop->nesting.steps <= SWI_MOST_STACKED;
}
/* As swi_may_not_end(), but for the loops of pointwise functions, which end on any operands. */
bool swi_holds_a_while(const swi_stmt *stmt);

/* Binding a scan again */

/* Binds something in place of the statement of a site and gives true, or else does nothing. On
 * failure it poisons `out`. */
typedef bool (*swi_replacer)(void *plan, int site, const sw_value *in, sw_value *out);
/* Binds the loop's body on `in`, which may have other types than it had. `replace` may be NULL. On
 * failure all of `out` is poison. */
void swi_bind_step(const swi_graph_loop *loop, const sw_value *in, sw_value *out,
                   swi_replacer replace, void *plan);

/* The same for the whole scan. */
sw_status swi_bind_replacing(const swi_graph_loop *loop, const sw_value *in, swi_replacer replace,
                             void *plan, sw_value *out);

/* The operands of a site, from `first` on, that a step is to give as outputs. */
typedef struct {
  int first, count;
} swi_lift;

/* The same as swi_bind_step(), with a swi_lift for each site. Those operands follow the body's own
 * outputs. From a site that did not run, bools are true and numbers 0. Inner loops stay whole. */
void swi_bind_lifting_step(const swi_graph_loop *loop, const swi_lift *lifts, const sw_value *in,
                           sw_value *out, swi_replacer replace, void *plan);

typedef struct {
  const sw_value *operands; /* in place of the scan's own */
  swi_values stacks;        /* more to step along */
  int n_added;              /* more outputs to stack, which follow its own */
  /* `in` has a value for each input of the body, and `slices` one for each of `stacks`. */
  void (*step)(void *plan, sw_value *in, const sw_value *slices, sw_value *out);
  void *plan;
} swi_new_scan;

sw_status swi_bind_new_scan(const swi_graph_loop *loop, swi_new_scan scan, sw_value *out);

/* A whole number of the dtype of `like`. */
static inline sw_value swi_number_like(sw_value like, int64_t number) {
  return swi_full_like(like, (double)number);
}
/* What a counter is after `steps`, an i32, steps. */
sw_value swi_counter_after(sw_value start, int64_t stride, sw_value steps);

/* The first step whose bool is false, or else the last. */
sw_value swi_first_failure(sw_value passes);

/* Following a carry */

/* As an operand or an output. */
int swi_count_uses(const swi_graph *graph, const swi_node *node);
static inline bool swi_is_read(const swi_graph_loop *loop, int carry) {
  const swi_graph *body = loop->body.flow->graph;
  return swi_count_uses(body, body->inputs.items[carry]) > 0;
}

/* What a statement without sub-graphs does with the versions of a carry among its operands. */
typedef enum { SWI_ESCAPES, SWI_READS, SWI_PASSES_ON } swi_use;
typedef swi_use (*swi_use_test)(const swi_site *site);

static inline bool swi_is_version(const swi_subgraph *region, const swi_node *node) {
  return swi_facts_of(region, node)->marked;
}
/* Marks the versions of a carry: its value at the start of a step, and the results of statements,
 * branches and inner loops that pass one on. Gives whether none escapes, and the step ends with
 * one.
 */
bool swi_follow_carry(const swi_graph_loop *loop, int carry, swi_use_test use);
/* A swi_use_test for a sum: terms are added to it, or taken from it, and nothing reads it. */
swi_use swi_use_of_sum(const swi_site *site);
/* Whether a step reads a carry that is no sum. */
bool swi_recurs(const swi_graph_loop *loop);
/* What a sum starts from: 0, or among floats -0, whose addition the simplifier drops. */
sw_value swi_empty_sum(const swi_type *type);
/* The same as swi_follow_carry(), for an array that is only read and updated in blocks, at its
 * *accesses*. */
bool swi_follow_array(const swi_graph_loop *loop, int carry);
static inline bool swi_is_access(const swi_site *site) {
  swi_prim prim = site->stmt->prim;
  return (prim == SWI_DYNAMIC_SLICE || prim == SWI_DYNAMIC_UPDATE_SLICE) &&
         swi_is_version(site->region, site->stmt->in[0]);
}

#endif
