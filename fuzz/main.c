/* libFuzzer's entry points. It passes over arguments that start with two dashes, so ours do:
 *
 *   --target=NAME   the target to run
 *   --seeds=FOLDER  first writes its seeds there */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "target.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *target;

static const char *option(char **arguments, const char *prefix) {
  for (; *arguments; arguments++)
    if (strncmp(*arguments, prefix, strlen(prefix)) == 0) return *arguments + strlen(prefix);
  return NULL;
}

static void write_seed(const char *folder, int index) {
  uint8_t bytes[FUZZ_INPUT_BYTES];
  sw_scope scope = sw_open();
  size_t size = target->seed(index, bytes);
  (void)sw_close(scope);

  char path[PATH_MAX];
  (void)snprintf(path, sizeof path, "%s/seed-%d", folder, index);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    fuzz_fail("cannot write %s", path);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc;
  const fuzz_target *const targets[] = {&fuzz_safetensors, &fuzz_unpack, &fuzz_calls, NULL};
  const char *name = option(*argv, "--target="), *folder = option(*argv, "--seeds=");
  for (int i = 0; name && targets[i]; i++)
    if (strcmp(targets[i]->name, name) == 0) target = targets[i];
  if (!target) fuzz_fail("needs --target=safetensors, --target=unpack or --target=calls");
  for (int index = 0; folder && index < target->n_seeds; index++) write_seed(folder, index);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  (void)fuzz_run(target, bytes, size);
  return 0;
}
