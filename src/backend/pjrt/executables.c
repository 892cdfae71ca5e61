/* Compiling StableHLO, behind a bounded cache. */
#include "backend/pjrt/executables.h"

#include <string.h>

#include "backend/pjrt/options.h"
#include "base/alloc.h"
#include "base/map.h"
#include "base/system/threads.h"

/* A longer module comes from jit, which has a cache of its own and must be able to free it. */
enum { LONGEST_CACHED_TEXT = 1 << 16 };

typedef struct {
  uint64_t hash, last_use;
  swi_xla_executable *executable;
} slot;

/* A forked child never gets as far as the lock. */
static struct {
  swi_mutex lock;
  uint64_t clock;
  slot slots[SWI_CACHED_EXECUTABLES];
} cache = {.lock = SWI_MUTEX_INIT};

void swi_xla_release(swi_xla_executable *executable) {
  if (!executable || atomic_fetch_sub(&executable->references, 1) != 1) return;
  swi_plugin_destroy(executable->plugin, PJRT_EXECUTABLE_DESTROY, executable->handle);
  swi_free(executable->text);
  swi_free(executable);
}

static swi_xla_executable *look_up(uint64_t hash, sw_device device, const char *text) {
  swi_xla_executable *found = NULL;
  swi_mutex_lock(&cache.lock);
  for (slot *s = cache.slots; s < cache.slots + SWI_CACHED_EXECUTABLES && s->executable; s++) {
    if (s->hash != hash || !swi_same_device(s->executable->device, device)) continue;
    if (strcmp(s->executable->text, text) != 0) continue;
    found = s->executable;
    atomic_fetch_add(&found->references, 1);
    s->last_use = ++cache.clock;
    break;
  }
  swi_mutex_unlock(&cache.lock);
  return found;
}

static void remember(uint64_t hash, swi_xla_executable *executable) {
  atomic_fetch_add(&executable->references, 1);
  swi_mutex_lock(&cache.lock);
  slot *oldest = cache.slots;
  for (slot *s = cache.slots; s < cache.slots + SWI_CACHED_EXECUTABLES; s++)
    if (s->last_use < oldest->last_use) oldest = s;
  swi_xla_executable *evicted = oldest->executable;
  *oldest = (slot){hash, ++cache.clock, executable};
  swi_mutex_unlock(&cache.lock);
  swi_xla_release(evicted);
}

static pjrt_executable *compile(const swi_plugin *plugin, const char *text, size_t length) {
  swi_text options = {0};
  sw_status status = swi_put_compile_options(&options, plugin->platform);
  pjrt_program program = {PJRT_HEADER(program), .code = text, .code_size = length, .format = "mlir",
                          .format_size = strlen("mlir")};
  pjrt_compile args = {PJRT_HEADER(args), .client = plugin->client, .program = &program,
                       .compile_options = options.data, .compile_options_size = options.length};
  if (status == SW_OK) status = swi_plugin_call(plugin, PJRT_COMPILE, &args, "compile the program");
  swi_text_free(&options);
  return status == SW_OK ? args.executable : NULL;
}

swi_xla_executable *swi_xla_compile(const swi_plugin *plugin, sw_device device, char *text) {
  size_t length = strlen(text);
  uint64_t hash = swi_mix_bytes(0, text, length);
  swi_xla_executable *found = look_up(hash, device, text);
  swi_xla_executable *made = found ? NULL : swi_malloc(sizeof *made);
  if (!made) {
    swi_free(text);
    return found;
  }
  *made = (swi_xla_executable){1, plugin, device, compile(plugin, text, length), text};
  if (!made->handle) {
    swi_xla_release(made);
    return NULL;
  }
  if (length <= LONGEST_CACHED_TEXT) remember(hash, made);
  return made;
}
