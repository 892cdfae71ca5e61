/* Running another program, with no shell and no window. */
#ifndef SWI_SYSTEM_PROCESS_H
#define SWI_SYSTEM_PROCESS_H

#include "base/system/files.h"

int64_t swi_process_id(void);

/* What stands between the folders of PATH. */
extern const char swi_path_list_separator[];
/* Whether that file is a program. On Windows this adds any missing ".exe" to the path. On macOS it
 * is false for the stubs in /usr/bin, if they would only offer to install the developer tools. */
bool swi_is_program(char path[SWI_PATH_SIZE]);

/* A copy of the environment, which stays usable while another thread changes the real one. It is
 * for swi_free(); NULL on failure, which it records. */
typedef struct swi_environment swi_environment;
swi_environment *swi_copy_environment(void);

typedef struct {
  const char *const *arguments; /* the program's path first, and NULL last */
  swi_environment *environment;
  /* A folder for this run alone, which also takes the program's temporary files. On Windows the
   * program runs there and gets relative paths, since gcc may not read letters outside ASCII. */
  const char *folder;
  const char *log; /* a new file for its output and errors. It has no input. */
} swi_command;

typedef struct {
  intptr_t child, group, lifeline; /* the system's */
  bool ended;
  int status, signal; /* once it has ended: its exit status, or the signal that killed it */
} swi_process;

/* False, with errno, on failure. If this process dies, the program and its children are stopped,
 * and on POSIX systems the folder is removed. */
bool swi_start_process(swi_command command, swi_process *process);
/* Does not wait. If the application reaps children itself, the status is lost and reads as 0. */
bool swi_process_has_ended(swi_process *process);
/* Must follow each start. It kills whatever is left of the program and its children. */
void swi_stop_process(swi_process *process);

#endif
