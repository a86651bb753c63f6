"""Praat's TextGrid in its long form, a line at a time, so that a book's needs no memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping

Interval = tuple[float, float, str]


def lines(tiers: Mapping[str, Callable[[], Iterable[Interval]]], end: float) -> Iterator[str]:
    """Each tier is gone through twice. What its intervals leave free becomes empty ones."""
    yield 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
    yield f"xmin = 0\nxmax = {end}\ntiers? <exists>\nsize = {len(tiers)}\nitem []:\n"
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        yield f'    item [{number}]:\n        class = "IntervalTier"\n        name = "{name}"\n'
        yield f"        xmin = 0\n        xmax = {end}\n"
        yield f"        intervals: size = {sum(1 for _ in _filled(intervals(), end))}\n"
        for i, (start, stop, label) in enumerate(_filled(intervals(), end), 1):
            text = label.replace('"', '""')
            yield f"        intervals [{i}]:\n            xmin = {start}\n"
            yield f'            xmax = {stop}\n            text = "{text}"\n'


def _filled(intervals: Iterable[Interval], end: float) -> Iterator[Interval]:
    reached = 0.0
    for start, stop, label in intervals:
        if start > reached:
            yield reached, start, ""
        if stop > start:
            yield start, stop, label
        reached = stop
    if end > reached:
        yield reached, end, ""
