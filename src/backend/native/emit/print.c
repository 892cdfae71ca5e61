/* Prints the loop form for people. docs/native.md explains the notation.
 *
 * Names are those of the generated C outside nests, and last from pass to pass, so that two
 * printouts can be compared line by line. */
#include "backend/native/emit/listing.h"

static void print_slab(swi_listing *w, const swi_unit *unit, const swi_slab *slab) {
  swi_line_start(w, "%P: %s[%L]", slab, sw_dtype_name(slab->dtype), slab->count);
  if (slab->home == SWI_SLAB_ARGUMENT && slab->argument < unit->n_inputs)
    swi_line_more(w, " input %d", slab->argument);
  else if (slab->home == SWI_SLAB_ARGUMENT)
    swi_line_more(w, " output %d", slab->argument - unit->n_inputs);
  else if (unit->planned && slab->home != SWI_SLAB_VARIABLE)
    swi_line_more(w, " %s at %L", slab->home == SWI_SLAB_SHARED ? "shared" : "private",
                  (int64_t)slab->offset);
  swi_line_more(w, "\n");
}

static void print_value(swi_listing *w, const swi_instr *value) {
  swi_line_start(w, "%V: %s = ", value, sw_dtype_name(value->dtype));
  if (value->kind == SWI_INSTR_AFFINE) {
    swi_line_more(w, "%A\n", value->at);
  } else if (value->kind == SWI_INSTR_LOAD) {
    swi_line_more(w, "%E\n", value->slab, value->at);
  } else {
    swi_line_more(w, "%s(", value->kind == SWI_INSTR_FMA ? "fma" : swi_prims[value->prim].name);
    for (int k = 0; k < 3 && value->arg[k]; k++)
      swi_line_more(w, k > 0 ? ", %V" : "%V", value->arg[k]);
    swi_line_more(w, ")\n");
  }
}

static void print_store(swi_listing *w, const swi_instr *store) {
  swi_line_start(w, "%E", store->slab, store->at);
  swi_line_more(w, store->arg[0] ? " = %V" : " = ...", store->arg[0]);
  if (store->arg[1]) swi_line_more(w, " if %V", store->arg[1]);
  swi_line_more(w, "  #%d\n", store->id);
}

static void print_heading(swi_listing *w, const swi_instr *instr) {
  static const char *const forms[] = {[SWI_NEST_PLAIN] = "nest",
                                      [SWI_NEST_REDUCE] = "reduce",
                                      [SWI_NEST_PRODUCT] = "product",
                                      [SWI_NEST_GEMM] = "gemm",
                                      [SWI_NEST_MAP] = "map"};
  switch (instr->kind) {
  case SWI_INSTR_NEST: swi_line_start(w, "%s", forms[instr->form]); break;
  case SWI_INSTR_LOOP: swi_line_start(w, instr->parallel ? "parallel loop" : "loop"); break;
  case SWI_INSTR_IF: swi_line_start(w, "if %V", instr->arg[0]); break;
  case SWI_INSTR_KERNEL: swi_line_start(w, "kernel %s", swi_prims[instr->stmt->prim].name); break;
  case SWI_INSTR_SORT: swi_line_start(w, "sort"); break;
  default: swi_line_start(w, "function");
  }
  if (instr->form == SWI_NEST_REDUCE) swi_line_more(w, " %s", swi_prims[instr->prim].name);
  if (instr->resumes) swi_line_more(w, " resuming");
  for (int i = 0; i < instr->n_axes; i++) {
    const swi_instr *axis = instr->axes[i];
    swi_line_more(w, i > 0 ? ", %V" : " %V", axis);
    if (axis == instr->limited) swi_line_more(w, " < %V", instr->arg[0]);
    if (axis->extent != SWI_UNBOUNDED)
      swi_line_more(w, axis == instr->limited ? " <= %L" : " < %L", axis->extent);
  }
  swi_line_more(w, " {  #%d\n", instr->id);
  w->depth++;
}

static void print_block(swi_listing *w, const swi_block *block) {
  SWI_EACH(instr, block) {
    if (swi_gives_value(instr)) {
      print_value(w, instr);
    } else if (instr->kind == SWI_INSTR_STORE) {
      print_store(w, instr);
    } else if (instr->kind == SWI_INSTR_EXIT) {
      swi_line(w, "exit unless %V  #%d", instr->arg[0], instr->id);
    } else {
      print_heading(w, instr);
      print_block(w, instr->body);
      if (instr->otherwise) {
        swi_line(w, "} else {");
        print_block(w, instr->otherwise);
      }
      swi_line(w, "}");
    }
  }
}

void swi_print_unit(swi_unit *unit, swi_text *text) {
  const swi_slab **by_id = SWI_UNIT_NEW(unit, const swi_slab *, unit->n_slabs);
  for (const swi_slab *slab = unit->slabs; slab; slab = slab->next) by_id[slab->id] = slab;
  swi_survey(unit);
  swi_listing w = {.text = *text};
  for (int id = 0; id < unit->n_slabs; id++)
    if (by_id[id]->first) print_slab(&w, unit, by_id[id]);
  print_block(&w, &unit->top);
  *text = w.text;
}
