/* From a tree of starting values, with masks and constraints, to the blocks of a flat vector:
 *
 *   start        (beta = [1, 2, 3], sd = 2,  w = [0.2, 0.8])
 *   options       beta[1] fixed     sd > 0   w a simplex
 *   coordinates  [1, 3,             log(2),  log(0.2 / 0.8)]
 */
#include "stats/model/layout.h"

#include <inttypes.h>
#include <math.h>

#include <swage/arithmetic.h>
#include <swage/reduction.h>
#include <swage/shape.h>

#include "ops/arguments.h"
#include "stats/model/constraints.h"

/* Reading the options */

/* The item of an option's list that goes with a position in a list of parameters. */
static sw_value item_for(const swi_list *option, const swi_list *list, int position) {
  if (!option->names) return option->items[position];
  int found = list->names ? swi_list_find(option, list->names[position]) : -1;
  return found < 0 ? SWI_NOTHING : option->items[found];
}

static sw_status require_match(const swi_list *option, const swi_list *list) {
  if (!option->names && option->count != list->count)
    return swi_refuse("a list without names needs %d items, not %d", list->count, option->count);
  for (int i = 0; option->names && i < option->count; i++) {
    if (!list->names || swi_list_find(list, option->names[i]) < 0)
      return swi_refuse("there is no parameter called `%s`", option->names[i]);
    if (swi_list_find(option, option->names[i]) != i)
      return swi_refuse("`%s` is named twice", option->names[i]);
  }
  return SW_OK;
}

/* Writes what `option` says for each leaf of `tree`, and moves *next past them. */
static sw_status deal_out(sw_value option, sw_value tree, sw_value **next) {
  if (option.id) SWI_TRY(sw_check(option));
  const swi_list *list = swi_as_list(tree), *items = swi_as_list(option);
  if (!list && sw_kind_of(tree) != SW_KIND_NULL) *(*next)++ = option;
  if (list && items) SWI_TRY(require_match(items, list));
  for (int i = 0; list && i < list->count; i++)
    SWI_TRY(deal_out(items ? item_for(items, list, i) : option, list->items[i], next));
  return SW_OK;
}

/* In scratch memory; NULL on failure. */
static const sw_value *per_leaf(const char *name, sw_value option, sw_value tree) {
  sw_value *items = swi_new_values(sw_tree_size(tree)), *next = items;
  if (items && deal_out(option, tree, &next) == SW_OK) return items;
  swi_add_context("`%s`", name);
  return NULL;
}

/* A double for each element of the block, from one for all or one for each; NULL on failure. */
static const double *read_numbers(const char *what, sw_value x, const swi_block *block) {
  const swi_type *type = swi_type_of(x);
  double *numbers = type ? swi_scratch((size_t)block->count + 1, sizeof *numbers) : NULL;
  if (!numbers) return NULL;
  int64_t count = swi_element_count(type);
  bool fits = type->rank > 1 ? swi_same_shape(type, &block->type) : count == block->count;
  if (count != 1 && !fits) {
    swi_record(SW_ERR_ARGUMENT, "%s must have one element or the shape %s, not %s", what,
               swi_shape_name(swi_shape_of(&block->type)).text,
               swi_shape_name(swi_shape_of(type)).text);
    return NULL;
  }
  if (sw_read_as(x, SW_F64, numbers, (size_t)count * sizeof *numbers) != SW_OK) return NULL;
  for (int64_t i = count; i < block->count; i++) numbers[i] = numbers[0];
  return numbers;
}

static sw_status read_mask(swi_block *block, sw_value mask, swi_role role) {
  if (swi_is_omitted(mask)) return SW_OK;
  const double *held = read_numbers("the mask", mask, block);
  if (!held) return swi_failure();
  if (sw_peek_dtype(mask) != SW_BOOL)
    return swi_refuse("the mask must be bool, not %s", swi_value_name(mask).text);
  for (int64_t i = 0; i < block->count; i++)
    if (held[i] != 0) block->elements[i].role = role;
  return SW_OK;
}

