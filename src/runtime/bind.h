/* Applying primitives: recorded if a trace is under way, run now if not.
 *
 * These ignore the convention. Operands must agree already; a bare one takes its default. Poison in
 * gives poison out. */
#ifndef SWI_RUNTIME_BIND_H
#define SWI_RUNTIME_BIND_H

#include "runtime/array.h"

/* `out` has room for swi_result_count() values, which are all poison on failure. */
sw_status swi_bind(swi_prim prim, const swi_params *params, int n_in, const sw_value *in,
                   sw_value *out);
/* For a primitive with one result. */
sw_value swi_bind1(swi_prim prim, const swi_params *params, int n_in, const sw_value *in);
/* Binds a statement of some graph on other operands, at its own location. */
sw_status swi_bind_again(const swi_stmt *stmt, const sw_value *in, sw_value *out);
/* The value of a node, given those of all but literals by their ids. */
sw_value swi_node_value(const sw_value *values, const swi_node *node);
/* Binds each statement of `graph` in turn. `in` includes the captures. */
sw_status swi_graph_call(const swi_graph *graph, const sw_value *in, sw_value *out);
/* The same, with `visit` in place of swi_bind(). It runs at the statement's location. */
typedef sw_status (*swi_visitor)(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                                 void *context);
sw_status swi_graph_walk(const swi_graph *graph, const sw_value *in, sw_value *out,
                         swi_visitor visit, void *context);

/* One function per form of primitive; ir/params.h says what they do. */
sw_value swi_unary(swi_prim prim, sw_value x);
sw_value swi_binary(swi_prim prim, sw_value a, sw_value b);
sw_value swi_ternary(swi_prim prim, sw_value a, sw_value b, sw_value c);
sw_value swi_bitcast(sw_value x, sw_dtype dtype);
sw_value swi_fill(const swi_type *type, swi_scalar value);
sw_value swi_iota(sw_dtype dtype, sw_ints shape, int axis);
/* These three give `x` itself where they would change nothing. `axes` may come in any order. */
sw_value swi_broadcast(sw_value x, sw_ints shape, sw_ints axes);
sw_value swi_reshape(sw_value x, sw_ints shape);
sw_value swi_transpose(sw_value x, sw_ints perm);
/* rev and the reductions. `axes` may come in any order. */
sw_value swi_over_axes(swi_prim prim, sw_value x, sw_ints axes);
/* The cumulative primitives. */
sw_value swi_along_axis(swi_prim prim, sw_value x, int axis);
sw_value swi_concatenate(int count, const sw_value *pieces, int axis);
sw_value swi_pad(sw_value x, sw_value value, sw_ints low, sw_ints high, sw_ints interior);
sw_value swi_slice(sw_value x, sw_ints start, sw_ints limit, sw_ints strides);
sw_value swi_dynamic_slice(sw_value x, const sw_value *starts, sw_ints sizes);
sw_value swi_dynamic_update_slice(sw_value x, sw_value update, const sw_value *starts);
sw_value swi_gather(sw_value x, sw_value indices, int axis);
sw_value swi_scatter(sw_value x, sw_value indices, sw_value update, int axis, bool add,
                     bool unique);
sw_value swi_dot(sw_value lhs, sw_value rhs, sw_ints lhs_contracting, sw_ints rhs_contracting,
                 sw_ints lhs_batch, sw_ints rhs_batch);

/* Compositions that rules and operations need again and again. */
sw_value swi_zeros(const swi_type *type);
/* `value` at the dtype and shape of `like`. */
sw_value swi_full_like(sw_value like, double value);
sw_value swi_move_axis(sw_value x, int from, int to);
/* A new axis of `size` at `axis`, along which `x` repeats. */
sw_value swi_insert_axis(sw_value x, int axis, int64_t size);
/* Drops an axis of size 1. */
sw_value swi_remove_axis(sw_value x, int axis);
sw_value swi_slice_axis(sw_value x, int axis, int64_t start, int64_t limit);
/* The slice at a scalar index along `axis`, without that axis; and `x` with that slice replaced. */
sw_value swi_index_axis(sw_value x, int axis, sw_value index);
sw_value swi_update_axis(sw_value x, int axis, sw_value index, sw_value slice);

#endif
