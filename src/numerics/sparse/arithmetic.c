/* Arithmetic on sparse matrices. Each operation works out its indices when it is called, and binds
 * only gathers, elementwise work and scatters on the values:
 *
 *   a %*% b    ==>    c[k] += a[p] * b[q], for the triples (k, p, q) that the two patterns give
 *
 * So every derivative, batching rule and back end follows, and the structure is in plain sight. */

#include <swage/arithmetic.h>

#include "backend/sparse/entries.h"
#include "base/memory.h"
#include "numerics/sparse/matrix.h"
#include "ops/matrices.h"
#include "runtime/promote.h"

static sw_value transpose(sw_value given) {
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the operand", given, &a));
  return swi_assemble(swi_transposed_pattern(a.pattern), a.values);
}

sw_value sw_sparse_transpose(sw_value a) { return SWI_OP("sparse_transpose", transpose(a)); }

static sw_status read_both(sw_value left, sw_value right, swi_sparse *a, swi_sparse *b) {
  SWI_TRY(swi_read_sparse("the first operand", left, a));
  SWI_TRY(swi_read_sparse("the second operand", right, b));
  return swi_promote_with(a, &b->values);
}

static sw_value refuse_shapes(const char *complaint, sw_sparse_pattern a, sw_sparse_pattern b) {
  return swi_invalid("%s: %d by %d and %d by %d", complaint, a.n_rows, a.n_columns, b.n_rows,
                     b.n_columns);
}

/* Elementwise */

/* The entries of a result, each with the entry of either operand that it reads. */
typedef struct {
  int32_t count, *rows, *columns, *left, *right;
} pairing;

static bool make_room(pairing *pairs, int64_t count) {
  *pairs = (pairing){0, swi_new_indices(count), swi_new_indices(count), swi_new_indices(count),
                     swi_new_indices(count)};
  return pairs->rows && pairs->columns && pairs->left && pairs->right;
}

static void add_pair(pairing *pairs, int32_t row, int32_t column, int32_t left, int32_t right) {
  int32_t k = pairs->count++;
  pairs->rows[k] = row;
  pairs->columns[k] = column;
  pairs->left[k] = left;
  pairs->right[k] = right;
}

/* An index of the count of entries reads a zero. */
static sw_value read_or_zero(const swi_sparse *a, int32_t count, const int32_t *indices) {
  sw_value values = a->values;
  int32_t k = 0;
  while (k < count && indices[k] < a->pattern.count) k++;
  if (k < count)
    values = swi_pad(values, swi_convert(sw_real(0), sw_dtype_of(values)), SW_INTS(0), SW_INTS(1),
                     SW_INTS(0));
  return swi_take_at(values, -1, count, indices);
}

static sw_value combine(swi_prim prim, const swi_sparse *a, const swi_sparse *b, pairing pairs) {
  sw_sparse_pattern result = {a->pattern.n_rows, b->pattern.n_columns, pairs.count, pairs.rows,
                              pairs.columns};
  return swi_assemble(result, swi_binary(prim, read_or_zero(a, pairs.count, pairs.left),
                                         read_or_zero(b, pairs.count, pairs.right)));
}

static int64_t place_of(sw_sparse_pattern a, int32_t p) {
  return p < a.count ? (int64_t)a.columns[p] * a.n_rows + a.rows[p] : INT64_MAX;
}

/* Merges the two lists of entries. A product has those that are in both. */
static sw_value elementwise(swi_prim prim, sw_value left, sw_value right) {
  swi_sparse a, b;
  pairing pairs;
  SWI_NEED(read_both(left, right, &a, &b));
  sw_sparse_pattern x = a.pattern, y = b.pattern;
  if (x.n_rows != y.n_rows || x.n_columns != y.n_columns)
    return refuse_shapes("shapes differ", x, y);
  if (!make_room(&pairs, (int64_t)x.count + y.count)) return swi_poison();
  for (int32_t p = 0, q = 0; p < x.count || q < y.count;) {
    bool in_x = place_of(x, p) <= place_of(y, q), in_y = place_of(y, q) <= place_of(x, p);
    if (prim != SWI_MUL || (in_x && in_y))
      add_pair(&pairs, in_x ? x.rows[p] : y.rows[q], in_x ? x.columns[p] : y.columns[q],
               in_x ? p : x.count, in_y ? q : y.count);
    p += in_x;
    q += in_y;
  }
  return combine(prim, &a, &b, pairs);
}

sw_value sw_sparse_add(sw_value a, sw_value b) {
  return SWI_OP("sparse_add", elementwise(SWI_ADD, a, b));
}

sw_value sw_sparse_sub(sw_value a, sw_value b) {
  return SWI_OP("sparse_sub", elementwise(SWI_SUB, a, b));
}

