# Writes R/stubs.R and src/stubs.c from tools/functions.def. From the table of R/plain-table.R it
# writes the list of what takes traced values, into R/plain-list.R and docs/plain-r.md.
#
#   Rscript tools/generate.R            writes them, then NAMESPACE and man/ with roxygen2
#   Rscript tools/generate.R --check    fails if any of these is out of date

width <- 100
banner <- "Generated from tools/functions.def by tools/generate.R. Do not edit."

# The C type of each kind of argument.
read_kinds <- function() {
  lines <- readLines("src/arguments.h")
  found <- do.call(rbind, regmatches(lines, regexec("^([^/].*?)swr_arg_(\\w+)\\(", lines)))
  stats::setNames(found[, 2], found[, 3])
}

# `kind`, `kind(default)`, `kind(default, instead_of = name)` or `choice(default, of = choices)`.
parse_argument <- function(spec, name, kinds) {
  parts <- as.list(spec)
  kind <- as.character(parts[[1]])
  if (!kind %in% names(kinds)) stop("src/arguments.h declares no kind `", kind, "`")
  choices <- eval(parts$of)
  instead_of <- parts$instead_of
  parts[c("of", "instead_of")] <- NULL
  list(
    name = name, kind = kind, type = kinds[[kind]], choices = choices, instead_of = instead_of,
    variable = if (name == "...") "dots" else gsub(".", "", name, fixed = TRUE),
    default = if (length(parts) > 1) gsub("/", " / ", deparse1(parts[[2]]), fixed = TRUE)
  )
}

parse_row <- function(row, page, kinds) {
  has_code <- identical(row[[1]], quote(`~`))
  signature <- as.list(if (has_code) row[[2]] else row)
  name <- as.character(signature[[1]])
  specs <- signature[-1]
  arguments <- lapply(names(specs), \(name) parse_argument(specs[[name]], name, kinds))
  passed <- Filter(\(argument) !argument$kind %in% c("caller", "device", "like"), arguments)
  variables <- toString(field(passed, "variable"))
  code <- if (!has_code) {
    sprintf("sw_%s(%s)", sub("^nv_", "", name), variables)
  } else if (is.character(row[[3]])) {
    gsub("\\s+", " ", row[[3]])
  } else {
    sprintf('sw_prim("%s", SW_LIST(%s))', as.character(row[[3]][[2]]), variables)
  }
  list(name = name, page = page, arguments = arguments, code = code)
}

field <- function(items, name) vapply(items, \(item) item[[name]], "")

read_rows <- function() {
  kinds <- read_kinds()
  page <- NULL
  rows <- list()
  for (row in parse("tools/functions.def", keep.source = FALSE)) {
    if (identical(row[[1]], quote(page))) {
      page <- row[[2]]
    } else {
      rows <- c(rows, list(parse_row(row, page, kinds)))
    }
  }
  stopifnot("two rows have the same name" = !anyDuplicated(field(rows, "name")))
  rows
}

# `items` between `open` and `close`, in lines that fit.
fill <- function(open, items, close) {
  items <- paste0(items, rep(c(",", close), c(max(length(items) - 1, 0), 1)))
  lines <- paste0(open, items[1])
  for (item in items[-1]) {
    last <- length(lines)
    if (nchar(lines[last]) + 1 + nchar(item) <= width) {
      lines[last] <- paste(lines[last], item)
    } else {
      lines <- c(lines, paste0(strrep(" ", nchar(open)), item))
    }
  }
  lines
}

r_stub <- function(row) {
  names <- field(row$arguments, "name")
  formals <- vapply(row$arguments, \(x) paste(c(x$name, x$default), collapse = " = "), "")
  values <- replace(names, names == "...", "list(...)")
  guards <- NULL
  for (x in Filter(\(x) !is.null(x$instead_of), row$arguments)) {
    pair <- c(x$instead_of, x$name)
    needs_one <- is.null(x$default)
    if (needs_one) values[match(pair, names)] <- sprintf("if (!missing(%1$s)) %1$s", pair)
    test <- if (needs_one) "missing(%s) == missing(%s)" else "!missing(%s) && !missing(%s)"
    guards <- c(
      guards, sprintf("  if (%s) {", sprintf(test, pair[1], pair[2])),
      sprintf('    refuse("%s", "give `%s` or `%s`, not both")', row$name, pair[1], pair[2]),
      "  }"
    )
  }
  call <- sprintf('.Call(C_call, "%s", list(%s))', row$name, toString(values))
  body <- if (nchar(call) + 2 <= width) {
    paste0("  ", call)
  } else {
    c("  .Call(", sprintf('    C_call, "%s",', row$name), fill("    list(", values, ")"), "  )")
  }
  tags <- if (!is.null(row$page)) c(paste("#' @rdname", row$page), "#' @export")
  c("", tags, fill(paste(row$name, "<- function("), formals, ") {"), guards, body, "}")
}

