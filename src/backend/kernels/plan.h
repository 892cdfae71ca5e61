/* A graph made ready for walking: each statement with its kernel, and each use of a node marked if
 * it is the last. */
#ifndef SWI_KERNELS_PLAN_H
#define SWI_KERNELS_PLAN_H

#include "backend/kernels/loops.h"
#include "backend/kernels/table.h"
#include "ir/nesting.h"

typedef struct swi_plan swi_plan;

/* A running plan keeps the buffer of each node in the slot of the node's id. */
typedef struct {
  swi_buffer *literal; /* in place of a slot */
  int slot;
  bool last; /* this use takes over the slot's reference */
  bool
      reusable; /* by the step's loop, for its result: the step is the last, and the widths agree */
} swi_use;

enum {
  SWI_UNUSED = -1,   /* in place of the slot of a node that nothing reads */
  SWI_STEP_COST = 32 /* of any step, however small its arrays */
};

typedef struct {
  swi_kernel_args args; /* without `in` and `out` */
  swi_kernel_info kernel;
  /* Two short ways through a small step, for when no operand is a view. */
  swi_loop *loop;         /* of an elementwise one */
  const int64_t *offsets; /* of one that rearranges: where each element is in the operand */
  bool keeps_order;       /* the offsets are those of all elements in turn */
  int64_t count;          /* of the result's elements */
  size_t size, width;     /* in bytes: of the result, and of an element */
  int64_t cost;           /* roughly, in elements touched */
  swi_use *uses;
  int *results;                            /* slots */
  const swi_plan *subs[SWI_MAX_SUBGRAPHS]; /* in the order of swi_subgraphs() */
} swi_step;

/* What running a plan or a step needs, the plans within it included. */
typedef struct {
  size_t slots;
  size_t operands; /* room for the operands and results of steps under way */
} swi_needs;

struct swi_plan {
  const swi_graph *graph;
  int *inputs; /* slots */
  swi_step *steps;
  swi_use *outputs;
  swi_needs needs;
};

/* What owns plans. A zeroed one is empty. The graphs must outlive it. */
typedef struct {
  swi_arena arena;
  SWI_VEC(swi_buffer *) literals;
} swi_plans;

/* NULL on failure. */
const swi_plan *swi_plan_graph(swi_plans *plans, const swi_graph *graph);
/* Plans the sub-graphs of step->args, and raises `needs` to what running the step takes. */
sw_status swi_plan_subgraphs(swi_plans *plans, swi_step *step, swi_needs *needs);
void swi_plans_free(swi_plans *plans);

#endif
