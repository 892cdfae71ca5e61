/* Answering the custom calls of a running XLA program: kernels and prints. */
#include <fenv.h>
#include <stdio.h>
#include <string.h>

#include "backend/kernels/kernels.h"
#include "backend/pjrt/buffers.h"
#include "backend/pjrt/ffi.h"
#include "backend/stablehlo/stablehlo.h"
#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/system/library.h"
#include "ir/format.h"

static sw_status malformed(void) {
  return swi_fail(SW_ERR_BACKEND, "XLA made a custom call that swage did not write");
}

/* Lists point into `array`. */
static sw_status read_params(const swi_field *fields, const ffi_array *array, swi_params *params) {
  const int64_t *words = array->data;
  size_t next = 0;
  for (const swi_field *field = fields; field && field->name; field++) {
    if (next == array->size) return malformed();
    int64_t word = words[next++];
    void *member = (char *)params + field->offset;
    switch (field->kind) {
    case SWI_FIELD_BOOL: *(bool *)member = word; break;
    case SWI_FIELD_DTYPE: *(sw_dtype *)member = (sw_dtype)word; break;
    case SWI_FIELD_INT:
    case SWI_FIELD_AXIS: *(int *)member = (int)word; break;
    case SWI_FIELD_INTS:
    case SWI_FIELD_AXES:
      if ((uint64_t)word > array->size - next) return malformed();
      *(sw_ints *)member = (sw_ints){(int)word, words + next};
      next += (size_t)word;
      break;
    default: return malformed();
    }
  }
  return SW_OK;
}

static sw_status read_attributes(const ffi_frame *frame, swi_prim *prim, swi_params *params) {
  const ffi_attributes *attributes = &frame->attrs;
  if (attributes->size != 2 || attributes->types[0] != FFI_ATTRIBUTE_ARRAY ||
      attributes->types[1] != FFI_ATTRIBUTE_STRING)
    return malformed();
  const ffi_string *given = attributes->attrs[1];
  char name[32];
  (void)snprintf(name, sizeof name, "%.*s", (int)given->len, given->ptr);
  *prim = swi_prim_named(name);
  if (*prim == SWI_PRIM_COUNT) return malformed();
  return read_params(swi_prims[*prim].fields, attributes->attrs[0], params);
}

static sw_status read_type(const ffi_buffer *buffer, swi_type *type) {
  return swi_type_init(type, swi_pjrt_dtype(buffer->dtype),
                       (sw_ints){(int)buffer->rank, buffer->dims});
}

/* NULL on failure. */
static const swi_type **read_types(const ffi_buffers *list, swi_arena *arena) {
  swi_type *types = swi_arena_alloc(arena, (size_t)list->size, sizeof *types);
  const swi_type **pointers = swi_arena_alloc(arena, (size_t)list->size, sizeof *pointers);
  if (!types || !pointers) return NULL;
  for (int i = 0; i < list->size; i++) {
    if (read_type(list->buffers[i], &types[i]) != SW_OK) return NULL;
    pointers[i] = &types[i];
  }
  return pointers;
}

static sw_status run_kernel(const ffi_frame *frame, swi_arena *arena) {
  swi_params params = {0};
  swi_buffer **in = swi_arena_alloc(arena, (size_t)frame->args.size, sizeof *in);
  swi_buffer **out = swi_arena_alloc(arena, (size_t)frame->rets.size, sizeof *out);
  swi_kernel_args args = {.params = &params,
                          .n_in = (int)frame->args.size,
                          .n_out = (int)frame->rets.size,
                          .in_types = read_types(&frame->args, arena),
                          .out_types = read_types(&frame->rets, arena),
                          .in = in,
                          .out = out};
  if (!in || !out || !args.in_types || !args.out_types) return swi_failure();
  SWI_TRY(read_attributes(frame, &args.prim, &params));

  for (int i = 0; i < args.n_in; i++) {
    in[i] = swi_byte_size(args.in_types[i])
                ? swi_buffer_view(NULL, frame->args.buffers[i]->data, args.in_types[i]->rank, NULL)
                : swi_buffer_new(0);
    if (in[i]) continue;
    while (i--) swi_buffer_release(in[i]);
    return swi_failure();
  }
  SWI_TRY(swi_kernel_run(&args));
  for (int i = 0; i < args.n_out; i++) {
    if (swi_byte_size(args.out_types[i]))
      swi_buffer_copy_out(out[i], args.out_types[i], frame->rets.buffers[i]->data);
    swi_buffer_release(out[i]);
  }
  return SW_OK;
}

static sw_status call_kernel(const ffi_frame *frame) {
  swi_arena arena = {0};
  sw_status status = run_kernel(frame, &arena);
  swi_arena_free(&arena);
  return status;
}

static sw_status read_print(const ffi_frame *frame, swi_type *type, swi_params *params) {
  swi_prim prim;
  SWI_TRY(read_attributes(frame, &prim, params));
  if (prim != SWI_PRINT || frame->args.size != 2) return malformed();
  return read_type(frame->args.buffers[1], type);
}

