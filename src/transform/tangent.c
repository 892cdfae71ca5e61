/* Where tangents go in a graph, and reading the trees of them that callers give. */
#include "transform/tangent.h"

#include <string.h>

#include "runtime/promote.h"
#include "runtime/tree.h"

static swi_facts *flow_from(const swi_graph *graph, const swi_facts *inputs, swi_facts of_effects) {
  swi_analysis analysis = {.is_whole = swi_any_statement, .of_effects = of_effects};
  swi_facts *nodes = inputs ? swi_new_facts(graph->n_nodes) : NULL;
  return nodes && swi_flow_forward(&analysis, graph, inputs, nodes) ? nodes : NULL;
}

swi_facts *swi_find_linear(const swi_graph *graph, const swi_facts *tangents) {
  return flow_from(graph, tangents, 0);
}

swi_variation *swi_find_variation(const swi_graph *graph, const swi_variation *inputs) {
  return flow_from(graph, inputs, SWI_VARYING);
}

typedef struct {
  sw_value like; /* the whole tree, to name a leaf */
  const bool *wanted;
  sw_value *tangents;
} reader;

static sw_status read_leaf(const reader *r, sw_value given, sw_value like, int leaf) {
  if (!r->wanted[leaf]) return SW_OK;
  const swi_operand *expected = swi_typed_of(like);
  if (!expected) return swi_failure();
  sw_dtype dtype = expected->type->dtype;
  sw_kind kind = sw_kind_of(given);
  if (kind == SW_KIND_ARRAY || kind == SW_KIND_BARE || kind == SW_KIND_TRACED) {
    const swi_operand *operand = swi_operand_of(given);
    if (!operand) return swi_failure();
    if (swi_same_shape(operand->type, expected->type) &&
        (operand->bare || operand->type->dtype == dtype)) {
      r->tangents[leaf] = swi_convert(given, dtype);
      return sw_check(r->tangents[leaf]);
    }
  }
  return swi_refuse("the entry for %s must be %s, not %s", swi_leaf_name(r->like, leaf).text,
                    swi_type_name(expected->type).text, swi_value_name(given).text);
}

static bool names_differ(const swi_list *given, const swi_list *like) {
  if (given->count == 0) return true;
  if (!given->names || !like->names) return false;
  if (given->count != like->count) return true;
  for (int i = 0; i < given->count; i++)
    if (*given->names[i] && strcmp(given->names[i], like->names[i]) != 0) return true;
  return false;
}

static sw_status check_names(const swi_list *given, const swi_list *like) {
  for (int i = 0; i < given->count; i++) {
    if (!*given->names[i] || swi_list_find(like, given->names[i]) < 0)
      return swi_refuse("there is an entry named `%s`, but nothing of that name", given->names[i]);
    if (swi_list_find(given, given->names[i]) != i)
      return swi_refuse("there are two entries named `%s`", given->names[i]);
  }
  return SW_OK;
}

static sw_status read_tree(const reader *r, sw_value given, sw_value like, int leaf) {
  if (sw_kind_of(given) == SW_KIND_NULL || sw_tree_size(like) == 0) return SW_OK;
  const swi_list *expected = swi_as_list(like), *list = swi_as_list(given);
  if (!expected) return read_leaf(r, given, like, leaf);
  if (!list)
    return swi_refuse("a list with %d entries is needed, not %s", expected->count,
                      swi_value_name(given).text);
  bool by_name = names_differ(list, expected);
  if (by_name)
    SWI_TRY(check_names(list, expected));
  else if (list->count != expected->count)
    return swi_refuse("a list with %d entries is needed, not %d", expected->count, list->count);
  for (int i = 0; list->count > 0 && i < expected->count; i++) {
    int from = by_name ? swi_list_find(list, expected->names[i]) : i;
    if (from >= 0) SWI_TRY(read_tree(r, list->items[from], expected->items[i], leaf));
    leaf += sw_tree_size(expected->items[i]);
  }
  return SW_OK;
}

sw_status swi_read_tangents(sw_value given, sw_value like, const bool *wanted, sw_value *tangents) {
  SWI_TRY(sw_check(given));
  SWI_TRY(sw_check(like));
  return read_tree(&(reader){like, wanted, tangents}, given, like, 0);
}