static int64_t count_role(const swi_block *block, swi_role role) {
  int64_t count = 0;
  for (int64_t i = 0; i < block->count; i++) count += block->elements[i].role == role;
  return count;
}

static sw_status read_bounds(swi_block *block, const sw_value *bounds) {
  const double *lower = read_numbers("the lower bound", bounds[0], block);
  const double *upper = lower ? read_numbers("the upper bound", bounds[1], block) : NULL;
  if (!upper) return swi_failure();
  for (int64_t i = 0; i < block->count; i++) {
    block->elements[i].lower = lower[i];
    block->elements[i].upper = upper[i];
  }
  return SW_OK;
}

/* After the masks. */
static sw_status read_constraint(swi_block *block, sw_value given) {
  block->constraint = &swi_bounds;
  if (swi_is_omitted(given)) return SW_OK;
  const swi_list *bounds = swi_as_list(given);
  if (bounds && bounds->count == 2) return read_bounds(block, bounds->items);
  const swi_constraint *joint =
      sw_kind_of(given) == SW_KIND_TEXT ? swi_joint_constraint(sw_text_of(given)) : NULL;
  if (!joint)
    return swi_refuse("a constraint is a lower and an upper bound, \"increasing\", \"simplex\" or "
                      "\"correlation\"");
  int64_t fixed = count_role(block, SWI_ELEMENT_FIXED);
  if (fixed == block->count) return SW_OK;
  if (fixed > 0) return swi_refuse("under \"%s\", fix all of the elements or none", joint->name);
  if (count_role(block, SWI_ELEMENT_RANDOM) > 0)
    return swi_refuse("random effects may have bounds, but not the constraint \"%s\"", joint->name);
  block->constraint = joint;
  return SW_OK;
}

/* Making the blocks */

static sw_status read_start(swi_arena *arena, swi_block *block, sw_value leaf) {
  const swi_type *type = swi_type_of(leaf);
  if (!type) return swi_failure();
  *block = (swi_block){.type = *type, .count = swi_element_count(type)};
  block->type.dtype = SW_F64;
  const double *start = read_numbers("the start", leaf, block);
  block->elements = swi_arena_alloc(arena, (size_t)block->count, sizeof *block->elements);
  if (!start || !block->elements) return swi_failure();
  for (int64_t i = 0; i < block->count; i++)
    block->elements[i] = (swi_element){SWI_ELEMENT_FREE, start[i], -INFINITY, INFINITY, 0};
  return SW_OK;
}

static sw_status prepare_block(swi_block *block, int64_t *culprit) {
  for (int64_t i = 0; i < block->count; i++) {
    const swi_element *e = &block->elements[i];
    if (e->role == SWI_ELEMENT_FIXED || isfinite(e->start)) continue;
    *culprit = i;
    return swi_refuse("the starting value must be finite");
  }
  return block->constraint->prepare(block, culprit);
}

/* Gives the block its places after those of the earlier ones. */
static void append_block(swi_layout *layout, swi_block *block) {
  block->first = layout->size;
  block->size = count_role(block, SWI_ELEMENT_FREE);
  block->first_effect = layout->n_effects;
  block->n_effects = count_role(block, SWI_ELEMENT_RANDOM);
  layout->count += block->count;
  layout->size += block->size;
  layout->n_effects += block->n_effects;
}

/* Says which parameter the last error is about. `names` are those of the leaf's elements. */
static sw_status blame(sw_value start, int leaf, int64_t culprit, bool is_alone,
                       const char *const *names) {
  if (culprit >= 0 && names) return swi_add_context("`%s`", names[culprit]);
  swi_name name = swi_as_list(start) ? swi_leaf_name(start, leaf) : (swi_name){"the parameters"};
  if (culprit < 0 || is_alone) return swi_add_context("%s", name.text);
  return swi_add_context("element %" PRId64 " of %s", culprit + swi_origin(), name.text);
}

sw_status swi_layout_blame(const swi_layout *layout, int block, int64_t element) {
  return blame(layout->types, block, element, layout->blocks[block].count == 1, NULL);
}

