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
  expect_refused(nv_save(list(x = list(x, "a")), path), "nv_save: `x\\[\\[2]]`")
  expect_refused(nv_save(list(x = 1), path), "nv_save: tensor `x`")
  expect_refused(nv_save(list(x = structure(list(x), class = "a")), path), "class of the list `x`")
  expect_refused(nv_save(structure(list(x = x), metadata = 1), path), "character vector")
  expect_refused(nv_save(structure(list(x = x), metadata = "a"), path), "needs names")
  expect_refused(nv_save(structure(list(x = x), metadata = c(a = NA_character_)), path), "NA")
  Sys.chmod(path, "444")
  expect_refused(nv_save(list(y = x), path), "write-protected", "swage_error_io")
  expect_identical(plain(nv_read(path)), list(x = 1:3))
  expect_refused(nv_read(file.path(path, "none")), "nv_read", "swage_error_io")
  expect_refused(nv_unserialize(head(nv_serialize(list(w = x)), -1)), "w", "swage_error_io")
  expect_refused(nv_unserialize(path), "raw vector")
  expect_refused(nv_serialize(list(x = x), path), "connection")
})

# The bytes of a file with this header.
safetensors <- function(header, ...) {
  header <- charToRaw(enc2utf8(header))
  c(writeBin(c(length(header), 0L), raw()), header, as.raw(c(...)))
}

tensor <- function(name, dtype = "U8", from = 0) {
  sprintf('"%s":{"dtype":"%s","shape":[1],"data_offsets":[%d,%d]}', name, dtype, from, from + 1)
}

test_that("a file of the first release opens, and is saved as the same tensors", {
  arrays <- nv_read(test_path("fixtures", "saved-1.safetensors"))
  expect_true(all.equal(arrays[1:11], stored()[1:11]))
  expect_identical(attributes(arrays), list(names = c(all_dtypes, 'é "x"', "none", "h.0.w")))
  expect_identical(unname(plain(arrays[12:14])), list(pi, double(), 7L))
  expect_true(all.equal(nv_unserialize(nv_serialize(arrays)), arrays))
})

test_that("metadata and a tensor without a name go from file to file", {
  header <- paste0('{"__metadata__":{"format":"pt","é":"c(\\"a\\")"},', tensor(""), "}")
  first <- withr::local_tempfile()
  second <- withr::local_tempfile()
  writeBin(safetensors(header, 7), first)
  nv_save(nv_read(first), second)
  arrays <- nv_read(second)
  expect_identical(names(arrays), "")
  expect_identical(as.integer(arrays[[1]]), 7L)
  expect_identical(attr(arrays, "metadata"), c(format = "pt", `é` = 'c("a")'))
  expect_identical(as.integer(jit(\(p) p[[1]] + 1L)(arrays)), 8L)
})

test_that("nested weights come back nested", {
  weights <- list(p = list(w = c(1, 2), layers = list(3, NULL, list(b = 4))), a.b = 5)
  bytes <- nv_serialize(map_tree(weights, f64))
  back <- nv_unserialize(bytes)
  expect_identical(attributes(back), list(names = c("p", "a.b")))
  expect_identical(plain(back), weights)
  expect_length(grepRaw('"p.layers.2.b":{"dtype":"F64"', bytes, fixed = TRUE), 1L)
})

test_that("a sharded checkpoint is read through its index", {
  withr::local_dir(withr::local_tempdir())
  writeBin(safetensors(paste0("{", tensor("h.w", "F8_E4M3"), "}"), 0x7e), "1.safetensors")
  writeBin(safetensors(paste0("{", tensor("h.b", "F8_E5M2"), "}"), 0xc2), "2.safetensors")
  writeLines('{"weight_map": {"h.b": "2.safetensors", "h.w": "1.safetensors"}}', "index.json")
  expect_identical(plain(nv_read("index.json")), list(h.b = -3, h.w = 448))
  saveRDS(1, "2.safetensors")
  expect_refused(nv_read("index.json"), "shard 2.safetensors: .*saveRDS", "swage_error_io")
})
