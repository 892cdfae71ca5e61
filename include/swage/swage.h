/* swage: a compiler for array programs. This header includes all the others. */
#ifndef SWAGE_H
#define SWAGE_H

#include "arithmetic.h"
#include "array.h"
#include "control.h"
#include "convolution.h"
#include "core.h"
#include "elementary.h"
#include "function.h"
#include "graph.h"
#include "jit.h"
#include "linalg.h"
#include "promotion.h"
#include "settings.h"
#include "tree.h"
#include "value.h"

#endif
