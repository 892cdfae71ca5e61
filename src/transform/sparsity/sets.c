/* Sets as a graph of unions. To unite two sets only notes the pair, and a set is listed by a search
 * from there. So the running total of a million terms costs a million notes, and not the sum of
 * their sizes.
 *
 * A small set may then lie at the end of a long path, as in
 *
 *   for (t) { level = a * level + u[0] + u[1];  y[t] = level + w[t] }
 *
 * and to search that for each y[t] would take quadratic time. So a union is *compressed* into a
 * list of its members once the paths below it are longer than the lists that they lead to. Each
 * union earns a little of that work, which keeps it linear also where the sets are huge. */
#include "transform/sparsity/sets.h"

#include <assert.h>

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

enum {
  SHORT_PATH = 32,      /* unions that may lie below one before it is worth compressing */
  CREDIT_PER_UNION = 8, /* in steps of a search */
  MAX_BELOW = (1 << 26) - 1,
  REMEMBERED = 4096,
  BYTES_PER_UNION = 128 /* with its lists, and the room to grow */
};

/* Two sets; or if `right` is negative, a list of that many members from `left` in the pool. */
typedef struct {
  int32_t left, right;
  unsigned below : 26;   /* unions on the way to lists, some of them counted twice */
  unsigned log_size : 5; /* of the longest of those lists */
  uint32_t search;       /* the last one to come here */
} node;

typedef struct {
  swi_set smaller, larger, united;
} memo;

struct swi_sets {
  swi_set first_node;
  SWI_VEC(node) nodes;
  int most_nodes;
  SWI_VEC(int32_t) pool;
  int64_t credit, n_open;
  sw_status status;
  /* For searching */
  uint32_t search, *input_searches;
  int32_t *members, n_members;
  SWI_VEC(swi_set) pending;
  /* Recent unions. The rows of a dense design thus get one set between them. */
  memo recent[REMEMBERED];
  swi_set recent_totals[REMEMBERED];
};

swi_sets *swi_sets_new(int32_t n_inputs) {
  swi_sets *sets = swi_calloc(1, sizeof *sets);
  if (!sets) return NULL;
  double room = swi_usable_memory() / BYTES_PER_UNION;
  sets->first_node = SWI_FIRST_INPUT + n_inputs;
  sets->most_nodes = INT32_MAX - sets->first_node;
  if (room < sets->most_nodes) sets->most_nodes = (int)room;
  sets->input_searches = swi_calloc((size_t)n_inputs, sizeof *sets->input_searches);
  sets->members = swi_calloc((size_t)n_inputs, sizeof *sets->members);
  if (sets->input_searches && sets->members) return sets;
  swi_sets_free(sets);
  return NULL;
}

void swi_sets_free(swi_sets *sets) {
  if (!sets) return;
  swi_free(sets->nodes.items);
  swi_free(sets->pool.items);
  swi_free(sets->pending.items);
  swi_free(sets->input_searches);
  swi_free(sets->members);
  swi_free(sets);
}

sw_status swi_sets_status(const swi_sets *sets) { return sets->status; }

/* NULL for a set of one input, or of none. */
static node *node_of(const swi_sets *sets, swi_set set) {
  return set < sets->first_node ? NULL : &sets->nodes.items[set - sets->first_node];
}

/* Searching */

static void meet_input(swi_sets *sets, int32_t input) {
  if (sets->input_searches[input] == sets->search) return;
  sets->input_searches[input] = sets->search;
  sets->members[sets->n_members++] = input;
}

static void meet(swi_sets *sets, swi_set set) {
  node *found = node_of(sets, set);
  if (!found) {
    if (set >= SWI_FIRST_INPUT) meet_input(sets, set - SWI_FIRST_INPUT);
  } else if (found->search != sets->search) {
    found->search = sets->search;
    if (!SWI_PUSH(&sets->pending, set)) sets->status = SW_ERR_MEMORY;
  }
}

/* Finds the members of some sets, and gives the steps that it took. */
static int64_t search(swi_sets *sets, int64_t count, const swi_set *roots) {
  int64_t steps = 0;
  sets->search++;
  sets->n_members = 0;
  for (int64_t i = 0; i < count; i++) meet(sets, roots[i]);
  for (; sets->pending.count > 0; steps++) {
    const node *next = node_of(sets, sets->pending.items[--sets->pending.count]);
    if (next->right >= 0) {
      meet(sets, next->left);
      meet(sets, next->right);
      continue;
    }
    for (int32_t i = 0; i < -next->right; i++) meet_input(sets, sets->pool.items[next->left + i]);
    steps -= next->right;
  }
  return steps;
}

