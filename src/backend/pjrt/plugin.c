/* Finding and loading plugins, and reporting their errors. */
#include "backend/pjrt/plugin.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/system/environment.h"
#include "base/system/files.h"
#include "base/system/library.h"
#include "base/system/threads.h"

enum { DEFAULT_CPU_DEVICES = 2, MAX_CPU_DEVICES = 256 };

typedef struct {
  const char *name, *variable, *cached_file, *remedy;
  swi_plugin plugin;
  atomic_bool ready;
} platform_entry;

static platform_entry cpu = {
    .name = "CPU",
    .variable = "PJRT_PLUGIN_PATH_CPU",
    .cached_file = "plugins/cpu/xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so",
    .remedy = "install_swage() in R, or for C programs `make plugin` in swage's sources",
    .plugin = {.platform = SW_CPU}};
static platform_entry cuda = {
    .name = "CUDA",
    .variable = "PJRT_PLUGIN_PATH_CUDA",
    .cached_file = "plugins/cuda/jax_plugins/xla_cuda13/xla_cuda_plugin.so",
    .remedy = "install_swage(\"cuda\") in R, or for C programs `make plugin-cuda` in swage's "
              "sources",
    .plugin = {.platform = SW_CUDA}};

static swi_mutex loading = SWI_MUTEX_INIT;
static atomic_bool touched, forked;

static platform_entry *entry_of(sw_platform platform) {
  if (platform == SW_CPU) return &cpu;
  if (platform == SW_CUDA) return &cuda;
  swi_record(SW_ERR_DEVICE, "%d is no platform", (int)platform);
  return NULL;
}

/* Fork */

static void after_fork_in_child(void) {
  if (touched) forked = true;
  swi_mutex_init(&loading);
}
static void watch_forks(void) { swi_at_fork(NULL, NULL, after_fork_in_child); }

bool swi_plugin_forked(void) { return atomic_load_explicit(&forked, memory_order_relaxed); }

sw_status swi_plugin_refuse_fork(void) {
  if (!swi_plugin_forked()) return SW_OK;
  return swi_fail(SW_ERR_UNAVAILABLE,
                  "XLA cannot run in the forked child of a process that has used it; stay on cpu:0 "
                  "with another back end, or start a new process");
}

/* Errors and events */

static void destroy_error(const swi_plugin *plugin, pjrt_error *error) {
  pjrt_object args = {PJRT_HEADER(args), .object = error};
  if (error) plugin->api->functions[PJRT_ERROR_DESTROY](&args);
}

sw_status swi_plugin_status(const swi_plugin *plugin, pjrt_error *error, const char *action) {
  if (!error) return SW_OK;
  pjrt_error_message text = {PJRT_HEADER(text), .error = error};
  pjrt_error_code code = {PJRT_HEADER(code), .error = error};
  plugin->api->functions[PJRT_ERROR_MESSAGE](&text);
  destroy_error(plugin, plugin->api->functions[PJRT_ERROR_CODE](&code));

  char message[SWI_MESSAGE_SIZE / 2] = "";
  if (text.message_size)
    memcpy(message, text.message,
           text.message_size < sizeof message ? text.message_size : sizeof message - 1);
  destroy_error(plugin, error);

  const char *marked = strstr(message, SWI_MEMORY_MARK);
  if (marked) return swi_fail(SW_ERR_MEMORY, "%s", marked + strlen(SWI_MEMORY_MARK));
  bool memory = code.code == PJRT_CODE_EXHAUSTED || strstr(message, "Out of memory");
  return swi_fail(memory ? SW_ERR_MEMORY : SW_ERR_BACKEND, "XLA could not %s: %s", action, message);
}

void swi_plugin_destroy(const swi_plugin *plugin, pjrt_function function, void *object) {
  if (!object || swi_plugin_forked()) return;
  pjrt_object args = {PJRT_HEADER(args), .object = object};
  destroy_error(plugin, plugin->api->functions[function](&args));
}

