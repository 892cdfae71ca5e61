/* Converting arguments by their kind. */
#include "arguments.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

/* Values */

sw_value swr_arg_array(SEXP x, const char *name) { return swr_leaf(x, SWR_OPERANDS, name); }

sw_value swr_arg_array_or_none(SEXP x, const char *name) {
  return Rf_isNull(x) ? (sw_value){0} : swr_arg_array(x, name);
}

sw_value swr_arg_typed(SEXP x, const char *name) { return swr_leaf(x, SWR_TYPES, name); }

sw_value swr_arg_like(SEXP x, const char *name) {
  sw_value like = swr_arg_array(x, name);
  if (!sw_dtype_of(like)) swr_fail("`%s` must be an array: an R value has no dtype", name);
  if (sw_kind_of(like) == SW_KIND_ARRAY) {
    sw_device device;
    swr_need(sw_device_of(like, &device));
    swr_need(sw_use_device(device));
  }
  return like;
}

static sw_value flat_list(SEXP x, swr_leaves leaves, const char *name) {
  if (TYPEOF(x) != VECSXP) swr_fail("`%s` must be a list, not %s", name, swr_describe(x));
  int count = Rf_length(x);
  SEXP names = Rf_getAttrib(x, R_NamesSymbol);
  sw_value *items = SWR_SCRATCH(sw_value, count);
  for (int i = 0; i < count; i++) {
    char position[16];
    snprintf(position, sizeof position, "..%d", i + 1);
    const char *own = Rf_isNull(names) ? "" : swr_text(STRING_ELT(names, i));
    items[i] = swr_leaf(VECTOR_ELT(x, i), leaves, *own ? own : position);
  }
  return swr_list_like(x, items);
}

sw_value swr_arg_dots(SEXP x, const char *name) { return flat_list(x, SWR_OPERANDS, name); }

sw_value swr_arg_operands(SEXP x, const char *name) { return flat_list(x, SWR_LENIENT, name); }

sw_value swr_arg_items(SEXP x, const char *name) { return flat_list(x, SWR_STRUCTURE, name); }

sw_value swr_arg_tree(SEXP x, const char *name) { return swr_tree(x, SWR_OPERANDS, name); }

sw_value swr_arg_arguments(SEXP x, const char *name) {
  (void)name;
  return swr_tree(x, SWR_OPERANDS, NULL);
}

sw_value swr_arg_mixed(SEXP x, const char *name) { return swr_tree(x, SWR_LENIENT, name); }

sw_value swr_arg_inputs(SEXP x, const char *name) { return swr_tree(x, SWR_INPUTS, name); }

sw_value swr_arg_structure(SEXP x, const char *name) { return swr_tree(x, SWR_STRUCTURE, name); }

sw_value swr_arg_selection(SEXP x, const char *name) {
  if (Rf_isNull(x)) return (sw_value){0};
  int count = Rf_length(x);
  sw_ints positions = Rf_isString(x) ? SW_NONE : swr_arg_ints(x, name);
  sw_value *items = SWR_SCRATCH(sw_value, count);
  for (int i = 0; i < count; i++) {
    if (Rf_isString(x))
      items[i] = sw_text(swr_text(STRING_ELT(x, i)));
    else if (positions.items[i] >= 1)
      items[i] = sw_int(positions.items[i] - 1);
    else
      swr_fail("the positions in `%s` count from 1", name);
  }
  return sw_list(count, items, NULL);
}

sw_value swr_arg_handle(SEXP x, const char *name) {
  if (!swr_is_handle_object(x)) swr_fail("`%s` was not made by swage", name);
  if (!swr_owned(x).id) swr_fail("`%s` does not survive being saved; make it again", name);
  /* What is made from this handle may borrow what it does. */
  swr_lend(x);
  return swr_owned(x);
}

/* Numbers */

static void need_numbers(SEXP x, const char *name) {
  if (swr_is_array_object(x))
    swr_fail("`%s` must be an R value, not %s; in a jitted function, make it `static`", name,
             swr_describe(x));
  if (swr_not_numbers(x) || Rf_isLogical(x))
    swr_fail("`%s` must be numeric, not %s", name, swr_describe(x));
}

static double number_at(SEXP x, R_xlen_t i) {
  if (TYPEOF(x) == REALSXP) return REAL_ELT(x, i);
  return INTEGER_ELT(x, i) == NA_INTEGER ? NA_REAL : INTEGER_ELT(x, i);
}

static int64_t whole_number(double number, const char *name) {
  if (isnan(number)) swr_fail("`%s` must not be NA", name);
  if (number != trunc(number)) swr_fail("`%s` must be whole, not %g", name, number);
  if (fabs(number) >= 0x1p63) swr_fail("`%s` is too large: %g", name, number);
  return (int64_t)number;
}

