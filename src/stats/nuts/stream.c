/* Threefry for the bits, and Marsaglia's polar method for normals. */
#include "stats/nuts/stream.h"

#include <math.h>

#include "backend/math/scalar.h"

swi_stream swi_stream_of(uint64_t seed, int chain) {
  return (swi_stream){.key = swi_threefry_u64(seed, (uint64_t)chain)};
}

double swi_next_uniform(swi_stream *stream) {
  return ((double)(swi_threefry_u64(stream->key, stream->counter++) >> 12) + 0.5) * 0x1p-52;
}

/* Half of 64 random bits, as a number between -1 and 1 that is never 0. */
static double centred(uint32_t bits) { return ((double)bits + 0.5) * 0x1p-31 - 1; }

void swi_next_normals(swi_stream *stream, int64_t count, double *normals) {
  for (int64_t i = 0; i < count;) {
    uint64_t bits = swi_threefry_u64(stream->key, stream->counter++);
    double x = centred((uint32_t)bits), y = centred((uint32_t)(bits >> 32)), square = x * x + y * y;
    if (square >= 1) continue;
    double stretch = sqrt(-2 * log(square) / square);
    normals[i++] = x * stretch;
    if (i < count) normals[i++] = y * stretch;
  }
}
