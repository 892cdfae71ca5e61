# Trains a network with one hidden layer to tell the three irises apart, in f32. The weights are a
# tree, their gradient is a tree like it, and the whole training loop is compiled.
library(swage)
options(anvl.default_dtypes = c(float = "f32"))

new_layer <- function(inputs, outputs, seed) {
  weights <- nv_rnorm(c(inputs, outputs), nv_rng_state(seed), sd = sqrt(1 / inputs))$values
  list(weights = weights, bias = nv_fill(0, c(1, outputs)))
}

scores <- function(network, x) {
  hidden <- tanh(x %*% network$hidden$weights + network$hidden$bias)
  hidden %*% network$output$weights + network$output$bias
}

cross_entropy <- function(network, x, species) {
  -mean(nv_log_softmax(scores(network, x))[cbind(seq_along(species), species)])
}

train <- jit(static = "steps", function(network, x, species, rate, steps) {
  descend <- function(network, nothing) {
    loss <- value_and_gradient(cross_entropy, wrt = "network")(network, x, species)
    network <- pmap_tree(list(network, loss$grad$network), \(weight, slope) weight - rate * slope)
    list(carry = network, out = loss$value)
  }
  nv_scan(network, body = descend, steps = steps)
})

x <- scale(iris[1:4])
species <- as.integer(iris$Species)
held_out <- seq_along(species) %% 5 == 0

untrained <- list(hidden = new_layer(4, 16, seed = 1), output = new_layer(16, 3, seed = 2))
training <- train(untrained, x[!held_out, ], species[!held_out], rate = 0.2, steps = 500)
losses <- as.vector(training$out)
guesses <- as.vector(nv_which_max(scores(training$carry, x[held_out, ]), axes = 2))

cat("loss:", losses[1], "at first,", losses[500], "at last\n")
print(table(truth = iris$Species[held_out], guess = levels(iris$Species)[guesses]))
