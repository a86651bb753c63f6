"""Reading tables as people and spreadsheets write them: separator, quoting, header, line numbers.

The csv module is not used, because it lets a lone quotation mark swallow the rows after it.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

SEPARATORS = "|\t;,"
PROSE_SEPARATORS = ";,"  # people also write these within a sentence
SAMPLE_ROWS = 200  # from which a table's form is judged
MAX_CELL_CHARACTERS = 10_000  # between quotation marks

# Whether a cell identifies a row, as the name of an audio file does in a corpus.
IsKey = Callable[[str], bool]


class Row(NamedTuple):
    line: int  # where the row begins, from 1
    cells: list[str]  # unquoted cells keep their spaces


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends no line at a character that a cell may contain."""
    return re.split(r"\r\n?|\n", text.rstrip("\x1a"))  # DOS ends a file with 0x1a


def find_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first line that some separator splits into the names of the columns."""
    for number, line in enumerate(lines, 1):
        present = sorted(filter(line.count, SEPARATORS), key=line.count, reverse=True)
        for separator in present or " ":
            if is_header(names := split_cells(line, separator)):
                return Header(number, separator, names)
    return None


def choose_separator(lines: list[str], is_key: IsKey) -> str:
    """The separator that sets the most keys apart, in a table that may have no header."""
    filled = [line[:MAX_CELL_CHARACTERS] for line in lines if line.strip()]
    sample = filled[:: len(filled) // SAMPLE_ROWS + 1]

    def keys(mark: str) -> int:
        return sum(any(map(is_key, line.split(mark))) for line in sample if mark in line)

    if keys(best := max(SEPARATORS, key=keys)):
        return best
    if any(is_key(line.split()[0]) for line in sample if line.strip()):
        return " "
    return next((m for m in SEPARATORS if 2 * sum(m in s for s in sample) >= len(sample)), "|")


def split_rows(lines: list[str], separator: str, is_key: IsKey) -> Iterator[Row]:
    """The rows that are not blank. A space as the separator gives at most two cells.

    Quotation marks follow CSV's rules where they are well formed, and are otherwise text.
    """
    if separator == " ":
        yield from (Row(n, line.split(None, 1)) for n, line in enumerate(lines, 1) if line.strip())
        return
    text, mark = "\n".join(lines) + "\n", re.escape(separator)
    quoted = re.compile(rf' *+"((?:[^"]|""){{0,{MAX_CELL_CHARACTERS}}}+)" *+([{mark}\n])')
    bare = re.compile(rf"([^{mark}\n]*+)([{mark}\n])")
    position, line, row = 0, 1, Row(1, [])
    while position < len(text):
        cell = quoted.match(text, position)
        if cell and not _contains_rows(cell[1], separator, is_key):
            row.cells.append(cell[1].replace('""', '"').strip())
        else:
            cell = bare.match(text, position)
            assert cell  # the text ends with a line break
            row.cells.append(cell[1])
        position, line = cell.end(), line + cell[0].count("\n")
        if cell[2] == "\n":
            if "".join(row.cells).strip(SEPARATORS + '" '):
                yield row
            row = Row(line, [])


def split_cells(line: str, separator: str) -> list[str]:
    """The trimmed cells of a single line."""
    rows = split_rows([line], separator, lambda cell: False)
    return [trim(cell) for row in rows for cell in row.cells]


def trim(cell: str) -> str:
    """Removes spaces and stray quotation marks from both ends."""
    return cell.strip().strip('"').strip()


def _contains_rows(quoted: str, separator: str, is_key: IsKey) -> bool:
    """Whether two quotation marks enclose rows of the table, and not a text with line breaks."""
    if "\n" not in quoted:
        return False
    rows = (line.split(separator) for line in quoted.split("\n") if separator in line)
    return any(
        separator not in PROSE_SEPARATORS or any(map(is_key, cells)) or _is_like_row(cells)
        for cells in islice(rows, SAMPLE_ROWS)
    )


def _is_like_row(cells: list[str]) -> bool:
    """Detects a row that has no known key: in prose, a space follows a comma between words."""
    return " " not in cells[0] and bool(re.match(r"[^\s\d]", cells[1]))
