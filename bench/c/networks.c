/* Neural networks trained by gradient descent. A batch is a list of features and targets. */
#include "programs.h"

enum { PARAMETERS = 6 }; /* the weights and biases of three layers */

static sw_value parameters_of(sw_value inputs) {
  return SW_LIST(sw_get(inputs, "w1"), sw_get(inputs, "b1"), sw_get(inputs, "w2"),
                 sw_get(inputs, "b2"), sw_get(inputs, "w3"), sw_get(inputs, "b3"));
}

static sw_value batch_of(sw_value inputs) {
  return SW_LIST(sw_get(inputs, "x"), sw_get(inputs, "y"));
}

static sw_value descend(sw_callback loss, sw_value parameters, sw_value batch, double rate) {
  sw_value gradient = sw_call(sw_grad(sw_closure(loss, &batch)), parameters), next[PARAMETERS];
  for (int i = 0; i < PARAMETERS; i++)
    next[i] = sw_sub(sw_at(parameters, i), sw_mul(rate, sw_at(gradient, i)));
  return sw_list(PARAMETERS, next, NULL);
}

static sw_value dense(sw_value x, sw_value parameters, int layer) {
  return sw_add(sw_matmul(x, sw_at(parameters, 2 * layer)), sw_at(parameters, 2 * layer + 1));
}

static sw_value relu(sw_value x) { return sw_pmax(x, 0); }

static sw_value cross_entropy(sw_value scores, sw_value targets) {
  sw_value by_row = sw_sum(sw_mul(targets, sw_log_softmax(scores, 1)), SW_INTS(1), 0);
  return sw_negate(sw_mean(by_row, SW_ALL, 0));
}

static sw_value regression_loss(sw_value parameters, void *data) {
  sw_value batch = *(sw_value *)data;
  sw_value hidden = sw_tanh(dense(sw_tanh(dense(sw_at(batch, 0), parameters, 0)), parameters, 1));
  return sw_mean(square(sw_sub(dense(hidden, parameters, 2), sw_at(batch, 1))), SW_ALL, 0);
}

static sw_value regression_step(sw_value step, void *unused) {
  (void)unused;
  return SW_LIST(descend(regression_loss, sw_at(step, 0), sw_at(step, 1), 0.01), sw_null());
}

sw_value mlp_small(sw_value inputs, void *unused) {
  sw_fn step = sw_closure(regression_step, unused);
  return sw_get(sw_scan(parameters_of(inputs), batch_of(inputs), step, -1, false), "carry");
}

static sw_value classification_loss(sw_value parameters, void *data) {
  sw_value batch = *(sw_value *)data;
  sw_value hidden = relu(dense(relu(dense(sw_at(batch, 0), parameters, 0)), parameters, 1));
  return cross_entropy(dense(hidden, parameters, 2), sw_at(batch, 1));
}

sw_value mlp_large(sw_value inputs, void *unused) {
  (void)unused;
  return descend(classification_loss, parameters_of(inputs), batch_of(inputs), 0.1);
}

/* A 3 by 3 convolution, then the greatest of each 2 by 2 block. */
static sw_value convolve_and_pool(sw_value x, sw_value parameters, int layer) {
  x = sw_conv2d(x, sw_at(parameters, 2 * layer), SW_INTS(1), SW_INTS(1), SW_INTS(1), 1,
                SW_PRECISION_HIGHEST);
  x = relu(sw_add(x, sw_unsqueeze(sw_at(parameters, 2 * layer + 1), SW_INTS(1, 2))));
  int64_t half = sw_size(x, 2) / 2;
  sw_value blocks = sw_reshape(x, SW_INTS(sw_size(x, 0), sw_size(x, 1), half, 2, half, 2));
  return sw_max(blocks, SW_INTS(3, 5), 0);
}

static sw_value image_loss(sw_value parameters, void *data) {
  sw_value batch = *(sw_value *)data;
  sw_value x = convolve_and_pool(convolve_and_pool(sw_at(batch, 0), parameters, 0), parameters, 1);
  sw_value features = sw_reshape(x, SW_INTS(sw_size(x, 0), -1));
  return cross_entropy(dense(features, parameters, 2), sw_at(batch, 1));
}

sw_value convnet(sw_value inputs, void *unused) {
  (void)unused;
  return descend(image_loss, parameters_of(inputs), batch_of(inputs), 0.1);
}
