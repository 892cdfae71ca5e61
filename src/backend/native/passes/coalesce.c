/* Copy coalescing: removes a copy by making its two slabs one, which turns "copy, update, copy
 * back" into an update in place.
 *
 *   nest i { t[i] = x[i] }
 *   t[k] = v                      becomes     x[k] = v
 *   nest i { x[i] = t[i] }
 *
 * Whatever made the source of a copy may as well write to the destination, if the destination's old
 * contents are not needed from then on. That takes one sweep. A copy that it leaves in a loop would
 * make the loop quadratic, so those get Chaitin's test too: two slabs can be one unless either is
 * written while the other is live. Donation is coalescing between an input and an output.
 *
 * It assumes copies as lowering makes them: one nest over a whole slab, at equal addresses. Merged
 * slabs form a union-find forest, and accesses are renamed to its roots. */
#include "backend/native/dependence.h"
#include "backend/native/passes.h"

typedef struct {
  swi_slab *merged;  /* the slab that stands for it, or NULL */
  swi_instr *writer; /* in the block under way, the instruction that first touches it */
  int touched;       /* the position of its latest access so far */
} history;

typedef struct {
  swi_unit *unit;
  SWI_ANNOTATIONS(swi_slab, history) histories;
  SWI_ANNOTATIONS(swi_instr, swi_instr *) previous; /* in its block */
  swi_region asked;
  swi_instr *outermost; /* the instruction of the block under way that is being noted */
} coalescer;

static history *history_of(coalescer *c, const swi_slab *slab) {
  return &SWI_ANNOTATION(c->unit, c->histories, slab);
}

static swi_slab *resolve(coalescer *c, swi_slab *slab) {
  swi_slab *root = slab;
  while (history_of(c, root)->merged) root = history_of(c, root)->merged;
  while (slab != root) {
    swi_slab *next = history_of(c, slab)->merged;
    history_of(c, slab)->merged = root;
    slab = next;
  }
  return root;
}

static void rename_slab(swi_instr *instr, void *c) {
  if (instr->slab) instr->slab = resolve(c, instr->slab);
}

static bool is_whole_copy(const swi_instr *nest) {
  if (nest->kind != SWI_INSTR_NEST || nest->form != SWI_NEST_PLAIN) return false;
  const swi_instr *load = nest->body->first, *store = nest->body->last;
  return load->next == store && load->kind == SWI_INSTR_LOAD && store->arg[0] == load &&
         !store->arg[1] && swi_affine_equal(load->at, store->at) &&
         load->slab->count == store->slab->count && swi_domain(nest) == (double)store->slab->count;
}

static bool touches(coalescer *c, swi_instr *instr, const swi_slab *slab) {
  swi_visit(instr, rename_slab, c);
  swi_region_clear(&c->asked);
  swi_region_add(&c->asked, instr);
  swi_accesses accesses = swi_accesses_to(&c->asked, slab);
  return accesses.loads + accesses.stores > 0;
}

static bool may_overwrite(coalescer *c, swi_instr *instr, const swi_slab *fresh,
                          const swi_slab *old);

static bool may_overwrite_in(coalescer *c, swi_block *block, const swi_slab *fresh,
                             const swi_slab *old) {
  bool written = false;
  SWI_EACH(instr, block) {
    if (!written && !touches(c, instr, fresh)) continue;
    if (written ? touches(c, instr, old) : !may_overwrite(c, instr, fresh, old)) return false;
    written = true;
  }
  return true;
}

/* Whether `instr`, the first to write `fresh`, still works if that is the memory of `old`. */
static bool may_overwrite(coalescer *c, swi_instr *instr, const swi_slab *fresh,
                          const swi_slab *old) {
  if (!touches(c, instr, old)) return true;
  if (instr->kind == SWI_INSTR_IF)
    return may_overwrite_in(c, instr->body, fresh, old) &&
           may_overwrite_in(c, instr->otherwise, fresh, old);
  if (instr->kind != SWI_INSTR_NEST || instr->form != SWI_NEST_PLAIN) return false;
  /* Each point must read only the element that it goes on to write. */
  const swi_instr *store = instr->body->last;
  if (store->slab != fresh) return false;
  SWI_EACH(access, instr->body) {
    if (access != store && access->slab == fresh) return false;
    if (access->slab == old && swi_alias_of(access, old, store->at) != SWI_MUST_ALIAS) return false;
  }
  return true;
}

