/* The loop form: a program as scalar instructions, loads and stores, inside loops and branches.
 *
 * An instruction that gives a value is defined once, and is visible after it in its block and in
 * the blocks nested there. All that changes lives in slabs, which are flat arrays. A slab of one
 * element is a cell; loops carry scalars in cells, and the emitter makes C variables of them.
 *
 * Everything belongs to one unit and is freed with it. The functions here cannot fail: when memory
 * runs out they jump to the unit's `escape`, which swi_unit_try() sets. */
#ifndef SWI_NATIVE_FORM_H
#define SWI_NATIVE_FORM_H

#include <setjmp.h>

#include "ir/graph.h"

typedef struct swi_instr swi_instr;

typedef struct {
  swi_instr *first, *last;
} swi_block;

/* A constant plus multiples of i64 values. No value is there twice. */
typedef struct {
  swi_instr *value;
  int64_t factor;
} swi_term;

typedef struct {
  int64_t constant;
  int n_terms;
  swi_term *terms;
} swi_affine;

typedef enum {
  SWI_SLAB_SHARED,   /* at `offset` in the work memory */
  SWI_SLAB_PRIVATE,  /* at `offset` in each thread's part of it */
  SWI_SLAB_VARIABLE, /* a cell that is a C variable */
  SWI_SLAB_ARGUMENT  /* the input or output numbered `argument` */
} swi_slab_home;

typedef struct swi_slab {
  struct swi_slab *next; /* in the unit */
  int id;
  sw_dtype dtype;
  int64_t count;
  swi_slab_home home;
  int argument;
  size_t offset;
  int version; /* stores made so far, so that loads are shared only between two stores */
  /* From swi_survey(): the positions of the first and last access and the last store. */
  int first, last, last_store;
  int n_loads, n_stores;
  /* For the pass under way; swi_survey() clears them. */
  int mark;
  void *note;
} swi_slab;

typedef enum {
  /* These give a value. */
  SWI_INSTR_CONSTANT, /* `constant`; in no block */
  SWI_INSTR_AXIS,     /* of a loop or nest, in [0, extent); used only in affine forms */
  SWI_INSTR_AFFINE,   /* the value of `at` */
  SWI_INSTR_OP,       /* the elementwise primitive `prim` on `arg` */
  SWI_INSTR_FMA,      /* arg[0] * arg[1] + arg[2], rounded once where the CPU can */
  SWI_INSTR_LOAD,     /* slab[at] */
  /* These do not. */
  SWI_INSTR_STORE, /* slab[at] = arg[0], if arg[1] is true or absent */
  SWI_INSTR_EXIT,  /* leaves the loop whose body it is in, unless arg[0] */
  /* These have a body. */
  SWI_INSTR_NEST, /* runs scalar instructions at each point of `axes`; see swi_nest_form */
  SWI_INSTR_LOOP, /* runs any instructions, step after step */
  SWI_INSTR_IF,   /* `body` if arg[0], else `otherwise` */
  SWI_INSTR_CALL, /* the kernel of `stmt`; the body's loads and stores stand for whole arrays */
  SWI_INSTR_SORT, /* like a call: sorts axes[0] rows of axes[1] keys; see emit/prelude.c */
  SWI_INSTR_PART  /* a function of its own */
} swi_instr_kind;

typedef enum {
  /* The axes may be nested in any order, but each one ascends. */
  SWI_NEST_PLAIN,
  /* One store, which combines with `prim` along the axes that its address lacks, in any order. */
  SWI_NEST_REDUCE,
  /* A sum of products of two loads, over at most one axis. */
  SWI_NEST_PRODUCT,
  /* The same, large enough for BLAS. Its axes stay batch, row, column and inner. */
  SWI_NEST_GEMM,
  /* One costly primitive, from loads to a store, all contiguous along the last axis. */
  SWI_NEST_MAP
} swi_nest_form;

#define SWI_UNBOUNDED INT64_MAX

struct swi_instr {
  swi_instr_kind kind;
  int id;
  swi_instr *next;
  swi_block *block; /* that holds it; for an axis, the body */
  sw_dtype dtype;
  swi_prim prim;
  swi_instr *arg[3];
  swi_slab *slab;
  swi_affine at;
  union {
    swi_scalar constant;
    int64_t extent;
    const swi_stmt *stmt;
  };

