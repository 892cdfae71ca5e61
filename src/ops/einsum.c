/* Einstein summation: reading the subscripts, and binding the products that they stand for.
 *
 *   "iij,jk,kl->i"   ==>   a = diagonal(in[0]);  c = sum(in[2], l);  dot(a, dot(in[1], c))
 *
 * Each operand first loses its repeated labels, and those that nothing else has. contraction.c then
 * says which two to multiply next. */
#include <swage/einsum.h>

#include <inttypes.h>
#include <string.h>

#include "base/context.h"
#include "ops/arguments.h"
#include "ops/contraction.h"
#include "ops/integers.h"
#include "ops/matrices.h"

/* The subscripts of one operand, or of the result, as they are written. */
typedef struct {
  int count, ellipsis; /* how many letters there are, and how many stand before "...", or -1 */
  char letters[SWI_MAX_RANK];
} word;

/* An array with a label for each axis. */
typedef struct {
  sw_value value;
  swi_axes labels;
} term;

/* An axis is named by its letter, or by its position among those of "...", which is below any
 * letter. Names get their labels as they appear. */
enum { NAME_COUNT = 'z' + 1 };
_Static_assert(SWI_MAX_RANK <= 'A', "a position is no letter");

typedef struct {
  int n_labels, ellipsis_rank;
  int uses[NAME_COUNT], label_of[NAME_COUNT];
  int64_t sizes[SWI_MAX_LABELS];
} labelling;

/* Reading */

static bool is_letter(int c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }
static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static sw_status too_many_axes(void) {
  return swi_fail(SW_ERR_LIMIT, "an array has at most %d axes", SWI_MAX_RANK);
}

/* Reads up to a comma, an arrow or the end. */
static sw_status read_word(const char **text, word *w) {
  *w = (word){.ellipsis = -1};
  for (const char *at = *text;; at++) {
    if (is_letter(*at)) {
      if (w->count == SWI_MAX_RANK) return too_many_axes();
      w->letters[w->count++] = *at;
    } else if (starts_with(at, "...")) {
      if (w->ellipsis >= 0) return swi_refuse("`...` can stand only once for each array");
      w->ellipsis = w->count;
      at += 2;
    } else if (*at == ',' || *at == '\0' || starts_with(at, "->")) {
      *text = at;
      return SW_OK;
    } else if (*at != ' ') {
      return swi_refuse("subscripts are letters, commas, `...` and `->`, not \"%s\"", at);
    }
  }
}

/* Reads a word for each of `count` operands, and stops at the arrow or the end. */
static sw_status read_operand_words(const char **text, int count, word *words) {
  int found = 0;
  for (word spare;; ++*text) {
    SWI_TRY(read_word(text, found < count ? &words[found] : &spare));
    found++;
    if (**text != ',') break;
  }
  if (found == count) return SW_OK;
  return swi_refuse("the subscripts are for %d %s, not %d", found,
                    found == 1 ? "operand" : "operands", count);
}

static sw_status read_result_word(const char *text, const labelling *all, word *w) {
  if (*text) {
    text += strlen("->");
    SWI_TRY(read_word(&text, w));
    if (*text) return swi_refuse("there is one result, so \"%s\" cannot follow it", text);
    if (w->ellipsis >= 0 || all->ellipsis_rank == 0) return SW_OK;
    return swi_refuse("the result needs `...` too, for the axes that it stands for");
  }
  *w = (word){.ellipsis = 0};
  for (int name = 'A'; name < NAME_COUNT; name++) {
    if (all->uses[name] != 1) continue;
    if (w->count == SWI_MAX_RANK) return too_many_axes();
    w->letters[w->count++] = (char)name;
  }
  return SW_OK;
}

/* Labelling */

/* The name of an axis of an array of `rank`. Broadcasting lines up the axes of "...". */
static int name_of(const labelling *all, const word *w, int rank, int axis) {
  int spanned = rank - w->count;
  if (w->ellipsis < 0 || axis < w->ellipsis) return w->letters[axis];
  if (axis >= w->ellipsis + spanned) return w->letters[axis - spanned];
  return axis - w->ellipsis + (swi_r_convention() ? 0 : all->ellipsis_rank - spanned);
}

