# Puts the C library inside the package, for a tarball. pkgbuild runs this before R CMD build.
#
# R CMD build copies only this folder, and follows the links src/include and src/library. Where git
# makes no links, as on Windows, each is a small file, and this puts a copy of its folder there.
# `git restore r/src` takes that back.
originals <- c("src/include" = "../include", "src/library" = "../src")
if (file.exists("../include/swage/swage.h")) {
  for (place in names(originals)) {
    if (normalizePath(place, mustWork = FALSE) == normalizePath(originals[[place]])) next
    unlink(place, recursive = TRUE)
    dir.create(place)
    stopifnot(file.copy(dir(originals[[place]], full.names = TRUE), place, recursive = TRUE))
  }
}
