"""The largest eigenvalue of thousands of small matrices at once.

LAPACK takes them one by one and finds every eigenvalue. Lanczos's recurrence runs along the whole
batch and finds only the one we need, in less than half the time.
"""

import numpy as np

from ...common.arrays import Array, Mask
from ..cells import dot


def largest_eigenvalue(matrices: Array) -> Array:
    """Of B × n × n symmetric matrices whose eigenvalues lie between 0 and 1."""
    batch, size, _ = matrices.shape
    if batch < 2 * size**2:
        return np.asarray(np.linalg.eigvalsh(matrices)[:, -1])
    largest, settled = _largest_root(*_tridiagonal(matrices))
    largest[~settled] = np.linalg.eigvalsh(matrices[~settled])[:, -1]
    return largest


def _tridiagonal(matrices: Array) -> tuple[Array, Array]:
    """The n × B diagonal and off-diagonal of tridiagonal matrices with the same eigenvalues."""
    batch, size, _ = matrices.shape
    # The start must not be orthogonal to the leading eigenvector, so it follows no pattern.
    start = np.sin(np.arange(1, size + 1) ** 2) + 1.5
    vector = np.repeat(start[:, None] / np.linalg.norm(start), batch, axis=1).T
    previous = np.zeros_like(vector)
    diagonal, beside = np.zeros((size, batch)), np.zeros((size + 1, batch))
    for k in range(size):
        image = np.einsum("bij,bj->bi", matrices, vector)
        image -= beside[k, :, None] * previous
        diagonal[k] = dot(image, vector)[:, 0]
        image -= diagonal[k, :, None] * vector
        beside[k + 1] = np.sqrt(dot(image, image))[:, 0]
        image *= 1 / np.maximum(beside[k + 1, :, None], 1e-100)
        previous, vector = vector, image
    return diagonal, beside


def _largest_root(diagonal: Array, beside: Array) -> tuple[Array, Mask]:
    """Laguerre's method on the characteristic polynomial, which descends steadily from above."""
    size, squares = len(diagonal), beside[:-1] ** 2
    root = (diagonal + beside[:-1] + beside[1:]).max(axis=0) + 1e-9
    for _ in range(5):
        # The determinant's three-term recurrence, for its first three Taylor coefficients.
        before, taylor = np.zeros((3, 1)), np.eye(3, 1)
        for shifted, square in zip(root - diagonal, squares, strict=True):
            before, taylor = taylor, shifted * taylor - square * before
            taylor[1:] += before[:-1]
        value, slope, half_curvature = taylor
        spread = (size - 1) * ((size - 1) * slope**2 - 2 * size * value * half_curvature)
        with np.errstate(invalid="ignore", divide="ignore"):
            step = size * value / (slope + np.sqrt(spread))
        root -= step
    # If the recurrence kept its vectors orthogonal, nothing is left over after n of them.
    return root, (np.abs(step) < 1e-8 * root) & (beside[-1] < 1e-6)
