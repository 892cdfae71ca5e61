/* Other programs on Windows.
 *
 * A program runs in a job, which its children join. The system ends them all when the last handle
 * on the job closes, and so when this process dies. */
#include "base/system/process.h"

#ifdef _WIN32

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "base/alloc.h"
#include "base/system/clock.h"
#include "base/system/windows/wide.h"
#include "base/text.h"

int64_t swi_process_id(void) { return GetCurrentProcessId(); }

const char swi_path_list_separator[] = ";";

/* A batch file is no program: it would hand its arguments to a shell. */
bool swi_is_program(char path[SWI_PATH_SIZE]) {
  static const char ending[] = ".exe";
  size_t length = strlen(path);
  if (length < strlen(ending) || _stricmp(path + length - strlen(ending), ending) != 0) {
    if (length + sizeof ending > SWI_PATH_SIZE) return false;
    memcpy(path + length, ending, sizeof ending);
  }
  swi_file_facts facts;
  return swi_describe_path(path, &facts) && facts.kind == SWI_REGULAR_FILE;
}

/* The environment */

struct swi_environment {
  size_t length;      /* with every NUL */
  wchar_t settings[]; /* "A=1\0B=2\0\0" */
};

swi_environment *swi_copy_environment(void) {
  wchar_t *settings = GetEnvironmentStringsW();
  if (!settings) return swi_out_of_memory(SWI_LONGEST_TEXT), NULL;
  size_t length = 0;
  while (settings[length]) length += wcslen(settings + length) + 1;
  length++;
  swi_environment *copy = swi_malloc(sizeof *copy + length * sizeof *settings);
  if (copy) {
    copy->length = length;
    wmemcpy(copy->settings, settings, length);
  }
  FreeEnvironmentStringsW(settings);
  return copy;
}

/* The settings with the program's folder first in PATH, where the parts of gcc look for their
 * libraries. For swi_free(). */
static wchar_t *settings_for(const swi_environment *environment, const wchar_t *program) {
  static const wchar_t name[] = L"PATH=";
  const wchar_t *all = environment->settings, *path = all;
  while (*path && _wcsnicmp(path, name, wcslen(name)) != 0) path += wcslen(path) + 1;
  size_t before = (size_t)(path - all) + (*path ? wcslen(name) : 0);
  size_t added = *path ? (size_t)(wcsrchr(program, L'\\') - program) + 1 : 0;
  wchar_t *settings = swi_calloc(environment->length + added + 1, sizeof *settings);
  if (!settings) return NULL;
  wmemcpy(settings, all, before);
  wmemcpy(settings + before, program, added);
  if (added) settings[before + added - 1] = L';';
  wmemcpy(settings + before + added, all + before, environment->length - before);
  return settings;
}

/* The command line */

/* A program splits its line itself, by the rule of Microsoft's C library: a quote within quotes
 * takes a backslash, and backslashes are doubled only where a quote follows them. */
static void put_argument(swi_text *line, const char *argument) {
  swi_puts(line, line->length ? " \"" : "\"");
  for (const char *c = argument; *c; c++) {
    char next = c[strspn(c, "\\")];
    if (next == '"' || next == '\0') swi_puts(line, "\\");
    swi_write(line, c, 1);
  }
  swi_puts(line, "\"");
}

static const char *relative_to(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

/* gcc finds its parts from its first argument, so that is the program's full path. For swi_free().
 */
static wchar_t *line_for(swi_command command, const wchar_t *program) {
  char path[SWI_PATH_SIZE];
  if (!swi_narrow(program, path, sizeof path)) return NULL;
  swi_text text = {0};
  put_argument(&text, path);
  for (int i = 1; command.arguments[i]; i++)
    put_argument(&text, relative_to(command.folder, command.arguments[i]));
  wchar_t *line = text.failed ? NULL : swi_calloc(text.length + 1, sizeof *line);
  if (line && !swi_widen(text.data, line, (int)text.length + 1)) {
    swi_free(line);
    line = NULL;
  }
  swi_text_free(&text);
  return line;
}

/* Starting and stopping */

static bool open_for_child(const char *path, DWORD access, DWORD how, HANDLE *file) {
  wchar_t wide[SWI_PATH_SIZE];
  if (!swi_widen_path(path, wide)) return false;
  *file =
      CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, how, 0, NULL);
  return swi_succeeded(*file != INVALID_HANDLE_VALUE);
}

