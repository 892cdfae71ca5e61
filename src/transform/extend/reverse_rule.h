/* What users' primitives and custom gradients share: derivatives and batching that honour a rule.
 */
#ifndef SWI_TRANSFORM_EXTEND_REVERSE_RULE_H
#define SWI_TRANSFORM_EXTEND_REVERSE_RULE_H

#include "runtime/trace.h"
#include "transform/jvp/rules.h"
#include "transform/opaque.h"

/* Given a cotangent per result, sets that of each operand that has a tangent. */
typedef sw_status (*swi_reverse_rule)(void *context, const sw_value *ct_out, sw_value *ct_in);

/* Sets the tangents of the results `out` of an opaque statement from its reverse rule. The rule is
 * traced here and now, so it may close over what the forward pass computed: those are its
 * residuals.
 */
sw_status swi_jvp_by_rule(const swi_jvp *d, swi_reverse_rule rule, void *context,
                          const sw_value *out, sw_value *d_out);

/* The `batch` hook of an operation with a reverse rule: another opaque operation, which keeps it.
 */
sw_status swi_batch_with_rule(swi_opaque *op, int n_in, const sw_value *in, const bool *mapped,
                              int64_t size, sw_value *out);

/* Copies the leaves that a rule gave for the results of `op`, and checks their types. A bare one
 * takes the dtype that is due. `what` names the rule. */
sw_status swi_take_results(const swi_opaque *op, const char *what, sw_value given, sw_value *out);

/* Calls a forward rule, which gives a list of the results and the residuals. */
sw_status swi_call_forward_rule(const swi_opaque *op, sw_fn forward, sw_value argument,
                                sw_value *out, sw_value *residuals);

/* The types of one slice of each operand, in scratch memory; NULL on failure. */
sw_value *swi_slice_types(int count, const sw_value *in, const bool *mapped);
/* swi_batch_graph() on the own inputs of a sw_graph, whose captures are not mapped. */
sw_status swi_batch_closed(sw_value graph, const sw_value *in, const bool *mapped, int64_t size,
                           sw_value *out);

#endif
