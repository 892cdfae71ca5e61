/* Building named lists, and searching their names. */
#include "io/names.h"

#include <stdlib.h>
#include <string.h>

sw_status swi_entries_add(swi_entries *entries, const char *name, sw_value item) {
  if (!name || swi_failed(item)) return swi_failure();
  if (entries->items.count == SWI_MAX_TREE_NODES)
    return swi_fail(SW_ERR_LIMIT, "a list has more than the limit of 2^24 items");
  return SWI_PUSH(&entries->names, name) && SWI_PUSH(&entries->items, item) ? SW_OK : swi_failure();
}

sw_value swi_entries_take(swi_entries *entries, sw_status status, bool named) {
  static const char *const no_names[1];
  const char *const *names = entries->names.count ? entries->names.items : no_names;
  sw_value list = status == SW_OK
                      ? sw_list(entries->items.count, entries->items.items, named ? names : NULL)
                      : swi_poison();
  swi_free(entries->names.items);
  swi_free(entries->items.items);
  return list;
}

const char *swi_scratch_string(const char *string) {
  size_t size = strlen(string) + 1;
  char *copy = swi_scratch(size, 1);
  return copy ? memcpy(copy, string, size) : NULL;
}

const char *swi_scratch_text(swi_text *text) {
  return sw_text_of(swi_text_value(swi_text_take(text)));
}

/* Equal names stay in order. */
static int compare_places(const void *left, const void *right) {
  const char *const *a = *(const char *const *const *)left;
  const char *const *b = *(const char *const *const *)right;
  int order = strcmp(*a, *b);
  return order ? order : (a > b) - (a < b);
}

sw_status swi_names_sort(swi_names *set, int count, const char *const *names) {
  *set = (swi_names){count, names, swi_scratch((size_t)count, sizeof *set->sorted)};
  if (!set->sorted) return swi_failure();
  for (int i = 0; i < count; i++) set->sorted[i] = &names[i];
  qsort(set->sorted, (size_t)count, sizeof *set->sorted, compare_places);
  return SW_OK;
}

int swi_names_find(const swi_names *set, const char *name) {
  int low = 0, high = set->count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (strcmp(*set->sorted[middle], name) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  bool found = low < set->count && strcmp(*set->sorted[low], name) == 0;
  return found ? (int)(set->sorted[low] - set->names) : -1;
}

const char *swi_names_repeat(const swi_names *set) {
  for (int i = 1; i < set->count; i++)
    if (strcmp(*set->sorted[i - 1], *set->sorted[i]) == 0) return *set->sorted[i];
  return NULL;
}
