/* Loading shared libraries. None of these records an error. */
#ifndef SWI_SYSTEM_LIBRARY_H
#define SWI_SYSTEM_LIBRARY_H

#include <stdbool.h>

/* Binds all its symbols at once, and shows them to no other library. NULL on failure, and the
 * thread's next swi_loader_error() then says why. */
void *swi_load_library(const char *path);
const char *swi_loader_error(void);
/* NULL if there is none. With a NULL library it searches the whole process. */
void *swi_find_symbol(void *library, const char *name);
void swi_unload_library(void *library);

/* Whether the file of a loaded library is locked against removal, as on Windows. */
extern const bool swi_loading_locks_files;
/* Unloads a library that is alone in a temporary folder, which its user has tried to remove since
 * loading it. If the lock kept the two, they go at this point. */
void swi_unload_temporary(void *library);

/* Keeps the program or library that holds this code in memory until the process ends. */
void swi_pin_own_code(void);

#endif
