/* The rules that lower primitives, and what their families share. */
#ifndef SWI_STABLEHLO_RULES_H
#define SWI_STABLEHLO_RULES_H

#include "backend/stablehlo/writer.h"

/* A statement and its operands. A rule finds types in `out`, and puts its results there; it may
 * change `in`. The results of a statement without effects are not all empty. */
typedef struct {
  const swi_stmt *stmt;
  const swi_params *params;
  swi_hlo_value *in, *out;
} swi_hlo_use;

typedef void swi_hlo_rule(swi_hlo *hlo, const swi_hlo_use *use);
typedef swi_hlo_rule *const swi_hlo_rules[SWI_PRIM_COUNT];

/* Each primitive is in one of these, or is an elementwise operation that StableHLO has as it is. */
extern swi_hlo_rules swi_hlo_elementwise_rules, swi_hlo_shape_rules, swi_hlo_indexing_rules,
    swi_hlo_reduction_rules, swi_hlo_linalg_rules, swi_hlo_control_rules;
/* NULL if the primitive has none. */
swi_hlo_rule *swi_hlo_rule_of(swi_prim prim);

static inline swi_hlo_values swi_hlo_operands(const swi_hlo_use *use) {
  return (swi_hlo_values){use->stmt->n_in, use->in};
}
static inline swi_hlo_values swi_hlo_results(const swi_hlo_use *use) {
  return (swi_hlo_values){use->stmt->n_out, use->out};
}

/* Writes a graph's statements in place, with `inputs` for its own, and stores its outputs. */
void swi_hlo_inline(swi_hlo *hlo, const swi_graph *graph, const swi_hlo_value *inputs,
                    swi_hlo_value *outputs);

/* StableHLO's name for an elementwise primitive at `dtype`, or NULL if it takes more than one. */
const char *swi_hlo_name_of(swi_prim prim, sw_dtype dtype);
swi_hlo_rule swi_hlo_lower_directly, swi_hlo_lower_integer_pow, swi_hlo_lower_threefry,
    swi_hlo_lower_print;
swi_hlo_rule swi_hlo_lower_logarithm, swi_hlo_lower_gamma, swi_hlo_lower_erf_inv;
/* Hands the statement to the host's kernel. */
swi_hlo_rule swi_hlo_call_kernel;

/* Reduces `x` with the elementwise primitive `combine`, into the type of `like`. */
swi_hlo_value swi_hlo_reduce(swi_hlo *hlo, swi_hlo_value like, swi_prim combine, swi_hlo_value x,
                             sw_ints axes);
/* Starts a loop from `state`, which becomes what its regions take, and names its `results`. The
 * caller writes the condition, then " do ", then the body. */
void swi_hlo_while(swi_hlo *hlo, swi_hlo_values state, swi_hlo_value *results);

/* `x`, in a form that XLA's optimiser cannot see through. */
swi_hlo_value swi_hlo_barrier(swi_hlo *hlo, swi_hlo_value x);
/* These two replace each of `values` by an equal one, and act only on the CPU. After the first, no
 * algebraic rewrite applies to what made them. After the second, they are in memory of their own.
 */
void swi_hlo_conceal(swi_hlo *hlo, swi_hlo_values values);
void swi_hlo_store(swi_hlo *hlo, swi_hlo_values values);

#endif
