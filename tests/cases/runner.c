/* Choosing targets and cases, and running them in batches. */
#include "cases/runner.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/system/environment.h"
#include "compile/compile.h"
#include "support/folders.h"
#include "support/loops.h"

/* Compilers take a fixed time per program, and more than linear time on a very long one. */
enum { CASES_PER_PROGRAM = 64 };

static const target targets[] = {
    {.name = "eager", .backend = SW_AUTO},
    {.name = "kernels", .backend = SW_KERNELS},
    {.name = "native", .backend = SW_NATIVE},
    {.name = "clang", .backend = SW_NATIVE, .compiler = "clang"},
    {.name = "loops", .backend = SW_NATIVE, .form = INTERPRETED},
    {.name = "exported", .backend = SW_NATIVE, .form = INTERPRETED_STANDALONE},
#if HAS_XLA
    {.name = "pjrt", .backend = SW_PJRT},
    {.name = "device", .backend = SW_PJRT, .on_device = true},
    {.name = "device-eager", .backend = SW_AUTO, .on_device = true},
#endif
};
enum { TARGET_COUNT = SWI_COUNT_OF(targets) };

/* One test. */
typedef struct {
  const property *property;
  const target *target;
  const case_list *cases;
  const bool *chosen_prims;
  char name[64];
} suite;

typedef struct {
  const property *property;
  trial *trials;
  int count;
} batch;