c_conversion <- function(argument, position, code) {
  inputs <- sprintf('VECTOR_ELT(arguments, %d), "%s"', position - 1, argument$name)
  if (!is.null(argument$choices)) {
    choices <- toString(c(dQuote(argument$choices, FALSE), "NULL"))
    inputs <- sprintf("%s, (const char *const[]){%s}", inputs, choices)
  }
  used <- grepl(sprintf("(?<![.\"])\\b%s\\b", argument$variable), code, perl = TRUE)
  declaration <- if (used) paste0(argument$type, argument$variable, " = ") else ""
  sprintf("  %sswr_arg_%s(%s);", declaration, argument$kind, inputs)
}

c_stub <- function(row) {
  conversions <- unlist(Map(\(x, i) c_conversion(x, i, row$code), row$arguments,
                            seq_along(row$arguments)))
  c(
    "", sprintf("static SEXP run_%s(SEXP arguments) {", row$name),
    conversions %||% "  (void)arguments;",
    sprintf("  return SWR_RESULT(%s);", row$code), "}"
  )
}

c_row <- function(row) {
  names_errors <- tolower(!"caller" %in% field(row$arguments, "kind"))
  sprintf('    {"%1$s", %2$s, %3$d, run_%1$s},', row$name, names_errors, length(row$arguments))
}

write_stubs <- function() {
  rows <- read_rows()
  writeLines(c(paste("#", banner), unlist(lapply(rows, r_stub))), "R/stubs.R")
  writeLines(
    c(
      paste("/*", banner, "*/"), "/* clang-format off */", '#include "arguments.h"',
      unlist(lapply(rows, c_stub)),
      "", "const swr_row swr_rows[] = {", vapply(rows, c_row, ""), "    {0},", "};"
    ),
    "src/stubs.c"
  )
}

# The list of what takes traced values

manual <- "../docs/plain-r.md"

# A method is listed as its generic. What only R's own code calls is left out.
listed_names <- function(names) {
  names <- sub("^(stats|utils)::(?!filter)", "", names, perl = TRUE)
  is_internal <- grepl("^[.]|[.]int$|^deparse$", names)
  methods <- paste0(
    "[.](default|dist)$|(?<=as.data.frame)[.].*|(?<=rowsum)[.].*|(?<=determinant|isSymmetric)[.].*"
  )
  unique(sub(methods, "", names[!is_internal], perl = TRUE))
}

write_list <- function() {
  kinds <- suppressPackageStartupMessages(roxygen2::load_source("."))$functions_by_kind()
  names <- lapply(kinds, \(entries) paste0("`", listed_names(names(entries)), "`"))
  items <- unlist(Map(names(kinds), names, f = function(kind, names) {
    strwrap(paste0("* ", kind, ": ", toString(names)), width - 3, exdent = 2)
  }))
  writeLines(c(
    "# Generated from R/plain-table.R by tools/generate.R. Do not edit.", "",
    paste("#'", c(
      "@section Functions:",
      "These take traced values. So does any function that is written in R in terms of them.", "",
      items, "@name traceable"
    )) |> trimws(), "NULL"
  ), "R/plain-list.R")

  cells <- vapply(names, \(names) gsub("|", "\\|", paste(names, collapse = " "), fixed = TRUE), "")
  table <- c("| Kind | Functions |", "|---|---|", sprintf("| %s | %s |", names(kinds), cells))
  lines <- readLines(manual)
  markers <- match(c("<!-- functions -->", "<!-- end -->"), lines)
  writeLines(c(lines[seq_len(markers[1])], "", table, "", lines[markers[2]:length(lines)]), manual)
}

# Sourcing the R files is enough for roxygen2, and needs no compiler. It then cannot follow links
# between the package's own pages, which R CMD check does.
generate <- function() {
  write_stubs()
  write_list()
  withCallingHandlers(
    suppressPackageStartupMessages(roxygen2::roxygenise(load_code = "source")),
    message = function(message) {
      if (grepl("Could not resolve link", conditionMessage(message))) invokeRestart("muffleMessage")
    }
  )
}

checksums <- function() {
  written <- c("R/stubs.R", "src/stubs.c", "R/plain-list.R", manual, "NAMESPACE")
  tools::md5sum(c(written, list.files("man", full.names = TRUE)))
}

# Generates in a copy, so that a check changes nothing.
check <- function() {
  before <- checksums()
  copy <- file.path(tempfile(), "r")
  dir.create(file.path(copy, "src"), recursive = TRUE)
  dir.create(file.path(copy, dirname(manual)))
  file.copy(manual, file.path(copy, manual))
  file.copy(c("DESCRIPTION", "NAMESPACE", "R", "man", "tools"), copy, recursive = TRUE)
  file.copy("src/arguments.h", file.path(copy, "src"))
  setwd(copy)
  suppressMessages(generate())
  after <- checksums()
  files <- union(names(before), names(after))
  stale <- files[!mapply(identical, before[files], after[files])]
  if (length(stale)) stop("out of date: ", toString(stale), "; run Rscript r/tools/generate.R")
}

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
setwd(dirname(dirname(normalizePath(script))))
if ("--check" %in% commandArgs(TRUE)) check() else invisible(generate())
