/* Translates a unit to bytecode: its control flow, and its calls of the services.
 *
 * A function of outlining needs no call here, and is translated in place. The body of a parallel
 * loop becomes bytecode of its own, with its own registers on each thread. A thread's memory holds
 * the unit's private slabs, then the strips, then the registers of the entry and those of
 * the parallel loop under way. */
#include "backend/kernels/isa.h"
#include "backend/native/costs.h"
#include "backend/native/interpret/interpret.h"
#include "backend/native/interpret/translator.h"
#include "backend/strided.h"

typedef struct finished {
  swi_bytecode bytecode;
  int n_variables;
  struct finished *next;
} finished;

typedef struct {
  swi_translator t;
  swi_draft entry, parallel;
  finished *all; /* the latest first */
  swi_code *code;
} translation;

static void translate_block(translation *x, const swi_block *block);

static void *kept(swi_unit *unit, const void *items, int count, size_t size) {
  void *copy = swi_unit_alloc(unit, (size_t)count, size);
  return count > 0 ? memcpy(copy, items, (size_t)count * size) : copy;
}

static void clear_draft(swi_draft *draft) {
  swi_free(draft->words.items);
  swi_free(draft->presets.items);
  swi_map_free(&draft->known_presets);
  *draft = (swi_draft){0};
}

/* The body has the positions after `first`, up to `last`. */
static swi_bytecode *translate_function(translation *x, swi_draft *draft, const swi_block *body,
                                        int first, int last) {
  swi_translator *t = &x->t;
  swi_draft *caller = t->draft;
  t->draft = draft;
  *draft = (swi_draft){.n_variables = 1,
                       .leases = SWI_UNIT_NEW(t->unit, struct swi_lease *, last - first + 1),
                       .first = first,
                       .released = first};
  translate_block(x, body);
  SWI_PUT(t, SWI_OP_RETURN);

  finished *f = SWI_UNIT_NEW(t->unit, finished, 1);
  f->bytecode.words = kept(t->unit, draft->words.items, draft->words.count, sizeof(int32_t));
  f->bytecode.presets =
      kept(t->unit, draft->presets.items, draft->presets.count, sizeof(swi_preset));
  f->bytecode.n_presets = draft->presets.count;
  f->n_variables = draft->n_variables;
  f->next = x->all;
  x->all = f;
  clear_draft(draft);
  t->draft = caller;
  return &f->bytecode;
}

static void translate_parallel_loop(translation *x, const swi_instr *loop) {
  swi_translator *t = &x->t;
  swi_usage_of(t, loop->axes[0])->reg = 1;
  const swi_bytecode *body =
      translate_function(x, &x->parallel, loop->body, loop->position, loop->end);
  SWI_PUT(t, SWI_OP_PARALLEL, swi_integer_preset(t, loop->axes[0]->extent),
          swi_pointer_preset(t, body));
}

static void translate_instr(translation *x, swi_instr *instr);

typedef struct exit_jump {
  int after;
  struct exit_jump *next;
} exit_jump;

static void translate_loop(translation *x, const swi_instr *loop) {
  swi_translator *t = &x->t;
  swi_counted_loop steps = swi_open_loop(t, loop, loop->axes[0], 1);
  exit_jump *exits = NULL;
  SWI_EACH(instr, loop->body) {
    translate_instr(x, instr);
    if (instr->kind != SWI_INSTR_EXIT) continue;
    exit_jump *jump = SWI_UNIT_NEW(t->unit, exit_jump, 1);
    *jump = (exit_jump){swi_label(t), exits};
    exits = jump;
  }
  swi_close_loop(t, steps, swi_cost(loop));
  for (; exits; exits = exits->next) swi_land_jump(t, exits->after);
}

static void translate_branch(translation *x, const swi_instr *branch) {
  swi_translator *t = &x->t;
  SWI_PUT(t, SWI_OP_JUMP_UNLESS, swi_register_of(t, branch->arg[0]), 0);
  int body = swi_label(t);
  translate_block(x, branch->body);
  SWI_PUT(t, SWI_OP_JUMP, 0);
  int otherwise = swi_label(t);
  swi_land_jump(t, body);
  translate_block(x, branch->otherwise);
  swi_land_jump(t, otherwise);
}

static void translate_product(swi_translator *t, const swi_instr *nest) {
  const swi_instr *c = nest->body->last, *term = c->arg[0], *batch = nest->axes[0];
  bool batched = batch->extent != 1 || batch == nest->limited;
  int zero = swi_integer_preset(t, 0);
  for (int i = batched; i < nest->n_axes; i++) swi_usage_of(t, nest->axes[i])->reg = zero;
  swi_counted_loop loop = batched ? swi_open_loop(t, nest, batch, 1) : (swi_counted_loop){0};
  const swi_instr *const accesses[] = {term->arg[0], term->arg[1], c};
  int at[3];
  for (int k = 0; k < 3; k++) at[k] = swi_translate_affine(t, accesses[k], accesses[k]->at);
  SWI_PUT(t, SWI_OP_MULTIPLY, swi_integer_preset(t, nest->number),
          nest->limited ? swi_register_of(t, nest->arg[0]) : zero, at[0], at[1], at[2]);
  if (batched) swi_close_loop(t, loop, 1);
}

