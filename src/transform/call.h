/* Calls: a named function that stays one statement until the decompose pass inlines it.
 *
 *   y = call[name = "solve", graph = { a, lu, perm, b -> ... }](a, lu, perm, b)
 *
 * The graph says what the function computes, so its effects, its captures and its types are in
 * plain sight, and a pass that knows only ir/nesting.h handles it. A call earns its place by rules
 * that know more than the graph does, such as that the derivative of a solution is another one. */
#ifndef SWI_TRANSFORM_CALL_H
#define SWI_TRANSFORM_CALL_H

#include "runtime/trace.h"

struct swi_batching;
struct swi_jvp;
struct swi_transposition;

/* Each binds into the trace under way, and may be NULL. With `jvp` or `transpose` a call is sealed.
 */
typedef struct {
  /* What swi_trace_call() makes the graph of. */
  sw_status (*body)(sw_value data, int n_in, const sw_value *in, sw_value *out);
  /* As the `joint` rule of jvp/rules.h, but captures have no tangents. By default, and for those,
   * the graph is differentiated. */
  sw_status (*jvp)(const struct swi_jvp *d, sw_value *out, sw_value *d_out);
  /* As the `all` rule of transpose/rules.h. Needed if a `jvp` rule applies the call to tangents. */
  sw_status (*transpose)(const struct swi_transposition *t, sw_value *sums);
  /* As the `all` rule of batch/rules.h. By default the graph is batched, and a sealed call keeps
   * its other rules. */
  sw_status (*batch)(const struct swi_batching *b, sw_value *out);
  bool follows_platform; /* `body` may bind other statements for another platform */
  bool fallible;         /* as SWI_TRAIT_FALLIBLE: a user's rule may be lacking, or wrong */
  bool reverse_only; /* the user wrote only a reverse rule, and forward mode is derived from it */
} swi_call_rules;

typedef struct {
  const char *name;
  const swi_call_rules *rules;
  sw_value data; /* for the rules, or zeroed. The statement holds it. */
} swi_callee;

swi_callee swi_callee_of(const swi_params *call);
/* An item of the list that is a call's data. */
sw_value swi_call_datum(const swi_params *call, int position);
/* A graph as a value to keep in such data, without what it closed over; and the way back. */
sw_value swi_hold_graph(const swi_graph *graph);
const swi_graph *swi_held_graph(sw_value held);

/* Binds a call of the sw_graph `graph` on its own inputs `in`. */
sw_status swi_bind_call(swi_callee callee, sw_value graph, const sw_value *in, sw_value *out);
/* The same for the graph of the callee's body. */
sw_status swi_trace_call(swi_callee callee, int n_in, const sw_value *in, int n_out, sw_value *out);
/* The same for one result. Outside a trace, where no rule can matter, this just runs the body. */
sw_value swi_call_or_run(const char *name, const swi_call_rules *rules, int n_in,
                         const sw_value *in);
/* Binds a linear map that is known only by its transpose, with results of the types of `like`. Such
 * calls are made and transposed within one derivative, so their graphs compute nothing. */
sw_status swi_bind_transposable(swi_callee callee, int n_in, const sw_value *in, int n_out,
                                const sw_value *like, sw_value *out);
/* The body of a call that follows the platform, traced anew on `in`: a sw_graph. For any other
 * call, and for one that the simplifier has pruned, a zeroed handle. */
sw_value swi_retrace_call(const swi_stmt *call, const sw_value *in);

/* A `missing` statement with the type of `like`, that depends on `source`. */
sw_value swi_missing(sw_value like, sw_value source, sw_status status, const char *message);
sw_status swi_report_missing(const swi_params *missing);

#endif
