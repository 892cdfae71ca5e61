/* Calling jitted functions. A call whose program is cached stays in C. */
#include "arguments.h"

static bool is_missing(SEXP symbol, SEXP frame) {
  /* The primitive itself, since a formal may hide its name. */
  static SEXP missing;
  if (!missing) missing = Rf_eval(Rf_install("missing"), R_BaseEnv);
  bool result = Rf_asLogical(Rf_eval(PROTECT(Rf_lang2(missing, symbol)), frame));
  UNPROTECT(1);
  return result;
}

static SEXP evaluate_dots(SEXP frame) {
  SEXP list = Rf_eval(Rf_install("list"), R_BaseEnv);
  SEXP dots = Rf_eval(PROTECT(Rf_lang2(list, R_DotsSymbol)), frame);
  UNPROTECT(1);
  return dots;
}

/* This runs the caller's promises, so it comes before any entry. */
SEXP swr_supplied_arguments(SEXP formals, SEXP frame) {
  SEXP first = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = first;
  for (int i = 0; i < Rf_length(formals); i++) {
    SEXP symbol = Rf_installTrChar(STRING_ELT(formals, i));
    if (symbol == R_DotsSymbol) {
      SETCDR(last, Rf_VectorToPairList(PROTECT(evaluate_dots(frame))));
      UNPROTECT(1);
      while (!Rf_isNull(CDR(last))) last = CDR(last);
    } else if (!is_missing(symbol, frame)) {
      last = SETCDR(last, Rf_cons(Rf_eval(symbol, frame), R_NilValue));
      SET_TAG(last, symbol);
    }
  }
  SEXP arguments = Rf_PairToVectorList(CDR(first));
  UNPROTECT(1);
  return arguments;
}

static bool is_among(SEXP name, SEXP names) {
  for (int i = 0; i < Rf_length(names); i++)
    if (strcmp(swr_text(name), swr_text(STRING_ELT(names, i))) == 0) return true;
  return false;
}

/* These have no value to compare. An environment behind a closure or an attribute is watched, as
 * outside variables are. */
static void check_static(SEXP x, const char *name) {
  if (swr_is_array_object(x) || TYPEOF(x) == ENVSXP || TYPEOF(x) == EXTPTRSXP)
    swr_fail("the static argument `%s` cannot hold %s", name, swr_describe(x));
  if (Rf_isS4(x) && Rf_isEnvironment(Rf_getAttrib(x, Rf_install(".xData"))))
    swr_fail("the static argument `%s` cannot hold an object that is an environment", name);
  R_CheckStack();
  if (TYPEOF(x) == VECSXP)
    for (R_xlen_t i = 0; i < XLENGTH(x); i++) check_static(VECTOR_ELT(x, i), name);
}

static sw_value jit_argument(SEXP value, SEXP name, SEXP static_names) {
  const char *text = swr_text(name);
  if (!is_among(name, static_names)) return swr_tree(value, SWR_OPERANDS, *text ? text : "...");
  swr_check_tree_size(value);
  check_static(value, text);
  return swr_static(value);
}

/* The R objects that go with the programs: the static values in their keys, and the watch on the
 * variables that they read. */
enum { KEYS, WATCH, COMPANION_COUNT };

/* They hang from the cache by a weak reference, which keeps them as long as the cache lives and
 * which saveRDS() does not follow. */
static SEXP companions(SEXP state) {
  return R_WeakRefValue(R_ExternalPtrProtected(swr_field(state, "cache")));
}

static void renew_cache(SEXP state) {
  int size = swr_arg_small_count(swr_field(state, "cache_size"), "cache_size");
  sw_device device = swr_arg_device_value(swr_field(state, "device"), "device");
  sw_fn jitted =
      sw_jit_with((sw_fn){0}, SW_OPTIONS(sw_jit_options, .cache_size = size, .device = device));
  swr_own(swr_field(state, "cache"), swr_checked(sw_fn_value(jitted)));
}

sw_fn swr_jitted(SEXP state) {
  if (Rf_asInteger(swr_field(state, "version")) != 1)
    swr_fail("this function was saved by a later version of swage");
  /* The cache is empty at first, and again after readRDS(). */
  SEXP cache = swr_field(state, "cache");
  if (!swr_owned(cache).id) {
    SEXP empty = PROTECT(Rf_allocVector(VECSXP, COMPANION_COUNT));
    R_SetExternalPtrProtected(cache, R_MakeWeakRef(cache, empty, R_NilValue, FALSE));
    UNPROTECT(1);
    renew_cache(state);
  }
  return sw_as_fn(swr_owned(cache));
}

