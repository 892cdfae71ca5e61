/* Running scripts in C, and tracing them. */
#include "support/scripts.h"

#include <stdio.h>

#include "base/error.h"
#include "runtime/bind.h"
#include "runtime/control.h"
#include "runtime/ensure.h"

const script *node(script parts) {
  script *copy = swi_scratch(1, sizeof *copy);
  assert_non_null(copy);
  *copy = parts;
  return copy;
}

static sw_ints shape_of(name which) {
  static const int64_t square[] = {SIZE, SIZE}, parameters = PARAMETERS, length = LONG;
  if (which == DATA_P) return (sw_ints){1, &parameters};
  return which == VAR_M || which == DATA_X ? (sw_ints){2, square}
                                           : (sw_ints){which > VAR_R, &length};
}

static void fill(name which, double *elements) {
  for (int i = 0; i < SIZE * SIZE; i++)
    elements[i] = which == DATA_G ? 1 + i * i % 7 % 4 : sin(1.7 * i + 0.9 * which + 0.3);
  if (which == DATA_GAP) elements[5] = elements[8] = NAN;
}

/* In C */

typedef struct {
  double values[NAMES][SIZE * SIZE], counters[MOST_LOOPS];
  int depth;
  char error[64];
} machine;

static bool require(machine *m, bool ok, const char *what, double value) {
  if (!ok && !m->error[0]) (void)snprintf(m->error, sizeof m->error, "%s %g", what, value);
  return ok;
}

static double weight(const script *s, int k) { return s->number ? (k + 1) / 8.0 : 1; }

static double value_of(machine *m, const script *s);

static double *place_of(machine *m, const script *s, int k) {
  sw_ints shape = shape_of(s->name);
  int64_t offset = 0;
  for (int axis = 0; axis < shape.count; axis++) {
    double index = value_of(m, axis ? s->b : s->a) + k * s->number;
    if (!require(m, index >= 1 && index <= (double)shape.items[axis], "subscript", index))
      index = 1;
    offset = offset * SIZE + (int64_t)index - 1;
  }
  return &m->values[s->name][offset];
}

static double value_of(machine *m, const script *s) {
  if (s->form == NUMBER) return s->number;
  if (s->form == COUNTER) return m->counters[(int)s->number];
  double sum = 0;
  for (int k = 0; s->form == READ && k < (s->number ? RUN : 1); k++)
    sum += weight(s, k) * *place_of(m, s, k);
  if (s->form == READ) return sum;
  double a = value_of(m, s->a), b = s->b ? value_of(m, s->b) : 0;
  switch (s->form) {
  case PLUS: return a + b;
  case MINUS: return a - b;
  case TIMES: return a * b;
  case SINE: return sin(a);
  default: return isnan(a) || isnan(b) ? NAN : s->form == LESS ? (double)(a < b) : (double)(a == b);
  }
}

static bool holds(machine *m, const script *test) {
  double value = value_of(m, test);
  return require(m, !isnan(value), "missing at", m->depth ? m->counters[m->depth - 1] : 0) && value;
}

static void run(machine *m, const script *s) {
  if (!s) return;
  if (s->form == BLOCK) {
    run(m, s->a);
    run(m, s->b);
  } else if (s->form == ASSIGN) {
    double value = value_of(m, s->c);
    for (int k = 0; k < (s->number ? RUN : 1); k++) *place_of(m, s, k) = weight(s, k) * value;
  } else if (s->form == CHECK) {
    require(m, holds(m, s->a), "check", s->number);
  } else if (s->form == IF) {
    run(m, holds(m, s->a) ? s->b : s->c);
  } else {
    double at = value_of(m, s->a), end = value_of(m, s->b);
    bool stops = false;
    m->depth++;
    for (int k = 0; !stops && (s->form == FOR ? k < end : (end - at) * s->number >= 0); k++) {
      m->counters[m->depth - 1] = at;
      run(m, s->c);
      stops = s->d && holds(m, s->d);
      at += s->number;
    }
    m->depth--;
  }
}

