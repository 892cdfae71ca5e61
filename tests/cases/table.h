/* The table of cases: each applies one primitive to given operands, and says what must come out.
 * A file per family adds its cases; the test programs beside it run them all. */
#ifndef TESTS_CASES_TABLE_H
#define TESTS_CASES_TABLE_H

#include "cases/tensor.h"

enum { MAX_OPERANDS = 8 };

typedef struct test_case test_case;

struct test_case {
  swi_prim prim;
  sw_dtype dtype; /* of the main operand */
  const char *label;
  swi_params params;
  int n_in, n_out;
  tensor in[MAX_OPERANDS], expected[MAX_OPERANDS];
  /* Stands in for binding `prim` once, where a case needs sub-graphs or more steps. */
  void (*apply)(const test_case *c, const sw_value *in, sw_value *out);
  uint64_t seed; /* for `apply` */

  /* A float may be off by `ulps` of its magnitude, or of `floor` if that is greater. */
  double ulps, floor;
  bool signed_zeros; /* -0 does not pass for 0 */
  bool host_only;    /* XLA fuses this multiply and add, or flushes its subnormals */
  bool cpu_only;     /* XLA rewrites this arithmetic for a GPU */

  /* The laws hold here: results are smooth near the float operands, and any integers will do. */
  bool lawful;
  unsigned fixed; /* a bit for each float operand that has no derivative */
};

typedef SWI_VEC(test_case *) case_list;

const case_list *all_cases(void);
/* A case that is in no table. `params` may be NULL, and is copied. */
test_case *new_case(swi_prim prim, sw_dtype dtype, const swi_params *params, const char *label);
/* The same, added to the table. */
test_case *add_case(swi_prim prim, sw_dtype dtype, const swi_params *params, const char *label);
/* Both append to the case, and return the tensor. */
tensor given(test_case *c, tensor operand);
tensor expect(test_case *c, tensor result);

/* The list of operands, on the default device. */
sw_value case_operands(const test_case *c);
/* The list of results. */
sw_value case_apply(const test_case *c, sw_value operands);
/* Such as "pad(f32(2,3), f32()) trimming". */
swi_name case_name(const test_case *c);

#define EACH_DTYPE(dtype, set)                                                                     \
  for (sw_dtype dtype = SW_BOOL; dtype <= SW_F64; dtype++)                                         \
    if (swi_dtype_in(dtype, set))

void add_arithmetic_cases(void);
void add_elementary_cases(void);
void add_shape_cases(void);
void add_indexing_cases(void);
void add_reduction_cases(void);
void add_product_cases(void);
void add_factorisation_cases(void);
void add_sparse_cases(void);
void add_control_cases(void);
void add_rewriting_cases(void);

#endif
