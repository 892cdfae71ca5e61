/* Sparse matrices between R and the library. R/sparse.R has their form in R. */
#include "arguments.h"

static SEXP attribute(SEXP x, const char *name) { return Rf_getAttrib(x, Rf_install(name)); }

sw_value swr_arg_matrix(SEXP x, const char *name) {
  if (!Rf_inherits(x, "swage_sparse")) return swr_arg_array(x, name);
  SEXP sizes = attribute(x, "sizes"), rows = attribute(x, "rows"),
       columns = attribute(x, "columns");
  if (TYPEOF(sizes) != INTSXP || TYPEOF(rows) != INTSXP || TYPEOF(columns) != INTSXP ||
      XLENGTH(sizes) != 2 || XLENGTH(rows) != XLENGTH(columns) || XLENGTH(rows) > INT32_MAX)
    swr_fail("`%s` is a sparse matrix whose pattern is damaged", name);
  sw_sparse_pattern pattern = {INTEGER_ELT(sizes, 0), INTEGER_ELT(sizes, 1), (int32_t)XLENGTH(rows),
                               INTEGER_RO(rows), INTEGER_RO(columns)};
  return swr_checked(sw_sparse(&pattern, swr_arg_array(swr_field(x, "values"), name)));
}

static SEXP integers(int32_t count, const int32_t *items) {
  SEXP x = Rf_allocVector(INTSXP, count);
  if (count) memcpy(INTEGER(x), items, (size_t)count * sizeof *items);
  return x;
}

SEXP swr_matrix_result(sw_value a) {
  const sw_sparse_pattern *pattern = sw_sparse_pattern_of(a);
  if (!pattern) return swr_value_result(a);
  SEXP values = PROTECT(swr_value_result(sw_sparse_values(a)));
  SEXP rows = PROTECT(integers(pattern->count, pattern->rows));
  SEXP columns = PROTECT(integers(pattern->count, pattern->columns));
  SEXP sizes = PROTECT(integers(2, (int32_t[]){pattern->n_rows, pattern->n_columns}));
  SEXP result = swr_call_r("new_sparse", Rf_list4(values, rows, columns, sizes));
  UNPROTECT(4);
  return result;
}
