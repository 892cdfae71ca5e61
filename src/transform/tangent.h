/* Tangents and cotangents, where a zeroed handle stands for one that is known to be zero. */
#ifndef SWI_TRANSFORM_TANGENT_H
#define SWI_TRANSFORM_TANGENT_H

#include "ir/dataflow.h"
#include "runtime/bind.h"

static inline bool swi_is_zero(sw_value tangent) { return tangent.id == 0; }

static inline bool swi_can_have_tangent(const swi_type *type) {
  return swi_is_float(type->dtype) && swi_element_count(type) > 0;
}

static inline sw_value swi_add_tangents(sw_value a, sw_value b) {
  return swi_is_zero(a) ? b : swi_is_zero(b) ? a : swi_binary(SWI_ADD, a, b);
}

static inline sw_value swi_subtract_tangents(sw_value a, sw_value b) {
  return swi_is_zero(b) ? a : swi_is_zero(a) ? swi_unary(SWI_NEGATE, b) : swi_binary(SWI_SUB, a, b);
}

/* `tangent` as an array. */
static inline sw_value swi_instantiate(sw_value tangent, const swi_type *type) {
  return swi_is_zero(tangent) ? swi_zeros(type) : tangent;
}

/* Sets a tangent for each leaf of `like` that `wanted` flags, from a caller's tree `given`. There
 * sw_null(), or a name left out of a named list, leaves the tangents below it zeroed. */
sw_status swi_read_tangents(sw_value given, sw_value like, const bool *wanted, sw_value *tangents);

/* Zeroed scratch memory; NULL on failure. */
static inline swi_facts *swi_new_facts(int count) { return swi_scratch((size_t)count, 1); }

/* Per node, whether it is linear: made by a statement that reads a tangent, which are the inputs
 * that `tangents` flags. In scratch memory; NULL on failure. */
swi_facts *swi_find_linear(const swi_graph *graph, const swi_facts *tangents);

/* How a value changes from step to step of the loops around it. Each is a set of facts that holds
 * the one before, so a result varies as much as its most varying operand. */
typedef swi_facts swi_variation;
enum {
  SWI_STEADY = 0,    /* in none of them */
  SWI_INVARIANT = 1, /* not in the innermost */
  SWI_VARYING = 3
};

/* Per node, from that of each input. What has effects varies. In scratch memory; NULL on failure.
 */
swi_variation *swi_find_variation(const swi_graph *graph, const swi_variation *inputs);

#endif
