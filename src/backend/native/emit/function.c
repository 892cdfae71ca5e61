/* Writes the functions of a program: the entry, those of outlining, and one per distinct nest.
 *
 *   nest i2 < 100 {        void swi_nest0(double *restrict p3, double *restrict p4) {
 *     v3: f64 = p0[i2]       for (int64_t i1 = 0; i1 < 100; i1++) { ... }
 *     p1[i2] = v3          }
 *   }                      int swi_run(swi_frame *f) { ... swi_nest0(p0, p1); ... }
 *
 * A nest is a function so that its pointers can be `restrict`, and so that equal nests are compiled
 * once. Text is not in the unit's arena, so nothing may jump while there is some: that is why this
 * file has arrays by id, made beforehand, in place of annotations. */
#include <string.h>

#include "backend/native/costs.h"
#include "backend/native/emit/listing.h"
#include "backend/native/frame.h"
#include "base/error.h"

typedef struct {
  size_t start, length; /* of its text from the parameters on, in the emitter's `code` */
  int number;
} nest_function;

typedef struct {
  swi_unit *unit;
  swi_text code; /* the finished functions */
  swi_map nests;
  nest_function *nest_functions;
  int n_nests;
  swi_nest_names names;
  const swi_block **declared_in; /* per slab, the function that declared it last */
  /* The function under way */
  const swi_block *function;
  swi_listing declarations, body;
} emitter;

static void append_text(swi_text *to, const swi_text *from) {
  if (from->data) swi_write(to, from->data, from->length);
  to->failed |= from->failed;
}

static void declare(swi_instr *instr, void *context) {
  emitter *e = context;
  swi_listing *w = &e->declarations;
  swi_slab *slab = instr->slab;
  if (!slab || e->declared_in[slab->id] == e->function) return;
  e->declared_in[slab->id] = e->function;
  if (slab->home == SWI_SLAB_VARIABLE)
    swi_line(w, "%T %P = 0;", slab->dtype, slab);
  else if (slab->home == SWI_SLAB_ARGUMENT)
    swi_line(w, "%T *%P = f->arrays[%d];", slab->dtype, slab, slab->argument);
  else
    swi_line(w, "%T *%P = (void *)(f->%s + %L);", slab->dtype, slab,
             slab->home == SWI_SLAB_SHARED ? "shared" : "own", (int64_t)slab->offset);
}

/* Names a nest's slabs and values. Those from outside become its parameters, and the arguments of
 * its C call. */
typedef struct {
  const swi_nest_names *names;
  swi_listing *function, *call;
  int n_names, n_parameters;
} naming;

static void clear_names(swi_instr *instr, void *context) {
  const swi_nest_names *names = context;
  if (instr->slab) names->slabs[instr->slab->id] = 0;
  SWI_EACH_OPERAND(operand, instr) names->values[operand->id] = 0;
}

static void give_names(swi_instr *instr, void *context) {
  naming *n = context;
  int *values = n->names->values, *slabs = n->names->slabs;
  for (int i = 0; i < instr->n_axes; i++) values[instr->axes[i]->id] = ++n->n_names;
  if (swi_gives_value(instr)) values[instr->id] = ++n->n_names;
  if (instr->slab && slabs[instr->slab->id] == 0) {
    const char *comma = n->n_parameters++ > 0 ? ", " : "";
    slabs[instr->slab->id] = ++n->n_names;
    swi_line_more(n->function, "%s%T *restrict %P", comma, instr->slab->dtype, instr->slab);
    swi_line_more(n->call, "%s%P", comma, instr->slab);
  }
  SWI_EACH_OPERAND(value, instr) {
    if (value->kind == SWI_INSTR_CONSTANT || values[value->id] != 0) continue;
    const char *comma = n->n_parameters++ > 0 ? ", " : "";
    values[value->id] = ++n->n_names;
    swi_line_more(n->function, "%s%T %V", comma, value->dtype, value);
    swi_line_more(n->call, "%s%V", comma, value);
  }
}

typedef struct {
  const swi_text *code, *text;
} probe;

static bool has_text(const void *function, const void *context) {
  const nest_function *f = function;
  const probe *p = context;
  return f->length == p->text->length &&
         memcmp(p->code->data + f->start, p->text->data, f->length) == 0;
}

