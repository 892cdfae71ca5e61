/* Units, blocks and affine forms, and the ways to walk instructions. */
#include "backend/native/form.h"

#include "base/error.h"

sw_status swi_unit_try(swi_unit *unit, void (*work)(swi_unit *, void *), void *context) {
  if (setjmp(unit->escape)) return swi_failure();
  unit->here = &unit->top;
  work(unit, context);
  return SW_OK;
}

void swi_unit_free(swi_unit *unit) {
  swi_map_free(&unit->made);
  swi_arena_free(&unit->arena);
}

_Noreturn void swi_unit_abandon(swi_unit *unit) { longjmp(unit->escape, 1); }

void *swi_unit_alloc(swi_unit *unit, size_t count, size_t size) {
  void *memory = swi_arena_alloc(&unit->arena, count, size);
  if (!memory) swi_unit_abandon(unit);
  return memory;
}

swi_slab *swi_slab_new(swi_unit *unit, sw_dtype dtype, int64_t count) {
  swi_slab *slab = SWI_UNIT_NEW(unit, swi_slab, 1);
  *slab = (swi_slab){.next = unit->slabs, .id = unit->n_slabs++, .dtype = dtype, .count = count};
  unit->slabs = slab;
  return slab;
}

swi_affine swi_affine_of(swi_unit *unit, swi_instr *value) {
  assert(value->dtype == SW_I64);
  if (value->kind == SWI_INSTR_CONSTANT) return swi_affine_constant(value->constant.i64);
  if (value->kind == SWI_INSTR_AFFINE) return value->at;
  swi_term *term = SWI_UNIT_NEW(unit, swi_term, 1);
  *term = (swi_term){value, 1};
  return (swi_affine){.n_terms = 1, .terms = term};
}

swi_affine swi_affine_add(swi_unit *unit, swi_affine a, int64_t factor, swi_affine b) {
  a.constant += factor * b.constant;
  if (factor == 0 || b.n_terms == 0) return a;
  swi_affine sum = {a.constant, 0, SWI_UNIT_NEW(unit, swi_term, a.n_terms + b.n_terms)};
  for (int i = 0; i < a.n_terms; i++) {
    swi_term term = a.terms[i];
    term.factor += factor * swi_stride(b, term.value);
    if (term.factor != 0) sum.terms[sum.n_terms++] = term;
  }
  for (int i = 0; i < b.n_terms; i++)
    if (swi_stride(a, b.terms[i].value) == 0)
      sum.terms[sum.n_terms++] = (swi_term){b.terms[i].value, factor * b.terms[i].factor};
  return sum;
}

swi_affine swi_affine_step(swi_unit *unit, swi_affine a, int64_t factor, swi_instr *value) {
  return swi_affine_add(unit, a, factor, swi_affine_of(unit, value));
}

int64_t swi_stride(swi_affine at, const swi_instr *value) {
  for (int i = 0; i < at.n_terms; i++)
    if (at.terms[i].value == value) return at.terms[i].factor;
  return 0;
}

swi_affine swi_affine_image(swi_unit *unit, swi_affine at) {
  swi_affine image = swi_affine_constant(at.constant);
  for (int i = 0; i < at.n_terms; i++)
    image = swi_affine_step(unit, image, at.terms[i].factor, swi_image_of(at.terms[i].value));
  return image;
}

bool swi_affine_equal(swi_affine a, swi_affine b) {
  if (a.constant != b.constant || a.n_terms != b.n_terms) return false;
  for (int i = 0; i < a.n_terms; i++)
    if (swi_stride(b, a.terms[i].value) != a.terms[i].factor) return false;
  return true;
}

void swi_block_append(swi_block *block, swi_instr *instr) {
  assert(instr->kind != SWI_INSTR_CONSTANT && instr->kind != SWI_INSTR_AXIS);
  instr->block = block;
  instr->next = NULL;
  *(block->last ? &block->last->next : &block->first) = instr;
  block->last = instr;
}

swi_instr *swi_block_take(swi_block *block) {
  swi_instr *first = block->first;
  *block = (swi_block){0};
  return first;
}

void swi_block_move(swi_block *to, swi_block *from) {
  SWI_TAKE_EACH(instr, from) swi_block_append(to, instr);
}

bool swi_is_costly_primitive(swi_prim prim, sw_dtype dtype) {
  return swi_has_trait(prim, SWI_TRAIT_COSTLY) && (swi_is_float(dtype) || prim == SWI_THREEFRY);
}

int swi_first_total_axis(const swi_instr *nest) {
  int first = nest->n_axes;
  while (first > 0 && swi_stride(nest->body->last->at, nest->axes[first - 1]) == 0) first--;
  return first;
}

double swi_domain(const swi_instr *instr) {
  double points = 1;
  for (int i = 0; i < instr->n_axes; i++) points *= (double)instr->axes[i]->extent;
  return points;
}

void swi_visit(swi_instr *instr, swi_instr_visitor *visit, void *context) {
  visit(instr, context);
  if (instr->body)
    SWI_EACH(inner, instr->body) swi_visit(inner, visit, context);
  if (instr->otherwise)
    SWI_EACH(inner, instr->otherwise) swi_visit(inner, visit, context);
}

static void each_block(swi_block *block, void (*rewrite)(swi_block *, void *), void *context) {
  SWI_EACH(instr, block) {
    if (!instr->body || swi_is_atomic(instr)) continue;
    each_block(instr->body, rewrite, context);
    if (instr->otherwise) each_block(instr->otherwise, rewrite, context);
  }
  rewrite(block, context);
}

void swi_each_block(swi_unit *unit, void (*rewrite)(swi_block *, void *), void *context) {
  each_block(&unit->top, rewrite, context);
}

typedef struct {
  swi_unit *unit;
  swi_instr_visitor *replace;
  void *context;
} replacement;

static void replace_in(swi_block *block, void *context) {
  const replacement *r = context;
  r->unit->here = block;
  SWI_TAKE_EACH(instr, block) r->replace(instr, r->context);
  assert(r->unit->here == block);
}

void swi_replace_each(swi_unit *unit, swi_instr_visitor *replace, void *context) {
  swi_each_block(unit, replace_in, &(replacement){unit, replace, context});
}

/* Returns the last position used. Positions start at 1, so that 0 means "never". */
static int survey(swi_block *block, int position, int step) {
  SWI_EACH(instr, block) {
    instr->position = position += step;
    instr->image = NULL;
    for (int i = 0; i < instr->n_axes; i++) {
      swi_instr *axis = instr->axes[i];
      axis->position = position;
      axis->image = NULL;
    }
    swi_slab *slab = instr->slab;
    if (slab) {
      if (!slab->first) slab->first = position;
      slab->last = position;
      if (instr->kind == SWI_INSTR_STORE) slab->last_store = position;
      ++*(instr->kind == SWI_INSTR_STORE ? &slab->n_stores : &slab->n_loads);
    }
    if (instr->body) position = survey(instr->body, position, !swi_is_atomic(instr));
    if (instr->otherwise) position = survey(instr->otherwise, position, 1);
    instr->end = position;
  }
  return position;
}

int swi_survey(swi_unit *unit) {
  for (swi_slab *slab = unit->slabs; slab; slab = slab->next)
    slab->first = slab->last = slab->last_store = slab->n_loads = slab->n_stores = 0;
  return survey(&unit->top, 0, 1) + 1;
}