  swi_block *body, *otherwise;
  int n_axes; /* a loop has one */
  swi_instr **axes;
  swi_instr *limited; /* the axis that ends at arg[0], which is within its extent */
  swi_nest_form form;
  bool resumes;  /* a reduction that starts from what its slab holds, not from the identity */
  bool parallel; /* a loop whose steps are independent, and go to threads */

  /* From swi_survey(): the span in program order. All of a nest or call has one position. */
  int position, end;
  /* For the pass under way; swi_survey() clears them. */
  int mark;
  swi_instr *image;
};

typedef struct {
  swi_block top;
  swi_block *here; /* where the swi_make_*() functions append */
  swi_slab *slabs;
  int n_slabs, n_instrs;
  int n_inputs, n_arguments;
  swi_slab **arguments; /* the inputs, then the outputs */
  int *aliases;         /* per input, the output whose memory it may become, or -1; NULL for none */
  bool standalone;      /* the code has no host: no kernels, threads or cancelling */
  size_t shared_bytes, private_bytes;

  bool sharing; /* whether equal instructions of a block are made once */
  swi_map made;
  swi_arena arena;
  jmp_buf escape;
} swi_unit;

/* The unit */

/* Calls work(unit, context), which may run out of memory. A zeroed unit is empty. */
sw_status swi_unit_try(swi_unit *unit, void (*work)(swi_unit *, void *), void *context);
void swi_unit_free(swi_unit *unit);
/* Ends the work with the failure just recorded. */
_Noreturn void swi_unit_abandon(swi_unit *unit);
/* Zeroed memory. */
void *swi_unit_alloc(swi_unit *unit, size_t count, size_t size);
#define SWI_UNIT_NEW(unit, T, count) ((T *)swi_unit_alloc(unit, (size_t)(count), sizeof(T)))

swi_slab *swi_slab_new(swi_unit *unit, sw_dtype dtype, int64_t count);
static inline size_t swi_slab_bytes(const swi_slab *slab) {
  return (size_t)slab->count * sw_dtype_size(slab->dtype);
}

/* Affine forms, which are never changed in place while they are shared */

static inline swi_affine swi_affine_constant(int64_t value) {
  return (swi_affine){.constant = value};
}
/* An i64 value, seen through if it is constant or affine. */
swi_affine swi_affine_of(swi_unit *unit, swi_instr *value);
/* a + factor * b */
swi_affine swi_affine_add(swi_unit *unit, swi_affine a, int64_t factor, swi_affine b);
/* a + factor * value */
swi_affine swi_affine_step(swi_unit *unit, swi_affine a, int64_t factor, swi_instr *value);
/* The factor of `value`, or 0. */
int64_t swi_stride(swi_affine at, const swi_instr *value);
/* With each value that has an image replaced by it. */
swi_affine swi_affine_image(swi_unit *unit, swi_affine at);
bool swi_affine_equal(swi_affine a, swi_affine b);

/* Making instructions. Those with a value are folded where that changes no result. */

swi_instr *swi_make_constant(swi_unit *unit, sw_dtype dtype, swi_scalar value);
swi_instr *swi_make_integer(swi_unit *unit, int64_t value);
swi_instr *swi_make_affine(swi_unit *unit, swi_affine value);
/* `dtype` is the result's. Operands that the primitive lacks are NULL. */
swi_instr *swi_make_op(swi_unit *unit, swi_prim prim, sw_dtype dtype, swi_instr *a, swi_instr *b,
                       swi_instr *c);
swi_instr *swi_make_binary(swi_unit *unit, swi_prim prim, swi_instr *a, swi_instr *b);
swi_instr *swi_make_select(swi_unit *unit, swi_instr *test, swi_instr *yes, swi_instr *no);
swi_instr *swi_make_convert(swi_unit *unit, swi_instr *value, sw_dtype dtype);
swi_instr *swi_make_fma(swi_unit *unit, swi_instr *a, swi_instr *b, swi_instr *c);
swi_instr *swi_make_load(swi_unit *unit, swi_slab *slab, swi_affine at);
swi_instr *swi_make_store(swi_unit *unit, swi_slab *slab, swi_affine at, swi_instr *value);
swi_instr *swi_make_axis(swi_unit *unit, swi_block *body, int64_t extent);
void swi_make_exit(swi_unit *unit, swi_instr *go_on);
/* A copy of an instruction without a body, in which each operand with an image is that image. */
swi_instr *swi_make_copy(swi_unit *unit, const swi_instr *instr);

