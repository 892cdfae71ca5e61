/* The temporary folder of folders.h. */
#include "support/folders.h"

#include <dirent.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

enum { PATH_SIZE = 1024 };

static char root[PATH_SIZE];

/* What they held before the test. Empty counts as unset. */
static struct {
  const char *name;
  char value[PATH_SIZE];
} variables[] = {{"CC", ""}, {"SWAGE_CACHE_DIR", ""}, {"TMPDIR", ""}};

int open_folder(void **state) {
  for (int i = 0; i < SWI_COUNT_OF(variables); i++) {
    const char *value = getenv(variables[i].name);
    (void)snprintf(variables[i].value, PATH_SIZE, "%s", value ? value : "");
  }
  (void)snprintf(root, sizeof root, "/tmp/swage test;XXXXXX"); /* a shell would trip on this */
  if (!mkdtemp(root) || setenv("SWAGE_CACHE_DIR", root, 1) || setenv("TMPDIR", root, 1)) return -1;
  return open_test(state);
}

int close_folder(void **state) {
  for (int i = 0; i < SWI_COUNT_OF(variables); i++)
    setenv(variables[i].name, variables[i].value, 1);
  return close_test(state) || run_program((const char *[]){"rm", "-rf", root, NULL});
}

static const char *joined(const char *first, const char *between, const char *second) {
  char text[2 * PATH_SIZE];
  (void)snprintf(text, sizeof text, "%s%s%s", first, between, second);
  return sw_text_of(sw_text(text));
}

const char *in_folder(const char *name) { return joined(root, "/", name); }

const char *write_text(const char *name, const char *text) {
  const char *path = in_folder(name);
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  assert_true(fputs(text, file) >= 0);
  assert_int_equal(fclose(file), 0);
  return path;
}

void use_compiler_script(const char *body) {
  const char *path = write_text("compiler", joined("#!/bin/sh\ncd \"${0%/*}\"", "\n", body));
  assert_int_equal(chmod(path, 0700), 0);
  setenv("CC", path, 1);
}

int count_files(const char *folder, const char *ending, const char **path) {
  DIR *listing = opendir(folder);
  if (!listing) return 0;
  int count = 0;
  for (const struct dirent *file; (file = readdir(listing));) {
    size_t length = strlen(file->d_name), wanted = strlen(ending);
    if (*file->d_name == '.' || length < wanted) continue;
    if (strcmp(file->d_name + length - wanted, ending) != 0) continue;
    if (path) *path = joined(folder, "/", file->d_name);
    count++;
  }
  (void)closedir(listing);
  return count;
}

int run_program(const char *const *arguments) {
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, *arguments, NULL, NULL, (char *const *)arguments, environ) == 0)
    (void)waitpid(child, &status, 0);
  return status;
}
