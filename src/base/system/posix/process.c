/* Other programs on POSIX systems. */
#include "base/system/process.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/system/environment.h"

#ifdef __APPLE__

#include <crt_externs.h>
#define environ (*_NSGetEnviron()) /* a shared library cannot link to the variable */

static bool is_stub(const char *path) {
  static const char *const tools[] = {"/var/db/xcode_select_link/usr/bin",
                                      "/Library/Developer/CommandLineTools/usr/bin/clang",
                                      "/Applications/Xcode.app/Contents/Developer"};
  if (strncmp(path, "/usr/bin/", strlen("/usr/bin/")) != 0 || swi_getenv("DEVELOPER_DIR"))
    return false;
  for (int i = 0; i < SWI_COUNT_OF(tools); i++)
    if (swi_may_read(tools[i])) return false;
  return true;
}

static int open_pipe(int ends[2]) {
  if (pipe(ends) != 0) return -1;
  for (int i = 0; i < 2; i++) (void)fcntl(ends[i], F_SETFD, FD_CLOEXEC);
  return 0;
}

#else

extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */

static bool is_stub(const char *path) { return (void)path, false; }
static int open_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }

#endif

int64_t swi_process_id(void) { return getpid(); }

const char swi_path_list_separator[] = ":";

/* NOLINTNEXTLINE(readability-non-const-parameter): it changes on Windows */
bool swi_is_program(char path[SWI_PATH_SIZE]) {
  swi_file_facts facts;
  return swi_describe_path(path, &facts) && facts.kind == SWI_REGULAR_FILE &&
         access(path, X_OK) == 0 && !is_stub(path);
}

#define TEMPORARY "TMPDIR="

struct swi_environment {
  char temporary[sizeof TEMPORARY + SWI_PATH_SIZE];
  char *settings[]; /* that one, the others, NULL, and then their text */
};

swi_environment *swi_copy_environment(void) {
  size_t count = 0, bytes = 0, kept = 0;
  while (environ && environ[count]) bytes += strlen(environ[count++]) + 1;
  swi_environment *copy = swi_calloc(1, sizeof *copy + (count + 2) * sizeof(char *) + bytes);
  if (!copy) return NULL;
  copy->settings[kept++] = copy->temporary;
  char *text = (char *)(copy->settings + count + 2);
  for (size_t i = 0; i < count; i++) {
    if (strncmp(environ[i], TEMPORARY, strlen(TEMPORARY)) == 0) continue;
    copy->settings[kept++] = text;
    text = stpcpy(text, environ[i]) + 1;
  }
  return copy;
}

typedef struct {
  const char *const *arguments;
  char *const *environment;
  int input;       /* a descriptor */
  const char *log; /* for its output */
  pid_t group;     /* to join, or 0 to lead a new one */
} launch;

/* Gives an errno. */
static int spawn(launch l, intptr_t *child) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  pid_t id = 0;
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
      error = posix_spawn(&id, l.arguments[0], &files, &attributes, (char *const *)l.arguments,
                          l.environment);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&files);
  /* As a shell does: some systems return before the child has moved itself to its group. */
  if (!error) (void)setpgid(id, l.group);
  *child = id;
  return error;
}

/* A process can die with no chance to tidy up, as the children of mclapply() do. So a guard leads
 * the program's process group, and reads from a pipe that closes only then. Gives an errno. */
static int start_guard(const char *folder, swi_process *process) {
  static const char script[] = "trap '' TERM; read -r _; kill 0; command -p rm -rf -- \"$1\"";
  int ends[2];
  if (open_pipe(ends) != 0) return errno;
  const char *const arguments[] = {"/bin/sh", "-c", script, "swage", folder, NULL};
  int error =
      spawn((launch){arguments, (char *[]){NULL}, ends[0], "/dev/null", 0}, &process->group);
  close(ends[0]);
  if (error) close(ends[1]);
  process->lifeline = ends[1];
  return error;
}

bool swi_start_process(swi_command command, swi_process *process) {
  swi_environment *environment = command.environment;
  (void)snprintf(environment->temporary, sizeof environment->temporary, TEMPORARY "%s",
                 command.folder);
  *process = (swi_process){0};
  int error = start_guard(command.folder, process);
  if (!error) {
    error = spawn(
        (launch){command.arguments, environment->settings, -1, command.log, (pid_t)process->group},
        &process->child);
    process->ended = error != 0;
    if (error) swi_stop_process(process);
  }
  errno = error;
  return !error;
}

bool swi_process_has_ended(swi_process *process) {
  if (process->ended) return true;
  int how = 0;
  pid_t found = waitpid((pid_t)process->child, &how, WNOHANG);
  process->ended = found == process->child || (found < 0 && errno != EINTR);
  process->signal = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
  process->status = WIFEXITED(how) ? WEXITSTATUS(how) : 0;
  return process->ended;
}

static void reap(intptr_t child) {
  while (waitpid((pid_t)child, NULL, 0) < 0 && errno == EINTR) continue;
}

void swi_stop_process(swi_process *process) {
  kill(-(pid_t)process->group, SIGKILL);
  reap(process->group);
  close((int)process->lifeline);
  if (!process->ended) reap(process->child);
}

#endif
