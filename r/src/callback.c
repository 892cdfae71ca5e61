/* R functions that the library calls: the rules of users' primitives and custom gradients. */
#include "arguments.h"

typedef struct {
  SEXP function;
  sw_value argument, result;
} invocation;

static SEXP invoke(void *data) {
  invocation *call = data;
  /* By name, so that a traceback shows no values. */
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("swage"))));
  SEXP frame = PROTECT(R_NewEnv(package, FALSE, 0));
  SEXP rule = Rf_install("rule"), argument = Rf_install("argument");
  Rf_defineVar(rule, call->function, frame);
  Rf_defineVar(argument, PROTECT(swr_value_result(call->argument)), frame);
  SEXP code = Rf_lang4(Rf_install("call_traced"), PROTECT(Rf_mkString("rule")), rule, argument);
  SEXP result = PROTECT(Rf_eval(PROTECT(code), frame));
  /* The list holds the result in the library's scope, after R has let go of it. */
  call->result = sw_at(SW_LIST(swr_tree(result, SWR_LENIENT, "result")), 0);
  UNPROTECT(7);
  return R_NilValue;
}

static sw_value call_r_function(sw_value argument, void *function) {
  invocation call = {.function = function, .argument = argument};
  return swr_guard(invoke, &call) ? call.result : sw_error("a rule did not return");
}

sw_fn swr_arg_callback(SEXP x, const char *name) {
  if (Rf_isNull(x)) return (sw_fn){0};
  if (!Rf_isFunction(x)) swr_fail("`%s` must be a function, not %s", name, swr_describe(x));
  swr_lend(x);
  return sw_closure(call_r_function, x);
}
