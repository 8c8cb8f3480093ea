# Seconds that lmerTest takes to fit and test every attribute of a table, not counting R's start.
#   Rscript benchmarks/lmertest.R TABLE.csv "TERMS"
# The attributes are the columns y1, y2 and so on.
suppressMessages(library(lmerTest))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
scores <- grepl("^y[0-9]+$", names(rows))
rows[!scores] <- lapply(rows[!scores], factor)
test <- function(y) anova(suppressMessages(lmer(as.formula(paste(y, "~", arguments[2])), rows)))
invisible(test("y1"))
cat(system.time(lapply(names(rows)[scores], test))[["elapsed"]])
