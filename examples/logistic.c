/* Fits a logistic regression by Newton's method. Only the likelihood is written by hand: swage
 * derives its gradient and Hessian, and compiles the whole step into one program.
 *
 * The data is R's `infert`, from Trichopoulos et al. (1976); see data/README.md. */
#include <stdio.h>

#include <swage/swage.h>

enum { ROWS = 248, COLUMNS = 5, STEPS = 8 };
static const char *const terms[COLUMNS] = {"(Intercept)", "spontaneous", "induced", "age",
                                           "parity"};

typedef struct {
  sw_value x, y;
} study;

static sw_value negative_log_likelihood(sw_value beta, void *data) {
  const study *s = data;
  sw_value eta = sw_matmul(s->x, beta);
  return sw_sum(sw_sub(sw_log1pexp(eta), sw_mul(s->y, eta)), SW_ALL, 0);
}

static sw_value newton_step(sw_value beta, void *data) {
  sw_fn loss = sw_closure(negative_log_likelihood, data);
  sw_value gradient = sw_call(sw_grad(loss), beta);
  sw_value hessian = sw_call(sw_hessian(loss, SW_ALL), beta);
  return sw_sub(beta, sw_solve(hessian, gradient));
}

static study read_study(const char *path) {
  double x[ROWS][COLUMNS], y[ROWS];
  int n = 0;
  FILE *file = fopen(path, "r");
  if (file && fscanf(file, "%*s") == 0)
    while (n < ROWS &&
           fscanf(file, "%lf,%lf,%lf,%lf,%lf", &y[n], &x[n][1], &x[n][2], &x[n][3], &x[n][4]) == 5)
      x[n++][0] = 1;
  if (file) fclose(file);
  if (n < ROWS) return (study){.x = sw_error("cannot read %d rows from %s", ROWS, path)};
  return (study){sw_array(x, SW_F64, SW_INTS(ROWS, COLUMNS)), sw_array(y, SW_F64, SW_INTS(ROWS))};
}

static sw_status fit(const char *path, sw_backend backend) {
  sw_scope scope = sw_open();
  sw_use_backend(backend);
  study data = read_study(path);
  sw_fn step = sw_jit(sw_closure(newton_step, &data));
  sw_value beta = sw_zeros(SW_INTS(COLUMNS), SW_F64);
  for (int i = 0; i < STEPS; i++) beta = sw_call(step, beta);

  double estimates[COLUMNS];
  if (sw_read(beta, estimates, sizeof estimates) == SW_OK) {
    printf("Fitted on the back end %s:\n", sw_backend_name(backend));
    for (int i = 0; i < COLUMNS; i++) printf("%-12s %12.8f\n", terms[i], estimates[i]);
  }
  return sw_close(scope);
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "examples/data/infert.csv";
  sw_status status = fit(path, SW_PJRT);
  if (status == SW_ERR_UNAVAILABLE) {
    printf("Cannot use XLA: %s\n", sw_last_error());
    status = fit(path, SW_KERNELS);
  }
  if (status != SW_OK) fprintf(stderr, "%s\n", sw_last_error());
  return status != SW_OK;
}
