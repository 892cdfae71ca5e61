/* Function outlining: cuts long blocks into functions, because a compiler's time grows faster than
 * a function's length. The body of a parallel loop is a function too.
 *
 *   v1 = ...; (2,000 more)        function { v1 = ...; c[0] = v1; ... }
 *   v2 = add(v1, 1); ...          function { v3 = c[0]; v2 = add(v3, 1); ... }
 *
 * Functions take no arguments. A value that another function uses is stored in a cell where it is
 * made, and loaded there. An exit stays in its loop's body. Only memory.c may run afterwards, since
 * the other passes do not expect functions, or an axis that is stored. */
#include "backend/native/annotations.h"
#include "backend/native/costs.h"
#include "backend/native/passes.h"

static void cut(swi_block *block, void *context) {
  swi_unit *unit = context;
  unit->here = block;
  int64_t length = 0;
  SWI_EACH(instr, block) length += swi_code_length(instr);
  if (length <= SWI_LONGEST_FUNCTION) return;

  swi_instr *function = NULL;
  SWI_TAKE_EACH(instr, block) {
    length += swi_code_length(instr);
    if (instr->kind == SWI_INSTR_EXIT) {
      function = NULL;
    } else if (!function || length > SWI_LONGEST_FUNCTION) {
      function = swi_begin_instr(unit, SWI_INSTR_FUNCTION, 0, NULL);
      swi_end_instr(unit, function);
      length = swi_code_length(instr);
    }
    swi_block_append(function ? function->body : block, instr);
  }
}

typedef struct {
  const swi_instr *function; /* that computes the value; NULL for the entry */
  swi_slab *cell;
  const swi_instr *loaded_by; /* the function at whose start `load` is */
  swi_instr *load;
} value_home;

typedef SWI_ANNOTATIONS(swi_instr, value_home) value_homes;

typedef struct {
  swi_unit *unit;
  value_homes *homes;
  swi_instr *function; /* under way */
  swi_block *prologue; /* its first loads */
} importer;

static value_home *home_of(const importer *m, const swi_instr *value) {
  return &SWI_ANNOTATION(m->unit, *m->homes, value);
}

static void import_operands(swi_instr *instr, void *context) {
  const importer *m = context;
  for (int k = 0; k < swi_operand_count(instr); k++) {
    swi_instr **place = swi_operand_at(instr, k), *value = *place;
    if (!value || value->kind == SWI_INSTR_CONSTANT) continue;
    value_home *home = home_of(m, value);
    if (home->function == m->function) continue;
    if (!home->cell) home->cell = swi_slab_new(m->unit, value->dtype, 1);
    if (!m->function || value->position > m->function->position) { /* from an inner function */
      *place = swi_make_load(m->unit, home->cell, swi_affine_constant(0));
      continue;
    }
    if (home->loaded_by != m->function) {
      swi_block *here = m->unit->here;
      m->unit->here = m->prologue;
      home->load = swi_make_load(m->unit, home->cell, swi_affine_constant(0));
      home->loaded_by = m->function;
      m->unit->here = here;
    }
    *place = home->load;
  }
}

static void claim(swi_instr *instr, void *context) {
  const importer *m = context;
  home_of(m, instr)->function = m->function;
  for (int i = 0; i < instr->n_axes; i++)
    home_of(m, instr->axes[i])->function = instr->parallel ? instr : m->function;
}

static void prepend(swi_block *block, swi_block *front) {
  swi_block_move(front, block);
  swi_block_move(block, front);
}

static void import_in(importer *m, swi_block *block) {
  SWI_TAKE_EACH(instr, block) {
    m->unit->here = block;
    if (swi_is_atomic(instr)) {
      swi_visit(instr, claim, m);
      swi_visit(instr, import_operands, m);
    } else {
      claim(instr, m);
      import_operands(instr, m);
      swi_block prologue = {0};
      importer inner =
          swi_is_function(instr) ? (importer){m->unit, m->homes, instr, &prologue} : *m;
      if (instr->body) import_in(&inner, instr->body);
      if (instr->otherwise) import_in(&inner, instr->otherwise);
      if (prologue.first) prepend(instr->body, &prologue);
    }
    swi_block_append(block, instr);
  }
}

static void export_value(const importer *m, swi_block *block, swi_instr *value) {
  swi_slab *cell = home_of(m, value)->cell;
  m->unit->here = block;
  if (cell) swi_make_store(m->unit, cell, swi_affine_constant(0), value);
}

static void export_in(const importer *m, swi_block *block, const swi_instr *owner) {
  swi_instr *instr = swi_block_take(block), *next;
  if (owner && owner->n_axes > 0) export_value(m, block, owner->axes[0]);
  for (; instr; instr = next) {
    next = instr->next;
    if (instr->body && !swi_is_atomic(instr)) export_in(m, instr->body, instr);
    if (instr->otherwise) export_in(m, instr->otherwise, instr);
    swi_block_append(block, instr);
    export_value(m, block, instr);
  }
}

void swi_outline(swi_unit *unit) {
  if (!unit->interpreted) swi_each_block(unit, cut, unit);
  swi_survey(unit);
  value_homes homes = {0};
  importer m = {.unit = unit, .homes = &homes};
  import_in(&m, &unit->top);
  export_in(&m, &unit->top, NULL);
  unit->outlined = true;
}
