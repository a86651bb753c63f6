"""The one reader of tables, against the csv module and against stray quotation marks."""

import csv
import io
import random

import pytest

from fastspeech2.fileio.tables import SEPARATORS, find_header, split_cells, split_rows


def split(text, separator):
    return list(split_rows(text.split("\n"), separator, lambda cell: cell.endswith(".wav")))


@pytest.mark.parametrize("separator", ",;")
def test_what_the_csv_module_writes_is_read_back(separator):
    chance, pieces = random.Random(0), ["word", "é", " ", '"', ", ", "; ", " and\nso "]
    for quoting in [csv.QUOTE_MINIMAL, csv.QUOTE_ALL] * 100:
        rows = [[f"{i}.wav", "".join(chance.choices(pieces, k=6)).strip()] for i in range(4)]
        file = io.StringIO()
        csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
        assert [row.cells for row in split(file.getvalue(), separator)] == rows


@pytest.mark.parametrize("separator", SEPARATORS)
def test_no_quotation_mark_swallows_a_row(separator):
    chance = random.Random(0)
    for _ in range(300):
        texts = ["".join(chance.choices(["a", " ", '"', '"', separator], k=4)) for _ in range(5)]
        rows = split("\n".join(f"{i}.wav{separator}{t}" for i, t in enumerate(texts)), separator)
        assert [(row.line, row.cells[0]) for row in rows] == [(i + 1, f"{i}.wav") for i in range(5)]


@pytest.mark.parametrize("separator", SEPARATORS)
def test_a_header_is_found_below_titles_and_its_rows_are_read_back(separator):
    chance, pieces = random.Random(0), ["word", "é", " ", 'a"b', *SEPARATORS]
    for _ in range(200):
        titles = chance.choices(["", "My list, final", "a;b|c", '"'], k=chance.randrange(4))
        names = chance.sample(["id", "text", "notes, if; any"], 3)
        cells = ["x" + "".join(chance.choices(pieces, k=4)).strip() for _ in names]
        file, quoting = io.StringIO(), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([names, cells])
        lines = titles + file.getvalue().splitlines()
        assert find_header(lines, {"id", "text"}.issubset) == (len(titles) + 1, separator, names)
        assert split_cells(lines[-1], separator) == cells
        assert find_header(titles, {"id", "text"}.issubset) is None


def test_a_row_after_a_cell_with_line_breaks_has_its_own_line_number():
    rows = split('a.wav,"one\ntwo"\n\n,,\nb.wav,"three', ",")
    assert rows == [(1, ["a.wav", "one\ntwo"]), (5, ["b.wav", '"three'])]