/* The list of addresses is written to the temporary strips, which are free between nests. */
static void translate_kernel(swi_translator *t, const swi_instr *kernel) {
  int64_t count = 0;
  int step = swi_integer_preset(t, sizeof(void *));
  SWI_EACH(access, kernel->body) {
    int address = swi_translate_affine(t, access, access->at);
    swi_strip_preset(t, (int)(count * (int64_t)sizeof(void *) / SWI_STRIP_BYTES));
    SWI_PUT(t, SWI_OP_STORE_u64, address, swi_strip_preset(t, 0), swi_integer_preset(t, count),
            step);
    count++;
  }
  SWI_PUT(t, SWI_OP_KERNEL, swi_integer_preset(t, kernel->number), swi_strip_preset(t, 0));
}

static void translate_sort(swi_translator *t, const swi_instr *sort) {
  int32_t words[6] = {SWI_OP_SORT, swi_integer_preset(t, sort->axes[0]->extent),
                      swi_integer_preset(t, sort->axes[1]->extent)};
  int count = 3;
  SWI_EACH(access, sort->body) words[count++] = swi_translate_affine(t, access, access->at);
  swi_put_words(t, count, words);
}

static void translate_instr(translation *x, swi_instr *instr) {
  swi_translator *t = &x->t;
  switch (instr->kind) {
  case SWI_INSTR_EXIT: SWI_PUT(t, SWI_OP_JUMP_UNLESS, swi_register_of(t, instr->arg[0]), 0); break;
  case SWI_INSTR_NEST:
    if (swi_is_product(instr))
      translate_product(t, instr);
    else
      swi_translate_nest(t, instr);
    break;
  case SWI_INSTR_LOOP:
    (instr->parallel ? translate_parallel_loop : translate_loop)(x, instr);
    break;
  case SWI_INSTR_IF: translate_branch(x, instr); break;
  case SWI_INSTR_FUNCTION: translate_block(x, instr->body); break;
  case SWI_INSTR_KERNEL: translate_kernel(t, instr); break;
  case SWI_INSTR_SORT: translate_sort(t, instr); break;
  default: swi_translate_scalar(t, instr);
  }
  swi_end_leases(t, instr->end);
}

static void translate_block(translation *x, const swi_block *block) {
  SWI_EACH(instr, block) translate_instr(x, instr);
}

/* Puts a function's registers at `start`, and returns their end. */
static size_t place_registers(finished *f, size_t strips, size_t start) {
  f->bytecode.strips = strips;
  f->bytecode.registers = start + (size_t)f->bytecode.n_presets * sizeof(swi_register);
  size_t end = f->bytecode.registers + (size_t)(1 + f->n_variables) * sizeof(swi_register);
  return (end + SWI_ALIGNMENT - 1) / SWI_ALIGNMENT * SWI_ALIGNMENT;
}

static void translate_unit(swi_unit *unit, void *context) {
  assert(unit->planned);
  translation *x = context;
  swi_translator *t = &x->t;
  int n_positions = swi_survey(unit);
  t->usage = SWI_UNIT_NEW(unit, swi_usage, unit->n_instrs);
  t->cells = SWI_UNIT_NEW(unit, int, unit->n_slabs);
  swi_find_usage(t);
  const swi_bytecode *entry = translate_function(x, &x->entry, &unit->top, 0, n_positions);

  size_t strips = unit->private_bytes + (size_t)t->n_reserved * SWI_STRIP_BYTES;
  size_t after_entry =
      place_registers(x->all, strips, strips + (size_t)t->n_strips * SWI_STRIP_BYTES);
  *x->code = (swi_code){unit, t->machine->entry, entry, after_entry};
  for (finished *f = x->all->next; f; f = f->next) {
    size_t end = place_registers(f, strips, after_entry);
    if (end > x->code->private_bytes) x->code->private_bytes = end;
  }
}

static const swi_machine *best_machine(void) {
#if SWI_HAS_AVX
  if (swi_best_isa() == SWI_AVX512) return &swi_avx512_machine;
  if (swi_best_isa() == SWI_AVX2) return &swi_avx2_machine;
#endif
  return &swi_baseline_machine;
}

sw_status swi_translate_unit(swi_unit *unit, swi_code *code) {
  translation x = {.t = {.unit = unit, .machine = best_machine()}, .code = code};
  sw_status status = swi_unit_try(unit, translate_unit, &x);
  clear_draft(&x.entry);
  clear_draft(&x.parallel);
  swi_map_free(&x.t.constant_strips);
  return status;
}
