/* Finds the system's C compiler and runs it. No shell sees its command. */
#include "backend/native/compiler.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "backend/native/native.h"
#include "base/alloc.h"
#include "base/context.h"
#include "base/error.h"
#include "base/host.h"
#include "base/paths.h"
#include "base/system/clock.h"
#include "base/system/environment.h"
#include "base/system/toolchain.h"

/* Flags that gcc and clang both take. They follow those in CC, and undo any that give up IEEE
 * arithmetic: with those, merely loading the code makes the whole process flush subnormals. */
const char *const swi_compiler_flags[] = {"-std=gnu11",
                                          "-O2",
                                          "-fno-fast-math",
                                          "-fno-unsafe-math-optimizations",
                                          "-ftree-vectorize",
#if defined(__x86_64__)
                                          "-march=native",
                                          "-mprefer-vector-width=256",
#endif
                                          "--param=vect-epilogues-nomask=0",
                                          "-ffp-contract=off",
                                          "-fno-math-errno",
                                          "-fno-trapping-math",
                                          "-fno-strict-aliasing",
                                          "-w",
                                          SWI_LIBRARY_FLAGS,
                                          NULL};

#define BLANKS " \t"

/* Cuts the next word from `*text`, in place, as a shell would: a 'b c' "d"e f\ g has four. A
 * backslash is special only before a blank or a quote, so that Windows's paths need no doubling. */
static const char *take_word(char **text) {
  char *word = *text + strspn(*text, BLANKS), *from = word, *to = word, quote = '\0';
  if (!*word) return NULL;
  for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
    const char *escapable = !quote ? BLANKS "'\"" : quote == '"' ? "\"" : "";
    if (*from == '\\' && from[1] && strchr(escapable, from[1]))
      *to++ = *++from;
    else if (quote ? *from == quote : *from == '"' || *from == '\'')
      quote = (char)(quote ? '\0' : *from);
    else
      *to++ = *from;
  }
  *text = from + (*from != '\0');
  *to = '\0';
  return word;
}

/* A path may also hold blanks without quotes, so the longest start that names a program is taken as
 * it stands. Gives what follows that; NULL if there is no such start. */
static char *locate_unquoted(char *command, char path[SWI_PATH_SIZE]) {
  for (char *end = command + strlen(command); end > command; end--) {
    char next = *end;
    if (next && !strchr(BLANKS, next)) continue;
    *end = '\0';
    bool found = swi_find_program(command, path);
    *end = next;
    if (found) return end;
  }
  return NULL;
}

static bool parse(const char *command, swi_compiler *compiler) {
  if (snprintf(compiler->text, SWI_PATH_SIZE, "%s", command) >= SWI_PATH_SIZE) return false;
  char *rest = locate_unquoted(compiler->text, compiler->path);
  if (!rest) {
    rest = compiler->text;
    const char *program = take_word(&rest);
    if (!program || !swi_find_program(program, compiler->path)) return false;
  }
  compiler->n_words = 0;
  for (const char *word; (word = take_word(&rest));) {
    if (compiler->n_words == SWI_MAX_COMPILER_WORDS) return false;
    compiler->words[compiler->n_words++] = word;
  }
  return true;
}

bool swi_compiler_find(swi_compiler *compiler) {
  const char *users = swi_getenv("CC"), *hosts = swi_hosts_choice(SWI_HOST_COMPILER);
  if (users) return parse(users, compiler);
  return (hosts && parse(hosts, compiler)) || parse("cc", compiler) || parse("gcc", compiler);
}

const char *swi_native_compiler(void) {
  static _Thread_local swi_compiler compiler;
  return swi_compiler_find(&compiler) ? compiler.path : NULL;
}

static sw_status await(swi_process *process) {
  while (!swi_process_has_ended(process)) {
    SWI_TRY(swi_poll_cancel());
    swi_sleep(SWI_MILLISECOND);
  }
  return SW_OK;
}

static sw_status report(const swi_compiler *compiler, const swi_process *process, const char *log) {
  char output[1000] = "";
  swi_file file;
  if (swi_open_file(log, &file)) {
    int64_t length = swi_read_some(file, 0, output, sizeof output - 1);
    while (length > 0 && strchr("\r\n", output[length - 1])) output[--length] = '\0';
    (void)swi_close_file(file);
  }
  char how[32] = "to write its output";
  if (process->signal)
    (void)snprintf(how, sizeof how, "with signal %d", process->signal);
  else if (process->status)
    (void)snprintf(how, sizeof how, "with status %d", process->status);
  return swi_fail(SW_ERR_BACKEND, "the C compiler %s failed %s%s%s", compiler->path, how,
                  *output ? ":\n" : "", output);
}

sw_status swi_compiler_run(const swi_compiler *compiler, swi_compiler_files files,
                           swi_environment *environment) {
  const char *arguments[SWI_MAX_COMPILER_WORDS + SWI_COUNT_OF(swi_compiler_flags) + 5];
  int count = 0;
  arguments[count++] = compiler->path;
  for (int i = 0; i < compiler->n_words; i++) arguments[count++] = compiler->words[i];
  for (int i = 0; swi_compiler_flags[i]; i++) arguments[count++] = swi_compiler_flags[i];
  const char *const last[] = {"-o", files.object, files.source, "-lm", NULL};
  memcpy(arguments + count, last, sizeof last);

  swi_process process;
  if (!swi_start_process((swi_command){arguments, environment, files.folder, files.log}, &process))
    return swi_fail(SW_ERR_UNAVAILABLE, "cannot start the C compiler %s: %s", compiler->path,
                    strerror(errno));
  sw_status status = await(&process);
  swi_stop_process(&process);
  /* If its exit status was lost, only the missing output shows a failure. */
  if (status == SW_OK && (process.signal || process.status || !swi_may_read(files.object)))
    return report(compiler, &process, files.log);
  return status;
}
