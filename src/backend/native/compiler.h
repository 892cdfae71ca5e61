/* Turning C source into a loaded library, with the system's compiler and a cache on disk. */
#ifndef SWI_NATIVE_COMPILER_H
#define SWI_NATIVE_COMPILER_H

#include <swage/core.h>

enum { SWI_PATH_SIZE = 4096, SWI_MAX_COMPILER_WORDS = 32 };

/* The command in CC: a program, and the words that follow it. */
typedef struct {
  char path[SWI_PATH_SIZE];
  char text[SWI_PATH_SIZE]; /* holds the words */
  const char *words[SWI_MAX_COMPILER_WORDS];
  int n_words;
} swi_compiler;

/* False if there is none. Records no error. */
bool swi_compiler_find(swi_compiler *compiler);
/* The flags of every compilation, ended by NULL. */
extern const char *const swi_compiler_flags[];
/* Compiles the file `source` to the shared object `object`. The compiler's messages go to the file
 * `log`, and from there into the error. The cancel hook ends the wait. */
sw_status swi_compiler_run(const swi_compiler *compiler, const char *source, const char *object,
                           const char *log);

/* A handle for dlsym() and dlclose() on the compiled `source`, from the cache if it is there. */
void *swi_load_compiled(const char *source);
/* Removes the entries of a cache folder used longest ago, until the rest take at most `limit`
 * bytes, and whatever killed processes left behind. */
void swi_trim_cache(const char *folder, int64_t limit);

#endif
