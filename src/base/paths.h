/* Where the library keeps files for the user, and finds programs. */
#ifndef SWI_BASE_PATHS_H
#define SWI_BASE_PATHS_H

#include "base/system/files.h"

/* SWAGE_CACHE_DIR, else the host's choice, else swage in the user's folder for caches, which is
 * ~/.cache unless the environment says otherwise; then "/" and `child` if that is not NULL. Creates
 * nothing. For swi_free(); NULL on failure. */
char *swi_cache_path(const char *child);
/* `path` with the home folder for a leading "~", which a shell leaves alone in quotes and R in
 * .Renviron. For swi_free(); NULL on failure. */
char *swi_expand_path(const char *path);

/* Finds a program as a shell would: in the folders of PATH, unless `name` holds one of its own. */
bool swi_find_program(const char *name, char path[SWI_PATH_SIZE]);

#endif
