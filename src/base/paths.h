/* Where the library keeps files for the user. */
#ifndef SWI_BASE_PATHS_H
#define SWI_BASE_PATHS_H

/* SWAGE_CACHE_DIR, else swage under XDG_CACHE_HOME if that is absolute, else ~/.cache/swage; then
 * "/" and `child` if that is not NULL. Creates nothing. For swi_free(); NULL on failure. */
char *swi_cache_path(const char *child);
/* `path` with the home folder for a leading "~", which a shell leaves alone in quotes and R in
 * .Renviron. For swi_free(); NULL on failure. */
char *swi_expand_path(const char *path);

/* A variable of the environment; NULL if it is unset or empty. */
const char *swi_getenv(const char *name);

#endif
