/* Passing between our buffers and a plugin's, and moving data between devices. */
#include "backend/pjrt/buffers.h"

#include "base/error.h"

static const pjrt_element elements[SWI_DTYPE_END] = {
    [SW_BOOL] = PJRT_PRED, [SW_I8] = PJRT_S8,   [SW_I16] = PJRT_S16, [SW_I32] = PJRT_S32,
    [SW_I64] = PJRT_S64,   [SW_U8] = PJRT_U8,   [SW_U16] = PJRT_U16, [SW_U32] = PJRT_U32,
    [SW_U64] = PJRT_U64,   [SW_F32] = PJRT_F32, [SW_F64] = PJRT_F64};

sw_dtype swi_pjrt_dtype(int element) {
  for (int dtype = SW_BOOL; dtype < SWI_DTYPE_END; dtype++)
    if ((int)elements[dtype] == element) return (sw_dtype)dtype;
  return SW_NO_DTYPE;
}

pjrt_buffer *swi_pjrt_from_host(const swi_plugin *plugin, sw_device device, const void *data,
                                sw_dtype dtype, sw_ints shape, int semantics) {
  pjrt_from_host args = {PJRT_HEADER(args),
                         .client = plugin->client,
                         .data = data,
                         .type = elements[dtype],
                         .dims = shape.items,
                         .num_dims = (size_t)shape.count,
                         .host_buffer_semantics = semantics,
                         .device = plugin->devices[device.index]};
  if (swi_plugin_call(plugin, PJRT_FROM_HOST, &args, "take an array") != SW_OK) return NULL;
  swi_plugin_destroy(plugin, PJRT_EVENT_DESTROY, args.done_with_host_buffer);
  return args.buffer;
}

sw_status swi_pjrt_address(const swi_plugin *plugin, pjrt_buffer *buffer, void **address) {
  pjrt_query args = {PJRT_HEADER(args), .object = buffer};
  SWI_TRY(swi_plugin_call(plugin, PJRT_BUFFER_ADDRESS, &args, "give an array's memory"));
  *address = args.result;
  return SW_OK;
}

static void release_on(sw_platform platform, void *buffer) {
  if (swi_plugin_forked()) return;
  swi_plugin_destroy(swi_plugin_for((sw_device){platform, 0}), PJRT_BUFFER_DESTROY, buffer);
}
static void release_on_cpu(void *buffer) { release_on(SW_CPU, buffer); }
static void release_on_cuda(void *buffer) { release_on(SW_CUDA, buffer); }

/* PJRT may move the memory of a buffer that has no external reference. */
static sw_status pin(const swi_plugin *plugin, pjrt_buffer *buffer) {
  pjrt_object args = {PJRT_HEADER(args), .object = buffer};
  return swi_plugin_call(plugin, PJRT_BUFFER_PIN, &args, "hold an array in place");
}

static void release_pinned(void *buffer) {
  if (swi_plugin_forked()) return;
  swi_plugin_destroy(swi_plugin_for(SWI_HOST), PJRT_BUFFER_UNPIN, buffer);
  release_on_cpu(buffer);
}

swi_buffer *swi_pjrt_adopt(const swi_plugin *plugin, sw_device device, pjrt_buffer *buffer,
                           size_t size) {
  void (*release)(void *) = device.platform == SW_CPU ? release_on_cpu : release_on_cuda;
  if (!swi_is_host(device)) return swi_buffer_adopt(device, buffer, size, true, release, buffer);

  /* An empty one has no memory, and kernels expect an address. */
  if (size && pin(plugin, buffer) == SW_OK) {
    void *data;
    if (swi_pjrt_address(plugin, buffer, &data) == SW_OK)
      return swi_buffer_adopt(device, data, size, true, release_pinned, buffer);
    release = release_pinned;
  }
  release(buffer);
  return size ? NULL : swi_buffer_new(0);
}

static sw_status await_ready(const swi_plugin *plugin, pjrt_buffer *buffer) {
  pjrt_query args = {PJRT_HEADER(args), .object = buffer};
  SWI_TRY(swi_plugin_call(plugin, PJRT_BUFFER_READY, &args, "wait for an array"));
  return swi_plugin_await(plugin, args.result, "compute an array");
}

sw_status swi_pjrt_await(swi_buffer *buffer) {
  const swi_plugin *plugin = swi_plugin_for(buffer->device);
  return plugin ? await_ready(plugin, buffer->data) : swi_failure();
}

static sw_status read_into(const swi_plugin *plugin, pjrt_buffer *from, void *to, size_t size) {
  if (!size) return await_ready(plugin, from);
  pjrt_to_host args = {PJRT_HEADER(args), .src = from, .dst = to, .dst_size = size};
  SWI_TRY(swi_plugin_call(plugin, PJRT_TO_HOST, &args, "copy an array to the host"));
  return swi_plugin_await(plugin, args.event, "compute an array");
}

static swi_buffer *download(swi_buffer *buffer, const swi_type *type) {
  const swi_plugin *plugin = swi_plugin_for(buffer->device);
  swi_buffer *copy = plugin ? swi_buffer_new(swi_byte_size(type)) : NULL;
  if (!copy || read_into(plugin, buffer->data, copy->data, swi_byte_size(type)) == SW_OK)
    return copy;
  swi_buffer_release(copy);
  return NULL;
}

static swi_buffer *upload(swi_buffer *buffer, const swi_type *type, sw_device device) {
  const swi_plugin *plugin = swi_plugin_for(device);
  if (!plugin) return NULL;
  pjrt_buffer *copy = swi_pjrt_from_host(plugin, device, buffer->data, type->dtype,
                                         swi_shape_of(type), PJRT_HOST_COPY);
  return copy ? swi_pjrt_adopt(plugin, device, copy, swi_byte_size(type)) : NULL;
}

static swi_buffer *copy_within_plugin(swi_buffer *buffer, const swi_type *type, sw_device device) {
  const swi_plugin *plugin = swi_plugin_for(device);
  if (!plugin) return NULL;
  pjrt_to_device args = {PJRT_HEADER(args), .buffer = buffer->data,
                         .dst_device = plugin->devices[device.index]};
  if (swi_plugin_call(plugin, PJRT_TO_DEVICE, &args, "copy an array") != SW_OK) return NULL;
  return swi_pjrt_adopt(plugin, device, args.dst_buffer, swi_byte_size(type));
}

swi_buffer *swi_pjrt_transfer(swi_buffer *buffer, const swi_type *type, sw_device device) {
  if (swi_is_host(device)) return download(buffer, type);
  if (swi_is_host(buffer->device)) return upload(buffer, type, device);
  if (buffer->device.platform == device.platform) return copy_within_plugin(buffer, type, device);
  swi_buffer *staged = download(buffer, type);
  swi_buffer *copy = staged ? upload(staged, type, device) : NULL;
  swi_buffer_release(staged);
  return copy;
}