static sw_status label_axis(labelling *all, int name, int64_t size, int64_t *label) {
  if (all->uses[name]++ == 0) {
    if (all->n_labels == SWI_MAX_LABELS)
      return swi_fail(SW_ERR_LIMIT, "there are at most %d different axes", SWI_MAX_LABELS);
    all->label_of[name] = all->n_labels;
    all->sizes[all->n_labels++] = size;
  }
  *label = all->label_of[name];
  int64_t *known = &all->sizes[*label];
  if (size == *known) return SW_OK;
  if (is_letter(name))
    return swi_refuse("`%c` has size %" PRId64 " here, and %" PRId64 " before", name, size, *known);
  if (size != 1 && *known != 1)
    return swi_refuse("the sizes %" PRId64 " and %" PRId64 " in `...` do not broadcast", *known,
                      size);
  if (*known == 1) *known = size;
  return SW_OK;
}

static sw_status label_operand(labelling *all, const word *w, term *t) {
  sw_ints shape = sw_shape(t->value);
  if (w->ellipsis < 0 ? shape.count != w->count : shape.count < w->count)
    return swi_refuse("each axis needs one letter, and there %s %d", w->count == 1 ? "is" : "are",
                      w->count);
  t->labels.count = shape.count;
  for (int axis = 0; axis < shape.count; axis++)
    SWI_TRY(label_axis(all, name_of(all, w, shape.count, axis), shape.items[axis],
                       &t->labels.items[axis]));
  return SW_OK;
}

static sw_status label_result(const labelling *all, const word *w, swi_axes *labels) {
  int rank = w->count + all->ellipsis_rank;
  if (rank > SWI_MAX_RANK) return too_many_axes();
  for (labels->count = 0; labels->count < rank; labels->count++) {
    int name = name_of(all, w, rank, labels->count);
    if (!all->uses[name]) return swi_refuse("the result has `%c`, which no operand has", name);
    if (swi_ints_find(swi_ints(labels), all->label_of[name]) >= 0)
      return swi_refuse("the result has `%c` twice", name);
    labels->items[labels->count] = all->label_of[name];
  }
  return SW_OK;
}

static sw_status label_all(const char *text, int count, term *terms, labelling *all,
                           swi_axes *result) {
  word *words = swi_scratch((size_t)count, sizeof *words), last;
  if (!words) return swi_failure();
  SWI_TRY(read_operand_words(&text, count, words));
  for (int i = 0; i < count; i++) {
    int spanned = words[i].ellipsis < 0 ? 0 : sw_rank(terms[i].value) - words[i].count;
    if (spanned > all->ellipsis_rank) all->ellipsis_rank = spanned;
  }
  for (int i = 0; i < count; i++)
    if (label_operand(all, &words[i], &terms[i]) != SW_OK)
      return swi_add_context("operand %d, %s", i + swi_origin(),
                             swi_value_name(terms[i].value).text);
  SWI_TRY(read_result_word(text, all, &last));
  return label_result(all, &last, result);
}

/* Computing */

static swi_labels set_of(const swi_axes *labels) {
  swi_labels set = 0;
  for (int axis = 0; axis < labels->count; axis++) set |= swi_label_bit(labels->items[axis]);
  return set;
}

/* Appends those of `labels` that are in `set`. */
static void append(swi_axes *list, const swi_axes *labels, swi_labels set) {
  for (int axis = 0; axis < labels->count; axis++)
    if (set & swi_label_bit(labels->items[axis])) list->items[list->count++] = labels->items[axis];
}

static swi_axes among(const swi_axes *labels, swi_labels set) {
  swi_axes list = {0};
  append(&list, labels, set);
  return list;
}

/* Where each of `wanted` stands in `labels`. */
static swi_axes positions_of(swi_axes wanted, const swi_axes *labels) {
  for (int i = 0; i < wanted.count; i++)
    wanted.items[i] = swi_ints_find(swi_ints(labels), wanted.items[i]);
  return wanted;
}

static void erase_label(term *t, int axis) {
  int64_t *items = t->labels.items;
  memmove(items + axis, items + axis + 1, (size_t)(--t->labels.count - axis) * sizeof *items);
}

/* An axis of size 1 that is to be broadcast need not be there at all. */
static void drop_broadcast_axes(term *t, const labelling *all) {
  for (int axis = t->labels.count - 1; axis >= 0; axis--) {
    if (sw_size(t->value, axis) == all->sizes[t->labels.items[axis]]) continue;
    t->value = swi_remove_axis(t->value, axis);
    erase_label(t, axis);
  }
}

static void take_diagonals(term *t) {
  for (int axis = t->labels.count - 1; axis > 0; axis--) {
    int first = swi_ints_find(swi_ints(&t->labels), t->labels.items[axis]);
    if (first == axis) continue;
    int last = t->labels.count - 1;
    sw_value matrices = swi_move_axis(swi_move_axis(t->value, axis, last), first, last);
    t->value = swi_move_axis(swi_diagonal_of(matrices), last - 1, first);
    erase_label(t, axis);
  }
}

