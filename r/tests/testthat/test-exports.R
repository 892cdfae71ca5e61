# What is exported stays so, and programs call it by name and by position. Each record of
# fixtures/signatures.txt is a list of formals, with the functions that have them.
test_that("the exports are those promised, with their arguments and defaults", {
  records <- read.dcf(test_path("fixtures", "signatures.txt"))
  promised <- strsplit(records[, "Names"], "\\s+")
  expect_setequal(getNamespaceExports("swage"), unlist(promised))
  for (i in seq_along(promised)) {
    expected <- formals(eval(str2lang(paste0("function(", records[i, "Formals"], ") NULL"))))
    differ <- Filter(\(name) !identical(formals(getExportedValue("swage", name)), expected),
                     promised[[i]])
    expect_identical(differ, character())
  }
})

test_that("every export is on a help page with an example", {
  has <- \(page, tag) vapply(page, attr, "", "Rd_tag") == tag
  aliases <- \(page) if (any(has(page, "\\examples"))) unlist(page[has(page, "\\alias")])
  documented <- unlist(lapply(tools::Rd_db("swage"), aliases))
  expect_identical(setdiff(getNamespaceExports("swage"), documented), character())
})
