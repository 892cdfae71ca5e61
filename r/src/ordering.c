/* The order of a sparse factorisation, from the package Matrix.
 *
 * Matrix gives its minimum degree order only along with a factorisation, and a Cholesky factor may
 * be too large to make, or even crash it. But its LU orders A + A' and then factorises only A,
 * which need have just one entry of each mirrored pair. LU fills in along paths of entries. So the
 * columns are coloured, with neighbours unlike, and each entry leads from a lower colour to a
 * higher. A lattice or two crossed factors take two colours, and then have no fill at all. */
#include "glue.h"

typedef struct {
  int32_t size;
  const int64_t *starts;
  const int32_t *rows;
  int32_t *order;
} request;

/* From the last column back, each takes the least colour that none of its rows has. */
static int32_t *colours_of(const request *r) {
  int32_t *colours = SWR_SCRATCH(int32_t, r->size), *barred_for = SWR_SCRATCH(int32_t, r->size);
  for (int32_t j = 0; j < r->size; j++) barred_for[j] = -1;
  for (int32_t j = r->size - 1; j >= 0; j--) {
    for (int64_t p = r->starts[j] + 1; p < r->starts[j + 1]; p++)
      barred_for[colours[r->rows[p]]] = j;
    for (colours[j] = 0; barred_for[colours[j]] == j;) colours[j]++;
  }
  return colours;
}

static SEXP ask_matrix(void *data) {
  const request *r = data;
  const int32_t *colours = colours_of(r);
  SEXP higher = PROTECT(Rf_allocVector(INTSXP, r->starts[r->size]));
  SEXP lower = PROTECT(Rf_allocVector(INTSXP, r->starts[r->size]));
  for (int32_t j = 0; j < r->size; j++)
    for (int64_t p = r->starts[j]; p < r->starts[j + 1]; p++) {
      bool rises = colours[r->rows[p]] > colours[j];
      INTEGER(higher)[p] = rises ? r->rows[p] : j;
      INTEGER(lower)[p] = rises ? j : r->rows[p];
    }
  SEXP order = PROTECT(swr_call_r("fill_reducing_order", Rf_list2(higher, lower)));
  INTEGER_GET_REGION(order, 0, r->size, r->order);
  UNPROTECT(3);
  return R_NilValue;
}

sw_status swr_order_columns(void *data, int32_t size, const int64_t *starts, const int32_t *rows,
                            int32_t *order) {
  (void)data;
  if (swr_guard(ask_matrix, &(request){size, starts, rows, order})) return SW_OK;
  return sw_check(sw_error("the columns of a sparse matrix could not be ordered"));
}
