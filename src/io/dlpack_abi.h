/* The layout of a tensor in DLPack 1.x. Only the outer struct has its official name. */
#ifndef SWI_IO_DLPACK_ABI_H
#define SWI_IO_DLPACK_ABI_H

#include <stdint.h>

enum { SWI_DL_MAJOR = 1, SWI_DL_READ_ONLY = 1 };
enum { SWI_DL_CPU = 1, SWI_DL_CUDA_HOST = 3 };
enum { SWI_DL_INT = 0, SWI_DL_UINT = 1, SWI_DL_FLOAT = 2, SWI_DL_BOOL = 6 };

typedef struct {
  void *data;
  int32_t device_type, device_id;
  int32_t ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape;
  int64_t *strides; /* in elements; NULL for row-major */
  uint64_t byte_offset;
} swi_dl_tensor;

/* Under another major version, only what comes before `flags` may be read. */
struct DLManagedTensorVersioned {
  uint32_t major, minor;
  void *manager_ctx;
  void (*deleter)(struct DLManagedTensorVersioned *self);
  uint64_t flags;
  swi_dl_tensor dl_tensor;
};

#endif
