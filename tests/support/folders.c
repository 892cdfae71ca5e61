/* The temporary folder of folders.h. */
#include "support/folders.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/contents.h"
#include "base/paths.h"
#include "base/system/clock.h"
#include "base/system/environment.h"
#include "base/system/process.h"

#ifdef _WIN32
#include "base/system/windows/wide.h"
#endif

enum { PATH_SIZE = 1024 };

static char root[PATH_SIZE];

/* What they held before the test. Empty counts as unset. */
static struct {
  const char *name;
  char value[PATH_SIZE];
} variables[] = {{"CC", ""}, {"SWAGE_CACHE_DIR", ""}, {"TMPDIR", ""}};

int open_folder(void **state) {
  for (int i = 0; i < SWI_COUNT_OF(variables); i++) {
    const char *value = swi_getenv(variables[i].name);
    (void)snprintf(variables[i].value, PATH_SIZE, "%s", value ? value : "");
  }
  /* A shell would trip on this name, and so would any one code page of Windows. */
  (void)snprintf(root, sizeof root, "%s/swage test&é中XXXXXX", swi_temporary_folder());
  if (!swi_make_unique_folder(root) || !swi_setenv("SWAGE_CACHE_DIR", root) ||
      !swi_setenv("TMPDIR", root))
    return -1;
  return open_test(state);
}

static void remove_tree(const char *name, const swi_file_facts *facts, void *folder) {
  swi_path path = swi_join_path(folder, name, "");
  if (facts->kind == SWI_FOLDER) swi_list_folder(path.text, remove_tree, path.text);
  if (facts->kind == SWI_REGULAR_FILE && facts->write_protected) protect(path.text, false);
  (void)swi_remove(path.text);
}

int close_folder(void **state) {
  for (int i = 0; i < SWI_COUNT_OF(variables); i++)
    swi_setenv(variables[i].name, variables[i].value);
  int status = close_test(state);
  swi_list_folder(root, remove_tree, root);
  return status || !swi_remove(root);
}

static const char *joined(const char *first, const char *between, const char *second) {
  char text[2 * PATH_SIZE];
  (void)snprintf(text, sizeof text, "%s%s%s", first, between, second);
  return sw_text_of(sw_text(text));
}

const char *in_folder(const char *name) { return joined(root, "/", name); }

const char *write_text(const char *name, const char *text) {
  const char *path = in_folder(name);
  (void)swi_remove(path);
  assert_true(swi_write_contents(path, text, strlen(text), ""));
  return path;
}

bool exists(const char *name) { return swi_may_read(swi_join_path(root, name, "").text); }

bool file_has(const char *name, const char *text) {
  swi_text contents = {0};
  assert_true(swi_read_contents(in_folder(name), &contents));
  bool found = contents.data && strstr(contents.data, text);
  swi_text_free(&contents);
  return found;
}

#ifdef _WIN32

/* The script is also put after the bridge's code, so that another script is another compiler. */
static const char *program_for(const char *script, const char *text) {
  const char *program = joined(script, "", ".exe");
  char bridge[SWI_PATH_SIZE];
  swi_text code = {0};
  assert_true(swi_find_program("cc", bridge) && swi_read_contents(bridge, &code));
  (void)swi_remove(program);
  assert_true(swi_write_contents(program, code.data, code.length, text));
  swi_text_free(&code);
  return program;
}

void protect(const char *path, bool protected) {
  wchar_t wide[SWI_PATH_SIZE];
  assert_true(swi_widen_path(path, wide));
  assert_int_equal(_wchmod(wide, protected ? S_IREAD : S_IREAD | S_IWRITE), 0);
}

#else

static const char *program_for(const char *script, const char *text) {
  assert_int_equal(chmod(script, 0700), 0);
  return script;
}

void protect(const char *path, bool protected) {
  assert_int_equal(chmod(path, protected ? 0444 : 0644), 0);
}

#endif

const char *write_script(const char *name, const char *body) {
  const char *text = joined("#!/bin/sh\ncd \"${0%/*}\"", "\n", body);
  return program_for(write_text(name, text), text);
}

void use_compiler_script(const char *body) { swi_setenv("CC", write_script("compiler", body)); }

typedef struct {
  const char *folder, *ending, **path;
  int count;
} census;

static void count_file(const char *name, const swi_file_facts *facts, void *data) {
  census *c = data;
  size_t length = strlen(name), wanted = strlen(c->ending);
  if (length < wanted || strcmp(name + length - wanted, c->ending) != 0) return;
  if (c->path) *c->path = joined(c->folder, "/", name);
  c->count++;
}

int count_files(const char *folder, const char *ending, const char **path) {
  census c = {folder, ending, path, 0};
  swi_list_folder(folder, count_file, &c);
  return c.count;
}

int run_program(const char *const *arguments) {
  char program[SWI_PATH_SIZE];
  const char *all[32] = {program}, *log = in_folder("output");
  for (int i = 1; arguments[i]; i++) all[i] = arguments[i];
  assert_true(swi_find_program(*arguments, program));
  swi_environment *environment = swi_copy_environment();
  swi_process process;
  assert_true(swi_start_process((swi_command){all, environment, root, log}, &process));
  while (!swi_process_has_ended(&process)) swi_sleep(SWI_MILLISECOND);
  swi_stop_process(&process);
  swi_free(environment);

  swi_text output = {0};
  if (swi_read_contents(log, &output) && output.data) (void)fputs(output.data, stderr);
  swi_text_free(&output);
  (void)swi_remove(log);
  return process.signal ? -1 : process.status;
}