/* The child is suspended, and inherits none of the application's handles. */
static bool create_child(swi_command command, PROCESS_INFORMATION *child) {
  enum { INPUT_FILE, OUTPUT_FILE, FILES };
  wchar_t program[SWI_PATH_SIZE], folder[SWI_PATH_SIZE];
  if (!swi_widen_path(command.arguments[0], program) || !swi_widen_path(command.folder, folder))
    return false;
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(NULL, 1, 0, &size);
  errno = ENOMEM;
  LPPROC_THREAD_ATTRIBUTE_LIST attributes = swi_malloc(size);
  wchar_t *line = line_for(command, program),
          *settings = settings_for(command.environment, program);
  HANDLE files[FILES] = {INVALID_HANDLE_VALUE, INVALID_HANDLE_VALUE};
  bool created = false;

  if (attributes && line && settings &&
      open_for_child("NUL", GENERIC_READ, OPEN_EXISTING, &files[INPUT_FILE]) &&
      open_for_child(command.log, GENERIC_WRITE, CREATE_ALWAYS, &files[OUTPUT_FILE]) &&
      swi_succeeded(InitializeProcThreadAttributeList(attributes, 1, 0, &size))) {
    STARTUPINFOEXW startup = {{.cb = sizeof startup,
                               .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                               .hStdInput = files[INPUT_FILE],
                               .hStdOutput = files[OUTPUT_FILE],
                               .hStdError = files[OUTPUT_FILE]},
                              attributes};
    DWORD flags = CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT |
                  EXTENDED_STARTUPINFO_PRESENT;
    created =
        swi_succeeded(UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                files, sizeof files, NULL, NULL) &&
                      CreateProcessW(program, line, NULL, NULL, TRUE, flags, settings, folder,
                                     &startup.StartupInfo, child));
    DeleteProcThreadAttributeList(attributes);
  }
  for (int i = 0; i < FILES; i++)
    if (files[i] != INVALID_HANDLE_VALUE) CloseHandle(files[i]);
  swi_free(attributes);
  swi_free(line);
  swi_free(settings);
  return created;
}

bool swi_start_process(swi_command command, swi_process *process) {
  HANDLE job = CreateJobObjectW(NULL, NULL);
  if (!swi_succeeded(job != NULL)) return false;
  /* The second keeps a crash from opening a dialog. */
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                     JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  PROCESS_INFORMATION child;
  if (!create_child(command, &child)) return CloseHandle(job), false;

  *process = (swi_process){.child = (intptr_t)child.hProcess, .group = (intptr_t)job};
  bool started = swi_succeeded(AssignProcessToJobObject(job, child.hProcess) &&
                               ResumeThread(child.hThread) != (DWORD)-1);
  CloseHandle(child.hThread);
  if (!started) swi_stop_process(process);
  return started;
}

bool swi_process_has_ended(swi_process *process) {
  DWORD status = 0;
  process->ended = WaitForSingleObject((HANDLE)process->child, 0) != WAIT_TIMEOUT;
  if (process->ended) GetExitCodeProcess((HANDLE)process->child, &status);
  process->status = (int)status;
  return process->ended;
}

static bool is_at_work(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count;
  return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &count, sizeof count,
                                   NULL) &&
         count.ActiveProcesses > 0;
}

/* Processes take a moment to end, and until then their folder cannot be removed. */
void swi_stop_process(swi_process *process) {
  HANDLE child = (HANDLE)process->child, job = (HANDLE)process->group;
  TerminateJobObject(job, 1);
  if (!process->ended) TerminateProcess(child, 1);
  WaitForSingleObject(child, INFINITE);
  CloseHandle(child);
  for (int64_t end = swi_nanoseconds() + SWI_SECOND; is_at_work(job) && swi_nanoseconds() < end;)
    swi_sleep(SWI_MILLISECOND);
  CloseHandle(job);
}

#endif