static sw_status print_from_cpu(const ffi_frame *frame) {
  swi_type type;
  swi_params params = {0};
  SWI_TRY(read_print(frame, &type, &params));
  return swi_print_array(&type, frame->args.buffers[1]->data, &params);
}

/* Through the driver, which the plugin has loaded. Its functions give 0 on success. */
static bool copy_from_gpu(const ffi_frame *frame, void *to, const void *from, size_t size) {
  void *driver = swi_load_library("libcuda.so.1");
  if (!driver) return false;
  void *symbols[] = {swi_find_symbol(driver, "cuStreamSynchronize"),
                     swi_find_symbol(driver, "cuMemcpyDtoH_v2")};
  struct {
    int (*synchronize)(void *stream);
    int (*copy)(void *to, unsigned long long from, size_t size);
  } cuda;
  memcpy(&cuda, (void *)symbols, sizeof cuda);
  ffi_stream_get get = {PJRT_HEADER(get), .ctx = frame->ctx};
  bool copied = cuda.synchronize && cuda.copy && !frame->api->stream_get(&get) &&
                cuda.synchronize(get.stream) == 0 && cuda.copy(to, (uintptr_t)from, size) == 0;
  swi_unload_library(driver);
  return copied;
}

static sw_status print_from_gpu(const ffi_frame *frame) {
  swi_type type;
  swi_params params = {0};
  SWI_TRY(read_print(frame, &type, &params));
  size_t size = swi_byte_size(&type);
  swi_buffer *copy = swi_buffer_new(size);
  if (!copy) return swi_failure();
  sw_status status = !size || copy_from_gpu(frame, copy->data, frame->args.buffers[1]->data, size)
                         ? swi_print_array(&type, copy->data, &params)
                         : swi_fail(SW_ERR_BACKEND, "an array to print could not leave the GPU");
  swi_buffer_release(copy);
  return status;
}

/* Registration calls a handler once, to ask for its version. */
static bool answer_metadata(const ffi_frame *frame) {
  const pjrt_extension *extension = frame->header.extension_start;
  if (!extension || extension->type != FFI_EXTENSION_METADATA) return false;
  ffi_metadata *metadata = ((const ffi_metadata_extension *)extension)->metadata;
  metadata->api_version = (pjrt_version){{sizeof(pjrt_version), NULL}, FFI_MAJOR, FFI_MINOR};
  metadata->traits = 0;
  return true;
}

static ffi_error *handle(const ffi_frame *frame, sw_status (*work)(const ffi_frame *)) {
  if (answer_metadata(frame) || frame->stage != FFI_STAGE_EXECUTE) return NULL;

  /* XLA's threads flush subnormals to zero, and kernels keep them. */
  fenv_t theirs;
  (void)fegetenv(&theirs);
  (void)fesetenv(FE_DFL_ENV);
  sw_status status = work(frame);
  (void)fesetenv(&theirs);
  if (status == SW_OK) return NULL;

  char message[SWI_MESSAGE_SIZE / 2];
  (void)snprintf(message, sizeof message, "%s%.900s",
                 status == SW_ERR_MEMORY ? SWI_MEMORY_MARK : "", sw_last_error());
  ffi_error_create error = {PJRT_HEADER(error), .message = message, .errc = PJRT_CODE_INTERNAL};
  return frame->api->error_create(&error);
}

static ffi_error *handle_kernel(ffi_frame *frame) { return handle(frame, call_kernel); }
static ffi_error *handle_cpu_print(ffi_frame *frame) { return handle(frame, print_from_cpu); }
static ffi_error *handle_gpu_print(ffi_frame *frame) { return handle(frame, print_from_gpu); }

sw_status swi_register_custom_calls(const swi_plugin *plugin) {
  static const struct {
    sw_platform platform;
    const char *platform_name, *name;
    ffi_handler *handler;
  } handlers[] = {{SW_CPU, "Host", SWI_KERNEL_CALL, handle_kernel},
                  {SW_CPU, "Host", SWI_PRINT_CALL, handle_cpu_print},
                  {SW_CUDA, "CUDA", SWI_PRINT_CALL, handle_gpu_print}};

  /* Without the extension, only programs that make such a call fail to compile. */
  const pjrt_extension *extension = plugin->api->header.extension_start;
  while (extension && extension->type != PJRT_EXTENSION_FFI) extension = extension->next;
  if (!extension || extension->struct_size < sizeof(ffi_extension)) return SW_OK;

  for (int i = 0; i < SWI_COUNT_OF(handlers); i++) {
    if (handlers[i].platform != plugin->platform) continue;
    ffi_registration args = {
        .struct_size = sizeof args,
        .name = {handlers[i].name, strlen(handlers[i].name)},
        .handler = handlers[i].handler,
        .platform = {handlers[i].platform_name, strlen(handlers[i].platform_name)}};
    pjrt_error *error = ((const ffi_extension *)extension)->register_handler(&args);
    SWI_TRY(swi_plugin_status(plugin, error, "register a custom call"));
  }
  return SW_OK;
}
