/* The generator of random programs that move elements within one array. Each update reads the array
 * that it writes, through some view, so a back end that updates in place too eagerly reads elements
 * that it has already replaced. As in programs.c, each choice is a statement of its own. */
#include "cases/programs.h"
#include "runtime/control.h"

enum { ELEMENTS = 24, REMEMBERED = 3, STATEMENTS = 4, DEEPEST = 2 };

typedef struct {
  uint64_t random;
  sw_value one;                /* an i32 that is known only at run time */
  sw_value recent[REMEMBERED]; /* each has ELEMENTS elements; the newest first */
  int depth;
} scope;

static int choose(scope *s, int64_t choices) { return next_choice(&s->random, (int)choices); }

static sw_value remember(scope *s, sw_value x) {
  memmove(&s->recent[1], &s->recent[0], (REMEMBERED - 1) * sizeof x);
  return s->recent[0] = x;
}

/* All the elements of `x`, perhaps in another shape or order. */
static sw_value view(scope *s, sw_value x) {
  static const swi_axes shapes[] = {{1, {24}},   {2, {1, 24}},   {2, {24, 1}},
                                    {2, {4, 6}}, {3, {4, 1, 6}}, {3, {2, 3, 4}}};
  switch (choose(s, 6)) {
  case 0: return swi_move_axis(x, 0, sw_rank(x) - 1);
  case 1: return swi_over_axes(SWI_REV, x, SW_INTS(choose(s, sw_rank(x))));
  case 2: return x;
  default: return swi_reshape(x, swi_ints(&shapes[choose(s, SWI_COUNT_OF(shapes))]));
  }
}

/* A position up to `last`: a constant, an argument's multiple, or what the array itself says. */
static sw_value start_up_to(scope *s, int64_t last) {
  sw_value start = sw_convert(choose(s, last + 1), SW_I32);
  int form = choose(s, 5);
  if (form > 0) return form > 2 ? start : sw_mul(start, s->one);
  sw_value element = swi_index_axis(swi_reshape(s->recent[0], SW_INTS(ELEMENTS)), 0, start);
  return sw_remainder(sw_convert(element, SW_I32), last + 1);
}

static sw_value positions(scope *s, int64_t count, int64_t size) {
  sw_value start = start_up_to(s, size - 1);
  return sw_remainder(sw_add(swi_iota(SW_I32, SW_INTS(count), 0), start), size);
}

/* Some elements of `x`, as an array of `shape`. */
static sw_value part_of(scope *s, sw_value x, sw_ints shape) {
  int64_t count = 1;
  for (int axis = 0; axis < shape.count; axis++) count *= shape.items[axis];
  x = swi_reshape(choose(s, 2) ? x : view(s, x), SW_INTS(ELEMENTS));
  int form = choose(s, 4), first = choose(s, ELEMENTS - count + 1);
  if (form == 0) {
    x = swi_gather(x, positions(s, count, ELEMENTS), 0);
  } else if (form == 1) {
    sw_value start = start_up_to(s, ELEMENTS - count);
    x = swi_dynamic_slice(x, &start, SW_INTS(count));
  } else {
    x = swi_slice_axis(x, 0, first, first + count);
  }
  return swi_reshape(choose(s, 3) ? x : sw_add(x, 100), shape);
}

static sw_value update(scope *s) {
  sw_value source = s->recent[choose(s, 4) ? 0 : choose(s, REMEMBERED)];
  sw_value x = view(s, s->recent[0]), starts[3];
  swi_axes block = {.count = sw_rank(x)};
  int axis = choose(s, block.count), form = choose(s, 4);
  for (int i = 0; i < block.count; i++) {
    block.items[i] = i == axis ? 1 + choose(s, sw_size(x, i)) : sw_size(x, i);
    starts[i] = start_up_to(s, sw_size(x, i) - block.items[i]);
  }
  sw_value part = part_of(s, source, swi_ints(&block));
  if (form >= 2) return view(s, swi_dynamic_update_slice(x, part, starts));
  sw_value indices = positions(s, block.items[axis], sw_size(x, axis));
  return view(s, swi_scatter(x, indices, part, axis, form == 0, choose(s, 2)));
}

static sw_value statement(scope *s);

/* Up to two statements on `x`, whose shape the result has. */
static sw_value nested_block(scope s, sw_value x) {
  s.depth++;
  remember(&s, x);
  for (int i = choose(&s, 3); i > 0; i--) remember(&s, statement(&s));
  return swi_reshape(s.recent[0], sw_shape(x));
}

static void update_side(void *context, bool taken, sw_value *out) {
  scope s = *(const scope *)context;
  s.random += taken;
  out[0] = nested_block(s, s.recent[0]);
}

/* Loops carry the array and a count of their steps. */
static void update_carry(void *context, const sw_value *in, sw_value *out) {
  out[0] = nested_block(*(const scope *)context, in[0]);
  out[1] = sw_add(in[1], 1);
}

static void is_below_three(void *context, const sw_value *in, sw_value *out) {
  *out = sw_lt(in[1], 3);
}

/* vectorize() gives each slice another `one`, so their branches and loops diverge. */
static sw_value statement(scope *s) {
  sw_value carry[] = {s->recent[0], s->one}, out[2];
  int form = choose(s, s->depth < DEEPEST ? 8 : 4), unlucky = 1 + choose(s, 3);
  switch (form) {
  case 0: return sw_add(view(s, carry[0]), 1000);
  case 4:
    (void)swi_scan((swi_scan_form){.n_carry = 2, .steps = 3}, carry, update_carry, s, out);
    break;
  case 5: (void)swi_while(2, carry, is_below_three, update_carry, s, out); break;
  case 6:
  case 7: (void)swi_if(sw_ne(s->one, unlucky), 1, update_side, s, out); break;
  default: return update(s);
  }
  s->random = s->random * 3 + 1; /* what follows must not repeat the choices of the block */
  return out[0];
}

static void apply_updates(const test_case *c, const sw_value *in, sw_value *out) {
  scope s = {c->seed, in[1], {in[0], in[0], in[0]}, 0};
  for (int i = choose(&s, STATEMENTS); i >= 0; i--) remember(&s, statement(&s));
  out[0] = s.recent[0];
  out[1] = choose(&s, 2) ? s.recent[1] : in[1];
}

test_case *random_updates(uint64_t seed) {
  test_case *c = seeded_case(SWI_DYNAMIC_UPDATE_SLICE, seed);
  tensor x = given(c, zeros(SW_F64, SW_INTS(ELEMENTS)));
  for (int i = 0; i < ELEMENTS; i++) x.items[i] = i + 1.0137; /* far from where an index jumps */
  given(c, TENSOR(SW_I32, SW_NONE, 1));
  c->apply = apply_updates;
  c->lawful = true;
  return expecting_eager_results(c, 2);
}
