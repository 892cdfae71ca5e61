/* The call that an optimiser makes thousands of times: from doubles to doubles, with no array
 * object in between. */
#include "glue.h"

typedef struct {
  SEXP state, par;
} evaluation;

static SEXP evaluate(void *data) {
  const evaluation *call = data;
  sw_value par = sw_bare(REAL_RO(call->par), SW_F64, SW_INTS(XLENGTH(call->par)));
  sw_value argument = sw_list(1, &par, (const char *const[]){"par"});
  sw_value result = swr_cached_result(sw_jit_begin(swr_jitted(call->state), argument, NULL));
  if (!result.id) return R_NilValue;
  return swr_read_array(swr_checked(result), Rf_ScalarLogical(FALSE), sw_rank(result) > 1);
}

SEXP swr_call_objective(SEXP state, SEXP par) {
  if (TYPEOF(par) != REALSXP || Rf_isObject(par)) return R_NilValue;
  return swr_enter("as_objective", evaluate, &(evaluation){state, par});
}