static void sum_all_but(term *t, swi_labels kept) {
  swi_axes summed = positions_of(among(&t->labels, ~kept), &t->labels);
  if (summed.count == 0) return;
  t->value = swi_bind_exact(SWI_SUM, &(swi_params){.axes = {swi_ints(&summed)}}, 1, &t->value);
  t->labels = among(&t->labels, kept);
}

static term multiply_elements(const term *a, const term *b, const labelling *all) {
  term product = {.labels = a->labels};
  append(&product.labels, &b->labels, ~set_of(&a->labels));
  swi_axes shape = product.labels, in_a = swi_axis_range(a->labels.count);
  swi_axes in_b = positions_of(b->labels, &product.labels);
  for (int axis = 0; axis < shape.count; axis++) shape.items[axis] = all->sizes[shape.items[axis]];
  const sw_value factors[] = {swi_broadcast(a->value, swi_ints(&shape), swi_ints(&in_a)),
                              swi_broadcast(b->value, swi_ints(&shape), swi_ints(&in_b))};
  product.value = swi_bind_exact(SWI_MUL, NULL, 2, factors);
  return product;
}

static term multiply_matrices(const term *a, const term *b, swi_labels kept) {
  swi_labels shared = set_of(&a->labels) & set_of(&b->labels);
  swi_axes inner = among(&a->labels, ~kept), batch = among(&a->labels, shared & kept);
  const swi_axes axes[] = {positions_of(inner, &a->labels), positions_of(inner, &b->labels),
                           positions_of(batch, &a->labels), positions_of(batch, &b->labels)};
  swi_params params = {.dot = {swi_ints(&axes[0]), swi_ints(&axes[1]), swi_ints(&axes[2]),
                               swi_ints(&axes[3]), SWI_PRECISION_HIGHEST}};
  term product = {swi_bind_exact(SWI_DOT_GENERAL, &params, 2, (sw_value[]){a->value, b->value}),
                  batch};
  append(&product.labels, &a->labels, ~shared);
  append(&product.labels, &b->labels, ~shared);
  return product;
}

/* With nothing to sum over, a dot would be a batch of tiny products. */
static sw_status contract(term *a, const term *b, swi_labels kept, const labelling *all) {
  if (__builtin_popcountll(kept) > SWI_MAX_RANK) return too_many_axes();
  *a = set_of(&a->labels) & ~kept ? multiply_matrices(a, b, kept) : multiply_elements(a, b, all);
  return sw_check(a->value);
}

static sw_value evaluate(int count, term *terms, const labelling *all, const swi_axes *result) {
  swi_labels *sets = swi_scratch((size_t)count, sizeof *sets), once = set_of(result), twice = 0;
  if (!sets) return swi_poison();
  for (int i = 0; i < count; i++) {
    drop_broadcast_axes(&terms[i], all);
    take_diagonals(&terms[i]);
    sets[i] = set_of(&terms[i].labels);
    twice |= once & sets[i];
    once |= sets[i];
  }
  for (int i = 0; i < count; i++) {
    sum_all_but(&terms[i], twice);
    sets[i] &= twice;
  }
  const swi_contraction *steps = swi_order_contractions(count, sets, set_of(result), all->sizes);
  if (!steps) return swi_poison();
  for (const swi_contraction *step = steps; step < steps + count - 1; step++)
    SWI_NEED(contract(&terms[step->first], &terms[step->second], step->kept, all));
  swi_axes order = positions_of(*result, &terms->labels);
  return swi_transpose(terms->value, swi_ints(&order));
}

static sw_value einsum(const char *subscripts, sw_value list) {
  swi_values operands;
  SWI_NEED(swi_take_list(list, &operands));
  if (!subscripts) return swi_invalid("`subscripts` must not be NULL");
  SWI_NEED(swi_promote_to_numbers(operands.count, operands.items));
  term *terms = swi_scratch((size_t)operands.count, sizeof *terms);
  if (!terms) return swi_poison();
  for (int i = 0; i < operands.count; i++) terms[i].value = operands.items[i];
  labelling all = {0};
  swi_axes result = {0};
  SWI_NEED(label_all(subscripts, operands.count, terms, &all, &result));
  return evaluate(operands.count, terms, &all, &result);
}

sw_value sw_einsum(const char *subscripts, sw_value operands) {
  return SWI_OP("einsum", einsum(subscripts, operands));
}
