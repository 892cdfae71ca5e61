/* The disk cache of compiled code, and the compiler behind it. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "backend/native/cache.h"
#include "support/folders.h"

#define COUNTING_COMPILER "touch $$.run; exec cc \"$@\""

static int compilations(void) { return count_files(in_folder(""), ".run", NULL); }
static int entries(const char **path) { return count_files(in_folder("native"), ".so", path); }

/* -1 if there is no library. */
static int call_and_unload(void *library) {
  if (!library) return -1;
  void *symbol = dlsym(library, "answer");
  int (*function)(void);
  memcpy((void *)&function, (const void *)&symbol, sizeof symbol);
  int value = function();
  swi_unload_compiled(library);
  return value;
}

/* What code that returns `value` returns. */
static int answer(int value) {
  char source[64];
  (void)snprintf(source, sizeof source, "int answer(void) { return %d; }\n", value);
  return call_and_unload(swi_load_compiled(source));
}

static pid_t answer_in_child(int value) {
  pid_t child = fork();
  if (child == 0) _exit(answer(value));
  return child;
}

static int status_of(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static void backdate(const char *path, time_t seconds) {
  struct timespec then = {.tv_sec = time(NULL) - seconds};
  assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static struct stat status_at(const char *path) {
  struct stat status;
  assert_int_equal(stat(path, &status), 0);
  return status;
}

static void each_source_is_compiled_once(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(2), 2);
  assert_int_equal(answer(1), 1);
  assert_int_equal(WEXITSTATUS(status_of(answer_in_child(2))), 2);
  assert_int_equal(compilations(), 2);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 2);
}

static void the_compiler_and_its_flags_are_in_the_key(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  use_compiler_script(COUNTING_COMPILER " # a new version");
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 2);
  setenv("CC", "cc", 1);
  assert_int_equal(answer(1), 1);
  setenv("CC", "cc -DANOTHER_FLAG", 1);
  assert_int_equal(answer(1), 1);
  assert_int_equal(entries(NULL), 4);
}

static void the_folder_is_private(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  assert_int_equal(status_at(in_folder("native")).st_mode & 0777, 0700);

  /* Once others can write there, nothing is read from it or left in it. */
  assert_int_equal(chmod(in_folder("native"), 0777), 0);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(2), 2);
  assert_int_equal(compilations(), 3);
  assert_int_equal(entries(NULL), 1);
}

static void code_compiles_without_a_cache(void **state) {
  setenv("SWAGE_CACHE_DIR", write_text("not a folder", ""), 1);
  assert_int_equal(answer(1), 1);
}

static void a_damaged_entry_is_compiled_again(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  const char *entry = NULL;
  assert_int_equal(answer(1), 1);
  assert_int_equal(entries(&entry), 1);

  assert_int_equal(truncate(entry, status_at(entry).st_size / 2), 0);
  assert_int_equal(answer(1), 1);
  int file = open(entry, O_WRONLY);
  assert_int_equal(pwrite(file, "damage", 6, 4096), 6);
  assert_int_equal(close(file), 0);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 3);
}

static void processes_may_compile_one_source_at_once(void **state) {
  enum { PROCESSES = 4 };
  use_compiler_script("touch $$.run\n"
                      "until [ $(ls *.run | wc -l) -ge 4 ]; do sleep 0.01; done\n"
                      "exec cc \"$@\"");
  pid_t children[PROCESSES];
  for (int i = 0; i < PROCESSES; i++) children[i] = answer_in_child(7);
  for (int i = 0; i < PROCESSES; i++) assert_int_equal(WEXITSTATUS(status_of(children[i])), 7);
  assert_int_equal(answer(7), 7);
  assert_int_equal(compilations(), PROCESSES);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 1);
}

