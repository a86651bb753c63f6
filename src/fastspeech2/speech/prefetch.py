"""Planning and rendering the next sentences on other threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")
MAX_ITEMS_PER_THREAD = 4  # more than one, so that a long item leaves no thread idle


class Prefetcher:
    """`map` on several threads. Results and errors come in the order that `map` would give them.

    It serves one call, and its threads end with it.
    """

    def __init__(self, threads: int):
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)

    def stream(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Run the first item alone, to shorten the wait for audio, then the rest in parallel."""
        items = iter(items)
        yield from map(work, islice(items, 1))
        yield from self.map(work, items)

    def map(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        if self._threads == 1:
            yield from map(work, items)
            return
        pending, max_pending = deque[Future[B]](), MAX_ITEMS_PER_THREAD * self._threads
        try:
            for future in self._submit(work, items):
                pending.append(future)
                while pending and (pending[0].done() or len(pending) == max_pending):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()

    def until_exit(self, items: Iterable[A]) -> Iterator[A]:
        """Stop yielding once Python exits, which would otherwise wait for all of a long task."""
        for item in items:
            if self._threads > 1:
                self._pool.submit(int)  # raises once the interpreter is shutting down
            yield item

    def _submit(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[Future[B]]:
        try:
            for item in items:
                yield self._pool.submit(work, item)
        except Exception as error:  # from an earlier stage: raise it after the results before it
            failed = Future[B]()
            failed.set_exception(error)
            yield failed


SERIAL = Prefetcher(1)
