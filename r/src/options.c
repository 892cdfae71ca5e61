/* Reading R's options, and the variables of the environment behind them, into the settings. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"

enum { VARIABLE_SIZE = 128 };

enum { DTYPES, DEVICE, BACKEND, CHECKS, OPTION_COUNT };

static SEXP all_options, option_names[OPTION_COUNT];
/* As they were at load. A bad value is an error at first use. */
static char dtypes_variable[VARIABLE_SIZE], device_variable[VARIABLE_SIZE];

static void read_variable(const char *name, char *value) {
  const char *found = getenv(name);
  snprintf(value, VARIABLE_SIZE, "%s", found ? found : "");
}

void swr_init_options(void) {
  all_options = Rf_install(".Options");
  option_names[DTYPES] = Rf_install("anvl.default_dtypes");
  option_names[DEVICE] = Rf_install("anvl.default_device");
  option_names[BACKEND] = Rf_install("anvl.backend");
  option_names[CHECKS] = Rf_install("swage.checks");
  read_variable("ANVL_DEFAULT_DTYPES", dtypes_variable);
  read_variable("ANVL_DEFAULT_DEVICE", device_variable);
}

static void use_dtype(const char *source, const char *category, const char *name) {
  bool is_float = strcmp(category, "float") == 0;
  if (!is_float && strcmp(category, "int") != 0)
    swr_fail("%s must name the categories `float` and `int`, not `%s`", source, category);
  sw_dtype dtype = sw_dtype_parse(name);
  if (sw_dtype_category(dtype) != (is_float ? SW_FLOAT : SW_INTEGER))
    swr_fail("%s: \"%s\" cannot be the default %s", source, name, category);
  swr_need(is_float ? sw_use_dtypes(dtype, SW_NO_DTYPE) : sw_use_dtypes(SW_NO_DTYPE, dtype));
}

static bool names_backend(const char *name) {
  return strcmp(name, "pjrt") == 0 || strcmp(name, "quickr") == 0;
}

static void use_dtypes_entry(SEXP entry) {
  const char *source = "option `anvl.default_dtypes`";
  if (Rf_length(entry) == 0) return;
  SEXP names = PROTECT(Rf_getAttrib(entry, R_NamesSymbol));
  if ((!Rf_isString(entry) && TYPEOF(entry) != VECSXP) || Rf_isNull(names))
    swr_fail("%s must be named, as in c(float = \"f64\")", source);
  for (int i = 0; i < Rf_length(entry); i++) {
    const char *category = CHAR(STRING_ELT(names, i));
    if (names_backend(category)) continue;
    const char *name = Rf_isString(entry) ? CHAR(STRING_ELT(entry, i))
                                          : swr_arg_string(VECTOR_ELT(entry, i), category);
    use_dtype(source, category, name);
  }
  UNPROTECT(1);
}

/* "float=f64,int=i64" */
static void use_dtypes_variable(void) {
  char category[16], name[16];
  for (const char *rest = dtypes_variable; *rest; rest += strspn(rest, ", ")) {
    int used = 0;
    if (sscanf(rest, " %15[^=, ] = %15[^, ]%n", category, name, &used) != 2)
      swr_fail("ANVL_DEFAULT_DTYPES must read like float=f64,int=i64, not %s", dtypes_variable);
    use_dtype("ANVL_DEFAULT_DTYPES", category, name);
    rest += used;
  }
}

static void use_dtypes(SEXP option) {
  sw_use_dtypes(SW_F64, SW_I32);
  if (Rf_isNull(option)) {
    use_dtypes_variable();
  } else {
    use_dtypes_entry(option);
    use_dtypes_entry(swr_field(option, "pjrt"));
  }
}

static void use_device(SEXP option) {
  sw_device device = {SW_CPU, 0};
  if (!Rf_isNull(option))
    device = swr_arg_device_value(option, "anvl.default_device");
  else if (*device_variable)
    swr_need(sw_device_parse(device_variable, &device));
  swr_need(sw_use_device(device));
}

/* local_checks() in R sets this option. */
static void use_checks(SEXP option) {
  const char *level = Rf_isNull(option) ? NULL : swr_arg_string(option, "swage.checks");
  sw_use_checks(!level                         ? SW_NO_CHECKS
                : strcmp(level, "finite") == 0 ? SW_CHECK_FINITE
                                               : SW_CHECK_NAN);
}

/* The options are a pairlist of seventy cells or more. To search it for four that are seldom set
 * would take a tenth of a cached call, since each step waits for the one before. So this remembers
 * the cells. To check that they still follow one another is quick: those steps can overlap. */
static struct {
  SEXP list;               /* of the cells, and R's NULL; this protects them */
  const SEXP *cells;       /* its items */
  SEXP ours[OPTION_COUNT]; /* R's NULL for one that is not set */
} known;

static bool has_known_cells(SEXP first) {
  const SEXP *cell = known.cells, end = R_NilValue;
  if (!cell || *cell != first) return false;
  while (*cell != end && CDR(cell[0]) == cell[1]) cell++;
  return *cell == end;
}

static void learn_cells(SEXP first) {
  SEXP list = Rf_allocVector(VECSXP, Rf_length(first) + 1);
  R_PreserveObject(list);
  if (known.list) R_ReleaseObject(known.list);
  known.list = list;
  known.cells = DATAPTR_RO(list);
  for (int i = 0; i < OPTION_COUNT; i++) known.ours[i] = R_NilValue;
  int count = 0;
  for (SEXP cell = first; cell != R_NilValue; cell = CDR(cell)) {
    SET_VECTOR_ELT(list, count++, cell);
    for (int i = 0; i < OPTION_COUNT; i++)
      if (TAG(cell) == option_names[i]) known.ours[i] = cell;
  }
}

void swr_use_options(void) {
  SEXP first = R_getVarEx(all_options, R_BaseEnv, FALSE, R_NilValue);
  if (!has_known_cells(first)) learn_cells(first);
  sw_use_convention(SW_R_CONVENTION);
  use_dtypes(CAR(known.ours[DTYPES]));
  use_device(CAR(known.ours[DEVICE]));
  SEXP backend = CAR(known.ours[BACKEND]);
  sw_use_backend(Rf_isNull(backend) ? SW_AUTO : swr_arg_backend(backend, "anvl.backend"));
  use_checks(CAR(known.ours[CHECKS]));
}

bool swr_has_checks(void) { return !Rf_isNull(CAR(known.ours[CHECKS])); }

static int print_limit(const char *name) {
  SEXP option = Rf_GetOption1(Rf_install(name));
  if (Rf_isNull(option)) return 0;
  double limit = swr_arg_number(option, name);
  return limit >= 1 && limit < INT_MAX ? (int)limit : -1;
}

sw_format_options swr_print_options(void) {
  return *SW_OPTIONS(sw_format_options, .max_rows = print_limit("pjrt.print_max_rows"),
                     .max_rows_slice = print_limit("pjrt.print_max_rows_slice"),
                     .max_width = print_limit("pjrt.print_max_width"));
}