sw_status swi_layout_init(swi_layout *layout, sw_value start, const sw_model_options *options) {
  swi_values leaves;
  SWI_TRY(swi_flatten(start, &leaves));
  const sw_value *fixed = per_leaf("fixed", options->fixed, start);
  const sw_value *random = fixed ? per_leaf("random", options->random, start) : NULL;
  const sw_value *constraints =
      random ? per_leaf("constraints", options->constraints, start) : NULL;
  if (!constraints) return swi_failure();
  layout->convention = swi_current.convention;
  layout->n_blocks = leaves.count;
  layout->blocks = swi_arena_alloc(&layout->arena, (size_t)leaves.count, sizeof *layout->blocks);
  if (!layout->blocks) return swi_failure();

  for (int i = 0; i < leaves.count; i++) {
    swi_block *block = &layout->blocks[i];
    int64_t culprit = -1;
    if (read_start(&layout->arena, block, leaves.items[i]) != SW_OK ||
        read_mask(block, random[i], SWI_ELEMENT_RANDOM) != SW_OK ||
        read_mask(block, fixed[i], SWI_ELEMENT_FIXED) != SW_OK ||
        read_constraint(block, constraints[i]) != SW_OK || prepare_block(block, &culprit) != SW_OK)
      return blame(start, i, culprit, culprit >= 0 && block->count == 1,
                   options->names ? options->names + layout->count : NULL);
    append_block(layout, block);
    leaves.items[i] = swi_abstract_new(&block->type, false);
  }
  if (layout->count == 0) return swi_refuse("there are no parameters");
  layout->types = swi_retain(swi_unflatten(start, leaves.items));
  return sw_check(layout->types);
}

sw_status swi_layout_init_joint(swi_layout *layout, const swi_layout *from) {
  layout->types = swi_retain(from->types);
  layout->convention = from->convention;
  layout->n_blocks = from->n_blocks;
  layout->blocks =
      swi_arena_copy(&layout->arena, from->blocks, (size_t)from->n_blocks, sizeof *from->blocks);
  if (!layout->blocks) return swi_failure();
  for (swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++) {
    block->elements = swi_arena_copy(&layout->arena, block->elements, (size_t)block->count,
                                     sizeof *block->elements);
    if (!block->elements) return swi_failure();
    for (swi_element *e = block->elements; e < block->elements + block->count; e++)
      if (e->role == SWI_ELEMENT_RANDOM) e->role = SWI_ELEMENT_FREE;
    append_block(layout, block);
  }
  return SW_OK;
}

void swi_layout_free(swi_layout *layout) {
  swi_release(layout->types);
  swi_arena_free(&layout->arena);
}

void swi_layout_start(const swi_layout *layout, swi_role role, double *coordinates) {
  for (const swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++)
    for (const swi_element *e = block->elements; e < block->elements + block->count; e++)
      if (e->role == role) *coordinates++ = e->coordinate;
}

/* From coordinates to parameters */

sw_value swi_cut_point(const swi_layout *layout, sw_value point) {
  sw_value *pieces = swi_new_values(layout->n_blocks);
  if (!pieces) return swi_poison();
  for (int i = 0; i < layout->n_blocks; i++) {
    const swi_block *block = &layout->blocks[i];
    pieces[i] = swi_slice_axis(point, 0, block->first, block->first + block->size);
  }
  return sw_list(layout->n_blocks, pieces, NULL);
}

/* `all` with the `count` coordinates at the places of the elements that have that role. */
static sw_value spread(const swi_block *block, swi_role role, int64_t count, sw_value coordinates,
                       sw_value all) {
  if (count == 0) return all;
  if (count == block->count) return coordinates;
  int64_t *places = swi_scratch((size_t)count, sizeof *places), *next = places;
  if (!places) return swi_poison();
  for (int64_t i = 0; i < block->count; i++)
    if (block->elements[i].role == role) *next++ = i;
  return swi_scatter(all, swi_constant(&(swi_type){SW_I64, 1, {count}}, places), coordinates, 0,
                     false, true);
}

