/* The process-wide registry of handles, below scopes. */
#ifndef SWI_RUNTIME_REGISTRY_H
#define SWI_RUNTIME_REGISTRY_H

#include "runtime/handle.h"

/* Handles that always exist, and whose references are not counted. */
enum { SWI_ID_NO_MEMORY = 1, SWI_ID_NULL, SWI_ID_PLACEHOLDER, SWI_FIRST_ID };

/* A handle with one reference, which owns `object`; zeroed on failure. */
sw_value swi_registry_add(swi_object *object);
/* Whether a handle has more than one reference. */
bool swi_is_shared(sw_value value);

#endif
