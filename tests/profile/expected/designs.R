# Mixed models of the first 12 products of data/simulated_cheese.csv, under designs that are laid
# over it here. Run from the project's root:
#   Rscript tests/profile/expected/designs.R
# Made with R 4.2.2, lmerTest 3.1.3, emmeans 1.8.4 and pbkrtest 0.5.2.
library(lmerTest)
library(emmeans)

cheese <- read.csv("data/simulated_cheese.csv", check.names = FALSE)
number <- as.integer(factor(cheese$product)) - 1
d <- with(cheese, data.frame(
  y = Salty, assessor = factor(assessor), product = factor(product), replicate = factor(replicate),
  A = factor(number %/% 6), B = factor(number %/% 3 %% 2), C = factor(number %% 3),
  session = factor(2 * replicate + number %/% replicate %% 2),
  order = factor((5 * number + assessor + 7 * replicate) %% 12)
))
# Days and batches that differ, in a way that is easy to repeat.
d$y <- d$y + sin(as.integer(d$session)^2) + cos((number * cheese$replicate)^2) / 2
d <- droplevels(d[number < 12 & seq_len(nrow(d)) %% 5 != 0, ])

fit <- function(formula, rows = d) {
  lmer(formula, rows, control = lmerControl("bobyqa", optCtrl = list(rhoend = 1e-10)))
}
models <- list(
  factors = fit(y ~ A * B * C + order + (1 | assessor) + (1 | assessor:A) + (1 | assessor:B) +
    (1 | assessor:C) + (1 | assessor:A:B) + (1 | assessor:A:C) + (1 | assessor:B:C) +
    (1 | assessor:A:B:C)),
  batches = fit(y ~ product + order + (1 | assessor) + (1 | assessor:product) + (1 | session) +
    (1 | assessor:session) + (1 | product:replicate))
)
save <- function(rows, name) {
  write.csv(rows, file.path("tests/profile/expected", name), row.names = FALSE)
}
tests <- lapply(names(models), function(name) {
  table <- anova(models[[name]])
  data.frame(
    model = name, term = rownames(table), F = table$`F value`, df = table$NumDF,
    df_denominator = table$DenDF, p_value = table$`Pr(>F)`
  )
})
plain <- lm(y ~ assessor * product + assessor * replicate + assessor:session + order, d)
added <- anova(plain, update(plain, ~ . + product:replicate))[2, ]
three_way <- data.frame(
  model = "three-way", term = "product:replicate", F = added$F, df = added$Df,
  df_denominator = added$Res.Df, p_value = added$`Pr(>F)`
)
save(do.call(rbind, c(tests, list(three_way))), "design_tests.csv")

once <- d[d$product != "B" | d$replicate == 1, ]
model <- fit(y ~ product + (1 | assessor) + (1 | assessor:product) + (1 | replicate) +
  (1 | assessor:replicate), once)
means <- emmeans(model, "product", lmer.df = "satterthwaite")
save(as.data.frame(pairs(means))[1:11, -5], "design_pairs.csv")

model <- fit(y ~ product + (1 | assessor) + (1 | assessor:product) + (1 | session) +
  (1 | assessor:session), droplevels(d[d$replicate != 3, ]))
means <- emmeans(model, "product", lmer.df = "kenward-roger")
save(as.data.frame(pairs(means))[1:11, 1:3], "few_days_pairs.csv")
