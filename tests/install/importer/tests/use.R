# swage is not attached here.
importer <- asNamespace("importer")
stopifnot(identical(importer$first_slope, c(2, 4, 6)), swage::swage_threads() == 2L)

for (backend in c("auto", "native", "pjrt")) {
  swage::with_backend(backend, {
    stopifnot(identical(as.double(importer$slope(c(3, 2, 1))$x), c(6, 8, 6)))
  })
}
# It is traced once, although its binding is locked.
invisible(importer$slope(c(0, 0, 0)))
stopifnot(swage::jit_cache_size(importer$slope) == 1L)

fit <- swage::fit_model(importer$objective)
stopifnot(isTRUE(all.equal(coef(fit), c(rate = 4), tolerance = 1e-6)))

# A new process loads the two packages when it gets the objective.
cluster <- parallel::makeCluster(1L)
elsewhere <- parallel::clusterCall(cluster, importer$objective$fn, 0)[[1L]]
parallel::stopCluster(cluster)
stopifnot(isTRUE(all.equal(elsewhere, -sum(dpois(c(2, 3, 7), 1, log = TRUE)))))
