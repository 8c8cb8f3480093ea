# Seconds to fit the probit model and refit it without each assessor; then the d-primes and errors.
suppressMessages(library(BradleyTerry2))
trials <- read.csv(commandArgs(TRUE)[1], colClasses = "character")
products <- sort(unique(c(trials$first, trials$second)))
trials$won <- as.numeric(trials[[ncol(trials)]] == trials$first)
trials$first <- factor(trials$first, products)
trials$second <- factor(trials$second, products)

dprimes <- function(rows) {
  # Counts for each pair are the fastest form of the data for BTm.
  counts <- aggregate(cbind(wins = won, losses = 1 - won) ~ first + second, rows, sum)
  fit <- BTm(cbind(wins, losses), first, second, family = binomial("probit"), data = counts)
  ability <- sqrt(2) * c(0, coef(fit))
  ability - mean(ability)
}
jackknife <- function() {
  without <- sapply(unique(trials$assessor), function(a) dprimes(trials[trials$assessor != a, ]))
  n <- ncol(without)
  c(dprimes(trials), sqrt((n - 1) / n * rowSums((without - rowMeans(without))^2)))
}
seconds <- min(replicate(3, system.time(result <<- jackknife())[["elapsed"]]))
cat(seconds, result)