double swr_arg_number(SEXP x, const char *name) {
  need_numbers(x, name);
  if (XLENGTH(x) != 1) swr_fail("`%s` must be one number, not %.0f", name, (double)XLENGTH(x));
  return number_at(x, 0);
}

int64_t swr_arg_whole(SEXP x, const char *name) {
  return whole_number(swr_arg_number(x, name), name);
}

int64_t swr_arg_count(SEXP x, const char *name) {
  int64_t count = swr_arg_whole(x, name);
  if (count < 0) swr_fail("`%s` must not be negative, but is %.0f", name, (double)count);
  return count;
}

int64_t swr_arg_count_or_none(SEXP x, const char *name) {
  return Rf_isNull(x) ? -1 : swr_arg_count(x, name);
}

int swr_arg_small_count(SEXP x, const char *name) {
  int64_t count = swr_arg_count(x, name);
  if (count > INT_MAX) swr_fail("`%s` is too large: %.0f", name, (double)count);
  return (int)count;
}

static int to_axis(int64_t axis, const char *name) {
  if (axis == 0) swr_fail("`%s` counts from 1, or from -1 at the end, and cannot be 0", name);
  if (axis > INT_MAX || axis < -INT_MAX) swr_fail("`%s` is out of range: %.0f", name, (double)axis);
  return (int)(axis > 0 ? axis - 1 : axis);
}

static sw_ints whole_numbers(SEXP x, const char *name, bool are_axes) {
  if (Rf_inherits(x, "Shape")) x = swr_field(x, "dims");
  if (Rf_isNull(x)) return SW_NONE;
  need_numbers(x, name);
  int count = Rf_length(x);
  int64_t *items = SWR_SCRATCH(int64_t, count);
  for (int i = 0; i < count; i++) {
    items[i] = whole_number(number_at(x, i), name);
    if (are_axes) items[i] = to_axis(items[i], name);
  }
  return (sw_ints){count, items};
}

sw_ints swr_arg_ints(SEXP x, const char *name) { return whole_numbers(x, name, false); }

sw_ints swr_arg_ints_or_all(SEXP x, const char *name) {
  return Rf_isNull(x) ? SW_ALL : swr_arg_ints(x, name);
}

int swr_arg_axis(SEXP x, const char *name) { return to_axis(swr_arg_whole(x, name), name); }

int swr_arg_axis_or_flat(SEXP x, const char *name) {
  return Rf_isNull(x) ? SW_FLAT : swr_arg_axis(x, name);
}

sw_ints swr_arg_axes(SEXP x, const char *name) { return whole_numbers(x, name, true); }

sw_ints swr_arg_axes_or_all(SEXP x, const char *name) {
  return Rf_isNull(x) ? SW_ALL : swr_arg_axes(x, name);
}

static sw_value axis_tree(SEXP x, const char *name) {
  if (Rf_isNull(x)) return sw_null();
  if (TYPEOF(x) != VECSXP) return sw_int(swr_arg_axis(x, name));
  R_CheckStack();
  sw_value *items = SWR_SCRATCH(sw_value, Rf_length(x));
  for (int i = 0; i < Rf_length(x); i++) items[i] = axis_tree(VECTOR_ELT(x, i), name);
  return swr_list_like(x, items);
}

sw_value swr_arg_axis_tree(SEXP x, const char *name) {
  swr_check_tree_size(x);
  return axis_tree(x, name);
}

swr_pair swr_arg_axes_pair(SEXP x, const char *name) {
  if (Rf_length(x) == 0) return (swr_pair){SW_NONE, SW_NONE};
  if (TYPEOF(x) != VECSXP || XLENGTH(x) != 2)
    swr_fail("`%s` must be a list of two vectors, one for each operand", name);
  return (swr_pair){swr_arg_axes(VECTOR_ELT(x, 0), name), swr_arg_axes(VECTOR_ELT(x, 1), name)};
}

swr_pair swr_arg_two_columns(SEXP x, const char *name) {
  if (!Rf_isMatrix(x) || Rf_ncols(x) != 2) swr_fail("`%s` must be a matrix of two columns", name);
  const int64_t *items = swr_arg_ints(x, name).items;
  int rows = Rf_nrows(x);
  return (swr_pair){{rows, items}, {rows, items + rows}};
}

/* Flags and names */

bool swr_arg_flag(SEXP x, const char *name) {
  if (swr_is_array_object(x))
    swr_fail("`%s` must be TRUE or FALSE; in a jitted function, make it `static`", name);
  if (!Rf_isLogical(x) || XLENGTH(x) != 1 || LOGICAL_ELT(x, 0) == NA_LOGICAL)
    swr_fail("`%s` must be TRUE or FALSE", name);
  return LOGICAL_ELT(x, 0);
}

