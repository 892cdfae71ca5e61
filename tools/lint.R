# Lints every R file of the checkout with the package's settings.
options(lintr.linter_file = normalizePath("r/.lintr"))
lints <- lintr::lint_dir(".", pattern = "[.]R$", exclusions = list("build"))
print(lints)
quit(status = length(lints) > 0)
