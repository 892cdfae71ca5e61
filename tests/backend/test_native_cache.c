/* The disk cache of compiled code, and the compiler behind it. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "backend/native/cache.h"
#include "base/contents.h"
#include "base/system/environment.h"
#include "base/system/library.h"
#include "support/folders.h"

#if HAS_POSIX
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#else
#include "base/system/windows/wide.h"

#include <sddl.h>
#endif

#define COUNTING_COMPILER "touch $$.run; exec cc \"$@\""

static int compilations(void) { return count_files(in_folder(""), ".run", NULL); }
static int entries(const char **path) { return count_files(in_folder("native"), ".so", path); }

/* -1 if there is no library. */
static int call_and_unload(void *library) {
  if (!library) return -1;
  void *symbol = swi_find_symbol(library, "answer");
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

static swi_file_facts facts_at(const char *path) {
  swi_file_facts facts;
  assert_true(swi_describe_path(path, &facts));
  return facts;
}

/* Keeps so many of a file's bytes, and puts `ending` after them. */
static void cut(const char *path, int64_t size, const char *ending) {
  swi_text old = {0};
  assert_true(swi_read_contents(path, &old) && swi_remove(path));
  assert_true(swi_write_contents(path, old.data, (size_t)size, ending));
  swi_text_free(&old);
}

#if HAS_POSIX

static pid_t answer_in_child(int value) {
  pid_t child = fork();
  if (child == 0) _exit(answer(value));
  return child;
}

/* Minus the signal, if one killed it. */
static int status_of(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

static void backdate(const char *path, time_t seconds) {
  struct timespec then = {.tv_sec = time(NULL) - seconds};
  assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void open_to_all(const char *folder) {
  struct stat status;
  assert_true(stat(folder, &status) == 0 && (status.st_mode & 0777) == 0700);
  assert_int_equal(chmod(folder, 0777), 0);
}

#else

static void backdate(const char *path, time_t seconds) {
  wchar_t wide[SWI_PATH_SIZE];
  assert_true(swi_widen_path(path, wide));
  HANDLE file = CreateFileW(wide, FILE_WRITE_ATTRIBUTES, 0, NULL, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS, NULL);
  ULARGE_INTEGER then;
  GetSystemTimeAsFileTime((FILETIME *)&then);
  then.QuadPart -= (uint64_t)seconds * 10000000;
  assert_true(SetFileTime(file, NULL, NULL, (FILETIME *)&then) && CloseHandle(file));
}

static void open_to_all(const char *folder) {
  wchar_t wide[SWI_PATH_SIZE];
  PSECURITY_DESCRIPTOR everyone;
  assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorW(
      L"D:(A;OICI;FA;;;WD)", SDDL_REVISION_1, &everyone, NULL));
  assert_true(swi_widen_path(folder, wide) &&
              SetFileSecurityW(wide, DACL_SECURITY_INFORMATION, everyone));
  LocalFree(everyone);
}

#endif

static void each_source_is_compiled_once(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(2), 2);
  assert_int_equal(answer(1), 1);
#if HAS_POSIX
  assert_int_equal(status_of(answer_in_child(2)), 2);
#endif
  assert_int_equal(compilations(), 2);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 2);
}

static void the_compiler_and_its_flags_are_in_the_key(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  use_compiler_script(COUNTING_COMPILER " # a new version");
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 2);
  swi_setenv("CC", "cc");
  assert_int_equal(answer(1), 1);
  swi_setenv("CC", "cc -DANOTHER_FLAG");
  assert_int_equal(answer(1), 1);
  assert_int_equal(entries(NULL), 4);
}

static void the_folder_is_private(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);

  /* Once others can write there, nothing is read from it or left in it. */
  open_to_all(in_folder("native"));
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(2), 2);
  assert_int_equal(compilations(), 3);
  assert_int_equal(entries(NULL), 1);
}

static void code_compiles_without_a_cache(void **state) {
  swi_setenv("SWAGE_CACHE_DIR", write_text("not a folder", ""));
  assert_int_equal(answer(1), 1);
}

static void a_damaged_entry_is_compiled_again(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  const char *entry = NULL;
  assert_int_equal(answer(1), 1);
  assert_int_equal(entries(&entry), 1);

  cut(entry, facts_at(entry).size / 2, "");
  assert_int_equal(answer(1), 1);
  cut(entry, facts_at(entry).size - 6, "damage");
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 3);
}

#if HAS_POSIX

static void processes_may_compile_one_source_at_once(void **state) {
  enum { PROCESSES = 4 };
  use_compiler_script("touch $$.run\n"
                      "until [ $(ls *.run | wc -l) -ge 4 ]; do sleep 0.01; done\n"
                      "exec cc \"$@\"");
  pid_t children[PROCESSES];
  for (int i = 0; i < PROCESSES; i++) children[i] = answer_in_child(7);
  for (int i = 0; i < PROCESSES; i++) assert_int_equal(status_of(children[i]), 7);
  assert_int_equal(answer(7), 7);
  assert_int_equal(compilations(), PROCESSES);
  assert_int_equal(count_files(in_folder("native"), "", NULL), 1);
}

