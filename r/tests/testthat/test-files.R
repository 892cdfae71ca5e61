stored <- function() {
  arrays <- lapply(all_dtypes, \(dtype) nv_matrix(c(1, 0, 0, 1, 1, 0), 2, dtype = dtype))
  c(stats::setNames(arrays, all_dtypes), list(`é "x"` = f64(pi), none = nv_fill(0, c(0, 2))))
}

test_that("arrays come back from a file, from bytes and from a connection", {
  arrays <- stored()
  path <- withr::local_tempfile()
  expect_null(expect_invisible(nv_save(arrays, path)))
  expect_true(all.equal(nv_read(path, device = "cpu"), arrays))
  expect_true(all.equal(nv_unserialize(file(path)), arrays))
  expect_identical(nv_serialize(arrays), readBin(path, "raw", file.size(path)))
  nv_serialize(arrays[1:2], gzfile(path))
  expect_true(all.equal(nv_unserialize(gzfile(path)), arrays[1:2]))

  con <- withr::local_connection(rawConnection(raw(), "r+"))
  expect_null(expect_invisible(nv_serialize(arrays, con)))
  seek(con, 0)
  expect_true(all.equal(nv_unserialize(con), arrays))
})

test_that("stored elements are row-major", {
  bytes <- nv_serialize(list(m = nv_matrix(1:4, 2, dtype = "ui8")))
  expect_identical(tail(bytes, 4), as.raw(c(1, 3, 2, 4)))
})

test_that("what cannot be stored or read is refused, and an older file stays", {
  x <- nv_array(1:3)
  path <- withr::local_tempfile()
  nv_save(list(x = x), path)
  expect_refused(nv_save(x, path), "nv_save: `arrays` must be a list")
  expect_refused(nv_save(list(x), path), "nv_save: .*name")
  expect_refused(nv_save(list(x = x, x = x), path), "nv_save: .*x")
  expect_refused(nv_save(list(x = list(x)), path), "nv_save: `x`")
  expect_identical(plain(nv_read(path)), list(x = 1:3))
  expect_refused(nv_read(file.path(path, "none")), "nv_read", "swage_error_io")
  expect_refused(nv_unserialize(head(nv_serialize(list(w = x)), -1)), "w", "swage_error_io")
  expect_refused(nv_unserialize(path), "raw vector")
  expect_refused(nv_serialize(list(x = x), path), "connection")
})