unsigned swr_arg_drop(SEXP x, const char *name) { return swr_arg_flag(x, name) ? 0 : SW_KEEP_AXES; }

unsigned swr_arg_nan_rm(SEXP x, const char *name) {
  return swr_arg_flag(x, name) ? SW_SKIP_NAN : 0;
}

unsigned swr_arg_indices(SEXP x, const char *name) {
  return swr_arg_flag(x, name) ? SW_WITH_INDICES : 0;
}

const char *swr_arg_string(SEXP x, const char *name) {
  if (!Rf_isString(x)) swr_fail("`%s` must be a string, not %s", name, swr_describe(x));
  if (XLENGTH(x) != 1 || STRING_ELT(x, 0) == NA_STRING) swr_fail("`%s` must be one string", name);
  return swr_text(STRING_ELT(x, 0));
}

const char *swr_arg_path(SEXP x, const char *name) {
  swr_arg_string(x, name);
  /* R reuses the buffer that it expands into. */
  const char *expanded = R_ExpandFileName(swr_file_name(STRING_ELT(x, 0)));
  size_t length = strlen(expanded);
  return memcpy(SWR_SCRATCH(char, length), expanded, length + 1);
}

int swr_arg_choice(SEXP x, const char *name, const char *const *choices) {
  const char *given = swr_arg_string(x, name);
  for (int i = 0; choices[i]; i++)
    if (strcmp(given, choices[i]) == 0) return i;

  char known[256] = "";
  for (int i = 0; choices[i]; i++) {
    size_t used = strlen(known);
    const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
    snprintf(known + used, sizeof known - used, "%s\"%s\"", separator, choices[i]);
  }
  swr_fail("`%s` must be %s, not \"%s\"", name, known, given);
}

sw_rounding swr_arg_rounding(SEXP x, const char *name) {
  static const char *const methods[] = {"nearest_even", "afz", NULL};
  return (sw_rounding)swr_arg_choice(x, name, methods);
}

sw_precision swr_arg_precision(SEXP x, const char *name) {
  static const char *const precisions[] = {"highest", "high", "default", NULL};
  return (sw_precision)swr_arg_choice(x, name, precisions);
}

sw_quantile_method swr_arg_quantile_method(SEXP x, const char *name) {
  static const char *const methods[] = {"linear", "lower", "higher", "midpoint", "nearest", NULL};
  return (sw_quantile_method)swr_arg_choice(x, name, methods);
}

const char *swr_arg_direction(SEXP x, const char *name) {
  static const char *const directions[] = {"EQ", "NE", "GT", "GE", "LT", "LE", NULL};
  static const char *const primitives[] = {"eq", "ne", "gt", "ge", "lt", "le"};
  return primitives[swr_arg_choice(x, name, directions)];
}

void swr_arg_compare_type(SEXP x, const char *name) {
  static const char *const types[] = {"FLOAT", "SIGNED", "UNSIGNED", NULL};
  if (!Rf_isNull(x)) swr_arg_choice(x, name, types);
}

sw_dtype swr_arg_dtype(SEXP x, const char *name) {
  const char *given = swr_arg_string(x, name);
  sw_dtype dtype = sw_dtype_parse(given);
  if (!dtype)
    swr_fail("`%s` must be bool, i8 to i64, ui8 to ui64, f32 or f64, not \"%s\"", name, given);
  return dtype;
}

sw_dtype swr_arg_dtype_or_none(SEXP x, const char *name) {
  return Rf_isNull(x) ? SW_NO_DTYPE : swr_arg_dtype(x, name);
}

sw_device swr_arg_device_value(SEXP x, const char *name) {
  sw_device device = {0};
  if (Rf_inherits(x, "AnvlDevice")) x = swr_field(x, "name");
  if (!Rf_isNull(x)) swr_need(sw_device_parse(swr_arg_string(x, name), &device));
  return device;
}

sw_device swr_arg_device(SEXP x, const char *name) {
  sw_device device = swr_arg_device_value(x, name);
  if (device.platform) swr_need(sw_pin_device(device));
  return device;
}

sw_backend swr_arg_backend(SEXP x, const char *name) {
  sw_backend backend;
  swr_need(sw_backend_parse(swr_arg_string(x, name), &backend));
  return backend;
}

const char *swr_arg_caller(SEXP x, const char *name) {
  /* A symbol's name is never collected. */
  const char *text = swr_arg_string(x, name);
  const char *caller = *text ? CHAR(PRINTNAME(Rf_install(text))) : "";
  swr_name(caller);
  return caller;
}

SEXP swr_arg_object(SEXP x, const char *name) {
  (void)name;
  return x;
}
