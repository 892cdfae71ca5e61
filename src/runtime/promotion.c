/* The promotions that users make and combine (sw_rule), and applying them to lists of operands. */

#include <string.h>

#include "runtime/ensure.h"
#include "runtime/promote.h"
#include "runtime/trace.h"
#include "runtime/tree.h"

typedef struct {
  swi_object object;
  swi_promotion promotion;
  sw_value on;      /* a list of selectors, or zeroed for all operands */
  sw_value like;    /* the selector of the operand whose dtype is the target, or zeroed */
  sw_value members; /* of a group: a list of rules that are no groups */
  sw_promotion_callback callback;
  void *data;
} promotion_rule;

/* An operand's name, or else its position. */
typedef struct {
  const char *name;
  int64_t position;
} selector;

static sw_status read_selector(sw_value value, selector *out) {
  *out = (selector){0};
  if (sw_kind_of(value) == SW_KIND_TEXT) {
    out->name = sw_text_of(value);
    return SW_OK;
  }
  if (swi_integer_of(value, &out->position) == SW_OK) return SW_OK;
  return swi_add_context("operands are chosen by name or position");
}

static sw_status locate(sw_value chosen, const swi_list *operands, int *position) {
  selector s;
  SWI_TRY(read_selector(chosen, &s));
  if (s.name) s.position = swi_list_find(operands, s.name);
  if (s.position >= 0 && s.position < operands->count) {
    *position = (int)s.position;
    return SW_OK;
  }
  if (s.name) return swi_refuse("there is no operand named \"%.200s\"", s.name);
  return swi_refuse("there is no operand %.0f among %d", (double)s.position + swi_origin(),
                    operands->count);
}

static void finalize(swi_object *object) {
  promotion_rule *r = (promotion_rule *)object;
  swi_release(r->on);
  swi_release(r->like);
  swi_release(r->members);
}

static sw_value new_rule(promotion_rule form) {
  selector unused;
  if (form.like.id) SWI_NEED(read_selector(form.like, &unused));
  if (form.on.id) {
    swi_values chosen;
    SWI_NEED(swi_flatten(form.on, &chosen));
    for (int i = 0; i < chosen.count; i++) SWI_NEED(read_selector(chosen.items[i], &unused));
    form.on = sw_list(chosen.count, chosen.items, NULL);
    SWI_NEED(sw_check(form.on));
  }
  if (form.promotion.dtype || (form.promotion.kind == SWI_PROMOTE_DTYPE && !form.like.id))
    SWI_NEED(swi_require_dtype("the rule", form.promotion.dtype, SWI_ANY));

  sw_value handle;
  promotion_rule *r = swi_object_new(SW_KIND_RULE, sizeof *r, finalize, &handle);
  if (!r) return handle;
  form.object = r->object;
  *r = form;
  swi_retain(r->on);
  swi_retain(r->like);
  swi_retain(r->members);
  return handle;
}

#define RULE(name, expression) ((sw_rule){SWI_OP(name, expression).id})

sw_rule sw_promotion_common(sw_value on, sw_dtype fallback) {
  promotion_rule form = {.promotion = {SWI_PROMOTE_COMMON, fallback, false}, .on = on};
  return RULE("promotion_common", new_rule(form));
}

sw_rule sw_promotion_like(sw_value arg, sw_value on, bool coerce) {
  promotion_rule form = {
      .promotion = {SWI_PROMOTE_DTYPE, SW_NO_DTYPE, coerce}, .on = on, .like = arg};
  return RULE("promotion_like", swi_failed(arg) ? swi_poison() : new_rule(form));
}

sw_rule sw_promotion_dtype(sw_dtype dtype, sw_value on, bool coerce) {
  promotion_rule form = {.promotion = {SWI_PROMOTE_DTYPE, dtype, coerce}, .on = on};
  return RULE("promotion_dtype", new_rule(form));
}

sw_rule sw_promotion_bare_common(sw_value on) {
  return RULE("promotion_bare_common",
              new_rule((promotion_rule){.promotion = SWI_BARE_COMMON, .on = on}));
}

sw_rule sw_promotion_custom(sw_promotion_callback callback, void *data, sw_value on) {
  promotion_rule form = {.on = on, .callback = callback, .data = data};
  return RULE("promotion_custom", callback ? new_rule(form) : swi_invalid("the callback is NULL"));
}

static sw_status check_disjoint(const swi_list *a, const swi_list *b) {
  if (!a || !b)
    return swi_refuse("each of several rules needs `on`, to say which operands it covers");
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++) {
      selector x, y;
      SWI_TRY(read_selector(a->items[i], &x));
      SWI_TRY(read_selector(b->items[j], &y));
      if (!x.name != !y.name)
        return swi_refuse("the rules must choose operands all by name or all by position");
      if (x.name && strcmp(x.name, y.name) == 0)
        return swi_refuse("the rules overlap: two cover \"%.200s\"", x.name);
      if (!x.name && x.position == y.position)
        return swi_refuse("the rules overlap: two cover operand %.0f",
                          (double)x.position + swi_origin());
    }
  return SW_OK;
}

static const swi_list *covered_by(sw_value member) {
  return swi_as_list(((const promotion_rule *)swi_peek(member))->on);
}

