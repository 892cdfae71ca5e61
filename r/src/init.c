/* Loading the package, and finding the row of the function table that a stub names. */
#include "glue.h"

#include <R_ext/Visibility.h>

/* Open addressing on the address of the name: R keeps one copy of each string. */
enum { SLOT_COUNT = 2048 };

typedef struct {
  SEXP name;
  const swr_row *row;
} slot;

static slot slots[SLOT_COUNT];

static slot *slot_for(SEXP name) {
  size_t i = (uintptr_t)name / sizeof(void *) % SLOT_COUNT;
  while (slots[i].name && slots[i].name != name) i = (i + 1) % SLOT_COUNT;
  return &slots[i];
}

typedef struct {
  const swr_row *row;
  SEXP arguments;
} row_call;

static SEXP run_row(void *data) {
  const row_call *call = data;
  return call->row->run(call->arguments);
}

static SEXP call_row(SEXP name, SEXP arguments) {
  const swr_row *row = slot_for(STRING_ELT(name, 0))->row;
  if (!row || Rf_length(arguments) != row->count) Rf_error("the stubs do not match the table");
  return swr_enter(row->names_errors ? row->name : NULL, run_row, &(row_call){row, arguments});
}

static void start(void) {
  /* Finalizers, arrays and worker threads point into this code, so it stays in memory when R
   * unloads the package. Loading the package again finds everything as it was left. */
  sw_stay_loaded();
  for (const swr_row *row = swr_rows; row->name; row++) {
    SEXP name = PRINTNAME(Rf_install(row->name));
    *slot_for(name) = (slot){name, row};
  }
  swr_init_entries();
  swr_init_ownership();
  swr_init_frozen();
  swr_init_statics();
  swr_init_options();
  swr_init_text();
  swr_init_arrays();
  swr_init_hooks();
}

void attribute_visible R_init_swage(DllInfo *dll);

void R_init_swage(DllInfo *dll) {
  /* Casting through this type tells the compiler that the signatures are meant to differ. */
  typedef void (*any_function)(void);
  static const R_CallMethodDef routines[] = {
      {"call", (DL_FUNC)(any_function)call_row, 2},
      {"call_jitted", (DL_FUNC)(any_function)swr_call_jitted, 2},
      {"run_objective", (DL_FUNC)(any_function)swr_run_objective, 2},
      {"supplied_arguments", (DL_FUNC)(any_function)swr_supplied_arguments, 2},
      {"subscripts", (DL_FUNC)(any_function)swr_subscripts, 2},
      {"in_base_r", (DL_FUNC)(any_function)swr_in_base_r, 1},
      {"find_calls", (DL_FUNC)(any_function)swr_find_calls, 4},
      {"tracing", (DL_FUNC)(any_function)swr_tracing, 0},
      {"abandon_tasks", (DL_FUNC)(any_function)swr_abandon_tasks, 1},
      {"is_stand_in", (DL_FUNC)(any_function)swr_test_stand_in, 1},
      {"holds_traced", (DL_FUNC)(any_function)swr_holds_traced, 1},
      {"reach", (DL_FUNC)(any_function)swr_reach, 4},
      {"variable", (DL_FUNC)(any_function)swr_variable, 3},
      {"evaluate", (DL_FUNC)(any_function)swr_evaluate, 2},
      {"is_same_object", (DL_FUNC)(any_function)swr_is_same_object, 2},
      {"configure", (DL_FUNC)(any_function)swr_configure, 2},
      {"limit_threads", (DL_FUNC)(any_function)swr_limit_threads, 1},
      {NULL, NULL, 0},
  };
  R_registerRoutines(dll, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);

  static bool started;
  if (!started) start();
  started = true;
}
