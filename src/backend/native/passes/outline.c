/* Cuts long blocks into functions, because a compiler's time grows faster than a function's length.
 *
 * The body of a parallel loop is a function too. A value that another function uses gets there in a
 * cell. */
#include "backend/native/passes.h"

enum { LONGEST_FUNCTION = 2000, CALL_WEIGHT = 5 };

/* What an instruction adds to the length of the function that it is in. */
static int64_t weight(const swi_instr *instr) {
  if (swi_is_atomic(instr) || swi_is_function(instr)) return CALL_WEIGHT;
  int64_t total = 1;
  if (instr->body)
    SWI_EACH(inner, instr->body) total += weight(inner);
  if (instr->otherwise)
    SWI_EACH(inner, instr->otherwise) total += weight(inner);
  return total;
}

static void cut(swi_unit *unit, swi_block *block, swi_instr *owner) {
  (void)owner;
  int64_t length = 0;
  SWI_EACH(instr, block) length += weight(instr);
  if (length <= LONGEST_FUNCTION) return;

  swi_instr *part = NULL;
  SWI_TAKE_EACH(instr, block) {
    length += weight(instr);
    if (instr->kind == SWI_INSTR_EXIT) {
      part = NULL;
    } else if (!part || length > LONGEST_FUNCTION) {
      part = swi_begin_instr(unit, SWI_INSTR_PART, 0, NULL);
      swi_end_instr(unit, part);
      length = weight(instr);
    }
    swi_block_append(part ? part->body : block, instr);
  }
}

typedef struct {
  const swi_instr *function; /* that computes the value; NULL for the entry */
  swi_slab *cell;
  const swi_instr *loaded_by; /* the function at whose start `load` is */
  swi_instr *load;
} value_home;

typedef struct {
  swi_unit *unit;
  value_home *homes;   /* by id */
  swi_instr *function; /* under way */
  swi_block *prologue; /* its first loads */
} importer;

static void import_operands(swi_instr *instr, void *context) {
  const importer *m = context;
  for (int k = 0; k < swi_operand_count(instr); k++) {
    swi_instr **place = swi_operand_at(instr, k), *value = *place;
    if (!value || value->kind == SWI_INSTR_CONSTANT) continue;
    value_home *home = &m->homes[value->id];
    if (home->function == m->function) continue;
    if (!home->cell) home->cell = swi_slab_new(m->unit, value->dtype, 1);
    if (!m->function || value->position > m->function->position) { /* from a function called here */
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
  m->homes[instr->id].function = m->function;
  for (int i = 0; i < instr->n_axes; i++)
    m->homes[instr->axes[i]->id].function = instr->parallel ? instr : m->function;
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

static void export_value(swi_unit *unit, const value_home *homes, int n_homes, swi_instr *value) {
  if (value->id < n_homes && homes[value->id].cell)
    swi_make_store(unit, homes[value->id].cell, swi_affine_constant(0), value);
}

static void export_in(swi_unit *unit, const value_home *homes, int n_homes, swi_block *block,
                      const swi_instr *owner) {
  swi_instr *instr = swi_block_take(block), *next;
  unit->here = block;
  if (owner && owner->n_axes > 0) export_value(unit, homes, n_homes, owner->axes[0]);
  for (; instr; instr = next) {
    next = instr->next;
    if (instr->body && !swi_is_atomic(instr)) export_in(unit, homes, n_homes, instr->body, instr);
    if (instr->otherwise) export_in(unit, homes, n_homes, instr->otherwise, instr);
    swi_block_append(block, instr);
    unit->here = block;
    export_value(unit, homes, n_homes, instr);
  }
}

void swi_outline(swi_unit *unit) {
  swi_each_block(unit, cut);
  swi_survey(unit);
  int n_homes = unit->n_instrs;
  importer m = {.unit = unit, .homes = SWI_UNIT_NEW(unit, value_home, n_homes)};
  import_in(&m, &unit->top);
  export_in(unit, m.homes, n_homes, &unit->top, NULL);
}
