/* The loop form: a program as scalar instructions, loads and stores, inside loops and branches.
 *
 *   p0: f64[100] input 0
 *   p1: f64[100] output 0
 *   nest i2 < 100 {
 *     v3: f64 = p0[i2]
 *     v4: f64 = mul(v3, 2.0)
 *     p1[i2] = v4
 *   }
 *
 * The comments in this file define what a program means, and verify.c checks their rules.
 *
 * Values are in static single assignment form, with no phi nodes. An instruction that gives a value
 * is visible after it in its block and in the blocks nested there, and the instructions of a block
 * run in order. All that changes lives in slabs, which are flat arrays that do not overlap. A slab
 * of one element is a cell; loops carry scalars in cells, and the emitter makes C variables of
 * them.
 *
 * Only a routine can fail, and every address is within its slab, even where a guard is false. An
 * element is undefined until it is stored, unless it belongs to an input. Inputs are never stored
 * to.
 *
 * Everything belongs to one unit and is freed with it. The functions here cannot fail: when memory
 * runs out they jump to the unit's `escape`, which swi_unit_try() sets. */
#ifndef SWI_NATIVE_FORM_H
#define SWI_NATIVE_FORM_H

#include <assert.h>
#include <setjmp.h>

#include "ir/graph.h"

typedef struct swi_instr swi_instr;

typedef struct {
  swi_instr *first, *last;
} swi_block;

/* A constant plus multiples of i64 values. No value is there twice, and no factor is 0. */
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
  SWI_SLAB_PRIVATE,  /* at `offset` in the work memory of the thread that uses it */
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
} swi_slab;

typedef enum {
  /* These give a value. */
  SWI_INSTR_CONSTANT, /* `constant`; in no block, and visible everywhere */
  /* The i64 counter of a loop or nest, from 0 to below `extent`; in no block. It is used only in
   * affine forms, so that passes can shift and scale it, until outlining stores some in cells. */
  SWI_INSTR_AXIS,
  SWI_INSTR_AFFINE, /* the i64 value of `at` */
  SWI_INSTR_OP,     /* the elementwise primitive `prim` on `arg`, as ir/prims.def defines it */
  SWI_INSTR_FMA,    /* arg[0] * arg[1] + arg[2] on floats, rounded once where the CPU can */
  SWI_INSTR_LOAD,   /* slab[at] */
  /* These do not. */
  SWI_INSTR_STORE, /* slab[at] = arg[0], if the guard arg[1] is true or absent */
  SWI_INSTR_EXIT,  /* leaves the loop, whose body it is directly in, unless arg[0] */
  /* These have a body. */
  SWI_INSTR_NEST,     /* runs values and stores at each point of `axes`; see swi_nest_form */
  SWI_INSTR_LOOP,     /* runs any instructions, step after step, to its axis' end or an exit */
  SWI_INSTR_IF,       /* `body` if arg[0], else `otherwise` */
  SWI_INSTR_FUNCTION, /* runs its body once, as a C function of its own */
  /* These are routines. The body does not run, but lists row-major arrays by their first elements:
   * a load for each operand, then a store with no value for each result. */
  SWI_INSTR_KERNEL, /* runs the precompiled kernel of `stmt` */
  /* For each of axes[0] rows of axes[1] u64 keys, gives the i64 positions that put them in order,
   * stably. A second result is scratch for one row. */
  SWI_INSTR_SORT
} swi_instr_kind;

/* Each form but the first has one store, which comes last and has no guard. */
typedef enum {
  /* The axes may be nested in any order, but each one ascends. */
  SWI_NEST_PLAIN,
  /* The store combines its value with the element by `prim`: add, mul, pmax or pmin. Elements start
   * at swi_identity(), unless the nest `resumes`. The terms lie along the axes that the address
   * lacks. Passes may reorder them until settle.c has run, which states the order that then holds.
   */
  SWI_NEST_REDUCE,
  /* A reduction by add of the product of two loads, whose axes stay batch, row, column and inner.
   * Its plan (product.h) computes it, on the thread that comes to it. */
  SWI_NEST_PRODUCT,
  /* The same, large enough to use threads of its own. It has no limit, and does not resume. */
  SWI_NEST_GEMM,
  /* One costly primitive, from loads to the store, all contiguous along the last axis. */
  SWI_NEST_MAP
} swi_nest_form;

