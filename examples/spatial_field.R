# A spatial field on a lattice: 1,000 earthquakes near Fiji, counted in 900 cells. The log of each
# cell's rate is a random effect that resembles its neighbours', by a sparse precision matrix.
library(swage)
library(Matrix)

side <- 30
counts <- table(cut(quakes$long, side), cut(quakes$lat, side))

# The lattice's Laplacian: u' L u is the sum of the squared differences of neighbours.
steps <- crossprod(diff(Diagonal(side)))
laplacian <- kronecker(Diagonal(side), steps) + kronecker(steps, Diagonal(side))

joint <- function(p, y) {
  precision <- (laplacian + Diagonal(side^2) / p$range^2) / p$sd^2
  log_rate <- p$level + p$u
  list(-sum(dpois(y, exp(log_rate), log = TRUE)) - nv_dgmrf(p$u, precision, log = TRUE),
       log_rate = log_rate)
}

objective <- as_objective(joint, list(level = 0, range = 2, sd = 1, u = numeric(side^2)),
                          y = as.vector(counts), random = "u",
                          constraints = list(range = c(0, Inf), sd = c(0, Inf)))
fit <- fit_model(objective)
print(estimates(fit))

field <- estimates(fit, "derived")
draw <- function(z, title) {
  along <- \(x) seq(min(x), max(x), length.out = side + 1)
  image(along(quakes$long), along(quakes$lat), matrix(z, side), col = hcl.colors(64), las = 1,
        xlab = "Longitude", ylab = "Latitude",
        main = sprintf("%s, from %.1f to %.1f", title, min(z), max(z)))
}
png("spatial_field.png", 1100, 560, pointsize = 15)
par(mfrow = c(1, 2))
draw(field$estimate, "Log rate")
points(quakes$long, quakes$lat, pch = ".", cex = 2)
draw(field$std_error, "Standard error")
invisible(dev.off())