sw_status swi_plugin_await(const swi_plugin *plugin, pjrt_event *event, const char *action) {
  pjrt_object args = {PJRT_HEADER(args), .object = event};
  sw_status status = swi_plugin_call(plugin, PJRT_EVENT_AWAIT, &args, action);
  swi_plugin_destroy(plugin, PJRT_EVENT_DESTROY, event);
  return status;
}

/* Finding */

char *swi_pjrt_path(sw_platform platform) {
  const platform_entry *entry = entry_of(platform);
  if (!entry) return NULL;
  const char *given = swi_getenv(entry->variable);
  return given ? swi_expand_path(given) : swi_cache_path(entry->cached_file);
}

bool swi_pjrt_installed(sw_platform platform) {
  const platform_entry *entry = entry_of(platform);
  if (!entry || swi_plugin_forked()) return false;
  if (entry->ready) return true;
  char *path = swi_pjrt_path(platform);
  bool found = path && swi_may_read(path);
  swi_free(path);
  return found;
}

static sw_status refuse_missing(const platform_entry *entry, const char *path) {
  if (swi_getenv(entry->variable))
    return swi_fail(SW_ERR_UNAVAILABLE,
                    "XLA's %s plugin is not at %s, which %s names; unset that and run %s",
                    entry->name, path, entry->variable, entry->remedy);
  return swi_fail(SW_ERR_UNAVAILABLE,
                  "XLA's %s plugin is not installed (there is no %s); run %s, or set %s",
                  entry->name, path, entry->remedy, entry->variable);
}

/* Loading */

sw_status swi_plugin_check_version(const pjrt_api *api, const char *path) {
  int major = api->pjrt_api_version.major_version, minor = api->pjrt_api_version.minor_version;
  if (major == PJRT_MAJOR && minor >= PJRT_OLDEST_MINOR && api->header.struct_size >= sizeof *api)
    return SW_OK;
  return swi_fail(SW_ERR_UNAVAILABLE,
                  "%s has PJRT version %d.%d, and swage needs %d.%d or a later %d.x", path, major,
                  minor, PJRT_MAJOR, PJRT_OLDEST_MINOR, PJRT_MAJOR);
}

static sw_status open_library(platform_entry *entry, const char *path) {
  if (!swi_may_read(path)) return refuse_missing(entry, path);
  /* The plugin reads this as it loads, and has no other way to keep it from logging. */
  if (!swi_getenv("TF_CPP_MIN_LOG_LEVEL")) (void)swi_setenv("TF_CPP_MIN_LOG_LEVEL", "3");
  void *library = swi_load_library(path);
  if (!library)
    return swi_fail(SW_ERR_UNAVAILABLE, "XLA's %s plugin does not load (%s); run %s", entry->name,
                    swi_loader_error(), entry->remedy);

  const pjrt_api *(*get_api)(void);
  void *symbol = swi_find_symbol(library, "GetPjrtApi");
  memcpy((void *)&get_api, (void *)&symbol, sizeof symbol);
  swi_plugin plugin = {.platform = entry->plugin.platform, .api = symbol ? get_api() : NULL};
  if (!plugin.api) return swi_fail(SW_ERR_UNAVAILABLE, "%s is not a PJRT plugin", path);
  SWI_TRY(swi_plugin_check_version(plugin.api, path));

  pjrt_header args = {.struct_size = sizeof args};
  SWI_TRY(swi_plugin_call(&plugin, PJRT_INITIALIZE, &args, "start"));
  SWI_TRY(swi_register_custom_calls(&plugin));
  entry->plugin = plugin;
  return SW_OK;
}

