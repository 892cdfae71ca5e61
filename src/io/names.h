/* Named lists from files: building them, and searching their names. All of it needs a scope. */
#ifndef SWI_IO_NAMES_H
#define SWI_IO_NAMES_H

#include "base/alloc.h"
#include "base/text.h"
#include "runtime/tree.h"

/* A list that is being built. A zeroed one is empty. */
typedef struct {
  SWI_VEC(const char *) names;
  SWI_VEC(sw_value) items;
} swi_entries;

/* Appends an item, unless it is poison. `name` must last until the list is taken; NULL stands for a
 * copy that failed. */
sw_status swi_entries_add(swi_entries *entries, const char *name, sw_value item);
/* Frees the entries. Gives their list, or the last error if `status` is not SW_OK. */
sw_value swi_entries_take(swi_entries *entries, sw_status status, bool named);
/* A copy that the innermost scope frees; NULL on failure. */
const char *swi_scratch_string(const char *string);
/* The same for what `text` holds, which is left empty. */
const char *swi_scratch_text(swi_text *text);

/* Borrowed names, sorted for searching. A file could be made to collide in a hash map. */
typedef struct {
  int count;
  const char *const *names;
  const char *const **sorted; /* places in `names` */
} swi_names;

sw_status swi_names_sort(swi_names *set, int count, const char *const *names);
/* The first position of `name`, or -1. */
int swi_names_find(const swi_names *set, const char *name);
/* A name that occurs twice, or NULL. */
const char *swi_names_repeat(const swi_names *set);

#endif
