/* Sums of many f32 terms keep their digits on every back end, whichever primitive makes them. All
 * terms are 0.1, whose rounding errors do not cancel: added in turn, a million are 1% too large. */
#include "cases/runner.h"
#include "runtime/control.h"

enum { TERMS = 1000003 };

/* The operands are the scalars 0.1 and 1. Those of a case are too large for its tensors. */
static sw_value filled(sw_value scalar, sw_ints shape) {
  /* The sum is no broadcast, which a back end could see through. */
  sw_value zeros = sw_mul(swi_iota(SW_F32, shape, 0), 0);
  return sw_add(zeros, swi_broadcast(scalar, shape, SW_NONE));
}

static sw_value total(sw_value x) { return sw_sum(x, SW_ALL, 0); }

/* Each function gives an array whose elements are all TERMS times `tenth`. */
typedef sw_value summation(sw_value tenth, sw_value one);

static sw_value by_sums(sw_value tenth, sw_value one) {
  return swi_over_axes(SWI_SUM, filled(tenth, SW_INTS(TERMS, 2)), SW_INTS(0));
}

static sw_value by_running_sum(sw_value tenth, sw_value one) {
  sw_value sums = swi_along_axis(SWI_CUMSUM, filled(tenth, SW_INTS(TERMS, 2)), 0);
  return swi_slice_axis(sums, 0, TERMS - 1, TERMS);
}

static sw_value first_group(void) { return sw_zeros(SW_INTS(TERMS), SW_I32); }

static sw_value by_scatter(sw_value tenth, sw_value one) {
  return swi_scatter(sw_zeros(SW_INTS(1), SW_F32), first_group(), filled(tenth, SW_INTS(TERMS)), 0,
                     true, false);
}

static sw_value product(sw_value tenth, sw_value one, sw_ints a, int a_inner, sw_ints b) {
  sw_value lhs = filled(tenth, a), rhs = filled(one, b);
  return swi_dot(lhs, rhs, SW_INTS(a_inner), SW_INTS(0), SW_NONE, SW_NONE);
}

static sw_value by_inner_product(sw_value tenth, sw_value one) {
  return product(tenth, one, SW_INTS(TERMS), 0, SW_INTS(TERMS));
}
static sw_value by_rows(sw_value tenth, sw_value one) {
  return product(tenth, one, SW_INTS(2, TERMS), 1, SW_INTS(TERMS));
}
static sw_value by_columns(sw_value tenth, sw_value one) {
  return product(tenth, one, SW_INTS(TERMS, 2), 0, SW_INTS(TERMS));
}
static sw_value by_cross_product(sw_value tenth, sw_value one) {
  return product(tenth, one, SW_INTS(TERMS, 2), 0, SW_INTS(TERMS, 2));
}

static sw_value by_convolution(sw_value tenth, sw_value one) {
  sw_value x = filled(tenth, SW_INTS(1, 1, TERMS + 1));
  return sw_conv1d(x, filled(one, SW_INTS(1, 1, TERMS)), SW_INTS(1), SW_INTS(0), SW_INTS(1), 1,
                   SW_PRECISION_HIGHEST);
}

static sw_value gathered(sw_value w, void *tenth) {
  return total(sw_mul(swi_gather(w, first_group(), 0), *(sw_value *)tenth));
}

static sw_value by_gradient_of_gather(sw_value tenth, sw_value one) {
  return sw_call(sw_grad(sw_closure(gathered, &tenth)), filled(one, SW_INTS(1)));
}

/* Loops that add w times a tenth to their first carry, and count in the second. */

enum { STEPS = 50000 };

static void add_term(void *factors, const sw_value *in, sw_value *out) {
  out[0] = sw_add(in[0], total(sw_mul(((sw_value *)factors)[0], ((sw_value *)factors)[1])));
  out[1] = sw_add(in[1], 1);
}

static void has_steps_left(void *context, const sw_value *in, sw_value *out) {
  *out = sw_lt(in[1], STEPS);
}

static sw_value looped(sw_value w, sw_value tenth, bool counted) {
  sw_value factors[] = {w, tenth}, start[] = {sw_convert(0, SW_F32), sw_convert(0, SW_I32)}, end[2];
  if (counted)
    (void)swi_scan((swi_scan_form){.n_carry = 2, .steps = STEPS}, start, add_term, factors, end);
  else
    (void)swi_while(2, start, has_steps_left, add_term, factors, end);
  return sw_mul(end[0], (double)TERMS / STEPS);
}

static sw_value scanned(sw_value w, void *tenth) { return looped(w, *(sw_value *)tenth, true); }
static sw_value repeated(sw_value w, void *tenth) { return looped(w, *(sw_value *)tenth, false); }

static sw_value by_gradient_of_scan(sw_value tenth, sw_value one) {
  return sw_call(sw_grad(sw_closure(scanned, &tenth)), filled(one, SW_INTS(20)));
}
static sw_value by_gradient_of_while(sw_value tenth, sw_value one) {
  return sw_call(sw_grad(sw_closure(repeated, &tenth)), one);
}

#define WAY(prim, function)                                                                        \
  { prim, #function, function }
static const struct {
  swi_prim prim;
  const char *name;
  summation *function;
} ways[] = {WAY(SWI_SUM, by_sums),
            WAY(SWI_CUMSUM, by_running_sum),
            WAY(SWI_SCATTER, by_scatter),
            WAY(SWI_DOT_GENERAL, by_inner_product),
            WAY(SWI_DOT_GENERAL, by_rows),
            WAY(SWI_DOT_GENERAL, by_columns),
            WAY(SWI_DOT_GENERAL, by_cross_product),
            WAY(SWI_CONVOLUTION, by_convolution),
            WAY(SWI_GATHER, by_gradient_of_gather),
            WAY(SWI_SCAN, by_gradient_of_scan),
            WAY(SWI_WHILE, by_gradient_of_while)};

static void apply(const test_case *c, const sw_value *in, sw_value *out) {
  sw_value sums = ways[c->seed].function(in[0], in[1]);
  out[0] = sw_min(sums, SW_ALL, 0);
  out[1] = sw_max(sums, SW_ALL, 0);
}

/* What is interpreted here is compiled for native. A device run eagerly would compile each step. */
static bool is_tried(const trial *t) {
  return t->target->form != INTERPRETED && !(t->target->on_device && is_eager(t->target));
}

int main(int argc, char **argv) {
  case_list cases = {.items = lasting(SWI_COUNT_OF(ways), sizeof(test_case *))};
  for (int i = 0; i < SWI_COUNT_OF(ways); i++) {
    test_case *c = cases.items[cases.count++] = new_case(ways[i].prim, SW_F32, NULL, ways[i].name);
    c->seed = (uint64_t)i;
    c->apply = apply;
    c->ulps = 128;
    given(c, TENSOR(SW_F32, SW_NONE, 0.1F));
    given(c, TENSOR(SW_F32, SW_NONE, 1));
    expect(c, expect(c, TENSOR(SW_F32, SW_NONE, TERMS * (number)0.1F)));
  }
  property values = right_values;
  values.applies = is_tried;
  return run_cases(argc, argv, &cases, 1, (const property *[]){&values});
}