static sw_status cpu_device_count(int64_t *count) {
  const char *given = swi_getenv("PJRT_CPU_DEVICE_COUNT");
  char *end = NULL;
  *count = given ? strtoll(given, &end, 10) : DEFAULT_CPU_DEVICES;
  if (!given || (!*end && *count >= 1 && *count <= MAX_CPU_DEVICES)) return SW_OK;
  return swi_refuse("PJRT_CPU_DEVICE_COUNT must be a whole number from 1 to %d, not \"%.40s\"",
                    MAX_CPU_DEVICES, given);
}

static pjrt_named_value option(const char *name, int type) {
  pjrt_named_value value = {PJRT_HEADER(value), .name = name, .name_size = strlen(name),
                            .type = type, .value_size = 1};
  return value;
}

static sw_status create_client(swi_plugin *plugin) {
  pjrt_named_value options[2];
  pjrt_client_create create = {PJRT_HEADER(create), .create_options = options};
  if (plugin->platform == SW_CPU) {
    options[0] = option("cpu_device_count", PJRT_VALUE_INT64);
    SWI_TRY(cpu_device_count(&options[0].int64_value));
    create.num_options = 1;
  } else {
    /* Else the client takes three quarters of the GPU's memory at once, and never any more. */
    options[0] = option("preallocate", PJRT_VALUE_BOOL);
    options[0].bool_value = false;
    options[1] = option("memory_fraction", PJRT_VALUE_FLOAT);
    options[1].float_value = 1;
    create.num_options = 2;
  }
  sw_status status = swi_plugin_call(plugin, PJRT_CLIENT_CREATE, &create, "start");
  if (status != SW_OK && plugin->platform == SW_CUDA)
    return swi_fail(SW_ERR_UNAVAILABLE,
                    "the CUDA plugin is installed, but needs an NVIDIA GPU with a driver for "
                    "CUDA 13 (%s)",
                    strstr(sw_last_error(), "XLA") ? strstr(sw_last_error(), "XLA") : "");
  SWI_TRY(status);

  pjrt_client_devices list = {PJRT_HEADER(list), .client = create.client};
  SWI_TRY(swi_plugin_call(plugin, PJRT_CLIENT_DEVICES, &list, "list its devices"));
  plugin->client = create.client;
  plugin->devices = list.addressable_devices;
  plugin->n_devices = (int)list.num_addressable_devices;
  return SW_OK;
}

/* A failure is not remembered, since the plugin may be installed later. */
static sw_status load(platform_entry *entry) {
  if (entry->ready) return SW_OK;
  if (!entry->plugin.api) {
    char *path = swi_pjrt_path(entry->plugin.platform);
    sw_status status = path ? open_library(entry, path) : swi_failure();
    swi_free(path);
    SWI_TRY(status);
  }
  SWI_TRY(create_client(&entry->plugin));
  entry->ready = true;
  return SW_OK;
}

static const swi_plugin *plugin_of(sw_platform platform) {
  static swi_once_flag once = SWI_ONCE_INIT;
  platform_entry *entry = entry_of(platform);
  if (!entry || swi_plugin_refuse_fork() != SW_OK) return NULL;
  if (entry->ready) return &entry->plugin;

  swi_once(&once, watch_forks);
  swi_mutex_lock(&loading);
  bool touched_before = atomic_exchange(&touched, true);
  sw_status status = load(entry);
  touched = touched_before || status == SW_OK;
  swi_mutex_unlock(&loading);
  return status == SW_OK ? &entry->plugin : NULL;
}

sw_status swi_pjrt_device_count(sw_platform platform, int *count) {
  const swi_plugin *plugin = plugin_of(platform);
  if (!plugin) return swi_failure();
  *count = plugin->n_devices;
  return SW_OK;
}

const swi_plugin *swi_plugin_for(sw_device device) {
  const swi_plugin *plugin = plugin_of(device.platform);
  if (!plugin || (device.index >= 0 && device.index < plugin->n_devices)) return plugin;
  swi_record(SW_ERR_DEVICE, "there is no device %s: XLA has %d of that platform",
             swi_device_name(device).text, plugin->n_devices);
  return NULL;
}