bool complain(const trial *t, const char *format, ...) {
  char message[SWI_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(message, sizeof message, format, args);
  va_end(args);
  print_error("%s on %s: %s\n", case_name(t->c).text, t->target->name, message);
  return false;
}

static bool is_close(number got, number expected, sw_dtype dtype, tolerance allowed) {
  if (isnan(expected) || isnan(got)) return isnan(expected) && isnan(got);
  if (!swi_is_float(dtype)) return got == expected;
  if (got == expected) return !allowed.signed_zeros || !signbit(got) == !signbit(expected);
  return isfinite(expected) &&
         fabsl(got - expected) <= allowed.relative * fmaxl(fabsl(expected), allowed.floor);
}

bool agrees(const trial *t, const char *what, sw_value got, tensor expected, tolerance allowed) {
  if (swi_failed(got)) return complain(t, "%s: %s", what, sw_last_error());
  if (sw_dtype_of(got) != expected.dtype || !swi_ints_equal(sw_shape(got), expected.shape))
    return complain(t, "%s is %s, expected %s%s", what, swi_value_name(got).text,
                    sw_dtype_name(expected.dtype), swi_shape_name(expected.shape).text);
  tensor actual = to_tensor(got);
  for (int64_t i = 0; i < actual.count; i++) {
    if (is_close(actual.items[i], expected.items[i], actual.dtype, allowed)) continue;
    complain(t, "%s has %.20Lg at %lld, expected %.20Lg", what, actual.items[i], (long long)i,
             expected.items[i]);
    for (int k = 0; swi_is_elementwise(t->c->prim) && k < t->c->n_in; k++)
      if (t->c->in[k].count == actual.count)
        (void)fprintf(stderr, "  operand %d is %.20Lg\n", k, t->c->in[k].items[i]);
    return false;
  }
  return true;
}

/* Rules are the same at both float dtypes and for any C compiler, so one of each will do. A device
 * differs from pjrt in how it factorises; run eagerly, it would compile every statement by itself.
 */
bool obeys_laws(const trial *t) {
  if (!t->c->lawful || (needs_compiler(t->target) && t->c->dtype == SW_F32)) return false;
  if (!t->target->on_device) return !t->target->compiler;
  return !is_eager(t->target) &&
         (swi_is_factorisation(t->c->prim) || swi_getenv("SWAGE_TEST_DEVICE"));
}

static void use_target(const target *t) {
  assert_ok(sw_use_backend(t->backend));
  if (!t->on_device) return;
  const char *name = swi_getenv("SWAGE_TEST_DEVICE");
  sw_device device;
  assert_ok(sw_device_parse(name ? name : "cpu:1", &device));
  assert_ok(sw_use_device(device));
}

static sw_value run_each(sw_value arguments, void *data) {
  const batch *b = data;
  sw_value results[CASES_PER_PROGRAM];
  for (int i = 0; i < b->count; i++)
    results[i] = sw_call(sw_closure(b->property->run, &b->trials[i]), sw_at(arguments, i));
  return sw_list(b->count, results, NULL);
}

static void expect_no_warnings(sw_value graph) {
  assert_ok(sw_export_c(sw_as_graph(graph), "cases", in_folder("")));
  const char *check[] = {"cc",      "-std=c11",      "-pedantic",          "-Wall",
                         "-Werror", "-fsyntax-only", in_folder("cases.c"), NULL};
  assert_int_equal(run_program(check), 0);
#if HAS_TCC
  const char *plain[] = {
      "tcc", "-Wall", "-Werror", "-c", in_folder("cases.c"), "-o", in_folder("cases.o"), NULL};
  assert_int_equal(run_program(plain), 0);
#endif
}

/* Equal bits from the two tiers */

/* NaNs count as equal: a compiler may swap the operands of a sum, and so which NaN is passed on. */
static bool same_bits(sw_value a, sw_value b) {
  tensor x = to_tensor(a), y = to_tensor(b);
  for (int64_t i = 0; i < x.count; i++)
    if (!is_close(x.items[i], y.items[i], x.dtype, (tolerance){.signed_zeros = true})) return false;
  return true;
}

static sw_value call_with(const char *compiler, sw_fn f, sw_value argument) {
  const char *before = swi_getenv("CC");
  before = sw_text_of(sw_text(before ? before : ""));
  if (compiler) swi_setenv("CC", compiler);
  sw_value result = sw_call(f, argument);
  swi_setenv("CC", before);
  return result;
}

static sw_value is_negative(sw_value x, void *data) { return sw_lt(x, 0); }
static sw_value halved(sw_value x, void *data) { return sw_div(x, 2); }
static sw_value while_negative(sw_value x, void *step) {
  return sw_while(x, sw_closure(is_negative, NULL), *(sw_fn *)step);
}

/* With a loop in a loop beside it, `auto` takes `native` for any function. */
static sw_value beside_a_loop(sw_value both, void *f) {
  sw_fn inner = sw_closure(halved, NULL), outer = sw_closure(while_negative, &inner);
  return SW_LIST(sw_call(*(sw_fn *)f, sw_at(both, 0)), while_negative(sw_at(both, 1), &outer));
}

/* Gives the compiled code's result, or an error if another run differs from it in any bit. */
static sw_value call_on_both_tiers(const target *t, sw_fn f, sw_value argument) {
  static const int thread_counts[] = {1, 2, 7};
  sw_fn jitted = sw_jit(sw_closure(beside_a_loop, &f));
  argument = SW_LIST(argument, SCALAR(SW_F64, 1));
  sw_value result = call_with(t->compiler, jitted, argument), wanted = sw_tree_leaves(result);
  int threads = sw_threads();
  for (int run = 0; run < 2 * SWI_COUNT_OF(thread_counts) && !swi_failed(result); run++) {
    const char *tier = run % 2 ? "compiled" : "interpreted";
    assert_ok(sw_use_backend(run % 2 ? SW_NATIVE : SW_AUTO));
    assert_ok(sw_set_threads(thread_counts[run / 2]));
    sw_value got = sw_tree_leaves(call_with("none", jitted, argument));
    assert_ok(sw_check(got));
    const swi_executable *executable =
        swi_object_of(SWI_VALUE_OF(sw_jit_lookup(jitted, argument)), SW_KIND_EXECUTABLE);
    assert_int_equal(executable->backend, SW_NATIVE);
    for (int i = 0; i < sw_length(wanted) && !swi_failed(result); i++)
      if (!same_bits(sw_at(got, i), sw_at(wanted, i)))
        result =
            swi_invalid("result %d has other bits when %s on %d threads", i, tier, sw_threads());
  }
  assert_ok(sw_set_threads(threads));
  return sw_at(result, 0);
}

static sw_value call_on(const target *t, sw_fn f, sw_value argument) {
  if (t->form == COMPILED && t->backend == SW_NATIVE) return call_on_both_tiers(t, f, argument);
  if (t->form == COMPILED) return sw_call(is_eager(t) ? f : sw_jit(f), argument);
  lowered program;
  lower(&program, f, argument, t->form == INTERPRETED_STANDALONE);
  program.unit.interpreted = t->form == INTERPRETED;
  apply_passes(&program);
  sw_value result = interpret(&program);
  release_lowered(&program);
  if (t->form == INTERPRETED_STANDALONE) expect_no_warnings(program.graph);
  return result;
}

static sw_value results_of(batch b) {
  const target *t = b.trials[0].target;
  sw_scope scope = sw_open();
  use_target(t);
  sw_value arguments[CASES_PER_PROGRAM];
  for (int i = 0; i < b.count; i++) arguments[i] = b.property->argument(&b.trials[i]);
  return sw_close_with(scope,
                       call_on(t, sw_closure(run_each, &b), sw_list(b.count, arguments, NULL)));
}

/* A program that fails as a whole is halved, until the error has a case's name. */
static int failures_in(batch b) {
  int failures = 0, half = b.count / 2;
  sw_scope scope = sw_open();
  sw_value results = results_of(b);
  if (!swi_failed(results)) {
    for (int i = 0; i < b.count; i++)
      failures += !b.property->holds(&b.trials[i], sw_at(results, i));
  } else if (sw_check(results) == SW_ERR_UNAVAILABLE) {
    fail_msg("%s", sw_last_error());
  } else if (b.count == 1) {
    failures = !complain(b.trials, "%s", sw_last_error());
  } else {
    swi_name together;
    (void)snprintf(together.text, sizeof together.text, "%s", sw_last_error());
    failures = failures_in((batch){b.property, b.trials, half}) +
               failures_in((batch){b.property, b.trials + half, b.count - half});
    if (!failures)
      failures = !complain(b.trials, "only with the next %d: %s", b.count - 1, together.text);
  }
  (void)sw_close(scope);
  return failures;
}

static bool includes(const suite *s, const test_case *c) {
  return s->chosen_prims[c->prim] && s->property->applies(&(trial){c, s->target});
}

static bool is_empty(const suite *s) {
  for (int i = 0; i < s->cases->count; i++)
    if (includes(s, s->cases->items[i])) return false;
  return true;
}

static void run_suite(void **state) {
  const suite *s = *state;
  trial trials[CASES_PER_PROGRAM];
  int failures = 0, count = 0, total = 0;
  for (int i = 0; i < s->cases->count; i++) {
    if (includes(s, s->cases->items[i])) trials[count++] = (trial){s->cases->items[i], s->target};
    if (count == CASES_PER_PROGRAM || (count && i + 1 == s->cases->count)) {
      failures += failures_in((batch){s->property, trials, count});
      total += count;
      count = 0;
    }
  }
  if (failures) fail_msg("%d of %d cases failed", failures, total);
  print_message("%d cases\n", total);
}

static void ignore_text(const char *text, void *data) {}

/* Choosing none chooses all. */
static void choose_by_default(bool *chosen, int count) {
  if (!memchr(chosen, true, (size_t)count)) memset(chosen, true, (size_t)count);
}

static bool choose(const char *name, bool *chosen_targets, bool *chosen_prims) {
  for (int i = 0; i < TARGET_COUNT; i++)
    if (strcmp(name, targets[i].name) == 0) return chosen_targets[i] = true;
  swi_prim prim = swi_prim_named(name);
  if (prim != SWI_PRIM_COUNT) return chosen_prims[prim] = true;
  print_error("%s is neither a target nor a primitive\n", name);
  return false;
}

int run_cases(int argc, char **argv, const case_list *cases, int count,
              const property *const *properties) {
  bool chosen_targets[TARGET_COUNT] = {0}, chosen_prims[SWI_PRIM_COUNT] = {0};
  for (int i = 1; i < argc; i++)
    if (!choose(argv[i], chosen_targets, chosen_prims)) return EXIT_FAILURE;
  choose_by_default(chosen_targets, TARGET_COUNT);
  choose_by_default(chosen_prims, SWI_PRIM_COUNT);
  sw_set_printer(ignore_text, NULL);

  struct CMUnitTest *tests = lasting((size_t)count * TARGET_COUNT, sizeof *tests);
  size_t n_tests = 0;
  for (int p = 0; p < count; p++)
    for (int t = 0; t < TARGET_COUNT; t++) {
      if (!chosen_targets[t]) continue;
      suite *s = lasting(1, sizeof *s);
      *s = (suite){properties[p], &targets[t], cases, chosen_prims, ""};
      if (is_empty(s)) continue;
      (void)snprintf(s->name, sizeof s->name, "%s on %s", properties[p]->name, targets[t].name);
      bool writes = targets[t].form == INTERPRETED_STANDALONE;
      tests[n_tests++] = (struct CMUnitTest){s->name, run_suite, writes ? open_folder : open_test,
                                             writes ? close_folder : close_test, s};
    }
  return n_tests ? _cmocka_run_group_tests("cases", tests, n_tests, NULL, NULL) : EXIT_FAILURE;
}
