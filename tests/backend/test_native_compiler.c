/* Which compiler is found, and what becomes of the words of its command. */
#include <stdio.h>

#include "backend/native/cache.h"
#include "backend/native/compiler.h"
#include "base/alloc.h"
#include "base/system/environment.h"
#include "support/folders.h"

/* `words` has each of them in brackets. */
static void expect_command(const char *path, const char *words) {
  static swi_compiler compiler;
  char found[200] = "";
  assert_true(swi_compiler_find(&compiler));
  assert_string_equal(compiler.path, path);
  for (int i = 0; i < compiler.n_words; i++)
    (void)snprintf(found + strlen(found), sizeof found - strlen(found), "[%s]", compiler.words[i]);
  assert_string_equal(found, words);
}

static void a_command_may_hold_quotes_and_blanks(void **state) {
  const char *path = write_script("my own cc", "");
  write_script("my", "");
  /* What stands before the path, what stands after it, and the words. */
  static const char *const rows[][3] = {
      {"", "", ""},
      {"", " -arch  arm64\t-std=gnu23 ", "[-arch][arm64][-std=gnu23]"},
      {"\"", "\"", ""},
      {" '", "' -I'a b' \"-Dx='1 2'\" ''", "[-Ia b][-Dx='1 2'][]"},
      {"\"", "\" a\\ b -Dx=\\\"y\\\" \"\\\"\" 'z\\'", "[a b][-Dx=\"y\"][\"][z\\]"},
      {"", " -IC:\\a\\b \\\\host\\c", "[-IC:\\a\\b][\\\\host\\c]"}};
  for (int i = 0; i < SWI_COUNT_OF(rows); i++) {
    char command[SWI_PATH_SIZE];
    (void)snprintf(command, sizeof command, "%s%s%s", rows[i][0], path, rows[i][1]);
    assert_true(swi_setenv("CC", command));
    expect_command(path, rows[i][2]);
  }
}

static void the_user_comes_before_the_host_and_the_host_before_cc(void **state) {
  const char *users = write_script("users", ""), *hosts = write_script("hosts", "");
  const char *cc = write_script("cc", ""), *gcc = write_script("gcc", "");
  const char *folders = sw_text_of(sw_text(swi_getenv("PATH")));
  static swi_compiler none;
  assert_ok(sw_configure("compiler", hosts));
  assert_true(swi_setenv("CC", users));
  expect_command(users, "");
  assert_true(swi_setenv("CC", "missing"));
  assert_false(swi_compiler_find(&none));
  assert_true(swi_setenv("CC", NULL));
  expect_command(hosts, "");

  assert_ok(sw_configure("compiler", "missing -O2"));
  char folder[SWI_PATH_SIZE];
  (void)snprintf(folder, sizeof folder, "%.*s", swi_folder_length(cc) - 1, cc);
  assert_true(swi_setenv("PATH", folder));
  expect_command(cc, "");
  assert_true(swi_remove(cc));
  expect_command(gcc, "");
  assert_true(swi_remove(gcc));
  assert_false(swi_compiler_find(&none));
  assert_true(swi_setenv("PATH", folders));
  assert_ok(sw_configure("compiler", NULL));
}

static void code_is_compiled_in_the_hosts_folder(void **state) {
  use_compiler_script("ls host >seen; exec cc \"$@\"");
  assert_true(swi_make_private_folder(in_folder("host")));
  assert_ok(sw_configure("temporary", in_folder("host")));
  void *library = swi_load_compiled("int answer(void) { return 1; }\n");
  assert_ok(sw_configure("temporary", NULL));
  assert_non_null(library);
  swi_unload_compiled(library);
  assert_true(file_has("seen", "swage-build-"));
  assert_int_equal(count_files(in_folder("host"), "", NULL), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_FOLDER(a_command_may_hold_quotes_and_blanks),
      TEST_IN_FOLDER(the_user_comes_before_the_host_and_the_host_before_cc),
      TEST_IN_FOLDER(code_is_compiled_in_the_hosts_folder),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