static void a_kill_in_mid_write_leaves_no_entry(void **state) {
  use_compiler_script("[ -e killed ] && exec cc \"$@\"\n"
                      "touch killed\n"
                      "until [ \"$1\" = -o ]; do shift; done\n"
                      "echo half >\"$2\"; kill -KILL $PPID");
  assert_true(WIFSIGNALED(status_of(answer_in_child(1))));
  assert_int_equal(entries(NULL), 0);
  assert_int_equal(answer(1), 1);

  /* A draft of an entry stays while it might be another process's work. */
  const char *remains = in_folder("native/swage-build-killed");
  assert_int_equal(mkdir(remains, 0700), 0);
  write_text("native/swage-build-killed/entry", "half");
  assert_int_equal(answer(2), 2);
  assert_int_equal(access(remains, F_OK), 0);
  backdate(remains, 7200);
  assert_int_equal(answer(3), 3);
  assert_int_equal(access(remains, F_OK), -1);
}

static void the_cache_may_be_deleted_during_a_compilation(void **state) {
  use_compiler_script("rm -r native; exec cc \"$@\"");
  assert_int_equal(answer(1), 1);
  assert_int_equal(entries(NULL), 1);
}

/* Emptying a file takes away its pages, as NFS does when another machine removes it. */
static void loaded_code_outlives_its_entry(void **state) {
  static const char source[] = "int answer(void) { return 5; }\n";
  void *compiled = swi_load_compiled(source), *cached = swi_load_compiled(source);
  const char *entry = NULL;
  assert_int_equal(entries(&entry), 1);
  assert_int_equal(truncate(entry, 0), 0);
  assert_int_equal(call_and_unload(compiled), 5);
  assert_int_equal(call_and_unload(cached), 5);
}

static void the_cache_stands_in_for_the_temporary_folder(void **state) {
  setenv("TMPDIR", in_folder("missing"), 1);
  use_compiler_script("unset TMPDIR; " COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 1);
}

/* gcc resets the signal itself, and clang does not. */
static void the_host_may_ignore_its_children(void **state) {
  setenv("CC", "clang", 1);
  void (*before)(int) = signal(SIGCHLD, SIG_IGN);
  int answered = answer(1);
  (void)signal(SIGCHLD, before);
  assert_int_equal(answered, 1);
}

static void the_entry_used_longest_ago_goes_first(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  const char *entry = NULL, *stranger = NULL;
  assert_int_equal(answer(1), 1);
  entries(&entry);
  backdate(entry, 100);
  assert_int_equal(answer(2), 2);
  stranger = write_text("native/notes.txt", "not the cache's own");
  swi_trim_compiled(in_folder("native"), status_at(entry).st_size * 3 / 2);
  assert_int_equal(entries(&entry), 1);
  assert_int_equal(access(stranger, F_OK), 0);

  backdate(entry, 100);
  assert_int_equal(answer(2), 2);
  assert_int_equal(compilations(), 2);
  assert_true(time(NULL) - status_at(entry).st_mtime < 100);
}

static void a_new_entry_keeps_the_cache_within_its_limit(void **state) {
  const char *old = write_text("old", "");
  const char *entry =
      in_folder("native/0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.so");
  assert_int_equal(answer(1), 1);
  assert_int_equal(truncate(old, 64 << 20), 0);
  backdate(old, 100);
  assert_int_equal(rename(old, entry), 0);
  assert_int_equal(answer(2), 2);
  assert_int_equal(access(entry, F_OK), -1);
  assert_int_equal(entries(NULL), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_FOLDER(each_source_is_compiled_once),
      TEST_IN_FOLDER(the_compiler_and_its_flags_are_in_the_key),
      TEST_IN_FOLDER(the_folder_is_private),
      TEST_IN_FOLDER(code_compiles_without_a_cache),
      TEST_IN_FOLDER(a_damaged_entry_is_compiled_again),
      TEST_IN_FOLDER(processes_may_compile_one_source_at_once),
      TEST_IN_FOLDER(a_kill_in_mid_write_leaves_no_entry),
      TEST_IN_FOLDER(the_cache_may_be_deleted_during_a_compilation),
      TEST_IN_FOLDER(loaded_code_outlives_its_entry),
      TEST_IN_FOLDER(the_cache_stands_in_for_the_temporary_folder),
      TEST_IN_FOLDER(the_host_may_ignore_its_children),
      TEST_IN_FOLDER(the_entry_used_longest_ago_goes_first),
      TEST_IN_FOLDER(a_new_entry_keeps_the_cache_within_its_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
