# Right answers for data/simulated_cheese.csv. Run from the project's root:
#   Rscript tests/profile/expected/make.R
# Made with R 4.2.2 and emmeans. Each method corrects the scores and refits with lm(), which
# shares no arithmetic with the package's sums of squares.
library(emmeans)

cheese <- read.csv("data/simulated_cheese.csv", check.names = FALSE)
attributes <- names(cheese)[-(1:3)]
save <- function(rows, name) {
  write.csv(rows, file.path("tests/profile/expected", name), row.names = FALSE)
}
one <- function(rows, attribute) {
  data.frame(assessor = factor(rows$assessor), product = factor(rows$product), y = rows[[attribute]])
}
cell_model <- function(d) lm(y ~ assessor + product, aggregate(y ~ assessor + product, d, mean))
product_f <- function(d, y) {
  d$y <- y
  anova(cell_model(d))["product", "F value"]
}

nine <- function(d) {
  centred <- d$y - ave(d$y, d$assessor)
  cells <- tapply(centred, d[c("product", "assessor")], mean)
  n <- ncol(cells)
  berge <- eigen(cor(cells))$vectors[, 1] / sqrt(colSums(cells^2))

  nu <- rowMeans(cells)
  for (round in 1:5000) {
    nu <- nu / sqrt(sum(nu^2))
    beta <- colSums(cells * nu)
    fitted_nu <- nu
    variance <- tapply((centred - beta[d$assessor] * nu[d$product])^2, d$assessor, mean)
    nu <- drop(cells %*% (beta / variance))
  }

  x <- rowMeans(cells)
  slope <- coef(lm(cells ~ x - 1))[1, ]
  table <- anova(cell_model(d))
  mam <- function(adjusted, conditional) {
    kept <- !adjusted | slope >= 0
    ss <- sum((slope[kept] - 1)^2) * sum(x^2)
    df <- sum(kept) - 1
    ms <- (table["Residuals", "Sum Sq"] - ss) / (table["Residuals", "Df"] - df)
    p <- pf(ss / df / ms, df, table["Residuals", "Df"] - df, lower.tail = FALSE)
    if (conditional && p > 0.2) table["product", "F value"] else table["product", "Mean Sq"] / ms
  }
  data.frame(
    raw = product_f(d, d$y),
    standardise = product_f(d, centred / ave(d$y, d$assessor, FUN = sd)),
    ten_berge = product_f(d, centred * berge[d$assessor]),
    additive = product_f(d, d$y - (beta - mean(beta))[d$assessor] * fitted_nu[d$product]),
    multiplicative = product_f(d, centred / beta[d$assessor]),
    mam_ca = mam(TRUE, TRUE), mam_a = mam(TRUE, FALSE),
    mam_c = mam(FALSE, TRUE), mam = mam(FALSE, FALSE)
  )
}
save(do.call(rbind, lapply(attributes, function(a) cbind(attribute = a, nine(one(cheese, a))))), "f.csv")

# With gaps: every fifth row is gone, and so is every cell on a diagonal pattern.
cell <- cheese$assessor + 2 * as.integer(factor(cheese$product))
gappy <- cheese[seq_len(nrow(cheese)) %% 5 != 0 & cell %% 9 != 0, ]
model <- cell_model(one(gappy, "Salty"))
terms <- drop1(model, test = "F")[-1, ]
save(data.frame(effect = rownames(terms), F = terms$`F value`, p = terms$`Pr(>F)`), "gaps_anova.csv")
means <- emmeans(model, "product")
save(as.data.frame(means)[c("product", "emmean", "SE")], "gaps_means.csv")
save(as.data.frame(summary(pairs(means), infer = TRUE))[-7], "gaps_pairs.csv")
