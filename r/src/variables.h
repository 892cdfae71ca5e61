/* The variables that a traced function reads from outside itself. R/variables.R has the overview.
 */
#ifndef SWR_VARIABLES_H
#define SWR_VARIABLES_H

#include "glue.h"

/* free_names.c */

/* What `code` mentions and does not define, as a list of three lists, with repeats:
 *   variables  each a path, such as c("e", "k") for e$k
 *   functions  the names that it calls
 *   constants  its strings, any objects that were put into it, and calls that read a setting */
SEXP swr_free_names(SEXP code);

/* variables.c */

/* Whether all that watch_variables() noted in `watch` is still so. R's NULL is not. This may run
 * an active binding. */
bool swr_unchanged(SEXP watch);

/* jit.c */

/* Until it has a watch, a jitted function does not trust its programs. */
SEXP swr_set_watch(SEXP state, SEXP watch);

/* A label is the one R object that the library protects, since it may outlive its call in a cached
 * result. So it must be plain data, which cannot lead back to the cache. */
sw_value swr_with_label(sw_value list, SEXP label);
/* NULL if the list has none. */
SEXP swr_label(sw_value list);

/* How static values and variables are compared: 0 is not -0, nor NA NaN. */
enum { SWR_IDENTICAL_BITS = IDENT_NUM_AS_BITS | IDENT_NA_AS_BITS | IDENT_USE_CLOENV };

#endif
