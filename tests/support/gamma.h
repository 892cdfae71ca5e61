/* A reference for the derivatives of lgamma, which libm lacks. */
#ifndef TESTS_SUPPORT_GAMMA_H
#define TESTS_SUPPORT_GAMMA_H

#include <math.h>

/* The defining series for 200 terms and more, and then three terms of its expansion. */
static inline long double psigammal(long double x, long double n) {
  long double sum = 0;
  int k = 0;
  for (; x + k < 200 + 40 * n; k++) sum += __builtin_powil(x + k, -(int)n - 1);
  long double y = x + k, first = (n + 1) / (y * y), second = first * (n + 2) * (n + 3) / (y * y);
  long double third = second * (n + 4) * (n + 5) / (y * y);
  sum += (n == 0 ? -logl(y) : powl(y, -n) / n) +
         powl(y, -n) * (0.5 / y + first / 12 - second / 720 + third / 30240);
  return (fmodl(n, 2) == 1 ? sum : -sum) * tgammal(n + 1);
}

#endif
