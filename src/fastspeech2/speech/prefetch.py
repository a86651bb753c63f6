"""Working on the sentences to come, on other cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")
DEPTH = 4  # items under way for each thread, so that a long one leaves no thread idle


class Prefetcher:
    """`map` on several threads. Results and errors come in the order that `map` would give them.

    It serves one call, and its threads end with it.
    """

    def __init__(self, threads: int):
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)

    def stream(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Someone is waiting for the first, so nothing competes with it."""
        items = iter(items)
        yield from map(work, islice(items, 1))
        yield from self.map(work, items)

    def map(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        if self._threads == 1:
            yield from map(work, items)
            return
        begun, most = deque[Future[B]](), DEPTH * self._threads
        try:
            for future in self._submit(work, items):
                begun.append(future)
                while begun and (begun[0].done() or len(begun) == most):
                    yield begun.popleft().result()
            while begun:
                yield begun.popleft().result()
        finally:
            for future in begun:
                future.cancel()

    def until_exit(self, items: Iterable[A]) -> Iterator[A]:
        """For long work on its threads: Python would finish all of it before it exits."""
        for item in items:
            if self._threads > 1:
                self._pool.submit(int)  # which is refused from then on
            yield item

    def _submit(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[Future[B]]:
        try:
            for item in items:
                yield self._pool.submit(work, item)
        except Exception as error:  # of an earlier stage: it waits for its turn
            failed = Future[B]()
            failed.set_exception(error)
            yield failed


SERIAL = Prefetcher(1)
