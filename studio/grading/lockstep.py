"""Takes several jobs through their steps side by side.

A step's code is then still in the processor's caches when the next job needs it. No job may depend on another.
"""

from collections.abc import Generator, Sequence
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]
"""A job that yields between its steps, and returns its result."""


def in_lockstep(jobs: Sequence[Steps[T]]) -> list[T]:
    results: dict[int, T] = {}
    while len(results) < len(jobs):
        for index, job in enumerate(jobs):
            if index not in results:
                try:
                    next(job)
                except StopIteration as end:
                    results[index] = end.value
    return [results[index] for index in range(len(jobs))]
