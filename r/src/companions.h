/* The R objects that go with the programs of a jitted function. `argument` is that of a call. */
#ifndef SWR_COMPANIONS_H
#define SWR_COMPANIONS_H

#include "glue.h"

SEXP swr_new_companions(void);

/* Protects the keys of a call, before they can enter the cache. */
void swr_hold_keys(SEXP companions, sw_value argument);
/* A pairlist of the keys of each call, with the latest first. */
SEXP swr_held_keys(SEXP companions);
/* After a trace: lets go of the keys that have left the cache, if enough may have. */
void swr_trim_if_due(SEXP companions, sw_fn jitted);

/* Whether the variables are as they were that the program for `argument` has read. */
bool swr_is_up_to_date(SEXP companions, sw_value argument);
/* Before a trace: the same for the programs of other keys. */
bool swr_are_others_up_to_date(SEXP companions);
/* From the first of these until the second, no program is up to date. */
void swr_distrust(SEXP companions);
void swr_set_watches(SEXP companions, SEXP common, SEXP keys, SEXP own);
/* For a cache that has been emptied. */
void swr_forget_watches(SEXP companions);

#endif