/* The number of the function with this text, which is added if it is new. */
static int intern_nest(emitter *e, const swi_text *text) {
  e->code.failed |= text->failed;
  if (e->code.failed) return 0;
  uint64_t hash = swi_mix_bytes(0, text->data, text->length);
  nest_function *f = swi_map_find(&e->nests, hash, has_text, &(probe){&e->code, text});
  if (f) return f->number;
  swi_printf(&e->code, "SWI_FUNCTION void swi_nest%d", e->n_nests);
  f = &e->nest_functions[e->n_nests];
  *f = (nest_function){e->code.length, text->length, e->n_nests++};
  append_text(&e->code, text);
  e->code.failed |= !swi_map_add(&e->nests, hash, f);
  return f->number;
}

static void write_nest_call(emitter *e, swi_instr *nest) {
  swi_listing function = {.depth = 1, .in_nest = &e->names}, call = {0};
  swi_line_more(&function, "(");
  swi_visit(nest, clear_names, &e->names);
  swi_visit(nest, give_names, &(naming){.names = &e->names, .function = &function, .call = &call});
  swi_line_more(&function, ") {\n");
  swi_write_nest(&function, nest);
  swi_line(&function, "}\n");

  swi_line_start(&e->body, "swi_nest%d(", intern_nest(e, &function.text));
  append_text(&e->body.text, &call.text);
  swi_line_more(&e->body, ");\n");
  swi_text_free(&function.text);
  swi_text_free(&call.text);
}

static void write_map(swi_listing *w, const swi_instr *map) {
  const swi_instr *store = map->body->last, *op = store->arg[0];
  const swi_instr *inner = map->axes[map->n_axes - 1];
  for (int i = 0; i < map->n_axes - 1; i++) swi_open_axis(w, map, map->axes[i]);
  swi_term room;
  swi_line(w, "{");
  swi_line(w, "int64_t %V = 0; /* %s */", inner, swi_prims[op->prim].name);
  swi_line_start(w, "f->loops[%d](%A, &%E", (int)(op->prim * SWI_DTYPE_END + op->dtype),
                 swi_axis_end(map, inner, &room), store->slab, store->at);
  for (int k = 0; k < 3; k++) {
    const swi_instr *load = op->arg[k] ? op->arg[k] : op->arg[0];
    swi_line_more(w, ", &%E", load->slab, load->at);
  }
  swi_line_more(w, ");\n");
  swi_close_blocks(w, map->n_axes);
}

static void write_product(swi_listing *w, const swi_instr *nest) {
  const swi_instr *c = nest->body->last, *a = c->arg[0]->arg[0], *b = c->arg[0]->arg[1];
  swi_term room;
  swi_open_axis(w, nest, nest->axes[0]);
  swi_line(w, "int64_t %V = 0, %V = 0, %V = 0;", nest->axes[1], nest->axes[2], nest->axes[3]);
  swi_line(w, "if (f->multiply(f, %d, %A, &%E, &%E, &%E)) return 1;", nest->number,
           nest->limited ? swi_axis_end(nest, nest->limited, &room) : swi_affine_constant(0),
           a->slab, a->at, b->slab, b->at, c->slab, c->at);
  swi_line(w, "}");
}

static void put_arrays(swi_listing *w, const swi_instr *routine) {
  SWI_EACH(access, routine->body) {
    swi_line_more(w, access->next ? "&%E, " : "&%E", access->slab, access->at);
  }
}

static void write_kernel(swi_listing *w, const swi_instr *kernel) {
  swi_line_start(w, "if (f->kernel(f, %d, (void *[]){", kernel->number);
  put_arrays(w, kernel);
  swi_line_more(w, "})) return 1; /* %s */\n", swi_prims[kernel->stmt->prim].name);
}

static void write_block(emitter *e, const swi_block *block);

static void write_loop(emitter *e, const swi_instr *loop) {
  swi_listing *w = &e->body;
  swi_open_axis(w, loop, loop->axes[0]);
  if (!e->unit->standalone) {
    double cost = swi_cost(loop);
    swi_line(w, "if (__builtin_expect((fuel -= %L) < 0, 0)) {", (int64_t)(cost < 1e9 ? cost : 1e9));
    swi_line(w, "if (f->poll(f)) return 1;");
    swi_line(w, "fuel = f->fuel;");
    swi_line(w, "}");
  }
  write_block(e, loop->body);
  swi_line(w, "}");
}

static void write_function_call(emitter *e, const swi_instr *function) {
  bool polls = !e->unit->standalone;
  if (polls) swi_line(&e->body, "f->fuel = fuel;");
  swi_line(&e->body, "if (swi_function%d(f)) return 1;", function->id);
  if (polls) swi_line(&e->body, "fuel = f->fuel;");
}

