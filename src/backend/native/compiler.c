/* Finds the system's C compiler and runs it. No shell sees its command. */
#include "backend/native/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "backend/native/native.h"
#include "base/alloc.h"
#include "base/context.h"
#include "base/error.h"
#include "base/paths.h"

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
                                          "-pipe",
                                          "-fPIC",
                                          "-shared",
                                          NULL};

static bool is_program(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Empty entries of PATH, which stand for the working folder, are passed over. */
static bool locate(const char *name, char path[SWI_PATH_SIZE]) {
  if (strchr(name, '/'))
    return snprintf(path, SWI_PATH_SIZE, "%s", name) < SWI_PATH_SIZE && is_program(path);
  const char *folders = swi_getenv("PATH");
  if (!folders) folders = "/usr/bin:/bin";
  while (*folders) {
    size_t length = strcspn(folders, ":");
    if (length > 0 && length < SWI_PATH_SIZE &&
        snprintf(path, SWI_PATH_SIZE, "%.*s/%s", (int)length, folders, name) < SWI_PATH_SIZE &&
        is_program(path))
      return true;
    folders += length + (folders[length] == ':');
  }
  return false;
}

bool swi_compiler_find(swi_compiler *compiler) {
  const char *command = swi_getenv("CC");
  if (!command) command = "cc";
  compiler->n_words = 0;
  if (locate(command, compiler->path)) return true; /* a path may hold spaces */

  if (snprintf(compiler->text, SWI_PATH_SIZE, "%s", command) >= SWI_PATH_SIZE) return false;
  char *rest = NULL;
  const char *program = strtok_r(compiler->text, " \t", &rest);
  if (!program) return false;
  for (const char *word; (word = strtok_r(NULL, " \t", &rest));) {
    if (compiler->n_words == SWI_MAX_COMPILER_WORDS) return false;
    compiler->words[compiler->n_words++] = word;
  }
  return locate(program, compiler->path);
}

const char *swi_native_compiler(void) {
  static _Thread_local swi_compiler compiler;
  return swi_compiler_find(&compiler) ? compiler.path : NULL;
}

typedef struct {
  const char *const *arguments;
  char *const *environment;
  int input;       /* a descriptor */
  const char *log; /* for its output */
  pid_t group;     /* to join, or 0 to lead a new one */
} launch;

/* Gives an errno. */
static int spawn(launch l, pid_t *child) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  int error = posix_spawn_file_actions_init(&files);
  if (error) return error;
  error = posix_spawnattr_init(&attributes);
  if (!error) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    /* A compiler that inherits an ignored SIGCHLD cannot wait for its own children. */
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setpgroup(&attributes, l.group);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    error = l.input >= 0 ? posix_spawn_file_actions_adddup2(&files, l.input, 0)
                         : posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
    if (!error)
      error = posix_spawn_file_actions_addopen(&files, 1, l.log, O_WRONLY | O_CREAT, 0600);
    if (!error) error = posix_spawn_file_actions_adddup2(&files, 1, 2);
    if (!error)
      error = posix_spawn(child, l.arguments[0], &files, &attributes, (char *const *)l.arguments,
                          l.environment);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&files);
  return error;
}

/* A process can die with no chance to tidy up, as the children of mclapply() do. So a guard leads
 * the compiler's process group, and reads from a pipe that closes only then. */
typedef struct {
  pid_t process;
  int pipe;
} guard;

static int start_guard(const char *folder, guard *g) {
  static const char script[] = "trap '' TERM; read -r _; kill 0; command -p rm -rf -- \"$1\"";
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return errno;
  const char *const arguments[] = {"/bin/sh", "-c", script, "swage", folder, NULL};
  int error = spawn((launch){arguments, (char *[]){NULL}, ends[0], "/dev/null", 0}, &g->process);
  close(ends[0]);
  if (error) close(ends[1]);
  g->pipe = ends[1];
  return error;
}

static void reap(pid_t child) {
  while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}

/* Ends all of the group. */
static void stop_guard(guard g) {
  kill(-g.process, SIGKILL);
  reap(g.process);
  close(g.pipe);
}

/* If the program reaps children itself, the status is lost and counts as success: the caller
 * then learns of a failure from the missing output. */
static sw_status await(pid_t child, int *exit_status) {
  for (;;) {
    pid_t ended = waitpid(child, exit_status, WNOHANG);
    if (ended == child || (ended < 0 && errno != EINTR)) return SW_OK;
    SWI_TRY(swi_poll_cancel());
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
}

static sw_status report(const swi_compiler *compiler, int exit_status, const char *log) {
  char output[1000] = "";
  int file = open(log, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    ssize_t length = read(file, output, sizeof output - 1);
    while (length > 0 && output[length - 1] == '\n') output[--length] = '\0';
    close(file);
  }
  char how[32] = "to write its output";
  if (WIFSIGNALED(exit_status))
    (void)snprintf(how, sizeof how, "with signal %d", WTERMSIG(exit_status));
  else if (exit_status != 0)
    (void)snprintf(how, sizeof how, "with status %d", WEXITSTATUS(exit_status));
  return swi_fail(SW_ERR_BACKEND, "the C compiler %s failed %s%s%s", compiler->path, how,
                  *output ? ":\n" : "", output);
}

sw_status swi_compiler_run(const swi_compiler *compiler, swi_compiler_files files,
                           char *const *environment) {
  const char *arguments[SWI_MAX_COMPILER_WORDS + SWI_COUNT_OF(swi_compiler_flags) + 5];
  int count = 0;
  arguments[count++] = compiler->path;
  for (int i = 0; i < compiler->n_words; i++) arguments[count++] = compiler->words[i];
  for (int i = 0; swi_compiler_flags[i]; i++) arguments[count++] = swi_compiler_flags[i];
  const char *const last[] = {"-o", files.object, files.source, "-lm", NULL};
  memcpy(arguments + count, last, sizeof last);

  guard g = {0};
  pid_t child = 0;
  int exit_status = 0, error = start_guard(files.folder, &g);
  sw_status status = SW_OK;
  if (!error) {
    error = spawn((launch){arguments, environment, -1, files.log, g.process}, &child);
    if (!error) status = await(child, &exit_status);
    stop_guard(g);
    if (status != SW_OK) reap(child);
  }
  if (error)
    return swi_fail(SW_ERR_UNAVAILABLE, "cannot start the C compiler %s: %s", compiler->path,
                    strerror(error));
  if (status == SW_OK && (exit_status != 0 || access(files.object, R_OK) != 0))
    return report(compiler, exit_status, files.log);
  return status;
}
