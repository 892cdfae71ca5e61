/* Recomputing a value whose trace has ended, for languages that evaluate arguments lazily.
 *
 * In flip(x * 2, p), R computes `x * 2` when flip() first uses it. If that is in a branch, the
 * product is recorded there, and yet the other branch and the code after them get the same value.
 * Such a value depends only on what its trace captured, so its statements can be bound again at
 * each later use. Moving them out of the branch instead would run them, and their checks, when R
 * would not. */
#include <swage/function.h>

#include "runtime/bind.h"
#include "runtime/trace.h"
#include "runtime/tree.h"
#include "runtime/watch.h"

/* Flags in `needed` the nodes that go into `node`, and in `replayed` the statements that make them.
 * A user's call counts as a whole, since its checks make no node. */
static void find_needs(const swi_trace *trace, const swi_node *node, bool *needed, bool *replayed) {
  const swi_recorded *log = trace->log.items;
  needed[node->id] = true;
  for (int end = trace->log.count, start = end; end > 0; end = start) {
    bool wanted = false;
    do {
      const swi_stmt *stmt = log[--start].stmt;
      for (int i = 0; i < stmt->n_out; i++) wanted |= needed[stmt->out[i].id];
    } while (start > 0 && log[start - 1].call == log[start].call);
    for (int at = start; wanted && at < end; at++) {
      replayed[at] = true;
      for (int i = 0; i < log[at].stmt->n_in; i++) needed[log[at].stmt->in[i]->id] = true;
    }
  }
}

static const swi_node *captured_as(const swi_trace *trace, sw_value capture) {
  return swi_map_find(&trace->capture_nodes, swi_capture_key(capture), NULL, NULL);
}

/* A zeroed handle if the value needs one of the trace's own inputs. */
static sw_value replay(const swi_trace *trace, const swi_node *node) {
  int n_nodes = trace->graph->n_nodes;
  bool *needed = swi_scratch((size_t)n_nodes + (size_t)trace->log.count, sizeof *needed);
  sw_value *values = swi_new_values(n_nodes);
  if (!needed || !values) return swi_poison();
  bool *replayed = needed + n_nodes;
  find_needs(trace, node, needed, replayed);

  const swi_nodes *inputs = &trace->graph->inputs;
  for (int i = 0; i < swi_own_inputs(trace->graph); i++)
    if (inputs->items[i] && needed[inputs->items[i]->id]) return SWI_NOTHING;
  for (int i = 0; i < trace->bare_inputs.count; i++)
    for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++) {
      const swi_node *use = trace->bare_inputs.items[i].uses[dtype];
      if (use && needed[use->id]) return SWI_NOTHING;
    }

  for (int i = 0; i < trace->captures.count; i++) {
    const swi_node *input = captured_as(trace, trace->captures.items[i]);
    if (!input || !needed[input->id]) continue;
    values[input->id] = sw_recompute(trace->captures.items[i]);
    SWI_NEED(sw_check(values[input->id]));
  }
  for (int at = 0; at < trace->log.count; at++) {
    if (!replayed[at]) continue;
    const swi_stmt *stmt = trace->log.items[at].stmt;
    sw_value *in = swi_new_values(stmt->n_in + stmt->n_out);
    if (!in) return swi_poison();
    for (int i = 0; i < stmt->n_in; i++) in[i] = swi_node_value(values, stmt->in[i]);
    SWI_NEED(swi_bind_again(stmt, in, in + stmt->n_in));
    for (int i = 0; i < stmt->n_out; i++) values[stmt->out[i].id] = in[stmt->n_in + i];
  }
  return swi_node_value(values, node);
}

static sw_value recompute(sw_value x) {
  swi_drop_watch();
  const swi_operand *stale = (const swi_operand *)swi_peek(x);
  /* One that is still open belongs to another thread. */
  bool can_replay = stale->node && !stale->trace->open;
  sw_value value = can_replay ? replay(stale->trace, stale->node) : SWI_NOTHING;
  if (!value.id) return swi_typed_of(x) ? x : swi_poison();
  if (!stale->bare || !sw_tracing()) return value;
  return swi_trace_as_bare(swi_trace_lift(value), stale->type->dtype);
}

sw_value sw_recompute(sw_value x) {
  bool is_stale = sw_kind_of(x) == SW_KIND_TRACED &&
                  !swi_trace_is_open(((const swi_operand *)swi_peek(x))->trace);
  return is_stale ? SWI_OP("recompute", recompute(x)) : x;
}
