/* The options with which XLA compiles. The numbers of the fields are those of its
 * compile_options.proto. */
#include "backend/pjrt/options.h"

#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/system/files.h"

enum { BUILD_OPTIONS = 3, PORTABLE = 4, OVERRIDE = 7 }; /* of CompileOptions */
enum { REPLICAS = 4, PARTITIONS = 5 };                  /* of its build options */
enum { NAME = 1, VALUE = 2 };                           /* of an override */
enum { STRING = 1, BOOLEAN = 2, INTEGER = 3 };          /* of that one's value */

/* Seven bits to a byte, lowest first. The top bit says that more follow. */
static void put_varint(swi_text *message, size_t number) {
  for (; number > 0x7F; number >>= 7) swi_write(message, &(char){(char)(number | 0x80)}, 1);
  swi_write(message, &(char){(char)number}, 1);
}

static void put_number(swi_text *message, size_t field, size_t number) {
  put_varint(message, field << 3);
  put_varint(message, number);
}

/* Frees `payload`, which is a string or a message. */
static void put_payload(swi_text *message, size_t field, swi_text *payload) {
  put_varint(message, field << 3 | 2);
  put_varint(message, payload->length);
  if (payload->failed)
    message->failed = true;
  else
    swi_write(message, payload->data, payload->length);
  swi_text_free(payload);
}

/* Frees `value`. An override, unlike XLA's debug options, leaves the other defaults alone. */
static void put_override(swi_text *message, const char *name, swi_text *value) {
  swi_text override = {0}, key = {0};
  swi_puts(&key, name);
  put_payload(&override, NAME, &key);
  put_payload(&override, VALUE, value);
  put_payload(message, OVERRIDE, &override);
}

static void set(swi_text *message, const char *name, size_t kind, size_t number) {
  swi_text value = {0};
  put_number(&value, kind, number);
  put_override(message, name, &value);
}

/* XLA would prefer the assembler and libdevice of /usr/local/cuda, which may be of any version, to
 * those of NVIDIA's wheels. It passes over this folder if they are not there. */
static void name_cuda_folder(swi_text *message) {
  char *plugin = swi_pjrt_path(SW_CUDA);
  if (!plugin) {
    message->failed = true;
    return;
  }
  swi_text folder = {0}, value = {0};
  swi_printf(&folder, "%.*s../../nvidia/cu13", swi_folder_length(plugin), plugin);
  swi_free(plugin);
  put_payload(&value, STRING, &folder);
  put_override(message, "xla_gpu_cuda_data_dir", &value);
}

sw_status swi_put_compile_options(swi_text *message, sw_platform platform) {
  swi_text build = {0};
  put_number(&build, REPLICAS, 1); /* XLA aborts without these two */
  put_number(&build, PARTITIONS, 1);
  put_payload(message, BUILD_OPTIONS, &build);
  put_number(message, PORTABLE, true); /* the device is named at each launch */
  set(message, "xla_cpu_enable_fast_min_max", BOOLEAN, false); /* which drops NaN */
  set(message, "xla_allow_excess_precision", BOOLEAN, false);  /* which drops conversions */
  /* A fusion is one long chain of operations, whose latency the widest vectors hide best. */
  set(message, "xla_cpu_prefer_vector_width", INTEGER, 512);
  if (platform == SW_CUDA) name_cuda_folder(message);
  return message->failed ? swi_failure() : SW_OK;
}
