/* Arrays in files and in bytes. docs/formats.md describes both formats.
 *
 * Stored elements are row-major under either convention. Arrays that are read go to the default
 * device. Malformed input is SW_ERR_IO. */
#ifndef SWAGE_IO_H
#define SWAGE_IO_H

#include "value.h"

/* Writes a named list of arrays, with its metadata, as safetensors. Arrays in inner lists get
 * dotted names, such as "layers.0.w", and all names must be distinct. The file appears whole or not
 * at all: it is written under another name, then renamed. A write-protected file is not replaced.
 */
SW_API sw_status sw_save(sw_value arrays, const char *path);
/* The tensors of a safetensors file as a named list, in the order of its header, with its metadata.
 * The list is nested only if sw_save() was given one. `path` may also be the index of a sharded
 * checkpoint, such as model.safetensors.index.json. Floats of 8 and 16 bits are read as f32. */
SW_API sw_value sw_load(const char *path);

/* A list's metadata: a named list of text, which is empty if it has none. */
SW_API sw_value sw_metadata(sw_value list);
/* A copy of `list` that carries `metadata`, whose names must be distinct. Lists that are made from
 * it in turn carry none. */
SW_API sw_value sw_with_metadata(sw_value list, sw_value metadata);

/* The same in memory. A writer sets *size to the bytes that it needs. With NULL `out` that is all;
 * otherwise it writes them, and a smaller `capacity` is an error. */
SW_API sw_status sw_serialize(sw_value arrays, void *out, size_t capacity, size_t *size);
SW_API sw_value sw_unserialize(const void *bytes, size_t size);

/* One array in swage's own versioned form, for bindings that store arrays inside other data. */
SW_API sw_status sw_pack(sw_value array, void *out, size_t capacity, size_t *size);
SW_API sw_value sw_unpack(const void *bytes, size_t size);

/* An array on cpu:0, or a donated one, as plain bytes that only this process can read. A binding
 * can hold small arrays that way in its own memory, where they need no finalizer. The first gives
 * the number of bytes, and writes them if `capacity` allows; for any other value it gives 0, with
 * no error. The second gives a new array that behaves as the frozen one did, whatever the settings
 * are and whether or not a function is being traced. */
SW_API size_t sw_freeze(sw_value array, void *out, size_t capacity);
SW_API sw_value sw_thaw(const void *bytes, size_t size);

#endif
