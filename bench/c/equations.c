/* Differential equations, stepped through time. */
#include "programs.h"

static sw_value lorenz(sw_value u, sw_value theta) {
  sw_value x = element(u, 0), y = element(u, 1), z = element(u, 2);
  sw_value dx = sw_mul(element(theta, 0), sw_sub(y, x));
  sw_value dy = sw_sub(sw_mul(x, sw_sub(element(theta, 1), z)), y);
  sw_value dz = sw_sub(sw_mul(x, y), sw_mul(element(theta, 2), z));
  return sw_concatenate(SW_LIST(dx, dy, dz), 0);
}

static sw_value runge_kutta(sw_value step, void *data) {
  const double dt = 1e-4;
  sw_value u = sw_at(step, 0), theta = *(sw_value *)data;
  sw_value k1 = lorenz(u, theta);
  sw_value k2 = lorenz(sw_add(u, sw_mul(dt / 2, k1)), theta);
  sw_value k3 = lorenz(sw_add(u, sw_mul(dt / 2, k2)), theta);
  sw_value k4 = lorenz(sw_add(u, sw_mul(dt, k3)), theta);
  u = sw_add(u, sw_mul(dt / 6, sw_add(sw_add(sw_add(k1, sw_mul(2, k2)), sw_mul(2, k3)), k4)));
  return SW_LIST(u, u);
}

sw_value ode(sw_value inputs, void *unused) {
  (void)unused;
  sw_value theta = sw_get(inputs, "theta");
  sw_fn step = sw_closure(runge_kutta, &theta);
  return sw_get(sw_scan(sw_get(inputs, "start"), sw_null(), step, 100000, false), "out");
}

/* The heat equation on a square whose edge keeps its temperature. */
static sw_value diffuse(sw_value step, void *unused) {
  (void)unused;
  sw_value u = sw_at(step, 0);
  int64_t n = sw_size(u, 0);
  sw_value before = sw_span(0, n - 2, 1), inner = sw_span(1, n - 1, 1), after = sw_span(2, n, 1);
  sw_value centre = sw_subset(u, SW_LIST(inner, inner));
  sw_value around =
      sw_add(sw_subset(u, SW_LIST(before, inner)), sw_subset(u, SW_LIST(after, inner)));
  around = sw_add(around, sw_subset(u, SW_LIST(inner, before)));
  around = sw_add(around, sw_subset(u, SW_LIST(inner, after)));
  sw_value next = sw_add(centre, sw_mul(0.2, sw_sub(around, sw_mul(4, centre))));
  return SW_LIST(sw_subset_assign(u, SW_LIST(inner, inner), next, false), sw_null());
}

sw_value stencil(sw_value inputs, void *unused) {
  sw_fn step = sw_closure(diffuse, unused);
  return sw_get(sw_scan(sw_get(inputs, "start"), sw_null(), step, 100, false), "carry");
}
