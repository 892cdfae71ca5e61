/* The subset of XLA's foreign function interface that custom calls need, as of version 0.1. */
#ifndef SWI_PJRT_FFI_H
#define SWI_PJRT_FFI_H

#include "backend/pjrt/abi.h"

/* A plugin accepts a handler that claims a later version, and then never finds it. */
enum { FFI_MAJOR = 0, FFI_MINOR = 1 };
enum { FFI_EXTENSION_METADATA = 1, FFI_STAGE_EXECUTE = 3 };
enum { FFI_ATTRIBUTE_ARRAY = 1, FFI_ATTRIBUTE_STRING = 4, FFI_TOKEN = 17 };

typedef struct ffi_error ffi_error;

typedef struct {
  pjrt_header header;
  const char *message;
  int errc;
} ffi_error_create;

typedef struct {
  pjrt_header header;
  void *ctx, *stream;
} ffi_stream_get;

typedef struct {
  pjrt_header header;
  pjrt_version api_version;
  const void *internal_api;
  ffi_error *(*error_create)(ffi_error_create *args);
  void (*error_message)(void *args);
  void (*error_destroy)(void *args);
  ffi_error *(*handler_register)(void *args);
  ffi_error *(*stream_get)(ffi_stream_get *args);
} ffi_api;

typedef struct {
  pjrt_header header;
  int dtype; /* a pjrt_element, or FFI_TOKEN */
  void *data;
  int64_t rank;
  const int64_t *dims;
} ffi_buffer;

typedef struct {
  pjrt_header header;
  int64_t size;
  const int *types;
  const ffi_buffer *const *buffers;
} ffi_buffers;

typedef struct {
  const char *ptr;
  size_t len;
} ffi_string;

typedef struct {
  int dtype;
  size_t size;
  const void *data;
} ffi_array;

/* Sorted by name */
typedef struct {
  pjrt_header header;
  int64_t size;
  const int *types;
  const ffi_string *const *names;
  const void *const *attrs;
} ffi_attributes;

typedef struct {
  pjrt_header header;
  const ffi_api *api;
  void *ctx;
  int stage;
  ffi_buffers args, rets;
  ffi_attributes attrs;
} ffi_frame;

typedef ffi_error *ffi_handler(ffi_frame *frame);

typedef struct {
  size_t struct_size;
  pjrt_version api_version;
  uint32_t traits;
} ffi_metadata;

typedef struct {
  pjrt_extension extension_base;
  ffi_metadata *metadata;
} ffi_metadata_extension;

/* PJRT's extension for registering handlers */

typedef struct {
  size_t struct_size;
  ffi_string name;
  ffi_handler *handler;
  ffi_string platform;
  uint32_t traits;
} ffi_registration;

typedef struct {
  pjrt_extension base;
  void *type_register, *user_data_add;
  pjrt_error *(*register_handler)(ffi_registration *args);
} ffi_extension;

#endif
