/* Removes copies by giving both of their slabs the same memory.
 *
 * For a copy from a slab that its block made, whatever made that slab may as well write to the
 * destination, provided that the destination's old contents are not needed from then on. That turns
 * "copy, update, copy back" into an update in place. */
#include "backend/native/passes.h"

/* A slab's note. */
typedef struct {
  swi_slab *merged;  /* the slab that stands for it now, or NULL */
  swi_instr *writer; /* in the block under way, the instruction that first touches it */
  int touched;       /* the position of its latest access so far */
} history;

static history *history_of(const swi_slab *slab) { return slab->note; }

static swi_slab *resolve(swi_slab *slab) {
  swi_slab *root = slab;
  while (history_of(root)->merged) root = history_of(root)->merged;
  while (slab != root) {
    swi_slab *next = history_of(slab)->merged;
    history_of(slab)->merged = root;
    slab = next;
  }
  return root;
}

static void rename_slab(swi_instr *instr, void *context) {
  (void)context;
  if (instr->slab) instr->slab = resolve(instr->slab);
}

static bool is_whole_copy(const swi_instr *nest) {
  if (nest->kind != SWI_INSTR_NEST || nest->form != SWI_NEST_PLAIN) return false;
  const swi_instr *load = nest->body->first, *store = nest->body->last;
  return load->next == store && load->kind == SWI_INSTR_LOAD && store->arg[0] == load &&
         !store->arg[1] && swi_affine_equal(load->at, store->at) &&
         load->slab->count == store->slab->count && swi_domain(nest) == (double)store->slab->count;
}

typedef struct {
  const swi_slab *slab;
  bool found;
} search;

static void look_for(swi_instr *instr, void *context) {
  search *s = context;
  s->found |= instr->slab && resolve(instr->slab) == s->slab;
}

static bool touches(swi_instr *instr, const swi_slab *slab) {
  search s = {slab, false};
  swi_visit(instr, look_for, &s);
  return s.found;
}

static bool may_overwrite(swi_instr *instr, const swi_slab *fresh, const swi_slab *old);

static bool may_overwrite_in(swi_block *block, const swi_slab *fresh, const swi_slab *old) {
  bool written = false;
  SWI_EACH(instr, block) {
    if (written ? touches(instr, old) : touches(instr, fresh) && !may_overwrite(instr, fresh, old))
      return false;
    written = written || touches(instr, fresh);
  }
  return true;
}

/* Whether `instr`, which is the first to write `fresh`, still works if that is the memory of `old`.
 */
static bool may_overwrite(swi_instr *instr, const swi_slab *fresh, const swi_slab *old) {
  if (!touches(instr, old)) return true;
  if (instr->kind == SWI_INSTR_IF)
    return may_overwrite_in(instr->body, fresh, old) &&
           may_overwrite_in(instr->otherwise, fresh, old);
  if (instr->kind != SWI_INSTR_NEST || instr->form != SWI_NEST_PLAIN) return false;
  /* Each point must read only the element that it goes on to write. */
  const swi_instr *store = instr->body->last;
  if (resolve(store->slab) != fresh) return false;
  SWI_EACH(access, instr->body) {
    if (!access->slab || access == store) continue;
    const swi_slab *slab = resolve(access->slab);
    if (slab == fresh || (slab == old && !swi_affine_equal(access->at, store->at))) return false;
  }
  return true;
}

static bool may_merge(const swi_instr *copy, const swi_slab *from, const swi_slab *to, int end) {
  swi_instr *writer = history_of(from)->writer;
  if (from->home == SWI_SLAB_ARGUMENT || !writer || writer->block != copy->block) return false;
  /* If it is read later, both must stay as they are for so long. */
  if (from->last > copy->position &&
      (from->last > end || from->last_store > copy->position || to->last_store > copy->position))
    return false;
  return history_of(to)->touched <= writer->end && may_overwrite(writer, from, to);
}

static void merge(swi_slab *from, swi_slab *to) {
  history *old = history_of(from), *kept = history_of(to);
  old->merged = to;
  if (from->first < to->first) {
    to->first = from->first;
    kept->writer = old->writer;
  }
  if (from->last > to->last) to->last = from->last;
  if (old->touched > kept->touched) kept->touched = old->touched;
}

static void note_writer(swi_instr *instr, void *outermost) {
  if (!instr->slab) return;
  const swi_slab *slab = resolve(instr->slab);
  history *h = history_of(slab);
  if (slab->first >= ((swi_instr *)outermost)->position) h->writer = outermost;
  h->touched = instr->position;
}

static void coalesce_block(swi_block *block) {
  int end = block->last ? block->last->end : 0;
  SWI_TAKE_EACH(instr, block) {
    if (is_whole_copy(instr)) {
      swi_slab *from = resolve(instr->body->first->slab), *to = resolve(instr->body->last->slab);
      if (from == to) continue;
      if (may_merge(instr, from, to, end)) {
        merge(from, to);
        continue;
      }
    } else if (instr->body && !swi_is_atomic(instr)) {
      coalesce_block(instr->body);
      if (instr->otherwise) coalesce_block(instr->otherwise);
    }
    swi_visit(instr, note_writer, instr);
    swi_block_append(block, instr);
  }
}

static void begin(swi_unit *unit) {
  swi_survey(unit);
  for (swi_slab *slab = unit->slabs; slab; slab = slab->next)
    slab->note = SWI_UNIT_NEW(unit, history, 1);
}

static void finish(swi_unit *unit) {
  SWI_EACH(instr, &unit->top) swi_visit(instr, rename_slab, NULL);
}

void swi_coalesce(swi_unit *unit) {
  begin(unit);
  coalesce_block(&unit->top);
  finish(unit);
}

void swi_share_donated(swi_unit *unit) {
  int *aliases = unit->aliases;
  if (!aliases) return;
  begin(unit);
  SWI_EACH(instr, &unit->top) swi_visit(instr, note_writer, instr);
  for (int i = 0; i < unit->n_inputs; i++) {
    if (aliases[i] < 0) continue;
    swi_slab *input = unit->arguments[i], *output = unit->arguments[unit->n_inputs + aliases[i]];
    swi_instr *writer = history_of(output)->writer;
    if (writer && input->dtype == output->dtype && input->count == output->count &&
        input->last <= writer->end && may_overwrite(writer, output, input)) {
      history_of(input)->merged = output;
      history_of(output)->writer = NULL; /* it is taken */
    } else {
      aliases[i] = -1;
    }
  }
  finish(unit);
}