static sw_value grouped(int count, const sw_rule *rules) {
  if (count < 1 || !rules) return swi_invalid("needs at least one rule");
  sw_value *nested = swi_new_values(count);
  if (!nested) return swi_poison();
  for (int i = 0; i < count; i++) {
    const promotion_rule *r = swi_object_of(SWI_VALUE_OF(rules[i]), SW_KIND_RULE);
    if (!r) return swi_poison();
    nested[i] = r->members.id ? r->members : SWI_VALUE_OF(rules[i]);
  }
  sw_value members = sw_tree_leaves(sw_list(count, nested, NULL));
  const swi_list *list = swi_object_of(members, SW_KIND_LIST);
  if (!list) return swi_poison();
  for (int i = 0; i < list->count; i++)
    for (int j = 0; j < i; j++)
      SWI_NEED(check_disjoint(covered_by(list->items[j]), covered_by(list->items[i])));
  return new_rule((promotion_rule){.members = members});
}

sw_rule sw_promotion_grouped(int count, const sw_rule *rules) {
  return RULE("promotion_grouped", grouped(count, rules));
}

static sw_status ask_callback(const promotion_rule *r, sw_value operands, int count,
                              sw_dtype *targets) {
  sw_dtype *answer = swi_scratch((size_t)count, sizeof *answer);
  if (!answer) return swi_failure();
  sw_value outcome = r->callback(operands, answer, r->data);
  if (outcome.id) SWI_TRY(sw_check(outcome));
  for (int i = 0; i < count; i++) {
    if (!answer[i]) continue;
    SWI_TRY(swi_require_dtype("the rule's answer", answer[i], SWI_ANY));
    targets[i] = answer[i];
  }
  return SW_OK;
}

/* Sets the targets of the operands that a rule, which is no group, covers. */
static sw_status add_targets(const promotion_rule *r, sw_value operands, sw_dtype *targets) {
  const swi_list *all = swi_as_list(operands), *on = swi_as_list(r->on);
  if (r->callback) return ask_callback(r, operands, all->count, targets);

  int count = on ? on->count : all->count;
  int *positions = swi_scratch((size_t)count, sizeof *positions);
  sw_value *covered = swi_new_values(count);
  if (!positions || !covered) return swi_failure();
  for (int i = 0; i < count; i++) {
    positions[i] = i;
    if (on) SWI_TRY(locate(on->items[i], all, &positions[i]));
    covered[i] = all->items[positions[i]];
  }
  swi_promotion promotion = r->promotion;
  if (r->like.id) {
    int model = 0;
    SWI_TRY(locate(r->like, all, &model));
    promotion.dtype = sw_peek_dtype(all->items[model]);
    if (!promotion.dtype) return swi_failure();
  }
  sw_dtype target = SW_NO_DTYPE;
  if (count) SWI_TRY(swi_promotion_target(promotion, count, covered, &target));
  for (int i = 0; i < count; i++) targets[positions[i]] = target;
  return SW_OK;
}

static sw_status find_targets(sw_rule handle, sw_value operands, sw_dtype *targets) {
  int count = sw_length(operands);
  const promotion_rule *r = count < 0 ? NULL : swi_object_of(SWI_VALUE_OF(handle), SW_KIND_RULE);
  if (!r) return swi_failure();
  if (count && !targets) return swi_refuse("there is no room for the targets");
  for (int i = 0; i < count; i++) targets[i] = SW_NO_DTYPE;
  const swi_list *members = swi_as_list(r->members);
  if (!members) return add_targets(r, operands, targets);
  for (int i = 0; i < members->count; i++)
    SWI_TRY(add_targets((const promotion_rule *)swi_peek(members->items[i]), operands, targets));
  return SW_OK;
}

sw_status sw_promotion_targets(sw_rule promote, sw_value operands, sw_dtype *targets) {
  return SWI_ACT("promotion_targets", find_targets(promote, operands, targets));
}

/* Moves the arrays that were bare to the device of the others. */
static sw_status gather_on_device(int count, sw_value *items) {
  swi_placement placement = {0};
  for (int i = 0; i < count; i++) {
    SWI_TRY(sw_check(items[i]));
    if (sw_kind_of(items[i]) != SW_KIND_ARRAY) continue;
    const swi_operand *array = swi_operand_of(items[i]);
    if (!array) return swi_failure();
    SWI_TRY(swi_place(&placement, array));
  }
  for (int i = 0; placement.named && i < count; i++)
    if (sw_kind_of(items[i]) == SW_KIND_ARRAY && !swi_names_device(swi_operand_of(items[i])))
      items[i] = sw_to_device(items[i], placement.device);
  return SW_OK;
}

static sw_value apply(sw_value operands, sw_rule promote, bool materialize_all) {
  const swi_list *list = swi_object_of(operands, SW_KIND_LIST);
  if (!list) return swi_poison();
  sw_dtype *targets = swi_scratch((size_t)list->count, sizeof *targets);
  sw_value *items = swi_new_values(list->count);
  if (!targets || !items) return swi_poison();
  if (promote.id || !materialize_all) SWI_NEED(find_targets(promote, operands, targets));

  for (int i = 0; i < list->count; i++) {
    bool covered = targets[i] || materialize_all;
    items[i] = covered ? swi_convert_checked(list->items[i], targets[i]) : list->items[i];
    if (materialize_all) items[i] = swi_trace_lift(items[i]);
  }
  if (!sw_tracing()) SWI_NEED(gather_on_device(list->count, items));
  return sw_list(list->count, items, list->names);
}

sw_value sw_apply_promotion(sw_value operands, sw_rule promote) {
  return SWI_OP("apply_promotion", apply(operands, promote, false));
}

sw_value sw_as_arrays(sw_value operands, sw_rule promote) {
  return SWI_OP("as_arrays", apply(operands, promote, true));
}
