/* Threads on Windows. */
#include "base/system/threads.h"

#ifdef _WIN32

#include <fenv.h>
#include <stdlib.h>

#include "base/system/library.h"
#include "base/system/windows/wide.h"

/* No thread may outlive its code, and none can be joined while a library is being unloaded. */
__attribute__((constructor)) static void stay_loaded(void) { swi_pin_own_code(); }

typedef struct {
  void *(*run)(void *data);
  void *data;
  fenv_t settings;
} start;

/* A new thread would round long doubles to 53 bits, where the first may keep 64. MinGW's libm
 * computes in those, so its results would depend on the thread. */
static void *begin(void *given) {
  start s = *(start *)given;
  free(given);
  (void)fesetenv(&s.settings);
  return s.run(s.data);
}

bool swi_start_thread(swi_thread *thread, void *(*run)(void *data), void *data) {
  start *s = malloc(sizeof *s); /* not swi_malloc(), which would record an error */
  pthread_attr_t attributes;
  bool started = false;
  if (s && pthread_attr_init(&attributes) == 0) {
    *s = (start){.run = run, .data = data};
    (void)fegetenv(&s->settings);
    pthread_attr_setstacksize(&attributes, SWI_STACK_BYTES);
    started = pthread_create(thread, &attributes, begin, s) == 0;
    pthread_attr_destroy(&attributes);
  }
  if (!started) free(s);
  return started;
}

void swi_yield(void) { SwitchToThread(); }

/* There is no fork. */
void swi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  (void)before, (void)in_parent, (void)in_child;
}

#endif
