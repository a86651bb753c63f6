"""The progress bar of a long text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

MIN_PROGRESS_CHARACTERS = 10_000  # a shorter text shows no progress bar


@contextmanager
def bar(size: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that moves the progress bar to an offset in the text."""
    if size < MIN_PROGRESS_CHARACTERS:
        yield lambda offset: None
        return
    from tqdm.contrib.logging import tqdm_logging_redirect  # slow to import

    layout = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} to go"
    with tqdm_logging_redirect(total=size, bar_format=layout) as shown:
        yield lambda offset: shown.update(max(offset - shown.n, 0))
