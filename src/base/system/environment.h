/* The variables of the environment, in UTF-8. */
#ifndef SWI_SYSTEM_ENVIRONMENT_H
#define SWI_SYSTEM_ENVIRONMENT_H

#include <stdbool.h>

/* NULL if it is unset or empty. The text lasts until the variable changes. */
const char *swi_getenv(const char *name);
/* A NULL value unsets it. */
bool swi_setenv(const char *name, const char *value);

/* Folders that the environment names. The first two are NULL if it names none. */
const char *swi_home_folder(void);
const char *swi_caches_folder(void); /* for the caches of all the user's programs */
const char *swi_temporary_folder(void);

#endif
