# readme.R LIBRARY README: runs the README's first R block with the package in LIBRARY and no
# program on the PATH. It must print its lines that start with `#>`.
arguments <- commandArgs(trailingOnly = TRUE)
path <- Sys.getenv("PATH")
Sys.setenv(PATH = tempfile(), CC = "")
library(swage, lib.loc = arguments[[1L]])

lines <- readLines(arguments[[2L]])
lines <- lines[-seq_len(match("```r", lines))]
block <- lines[seq_len(match("```", lines) - 1L)]
expected <- sub("^#> ?", "", grep("^#>", block, value = TRUE))
printed <- capture.output(source(exprs = parse(text = block), print.eval = TRUE))
stopifnot(length(expected) > 0L, identical(trimws(printed, "right"), expected))

invisible(capture.output(info <- swage_info()))
stopifnot(length(info$compiler) == 0L)
Sys.setenv(PATH = path) # R runs rm as it exits
writeLines(paste("The README's model was fitted with no compiler by", find.package("swage")))