sw_value run_script(const script *s, const double *p) {
  machine m = {0};
  for (name which = 0; which < DATA_P; which++) fill(which, m.values[which]);
  memcpy(m.values[DATA_P], p, PARAMETERS * sizeof *p);
  run(&m, s);
  if (m.error[0]) return swi_invalid("%s", m.error);
  sw_value results[VARIABLES];
  for (name which = 0; which < DATA_Y; which++)
    results[which] = sw_array(m.values[which], SW_F64, shape_of(which));
  return sw_list(VARIABLES, results, NULL);
}

/* In a trace */

/* Branches and loops carry the variables, and then these two. */
enum { STEP = VARIABLES, CODE, CARRIED, GOES_ON = 1, STOPPED };

typedef struct {
  sw_value values[NAMES], counters[MOST_LOOPS];
  int depth;
} tracer;

static sw_value number(double value) { return sw_convert(value, SW_F64); }

static sw_value places(void) { return swi_iota(SW_F64, SW_INTS(RUN), 0); }

static sw_value weights(void) { return sw_div(sw_add(places(), 1), 8); }

static sw_value traced(const tracer *t, const script *s);

static sw_value subscripts_of(const tracer *t, const script *s) {
  sw_ints shape = shape_of(s->name);
  sw_value indices[2];
  for (int axis = 0; axis < shape.count; axis++) {
    sw_value index = traced(t, axis ? s->b : s->a);
    if (s->number) index = sw_add(index, sw_mul(s->number, places()));
    assert_ok(swi_ensure(sw_and(sw_ge(index, 1), sw_le(index, shape.items[axis])), 1, &index,
                         "subscript {}"));
    indices[axis] = sw_sub(sw_prim_convert(index, SW_I32), 1);
  }
  return sw_list(shape.count, indices, NULL);
}

static sw_value traced(const tracer *t, const script *s) {
  if (s->form == NUMBER) return number(s->number);
  if (s->form == COUNTER) return t->counters[(int)s->number];
  if (s->form == READ) {
    sw_value part = sw_subset(t->values[s->name], subscripts_of(t, s));
    return s->number ? sw_sum(sw_mul(part, weights()), SW_ALL, 0) : part;
  }
  sw_value a = traced(t, s->a), b = s->b ? traced(t, s->b) : a;
  switch (s->form) {
  case PLUS: return sw_add(a, b);
  case MINUS: return sw_sub(a, b);
  case TIMES: return sw_mul(a, b);
  case SINE: return sw_sin(a);
  default:
    return sw_ifelse(sw_or(sw_is_nan(a), sw_is_nan(b)), NAN,
                     sw_convert(s->form == LESS ? sw_lt(a, b) : sw_eq(a, b), SW_F64));
  }
}

static sw_value test_of(const tracer *t, const script *s) {
  sw_value value = traced(t, s), at = t->depth ? t->counters[t->depth - 1] : number(0);
  assert_ok(swi_ensure(sw_eq(value, value), 1, &at, "missing at {}"));
  return sw_ne(value, 0);
}

static bool assigns(const script *s, name which) {
  return s &&
         (s->form == ASSIGN ? s->name == which
                            : assigns(s->a, which) || assigns(s->b, which) || assigns(s->c, which));
}

/* A branch or loop, and what it starts from. */
typedef struct {
  tracer outer;
  const script *s;
  sw_value from, end;
  const sw_value *carry;
} nest;

static tracer with_variables(const nest *n, const sw_value *carry) {
  tracer t = n->outer;
  for (name which = 0; which < DATA_Y; which++)
    if (assigns(n->s, which)) t.values[which] = carry[which];
  return t;
}

static void trace(tracer *t, const script *s);

static void trace_side(void *context, bool taken, sw_value *out) {
  const nest *n = context;
  tracer t = n->outer;
  trace(&t, taken ? n->s->b : n->s->c);
  memcpy(out, t.values, VARIABLES * sizeof *out);
}

