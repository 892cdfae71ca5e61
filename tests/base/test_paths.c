/* Where the cache folder and the plugins are looked for. */

#include "backend/pjrt/pjrt.h"
#include "base/alloc.h"
#include "base/paths.h"
#include "base/system/environment.h"
#include "support/check.h"

static void set(const char *name, const char *value) { assert_true(swi_setenv(name, value)); }

#ifdef _WIN32
#define CACHES "LOCALAPPDATA"
#else
#define CACHES "XDG_CACHE_HOME"
#endif

static void assert_path(char *path, const char *expected) {
  assert_non_null(path);
  assert_string_equal(path, expected);
  swi_free(path);
}

static void the_cache_folder_follows_the_environment(void **state) {
  /* SWAGE_CACHE_DIR, the folder for caches, and the result. */
  static const char *const rows[][3] = {{NULL, NULL, "/home/u/.cache/swage/c"},
                                        {NULL, "/x", "/x/swage/c"},
#ifndef _WIN32
                                        {"", "relative", "/home/u/.cache/swage/c"},
                                        {NULL, "~/x", "/home/u/.cache/swage/c"},
#endif
                                        {"~/x", "/x", "/home/u/x/c"},
                                        {"~", NULL, "/home/u/c"},
                                        {"/a/~/b", NULL, "/a/~/b/c"}};
  set("HOME", "/home/u");
  for (int i = 0; i < SWI_COUNT_OF(rows); i++) {
    set("SWAGE_CACHE_DIR", rows[i][0]);
    set(CACHES, rows[i][1]);
    assert_path(swi_cache_path("c"), rows[i][2]);
  }
  set("PJRT_PLUGIN_PATH_CPU", "~/xla.so");
  assert_path(swi_pjrt_path(SW_CPU), "/home/u/xla.so");
}

static void the_hosts_cache_comes_after_the_users_own(void **state) {
  set(CACHES, "/x");
  set("SWAGE_CACHE_DIR", NULL);
  assert_ok(sw_configure("cache", "/host"));
  assert_path(swi_cache_path("c"), "/host/c");
  set("SWAGE_CACHE_DIR", "/mine");
  assert_path(swi_cache_path("c"), "/mine/c");
  set("SWAGE_CACHE_DIR", NULL);
  assert_ok(sw_configure("cache", ""));
  assert_path(swi_cache_path("c"), "/x/swage/c");
  assert_fails(sw_configure("caches", "/host"), "configure: the name must be");
  assert_fails(sw_configure(NULL, "/host"), "configure: the name must be");
}

static void a_tilde_is_never_the_name_of_a_folder(void **state) {
  set("SWAGE_CACHE_DIR", "~other/x");
  assert_null(swi_cache_path(NULL));
  assert_non_null(strstr(sw_last_error(), "cannot expand ~other/x"));
  set("SWAGE_CACHE_DIR", "~/x");
  set("HOME", NULL);
  set("USERPROFILE", NULL);
  assert_null(swi_cache_path(NULL));
  assert_non_null(strstr(sw_last_error(), "HOME is not set"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_cache_folder_follows_the_environment),
      TEST(the_hosts_cache_comes_after_the_users_own),
      TEST(a_tilde_is_never_the_name_of_a_folder),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
