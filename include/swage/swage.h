/* swage: a compiler for array programs. This header includes all the others. */
#ifndef SWAGE_H
#define SWAGE_H

#include "arithmetic.h"
#include "array.h"
#include "control.h"
#include "convolution.h"
#include "core.h"
#include "distributions.h"
#include "dlpack.h"
#include "elementary.h"
#include "function.h"
#include "graph.h"
#include "io.h"
#include "jit.h"
#include "linalg.h"
#include "print.h"
#include "promotion.h"
#include "random.h"
#include "settings.h"
#include "tree.h"
#include "value.h"

#endif