/* The function, without its programs if a variable that they read has changed. */
static sw_fn up_to_date(SEXP state) {
  sw_fn jitted = swr_jitted(state);
  SEXP held = companions(state);
  if (swr_unchanged(VECTOR_ELT(held, WATCH))) return jitted;
  renew_cache(state);
  SET_VECTOR_ELT(held, WATCH, R_NilValue);
  return swr_jitted(state);
}

sw_task swr_jit_begin(SEXP state, SEXP arguments, bool lookup) {
  sw_fn jitted = up_to_date(state);
  /* The executable may outlive its place in the cache, and still hold the key. */
  if (lookup) swr_lend(VECTOR_ELT(companions(state), KEYS));
  SEXP static_names = swr_field(state, "static"), donated_names = swr_field(state, "donate");
  SEXP names = Rf_getAttrib(arguments, R_NamesSymbol);
  int count = Rf_length(arguments);
  sw_value *items = SWR_SCRATCH(sw_value, count);
  int64_t *donated = Rf_length(donated_names) ? SWR_SCRATCH(int64_t, count) : NULL;
  sw_ints donate = {0, donated};
  for (int i = 0; i < count; i++) {
    SEXP name = Rf_isNull(names) ? R_BlankString : STRING_ELT(names, i);
    items[i] = jit_argument(VECTOR_ELT(arguments, i), name, static_names);
    if (donated && is_among(name, donated_names)) donated[donate.count++] = i;
  }
  sw_value argument = swr_with_namings(swr_list_like(arguments, items), arguments);
  return (lookup ? sw_jit_lookup_begin : sw_jit_begin)(jitted, argument, &donate);
}

sw_value swr_cached_result(sw_task call) {
  swr_need(sw_check(call));
  sw_request request;
  bool needs_trace = sw_task_next(call, &request);
  sw_value result = sw_task_end(call);
  return needs_trace ? (sw_value){0} : result;
}

typedef struct {
  SEXP state, frame, arguments;
} jit_call;

static SEXP run_cached(void *data) {
  const jit_call *call = data;
  sw_value result = swr_cached_result(swr_jit_begin(call->state, call->arguments, false));
  return result.id ? swr_value_result(result) : call->frame;
}

SEXP swr_call_cached(SEXP state, SEXP frame) {
  if (sw_tracing()) return frame;
  SEXP arguments = PROTECT(swr_supplied_arguments(swr_field(state, "formals"), frame));
  SEXP result = swr_enter("jit", run_cached, &(jit_call){state, frame, arguments});
  UNPROTECT(1);
  return result;
}

/* Adds the static values and labels in `tree` to the tail of the cell `found`. */
static void collect_keys(sw_value tree, SEXP found) {
  bool is_list = sw_kind_of(swr_checked(tree)) == SW_KIND_LIST;
  SEXP key = is_list ? swr_label(tree) : swr_static_object(tree);
  if (key) SETCDR(found, Rf_cons(key, CDR(found)));
  for (int i = 0; is_list && i < sw_length(tree); i++) collect_keys(sw_at(tree, i), found);
}

SEXP swr_trim_keys(SEXP state) {
  SEXP found = PROTECT(Rf_list1(R_NilValue));
  collect_keys(sw_jit_cache_keys(swr_jitted(state)), found);
  SEXP keys = PROTECT(Rf_PairToVectorList(CDR(found)));
  SET_VECTOR_ELT(companions(state), KEYS, keys);
  UNPROTECT(2);
  return keys;
}

SEXP swr_hold_keys(SEXP state, SEXP values) {
  swr_jitted(state);
  SEXP held = companions(state);
  SET_VECTOR_ELT(held, KEYS, Rf_cons(values, VECTOR_ELT(held, KEYS)));
  return R_NilValue;
}

SEXP swr_set_watch(SEXP state, SEXP watch) {
  SET_VECTOR_ELT(companions(state), WATCH, watch);
  return R_NilValue;
}

sw_task swr_compile_begin(sw_value argument, sw_ints donate, sw_device device,
                          SEXP argument_devices, sw_device fallback) {
  int count = Rf_length(argument_devices);
  sw_device *devices = SWR_SCRATCH(sw_device, count);
  for (int i = 0; i < count; i++)
    devices[i] = swr_arg_device_value(VECTOR_ELT(argument_devices, i), "arg_devices");
  return sw_compile_begin(argument,
                          SW_OPTIONS(sw_compile_options, .backend = SW_PJRT, .donate = donate,
                                     .device = device, .argument_device_count = count,
                                     .argument_devices = devices, .fallback_device = fallback));
}
