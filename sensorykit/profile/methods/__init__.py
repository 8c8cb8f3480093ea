"""The nine methods of Großmann et al., and the null distributions that they are held to.

Start at `f_statistics`, where each method is written once over a batch of data sets. `nulls` makes
such batches, `permutation` counts them, and `tail` reaches beyond the count.
"""
