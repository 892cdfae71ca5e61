/* What one system's compiler and C library do unlike the others'. The library's own loops and
 * generated C meet the same differences, so most come both as code and as text. */
#ifndef SWI_SYSTEM_TOOLCHAIN_H
#define SWI_SYSTEM_TOOLCHAIN_H

/* The flags with which gcc and clang make a library to be loaded. On Windows the first keeps the
 * compiler's temporary files beside its output. */
#ifdef _WIN32
#define SWI_LIBRARY_FLAGS "-save-temps=obj", "-static-libgcc", "-s", "-shared"
#else
#define SWI_LIBRARY_FLAGS "-pipe", "-fPIC", "-shared"
#endif

/* Windows has only ISO C's lgamma(). Exported C may go anywhere, so its text asks for itself. */
#ifdef _WIN32
#define lgamma_r(x, sign) ((void)(sign), SWI_LIBC(lgamma)(x))
#endif
#define SWI_LGAMMA_SOURCE                                                                          \
  "#if defined(_WIN32) || !defined(__GNUC__)\n"                                                    \
  "#define lgamma_r(x, sign) ((void)(sign), SWI_LIBC(lgamma)(x))\n"                                \
  "#endif\n"

/* On Windows, gcc aligns the stack to 16 bytes, but spills AVX registers to it with moves that
 * fault unless it is aligned to 32 or 64 (its bug 54412). These macros of the assembler turn each
 * such move into its unaligned twin, which is as fast. They must precede any code that may use AVX.
 */
#if defined(_WIN32) && defined(__x86_64__) && !defined(__clang__)
#define SWI_TWIN(aligned, unaligned)                                                               \
  ".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm\n"
#define SWI_UNALIGNED_MOVES                                                                        \
  __asm__(SWI_TWIN(vmovaps, vmovups) SWI_TWIN(vmovapd, vmovupd) SWI_TWIN(vmovdqa, vmovdqu)         \
              SWI_TWIN(vmovdqa32, vmovdqu32) SWI_TWIN(vmovdqa64, vmovdqu64));
/* Without optimisation, gcc 14 crashes there on a variable that is such a vector. */
#ifndef __OPTIMIZE__
#define SWI_AVX_BREAKS_COMPILER
#endif
#else
#define SWI_UNALIGNED_MOVES
#endif

#endif
