/* Liveness analysis, and the choices that follow from it and spare the machine instructions.
 *
 *   v1 = c0                    mul_add_f64 c0, c0, x, y
 *   v2 = mul(v1, x)
 *   v3 = add(v2, y)            v2 has one use, so it is paired with that.
 *   c0 = v3                    v1 and v3 share the cell's register (copy coalescing). */
#include "backend/native/interpret/translator.h"

static void count_uses(swi_instr *instr, void *context) {
  const swi_translator *t = context;
  SWI_EACH_OPERAND(operand, instr) swi_usage_of(t, operand)->uses++;
}

static bool is_arithmetic(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_OP && swi_is_float(instr->dtype) &&
         (instr->prim == SWI_ADD || instr->prim == SWI_SUB || instr->prim == SWI_MUL);
}

static bool is_free(const swi_translator *t, const swi_instr *inner, const swi_instr *outer) {
  const swi_usage *usage = swi_usage_of(t, inner);
  return inner->block == outer->block && usage->uses == 1 && !usage->inner;
}

swi_instr *swi_find_inner(const swi_translator *t, const swi_instr *outer) {
  if (outer->kind == SWI_INSTR_FMA) {
    swi_instr *sum = outer->arg[2];
    bool fits = sum->kind == SWI_INSTR_FMA || (is_arithmetic(sum) && sum->prim == SWI_MUL);
    return fits && is_free(t, sum, outer) ? sum : NULL;
  }
  /* The later of the two is the more likely to hold up the next. */
  swi_instr *best = NULL;
  for (int k = 0; k < 2 && is_arithmetic(outer); k++) {
    swi_instr *inner = outer->arg[k];
    if (is_arithmetic(inner) && is_free(t, inner, outer) &&
        (!best || inner->position > best->position))
      best = inner;
  }
  return best;
}

void swi_pair(swi_translator *t, const swi_instr *outer, const swi_instr *inner) {
  swi_usage_of(t, outer)->inner = inner;
  swi_usage_of(t, inner)->is_inner = true;
}

/* The loops around an instruction, from the innermost. */
typedef struct enclosing {
  const swi_instr *loop;
  const struct enclosing *next;
} enclosing;

/* A value that enters a loop is needed at every step, so until that loop's end. */
static void note_operands(const swi_translator *t, const swi_instr *instr, int position,
                          const enclosing *loops) {
  SWI_EACH_OPERAND(operand, (swi_instr *)instr) {
    int until = position;
    for (const enclosing *e = loops; e && e->loop->position > operand->position; e = e->next)
      until = e->loop->end;
    swi_usage *usage = swi_usage_of(t, operand);
    if (until > usage->last_use) usage->last_use = until;
  }
}

static void find_last_uses(swi_translator *t, const swi_block *block, const enclosing *loops,
                           bool in_nest) {
  SWI_EACH(instr, block) {
    const enclosing *inside = instr->kind == SWI_INSTR_LOOP ? &(enclosing){instr, loops} : loops;
    swi_usage_of(t, instr)->last_use = instr->position;
    for (int i = 0; i < instr->n_axes; i++) swi_usage_of(t, instr->axes[i])->last_use = instr->end;
    note_operands(t, instr, instr->position, inside);
    const swi_instr *inner = in_nest ? NULL : swi_find_inner(t, instr);
    if (inner) {
      swi_pair(t, instr, inner);
      note_operands(t, inner, instr->position, loops);
    }
    if (instr->body) find_last_uses(t, instr->body, inside, swi_is_atomic(instr));
    if (instr->otherwise) find_last_uses(t, instr->otherwise, loops, false);
  }
}

/* Coalescing */

typedef struct access {
  const swi_instr *instr;
  struct access *earlier;
} access;

typedef struct {
  swi_translator *t;
  access **standing; /* per cell, its latest store and the loads since */
  int *busy;         /* per cell, the position until which what it holds is needed */
  int last_exit;
} coalescer;

static bool is_cell_access(const swi_instr *instr) {
  return instr->slab && instr->slab->home == SWI_SLAB_VARIABLE;
}

static void find_overwrites(swi_instr *instr, void *context) {
  const coalescer *c = context;
  if (!is_cell_access(instr)) return;
  access **standing = &c->standing[instr->slab->id], *a = SWI_UNIT_NEW(c->t->unit, access, 1);
  for (; instr->kind == SWI_INSTR_STORE && *standing; *standing = (*standing)->earlier)
    swi_usage_of(c->t, (*standing)->instr)->overwritten = instr->position;
  *a = (access){instr, *standing};
  *standing = a;
}

/* Whether the value can be put in the cell as soon as it is computed. */
static bool may_store_early(const coalescer *c, const swi_instr *store) {
  const swi_instr *value = store->arg[0];
  return !store->arg[1] && value->block == store->block && value->kind != SWI_INSTR_AXIS &&
         !is_cell_access(value) && value->position >= c->busy[store->slab->id] &&
         value->position > c->last_exit;
}

static void share_cell(swi_instr *instr, void *context) {
  coalescer *c = context;
  if (instr->kind == SWI_INSTR_EXIT) c->last_exit = instr->position;
  if (!is_cell_access(instr)) return;
  bool loads = instr->kind == SWI_INSTR_LOAD;
  swi_usage *value = swi_usage_of(c->t, loads ? instr : instr->arg[0]);
  int overwritten = swi_usage_of(c->t, instr)->overwritten, until = instr->position;
  if (!value->cell && (loads || may_store_early(c, instr)) &&
      (!overwritten || overwritten > value->last_use)) {
    value->cell = instr->slab;
    until = value->last_use;
  }
  if (until > c->busy[instr->slab->id]) c->busy[instr->slab->id] = until;
}

void swi_find_usage(swi_translator *t) {
  swi_unit *unit = t->unit;
  SWI_EACH(instr, &unit->top) swi_visit(instr, count_uses, t);
  find_last_uses(t, &unit->top, NULL, false);
  if (!swi_has_kind(unit, SWI_KIND(LOOP) | SWI_KIND(IF))) return; /* only those make cells */
  coalescer c = {.t = t,
                 .standing = SWI_UNIT_NEW(unit, access *, unit->n_slabs),
                 .busy = SWI_UNIT_NEW(unit, int, unit->n_slabs)};
  SWI_EACH(instr, &unit->top) swi_visit(instr, find_overwrites, &c);
  SWI_EACH(instr, &unit->top) swi_visit(instr, share_cell, &c);
}