static bool may_merge(coalescer *c, const swi_instr *copy, const swi_slab *from, const swi_slab *to,
                      int end) {
  swi_instr *writer = history_of(c, from)->writer;
  if (from->home == SWI_SLAB_ARGUMENT || !writer || writer->block != copy->block) return false;
  /* If it is read later, both must stay as they are for so long. */
  if (from->last > copy->position &&
      (from->last > end || from->last_store > copy->position || to->last_store > copy->position))
    return false;
  return history_of(c, to)->touched <= writer->end && may_overwrite(c, writer, from, to);
}

static void merge(coalescer *c, swi_slab *from, swi_slab *to) {
  assert(from->dtype == to->dtype && from->count == to->count);
  history *old = history_of(c, from), *kept = history_of(c, to);
  old->merged = to;
  if (from->first < to->first) {
    to->first = from->first;
    kept->writer = old->writer;
  }
  if (from->last > to->last) to->last = from->last;
  if (old->touched > kept->touched) kept->touched = old->touched;
}

static void note_writer(swi_instr *instr, void *context) {
  coalescer *c = context;
  if (!instr->slab) return;
  const swi_slab *slab = resolve(c, instr->slab);
  history *h = history_of(c, slab);
  if (slab->first >= c->outermost->position) h->writer = c->outermost;
  h->touched = instr->position;
}

static void note_writers(coalescer *c, swi_instr *instr) {
  c->outermost = instr;
  swi_visit(instr, note_writer, c);
}

static void coalesce_block(coalescer *c, swi_block *block) {
  int end = block->last ? block->last->end : 0;
  SWI_TAKE_EACH(instr, block) {
    if (is_whole_copy(instr)) {
      swi_slab *from = resolve(c, instr->body->first->slab);
      swi_slab *to = resolve(c, instr->body->last->slab);
      if (from == to) continue;
      if (may_merge(c, instr, from, to, end)) {
        merge(c, from, to);
        continue;
      }
    } else if (instr->body && !swi_is_atomic(instr)) {
      coalesce_block(c, instr->body);
      if (instr->otherwise) coalesce_block(c, instr->otherwise);
    }
    note_writers(c, instr);
    swi_block_append(block, instr);
  }
}

/* Interference */

/* Two slabs, and the place that a backward walk has come to. Sets of them have a bit for each. */
typedef struct {
  coalescer *c;
  swi_slab *slabs[2];
  unsigned loaded, stored; /* by the instruction that was last looked into */
  bool interferes;
} pair;

enum { FIRST = 1, SECOND = 2, BOTH = 3 };

static unsigned set_of(const pair *p, swi_slab *slab) {
  slab = resolve(p->c, slab);
  return slab == p->slabs[0] ? FIRST : slab == p->slabs[1] ? SECOND : 0;
}

static unsigned outliving_steps(const pair *p, const swi_instr *loop) {
  return (swi_is_local(p->slabs[0], loop) ? 0 : FIRST) |
         (swi_is_local(p->slabs[1], loop) ? 0 : SECOND);
}

static void note_access(swi_instr *instr, void *context) {
  pair *p = context;
  if (instr->slab)
    *(instr->kind == SWI_INSTR_LOAD ? &p->loaded : &p->stored) |= set_of(p, instr->slab);
}

static void look_into(pair *p, swi_instr *instr) {
  p->loaded = p->stored = 0;
  swi_visit(instr, note_access, p);
}

static unsigned live_before_block(pair *p, const swi_block *block, unsigned live, unsigned at_exit);

/* The slabs that are live before an instruction, given those after it and after its loop. */
static unsigned live_before(pair *p, swi_instr *instr, unsigned live, unsigned at_exit) {
  if (instr->kind == SWI_INSTR_EXIT) return live | at_exit;
  if (instr->kind == SWI_INSTR_IF)
    return live_before_block(p, instr->body, live, 0) |
           live_before_block(p, instr->otherwise, live, 0);
  look_into(p, instr);
  if (instr->kind == SWI_INSTR_LOOP) {
    if (!p->loaded && !p->stored) return live;
    unsigned between_steps = live | (p->loaded & outliving_steps(p, instr));
    return live | live_before_block(p, instr->body, between_steps, live);
  }
  bool copies = is_whole_copy(instr);
  unsigned others = (p->stored & FIRST ? SECOND : 0) | (p->stored & SECOND ? FIRST : 0);
  if (!copies || !p->loaded) p->interferes |= (others & (live | p->loaded | p->stored)) != 0;
  return (copies ? live & ~p->stored : live) | p->loaded;
}

