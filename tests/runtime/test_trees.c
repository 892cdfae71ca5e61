/* Trees. */
#include "support/check.h"

#define assert_text(value, expected) assert_string_equal(sw_text_of(value), expected)

static sw_value example(void) {
  sw_value v = SW_LIST(sw_real(2), sw_null(), sw_real(3));
  return sw_list(2, (sw_value[]){sw_real(1), v}, (const char *[]){"u", "v"});
}

static void leaves_come_depth_first(void **state) {
  sw_value tree = example(), leaves = sw_tree_leaves(tree);
  assert_int_equal(sw_tree_size(tree), 3);
  for (int i = 0; i < 3; i++) assert_values(sw_at(leaves, i), i + 1);
  assert_text(sw_tree_format(tree), "list<named>(u = *, v = list(*, NULL, *))");

  sw_value refilled =
      sw_tree_fill(sw_tree_structure(tree), SW_LIST(sw_int(7), sw_int(8), sw_int(9)));
  assert_values(sw_at(sw_get(refilled, "v"), 2), 9);
  assert_error(sw_tree_fill(tree, SW_LIST(sw_int(7))), "the tree has 3 leaves, but got 1");
  assert_error(sw_get(tree, "w"), "no item named \"w\"");
  assert_error(sw_at(tree, 2), "no position 2");
}

static void paths_follow_the_convention(void **state) {
  assert_text(sw_tree_path(example(), 2), "v[2]");
  assert_text(sw_tree_path(sw_real(1), 0), "");
  assert_error(sw_tree_path(example(), 3), "out of range");
  assert_ok(sw_use_convention(SW_R_CONVENTION));
  assert_text(sw_tree_path(example(), 2), "v[[3]]");
  assert_text(sw_tree_path(SW_LIST(example()), 0), "[[1]]$u");
}

static void a_mismatch_names_the_first_difference(void **state) {
  assert_ok(sw_tree_match(example(), sw_tree_structure(example())));
  sw_value v = SW_LIST(sw_real(2), sw_real(2), sw_real(3));
  sw_value other = sw_list(2, (sw_value[]){sw_real(1), v}, (const char *[]){"u", "v"});
  assert_fails(sw_tree_match(example(), other), "differ at `v[1]`: NULL and *");
  assert_fails(sw_tree_match(example(), SW_LIST(sw_real(1), v)), "differ at the root");
}

static sw_value echo(sw_value argument, void *traces) {
  ++*(int *)traces;
  return argument;
}

static void a_label_is_part_of_the_structure(void **state) {
  sw_value fit = sw_with_label(example(), sw_text("fit"));
  assert_int_equal(sw_tree_size(fit), 3);
  assert_int_equal(sw_kind_of(sw_label(example())), SW_KIND_NULL);
  assert_ok(sw_tree_match(sw_tree_structure(fit), sw_with_label(example(), sw_text("fit"))));
  assert_fails(sw_tree_match(SW_LIST(fit), SW_LIST(example())), "`[0]`: the lists have different");
  assert_error(sw_with_label(fit, sw_real(1)), "text or a static value");

  int traces = 0;
  sw_fn f = sw_jit(sw_closure(echo, &traces));
  const char *labels[] = {"fit", "model", "fit"};
  for (int i = 0; i < 3; i++)
    assert_text(sw_label(sw_call(f, sw_with_label(fit, sw_text(labels[i])))), labels[i]);
  assert_int_equal(traces, 2);
}

static void depth_and_size_are_limited(void **state) {
  sw_value deep = sw_real(1), wide = deep;
  for (int i = 0; i < 500; i++) deep = SW_LIST(deep);
  assert_int_equal(sw_tree_size(deep), 1);
  assert_int_equal(sw_check(SW_LIST(deep)), SW_ERR_LIMIT);
  for (int i = 0; i < 100; i++) wide = SW_LIST(wide, wide);
  assert_error(wide, "2^24 nodes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(leaves_come_depth_first),
      TEST(paths_follow_the_convention),
      TEST(a_mismatch_names_the_first_difference),
      TEST(a_label_is_part_of_the_structure),
      TEST(depth_and_size_are_limited),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
