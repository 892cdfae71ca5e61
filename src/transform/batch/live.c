/* Keeping slices that are not live from doing harm.
 *
 * Their results are thrown away, and their cotangents are zero. That is enough for elementwise and
 * linear primitives. But the derivative of `w %*% y` adds 0 * y of every slice to the cotangent of
 * `w`, which is NaN if a dead slice's `y` is. And the rules of a sealed call know of no mask.
 * So for these a dead slice borrows the operands of the first live one, and only repeats its work.
 */
#include "ir/nesting.h"
#include "ops/indices.h"
#include "transform/batch/rules.h"
#include "transform/call.h"
#include "transform/jvp/rules.h"
#include "transform/part.h"

sw_value swi_choose_slices(sw_value mask, sw_value yes, sw_value no) {
  if (swi_failed(yes)) return yes;
  return swi_ternary(SWI_IFELSE, swi_broadcast(mask, sw_shape(yes), SW_INTS(0)), yes, no);
}

/* Mapped values, with the first live slice in place of each dead one. The copies have no tangents,
 * or else any slice would seem to depend on any other, and no Hessian would be sparse. */
static sw_status borrow(sw_value live, int count, const sw_value *in, sw_value *out) {
  int64_t size = sw_count(live);
  sw_value positions = swi_iota(swi_index_dtype(size), SW_INTS(size), 0);
  sw_value first = swi_over_axes(SWI_MIN, sw_ifelse(live, positions, size), SW_INTS(0));
  for (int i = 0; i < count; i++) {
    sw_value slice = swi_unary(SWI_STOP_GRADIENT, swi_index_axis(in[i], 0, first));
    out[i] = swi_choose_slices(live, in[i], swi_insert_axis(slice, 0, size));
  }
  return swi_check_values(count, out);
}

/* Borrowing copies the operands, which is in vain unless a derivative is taken. So a primitive's
 * mapped operands pass through a guard, which borrows only once it is differentiated. It takes
 * (mapped operands, live, all operands): a tangent of a shared operand must set it off too. Its
 * data is the number of mapped ones. */
static sw_status body_guard(sw_value data, int n_in, const sw_value *in, sw_value *out) {
  (void)n_in;
  int64_t count = 0;
  SWI_TRY(sw_static_int_of(data, &count));
  return swi_store(out, swi_view(in, (int)count));
}

static sw_status jvp_guard(const swi_jvp *d, sw_value *out, sw_value *d_out) {
  int count = d->stmt->n_out;
  for (int i = 0; i < count; i++)
    if (!swi_is_zero(d->d_in[i]))
      d_out[i] = swi_choose_slices(d->in[count], d->d_in[i], swi_zeros(d->stmt->in[i]->type));
  return borrow(d->in[count], count, d->in, out);
}

const sw_value *swi_silence_dead_slices(const swi_batching *b) {
  static const swi_call_rules rules = {.body = body_guard, .jvp = jvp_guard};
  const swi_stmt *stmt = b->stmt;
  swi_nesting nesting = swi_nesting_of(stmt);
  bool mixes = swi_prims[stmt->prim].cls == SWI_CLASS_GENERAL && stmt->n_out > 0 && !nesting.count;
  if (!nesting.sealed && !mixes) return b->in;
  swi_values in = SWI_JOIN(swi_view(b->in, stmt->n_in)), mapped = swi_chosen(in, b->mapped);
  swi_values guarded = SWI_JOIN(mapped, swi_view(&b->live, 1), in),
             silenced = swi_blank(mapped.count);
  if (!guarded.items || !silenced.items) return NULL;
  swi_callee guard = {"live_slices", &rules, sw_static_int(mapped.count)};
  sw_status status = nesting.sealed ? borrow(b->live, mapped.count, mapped.items, silenced.items)
                                    : swi_trace_call(guard, guarded.count, guarded.items,
                                                     mapped.count, silenced.items);
  swi_deal(&silenced, b->mapped, in);
  return status == SW_OK ? in.items : NULL;
}
