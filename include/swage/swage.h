/* swage: a compiler for array programs. This header includes all the others. */
#ifndef SWAGE_H
#define SWAGE_H

#include "arithmetic.h"
#include "array.h"
#include "construction.h"
#include "control.h"
#include "convolution.h"
#include "core.h"
#include "distributions.h"
#include "dlpack.h"
#include "derivatives.h"
#include "elementary.h"
#include "extend.h"
#include "function.h"
#include "graph.h"
#include "io.h"
#include "jit.h"
#include "linalg.h"
#include "logscale.h"
#include "prim.h"
#include "print.h"
#include "promotion.h"
#include "random.h"
#include "reduction.h"
#include "settings.h"
#include "shape.h"
#include "sorting.h"
#include "subset.h"
#include "tree.h"
#include "value.h"

#endif
