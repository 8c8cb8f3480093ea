# Contrasts of data/simulated_cheese.csv, with missing values and with sessions laid over it.
# Run from the project's root:
#   Rscript tests/profile/expected/contrasts.R
# Made with R 4.2.2, lmerTest 3.1.3 and emmeans 1.8.4.
library(lmerTest)
library(emmeans)

cheese <- read.csv("data/simulated_cheese.csv", check.names = FALSE)
number <- as.integer(factor(cheese$product))
session <- 2 * cheese$replicate + (number - 1) %/% cheese$replicate %% 2
d <- with(cheese, data.frame(
  y = Salty, assessor = factor(assessor), product = factor(product), session = factor(session)
))
kept <- seq_len(nrow(d)) %% 5 != 0 & (cheese$assessor + 2 * number) %% 9 != 0
cells <- aggregate(y ~ assessor + product, d[kept, ], mean)
d$y <- d$y + sin(session^2)
models <- list(
  missing = lm(y ~ assessor + product, cells),
  sessions = lmer(
    y ~ product + (1 | assessor) + (1 | assessor:product) + (1 | session) + (1 | assessor:session),
    d,
    control = lmerControl("bobyqa", optCtrl = list(rhoend = 1e-10))
  )
)
padded <- function(w) c(w, rep(0, max(number) - length(w)))
weights <- list(trend = padded(c(-3, -1, 1, 3)), one = padded(c(0, 0, 0, 0, 1, -0.5, -0.5)))
tables <- lapply(names(models), function(name) {
  means <- emmeans(models[[name]], "product", lmer.df = "satterthwaite")
  table <- as.data.frame(summary(contrast(means, weights), infer = TRUE))
  cbind(study = name, table[names(table) != "t.ratio"])
})
write.csv(do.call(rbind, tables), "tests/profile/expected/contrasts.csv", row.names = FALSE)
