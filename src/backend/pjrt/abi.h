/* The subset of the PJRT C ABI that the library calls, as of version 0.81.
 *
 * Members have the names that they have in XLA's pjrt_c_api.h, against which a test checks every
 * size and offset. Later versions only append members and functions. */
#ifndef SWI_PJRT_ABI_H
#define SWI_PJRT_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PJRT_MAJOR = 0, PJRT_OLDEST_MINOR = 81 };

typedef struct pjrt_error pjrt_error;
typedef struct pjrt_event pjrt_event;
typedef struct pjrt_client pjrt_client;
typedef struct pjrt_device pjrt_device;
typedef struct pjrt_buffer pjrt_buffer;
typedef struct pjrt_executable pjrt_executable;

typedef struct pjrt_extension {
  size_t struct_size;
  int type;
  struct pjrt_extension *next;
} pjrt_extension;

/* Nearly every struct starts with this. */
typedef struct {
  size_t struct_size;
  pjrt_extension *extension_start;
} pjrt_header;

/* An initialiser, as in: pjrt_compile args = {PJRT_HEADER(args), ...}. */
#define PJRT_HEADER(variable) .header = {.struct_size = sizeof(variable)}

enum { PJRT_EXTENSION_FFI = 5 };
enum { PJRT_CODE_EXHAUSTED = 8, PJRT_CODE_INTERNAL = 13 };
enum { PJRT_VALUE_INT64 = 1, PJRT_VALUE_FLOAT = 3, PJRT_VALUE_BOOL = 4 };
enum { PJRT_HOST_COPY = 0, PJRT_HOST_SHARE = 2, PJRT_HOST_LEND = 3 };

typedef enum {
  PJRT_PRED = 1,
  PJRT_S8,
  PJRT_S16,
  PJRT_S32,
  PJRT_S64,
  PJRT_U8,
  PJRT_U16,
  PJRT_U32,
  PJRT_U64,
  PJRT_F32 = 11,
  PJRT_F64
} pjrt_element;

/* Positions in the plugin's array of functions. */
typedef enum {
  PJRT_ERROR_DESTROY = 0,
  PJRT_ERROR_MESSAGE = 1,
  PJRT_ERROR_CODE = 2,
  PJRT_INITIALIZE = 3,
  PJRT_EVENT_DESTROY = 5,
  PJRT_EVENT_AWAIT = 8,
  PJRT_CLIENT_CREATE = 10,
  PJRT_CLIENT_DEVICES = 16,
  PJRT_COMPILE = 20,
  PJRT_FROM_HOST = 22,
  PJRT_EXECUTABLE_DESTROY = 50,
  PJRT_EXECUTE = 55,
  PJRT_BUFFER_DESTROY = 58,
  PJRT_TO_DEVICE = 69,
  PJRT_TO_HOST = 70,
  PJRT_BUFFER_READY = 72,
  PJRT_BUFFER_PIN = 74,
  PJRT_BUFFER_UNPIN = 75,
  PJRT_BUFFER_ADDRESS = 76,
  PJRT_FUNCTION_COUNT
} pjrt_function;

typedef struct {
  pjrt_header header;
  int major_version, minor_version;
} pjrt_version;

typedef struct {
  pjrt_header header;
  pjrt_version pjrt_api_version;
  /* The first two return nothing. */
  pjrt_error *(*functions[PJRT_FUNCTION_COUNT])(void *args);
} pjrt_api;

/* The arguments of a function that takes one object and gives nothing. */
typedef struct {
  pjrt_header header;
  void *object;
} pjrt_object;

/* The same for one that gives a pointer. */
typedef struct {
  pjrt_header header;
  void *object, *result;
} pjrt_query;

typedef struct {
  pjrt_header header;
  const pjrt_error *error;
  const char *message;
  size_t message_size;
} pjrt_error_message;

typedef struct {
  pjrt_header header;
  const pjrt_error *error;
  int code;
} pjrt_error_code;

typedef struct {
  pjrt_header header;
  const char *name;
  size_t name_size;
  int type;
  union {
    int64_t int64_value;
    float float_value;
    bool bool_value;
  };
  size_t value_size;
} pjrt_named_value;

typedef struct {
  pjrt_header header;
  const pjrt_named_value *create_options;
  size_t num_options;
  void *kv_get_callback, *kv_get_user_arg, *kv_put_callback, *kv_put_user_arg;
  pjrt_client *client;
  void *kv_try_get_callback, *kv_try_get_user_arg;
} pjrt_client_create;

typedef struct {
  pjrt_header header;
  pjrt_client *client;
  pjrt_device *const *addressable_devices;
  size_t num_addressable_devices;
} pjrt_client_devices;

typedef struct {
  pjrt_header header;
  const char *code;
  size_t code_size;
  const char *format;
  size_t format_size;
} pjrt_program;

typedef struct {
  pjrt_header header;
  pjrt_client *client;
  const pjrt_program *program;
  const char *compile_options;
  size_t compile_options_size;
  pjrt_executable *executable;
} pjrt_compile;

typedef struct {
  pjrt_header header;
  pjrt_client *client;
  const void *data;
  pjrt_element type;
  const int64_t *dims;
  size_t num_dims;
  const int64_t *byte_strides;
  size_t num_byte_strides;
  int host_buffer_semantics;
  pjrt_device *device;
  void *memory, *device_layout;
  pjrt_event *done_with_host_buffer;
  pjrt_buffer *buffer;
} pjrt_from_host;

typedef struct {
  pjrt_header header;
  pjrt_buffer *src;
  void *host_layout, *dst;
  size_t dst_size;
  pjrt_event *event;
} pjrt_to_host;

typedef struct {
  pjrt_header header;
  pjrt_buffer *buffer;
  pjrt_device *dst_device;
  pjrt_buffer *dst_buffer;
} pjrt_to_device;

typedef struct {
  pjrt_header header;
  void *send_callbacks, *recv_callbacks;
  size_t num_send_ops, num_recv_ops;
  int launch_id;
  const int64_t *non_donatable_input_indices;
  size_t num_non_donatable_input_indices;
  void *context;
  const char *call_location;
  size_t num_tasks;
  void *task_ids, *incarnation_ids;
} pjrt_execute_options;

typedef struct {
  pjrt_header header;
  pjrt_executable *executable;
  pjrt_execute_options *options;
  pjrt_buffer *const *const *argument_lists;
  size_t num_devices, num_args;
  pjrt_buffer **const *output_lists;
  pjrt_event **device_complete_events;
  pjrt_device *execute_device;
} pjrt_execute;

#endif
