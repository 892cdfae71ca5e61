/* What the files that write bytecode share. Like a pass, they jump when memory runs out. */
#ifndef SWI_NATIVE_TRANSLATOR_H
#define SWI_NATIVE_TRANSLATOR_H

#include "backend/native/annotations.h"
#include "backend/native/interpret/bytecode.h"

/* What is known of a value. Positions are those of swi_survey(). */
typedef struct {
  int uses;
  int last_use;           /* the position until which its register must keep it */
  int overwritten;        /* for an access to a cell, the position of the next store there */
  const swi_instr *inner; /* the operand that its instruction computes too, as a pair */
  bool is_inner;          /* so it has no instruction or register */
  const swi_slab *cell;   /* whose register it shares */
  int reg;                /* 0 until it has one */
} swi_usage;

/* The bytecode under way. */
typedef struct {
  SWI_VEC(int32_t) words;
  SWI_VEC(swi_preset) presets;
  swi_map known_presets;
  int n_variables;
  struct swi_lease *free;    /* variables that nothing needs */
  struct swi_lease **leases; /* those that are free after each position, from `first` on */
  int first, released;       /* the latest position whose leases have ended */
} swi_draft;

typedef struct {
  swi_unit *unit;
  const swi_machine *machine;
  swi_draft *draft;
  swi_usage *usage; /* by id */
  int *cells;       /* the register of each slab that is a variable, by id */
  int n_loops;      /* that are open */
  int n_strips;     /* the most temporaries that are needed at once, numbered from 0 up */
  int n_reserved;   /* the strips that each hold one value only, numbered from -1 down */
  SWI_ANNOTATIONS(swi_instr, struct swi_step) steps; /* of the nest under way; see plan.h */
  swi_map constant_strips;
  size_t constant_bytes;
} swi_translator;

static inline swi_usage *swi_usage_of(const swi_translator *t, const swi_instr *value) {
  return &t->usage[value->id];
}

static inline int swi_width_of(const swi_instr *instr) { return (int)sw_dtype_size(instr->dtype); }

/* usage.c */

/* Fills t->usage, and pairs operations outside nests. Needs a survey. */
void swi_find_usage(swi_translator *t);
/* The operand that could be computed in one instruction with `outer`, or NULL. */
swi_instr *swi_find_inner(const swi_translator *t, const swi_instr *outer);
void swi_pair(swi_translator *t, const swi_instr *outer, const swi_instr *inner);

/* draft.c */

void swi_put_words(swi_translator *t, int count, const int32_t *words);
#define SWI_PUT(t, ...)                                                                            \
  swi_put_words(t, SWI_COUNT_OF(((int32_t[]){__VA_ARGS__})), (int32_t[]){__VA_ARGS__})
/* The place of the next word. */
static inline int swi_label(const swi_translator *t) { return t->draft->words.count; }
/* Points the jump that ends just before the label `after` at the next word. */
void swi_land_jump(swi_translator *t, int after);

/* These give registers. */
int swi_preset_of(swi_translator *t, int base, swi_register offset);
/* One that starts as 0 and is the caller's alone, which may change it. */
int swi_new_preset(swi_translator *t);
int swi_integer_preset(swi_translator *t, int64_t value);
int swi_pointer_preset(swi_translator *t, const void *pointer);
int swi_loop_preset(swi_translator *t, swi_loop *loop);
/* One that holds the address of another. */
int swi_address_preset(swi_translator *t, int reg);
/* One that holds the address of an element of a slab, which is no variable. */
int swi_element_preset(swi_translator *t, const swi_slab *slab, int64_t element);
/* One that holds the address of a strip. */
int swi_strip_preset(swi_translator *t, int number);
/* A variable that is the caller's up to and including a position. */
int swi_lease(swi_translator *t, int until);
int swi_cell_register(swi_translator *t, const swi_slab *cell);
int swi_register_of(swi_translator *t, const swi_instr *value);

/* Frees the variables that are leased up to a position. */
void swi_end_leases(swi_translator *t, int position);

/* scalars.c */

/* An operation as an instruction, which computes its inner operand too. */
typedef struct {
  swi_opcode opcode; /* SWI_OP_APPLY if it has none of its own */
  swi_loop *loop;    /* that does the same on strips; NULL for a pair with an fma */
  int count;
  const swi_instr *operands[5];
} swi_selection;

swi_selection swi_select_instruction(const swi_translator *t, const swi_instr *op);
/* A value's definition, or a plain store. */
void swi_translate_scalar(swi_translator *t, const swi_instr *instr);
/* The register of `at`, or of that element's address if `instr` is an access. */
int swi_translate_affine(swi_translator *t, const swi_instr *instr, swi_affine at);
void swi_put_strip_op(swi_translator *t, swi_strip_op op);
/* In a build that verifies graphs, checks that all of an operation's addresses are in the slab. */
void swi_put_bounds_check(swi_translator *t, swi_strip_op op, const swi_slab *slab);

/* A loop over an axis of a loop or nest, which advances by `step`. */
typedef struct {
  int axis, step, end; /* registers */
  int start;           /* the label of the body */
} swi_counted_loop;

swi_counted_loop swi_open_loop(swi_translator *t, const swi_instr *owner, const swi_instr *axis,
                               int64_t step);
/* `cost` is that of a step. */
void swi_close_loop(swi_translator *t, swi_counted_loop loop, double cost);

/* strips.c */

/* A plain nest, a reduction or a map. */
void swi_translate_nest(swi_translator *t, swi_instr *nest);

#endif
