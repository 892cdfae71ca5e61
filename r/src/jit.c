/* Calling jitted functions. A call whose program is cached stays in C. */
#include "arguments.h"
#include "companions.h"

/* The items of the state, in the order in which jit() has them. */
enum { VERSION, FORMAL_NAMES, FUNCTION, STATIC_NAMES, DONATED_NAMES, CACHE, CACHE_SIZE, DEVICE };

enum { FEW_ARGUMENTS = 16 };

static bool is_among(const char *name, SEXP names, int count) {
  for (int i = 0; i < count; i++)
    if (strcmp(name, swr_text(STRING_ELT(names, i))) == 0) return true;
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

static sw_value static_argument(SEXP value, const char *name) {
  swr_check_tree_size(value);
  check_static(value, name);
  return swr_static(value);
}

typedef struct {
  SEXP state, names; /* R's NULL if no argument has one */
  const SEXP *values;
  int count;
} r_call;

static r_call call_with(SEXP state, SEXP arguments) {
  int count = Rf_length(arguments);
  return (r_call){state, Rf_getAttrib(arguments, R_NamesSymbol),
                  count ? DATAPTR_RO(arguments) : NULL, count};
}

/* The arguments of a call as the library takes them. */
typedef struct {
  sw_value argument;
  sw_ints donate;
  int64_t few_donated[FEW_ARGUMENTS];
} converted;

static void convert(const r_call *call, converted *out) {
  SEXP static_names = VECTOR_ELT(call->state, STATIC_NAMES);
  SEXP donated_names = VECTOR_ELT(call->state, DONATED_NAMES);
  int n_static = Rf_length(static_names), n_donated = Rf_length(donated_names);
  bool named = call->names != R_NilValue;
  sw_value few_items[FEW_ARGUMENTS], *items = SWR_ROOM(few_items, call->count);
  const char *few_texts[FEW_ARGUMENTS], **texts = SWR_ROOM(few_texts, call->count);
  int64_t *donated = SWR_ROOM(out->few_donated, call->count);
  out->donate = (sw_ints){0, donated};
  for (int i = 0; i < call->count; i++) {
    const char *name = texts[i] = named ? swr_text(STRING_ELT(call->names, i)) : "";
    items[i] = is_among(name, static_names, n_static)
                   ? static_argument(call->values[i], name)
                   : swr_tree(call->values[i], SWR_OPERANDS, *name ? name : "...");
    if (is_among(name, donated_names, n_donated)) donated[out->donate.count++] = i;
  }
  sw_value list = swr_checked(sw_list(call->count, items, named ? texts : NULL));
  out->argument = swr_with_namings(list, call->count, items, call->values);
}

/* They hang from the cache by a weak reference, which keeps them as long as the cache lives and
 * which saveRDS() does not follow. */
static SEXP companions(SEXP state) {
  return R_WeakRefValue(R_ExternalPtrProtected(VECTOR_ELT(state, CACHE)));
}

static void renew_cache(SEXP state) {
  int size = swr_arg_small_count(VECTOR_ELT(state, CACHE_SIZE), "cache_size");
  sw_device device = swr_arg_device_value(VECTOR_ELT(state, DEVICE), "device");
  sw_fn jitted =
      sw_jit_with((sw_fn){0}, SW_OPTIONS(sw_jit_options, .cache_size = size, .device = device));
  swr_own(VECTOR_ELT(state, CACHE), swr_checked(sw_fn_value(jitted)));
  swr_forget_watches(companions(state));
}

static bool has_known_version(SEXP state) { return Rf_asInteger(VECTOR_ELT(state, VERSION)) == 1; }

/* The function in the cache's owner, which is empty at first, and again after readRDS(). */
static sw_fn owned_function(SEXP state) { return (sw_fn){swr_owned(VECTOR_ELT(state, CACHE)).id}; }

sw_fn swr_jitted(SEXP state) {
  if (!has_known_version(state)) swr_fail("this function was saved by a later version of swage");
  if (!owned_function(state).id) {
    SEXP cache = VECTOR_ELT(state, CACHE), empty = PROTECT(swr_new_companions());
    R_SetExternalPtrProtected(cache, R_MakeWeakRef(cache, empty, R_NilValue, FALSE));
    UNPROTECT(1);
    renew_cache(state);
  }
  return owned_function(state);
}

/* A hit */

/* R_UnboundValue on a miss. */
static SEXP run_cached(void *data) {
  const r_call *call = data;
  converted given;
  convert(call, &given);
  if (!swr_is_up_to_date(companions(call->state), given.argument)) return R_UnboundValue;
  sw_value result = sw_jit_try(owned_function(call->state), given.argument, &given.donate);
  return result.id ? swr_value_result(result) : R_UnboundValue;
}

/* Most calls give one argument for each formal, and need no list. Gives how many of the first
 * formals have one. Their values are left protected. */
static int evaluate_leading(SEXP formals, int count, SEXP frame, SEXP *values) {
  for (int i = 0; i < count; i++) {
    SEXP symbol = Rf_installTrChar(STRING_ELT(formals, i));
    values[i] = symbol == R_DotsSymbol ? NULL : swr_supplied(symbol, frame);
    if (!values[i]) return i;
    PROTECT(values[i]);
  }
  return count;
}

static SEXP call_cached(SEXP state, SEXP frame) {
  SEXP formals = VECTOR_ELT(state, FORMAL_NAMES), few[FEW_ARGUMENTS];
  int count = Rf_length(formals);
  int given = count <= FEW_ARGUMENTS ? evaluate_leading(formals, count, frame, few) : 0;
  SEXP arguments = PROTECT(given < count ? swr_supplied_arguments(formals, frame) : R_NilValue);
  r_call call = given < count ? call_with(state, arguments)
                              : (r_call){state, count ? formals : R_NilValue, few, count};
  SEXP result = swr_enter("jit", run_cached, &call);
  UNPROTECT(given + 1);
  return result;
}

SEXP swr_call_jitted(SEXP state, SEXP site) {
  SEXP frame = swr_frame_of(site);
  bool may_hit = !sw_tracing() && has_known_version(state) && owned_function(state).id;
  SEXP result = may_hit ? call_cached(state, frame) : R_UnboundValue;
  return result != R_UnboundValue ? result : swr_call_runner("trace_jitted", frame);
}

/* A miss */

sw_task swr_jit_begin(SEXP state, SEXP arguments, bool lookup) {
  swr_jitted(state);
  r_call call = call_with(state, arguments);
  converted given;
  convert(&call, &given);
  SEXP held = companions(state);
  if (!swr_is_up_to_date(held, given.argument) || !swr_are_others_up_to_date(held))
    renew_cache(state);
  swr_hold_keys(held, given.argument);
  /* The executable may outlive its place in the cache, and still hold the key. */
  if (lookup) swr_lend(swr_held_keys(held));
  return (lookup ? sw_jit_lookup_begin : sw_jit_begin)(owned_function(state), given.argument,
                                                       &given.donate);
}

SEXP swr_latest_keys(SEXP state) { return CAR(swr_held_keys(companions(state))); }

SEXP swr_distrust_programs(SEXP state) {
  swr_distrust(companions(state));
  return R_NilValue;
}

SEXP swr_watch_programs(SEXP state, SEXP keys, SEXP watches) {
  swr_set_watches(companions(state), swr_field(watches, "common"), keys, swr_field(watches, "own"));
  return R_NilValue;
}

SEXP swr_trim_keys(SEXP state) {
  sw_fn jitted = swr_jitted(state);
  swr_trim_if_due(companions(state), jitted);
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
