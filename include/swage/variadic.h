/* What SW_LIST() is made of in C, whose preprocessor has no loop. Not for direct use. */
#ifndef SWAGE_VARIADIC_H
#define SWAGE_VARIADIC_H

#include "value.h"

/* The number of arguments, from 1 to 32. */
#define SW_ARITY(...)                                                                              \
  SW_33RD(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, \
          13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SW_33RD(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18,   \
                x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, x31, x32, x33, ...)    \
  x33

/* SW_VALUE() of each of `count` arguments. The second step pastes `count` once it is a number. */
#define SW_VALUES(count, ...) SW_VALUES_PASTED(count, __VA_ARGS__)
#define SW_VALUES_PASTED(count, ...) SW_VALUES_##count(__VA_ARGS__)
#define SW_VALUES_1(x) SW_VALUE(x)
#define SW_VALUES_2(x, ...) SW_VALUE(x), SW_VALUES_1(__VA_ARGS__)
#define SW_VALUES_3(x, ...) SW_VALUE(x), SW_VALUES_2(__VA_ARGS__)
#define SW_VALUES_4(x, ...) SW_VALUE(x), SW_VALUES_3(__VA_ARGS__)
#define SW_VALUES_5(x, ...) SW_VALUE(x), SW_VALUES_4(__VA_ARGS__)
#define SW_VALUES_6(x, ...) SW_VALUE(x), SW_VALUES_5(__VA_ARGS__)
#define SW_VALUES_7(x, ...) SW_VALUE(x), SW_VALUES_6(__VA_ARGS__)
#define SW_VALUES_8(x, ...) SW_VALUE(x), SW_VALUES_7(__VA_ARGS__)
#define SW_VALUES_9(x, ...) SW_VALUE(x), SW_VALUES_8(__VA_ARGS__)
#define SW_VALUES_10(x, ...) SW_VALUE(x), SW_VALUES_9(__VA_ARGS__)
#define SW_VALUES_11(x, ...) SW_VALUE(x), SW_VALUES_10(__VA_ARGS__)
#define SW_VALUES_12(x, ...) SW_VALUE(x), SW_VALUES_11(__VA_ARGS__)
#define SW_VALUES_13(x, ...) SW_VALUE(x), SW_VALUES_12(__VA_ARGS__)
#define SW_VALUES_14(x, ...) SW_VALUE(x), SW_VALUES_13(__VA_ARGS__)
#define SW_VALUES_15(x, ...) SW_VALUE(x), SW_VALUES_14(__VA_ARGS__)
#define SW_VALUES_16(x, ...) SW_VALUE(x), SW_VALUES_15(__VA_ARGS__)
#define SW_VALUES_17(x, ...) SW_VALUE(x), SW_VALUES_16(__VA_ARGS__)
#define SW_VALUES_18(x, ...) SW_VALUE(x), SW_VALUES_17(__VA_ARGS__)
#define SW_VALUES_19(x, ...) SW_VALUE(x), SW_VALUES_18(__VA_ARGS__)
#define SW_VALUES_20(x, ...) SW_VALUE(x), SW_VALUES_19(__VA_ARGS__)
#define SW_VALUES_21(x, ...) SW_VALUE(x), SW_VALUES_20(__VA_ARGS__)
#define SW_VALUES_22(x, ...) SW_VALUE(x), SW_VALUES_21(__VA_ARGS__)
#define SW_VALUES_23(x, ...) SW_VALUE(x), SW_VALUES_22(__VA_ARGS__)
#define SW_VALUES_24(x, ...) SW_VALUE(x), SW_VALUES_23(__VA_ARGS__)
#define SW_VALUES_25(x, ...) SW_VALUE(x), SW_VALUES_24(__VA_ARGS__)
#define SW_VALUES_26(x, ...) SW_VALUE(x), SW_VALUES_25(__VA_ARGS__)
#define SW_VALUES_27(x, ...) SW_VALUE(x), SW_VALUES_26(__VA_ARGS__)
#define SW_VALUES_28(x, ...) SW_VALUE(x), SW_VALUES_27(__VA_ARGS__)
#define SW_VALUES_29(x, ...) SW_VALUE(x), SW_VALUES_28(__VA_ARGS__)
#define SW_VALUES_30(x, ...) SW_VALUE(x), SW_VALUES_29(__VA_ARGS__)
#define SW_VALUES_31(x, ...) SW_VALUE(x), SW_VALUES_30(__VA_ARGS__)
#define SW_VALUES_32(x, ...) SW_VALUE(x), SW_VALUES_31(__VA_ARGS__)

#endif
