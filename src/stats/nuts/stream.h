/* A chain's random numbers. They are a function of the seed, the chain's number and a counter. */
#ifndef SWI_STATS_NUTS_STREAM_H
#define SWI_STATS_NUTS_STREAM_H

#include <stdint.h>

typedef struct {
  uint64_t key, counter;
} swi_stream;

swi_stream swi_stream_of(uint64_t seed, int chain);
/* Strictly between 0 and 1. */
double swi_next_uniform(swi_stream *stream);
void swi_next_normals(swi_stream *stream, int64_t count, double *normals);

#endif
