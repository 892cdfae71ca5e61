/* Type promotion of searches along short vectors: finds positions as i64 where the elements that it
 * compares are that wide.
 *
 *   reduce pmin i < 10, j < 10 { k[j] = ifelse(ne(x[10 * i + j], m[j]), 10, convert(i)) }
 * becomes
 *   reduce pmin i < 10, j < 10 { t[j] = ifelse(ne(x[10 * i + j], m[j]), 10, i) }
 *   nest j < 10 { k[j] = convert(t[j]) }
 *
 * which_max() ends in such a reduction. A compiler takes as many points at a time as fill a vector
 * of the narrowest type, which is eight for i32. Ten points then need four vectors of doubles where
 * three would do, and each two masks must be packed into one. It assumes a pruned form, in which
 * only the store uses the select. */
#include "backend/native/costs.h"
#include "backend/native/passes.h"

/* The one axis along which a reduction's results lie, or NULL. */
static swi_instr *kept_axis(const swi_instr *nest) {
  const swi_affine at = nest->body->last->at;
  bool single = at.n_terms == 1 && at.terms->value->kind == SWI_INSTR_AXIS &&
                at.terms->value->block == nest->body;
  return single ? at.terms->value : NULL;
}

/* Whether it is a short axis, converted. */
static bool is_position(const swi_instr *value) {
  if (value->kind != SWI_INSTR_OP || value->prim != SWI_CONVERT) return false;
  const swi_affine at = value->arg[0]->at;
  return value->arg[0]->kind == SWI_INSTR_AFFINE && at.constant == 0 && at.n_terms == 1 &&
         at.terms->factor == 1 && at.terms->value->kind == SWI_INSTR_AXIS &&
         at.terms->value->extent <= INT32_MAX;
}

static bool is_narrow_search(const swi_instr *nest) {
  if (nest->form != SWI_NEST_REDUCE || nest->prim != SWI_PMIN || nest->limited || nest->resumes)
    return false;
  const swi_instr *term = nest->body->last->arg[0], *kept = kept_axis(nest);
  SWI_EACH(load, nest->body) {
    if (load->kind == SWI_INSTR_LOAD && sw_dtype_size(load->dtype) < sizeof(int64_t)) return false;
  }
  return kept && kept->extent > SWI_SHORT_AXIS && kept->extent < SWI_SHORT_ROW &&
         term->dtype == SW_I32 && term->kind == SWI_INSTR_OP && term->prim == SWI_IFELSE &&
         is_position(term->arg[2]) && term->arg[1]->kind == SWI_INSTR_CONSTANT;
}

static void widen(swi_unit *unit, swi_instr *nest) {
  swi_instr *kept = kept_axis(nest), *narrow = nest->body->last, *term = narrow->arg[0];
  swi_slab *wide = swi_slab_new(unit, SW_I64, kept->extent);
  unit->here = nest->body;
  SWI_TAKE_EACH(instr, nest->body) {
    if (instr != narrow && instr != term) swi_block_append(nest->body, instr);
  }
  swi_instr *none = swi_make_convert(unit, term->arg[1], SW_I64);
  swi_make_store(unit, wide, swi_affine_of(unit, kept),
                 swi_make_select(unit, term->arg[0], none, term->arg[2]->arg[0]));

  unit->here = nest->block;
  swi_instr *copy = swi_begin_instr(unit, SWI_INSTR_NEST, 1, &kept->extent);
  kept->image = copy->axes[0];
  swi_instr *found = swi_make_load(unit, wide, swi_affine_of(unit, copy->axes[0]));
  swi_make_store(unit, narrow->slab, swi_affine_image(unit, narrow->at),
                 swi_make_convert(unit, found, SW_I32));
  swi_end_instr(unit, copy);
}

static void widen_if_search(swi_instr *instr, void *context) {
  swi_unit *unit = context;
  swi_block_append(unit->here, instr);
  if (is_narrow_search(instr)) widen(unit, instr);
}

void swi_widen_searches(swi_unit *unit) {
  swi_survey(unit);
  swi_replace_each(unit, widen_if_search, unit);
}
