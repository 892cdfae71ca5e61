/* Plans the strips of a nest: their axes and size, and which values need a temporary.
 *
 * On a strip, one instruction runs at all points before the next runs at any. That gives the same
 * as point after point unless a point reads or writes what another writes. One such dependence is
 * common enough to have an operation of its own, the update in a running sum or a scatter:
 *
 *   v1 = p0[v0]; v3 = add(v1, v2); p0[v0] = v3      becomes      v3 = accumulate(p0[v0], v2) */
#include "backend/native/interpret/plan.h"

#include "backend/native/dependence.h"
#include "backend/strided.h"

enum {
  SHORT_BODY = 6,   /* a longer one has strips of half the length, so that they stay in the cache */
  SHORT_ROW = 64,   /* up to here, several rows make a strip */
  FEWEST_POINTS = 4 /* that repay the cost of starting each operation */
};

/* The operation whose result `store` puts back where its operand `load` came from, or NULL. */
static const swi_instr *update_of(const swi_strip_plan *plan, const swi_instr *store,
                                  const swi_instr *load) {
  const swi_instr *op = store->arg[0], *guard = store->arg[1];
  bool fits = load->kind == SWI_INSTR_LOAD && swi_usage_of(plan->t, load)->uses == 1 &&
              swi_alias_of(load, store->slab, store->at) == SWI_MUST_ALIAS &&
              op->kind == SWI_INSTR_OP && swi_combiner(op->prim) >= 0 &&
              (op->arg[0] == load || op->arg[1] == load) && !swi_step_of(plan, op)->update &&
              (!guard || swi_step_of(plan, guard)->place < swi_step_of(plan, op)->place);
  return fits ? op : NULL;
}

/* Whether the axes from `first` on may be within a strip. Marks the updates that this needs. */
static bool may_start_at(swi_strip_plan *plan, int first) {
  const swi_instr *nest = plan->nest;
  SWI_FORGET(plan->t->steps);
  plan->length = 0;
  plan->n_outer = first;
  SWI_EACH(instr, nest->body) swi_step_of(plan, instr)->place = ++plan->length;
  SWI_EACH(store, nest->body) {
    if (store->kind != SWI_INSTR_STORE) continue;
    SWI_EACH(other, nest->body) {
      if (other == store || swi_accesses_stay_apart(nest, first, store, other)) continue;
      const swi_instr *op = update_of(plan, store, other);
      if (!op) return false;
      swi_step_of(plan, op)->update = store;
      swi_step_of(plan, store)->absorbed = swi_step_of(plan, other)->absorbed = true;
    }
  }
  return true;
}

static bool choose_axes(swi_strip_plan *plan) {
  const swi_instr *nest = plan->nest;
  int n = nest->n_axes;
  const swi_instr *column = plan->column = n > 0 ? nest->axes[n - 1] : NULL;
  if (n > 1 && column->extent <= SHORT_ROW && column != nest->limited && may_start_at(plan, n - 2))
    plan->row = nest->axes[n - 2];
  else if (!may_start_at(plan, n > 0 ? n - 1 : 0))
    return false;

  int64_t most = plan->length > SHORT_BODY ? SWI_LONGEST_STRIP / 2 : SWI_LONGEST_STRIP;
  plan->columns = column ? column->extent : 1;
  plan->rows = plan->row ? swi_smaller(plan->row->extent, most / plan->columns) : 1;
  if (plan->columns > most) {
    int64_t even = swi_divide_up(plan->columns, swi_divide_up(plan->columns, most));
    /* So that each strip starts with a sum's first lane. */
    plan->columns = swi_divide_up(even, SWI_MOST_LANES) * SWI_MOST_LANES;
  }
  const swi_instr *cut = plan->row ? plan->row : column;
  plan->loops = cut && (cut == nest->limited || cut->extent > (plan->row ? plan->rows : most));
  return swi_is_reduction(nest) || plan->rows * plan->columns >= FEWEST_POINTS;
}

static void note_uses(const swi_strip_plan *plan, const swi_instr *user, int place) {
  SWI_EACH_OPERAND(operand, (swi_instr *)user) swi_step_of(plan, operand)->last_use = place;
}

static void find_depths(const swi_strip_plan *plan) {
  const swi_instr *nest = plan->nest;
  for (int i = 0; i < nest->n_axes; i++)
    swi_step_of(plan, nest->axes[i])->depth = i < plan->n_outer ? i + 1 : SWI_VARIES;
  SWI_EACH(instr, nest->body) {
    swi_step *step = swi_step_of(plan, instr);
    if (instr->kind == SWI_INSTR_STORE || step->absorbed) step->depth = SWI_VARIES;
    SWI_EACH_OPERAND(operand, instr) {
      step->depth = (int)swi_larger(step->depth, swi_step_of(plan, operand)->depth);
    }
    step->last_use = step->place;
    note_uses(plan, instr, step->place);

    const swi_instr *inner = instr->kind == SWI_INSTR_OP ? swi_find_inner(plan->t, instr) : NULL;
    swi_step *before = inner ? swi_step_of(plan, inner) : NULL;
    if (!inner || before->depth != SWI_VARIES || before->update || step->update) continue;
    swi_pair(plan->t, instr, inner);
    before->absorbed = true;
    note_uses(plan, inner, step->place);
  }
}

/* Whether an access touches a strip's points in their order, with no gap. */
static bool is_dense(const swi_strip_plan *plan, const swi_instr *access) {
  for (int i = 0; i < access->at.n_terms; i++) {
    const swi_instr *value = access->at.terms[i].value;
    if (value->kind != SWI_INSTR_AXIS && swi_step_of(plan, value)->depth == SWI_VARIES)
      return false;
  }
  return swi_stride(access->at, plan->column) == 1 &&
         (!plan->row || swi_stride(access->at, plan->row) == plan->columns);
}

/* Whether what an access has read or written stays there while `value` is needed. */
static bool lasts(const swi_strip_plan *plan, const swi_instr *access, const swi_instr *value) {
  int last_use = swi_step_of(plan, value)->last_use;
  for (const swi_instr *later = access->next; later && swi_step_of(plan, later)->place < last_use;
       later = later->next)
    if (later->kind == SWI_INSTR_STORE && later->slab == access->slab) return false;
  return true;
}

static void place_values(const swi_strip_plan *plan) {
  swi_step **by_place = SWI_UNIT_NEW(plan->t->unit, swi_step *, plan->length + 1);
  SWI_EACH(instr, plan->nest->body)
    by_place[swi_step_of(plan, instr)->place] = swi_step_of(plan, instr);
  SWI_EACH(value, plan->nest->body) {
    swi_step *step = swi_step_of(plan, value);
    if (step->depth != SWI_VARIES || step->absorbed || !swi_gives_value(value)) continue;
    step->next_dead = by_place[step->last_use]->dead;
    by_place[step->last_use]->dead = step;
    step->in_place = value->slab && is_dense(plan, value) && lasts(plan, value, value);

    const swi_instr *store = value->next;
    if (step->in_place || !store || store->kind != SWI_INSTR_STORE || store->arg[0] != value ||
        store->arg[1] || swi_is_reduction(plan->nest) || swi_step_of(plan, store)->absorbed ||
        !is_dense(plan, store) || !lasts(plan, store, value))
      continue;
    step->store = store;
    swi_step_of(plan, store)->absorbed = true;
  }
}

bool swi_plan_strips(swi_strip_plan *plan) {
  if (!choose_axes(plan)) return false;
  find_depths(plan);
  place_values(plan);
  return true;
}
