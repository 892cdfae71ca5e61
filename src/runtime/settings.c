/* The settings that last as long as a scope, and the names of devices and back ends. */
#include <swage/settings.h>

#include <stdlib.h>
#include <string.h>

#include "backend/pjrt/pjrt.h"
#include "runtime/trace.h"

sw_status sw_use_dtypes(sw_dtype default_float, sw_dtype default_int) {
  SWI_TRY(swi_scope_check());
  if (default_float) SWI_TRY(swi_require_dtype("the default float", default_float, SWI_FLOATS));
  if (default_int) SWI_TRY(swi_require_dtype("the default integer", default_int, SWI_INTEGERS));
  if (default_float) swi_current.default_float = default_float;
  if (default_int) swi_current.default_int = default_int;
  return SW_OK;
}

sw_dtype sw_default_float(void) { return swi_current.default_float; }
sw_dtype sw_default_int(void) { return swi_current.default_int; }

sw_status sw_use_convention(sw_convention convention) {
  SWI_TRY(swi_scope_check());
  if ((unsigned)convention > SW_R_CONVENTION)
    return swi_refuse("%d is no convention", (int)convention);
  swi_current.convention = convention;
  return SW_OK;
}

sw_status sw_use_location(const char *location) {
  SWI_TRY(swi_scope_check());
  char *copy = location ? swi_strdup(location) : NULL;
  if (location && !copy) return swi_failure();
  swi_own_location(copy);
  swi_current.location = copy;
  swi_current.locate = NULL;
  return SW_OK;
}

sw_status sw_use_locator(const char *(*locate)(void *data), void *data) {
  SWI_TRY(sw_use_location(NULL));
  swi_current.locate = locate;
  swi_current.locate_data = data;
  return SW_OK;
}

static const char *const backend_names[] = {
    [SW_AUTO] = "auto", [SW_KERNELS] = "kernels", [SW_PJRT] = "pjrt", [SW_NATIVE] = "native"};

sw_status sw_use_backend(sw_backend backend) {
  SWI_TRY(swi_scope_check());
  if ((unsigned)backend > SW_NATIVE) return swi_refuse("%d is no back end", (int)backend);
  swi_current.backend = backend;
  return SW_OK;
}

sw_backend sw_active_backend(void) { return swi_current.backend; }

const char *sw_backend_name(sw_backend backend) {
  return (unsigned)backend > SW_NATIVE ? "?" : backend_names[backend];
}

sw_status sw_backend_parse(const char *name, sw_backend *backend) {
  for (int i = 0; name && i < SWI_COUNT_OF(backend_names); i++)
    if (strcmp(name, backend_names[i]) == 0) {
      if (backend) *backend = (sw_backend)i;
      return SW_OK;
    }
  return swi_refuse("unknown back end \"%.100s\": there are \"auto\", \"kernels\", \"pjrt\" and "
                    "\"native\"",
                    name ? name : "");
}

sw_status sw_device_count(sw_platform platform, int *count) {
  if (!count || (platform != SW_CPU && platform != SW_CUDA))
    return swi_fail(SW_ERR_DEVICE, "%d is no platform", (int)platform);
  *count = platform == SW_CPU;
  if (platform == SW_CPU && !swi_pjrt_installed(platform)) return SW_OK;
  return swi_pjrt_device_count(platform, count);
}

sw_status swi_device_check(sw_device device) {
  if (swi_is_host(device)) return SW_OK;
  if (device.platform != SW_CPU && device.platform != SW_CUDA)
    return swi_fail(SW_ERR_DEVICE, "%d is no platform", (int)device.platform);
  int count = 0;
  if (swi_pjrt_device_count(device.platform, &count) != SW_OK)
    return swi_add_context("cannot use %s", swi_device_name(device).text);
  if (device.index >= 0 && device.index < count) return SW_OK;
  return swi_fail(SW_ERR_DEVICE, "there is no device %s: the platform has %d",
                  swi_device_name(device).text, count);
}

sw_status sw_device_parse(const char *name, sw_device *device) {
  for (sw_platform platform = SW_CPU; name && platform <= SW_CUDA; platform++) {
    size_t length = strlen(sw_platform_name(platform));
    if (strncmp(name, sw_platform_name(platform), length) != 0) continue;
    const char *index = name + length + (name[length] == ':');
    size_t digits = strspn(index, "0123456789");
    if (index[digits] || digits > 6 || (name[length] == ':') != (digits > 0)) break;
    sw_device parsed = {platform, (int)strtol(index, NULL, 10)};
    SWI_TRY(swi_device_check(parsed));
    if (device) *device = parsed;
    return SW_OK;
  }
  return swi_fail(SW_ERR_DEVICE,
                  "unknown device \"%.100s\": write \"cpu\" or \"cuda\", or add an index as in "
                  "\"cuda:1\"",
                  name ? name : "");
}

sw_status sw_use_device(sw_device device) {
  SWI_TRY(swi_scope_check());
  SWI_TRY(swi_device_check(device));
  swi_current.device = device;
  swi_current.device_pinned = false;
  return SW_OK;
}

sw_status sw_pin_device(sw_device device) {
  SWI_TRY(sw_use_device(device));
  swi_current.device_pinned = true;
  swi_trace_pin(device);
  return SW_OK;
}

sw_device sw_default_device(void) { return swi_current.device; }
