/* All that the glue does differently on Windows. */
#ifndef SWR_PLATFORM_H
#define SWR_PLATFORM_H

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>

#ifdef _WIN32

#define SWR_PATHS_ARE_UTF8 true

#define sigjmp_buf jmp_buf
#define sigsetjmp(buffer, saves_mask) setjmp(buffer)
#define siglongjmp longjmp

static inline void swr_after_fork(void (*in_child)(void)) { (void)in_child; }

#else

/* The library hands a name's bytes to Unix as they are, and converts them from UTF-8 for Windows.
 */
#define SWR_PATHS_ARE_UTF8 false

static inline void swr_after_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }

#endif

#endif
