/* Threefry-2x32 with 20 rounds: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
 * 1, 2, 3" (2011). It is written out, so that a loop over blocks is an innermost loop. */

SWI_MATH(void, threefry_round, (uint32_t * x0, uint32_t *x1, int rotation), {
  *x0 += *x1;
  *x1 = (*x1 << rotation | *x1 >> (32 - rotation)) ^ *x0;
})

/* Four rounds, and then the injection of key number `count`. */
SWI_MATH(void, threefry_rounds,
         (uint32_t * x0, uint32_t *x1, uint32_t k0, uint32_t k1, uint32_t count), {
           swi_threefry_round(x0, x1, count & 1 ? 13 : 17);
           swi_threefry_round(x0, x1, count & 1 ? 15 : 29);
           swi_threefry_round(x0, x1, count & 1 ? 26 : 16);
           swi_threefry_round(x0, x1, count & 1 ? 6 : 24);
           *x0 += k0;
           *x1 += k1 + count;
         })

SWI_MATH(uint64_t, threefry_u64, (uint64_t key, uint64_t counter), {
  uint32_t k0 = (uint32_t)key, k1 = (uint32_t)(key >> 32), k2 = k0 ^ k1 ^ 0x1BD11BDA;
  uint32_t x0 = (uint32_t)counter + k0, x1 = (uint32_t)(counter >> 32) + k1;
  swi_threefry_rounds(&x0, &x1, k1, k2, 1);
  swi_threefry_rounds(&x0, &x1, k2, k0, 2);
  swi_threefry_rounds(&x0, &x1, k0, k1, 3);
  swi_threefry_rounds(&x0, &x1, k1, k2, 4);
  swi_threefry_rounds(&x0, &x1, k2, k0, 5);
  return (uint64_t)x1 << 32 | x0;
})
