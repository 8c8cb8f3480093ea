"""From the columns of answers to numbers: scores, choices, ticks or counts."""
