/* Arrays in files and in bytes. docs/formats.md describes both formats.
 *
 * Stored elements are row-major under either convention. Arrays that are read go to the default
 * device. Malformed input is SW_ERR_IO. */
#ifndef SWAGE_IO_H
#define SWAGE_IO_H

#include "value.h"

/* Writes a flat list of arrays with distinct names as safetensors. The file appears whole or not at
 * all: it is written under another name, then renamed. */
SW_API sw_status sw_save(sw_value arrays, const char *path);
/* The tensors of a safetensors file as a named list, in the order of its header. F16 and BF16 are
 * read as f32. */
SW_API sw_value sw_load(const char *path);

/* The same in memory. A writer sets *size to the bytes that it needs. With NULL `out` that is all;
 * otherwise it writes them, and a smaller `capacity` is an error. */
SW_API sw_status sw_serialize(sw_value arrays, void *out, size_t capacity, size_t *size);
SW_API sw_value sw_unserialize(const void *bytes, size_t size);

/* One array in swage's own versioned form, for bindings that store arrays inside other data. */
SW_API sw_status sw_pack(sw_value array, void *out, size_t capacity, size_t *size);
SW_API sw_value sw_unpack(const void *bytes, size_t size);

#endif
