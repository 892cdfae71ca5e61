/* The system's C compiler. */
#ifndef SWI_NATIVE_COMPILER_H
#define SWI_NATIVE_COMPILER_H

#include <swage/core.h>

#include "base/system/process.h"

enum { SWI_MAX_COMPILER_WORDS = 32 };

/* A command: a program, and the words that follow it. */
typedef struct {
  char path[SWI_PATH_SIZE];
  char text[SWI_PATH_SIZE]; /* holds the words */
  const char *words[SWI_MAX_COMPILER_WORDS];
  int n_words;
} swi_compiler;

/* The command in CC. If that is unset, the first that exists of the host's choice, cc and gcc.
 * False if there is none, which records no error. */
bool swi_compiler_find(swi_compiler *compiler);
/* The flags of every compilation, ended by NULL. */
extern const char *const swi_compiler_flags[];

/* Paths, of which the last three are in the first. */
typedef struct {
  const char *folder, *source, *object, *log;
} swi_compiler_files;

/* Compiles the source to a shared object, with the variables of `environment`. The compiler's
 * messages go to the log, and from there into the error. The cancel hook ends the wait. If this
 * process dies meanwhile, the compiler is stopped. */
sw_status swi_compiler_run(const swi_compiler *compiler, swi_compiler_files files,
                           swi_environment *environment);

#endif
