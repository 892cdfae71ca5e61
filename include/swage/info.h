/* What the library has found on this machine. */
#ifndef SWAGE_INFO_H
#define SWAGE_INFO_H

#include "value.h"

/* A list of text with these names. What is missing has the empty text.
 *   version                  of the library
 *   cpu_plugin, cuda_plugin  the paths of XLA's plugins
 *   devices                  such as "cpu:0, cpu:1"
 *   problems                 why a plugin that is there cannot be used, a line each
 *   compiler                 the path of the C compiler that `native` runs
 *   blas                     the dtypes that go to LAPACK: "f32, f64" or "f64"
 *   threads                  of `kernels` and `native`
 *   cache                    the folder for plugins and compiled code
 * Counting devices loads the plugins. */
SW_API sw_value sw_info(void);

#endif
