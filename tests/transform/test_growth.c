/* Loops that touch a few elements of a long array at each step take linear time, also under
 * vectorize and derivatives. The tests count what `kernels` allocates, and the whole passes that
 * are left in the innermost loops of `native`. */
#include "support/derivatives.h"

#include "backend/buffer.h"
#include "support/loops.h"

/* The linker sends the library's calls of swi_buffer_new() here. */
static int64_t allocated;
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
swi_buffer *__real_swi_buffer_new(size_t size);
swi_buffer *__wrap_swi_buffer_new(size_t size);
swi_buffer *__wrap_swi_buffer_new(size_t size) {
  allocated += (int64_t)size;
  return __real_swi_buffer_new(size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef enum { WRITES, READS_OLD_ARRAY, SCATTERS, BRANCHES, FORMS } step_form;

typedef struct {
  step_form form;
  bool is_while;
  int length;
  sw_value x, end, z, t; /* while it is traced */
} recursion;

static sw_value at(sw_value z, sw_value t) { return sw_select(z, 0, t); }
static sw_value put(sw_value z, sw_value t, sw_value value) {
  return sw_subset_assign(z, SW_LIST(t), value, false);
}

static sw_value write_next(sw_value unused, void *data) {
  const recursion *r = data;
  sw_value damped = sw_mul(at(r->z, sw_sub(r->t, 1)), at(r->x, sw_int(0)));
  return put(r->z, r->t, sw_sin(sw_add(damped, at(r->x, sw_int(1)))));
}

static sw_value restart(sw_value unused, void *data) {
  const recursion *r = data;
  return put(r->z, r->t, sw_mul(at(r->x, sw_int(0)), 0.1));
}

/* The carry is (z, t, a total). */
static sw_value step(sw_value carry, void *data) {
  recursion *r = data;
  sw_value z = r->z = sw_at(carry, 0), t = r->t = sw_at(carry, 1), total = sw_at(carry, 2), next;
  if (r->form == SCATTERS) {
    sw_value pair = sw_sub(t, VECTOR(SW_I32, 0, 1));
    next = put(z, pair, sw_sin(sw_mul(at(z, pair), r->x)));
  } else if (r->form == BRANCHES) {
    next =
        sw_if(sw_lt(at(z, sw_sub(t, 1)), 0.55), sw_closure(write_next, r), sw_closure(restart, r));
  } else {
    next = write_next(sw_null(), r);
  }
  if (r->form != WRITES) total = sw_add(total, sw_mul(at(z, t), at(next, t)));
  return SW_LIST(next, sw_add(t, 1), total);
}

static sw_value scan_step(sw_value both, void *data) {
  return SW_LIST(step(sw_at(both, 0), data), sw_null());
}

static sw_value goes_on(sw_value carry, void *data) {
  return sw_lt(sw_at(carry, 1), ((recursion *)data)->end);
}

/* A while loop stops a few steps early, by how many depends on x. */
static sw_value recurse(sw_value x, void *data) {
  recursion r = *(recursion *)data;
  r.x = x;
  r.end = sw_sub(r.length, sw_convert(sw_mul(at(x, sw_int(0)), 10), SW_I32));
  sw_value init = SW_LIST(sw_broadcast_to(at(x, sw_int(0)), SW_INTS(r.length)), SCALAR(SW_I32, 1),
                          SCALAR(SW_F64, 0));
  sw_value last =
      r.is_while ? sw_while(init, sw_closure(goes_on, &r), sw_closure(step, &r))
                 : sw_get(sw_scan(init, sw_null(), sw_closure(scan_step, &r), r.length - 1, false),
                          "carry");
  sw_value z = sw_at(last, 0);
  return sw_div(sw_add(sw_at(last, 2), TOTAL(sw_mul(z, z))), r.length);
}

static sw_value points(void) {
  return ARRAY(SW_F64, SW_INTS(3, 2), 0.35, 0.7, 0.55, 0.1, 0.95, 0.2);
}

typedef enum { ITSELF, HESSIAN, VECTORIZED, VECTORIZED_GRADIENT, TRANSFORMS } transform;

static sw_fn transformed(transform how, recursion *r, sw_value *argument) {
  sw_fn f = sw_closure(recurse, r);
  *argument = how < VECTORIZED ? sw_select(points(), 0, 0) : points();
  if (how < VECTORIZED) return how == HESSIAN ? sw_hessian(f, SW_ALL) : f;
  return sw_vectorize(how == VECTORIZED ? f : sw_grad(f), 0, 0);
}

static void for_each_program(void (*check)(transform how, recursion r)) {
  for (int i = 0; i < 2 * FORMS * TRANSFORMS; i++) {
    sw_scope scope = sw_open();
    check((transform)(i % TRANSFORMS),
          (recursion){.form = (step_form)(i / TRANSFORMS / 2), .is_while = i / TRANSFORMS % 2});
    assert_ok(sw_close(scope));
  }
}

static double bytes_per_step(transform how, recursion r, int length) {
  r.length = length;
  sw_value argument;
  sw_fn f = transformed(how, &r, &argument);
  allocated = 0;
  assert_ok(sw_check(run_on(SW_KERNELS, f, argument)));
  return (double)allocated / length;
}

/* One copy of the array at each step would add 8 bytes for each of its elements. */
static void check_allocations(transform how, recursion r) {
  enum { SHORT = 1000, LONG = 2000 };
  double before = bytes_per_step(how, r, SHORT), after = bytes_per_step(how, r, LONG);
  if (before <= 0 || after > before + (LONG - SHORT))
    fail_msg("form %d, while %d, transform %d: %.0f, then %.0f bytes per step", r.form, r.is_while,
             how, before, after);
}

static void kernels_copy_nothing_at_each_step(void **state) { for_each_program(check_allocations); }

typedef struct {
  int loops, passes; /* the latter over `length` elements or more */
} contents;

static contents count_in(const swi_block *block, int length, int *innermost_passes) {
  contents found = {0};
  SWI_EACH(instr, block) {
    found.passes += instr->kind == SWI_INSTR_NEST && swi_domain(instr) >= length;
    if (!instr->body || swi_is_atomic(instr)) continue;
    contents inner = count_in(instr->body, length, innermost_passes);
    contents other =
        instr->otherwise ? count_in(instr->otherwise, length, innermost_passes) : (contents){0};
    if (instr->kind == SWI_INSTR_LOOP && inner.loops == 0) *innermost_passes += inner.passes;
    found.loops += inner.loops + other.loops + (instr->kind == SWI_INSTR_LOOP);
    found.passes += inner.passes + other.passes;
  }
  return found;
}

static void check_passes(transform how, recursion r) {
  r.length = 100000;
  sw_value argument;
  sw_fn f = transformed(how, &r, &argument);
  lowered program;
  lower(&program, f, argument, false);
  apply_pass(&program, swi_prune);
  apply_pass(&program, swi_hoist);
  apply_pass(&program, swi_coalesce);
  int passes = 0, loops = count_in(&program.unit.top, r.length, &passes).loops;
  release_lowered(&program);
  if (loops == 0 || passes > 0)
    fail_msg("form %d, while %d, transform %d: %d whole passes", r.form, r.is_while, how, passes);
}

static void native_makes_no_whole_pass_at_each_step(void **state) {
  for_each_program(check_passes);
}

/* Forward mode on one point at a time has neither masks nor checkpoints. */
static void check_values_by_point(transform how, recursion r) {
  if (how == ITSELF) return;
  r.length = 1000;
  sw_value argument, rows[3];
  sw_fn f = transformed(how, &r, &argument), plain = sw_closure(recurse, &r);
  for (int order = how == HESSIAN ? 2 : how == VECTORIZED_GRADIENT; order > 0; order--)
    plain = sw_jacobian(plain, SW_ALL, SW_FORWARD_MODE);
  for (int i = 0; i < (how == HESSIAN ? 1 : 3); i++)
    rows[i] = sw_call(plain, sw_select(points(), 0, i));
  sw_value got = run_on(SW_KERNELS, f, argument);
  if (how == HESSIAN) assert_same(got, rows[0], 1e-11);
  for (int i = 0; how != HESSIAN && i < 3; i++) assert_same(sw_select(got, 0, i), rows[i], 1e-11);
}

static void values_are_those_of_forward_mode(void **state) {
  for_each_program(check_values_by_point);
}

static void generated_code_agrees(void **state) {
  sw_value argument;
  sw_fn f =
      transformed(HESSIAN, &(recursion){BRANCHES, .is_while = true, .length = 3000}, &argument);
  assert_same(run_on(SW_NATIVE, f, argument), run_on(SW_KERNELS, f, argument), 1e-11);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(kernels_copy_nothing_at_each_step),
      TEST(native_makes_no_whole_pass_at_each_step),
      TEST(values_are_those_of_forward_mode),
      TEST(generated_code_agrees),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
