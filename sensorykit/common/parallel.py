"""Seeded work in chunks, on all cores, with a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ..errors import require_count

T = TypeVar("T")
Seed = int | np.random.Generator | None
MOST_THREADS = 4  # more only wait for each other, and each holds a chunk in memory


def root_seed(rng: Seed) -> int:
    """One integer from which every chunk's stream is derived."""
    if isinstance(rng, int | float):
        require_count(rng, "The seed", 0)
    return int(np.random.default_rng(rng).integers(2**63))


def stream(seed: int, *chunk: int) -> np.random.Generator:
    """The random numbers of one chunk, the same on whichever worker runs it."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=chunk))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep linear algebra on one thread, for a block or as a function's decorator.

    Our matrices are too small to gain from more, and on busy cores they spin while they wait for
    each other, which can cost twenty times the work itself.
    """
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy brings a BLAS of its own, which must be loaded first)

    return ThreadpoolController()


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Show a bar, in a terminal or a notebook, once the work has taken over a second."""
    # In a notebook stderr is pink, and reads as an error.
    in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
    return tqdm(
        items,
        desc=label,
        total=total,
        delay=1.5,
        leave=False,
        file=sys.stdout if in_notebook else sys.stderr,
        disable=not (in_notebook or sys.stderr.isatty()),
    )


def run(
    function: Callable[..., T],
    tasks: Sequence[tuple[Any, ...]],
    *,
    n_jobs: int,
    label: str,
    brief: bool = False,
) -> Iterator[T]:
    """Yield ``function(*task)`` for each task in order, on joblib's current backend.

    Each process takes a second and 100 MB to start, so `brief` work runs in a few threads. Inside
    ``joblib.parallel_config(backend="dask")`` the same tasks go to the cluster.
    """
    if brief:
        n_jobs = min(effective_n_jobs(n_jobs), MOST_THREADS)
    pool = Parallel(
        n_jobs=n_jobs if len(tasks) > 1 else 1,
        prefer="threads" if brief else "processes",
        return_as="generator",
    )
    with one_blas_thread():
        yield from progress(pool(delayed(function)(*task) for task in tasks), label, len(tasks))