/* The block's share of the effects at the places of their elements, among zeros. */
static sw_value spread_effects(const swi_block *block, sw_value effects) {
  sw_value zeros = swi_zeros(&(swi_type){SW_F64, 1, {block->count}});
  if (!effects.id) return zeros;
  sw_value own =
      swi_slice_axis(effects, 0, block->first_effect, block->first_effect + block->n_effects);
  return spread(block, SWI_ELEMENT_RANDOM, block->n_effects, own, zeros);
}

static double start_of(const swi_element *element) { return element->start; }
static double is_free(const swi_element *element) { return element->role == SWI_ELEMENT_FREE; }
static double is_fixed(const swi_element *element) { return element->role == SWI_ELEMENT_FIXED; }
static double is_random(const swi_element *element) { return element->role == SWI_ELEMENT_RANDOM; }

static sw_value parameter_of(const swi_block *block, sw_value piece, sw_value effects) {
  int64_t fixed = count_role(block, SWI_ELEMENT_FIXED);
  if (fixed == block->count) return swi_per_element(block, SW_F64, start_of);
  sw_value x = block->constraint->constrain(
      block, spread(block, SWI_ELEMENT_FREE, block->size, piece, spread_effects(block, effects)));
  if (fixed == 0) return x;
  return sw_ifelse(swi_per_element(block, SW_BOOL, is_fixed),
                   swi_per_element(block, SW_F64, start_of), x);
}

sw_value swi_constrain(const swi_layout *layout, sw_value pieces, sw_value effects) {
  sw_value *leaves = swi_new_values(layout->n_blocks);
  if (!leaves) return swi_poison();
  for (int i = 0; i < layout->n_blocks; i++) {
    const swi_block *block = &layout->blocks[i];
    leaves[i] =
        sw_reshape(parameter_of(block, sw_at(pieces, i), effects), swi_shape_of(&block->type));
  }
  return swi_unflatten(layout->types, leaves);
}

/* Jacobians */

/* Whether any element with that role differs from its coordinate. */
static bool is_transformed(const swi_block *block, swi_role role) {
  for (const swi_element *e = block->elements; e < block->elements + block->count; e++)
    if (e->role == role &&
        (block->constraint != &swi_bounds || isfinite(e->lower) || isfinite(e->upper)))
      return true;
  return false;
}

/* `u` is as for swi_constraint.constrain. */
static sw_value log_jacobian_of(const swi_block *block, swi_role role, sw_value u) {
  sw_value terms = block->constraint->log_jacobian(block, u);
  if (block->constraint == &swi_bounds && count_role(block, role) < block->count)
    terms =
        sw_ifelse(swi_per_element(block, SW_BOOL, role == SWI_ELEMENT_RANDOM ? is_random : is_free),
                  terms, 0);
  return sw_sum(terms, SW_ALL, 0);
}

sw_value swi_log_jacobian(const swi_layout *layout, sw_value effects) {
  sw_value sum = swi_zeros(&(swi_type){.dtype = SW_F64});
  for (const swi_block *block = layout->blocks; block < layout->blocks + layout->n_blocks; block++)
    if (is_transformed(block, SWI_ELEMENT_RANDOM))
      sum = sw_add(sum, log_jacobian_of(block, SWI_ELEMENT_RANDOM, spread_effects(block, effects)));
  return sum;
}

sw_value swi_log_jacobian_of_point(const swi_layout *layout, sw_value pieces) {
  sw_value sum = swi_zeros(&(swi_type){.dtype = SW_F64});
  for (int i = 0; i < layout->n_blocks; i++) {
    const swi_block *block = &layout->blocks[i];
    if (!is_transformed(block, SWI_ELEMENT_FREE)) continue;
    sw_value u = spread(block, SWI_ELEMENT_FREE, block->size, sw_at(pieces, i),
                        spread_effects(block, SWI_NOTHING));
    sum = sw_add(sum, log_jacobian_of(block, SWI_ELEMENT_FREE, u));
  }
  return sum;
}
