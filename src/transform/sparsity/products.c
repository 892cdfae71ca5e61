/* Rewriting products with design matrices, to take time in proportion to their nonzeros:
 *
 *   Z %*% u      ==>      scatter_add(0, rows, values * u[columns])
 *
 * If all rows have equally many, as with factors, a sum takes the place of the scatter. */
#include "transform/sparsity/products.h"

#include "backend/strided.h"
#include "ir/nesting.h"
#include "runtime/bind.h"
#include "transform/retrace.h"
#include "transform/sparsity/rows.h"

/* A nonzero costs about as much as this many elements of a dense product. */
enum { COST_OF_NONZERO = 8, LEAST_ELEMENTS = 512 };

static const swi_prim product = SWI_DOT_GENERAL;

static bool is_array(sw_value x) { return sw_kind_of(x) == SW_KIND_ARRAY; }

/* A constant, seen as a matrix whose columns are summed over. */
typedef struct {
  const double *elements;
  int64_t row_stride, column_stride;
  swi_rows rows;
  double *values; /* of the entries */
} matrix;

/* Goes through memory in order. Counts each row's nonzeros at starts[row + 1]; or if there is room
 * for them, stores them from starts[row], which moves on. */
static int64_t visit_nonzeros(matrix *m, bool stores) {
  swi_rows *rows = &m->rows;
  bool by_rows = m->row_stride > m->column_stride;
  int32_t outer = by_rows ? rows->n_rows : rows->n_columns;
  int32_t inner = by_rows ? rows->n_columns : rows->n_rows;
  int64_t count = 0, step = by_rows ? m->column_stride : m->row_stride;
  for (int32_t a = 0; a < outer; a++) {
    const double *line = m->elements + a * (by_rows ? m->row_stride : m->column_stride);
    for (int32_t b = 0; b < inner; b++) {
      if (line[b * step] == 0) continue;
      int32_t row = by_rows ? a : b;
      int64_t place = rows->starts[row + !stores]++;
      count++;
      if (!stores) continue;
      rows->columns[place] = by_rows ? b : a;
      m->values[place] = line[b * step];
    }
  }
  return count;
}

/* Leaves `values` NULL unless the array is mostly zeros. */
static sw_status find_nonzeros(sw_value x, int summed_axis, matrix *m) {
  const swi_operand *array = swi_array_of(x);
  if (!array) return swi_failure();
  const swi_type *type = array->type;
  const swi_buffer *buffer = array->buffer;
  int64_t size = swi_element_count(type), strides[2];
  if (type->rank != 2 || type->dtype != SW_F64 || !swi_is_host(buffer->device) ||
      size < LEAST_ELEMENTS || swi_larger(type->shape[0], type->shape[1]) > INT32_MAX)
    return SW_OK;
  swi_buffer_strides(buffer, type, strides);
  *m = (matrix){buffer->data, strides[!summed_axis], strides[summed_axis], {0}, NULL};
  swi_rows *rows = &m->rows;
  SWI_TRY(swi_rows_init(rows, (int32_t)type->shape[!summed_axis], (int32_t)type->shape[summed_axis],
                        0));
  rows->count = visit_nonzeros(m, false);
  if (rows->count > size / COST_OF_NONZERO) return SW_OK;
  rows->columns = swi_scratch((size_t)rows->count, sizeof *rows->columns);
  m->values = swi_scratch((size_t)rows->count, sizeof *m->values);
  if (!rows->columns || !m->values) return swi_failure();
  for (int32_t i = 0; i < rows->n_rows; i++) rows->starts[i + 1] += rows->starts[i];
  (void)visit_nonzeros(m, true);
  memmove(rows->starts + 1, rows->starts, (size_t)rows->n_rows * sizeof *rows->starts);
  rows->starts[0] = 0;
  return SW_OK;
}

/* The entries at `first`, and every `step` after it, times the slices of `x` at their columns. */
static sw_value bind_terms(const matrix *m, sw_value x, int64_t first, int64_t step) {
  int64_t count = m->rows.count / step;
  int32_t *columns = swi_scratch((size_t)count, sizeof *columns);
  double *values = swi_scratch((size_t)count, sizeof *values);
  if (!columns || !values) return swi_poison();
  bool all_one = true;
  for (int64_t k = 0; k < count; k++) {
    columns[k] = m->rows.columns[first + k * step];
    values[k] = m->values[first + k * step];
    all_one &= values[k] == 1;
  }
  sw_value terms = swi_gather(x, swi_constant(&(swi_type){SW_I32, 1, {count}}, columns), 0);
  if (all_one || swi_failed(terms)) return terms;
  sw_value weights = swi_constant(&(swi_type){SW_F64, 1, {count}}, values);
  return swi_binary(SWI_MUL, terms, swi_broadcast(weights, sw_shape(terms), SW_INTS(0)));
}