int32_t swi_list_set(swi_sets *sets, swi_set set, const int32_t **members) {
  assert(sets->n_open == 0);
  (void)search(sets, 1, &set);
  *members = sets->members;
  return sets->n_members;
}

/* Uniting */

static swi_set add_node(swi_sets *sets, node added) {
  if (sets->status == SW_OK && sets->nodes.count >= sets->most_nodes)
    sets->status = swi_fail(SW_ERR_MEMORY,
                            "the random effects interact in more than %.2g ways, which is too many "
                            "for the memory",
                            (double)sets->most_nodes);
  if (sets->status == SW_OK && !SWI_PUSH(&sets->nodes, added)) sets->status = SW_ERR_MEMORY;
  return sets->status == SW_OK ? sets->first_node + sets->nodes.count - 1 : SWI_EMPTY_SET;
}

/* The members that the last search found. */
static node new_list(swi_sets *sets) {
  if (sets->n_members == 0) return (node){0};
  node list = {.left = sets->pool.count, .right = -sets->n_members};
  while (sets->n_members >> list.log_size > 1) list.log_size++;
  for (int32_t i = 0; sets->status == SW_OK && i < sets->n_members; i++)
    if (!SWI_PUSH(&sets->pool, sets->members[i])) sets->status = SW_ERR_MEMORY;
  return sets->status == SW_OK ? list : (node){0};
}

static bool may_compress(const swi_sets *sets) { return sets->credit > 0 && sets->n_open == 0; }

static swi_set add_union(swi_sets *sets, swi_set a, swi_set b) {
  const node *parts[] = {node_of(sets, a), node_of(sets, b)};
  node both = {.left = a, .right = b};
  int64_t below = 1;
  for (int i = 0; i < 2; i++) {
    if (!parts[i]) continue;
    below += parts[i]->below;
    if (parts[i]->log_size > both.log_size) both.log_size = parts[i]->log_size;
  }
  both.below = below < MAX_BELOW ? (unsigned)below : MAX_BELOW;
  swi_set set = add_node(sets, both);
  sets->credit += CREDIT_PER_UNION;
  bool is_deep = below > SHORT_PATH + ((int64_t)4 << both.log_size);
  if (is_deep && may_compress(sets) && sets->status == SW_OK) {
    sets->credit -= search(sets, 1, &set);
    *node_of(sets, set) = new_list(sets);
  }
  return set;
}

static int slot_of(uint64_t key) { return (int)(swi_mix(0, key) >> 32 & (REMEMBERED - 1)); }

swi_set swi_unite(swi_sets *sets, swi_set smaller, swi_set larger) {
  const node *last = node_of(sets, larger);
  if (last && last->right >= 0 && (last->left == smaller || last->right == smaller)) return larger;
  memo *slot = &sets->recent[slot_of((uint64_t)smaller << 32 | (uint64_t)larger)];
  if (slot->smaller != smaller || slot->larger != larger)
    *slot = (memo){smaller, larger, add_union(sets, smaller, larger)};
  return slot->united;
}

/* Whether a list has just the members that the last search found. */
static bool is_as_found(const swi_sets *sets, const node *list) {
  if (!list || list->right != -sets->n_members) return false;
  for (int32_t i = 0; i < sets->n_members; i++)
    if (sets->input_searches[sets->pool.items[list->left + i]] != sets->search) return false;
  return true;
}

swi_set swi_set_of_total(swi_sets *sets, int64_t count, const swi_set *terms) {
  swi_set total = SWI_SET_OF_ZERO;
  sets->credit += count;
  if (may_compress(sets)) {
    sets->credit -= search(sets, count, terms);
    if (sets->n_members > SHORT_PATH) {
      uint64_t hash = 0; /* of the members in any order */
      for (int32_t i = 0; i < sets->n_members; i++) hash += swi_mix(0, (uint64_t)sets->members[i]);
      swi_set *slot = &sets->recent_totals[slot_of(hash)];
      if (!is_as_found(sets, node_of(sets, *slot))) *slot = add_node(sets, new_list(sets));
      return *slot;
    }
  }
  for (int64_t i = 0; i < count; i++) total = swi_set_of_sum(sets, total, terms[i]);
  return total;
}

swi_set swi_open_set(swi_sets *sets, swi_set first) {
  sets->n_open++;
  return add_node(sets, (node){.left = first, .right = first, .below = 1});
}

void swi_close_set(swi_sets *sets, swi_set open, swi_set later) {
  sets->n_open--;
  if (sets->status == SW_OK) node_of(sets, open)->right = later;
}
