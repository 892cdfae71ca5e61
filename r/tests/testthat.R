library(testthat)
library(swage)

test_check("swage")
