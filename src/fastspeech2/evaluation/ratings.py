"""The files that raters send back, which may have been through a spreadsheet."""

import csv
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.evaluation.listening_key import SCALES, Key
from fastspeech2.fileio.text import read_text

log = logging.getLogger(__name__)

COLUMNS = ("test", "rater", "samples", "rating")
LARGEST = 50 * 10**6  # bytes


class Rating(NamedTuple):
    rater: str
    clip: str
    systems: tuple[str, ...]  # one, or two in the key's order
    value: float  # for two, how much better the second is


def read_ratings(paths: list[Path], key: Key, encoding: str | None = None) -> list[Rating]:
    """One that is given twice counts once, as when a rater sends a draft and then the whole."""
    found: dict[object, tuple[Rating, str]] = {}
    repeats = 0
    for path in paths:
        for where, row in _rows(path, encoding):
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


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[str, dict[str, str]]]:
    """Those under the header, in lower case, each with its place."""
    text = read_text(path, LARGEST, encoding=encoding).lower()
    text = text.replace("\ufeff", "").replace("\x1a", "")
    for separator in ",;\t|":
        lines = [_cells(line, separator) for line in io.StringIO(text, newline=None)]
        if header := next((cells for cells in lines if set(COLUMNS) <= set(cells)), None):
            break
    else:
        raise InputError(f"{path} is not a CSV file with the columns {', '.join(COLUMNS)}")
    if twice := [name for name in COLUMNS if header.count(name) > 1]:
        raise InputError(f"{path} has two columns called {twice[0]}: keep one")
    start = lines.index(header)
    for number, cells in enumerate(lines[start:], start + 1):
        if set(COLUMNS) <= set(cells):  # files may have been joined
            header = cells
            continue
        row = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        if any(cells[len(header) :]) and row["samples"]:
            raise InputError(f"{path} line {number} has more cells than the header")
        if row["samples"] or (row["rater"] and row["rating"]):
            yield f"{path} line {number}", row
        elif any(cells):
            log.warning("left out %s line %d: it names no sample", path, number)


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # far too long to be a rating
        return ["?"]
    return [cell.strip() for cell in cells]


def _rating(row: dict[str, str], key: Key) -> Rating:
    if row["test"] != key.test:
        raise InputError(f"it is from the test {row['test']!r}, and the key is for {key.test!r}")
    if not row["rater"]:
        raise InputError("it names no rater")
    names = row["samples"].split("-")
    samples = [key.samples[name] for name in dict.fromkeys(names) if name in key.samples]
    size = 1 if key.kind == "mos" else 2
    if not len(names) == len(samples) == size or samples[0].clip != samples[-1].clip:
        raise InputError(f"this test has no samples {row['samples']!r}")
    heard = tuple(sample.system for sample in samples)
    systems = tuple(sorted(heard, key=key.systems.index))
    value = _value(row["rating"], key)
    return Rating(row["rater"], samples[0].clip, systems, value if systems == heard else -value)


def _value(cell: str, key: Key) -> int:
    scale = SCALES[key.kind]
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = None
    if value is None or value not in scale:
        raise InputError(f"{cell!r} is not a whole number from {min(scale)} to {max(scale)}")
    return int(value)