/* The element of the dense `x` that broadcasting brings to each entry. */
static sw_value at_entries(sw_sparse_pattern a, sw_value x) {
  if (sw_rank(x) == 0) return x;
  sw_value matrix = sw_rank(x) == 1 ? swi_insert_axis(x, swi_r_convention() ? 1 : 0, 1) : x;
  SWI_NEED(sw_check(matrix));
  int64_t height = sw_size(matrix, 0), width = sw_size(matrix, 1);
  if (sw_rank(x) > 2 || (height != 1 && height != a.n_rows) || (width != 1 && width != a.n_columns))
    return swi_invalid("%s does not broadcast to a sparse matrix of %d by %d",
                       swi_value_name(x).text, a.n_rows, a.n_columns);
  const int32_t *zeros = swi_new_indices(a.count);
  if (!zeros) return swi_poison();
  sw_sparse_pattern places = {(int32_t)height, (int32_t)width, a.count,
                              height == 1 ? zeros : a.rows, width == 1 ? zeros : a.columns};
  return swi_read_entries(places, matrix);
}

static sw_value mul(sw_value left, sw_value right) {
  if (sw_sparse_pattern_of(right)) return elementwise(SWI_MUL, left, right);
  swi_sparse a;
  SWI_NEED(swi_read_sparse("the first operand", left, &a));
  SWI_NEED(swi_promote_with(&a, &right));
  return swi_with_values(&a, sw_mul(a.values, at_entries(a.pattern, right)));
}

sw_value(sw_sparse_mul)(sw_value a, sw_value b) { return SWI_OP("sparse_mul", mul(a, b)); }

/* Products */

static sw_value sparse_product(sw_value left, sw_value right) {
  enum { BYTES_PER_TERM = 64 }; /* of all the lists, while they are sorted */
  swi_sparse a, b;
  SWI_NEED(read_both(left, right, &a, &b));
  sw_sparse_pattern x = a.pattern, y = b.pattern;
  if (x.n_columns != y.n_rows) return refuse_shapes("inner sizes differ", x, y);
  int64_t *starts = swi_scratch((size_t)x.n_columns + 1, sizeof *starts), terms = 0;
  if (!starts) return swi_poison();
  swi_find_starts(&x, starts);
  for (int32_t q = 0; q < y.count; q++) terms += starts[y.rows[q] + 1] - starts[y.rows[q]];
  if ((double)terms * BYTES_PER_TERM > swi_usable_memory())
    return swi_error(SW_ERR_MEMORY, "the product is too dense: its %lld terms would take %.3g GB",
                     (long long)terms, (double)terms * BYTES_PER_TERM / 1e9);
  pairing pairs;
  if (!make_room(&pairs, terms)) return swi_poison();
  for (int32_t q = 0; q < y.count; q++)
    for (int64_t p = starts[y.rows[q]]; p < starts[y.rows[q] + 1]; p++)
      add_pair(&pairs, x.rows[p], y.columns[q], (int32_t)p, q);
  return combine(SWI_MUL, &a, &b, pairs);
}

static sw_value flipped(sw_value x) { return sw_rank(x) == 2 ? swi_flip(x) : x; }

/* With the sparse operand on the right, x a is the transpose of a'x'. */
static sw_value product(sw_value left, sw_value right, bool crosses) {
  bool on_right = sw_sparse_pattern_of(right) != NULL;
  if (on_right && sw_sparse_pattern_of(left))
    return sparse_product(crosses ? transpose(left) : left, right);
  swi_sparse a;
  sw_value x = on_right ? left : right;
  SWI_NEED(sw_check(x));
  SWI_NEED(swi_read_sparse("one operand", on_right ? right : left, &a));
  SWI_NEED(swi_promote_with(&a, &x));
  sw_sparse_pattern pattern = on_right || crosses ? swi_transposed_pattern(a.pattern) : a.pattern;
  bool turned = on_right && !crosses;
  if (sw_rank(x) < 1 || sw_rank(x) > 2 || sw_size(x, turned ? -1 : 0) != pattern.n_columns)
    return swi_invalid("inner sizes differ: %s and a sparse matrix of %d by %d",
                       swi_value_name(x).text, a.pattern.n_rows, a.pattern.n_columns);
  sw_value result = swi_multiply_entries(pattern, a.values, turned ? flipped(x) : x);
  return on_right ? flipped(result) : result;
}

sw_value sw_sparse_matmul(sw_value a, sw_value b) {
  return SWI_OP("sparse_matmul", product(a, b, false));
}

sw_value sw_sparse_crossprod(sw_value a, sw_value b) {
  return SWI_OP("sparse_crossprod", product(a, b, true));
}
