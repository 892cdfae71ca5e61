/* MinGW's functions of long doubles are no references: its sines lose all digits at large angles,
 * and others many near their roots. Those of gcc's libquadmath take their place. */
#include <math.h>

#ifdef _WIN32

#include <quadmath.h>

#define UNARY(name)                                                                                \
  long double name##l(long double x) { return (long double)name##q(x); }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
UNARY(erf)
UNARY(erfc)
UNARY(lgamma)

long double powl(long double x, long double y) { return (long double)powq(x, y); }

#endif
