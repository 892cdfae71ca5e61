/* The loops of tiles.h, written once. The includer defines VECTOR_BYTES, and for each inclusion the
 * element type T and NAME(x), which makes names unique. It may also define:
 *
 *   MULADD(a, b, c)   a * b + c on vectors, rounded once
 *   REGISTERS         how many vectors the processor holds, to get tiles of every shape that fits
 *   NARROW            the table for vectors of half the size
 *   MASK              a type that picks lanes, with FIRST_LANES(count) to make one, and
 *                     LOAD_SOME(from, mask), which gives 0 in the other lanes
 *   STORE_SOME        (to, mask, x), where a store with a mask is fast */

#include "backend/dense/tiles/vectors.inc"

#include "backend/dense/tiles/copies.inc"
#include "backend/dense/tiles/dots.inc"
#include "backend/dense/tiles/strips.inc"
#include "backend/dense/tiles/windows.inc"

#ifndef NARROW
#define NARROW NAME(tiles)
#endif
#define LIST_TILE(vectors, rows) NAME(tile_##rows##_by_##vectors),
#define LIST_TILES(vectors, rows) {rows, {UP_TO_##rows(LIST_TILE, vectors)}},

static const swi_tiles NAME(tiles) = {
    .size = sizeof(T),
    .lanes = LANES,
    .vectors = TILE_VECTORS,
    .narrow = &NARROW,
    .shapes = {EACH_SHAPE(LIST_TILES)},
    .strip = NAME(strip),
    .dots = NAME(dots),
    .column = NAME(column),
    .cached_column = NAME(cached_column),
    .short_column = NAME(short_column),
    .pack = NAME(pack),
    .blend = NAME(blend),
    .windows = NAME(windows),
    .combine = NAME(combine),
};

#undef T
#undef NAME
#undef MULADD
#undef REGISTERS
#undef NARROW
#undef MASK
#undef FIRST_LANES
#undef LOAD_SOME
#undef STORE_SOME
#undef VECTOR
#undef QUAD
#undef LANES
#undef LOAD
#undef STORE
#undef SPLAT
#undef TILE_VECTORS
#undef TILE_ROWS
#undef NARROW_ROWS
#undef EACH_SHAPE