/* The product with the first axis of `x`. */
static sw_value bind_product(const matrix *m, sw_value x) {
  enum { MOST_UNROLLED = 4 };
  const swi_rows *rows = &m->rows;
  int64_t length = swi_row_length(rows, 0);
  bool is_even = length > 0 && length <= MOST_UNROLLED;
  for (int32_t i = 0; is_even && i < rows->n_rows; i++) is_even = swi_row_length(rows, i) == length;
  if (is_even) {
    sw_value sum = bind_terms(m, x, 0, length);
    for (int64_t k = 1; k < length; k++)
      sum = swi_binary(SWI_ADD, sum, bind_terms(m, x, k, length));
    return sum;
  }
  const swi_type *type = swi_type_of(x);
  int32_t *places = swi_scratch((size_t)rows->count, sizeof *places);
  if (!type || !places) return swi_poison();
  for (int32_t i = 0; i < rows->n_rows; i++)
    for (int64_t e = rows->starts[i]; e < rows->starts[i + 1]; e++) places[e] = i;
  swi_type result = *type;
  result.shape[0] = rows->n_rows;
  sw_value terms = bind_terms(m, x, 0, 1);
  return swi_scatter(swi_zeros(&result),
                     swi_constant(&(swi_type){SW_I32, 1, {rows->count}}, places), terms, 0, true,
                     false);
}

/* Leaves *out zeroed if the product is to stay. */
static sw_status rewrite_product(const swi_params *p, const sw_value *in, sw_value *out) {
  if (p->dot.lhs_batch.count || p->dot.lhs_contracting.count != 1 ||
      is_array(in[0]) == is_array(in[1]))
    return SW_OK;
  int constant = is_array(in[1]);
  int axes[] = {(int)p->dot.lhs_contracting.items[0], (int)p->dot.rhs_contracting.items[0]};
  matrix m = {0};
  SWI_TRY(find_nonzeros(in[constant], axes[constant], &m));
  if (!m.values) return SW_OK;
  *out = bind_product(&m, swi_move_axis(in[!constant], axes[!constant], 0));
  if (constant == 1 && !swi_failed(*out)) *out = swi_move_axis(*out, 0, sw_rank(*out) - 1);
  return sw_check(*out);
}

/* Whether the statement gives a constant matrix in another form, so that a product may read it. */
static bool reforms_matrix(const swi_stmt *stmt, const sw_value *in) {
  bool reforms = stmt->prim == SWI_CONVERT ||
                 (swi_has_trait(stmt->prim, SWI_TRAIT_VIEW) && stmt->prim != SWI_BROADCAST);
  return reforms && stmt->out->type->rank == 2 && is_array(in[0]);
}

static sw_status bind_sparse(const swi_stmt *stmt, const sw_value *in, sw_value *out,
                             void *changed) {
  if (reforms_matrix(stmt, in)) {
    swi_trace *suspended = swi_suspend_traces();
    sw_status status = swi_bind(stmt->prim, stmt->params, 1, in, out);
    swi_resume_traces(suspended);
    return status;
  }
  if (stmt->prim == product) {
    *out = SWI_NOTHING;
    SWI_TRY(rewrite_product(stmt->params, in, out));
    *(bool *)changed |= out->id != 0;
    if (out->id) return SW_OK;
  } else if (!swi_nesting_of(stmt).sealed && swi_stmt_any(stmt, swi_applies, &product)) {
    if (stmt->prim != SWI_CALL) return swi_retrace_nested(stmt, in, out, bind_sparse, changed);
    return swi_graph_walk(stmt->params->call.graph, in, out, bind_sparse, changed);
  }
  return swi_bind(stmt->prim, stmt->params, stmt->n_in, in, out);
}

static sw_value sparsify(sw_value graph) {
  const swi_closed *closed = swi_closed_of(graph);
  if (!closed) return swi_poison();
  if (!swi_graph_any(closed->graph, swi_applies, &product)) return graph;
  bool changed = false;
  sw_value rewritten = swi_retrace(graph, bind_sparse, &changed);
  return changed || swi_failed(rewritten) ? rewritten : graph;
}

sw_value swi_sparsify_products(sw_value graph) { return SWI_OP(NULL, sparsify(graph)); }
