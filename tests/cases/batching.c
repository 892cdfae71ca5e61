/* The law of vectorize(): it gives what a loop over the slices gives. */
#include <stdio.h>

#include "cases/runner.h"

enum { SLICES = 3 };

/* A case as a function of the operands that are mapped. */
typedef struct {
  const test_case *c;
  sw_value shared; /* the others come from this list of all operands */
  unsigned mapped; /* a bit per operand */
} mapping;

/* First all operands are mapped, over a first axis; then each alone, over a last axis. The rules do
 * not depend on the back end, so a compiler gets only the first of these. */
static int mapping_count(const trial *t) { return needs_compiler(t->target) ? 1 : 1 + t->c->n_in; }
static unsigned mapped_in(int number_of_mapping) {
  return number_of_mapping ? 1U << (number_of_mapping - 1) : ~0U;
}

/* Operand `i` as it is in slice `k`. Other integers give other indices and trip counts. */
static tensor varied(const test_case *c, int i, int k) {
  tensor x = tensor_from(c->in[i].dtype, c->in[i].shape, c->in[i].items);
  for (int64_t j = 0; j < x.count && !(c->fixed >> i & 1); j++)
    x.items[j] = swi_is_float(x.dtype) ? rounded(x.dtype, x.items[j] * (1 + k / 128.0))
                                       : from_bits(x.dtype, bits_of(x.items[j]) + (uint64_t)k);
  return x;
}

static tensor stacked(const tensor *slices) {
  position sizes = {{SLICES}};
  int rank = slices->shape.count;
  for (int axis = 0; axis < rank; axis++) sizes.on[axis + 1] = slices->shape.items[axis];
  tensor all = zeros(slices->dtype, (sw_ints){rank + 1, sizes.on});
  for (int64_t j = 0; j < all.count; j++)
    all.items[j] = slices[j / slices->count].items[j % slices->count];
  return all;
}

/* The operands, and their stacks. One more stack gives a case without operands an axis to map. */
static sw_value argument(const trial *t) {
  sw_value stacks[MAX_OPERANDS + 1];
  for (int i = 0; i < t->c->n_in; i++) {
    tensor slices[SLICES];
    for (int k = 0; k < SLICES; k++) slices[k] = varied(t->c, i, k);
    stacks[i] = to_array(stacked(slices));
  }
  stacks[t->c->n_in] = to_array(zeros(SW_F32, SW_INTS(SLICES)));
  return SW_LIST(case_operands(t->c), sw_list(t->c->n_in + 1, stacks, NULL));
}

static sw_value on_slice(sw_value slices, void *data) {
  const mapping *m = data;
  sw_value in[MAX_OPERANDS];
  for (int i = 0; i < m->c->n_in; i++) in[i] = sw_at(m->mapped >> i & 1 ? slices : m->shared, i);
  return case_apply(m->c, sw_list(m->c->n_in, in, NULL));
}

static sw_value run(sw_value arguments, void *data) {
  const trial *t = data;
  sw_value first = sw_at(arguments, 1), last[MAX_OPERANDS + 1], results[MAX_OPERANDS + 1];
  for (int i = 0; i <= t->c->n_in && mapping_count(t) > 1; i++)
    last[i] = swi_move_axis(sw_at(first, i), 0, sw_rank(sw_at(first, i)) - 1);
  for (int n = 0; n < mapping_count(t); n++) {
    mapping m = {t->c, sw_at(arguments, 0), mapped_in(n)};
    sw_fn f = sw_vectorize(sw_closure(on_slice, &m), sw_int(n ? -1 : 0), sw_int(0));
    results[n] = sw_call(f, n ? sw_list(t->c->n_in + 1, last, NULL) : first);
  }
  return sw_list(mapping_count(t), results, NULL);
}

static bool matches_loop(const trial *t, int n, sw_value results) {
  const test_case *c = t->c;
  mapping m = {c, case_operands(c), mapped_in(n)};
  tensor looped[MAX_OPERANDS][SLICES];
  for (int k = 0; k < SLICES; k++) {
    sw_value slices[MAX_OPERANDS];
    for (int i = 0; i < c->n_in; i++) slices[i] = to_array(varied(c, i, k));
    sw_value out = on_slice(sw_list(c->n_in, slices, NULL), &m);
    if (swi_failed(out)) return complain(t, "slice %d: %s", k, sw_last_error());
    for (int i = 0; i < c->n_out; i++) looped[i][k] = to_tensor(sw_at(out, i));
  }
  for (int i = 0; i < c->n_out; i++) {
    char what[64];
    (void)snprintf(what, sizeof what, "result %d of mapping %d", i, n);
    tolerance allowed = {c->expected[i].dtype == SW_F32 ? 1e-4 : 1e-11, 1, false};
    if (!agrees(t, what, sw_at(results, i), stacked(looped[i]), allowed)) return false;
  }
  return true;
}

static bool holds(const trial *t, sw_value results) {
  for (int n = 0; n < mapping_count(t); n++)
    if (!matches_loop(t, n, sw_at(results, n))) return false;
  return true;
}

const property batching_law = {"vectorize", obeys_laws, argument, run, holds};
