"""Designs that relabelling does not cover: factors, sessions, serving order and batches.

`models` chooses a study's model, `mixed` writes out its terms, and `reml` fits it. Either route
ends in `estimates`, from which every comparison of products is made.
"""
