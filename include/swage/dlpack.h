/* Exchanging arrays with other libraries through DLPack, version 1.
 *
 * The struct is only named here, so this header goes with the official <dlpack/dlpack.h>, in either
 * order, and does not need it. */
#ifndef SWAGE_DLPACK_H
#define SWAGE_DLPACK_H

#include "value.h"

struct DLManagedTensorVersioned;

/* A read-only tensor in host memory, which lasts until the consumer calls its deleter, from any
 * thread. It shares the memory of an array on cpu:0, and holds a copy of any other. An empty one
 * has NULL data. NULL on failure. */
SW_API struct DLManagedTensorVersioned *sw_to_dlpack(sw_value array);

/* An array on cpu:0 from a tensor in host memory, which must not change while the array lives.
 * Row-major memory is shared; a strided tensor is copied, as are bools other than 0 and 1. The
 * library calls the deleter: once, from any thread, also when this call fails. */
SW_API sw_value sw_from_dlpack(struct DLManagedTensorVersioned *tensor);

#endif
