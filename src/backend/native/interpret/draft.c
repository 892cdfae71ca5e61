/* The words and the registers of the bytecode under way.
 *
 * Variables are allocated by linear scan: each is leased up to a position and then used again, so
 * that even a long program keeps them in the nearest cache. Equal presets are one register. */
#include "backend/native/interpret/translator.h"

typedef struct swi_lease {
  int reg;
  struct swi_lease *next;
} lease;

void swi_put_words(swi_translator *t, int count, const int32_t *words) {
  for (int i = 0; i < count; i++)
    if (!SWI_PUSH(&t->draft->words, words[i])) swi_unit_abandon(t->unit);
}

void swi_land_jump(swi_translator *t, int after) {
  t->draft->words.items[after - 1] = swi_label(t) - (after - 1);
}

typedef struct {
  swi_preset preset;
  int reg;
} known_preset;

static bool same_preset(const void *known, const void *wanted) {
  const swi_preset *a = &((const known_preset *)known)->preset, *b = wanted;
  return a->base == b->base && a->offset.address == b->offset.address;
}

int swi_preset_of(swi_translator *t, int base, swi_register offset) {
  swi_draft *draft = t->draft;
  swi_preset preset = {base, offset};
  uint64_t hash = swi_mix(swi_mix(0, (uint64_t)base), offset.address);
  known_preset *known = swi_map_find(&draft->known_presets, hash, same_preset, &preset);
  if (known) return known->reg;
  known = SWI_UNIT_NEW(t->unit, known_preset, 1);
  if (!SWI_PUSH(&draft->presets, preset) || !swi_map_add(&draft->known_presets, hash, known))
    swi_unit_abandon(t->unit);
  *known = (known_preset){preset, -draft->presets.count};
  return known->reg;
}

int swi_new_preset(swi_translator *t) {
  if (!SWI_PUSH(&t->draft->presets, (swi_preset){SWI_FROM_ZERO, {0}})) swi_unit_abandon(t->unit);
  return -t->draft->presets.count;
}

static int offset_preset(swi_translator *t, int base, int64_t offset) {
  return swi_preset_of(t, base, (swi_register){.as_i64 = offset});
}

int swi_integer_preset(swi_translator *t, int64_t value) {
  return offset_preset(t, SWI_FROM_ZERO, value);
}

int swi_pointer_preset(swi_translator *t, const void *pointer) {
  return swi_preset_of(t, SWI_FROM_ZERO, (swi_register){(uintptr_t)pointer});
}

int swi_loop_preset(swi_translator *t, swi_loop *loop) {
  return swi_preset_of(t, SWI_FROM_ZERO, (swi_register){.loop = loop});
}

int swi_address_preset(swi_translator *t, int reg) {
  return offset_preset(t, SWI_FROM_REGISTERS, reg * (int64_t)sizeof(swi_register));
}

int swi_element_preset(swi_translator *t, const swi_slab *slab, int64_t element) {
  assert(slab->home != SWI_SLAB_VARIABLE);
  int64_t offset = element * (int64_t)sw_dtype_size(slab->dtype);
  if (slab->home == SWI_SLAB_ARGUMENT)
    return offset_preset(t, SWI_FROM_ARGUMENT + slab->argument, offset);
  return offset_preset(t, slab->home == SWI_SLAB_SHARED ? SWI_FROM_SHARED : SWI_FROM_OWN,
                       (int64_t)slab->offset + offset);
}

int swi_strip_preset(swi_translator *t, int number) {
  if (number >= t->n_strips) t->n_strips = number + 1;
  return offset_preset(t, SWI_FROM_STRIPS, (int64_t)number * SWI_STRIP_BYTES);
}

int swi_lease(swi_translator *t, int until) {
  swi_draft *draft = t->draft;
  assert(until > draft->released);
  lease *l = draft->free;
  if (l) {
    draft->free = l->next;
  } else {
    l = SWI_UNIT_NEW(t->unit, lease, 1);
    l->reg = ++draft->n_variables;
  }
  l->next = draft->leases[until - draft->first];
  draft->leases[until - draft->first] = l;
  return l->reg;
}

void swi_end_leases(swi_translator *t, int position) {
  swi_draft *draft = t->draft;
  while (draft->released < position)
    for (lease *l = draft->leases[++draft->released - draft->first], *next; l; l = next) {
      next = l->next;
      l->next = draft->free;
      draft->free = l;
    }
}

/* A cell may carry a value round a loop, so its register is one that nothing else has had. */
int swi_cell_register(swi_translator *t, const swi_slab *cell) {
  assert(cell->home == SWI_SLAB_VARIABLE);
  if (!t->cells[cell->id]) t->cells[cell->id] = ++t->draft->n_variables;
  return t->cells[cell->id];
}

int swi_register_of(swi_translator *t, const swi_instr *value) {
  if (value->kind == SWI_INSTR_CONSTANT)
    return swi_preset_of(t, SWI_FROM_ZERO, (swi_register){.as_u64 = value->constant.bits});
  swi_usage *usage = swi_usage_of(t, value);
  if (!usage->reg)
    usage->reg = usage->cell ? swi_cell_register(t, usage->cell) : swi_lease(t, usage->last_use);
  return usage->reg;
}
