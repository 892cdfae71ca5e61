/* The library's models, for objectives: from R's doubles to R's doubles, with no array object in
 * between, since an optimiser makes these calls thousands of times. */
#include "arguments.h"

/* Making a model */

static sw_value option_tree(SEXP x, const char *name) {
  if (Rf_isNull(x)) return sw_null();
  if (Rf_isString(x)) return sw_text(swr_arg_string(x, name));
  if (TYPEOF(x) != VECSXP) return swr_arg_array(x, name);
  R_CheckStack();
  sw_value *items = SWR_SCRATCH(sw_value, XLENGTH(x));
  for (R_xlen_t i = 0; i < XLENGTH(x); i++) items[i] = option_tree(VECTOR_ELT(x, i), name);
  return swr_list_like(x, items);
}

sw_task swr_model_begin(sw_value start, SEXP fixed, SEXP constraints, SEXP random, SEXP terms) {
  const char **names = SWR_SCRATCH(const char *, XLENGTH(terms));
  for (R_xlen_t i = 0; i < XLENGTH(terms); i++) names[i] = swr_text(STRING_ELT(terms, i));
  return sw_model_begin(start, SW_OPTIONS(sw_model_options, .fixed = option_tree(fixed, "fixed"),
                                          .constraints = option_tree(constraints, "constraints"),
                                          .names = names, .random = option_tree(random, "random")));
}

/* A handle object holds all that was lent to the library while it was made, and saveRDS() would
 * store that. It does not follow a weak reference. */
SEXP swr_unsaved(SEXP handle) {
  SEXP front = PROTECT(R_MakeExternalPtr(R_ExternalPtrAddr(handle), R_NilValue, R_NilValue));
  R_SetExternalPtrProtected(front, R_MakeWeakRef(front, handle, R_NilValue, FALSE));
  UNPROTECT(1);
  return front;
}

/* Using one */

sw_model swr_arg_model(SEXP x, const char *name) {
  if (TYPEOF(x) != EXTPTRSXP) swr_fail("`%s` must be a model", name);
  sw_model model = {swr_owned(x).id};
  if (sw_model_size(model) < 0) swr_raise(SW_ERR_STALE);
  return model;
}

const double *swr_model_doubles(sw_model model, SEXP x, int rank) {
  if (Rf_isNull(x)) return NULL;
  int64_t size = sw_model_size(model);
  if (TYPEOF(x) != REALSXP || XLENGTH(x) != (rank == 2 ? size * size : size))
    swr_fail("these numbers do not have the size of the model");
  return REAL_RO(x);
}

SEXP swr_numbers(sw_value tree) {
  if (sw_kind_of(swr_checked(tree)) == SW_KIND_NULL) return R_NilValue;
  if (sw_kind_of(tree) != SW_KIND_LIST) {
    bool is_index = sw_dtype_of(tree) == SW_I64;
    return swr_read_array(is_index ? swr_checked(sw_convert(tree, SW_F64)) : tree,
                          Rf_ScalarLogical(FALSE), sw_rank(tree) > 1);
  }
  int count = sw_length(tree);
  SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
  SEXP names = PROTECT(count && sw_name_at(tree, 0) ? Rf_allocVector(STRSXP, count) : R_NilValue);
  for (int i = 0; i < count; i++) {
    SET_VECTOR_ELT(list, i, swr_numbers(sw_at(tree, i)));
    if (!Rf_isNull(names)) SET_STRING_ELT(names, i, swr_string(sw_name_at(tree, i)));
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  UNPROTECT(2);
  return list;
}

SEXP swr_model_start(sw_model model) {
  SEXP point = PROTECT(Rf_allocVector(REALSXP, sw_model_size(model)));
  swr_need(sw_model_start(model, REAL(point)));
  UNPROTECT(1);
  return point;
}

enum { VALUE, GRADIENT, HESSIAN, VALUE_AND_GRADIENT };

SEXP swr_model_evaluate(sw_model model, SEXP point, int what) {
  const double *x = swr_model_doubles(model, point, 1);
  R_xlen_t size = sw_model_size(model);
  bool has_value = what == VALUE || what == VALUE_AND_GRADIENT;
  SEXP result =
      PROTECT(what == HESSIAN ? Rf_allocMatrix(REALSXP, (int)size, (int)size)
                              : Rf_allocVector(REALSXP, has_value + (what == VALUE ? 0 : size)));
  double *out = REAL(result);
  swr_need(what == HESSIAN ? sw_model_hessian(model, x, out)
                           : sw_model_evaluate(model, x, has_value ? out : NULL,
                                               what == VALUE ? NULL : out + has_value));
  UNPROTECT(1);
  return result;
}

/* A call of `fn`, `gr` or `he` */

static SEXP field_of_model(SEXP state, SEXP symbol) {
  return R_getVarEx(symbol, swr_field(state, "model"), FALSE, R_NilValue);
}

/* R keeps one copy of each string. */
static bool is_plain_point(SEXP par, SEXP labels) {
  if (TYPEOF(par) != REALSXP || Rf_isObject(par) || XLENGTH(par) != Rf_xlength(labels))
    return false;
  SEXP names = Rf_getAttrib(par, R_NamesSymbol);
  for (R_xlen_t i = 0; names != labels && i < Rf_xlength(names); i++)
    if (STRING_ELT(names, i) != STRING_ELT(labels, i)) return false;
  return true;
}

typedef struct {
  sw_model model;
  SEXP par;
  int what;
} evaluation;

static SEXP evaluate(void *data) {
  const evaluation *call = data;
  if (swr_has_checks()) return R_NilValue;
  return swr_model_evaluate(call->model, call->par, call->what);
}

SEXP swr_run_objective(SEXP state, SEXP site) {
  static const char *const names[] = {[VALUE] = "fn", [GRADIENT] = "gr", [HESSIAN] = "he"};
  static SEXP formal, labels, handles;
  if (!handles) {
    formal = Rf_install("par");
    labels = Rf_install("labels");
    handles = Rf_install("handles");
  }
  SEXP frame = swr_frame_of(site), par = swr_supplied(formal, frame), numbers = R_NilValue;
  if (par && Rf_asInteger(swr_field(state, "version")) == 1 &&
      is_plain_point(par, field_of_model(state, labels))) {
    SEXP owner = swr_field(field_of_model(state, handles), "none");
    evaluation call = {{TYPEOF(owner) == EXTPTRSXP ? swr_owned(owner).id : 0}, par, VALUE};
    const char *name = CHAR(Rf_asChar(swr_field(state, "name")));
    while (call.what < HESSIAN && strcmp(name, names[call.what]) != 0) call.what++;
    if (call.model.id) numbers = swr_enter(names[call.what], evaluate, &call);
  }
  return Rf_isNull(numbers) ? swr_call_runner("evaluate_objective", frame) : numbers;
}