/* Begins an instruction with a body and an axis per extent, and makes that body unit->here. Until
 * swi_end_instr() puts it in its block, what it needs can still be appended there before it. */
swi_instr *swi_begin_instr(swi_unit *unit, swi_instr_kind kind, int n_axes, const int64_t *extents);
void swi_end_instr(swi_unit *unit, swi_instr *instr);
/* Ends `axis` of a nest or loop at `count`, which may be a constant. */
void swi_limit(swi_instr *instr, swi_instr *axis, swi_instr *count);
/* What a reduction by `prim`, one of add, mul, pmax and pmin, starts from. */
swi_scalar swi_identity(swi_prim prim, sw_dtype dtype);

/* Reading and rearranging */

void swi_block_append(swi_block *block, swi_instr *instr);
/* Empties a block and returns the list that it held. */
swi_instr *swi_block_take(swi_block *block);
/* Appends all of `from`, which is then empty. */
void swi_block_move(swi_block *to, swi_block *from);
/* Turns an instruction, for all its users, into a load or into another value. */
void swi_become_load(swi_unit *unit, swi_instr *instr, swi_slab *slab, swi_affine at);
void swi_become(swi_instr *instr, swi_instr *value);

#define SWI_EACH(instr, block) for (swi_instr *instr = (block)->first; instr; instr = instr->next)
/* Empties the block first, so that each instruction can be appended anywhere, or dropped. */
#define SWI_TAKE_EACH(instr, block)                                                                \
  for (swi_instr *instr = swi_block_take(block), *following;                                       \
       instr && (following = instr->next, true); instr = following)

/* The places that hold an instruction's operands: `arg`, then the terms of `at`. Some hold NULL. */
static inline int swi_operand_count(const swi_instr *instr) { return 3 + instr->at.n_terms; }
static inline swi_instr **swi_operand_at(swi_instr *instr, int k) {
  return k < 3 ? &instr->arg[k] : &instr->at.terms[k - 3].value;
}
/* The value itself if it has no image. Takes NULL too. */
static inline swi_instr *swi_image_of(swi_instr *value) {
  return value && value->image ? value->image : value;
}
static inline bool swi_gives_value(const swi_instr *instr) { return instr->kind <= SWI_INSTR_LOAD; }
/* Whether its body belongs to it, as the parts of one operation. */
static inline bool swi_is_atomic(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST || instr->kind == SWI_INSTR_CALL ||
         instr->kind == SWI_INSTR_SORT;
}
/* Whether its body is a C function of its own, which sees no values of its caller. */
static inline bool swi_is_function(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_PART || instr->parallel;
}
static inline bool swi_is_reduction(const swi_instr *nest) {
  return nest->form >= SWI_NEST_REDUCE && nest->form <= SWI_NEST_GEMM;
}
/* Whether it is worth a pass of its own over many elements: exp, log and their kin, Threefry. */
bool swi_is_costly_primitive(swi_prim prim, sw_dtype dtype);
static inline bool swi_is_costly(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_OP && swi_is_costly_primitive(instr->prim, instr->dtype);
}
/* The points of a nest, or the steps of a loop, at most. */
double swi_domain(const swi_instr *instr);
/* A rough count of the machine instructions that it runs. A loop counts one step. */
double swi_cost(const swi_instr *instr);

/* Calls `visit` on an instruction, then on all that is nested in it, in program order. */
void swi_visit(swi_instr *instr, void (*visit)(swi_instr *, void *), void *context);
/* Calls `rewrite` on each block that is not the body of a nest or call, inner blocks first. `owner`
 * is NULL for the top. */
void swi_each_block(swi_unit *unit, void (*rewrite)(swi_unit *, swi_block *, swi_instr *owner));
/* Numbers the instructions, counts each slab's accesses, and clears all marks. Returns the number
 * of positions. */
int swi_survey(swi_unit *unit);

#endif