static void write_instr(emitter *e, swi_instr *instr) {
  swi_listing *w = &e->body;
  if (!instr->body || swi_is_atomic(instr)) swi_visit(instr, declare, e);
  switch (instr->kind) {
  case SWI_INSTR_EXIT: swi_line(w, "if (!%V) break;", instr->arg[0]); break;
  case SWI_INSTR_NEST:
    if (instr->form == SWI_NEST_MAP)
      write_map(w, instr);
    else if (swi_is_product(instr))
      write_product(w, instr);
    else
      write_nest_call(e, instr);
    break;
  case SWI_INSTR_LOOP:
    if (instr->parallel)
      swi_line(w, "if (f->parallel(f, %L, swi_function%d)) return 1;", instr->axes[0]->extent,
               instr->id);
    else
      write_loop(e, instr);
    break;
  case SWI_INSTR_IF:
    swi_line(w, "if (%V) {", instr->arg[0]);
    write_block(e, instr->body);
    swi_line(w, "} else {");
    write_block(e, instr->otherwise);
    swi_line(w, "}");
    break;
  case SWI_INSTR_KERNEL: write_kernel(w, instr); break;
  case SWI_INSTR_SORT:
    swi_line_start(w, "swi_sort_rows(%L, %L, ", instr->axes[0]->extent, instr->axes[1]->extent);
    put_arrays(w, instr);
    swi_line_more(w, ");\n");
    break;
  case SWI_INSTR_FUNCTION: write_function_call(e, instr); break;
  default: swi_write_scalar(w, instr);
  }
}

static void write_block(emitter *e, const swi_block *block) {
  SWI_EACH(instr, block) write_instr(e, instr);
}

static void write_function(emitter *e, const swi_block *block, const swi_instr *owner);

static void write_callees(emitter *e, const swi_block *block) {
  SWI_EACH(instr, block) {
    if (swi_is_function(instr))
      write_function(e, instr->body, instr);
    else if (instr->body)
      write_callees(e, instr->body);
    if (instr->otherwise) write_callees(e, instr->otherwise);
  }
}

/* `owner` is NULL for the entry. */
static void write_function(emitter *e, const swi_block *block, const swi_instr *owner) {
  write_callees(e, block);
  bool polls = !e->unit->standalone;
  e->function = block;
  e->declarations = (swi_listing){0};
  e->body = (swi_listing){.depth = 1};
  swi_listing *head = &e->declarations;
  if (!owner)
    swi_line(head, "%sint " SWI_ENTRY_NAME "(swi_frame *f) {",
             e->unit->standalone ? "static " : "");
  else if (owner->parallel)
    swi_line(head, "static int swi_function%d(swi_frame *f, int64_t %V) {", owner->id,
             owner->axes[0]);
  else
    swi_line(head, "SWI_FUNCTION int swi_function%d(swi_frame *f) {", owner->id);
  swi_line(head, polls ? "int64_t fuel = f->fuel;" : "(void)f;");

  write_block(e, block);
  if (polls) swi_line(&e->body, "f->fuel = fuel;");
  swi_line(&e->body, "return 0;");
  swi_line(&e->body, "}\n");
  append_text(&e->code, &head->text);
  append_text(&e->code, &e->body.text);
  swi_text_free(&head->text);
  swi_text_free(&e->body.text);
}

static void count_nest(swi_instr *instr, void *count) {
  *(int *)count += instr->kind == SWI_INSTR_NEST;
}

static void emit_unit(swi_unit *unit, void *source) {
  assert(unit->outlined && unit->planned);
  int n_nests = 0;
  SWI_EACH(instr, &unit->top) swi_visit(instr, count_nest, &n_nests);
  emitter e = {
      .unit = unit,
      .nest_functions = SWI_UNIT_NEW(unit, nest_function, n_nests),
      .names = {SWI_UNIT_NEW(unit, int, unit->n_instrs), SWI_UNIT_NEW(unit, int, unit->n_slabs)},
      .declared_in = SWI_UNIT_NEW(unit, const swi_block *, unit->n_slabs)};
  write_function(&e, &unit->top, NULL);
  if (!e.code.failed) swi_write_prelude(source, e.code.data, unit->standalone);
  append_text(source, &e.code);
  swi_text_free(&e.code);
  swi_map_free(&e.nests);
}

sw_status swi_emit_c(swi_unit *unit, swi_text *source) {
  SWI_TRY(swi_unit_try(unit, emit_unit, source));
  return source->failed ? swi_failure() : SW_OK;
}
