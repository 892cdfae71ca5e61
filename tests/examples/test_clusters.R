# The examples on real workers of this machine.

# Variables for an empty cache, six threads to share out, and a C compiler that counts its runs.
local_machine <- function(envir = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = envir)
  compiler <- file.path(folder, "counting-cc")
  writeLines(con = compiler, c(
    "#!/bin/sh", "echo $PPID >>\"$0.runs\"", paste("exec", Sys.getenv("CC", "cc"), "\"$@\"")
  ))
  Sys.chmod(compiler, "755")
  c(SWAGE_CACHE_DIR = folder, CC = compiler, SWAGE_NUM_THREADS = 6)
}

# The processes that ran the compiler.
compiling_processes <- function(machine) {
  unique(as.integer(readLines(paste0(machine[["CC"]], ".runs"))))
}

test_that("cluster_bootstrap.R fits on daemons, and notices when one dies", {
  machine <- local_machine()
  example <- run_example("cluster_bootstrap.R", env = machine, then = {
    start_daemons(2)
    threads <- everywhere(c(swage_threads(), Sys.getenv("OPENBLAS_NUM_THREADS")))[]
    fatal <- function(par, flow) tools::pskill(Sys.getpid(), tools::SIGKILL)
    failure <- try(fit_all(series, fatal), silent = TRUE)
    survivors <- status()$connections
    daemons(0)
    list(pid = Sys.getpid(), threads = threads, failure = failure, survivors = survivors)
  })
  expect_identical(dim(example$replicates), c(40L, 2L))
  for (i in c(1, 2, 40)) {
    loss <- \(log_variance) local_level_loss(exp(log_variance), example$series[[i]])
    expect_within(log(example$replicates[i, ]), nlminb(c(7, 9), loss)$par, 1e-3)
  }
  expect_identical(compiling_processes(machine), example$then$pid)
  expect_identical(unlist(example$then$threads), rep("3", 4))
  expect_s3_class(example$then$failure, "try-error")
  expect_lt(example$then$survivors, 2)
})

test_that("cluster_shards.R finds the fit of glm() to all rows, and notices a dead worker", {
  machine <- local_machine()
  example <- run_example("cluster_shards.R", env = machine, then = {
    first <- start_workers(1)
    # On a busy machine `auto` may also compile the programs that as_objective() runs.
    clusterExport(first, "load_shard")
    clusterEvalQ(first, with_backend("native", load_shard(1)))
    clusterEvalQ(first, with_backend("native", objective$gr(numeric(4))))
    stopCluster(first)
    cluster <- start_workers(2)
    pids <- unlist(clusterCall(cluster, Sys.getpid))
    threads <- unlist(clusterCall(cluster, swage_threads))
    used <- clusterEvalQ(cluster, with_backend("native", objective$gr(numeric(4))))
    tools::pskill(pids[2], tools::SIGKILL)
    failure <- tryCatch(optim(numeric(4), total(cluster, "fn")), error = conditionMessage)
    stopCluster(cluster[1])
    list(pids = pids, threads = threads, failure = failure)
  })
  shards <- lapply(1:2, example$read_shard)
  x <- rbind(shards[[1]]$x, shards[[2]]$x)
  expected <- glm(c(shards[[1]]$y, shards[[2]]$y) ~ 0 + x, poisson, epsilon = 1e-12)
  expect_within(example$coefficients, coef(summary(expected))[, 1:2], 1e-6)

  # The first cluster has compiled all that the second needs, although on other data.
  expect_length(intersect(compiling_processes(machine), example$then$pids), 0)
  expect_identical(example$then$threads, c(3L, 3L))
  expect_match(example$then$failure, "connection|SIGPIPE")
})
