/* The table of primitives, and the types of their results. */
#ifndef SWI_IR_PRIM_H
#define SWI_IR_PRIM_H

#include "ir/params.h"

typedef enum {
#define PRIM(ID, ...) SWI_##ID,
#include "ir/prims.def"
  SWI_PRIM_COUNT
} swi_prim;

typedef enum {
  SWI_CLASS_ELEMENTWISE, /* operands and result of one shape */
  SWI_CLASS_STEPWISE,    /* elementwise, with derivative zero */
  SWI_CLASS_PREDICATE,   /* stepwise, giving bool */
  SWI_CLASS_SOURCE,      /* no operands */
  SWI_CLASS_LINEAR,      /* linear in its float operands, taken together */
  SWI_CLASS_GENERAL
} swi_class;

/* A pass asks for a trait, and never for a range of the table, so a new row needs no edit there. */
typedef enum {
  SWI_TRAIT_COSTLY = 1,     /* on floats or random words, an element takes dozens of instructions */
  SWI_TRAIT_VIEW = 2,       /* the result is the operand's memory under other strides */
  SWI_TRAIT_SELECTS = 4,    /* it reads only a part of its first operand */
  SWI_TRAIT_UPDATES = 8,    /* the result is its first operand with a part replaced */
  SWI_TRAIT_ROUTINE = 16,   /* a precompiled routine does it as well as generated code could */
  SWI_TRAIT_MATRIX = 32,    /* a factorisation or solve on the last two axes */
  SWI_TRAIT_EFFECT = 64,    /* it must run, and in order, although it has no result */
  SWI_TRAIT_NESTS = 128,    /* it has sub-graphs; see ir/nesting.h */
  SWI_TRAIT_INTERIM = 256,  /* the decompose pass removes it, so no back end meets it */
  SWI_TRAIT_FALLIBLE = 512, /* it may be the cause of an error later, in a pass or at run time */
  SWI_TRAIT_SPARSE = 1024   /* it factorises a sparse matrix, which only the host's kernel can */
} swi_trait;

typedef struct {
  const char *name;
  swi_class cls;
  int n_operands;
  unsigned dtypes;
  const swi_field *fields;
  unsigned traits;
} swi_prim_info;

extern const swi_prim_info swi_prims[SWI_PRIM_COUNT];

static inline bool swi_is_elementwise(swi_prim prim) {
  return swi_prims[prim].cls <= SWI_CLASS_PREDICATE;
}
/* Whether it has any of `traits`. */
static inline bool swi_has_trait(swi_prim prim, unsigned traits) {
  return swi_prims[prim].traits & traits;
}
static inline bool swi_is_factorisation(swi_prim prim) {
  return swi_has_trait(prim, SWI_TRAIT_MATRIX);
}
/* SWI_PRIM_COUNT if there is none of that name. */
swi_prim swi_prim_named(const char *name);

/* `params` may be NULL for a primitive that has none, here and elsewhere. */
int swi_result_count(swi_prim prim, const swi_params *params, int n_in);
/* Checks operands and parameters in full, so that back ends need not, and fills in the results. */
sw_status swi_infer(swi_prim prim, const swi_params *params, int n_in, const swi_type *const *in,
                    swi_type *out);

#endif
