/* Reporting what the library has found on this machine. */
#include <swage/info.h>
#include <swage/settings.h>
#include <swage/tree.h>

#include "backend/native/native.h"
#include "backend/pjrt/pjrt.h"
#include "base/paths.h"
#include "runtime/handle.h"

enum { VERSION, CPU_PLUGIN, CUDA_PLUGIN, DEVICES, PROBLEMS, COMPILER, BLAS, THREADS, CACHE, COUNT };

static const char *const names[COUNT] = {"version", "cpu_plugin", "cuda_plugin",
                                         "devices", "problems",   "compiler",
                                         "blas",    "threads",    "cache"};

#if defined(SWI_BLAS_F32)
static const char blas_dtypes[] = "f32, f64";
#elif defined(SWI_BLAS)
static const char blas_dtypes[] = "f64";
#else
static const char blas_dtypes[] = "";
#endif

/* Takes over `path`, which is NULL also where the user has no home. */
static void put_path(swi_text *text, char *path) {
  if (path) swi_puts(text, path);
  if (!path && swi_last_status() == SW_ERR_MEMORY) text->failed = true;
  swi_free(path);
}

static void describe_plugin(sw_platform platform, swi_text *path, swi_text fields[COUNT]) {
  if (!swi_pjrt_installed(platform)) return;
  put_path(path, swi_pjrt_path(platform));
  int count = 0;
  if (swi_pjrt_device_count(platform, &count) != SW_OK)
    swi_printf(&fields[PROBLEMS], "%s%s", fields[PROBLEMS].length ? "\n" : "", sw_last_error());
  for (sw_device device = {platform, 0}; device.index < count; device.index++)
    if (!swi_is_host(device)) swi_printf(&fields[DEVICES], ", %s", swi_device_name(device).text);
}

static sw_value info(void) {
  swi_text fields[COUNT] = {0};
  const char *compiler = swi_native_compiler();
  swi_puts(&fields[VERSION], sw_version());
  swi_puts(&fields[COMPILER], compiler ? compiler : "");
  swi_puts(&fields[BLAS], blas_dtypes);
  swi_printf(&fields[THREADS], "%d", sw_threads());
  put_path(&fields[CACHE], swi_cache_path(NULL));
  swi_puts(&fields[DEVICES], swi_device_name(SWI_HOST).text);
  describe_plugin(SW_CPU, &fields[CPU_PLUGIN], fields);
  describe_plugin(SW_CUDA, &fields[CUDA_PLUGIN], fields);

  sw_value items[COUNT];
  for (int i = 0; i < COUNT; i++) {
    items[i] = fields[i].failed ? swi_error(SW_ERR_MEMORY, "out of memory")
                                : sw_text(fields[i].length ? fields[i].data : "");
    swi_text_free(&fields[i]);
  }
  return sw_list(COUNT, items, names);
}

sw_value sw_info(void) { return SWI_OP("info", info()); }
