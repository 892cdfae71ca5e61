/* The kinds of argument in tools/functions.def. swr_arg_KIND() converts an R value of that kind, or
 * fails with a message about `name`.
 *
 * To add a kind, declare it here on one line and define it: tools/generate.R reads this file. */
#ifndef SWR_ARGUMENTS_H
#define SWR_ARGUMENTS_H

#include "glue.h"

/* An array, a traced value or R numbers. */
sw_value swr_arg_array(SEXP x, const char *name);
/* NULL gives a zeroed handle. */
sw_value swr_arg_array_or_none(SEXP x, const char *name);
/* The same as an array, or a sparse matrix; and the R value of either. */
sw_value swr_arg_matrix(SEXP x, const char *name);
SEXP swr_matrix_result(sw_value a);
/* The same as an array, or an aval. */
sw_value swr_arg_typed(SEXP x, const char *name);
/* An array or traced value with a dtype. New arrays go to its device. */
sw_value swr_arg_like(SEXP x, const char *name);
/* `...`, each an array: a list with their names. */
sw_value swr_arg_dots(SEXP x, const char *name);
/* Nested lists of arrays. NULL gives sw_null(). */
sw_value swr_arg_tree(SEXP x, const char *name);
/* The same for a list of arguments, which errors call by their own names. */
sw_value swr_arg_arguments(SEXP x, const char *name);
/* The same for a list that goes to a file, with its metadata. */
sw_value swr_arg_stored(SEXP x, const char *name);
/* Nested lists as SWR_LENIENT, SWR_INPUTS and SWR_STRUCTURE convert them. */
sw_value swr_arg_mixed(SEXP x, const char *name);
sw_value swr_arg_inputs(SEXP x, const char *name);
sw_value swr_arg_structure(SEXP x, const char *name);
/* A list of the leaves that a promotion rule looks at, as SWR_LENIENT converts them. */
sw_value swr_arg_operands(SEXP x, const char *name);
/* A list whose items are all static. */
sw_value swr_arg_items(SEXP x, const char *name);
/* Names or positions of operands, as a list. NULL gives a zeroed handle. */
sw_value swr_arg_selection(SEXP x, const char *name);
/* What swr_handle_object() made. */
sw_value swr_arg_handle(SEXP x, const char *name);
/* What swr_unsaved() made of a model. */
sw_model swr_arg_model(SEXP x, const char *name);
/* An R function of one tree, which the library may call at any time. NULL gives a zeroed handle. */
sw_fn swr_arg_callback(SEXP x, const char *name);

/* An array of positions. A factor gives its codes as R numbers. */
sw_value swr_arg_index(SEXP x, const char *name);
/* What swr_subscripts() gives. */
sw_value swr_arg_subscripts(SEXP x, const char *name);

/* Axes count from 1 in R and from 0 in C; negative ones stay. */
int swr_arg_axis(SEXP x, const char *name);
/* NULL gives SW_FLAT. */
int swr_arg_axis_or_flat(SEXP x, const char *name);
/* NULL gives no axes, or SW_ALL. */
sw_ints swr_arg_axes(SEXP x, const char *name);
sw_ints swr_arg_axes_or_all(SEXP x, const char *name);
/* Nested lists of single axes. NULL gives sw_null(). */
sw_value swr_arg_axis_tree(SEXP x, const char *name);

typedef struct {
  sw_ints first, second;
} swr_pair;

/* A list of two vectors of axes. NULL and list() give none. */
swr_pair swr_arg_axes_pair(SEXP x, const char *name);
/* A matrix of whole numbers. */
swr_pair swr_arg_two_columns(SEXP x, const char *name);

/* Whole numbers as they are, such as a shape. NULL gives none, or SW_ALL. */
sw_ints swr_arg_ints(SEXP x, const char *name);
sw_ints swr_arg_ints_or_all(SEXP x, const char *name);
/* One whole number; one that is not negative; the same, where NULL gives -1. */
int64_t swr_arg_whole(SEXP x, const char *name);
int64_t swr_arg_count(SEXP x, const char *name);
int64_t swr_arg_count_or_none(SEXP x, const char *name);
/* A count that fits an int. */
int swr_arg_small_count(SEXP x, const char *name);
double swr_arg_number(SEXP x, const char *name);
bool swr_arg_flag(SEXP x, const char *name);
/* TRUE or FALSE, as the flag of swage/reduction.h that says the same. */
unsigned swr_arg_drop(SEXP x, const char *name);
unsigned swr_arg_nan_rm(SEXP x, const char *name);
unsigned swr_arg_indices(SEXP x, const char *name);
/* In UTF-8. */
const char *swr_arg_string(SEXP x, const char *name);
/* In the system's encoding, with a leading ~ expanded. */
const char *swr_arg_path(SEXP x, const char *name);
/* The position of a string among `choices`, which end with NULL. */
int swr_arg_choice(SEXP x, const char *name, const char *const *choices);
sw_rounding swr_arg_rounding(SEXP x, const char *name);
sw_precision swr_arg_precision(SEXP x, const char *name);
sw_quantile_method swr_arg_quantile_method(SEXP x, const char *name);
/* The primitive for one of StableHLO's directions of comparison. */
const char *swr_arg_direction(SEXP x, const char *name);
/* Only checks it: the operands' dtype decides how they compare. */
void swr_arg_compare_type(SEXP x, const char *name);

sw_dtype swr_arg_dtype(SEXP x, const char *name);
/* NULL gives SW_NO_DTYPE. */
sw_dtype swr_arg_dtype_or_none(SEXP x, const char *name);
/* Pins the device for the call, unless it is NULL. */
sw_device swr_arg_device(SEXP x, const char *name);
/* Only converts it. NULL gives a zeroed device. */
sw_device swr_arg_device_value(SEXP x, const char *name);
sw_backend swr_arg_backend(SEXP x, const char *name);

/* The name of the function that the user called, which errors then carry instead of the row's. */
const char *swr_arg_caller(SEXP x, const char *name);
/* Any R object, as it is. */
SEXP swr_arg_object(SEXP x, const char *name);

/* For a `_like` function: what was given, or else what `like` has. */
static inline sw_ints swr_shape_or(sw_ints shape, sw_value like) {
  return shape.count < 0 ? sw_shape(like) : shape;
}
static inline sw_dtype swr_dtype_or(sw_dtype dtype, sw_value like) {
  return dtype ? dtype : sw_dtype_of(like);
}

/* Evaluates `call` with StableHLO's conventions, which are C's, once R's data has been read. */
#define SWR_AS_IN_C(call) (swr_need(sw_use_convention(SW_C_CONVENTION)), (call))

#endif
