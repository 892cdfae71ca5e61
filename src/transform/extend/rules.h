/* What users' primitives and custom derivatives share: tangents by way of a user's linear rule. */
#ifndef SWI_TRANSFORM_EXTEND_RULES_H
#define SWI_TRANSFORM_EXTEND_RULES_H

#include "transform/call.h"
#include "transform/jvp/rules.h"

/* A linear map between a call's arguments and its results. It is given an array for each on one
 * side, and sets those on the other side that have a tangent. */
typedef sw_status (*swi_linear_rule)(void *context, const sw_value *given, sw_value *wanted);

/* Both set the tangents of a call's results. The rule is traced here and now, so it may
 * close over what the forward pass computed: those are its residuals. */
sw_status swi_jvp_by_reverse_rule(const swi_jvp *d, swi_linear_rule rule, void *context,
                                  sw_value *d_out);
sw_status swi_jvp_by_tangent_rule(const swi_jvp *d, swi_linear_rule rule, void *context,
                                  sw_value *d_out);

/* Reads a tangent for each leaf of `like` that can have one, from what the tangent rule of `name`
 * gave. */
sw_status swi_take_tangents(const char *name, sw_value given, sw_value like, sw_value *d_out);

/* Copies the leaves that the rule `what` of `name` gave, and checks them against those of the tree
 * `types`. A bare one takes the dtype that is due. */
sw_status swi_take_results(const char *what, const char *name, sw_value given, sw_value types,
                           sw_value *out);

/* Calls a `forward` function, which gives a list of the call's results and the residuals. */
sw_status swi_call_forward(const swi_jvp *d, sw_fn forward, sw_value argument, sw_value *out,
                           sw_value *residuals);

#endif
