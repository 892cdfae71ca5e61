/* Sparsity detection. The pattern comes from the program for a product of the Hessian with a
 * vector v, and not from the function itself:
 *
 *   f = sum((u[1:] - u[:-1])^2)
 *   ==>  d = 2 (v[1:] - v[:-1]);  Hv = pad(d, 1, 0) - pad(d, 0, 1)
 *
 * That program is linear in v, so it is enough to follow which elements of v reach which results
 * (interpret.c). Nothing needs to know which primitives are nonlinear, or what a call's own rules
 * do: differentiation has said both. A running total of the likelihood is not even in it.
 *
 * The pattern then gives a colouring (colouring.c), and that an array program (entries.c). */
#include "transform/sparsity/sparsity.h"

#include "base/memory.h"
#include "transform/simplify.h"
#include "transform/sparsity/cut.h"
#include "transform/sparsity/entries.h"
#include "transform/sparsity/finite.h"
#include "transform/sparsity/products.h"

/* For each entry of either triangle: here, in the programs and in a factorisation. */
enum { BYTES_PER_ENTRY = 64 };

static bool is_vector(const swi_node *node) {
  return node->type->dtype == SW_F64 && node->type->rank == 1;
}

static sw_status check_function(const swi_closed *f) {
  if (!f) return swi_failure();
  const swi_graph *graph = f->graph;
  const swi_node *const *in = graph->inputs.items;
  if (swi_own_inputs(graph) != 2 || !is_vector(in[0]) || !is_vector(in[1]) ||
      graph->outputs.count != 1 ||
      !swi_same_type(graph->outputs.items[0]->type, swi_scalar_type(SW_F64)))
    return swi_refuse("a sparse Hessian needs a function from two f64 vectors to one f64");
  if (swi_element_count(in[SWI_INPUT_U]->type) > INT32_MAX / 2)
    return swi_fail(SW_ERR_LIMIT, "there may be at most %d random effects", INT32_MAX / 2);
  return SW_OK;
}

/* Both triangles, and the diagonal. */
static sw_status find_pattern(const swi_closed *f, int64_t most, swi_rows *pattern) {
  swi_cut none = swi_no_cut(f);
  if (none.size == 0) return swi_rows_init(pattern, 0, 0, 0);
  double room = swi_usable_memory() / BYTES_PER_ENTRY;
  if (room > INT32_MAX / 2) room = INT32_MAX / 2;
  if (room < (double)most) most = (int64_t)room;
  SWI_TRY(swi_find_pattern(swi_hessian_map(&none, true), NULL, most, pattern));
  if (pattern->columns) return swi_symmetrise(pattern, true, pattern);
  return swi_fail(SW_ERR_MEMORY,
                  "the Hessian of the %d random effects is too dense for the memory: it has about "
                  "%.2g nonzeros, which would take %.1f GB",
                  pattern->n_rows, (double)pattern->count,
                  (double)pattern->count * BYTES_PER_ENTRY / 1e9);
}

static bool is_lower(const void *unused, int32_t row, int32_t column) {
  (void)unused;
  return row >= column;
}

/* Without effects, calls that have no rules, and guards. NULL, also on failure, gives NULL. */
static const swi_closed *bare_essentials(const swi_closed *f) {
  if (f) f = swi_closed_of(swi_closed_new(swi_drop_effects(f->graph), f->captures, f));
  if (f) f = swi_closed_of(swi_take_side(f, NULL, false));
  return f ? swi_closed_of(swi_assume_finite(f)) : NULL;
}

static sw_status find_hessian(sw_value f, int64_t most, swi_sparse_hessian *h) {
  SWI_TRY(check_function(swi_closed_of(f)));
  h->function = swi_sparsify_products(f);
  const swi_closed *plain = bare_essentials(swi_closed_of(h->function));
  if (!plain) return swi_failure();

  swi_rows pattern, triangle;
  SWI_TRY(find_pattern(plain, most, &pattern));
  SWI_TRY(swi_transpose_rows(&pattern, NULL, is_lower, NULL, &triangle));
  h->entries = swi_trace_entries(plain, &pattern, &triangle);
  const swi_closed *entries = swi_closed_of(h->entries);
  const unsigned char *dependent = entries ? swi_find_dependent(entries->graph, SWI_INPUT_U) : NULL;
  if (!dependent) return swi_failure();
  h->quadratic = !dependent[entries->graph->outputs.items[0]->id];
  h->starts = swi_constant(&(swi_type){SW_I64, 1, {triangle.n_rows + 1}}, triangle.starts);
  SWI_TRY(sw_check(h->starts));
  h->rows = swi_constant(&(swi_type){SW_I32, 1, {triangle.count}}, triangle.columns);
  return sw_check(h->rows);
}

sw_status swi_find_sparse_hessian(sw_value f, int64_t most, swi_sparse_hessian *hessian) {
  sw_scope scope = sw_open();
  swi_sparse_hessian h = {0};
  sw_status status = find_hessian(f, most, &h);
  sw_value kept[] = {h.starts, h.rows, h.entries, h.function};
  swi_close_with_all(scope, status == SW_OK ? SWI_COUNT_OF(kept) : 0, kept);
  if (status == SW_OK)
    *hessian = (swi_sparse_hessian){kept[0], kept[1], kept[2], kept[3], h.quadratic};
  return status;
}
