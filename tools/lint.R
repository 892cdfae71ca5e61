# Lints the R files that are named, or else all of the checkout, with the package's settings.
options(lintr.linter_file = normalizePath("r/.lintr"))

# The check for undefined variables must see the package's names, and those of its tests' helpers.
# A copy of its R code loads without the compiled part, whose routines are named here.
stopifnot(file.copy(file.path("r", c("DESCRIPTION", "NAMESPACE", "R", "tests")), tempdir(),
                    recursive = TRUE))
writeLines(".onLoad <- function(...) NULL", file.path(tempdir(), "R", "unhooked.R"))
suppressWarnings(pkgload::load_all(tempdir(), compile = FALSE, quiet = TRUE))
routines <- grep("(DL_FUNC)", readLines("r/src/init.c"), fixed = TRUE, value = TRUE)
for (name in sub('.*"(\\w+)".*', "C_\\1", routines)) assign(name, NULL)

# R keeps the last of two definitions, and says nothing.
definitions <- unlist(lapply(dir("r/R", full.names = TRUE), \(x) as.list(parse(x))))
defined <- unlist(lapply(definitions, \(code) if (inherits(code, "<-")) deparse(code[[2L]])))
if (anyDuplicated(defined)) stop("defined twice: ", toString(defined[duplicated(defined)]))

files <- commandArgs(trailingOnly = TRUE)
if (!length(files)) {
  # The likelihoods are in differing styles on purpose.
  files <- dir(pattern = "[.]R$", recursive = TRUE)
  files <- files[!grepl("^(build|examples/likelihoods)/", files)]
}
lints <- lapply(files, lintr::lint)
for (found in lints[lengths(lints) > 0L]) print(found)
quit(status = any(lengths(lints) > 0L))
