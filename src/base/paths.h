/* Where the library keeps files for the user. */
#ifndef SWI_BASE_PATHS_H
#define SWI_BASE_PATHS_H

/* SWAGE_CACHE_DIR, else the host's choice, else swage in the user's folder for caches, which is
 * ~/.cache unless the environment says otherwise; then "/" and `child` if that is not NULL. Creates
 * nothing. For swi_free(); NULL on failure. */
char *swi_cache_path(const char *child);
/* `path` with the home folder for a leading "~", which a shell leaves alone in quotes and R in
 * .Renviron. For swi_free(); NULL on failure. */
char *swi_expand_path(const char *path);

#endif
