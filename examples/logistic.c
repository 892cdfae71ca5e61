/* Fits a logistic regression by Newton's method. Only the likelihood is written by hand: swage
 * derives its gradient and Hessian, and compiles the whole step into one program.
 *
 * The file has a tensor for each column of a table: the response first, then the predictors. By
 * default it is R's `infert`, from Trichopoulos et al. (1976); see data/README.md. */
#include <stdio.h>

#include <swage/swage.h>

enum { MAX_STEPS = 50 };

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

/* The design matrix has a column of ones in place of the response. */
static study make_study(sw_value columns) {
  sw_value y = sw_convert(sw_at(columns, 0), SW_F64), x = sw_cbind(SW_LIST(sw_ones_like(y)));
  for (int i = 1; i < sw_length(columns); i++) x = sw_cbind(SW_LIST(x, sw_at(columns, i)));
  return (study){x, y};
}

static sw_value estimate(study *data) {
  sw_fn step = sw_jit(sw_closure(newton_step, data));
  sw_value beta = sw_zeros(SW_INTS(sw_size(data->x, 1)), SW_F64);
  for (int i = 0; i < MAX_STEPS; i++) {
    sw_value next = sw_call(step, beta);
    if (sw_item(sw_max(sw_abs(sw_sub(next, beta)), SW_ALL, 0)) < 1e-10) return next;
    beta = next;
  }
  return sw_error("Newton's method has not converged in %d steps", MAX_STEPS);
}

static sw_status fit(const char *path, sw_backend backend) {
  sw_scope scope = sw_open();
  sw_use_backend(backend);
  sw_value columns = sw_load(path);
  study data = make_study(columns);
  sw_value beta = estimate(&data);

  if (sw_check(beta) == SW_OK) {
    printf("Fitted on the back end %s:\n", sw_backend_name(backend));
    for (int i = 0; i < sw_count(beta); i++)
      printf("%-12s %12.8f\n", i ? sw_name_at(columns, i) : "(Intercept)",
             sw_item(sw_select(beta, 0, i)));
  }
  return sw_close(scope);
}

int main(int argc, char **argv) {
  const char *path = argc > 1 ? argv[1] : "examples/data/infert.safetensors";
  sw_status status = fit(path, SW_PJRT);
  if (status == SW_ERR_UNAVAILABLE) {
    printf("Cannot use XLA: %s\n", sw_last_error());
    status = fit(path, SW_KERNELS);
  }
  if (status != SW_OK) fprintf(stderr, "%s\n", sw_last_error());
  return status != SW_OK;
}
