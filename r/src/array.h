/* What the files behind the R object for an array share. */
#ifndef SWR_ARRAY_H
#define SWR_ARRAY_H

#include "glue.h"

#include <R_ext/Altrep.h>

/* array.c */

/* Makes `x`, and any copy that R makes of it, an error to use. */
void swr_mark_spent(SEXP x);
/* The shape that R sees: the `dim`, else none for one element, else the length. */
sw_ints swr_shape_seen(SEXP x);
/* The value of `x`, which may be a promise's that R happened to evaluate in a trace that has ended.
 * Outside all traces, `x` then becomes the array that it would have been. May give poison. */
sw_value swr_revived(SEXP x, SEXP owner);

/* elements.c: an owner is an external pointer that holds a handle, or a frozen array. */

void swr_init_elements(void);
/* The type of the R vector that stands for an array or a traced value. */
SEXPTYPE swr_r_type(sw_value value);
/* A vector of the elements behind `owner`; for RAWSXP, of their bytes. */
SEXP swr_lazy_vector(SEXPTYPE type, SEXP owner);
/* The lazy vector that `x` is, or that R has wrapped in it; NULL if there is none. */
SEXP swr_unwrapped(SEXP x);
static inline SEXP swr_owner(SEXP lazy) { return R_altrep_data1(lazy); }
/* The shape as an R vector, or R's NULL for a scalar. It outlasts the handle. */
static inline SEXP swr_sizes(SEXP owner) { return R_ExternalPtrTag(owner); }
/* Whether R has changed the elements of the lazy vector `x`. */
bool swr_is_overwritten(SEXP x);
/* Whether `array` reads as the R vector `data`, bit for bit. */
bool swr_has_elements(sw_value array, SEXP data);

/* frozen.c */

/* An owner for `array`, which freezes a small one. */
SEXP swr_array_owner(sw_value array, SEXP sizes);
/* swr_owned(), of an array that may be frozen. It needs an entry. */
sw_value swr_thawed(SEXP owner);

/* saving.c */

void swr_init_saving(void);
void swr_set_saving_methods(R_altrep_class_t class);

#endif
