# Rscript generate.R WEIGHTS RESULT TOKEN_ID...
#
# Continues a sequence of tokens with DistilGPT2, taking the likeliest token at each step, and saves
# the tokens and their logits. Token ids count from 0, as the model's vocabulary does.
library(swage)

layers <- 6
heads <- 12
new_tokens <- 12

# The weights whose names start with `prefix`, without it.
part <- function(weights, prefix) {
  chosen <- weights[startsWith(names(weights), prefix)]
  setNames(chosen, substring(names(chosen), nchar(prefix) + 1))
}

# Activations have a row for each position, so a vector of weights must be a row too.
as_row <- function(x) nv_unsqueeze(x, 1)

linear <- function(x, layer) x %*% layer$weight + as_row(layer$bias)

normalize <- function(x, layer) {
  x <- x - nv_mean(x, axes = 2)
  x / sqrt(nv_mean(x^2, axes = 2) + 1e-5) * as_row(layer$weight) + as_row(layer$bias)
}

gelu <- function(x) x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))

attend <- function(x, block) {
  n <- nrow(x)
  width <- ncol(x) / heads
  # The columns hold queries, keys and values, each head by head. Batch axes come first.
  joined <- nv_reshape(linear(x, part(block, "c_attn.")), c(n, width, heads, 3))
  joined <- aperm(joined, c(4, 3, 1, 2))
  scores <- tcrossprod(joined[1], joined[2]) / sqrt(width)
  future <- nv_unsqueeze(nv_upper_tri(c(n, n)), 1)
  mixed <- nv_softmax(nv_ifelse(future, -Inf, scores)) %*% joined[3]
  linear(nv_reshape(aperm(mixed, c(2, 3, 1)), dim(x)), part(block, "c_proj."))
}

# Row i scores each candidate for the token after the i-th.
logits_of <- jit(function(weights, tokens) {
  x <- weights$wte.weight[tokens + 1L, ] + weights$wpe.weight[seq_along(tokens), ]
  for (layer in seq_len(layers) - 1) {
    block <- part(weights, paste0("h.", layer, "."))
    x <- x + attend(normalize(x, part(block, "ln_1.")), part(block, "attn."))
    hidden <- gelu(linear(normalize(x, part(block, "ln_2.")), part(block, "mlp.c_fc.")))
    x <- x + linear(hidden, part(block, "mlp.c_proj."))
  }
  tcrossprod(normalize(x, part(weights, "ln_f.")), weights$wte.weight)
})

arguments <- commandArgs(trailingOnly = TRUE)
weights <- part(nv_read(arguments[1]), "transformer.")
prompt <- as.integer(arguments[-(1:2)])
stopifnot("give token ids from 0 to 50256" = length(prompt) > 0 && all(prompt %in% 0:50256))

# No position sees those after it. So the sequence has its full length from the start, and one
# program serves every step.
tokens <- c(prompt, integer(new_tokens))
for (last in length(prompt) + seq_len(new_tokens) - 1) {
  tokens[last + 1] <- as.integer(nv_which_max(logits_of(weights, tokens)[last, ])) - 1L
}
cat(tokens, "\n")
nv_save(list(tokens = nv_array(tokens), logits = logits_of(weights, tokens)), arguments[2])
