/* Running other programs. The other program is this one, and its first argument says what to do. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/contents.h"
#include "base/system/clock.h"
#include "base/system/environment.h"
#include "base/system/process.h"
#include "support/folders.h"

#ifdef _WIN32
#include "base/system/windows/wide.h"

#include <shellapi.h>

/* Those of main() are in the local code page. */
static char **utf8_arguments(char **given) {
  static char text[32][SWI_PATH_SIZE], *all[33];
  int count = 0;
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
  for (int i = 0; i < count; i++) (void)swi_narrow(wide[i], all[i] = text[i], SWI_PATH_SIZE);
  return all;
}
#else
static char **utf8_arguments(char **given) { return given; }
#endif

static const char *self;

static bool start(const char *const *arguments, swi_environment *environment, const char *folder,
                  swi_process *process) {
  bool started = swi_start_process(
      (swi_command){arguments, environment, folder, swi_join_path(folder, "log", "").text},
      process);
  swi_free(environment);
  return started;
}

static void await_file(const char *path) {
  while (!swi_may_read(path)) swi_sleep(SWI_MILLISECOND);
}

/* The other program */

static int echo(char **words) {
  for (; *words; words++) printf("[%s]", *words);
  (void)fprintf(stderr, "<%s>", swi_getenv("SWAGE_TEST_TEXT"));
  return 3;
}

/* It answers each "ask" with an "answer" for as long as it lives, which is at most a minute. */
static int answer_questions(const char *folder) {
  for (int64_t end = swi_nanoseconds() + 60 * (int64_t)SWI_SECOND; swi_nanoseconds() < end;) {
    (void)swi_rename(swi_join_path(folder, "ask", "").text,
                     swi_join_path(folder, "answer", "").text);
    swi_sleep(SWI_MILLISECOND);
  }
  return 0;
}

/* It starts one of those, and dies once that has answered, with no chance to stop it. */
static int abandon_a_child(const char *folder) {
  swi_process child;
  swi_path own = swi_join_path(folder, "own", "");
  if (!swi_make_private_folder(own.text) || !start((const char *[]){self, "answer", folder, NULL},
                                                   swi_copy_environment(), own.text, &child))
    return 1;
  await_file(swi_join_path(folder, "answer", "").text);
  _Exit(0);
}

/* The tests */

static int finish(swi_process *process) {
  while (!swi_process_has_ended(process)) swi_sleep(SWI_MILLISECOND);
  swi_stop_process(process);
  return process->status;
}

static void arguments_and_variables_arrive_as_they_are(void **state) {
  const char *arguments[] = {self,   "echo",     "",    "a b",         "\"", "a\\",
                             "\\\"", "\\\\ \\b", "é中", "%PATH% & $x", NULL};
  assert_true(swi_setenv("SWAGE_TEST_TEXT", "ü文"));
  swi_environment *environment = swi_copy_environment();
  assert_true(swi_setenv("SWAGE_TEST_TEXT", "later"));
  swi_process process;
  assert_true(start(arguments, environment, in_folder("."), &process));
  assert_int_equal(finish(&process), 3);
  assert_true(file_has("log", "[][a b][\"][a\\][\\\"][\\\\ \\b][é中][%PATH% & $x]"));
  assert_true(file_has("log", "<ü文>"));
}

static void a_missing_program_does_not_start(void **state) {
  swi_process process;
  const char *arguments[] = {in_folder("missing"), NULL};
  assert_false(start(arguments, swi_copy_environment(), in_folder("."), &process));
}

/* One that lives answers in a millisecond, and is given fifty for each of twenty questions. */
static void expect_silence(void) {
  for (int i = 0; i < 20; i++) {
    write_text("ask", "");
    swi_sleep(SWI_SECOND / 20);
    if (exists("ask")) return;
  }
  fail_msg("the program still runs");
}

static void a_stopped_program_is_gone(void **state) {
  swi_process process;
  const char *folder = in_folder(".");
  write_text("ask", "");
  assert_true(start((const char *[]){self, "answer", folder, NULL}, swi_copy_environment(), folder,
                    &process));
  await_file(in_folder("answer"));
  assert_false(swi_process_has_ended(&process));
  swi_stop_process(&process);
  expect_silence();
}

static void a_program_dies_with_its_starter(void **state) {
  swi_process process;
  const char *folder = in_folder("."), *own = in_folder("starter");
  write_text("ask", "");
  assert_true(swi_make_private_folder(own));
  assert_true(start((const char *[]){self, "abandon", folder, NULL}, swi_copy_environment(), own,
                    &process));
  while (!swi_process_has_ended(&process)) swi_sleep(SWI_MILLISECOND);
  expect_silence();
  assert_int_equal(finish(&process), 0);
}

int main(int argc, char **argv) {
  argv = utf8_arguments(argv);
  self = argv[0];
  if (argc > 1 && strcmp(argv[1], "echo") == 0) return echo(argv + 2);
  if (argc > 2 && strcmp(argv[1], "answer") == 0) return answer_questions(argv[2]);
  if (argc > 2 && strcmp(argv[1], "abandon") == 0) return abandon_a_child(argv[2]);
  const struct CMUnitTest tests[] = {
      TEST_IN_FOLDER(arguments_and_variables_arrive_as_they_are),
      TEST_IN_FOLDER(a_missing_program_does_not_start),
      TEST_IN_FOLDER(a_stopped_program_is_gone),
      TEST_IN_FOLDER(a_program_dies_with_its_starter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
