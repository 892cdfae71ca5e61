/* The call that an optimiser makes thousands of times: from doubles to doubles, with no array
 * object in between. */
#include "glue.h"

typedef struct {
  SEXP program, par;
} evaluation;

static SEXP evaluate(void *data) {
  const evaluation *call = data;
  int64_t size = XLENGTH(call->par);
  sw_value par = sw_bare(REAL_RO(call->par), SW_F64, (sw_ints){size != 1, &size});
  sw_value argument = sw_list(1, &par, (const char *const[]){"par"});
  sw_value result = sw_jit_try(swr_jitted(call->program), argument, NULL);
  if (!result.id) return R_NilValue;
  return swr_read_array(swr_checked(result), Rf_ScalarLogical(FALSE), sw_rank(result) > 1);
}

/* R keeps one copy of each string. */
static bool is_in_order(SEXP par, SEXP labels) {
  SEXP names = Rf_getAttrib(par, R_NamesSymbol);
  for (int i = 0; i < Rf_length(names) && i < Rf_length(labels); i++)
    if (STRING_ELT(names, i) != STRING_ELT(labels, i)) return false;
  return true;
}

SEXP swr_call_objective(SEXP state, SEXP par) {
  if (TYPEOF(par) != REALSXP || Rf_isObject(par) || !is_in_order(par, swr_field(state, "labels")))
    return R_NilValue;
  return swr_enter("as_objective", evaluate, &(evaluation){swr_field(state, "program"), par});
}

SEXP swr_run_objective(SEXP state, SEXP site) {
  static SEXP formal;
  if (!formal) formal = Rf_install("par");
  SEXP frame = swr_frame_of(site), par = swr_supplied(formal, frame);
  SEXP numbers = par ? swr_call_objective(state, par) : R_NilValue;
  return Rf_isNull(numbers) ? swr_call_runner("call_objective", frame) : numbers;
}
