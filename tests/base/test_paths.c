/* Where the cache folder and the plugins are looked for. */
#include <stdlib.h>

#include "backend/pjrt/pjrt.h"
#include "base/alloc.h"
#include "base/paths.h"
#include "support/check.h"

static void set(const char *name, const char *value) {
  assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

static void assert_path(char *path, const char *expected) {
  assert_non_null(path);
  assert_string_equal(path, expected);
  swi_free(path);
}

static void the_cache_folder_follows_the_environment(void **state) {
  /* SWAGE_CACHE_DIR, XDG_CACHE_HOME and the result. */
  static const char *const rows[][3] = {{NULL, NULL, "/home/u/.cache/swage/c"},
                                        {NULL, "/x", "/x/swage/c"},
                                        {"", "relative", "/home/u/.cache/swage/c"},
                                        {NULL, "~/x", "/home/u/.cache/swage/c"},
                                        {"~/x", "/x", "/home/u/x/c"},
                                        {"~", NULL, "/home/u/c"},
                                        {"/a/~/b", NULL, "/a/~/b/c"}};
  set("HOME", "/home/u");
  for (int i = 0; i < SWI_COUNT_OF(rows); i++) {
    set("SWAGE_CACHE_DIR", rows[i][0]);
    set("XDG_CACHE_HOME", rows[i][1]);
    assert_path(swi_cache_path("c"), rows[i][2]);
  }
  set("PJRT_PLUGIN_PATH_CPU", "~/xla.so");
  assert_path(swi_pjrt_path(SW_CPU), "/home/u/xla.so");
}

static void a_tilde_is_never_the_name_of_a_folder(void **state) {
  set("SWAGE_CACHE_DIR", "~other/x");
  assert_null(swi_cache_path(NULL));
  assert_non_null(strstr(sw_last_error(), "cannot expand ~other/x"));
  set("SWAGE_CACHE_DIR", "~/x");
  set("HOME", NULL);
  assert_null(swi_cache_path(NULL));
  assert_non_null(strstr(sw_last_error(), "HOME is not set"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_cache_folder_follows_the_environment),
      TEST(a_tilde_is_never_the_name_of_a_folder),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