static unsigned live_before_block(pair *p, const swi_block *block, unsigned live,
                                  unsigned at_exit) {
  for (swi_instr *instr = block->last; instr && !p->interferes;
       instr = SWI_ANNOTATION(p->c->unit, p->c->previous, instr))
    live = live_before(p, instr, live, at_exit);
  return live;
}

/* The loops around a block, from the innermost out. */
typedef struct enclosure {
  const swi_instr *loop;
  const struct enclosure *outer;
} enclosure;

/* It is enough to walk one step of a loop outside which one of the slabs does not exist. */
static void merge_unless_interfering(coalescer *c, const swi_instr *copy, const enclosure *around) {
  pair p = {c, .slabs = {resolve(c, copy->body->first->slab), resolve(c, copy->body->last->slab)}};
  while (around && outliving_steps(&p, around->loop) == BOTH) around = around->outer;
  if (!around || p.slabs[0] == p.slabs[1]) return;
  unsigned lasting = outliving_steps(&p, around->loop);
  swi_slab *kept = p.slabs[lasting == SECOND], *merged = p.slabs[lasting != SECOND];
  if (kept->home == SWI_SLAB_ARGUMENT && kept->argument < c->unit->n_inputs) return;
  (void)live_before_block(&p, around->loop->body, lasting, lasting);
  if (!p.interferes) merge(c, merged, kept);
}

static void coalesce_in_loops(coalescer *c, const swi_block *block, const enclosure *around) {
  SWI_EACH(instr, block) {
    if (is_whole_copy(instr)) merge_unless_interfering(c, instr, around);
    if (!instr->body || swi_is_atomic(instr)) continue;
    coalesce_in_loops(c, instr->body,
                      instr->kind == SWI_INSTR_LOOP ? &(enclosure){instr, around} : around);
    if (instr->otherwise) coalesce_in_loops(c, instr->otherwise, around);
  }
}

static void link_backwards(swi_block *block, void *context) {
  coalescer *c = context;
  SWI_EACH(instr, block) {
    if (instr->next) SWI_ANNOTATION(c->unit, c->previous, instr->next) = instr;
  }
}

static void rename_or_drop(swi_instr *instr, void *context) {
  coalescer *c = context;
  if (swi_is_atomic(instr) || !instr->body) swi_visit(instr, rename_slab, c);
  if (!is_whole_copy(instr) || instr->body->first->slab != instr->body->last->slab)
    swi_block_append(c->unit->here, instr);
}

void swi_coalesce(swi_unit *unit) {
  coalescer c = {.unit = unit, .asked = {.unit = unit}};
  swi_survey(unit);
  coalesce_block(&c, &unit->top);
  swi_each_block(unit, link_backwards, &c);
  coalesce_in_loops(&c, &unit->top, NULL);
  swi_replace_each(unit, rename_or_drop, &c);
}

void swi_share_donated(swi_unit *unit) {
  int *aliases = unit->aliases;
  if (!aliases) return;
  coalescer c = {.unit = unit, .asked = {.unit = unit}};
  swi_survey(unit);
  SWI_EACH(instr, &unit->top) note_writers(&c, instr);
  for (int i = 0; i < unit->n_inputs; i++) {
    if (aliases[i] < 0) continue;
    swi_slab *input = unit->arguments[i], *output = unit->arguments[unit->n_inputs + aliases[i]];
    swi_instr *writer = history_of(&c, output)->writer;
    if (writer && input->dtype == output->dtype && input->count == output->count &&
        input->last <= writer->end && may_overwrite(&c, writer, output, input)) {
      history_of(&c, input)->merged = output;
      history_of(&c, output)->writer = NULL; /* it is taken */
    } else {
      aliases[i] = -1;
    }
  }
  SWI_EACH(instr, &unit->top) swi_visit(instr, rename_slab, &c);
}
