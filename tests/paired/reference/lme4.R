# Writes the paired_lme4_*.csv files beside this script. From the top of the project:
#   Rscript tests/paired/reference/lme4.R
library(lme4)

# At its default inner tolerance glmer misses one of these log-likelihoods by 0.26.
control <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13)
formulas <- list(
  assessor = y ~ 0 + product + (1 | assessor),
  interaction = y ~ 0 + product + (1 | assessor) + (1 | assessor:product)
)
runs <- data.frame(model = c("assessor", "assessor", "interaction"), nAGQ = c(1, 25, 1))
tables <- list(fits = NULL, products = NULL, assessors = NULL)

for (file in c("appendix_a.csv", "skin_cream.csv")) {
  study <- read.csv(file.path("data", file), check.names = FALSE)
  for (attribute in names(study)[-(1:3)]) {
    rows <- data.frame(assessor = factor(study$assessor), product = factor(study$product))
    rows$y <- study[[attribute]]
    # A product that was never or always chosen has no finite estimate.
    rows <- droplevels(rows[!ave(rows$y, rows$product) %in% c(0, 1), ])
    for (k in seq_len(nrow(runs))) {
      key <- data.frame(file, attribute, runs[k, ], row.names = NULL)
      fit <- glmer(formulas[[key$model]], rows, binomial("probit"), control, nAGQ = key$nAGQ)
      dprime <- sqrt(2) * unname(fixef(fit))
      sds <- sqrt(2 * unlist(VarCorr(fit)))
      tables$fits <- rbind(tables$fits, data.frame(
        key, loglik = c(logLik(fit)), consensus = mean(dprime),
        sd_assessor = unname(sds["assessor"]), sd_interaction = unname(sds["assessor:product"])
      ))
      tables$products <- rbind(tables$products, data.frame(key, product = levels(rows$product), dprime))
      if (key$model == "assessor") {
        own <- mean(dprime) + sqrt(2) * ranef(fit)$assessor[[1]]
        tables$assessors <- rbind(
          tables$assessors, data.frame(key, assessor = levels(rows$assessor), dprime = own)
        )
      }
    }
  }
}

for (name in names(tables)) {
  table <- rapply(tables[[name]], round, "numeric", how = "replace", digits = 6)
  path <- file.path("tests", "paired", "reference", paste0("paired_lme4_", name, ".csv"))
  write.csv(table, path, row.names = FALSE, na = "", quote = FALSE)
}