/* The extent of a loop whose steps are not known before it runs. */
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
  int n_axes; /* a loop has one; the first is the outermost */
  swi_instr **axes;
  swi_instr *limited; /* the axis, if any, that ends at arg[0]: an i64 of at most its extent */
  swi_nest_form form;
  bool resumes; /* a reduction that starts from what its slab holds, not from the identity */
  int lanes;    /* of a reduction, from settle.c */
  int number;   /* of a kernel or product, in the unit's list of them */
  /* A loop whose steps may run in any order or at once, each with its own copy of the slabs that
   * are local to the loop. Its steps are fixed, and hold no kernel, gemm or parallel loop. */
  bool parallel;

  /* From swi_survey(): the span in program order. All of a nest or routine has one position. */
  int position, end;
  /* What stands for this value in the copy that a pass is making; swi_survey() clears it. */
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
  /* The code gets no services (frame.h), and is ISO C: it has no kernels, parallel loops, maps,
   * products or gemms. */
  bool standalone;
  bool interpreted; /* it is for the interpreter, and not for a C compiler */
  unsigned kinds;   /* of the instructions with a body that it has had, as SWI_KIND() bits */
  bool outlined;    /* no value is used in another function than its own; see swi_is_function() */
  bool planned;     /* slabs have their homes, and share memory where their lives allow */
  size_t shared_bytes, private_bytes;
  /* From settle.c: what the services run, and the most steps of any parallel loop. */
  const swi_stmt **kernels;
  struct swi_product_plan *products;
  int64_t most_chunks;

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

#define SWI_KIND(name) (1U << SWI_INSTR_##name)
static inline bool swi_has_kind(const swi_unit *unit, unsigned kinds) {
  return unit->kinds & kinds;
}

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

/* As swi_make_copy(), but gives the value that unit->here already has, if it has one: common
 * subexpression elimination, and store-to-load forwarding. */
swi_instr *swi_copy_or_reuse(swi_unit *unit, const swi_instr *instr);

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
/* Turns an instruction, for all its users, into a load, or into the identity (stop_gradient) of
 * another value. */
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
#define SWI_EACH_OPERAND(operand, instr)                                                           \
  for (int k_ = 0; k_ < swi_operand_count(instr); k_++)                                            \
    for (swi_instr *operand = *swi_operand_at(instr, k_); operand; operand = NULL)

/* The value itself if it has no image. Takes NULL too. */
static inline swi_instr *swi_image_of(swi_instr *value) {
  return value && value->image ? value->image : value;
}
static inline bool swi_gives_value(const swi_instr *instr) { return instr->kind <= SWI_INSTR_LOAD; }
/* Whether it may stand in a nest. */
static inline bool swi_is_scalar(const swi_instr *instr) { return instr->kind <= SWI_INSTR_STORE; }
static inline bool swi_is_routine(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_KERNEL || instr->kind == SWI_INSTR_SORT;
}
/* Whether it is one operation on arrays, which moves as a whole, and not control flow. */
static inline bool swi_is_atomic(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST || swi_is_routine(instr);
}
/* Whether its body is a C function of its own, which after outlining sees no caller's value. */
static inline bool swi_is_function(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_FUNCTION || instr->parallel;
}
/* Whether it is a nest with no rule on its addresses, and little on its body. */
static inline bool swi_is_general_nest(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_NEST &&
         (instr->form == SWI_NEST_PLAIN || instr->form == SWI_NEST_REDUCE);
}
static inline bool swi_has_fixed_steps(const swi_instr *loop) {
  return !loop->limited && loop->axes[0]->extent != SWI_UNBOUNDED;
}
/* Whether only the loop uses the slab, by the last survey. No step then reads what another left. */
static inline bool swi_is_local(const swi_slab *slab, const swi_instr *loop) {
  return slab->home != SWI_SLAB_ARGUMENT && slab->first > loop->position && slab->last <= loop->end;
}
static inline bool swi_is_reduction(const swi_instr *nest) {
  return nest->form >= SWI_NEST_REDUCE && nest->form <= SWI_NEST_GEMM;
}
static inline bool swi_is_product(const swi_instr *nest) {
  return nest->form == SWI_NEST_PRODUCT || nest->form == SWI_NEST_GEMM;
}
/* Whether it is worth a pass of its own over many elements: exp, log and their kin, Threefry. */
bool swi_is_costly_primitive(swi_prim prim, sw_dtype dtype);
static inline bool swi_is_costly(const swi_instr *instr) {
  return instr->kind == SWI_INSTR_OP && swi_is_costly_primitive(instr->prim, instr->dtype);
}
/* The first of those axes at the end of a reduction that its address lacks; n_axes if none. */
int swi_first_total_axis(const swi_instr *nest);
/* The points of a nest, or the steps of a loop, at most. */
double swi_domain(const swi_instr *instr);

typedef void swi_instr_visitor(swi_instr *instr, void *context);

/* Calls `visit` on an instruction, then on all that is nested in it, in program order. */
void swi_visit(swi_instr *instr, swi_instr_visitor *visit, void *context);
/* Calls `rewrite` on each block but the bodies of atomic instructions, inner blocks first. */
void swi_each_block(swi_unit *unit, void (*rewrite)(swi_block *, void *), void *context);
/* Takes each instruction out of those blocks in turn, and calls `replace`, which appends it or
 * whatever takes its place to unit->here. */
void swi_replace_each(swi_unit *unit, swi_instr_visitor *replace, void *context);
/* Numbers the instructions, counts each slab's accesses, and clears all images. Returns the number
 * of positions. */
int swi_survey(swi_unit *unit);

#endif
