"""The files that raters send back, which may have been through a spreadsheet."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.evaluation.listening_key import SCALES, ListeningKey
from fastspeech2.fileio.tables import find_header, split_lines, split_rows, trim
from fastspeech2.fileio.text import read_text

log = logging.getLogger(__name__)

COLUMNS = ("test", "rater", "samples", "rating")
MAX_RATINGS_BYTES = 50 * 10**6


class Rating(NamedTuple):
    rater: str
    clip: str
    systems: tuple[str, ...]  # one, or two in the key's order
    value: float  # for two, how much better the second is


def read_ratings(paths: list[Path], key: ListeningKey, encoding: str | None = None) -> list[Rating]:
    """A repeated rating counts once, since a rater may send a draft and then the whole test."""
    found: dict[object, tuple[Rating, str]] = {}
    repeats = 0
    for path in paths:
        for where, row in _rows(path, key.test, encoding):
            if not row["rating"]:
                log.warning("left out %s: it has no rating", where)
                continue
            try:
                rating = _rating(row, key)
            except InputError as error:
                raise InputError(f"{where}: {error}") from error
            repeats += rating[:-1] in found
            earlier, there = found.setdefault(rating[:-1], (rating, where))
            if earlier != rating:
                raise InputError(f"{there} and {where} are one rater's, and disagree: keep one")
    if repeats:
        log.warning("%d of the ratings came more than once, and count once", repeats)
    if not found:
        raise InputError("there are no ratings in these files")
    return sorted(rating for rating, _ in found.values())


def _rows(path: Path, test: str, encoding: str | None) -> Iterator[tuple[str, dict[str, str]]]:
    """The rows under the header, in lower case, each with its file and line."""
    text = read_text(path, MAX_RATINGS_BYTES, encoding=encoding).lower()
    lines = split_lines(text.replace("\ufeff", "").replace("\x1a", ""))
    is_header = set(COLUMNS).issubset
    if not (header := find_header(lines, is_header)):
        raise InputError(f"{path} is not a CSV file with the columns {', '.join(COLUMNS)}")
    names = header.names
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise InputError(f"{path} has two columns called {twice[0]}: keep one")
    for line, untrimmed in split_rows(lines, header.separator, lambda cell: trim(cell) == test):
        where, cells = f"{path} line {line}", [*map(trim, untrimmed)]
        if line < header.line:
            continue
        if is_header(cells):  # files may have been joined
            names = cells
            continue
        row = dict.fromkeys(COLUMNS, "") | dict(zip(names, cells, strict=False))
        if any(cells[len(names) :]) and row["samples"]:
            raise InputError(f"{where} has more cells than the header")
        if row["samples"] or (row["rater"] and row["rating"]):
            yield where, row
        elif any(cells):
            log.warning("left out %s: it names no sample", where)


def _rating(row: dict[str, str], key: ListeningKey) -> Rating:
    if row["test"] != key.test:
        raise InputError(f"it is from the test {row['test']!r}, and the key is for {key.test!r}")
    if not row["rater"]:
        raise InputError("it names no rater")
    names = row["samples"].split("-")
    samples = [key.samples[name] for name in dict.fromkeys(names) if name in key.samples]
    size = 1 if key.kind == "mos" else 2
    if not len(names) == len(samples) == size or samples[0].clip != samples[-1].clip:
        raise InputError(f"this test has no samples {row['samples']!r}")
    played = tuple(sample.system for sample in samples)
    systems = tuple(sorted(played, key=key.systems.index))
    value = _value(row["rating"], key)
    return Rating(row["rater"], samples[0].clip, systems, value if systems == played else -value)


def _value(cell: str, key: ListeningKey) -> int:
    scale = SCALES[key.kind]
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = None
    if value is None or value not in scale:
        raise InputError(f"{cell!r} is not a whole number from {min(scale)} to {max(scale)}")
    return int(value)
