# Cox's partial likelihood with Breslow's ties, by sapply() over the deaths.
veteran <- survival::veteran
Z <- model.matrix(~ trt + celltype + karno, veteran)[, -1]

nll <- function(b) {
  lp <- as.vector(Z %*% b)
  terms <- sapply(which(veteran$status == 1), function(i) {
    lp[i] - log(sum(exp(lp[veteran$time >= veteran$time[i]])))
  })
  -sum(terms)
}

start <- setNames(numeric(ncol(Z)), colnames(Z))
