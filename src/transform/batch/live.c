/* Keeping slices that are not live from doing harm.
 *
 * Their results are thrown away, and their cotangents are zero. That is enough for elementwise and
 * linear primitives. But the derivative of `w %*% y` adds 0 * y of every slice to the cotangent of
 * `w`, which is NaN if a dead slice's `y` is. And an opaque operation may hide a loop or a check.
 * So for these a dead slice borrows the operands of the first live one, and only repeats its work.
 */
#include "ir/nesting.h"
#include "ops/indices.h"
#include "transform/batch/rules.h"
#include "transform/extend/reverse_rule.h"
#include "transform/part.h"

sw_value swi_choose_slices(sw_value mask, sw_value yes, sw_value no) {
  if (swi_failed(yes)) return yes;
  return swi_ternary(SWI_IFELSE, swi_broadcast(mask, sw_shape(yes), SW_INTS(0)), yes, no);
}

/* Copies operands or their tangents, of which those that `mapped` flags borrow. */
static sw_status borrow(sw_value live, int count, const bool *mapped, const sw_value *in,
                        sw_value *out) {
  int64_t size = sw_count(live);
  sw_value positions = swi_iota(swi_index_dtype(size), SW_INTS(size), 0);
  sw_value first = swi_over_axes(SWI_MIN, sw_ifelse(live, positions, size), SW_INTS(0));
  for (int i = 0; i < count; i++) {
    out[i] = in[i];
    if (!mapped[i] || swi_is_zero(in[i])) continue;
    out[i] =
        swi_choose_slices(live, in[i], swi_insert_axis(swi_index_axis(in[i], 0, first), 0, size));
  }
  return swi_check_values(count, out);
}

/* Borrowing copies the operands, which is in vain unless a derivative is taken. So a primitive's
 * pass through a guard, (operands, live) to operands, which borrows only once it is differentiated.
 */
typedef struct {
  swi_opaque op;
  bool mapped[];
} guard;

static sw_status expand_guard(swi_opaque *op, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  swi_append(out, op->n_results, in);
  return SW_OK;
}

static sw_status jvp_guard(swi_opaque *op, const swi_jvp *d, sw_value *out, sw_value *d_out) {
  const bool *mapped = ((const guard *)op)->mapped;
  sw_value live = d->in[op->n_results];
  SWI_TRY(borrow(live, op->n_results, mapped, d->in, out));
  return borrow(live, op->n_results, mapped, d->d_in, d_out);
}

static sw_status bind_guard(const swi_batching *b, sw_value *out) {
  static const struct swi_opaque_rules rules = {
      .expand = expand_guard, .jvp = jvp_guard, .batch = swi_batch_with_rule};
  int count = b->stmt->n_in;
  sw_value *in = swi_new_values(count + 1);
  guard *g = in ? swi_opaque_new(sizeof *g + (size_t)count * sizeof(bool), &rules, "live_slices",
                                 count, b->in, NULL)
                : NULL;
  if (!g) return swi_failure();
  for (int i = 0; i < count; i++) g->mapped[i] = b->mapped[i];
  *swi_append(in, count, b->in) = b->live;
  return swi_opaque_bind(&g->op, count + 1, in, out);
}

const sw_value *swi_silence_dead_slices(const swi_batching *b) {
  const swi_stmt *stmt = b->stmt;
  swi_graph *inner[2];
  bool opaque = stmt->prim == SWI_OPAQUE;
  bool mixes = swi_prims[stmt->prim].cls == SWI_CLASS_GENERAL && stmt->n_out > 0 &&
               !swi_subgraphs(stmt, inner);
  if (!opaque && !mixes) return b->in;
  sw_value *in = swi_new_values(stmt->n_in);
  if (!in) return NULL;
  sw_status status = opaque ? borrow(b->live, stmt->n_in, b->mapped, b->in, in) : bind_guard(b, in);
  return status == SW_OK ? in : NULL;
}
