/* Lists of values. */
#include "transform/values.h"

#include <assert.h>

#include "transform/tangent.h"

swi_values swi_next(swi_values *rest, int count) {
  if (!rest->items) return (swi_values){count, NULL};
  assert(count <= rest->count);
  swi_values first = {count, rest->items};
  *rest = (swi_values){rest->count - count, rest->items + count};
  return first;
}

swi_values swi_join(int count, const swi_values *lists) {
  int total = 0;
  for (int i = 0; i < count; i++) total += lists[i].count;
  swi_values joined = swi_blank(total), room = joined;
  for (int i = 0; i < count && joined.items; i++)
    if (swi_store(swi_next(&room, lists[i].count).items, lists[i]) != SW_OK) joined.items = NULL;
  return joined;
}

swi_values swi_chosen(swi_values list, const bool *flags) {
  return swi_chosen_arrays(list, NULL, flags);
}

swi_values swi_chosen_arrays(swi_values tangents, const swi_node *const *nodes, const bool *flags) {
  swi_values chosen = {0, tangents.items && flags ? swi_new_values(tangents.count) : NULL};
  for (int i = 0; chosen.items && i < tangents.count; i++) {
    if (!flags[i]) continue;
    sw_value item = tangents.items[i];
    chosen.items[chosen.count++] = nodes ? swi_instantiate(item, nodes[i]->type) : item;
  }
  return chosen;
}

void swi_deal(swi_values *rest, const bool *flags, swi_values places) {
  assert(rest->items && places.items);
  for (int i = 0; i < places.count; i++)
    if (flags[i]) places.items[i] = *swi_next(rest, 1).items;
}

sw_status swi_store(sw_value *to, swi_values from) {
  if (!from.items) return swi_failure();
  for (int i = 0; i < from.count; i++) to[i] = from.items[i];
  return SW_OK;
}

int swi_count_flags(int count, const bool *flags) {
  int set = 0;
  for (int i = 0; i < count; i++) set += flags[i];
  return set;
}

sw_status swi_check_values(int count, const sw_value *values) {
  for (int i = 0; i < count; i++)
    if (values[i].id) SWI_TRY(sw_check(values[i]));
  return SW_OK;
}
