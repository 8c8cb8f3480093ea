"""Designs that a permutation test does not cover: factors, sessions, serving order and batches.

`design` works out a study's design, and `models` describes the model that it calls for. `mixed`
writes out a mixed model, and `reml` fits it. `product_means` takes the means from that model or
from least squares, as `estimates` from which every comparison of products is made.
"""