static void a_kill_in_mid_write_leaves_no_entry(void **state) {
  use_compiler_script("[ -e killed ] && exec cc \"$@\"\n"
                      "touch killed\n"
                      "until [ \"$1\" = -o ]; do shift; done\n"
                      "echo half >\"$2\"; kill -KILL $PPID");
  assert_int_equal(status_of(answer_in_child(1)), -SIGKILL);
  assert_int_equal(entries(NULL), 0);
  assert_int_equal(answer(1), 1);
}

#endif

/* A draft of an entry stays while it might be another process's work. */
static void what_was_abandoned_is_removed(void **state) {
  assert_int_equal(answer(1), 1);
  const char *remains = in_folder("native/swage-build-killed");
  assert_true(swi_make_private_folder(remains));
  write_text("native/swage-build-killed/entry", "half");
  assert_int_equal(answer(2), 2);
  assert_true(swi_may_read(remains));
  backdate(remains, 7200);
  assert_int_equal(answer(3), 3);
  assert_false(swi_may_read(remains));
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
#if HAS_POSIX
  assert_int_equal(truncate(entry, 0), 0);
#endif
  assert_true(swi_remove(entry));
  assert_int_equal(call_and_unload(compiled), 5);
  assert_int_equal(call_and_unload(cached), 5);
  assert_int_equal(count_files(in_folder(""), "", NULL), 1); /* the cache, and no copy */
}

static void the_cache_stands_in_for_the_temporary_folder(void **state) {
  swi_setenv("TMPDIR", in_folder("missing"));
  use_compiler_script("unset TMPDIR; " COUNTING_COMPILER);
  assert_int_equal(answer(1), 1);
  assert_int_equal(answer(1), 1);
  assert_int_equal(compilations(), 1);
}

#if HAS_POSIX
/* gcc resets the signal itself, and clang does not. */
static void the_host_may_ignore_its_children(void **state) {
  swi_setenv("CC", "clang");
  void (*before)(int) = signal(SIGCHLD, SIG_IGN);
  int answered = answer(1);
  (void)signal(SIGCHLD, before);
  assert_int_equal(answered, 1);
}
#endif

static void the_entry_used_longest_ago_goes_first(void **state) {
  use_compiler_script(COUNTING_COMPILER);
  const char *entry = NULL, *stranger = NULL;
  assert_int_equal(answer(1), 1);
  entries(&entry);
  backdate(entry, 100);
  assert_int_equal(answer(2), 2);
  stranger = write_text("native/notes.txt", "not the cache's own");
  swi_trim_compiled(in_folder("native"), facts_at(entry).size * 3 / 2);
  assert_int_equal(entries(&entry), 1);
  assert_true(swi_may_read(stranger));

  backdate(entry, 100);
  assert_int_equal(answer(2), 2);
  assert_int_equal(compilations(), 2);
  assert_true(time(NULL) - facts_at(entry).modified < 100);
}

static void a_new_entry_keeps_the_cache_within_its_limit(void **state) {
  const char *old = in_folder("old");
  const char *entry =
      in_folder("native/0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.so");
  assert_int_equal(answer(1), 1);
  char *zeros = calloc(64 << 20, 1);
  assert_true(zeros && swi_write_contents(old, zeros, 64 << 20, ""));
  free(zeros);
  backdate(old, 100);
  assert_true(swi_rename(old, entry));
  assert_int_equal(answer(2), 2);
  assert_false(swi_may_read(entry));
  assert_int_equal(entries(NULL), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    TEST_IN_FOLDER(each_source_is_compiled_once),
    TEST_IN_FOLDER(the_compiler_and_its_flags_are_in_the_key),
    TEST_IN_FOLDER(the_folder_is_private),
    TEST_IN_FOLDER(code_compiles_without_a_cache),
    TEST_IN_FOLDER(a_damaged_entry_is_compiled_again),
#if HAS_POSIX
    TEST_IN_FOLDER(processes_may_compile_one_source_at_once),
    TEST_IN_FOLDER(a_kill_in_mid_write_leaves_no_entry),
#endif
    TEST_IN_FOLDER(what_was_abandoned_is_removed),
    TEST_IN_FOLDER(the_cache_may_be_deleted_during_a_compilation),
    TEST_IN_FOLDER(loaded_code_outlives_its_entry),
    TEST_IN_FOLDER(the_cache_stands_in_for_the_temporary_folder),
#if HAS_POSIX
    TEST_IN_FOLDER(the_host_may_ignore_its_children),
#endif
    TEST_IN_FOLDER(the_entry_used_longest_ago_goes_first),
    TEST_IN_FOLDER(a_new_entry_keeps_the_cache_within_its_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
