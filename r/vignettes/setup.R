# What the vignettes share. Each is read in two places: as its source in the repository, and as the
# page that vignette() shows.

knitr::opts_chunk$set(collapse = TRUE, comment = "#>", fig.width = 8, fig.height = 4.5, dpi = 72)

# The source shows what its code prints, in lines that start with #>. The page has the real output
# in their place, and tests/docs/run_pages.py compares the two.
knitr::opts_hooks$set(comment = function(options) {
  options$code <- grep("^#>", options$code, value = TRUE, invert = TRUE)
  options
})

# In the page, a link to another vignette leads to its page. The rest of the repository is not
# installed, so a link into it becomes the link's text and the name of the file.
knitr::knit_hooks$set(document = function(text) {
  text <- gsub("\\]\\(([a-z-]+)\\.Rmd", "](\\1.html", text)
  gsub("\\[([^][]+)\\]\\(\\.\\./\\.\\./([^)#]+)[^)]*\\)", "\\1 (`\\2` in the sources)", text)
})