static void give_code(void *context, bool stops, sw_value *out) {
  *out = number(stops ? STOPPED : GOES_ON);
}

static sw_value is_past(const nest *n, sw_value counter) {
  return n->s->number > 0 ? sw_gt(counter, n->end) : sw_lt(counter, n->end);
}

static void trace_step(void *context, bool goes_on, sw_value *out) {
  const nest *n = context;
  memcpy(out, n->carry, CARRIED * sizeof *out);
  if (!goes_on) return;
  tracer t = with_variables(n, n->carry);
  sw_value at = sw_add(n->from, sw_mul(n->s->number, sw_convert(n->carry[STEP], SW_F64)));
  t.counters[t.depth++] = at;
  trace(&t, n->s->c);
  memcpy(out, t.values, VARIABLES * sizeof *out);
  sw_value stops = n->s->d ? test_of(&t, n->s->d) : sw_convert(sw_bool(false), SW_BOOL);
  if (n->s->form == WHILE) stops = sw_or(stops, is_past(n, sw_add(at, n->s->number)));
  assert_ok(swi_if(stops, 1, give_code, NULL, &out[CODE]));
}

static void trace_test(void *context, const sw_value *in, sw_value *out) {
  *out = sw_eq(in[CODE], GOES_ON);
}

static void trace_body(void *context, const sw_value *in, sw_value *out) {
  nest n = *(const nest *)context;
  n.carry = in;
  if (n.s->form == FOR && n.s->d)
    assert_ok(swi_if(sw_eq(in[CODE], GOES_ON), CARRIED, trace_step, &n, out));
  else
    trace_step(&n, true, out);
  out[STEP] = sw_add(in[STEP], 1);
}

static void trace_while(void *context, bool is_empty, sw_value *out) {
  const nest *n = context;
  memcpy(out, n->carry, CARRIED * sizeof *out);
  if (!is_empty) assert_ok(swi_while(CARRIED, n->carry, trace_test, trace_body, context, out));
}

static void trace_nest(tracer *t, const script *s) {
  sw_value start[CARRIED] = {[STEP] = sw_convert(0, SW_I32), number(GOES_ON)}, end[CARRIED];
  memcpy(start, t->values, VARIABLES * sizeof *start);
  nest n = {.outer = *t, .s = s, .carry = start};
  if (s->form == IF) {
    assert_ok(swi_if(test_of(t, s->a), VARIABLES, trace_side, &n, end));
  } else {
    n.from = traced(t, s->a);
    n.end = traced(t, s->b);
    swi_scan_form scan = {.n_carry = CARRIED, .steps = (int64_t)s->b->number};
    assert_ok(s->form == FOR ? swi_scan(scan, start, trace_body, &n, end)
                             : swi_if(is_past(&n, n.from), CARRIED, trace_while, &n, end));
  }
  *t = with_variables(&n, end);
}

static void trace(tracer *t, const script *s) {
  if (!s) return;
  if (s->form == BLOCK) {
    trace(t, s->a);
    trace(t, s->b);
  } else if (s->form == ASSIGN) {
    sw_value value = traced(t, s->c), *variable = &t->values[s->name];
    if (s->number) value = sw_mul(value, weights());
    *variable = s->a ? sw_subset_assign(*variable, subscripts_of(t, s), value, false) : value;
  } else if (s->form == CHECK) {
    assert_ok(swi_ensure(test_of(t, s->a), 0, NULL, "check %g", s->number));
  } else {
    trace_nest(t, s);
  }
}

static sw_value trace_all(sw_value p, void *s) {
  tracer t = {.values[DATA_P] = p};
  for (name which = 0; which < DATA_P; which++) {
    double elements[SIZE * SIZE];
    fill(which, elements);
    t.values[which] = sw_array(elements, SW_F64, shape_of(which));
  }
  trace(&t, s);
  return sw_list(VARIABLES, t.values, NULL);
}

sw_graph trace_script(const script *s) {
  return sw_trace(sw_closure(trace_all, (void *)s), sw_abstract(SW_F64, shape_of(DATA_P)));
}
