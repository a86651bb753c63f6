"""Dividing a text into chapters."""

import random
import re

import pytest

from fastspeech2.books import plain
from fastspeech2.text.languages import front_end

PROSE = "It rained on the harbour all that day, and the boats\nstayed in until the evening.\n"
GUTENBERG = """The Project Gutenberg EBook of Salt

Title: Salt
       and Rope

Author: Zoë Marsh

*** START OF THIS PROJECT GUTENBERG EBOOK SALT ***

Produced by some volunteers

SALT

{}

End of Project Gutenberg's Salt, by Zoë Marsh

*** END OF THIS PROJECT GUTENBERG EBOOK SALT ***

Section 1. General Terms of Use
"""


def chapters(text, input_format="auto", language="en"):
    return plain.read(text, input_format, front_end(language).keywords).chapters()


@pytest.mark.parametrize("language", ["en", "characters"])
@pytest.mark.parametrize(
    ("text", "firsts"),
    [
        (
            "Title\n\nCHAPTER I.\nAs in\nchapter two.\n\nChapter Two: Home\nMore",
            ["Title", "CHAPTER", "Chapter"],
        ),
        ("# Book\n## One\ntext\n### Detail\n## Two\ntext", ["#", "##", "##"]),
        (
            "Chapter 1\nChapter 2\n\nPart I\nChapter 1\nx\nChapter 2\nx",
            ["Chapter", "Part", "Chapter"],
        ),
        ("## Chapter 1\nx\n## Chapter 2\nx\n## Afterword\nx", ["##"] * 3),
        ("One\n===\ntext\n\nTwo\n===\ntext", ["One", "Two"]),
    ],
)
def test_chapters(text, firsts, language):
    found = chapters(text, language=language)
    assert [chapter.text.split()[0] for chapter in found] == firsts
    assert "".join(chapter.text for chapter in found) == text


@pytest.mark.parametrize("input_format", ["auto", "markdown"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "code",
    [
        "```python\n# comment\nx = 1\n```",
        "~~~\n# comment\n~~~",
        '```sh title="a"\n# comment\n```',
        "````md\n```\n# comment\n```\n````",
        "```\nkey\n===\nChapter 9\nx\n```",
        "```\nx\n```\n===",
    ],
)
def test_code_begins_no_chapter(code, line_end, input_format):
    chapter = f"# Title\n{code}\nText.\n".replace("\n", line_end)
    assert [one.offset for one in chapters(chapter * 2, input_format)] == [0, len(chapter)]


@pytest.mark.parametrize("between", ["\n~~~\n\n", "~~~~~~\n\n"])
def test_a_scene_break_hides_no_chapter(between):
    text = f"Chapter 1\nOne.\n{between}Two.\n" * 3
    assert len(chapters(text)) == 3


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("contents", "headings", "titles"),
    [
        ("", ["I", "II", "III"], None),
        ("", ["1", "2", "3"], None),
        ("", ["ONE", "TWO", "THREE"], None),
        ("", ["Letter 1", "Letter 2", "Chapter 1", "Chapter 2", "Epilogue"], None),
        ("CONTENTS\n\nChapter I\n\nChapter II\n", ["Chapter I", "Chapter II"], None),
        (" I. Rain\n II. Sun\n III. Fog\n", ["I. RAIN", "II. SUN", "III. FOG"], None),
        ("Contents\n\n  The Rain\n  The Sun\n", ["THE RAIN", "THE SUN"], None),
        (
            "CONTENTS\n\nCHAPTER      PAGE\n\n I. Rain . . . . 1\n II. Sun . . . . 9\n",
            ["CHAPTER I\n\nRain", "CHAPTER II\nSun"],
            ["CHAPTER I. Rain", "CHAPTER II Sun"],
        ),
        ("", ["PART ONE\n\n\n1", "2", "PART TWO\n\n\n1"], ["1", "2", "1"]),
        ("", ["I. RAIN\n\n1\n\n" + PROSE + "\n2", "II. SUN"], ["I. RAIN", "II. SUN"]),
        (
            "",
            ["Chapter 1", "Chapter 2\n\nAs we saw in\nChapter 1. The rest."],
            ["Chapter 1", "Chapter 2"],
        ),
    ],
)
def test_a_book_as_project_gutenberg_gives_it(contents, headings, titles, line_end):
    body = "".join(f"\n\n{heading}\n\n{PROSE}" for heading in headings)
    text = GUTENBERG.format(contents + body).replace("\n", line_end)
    book = plain.read(text, "auto", front_end("en").keywords)
    assert [chapter.title for chapter in book.chapters()] == (titles or headings)
    assert book.text.split() == ["SALT", *body.split()]
    assert len(book.text) == len(text)
    assert (book.title.split(), book.author.strip()) == (["Salt", "and", "Rope"], "Zoë Marsh")
    assert book.omitted == [
        "Project Gutenberg's header and licence",
        *["the contents"] * bool(contents),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Do this:\n\n1. Mix\n\n2. Bake\n\n3. Eat\n\nDone.",
        f"I\n\n{PROSE}",
        f"Contents\n\n{PROSE}",
        f"Contents\n\nTwo Bolts\nSpanner\nManual\n\n{PROSE}\nSpanner\n",
        f"1. Mix\n2. Bake\n3. Eat\n\n{PROSE}\n" * 2,
    ],
)
def test_what_only_looks_like_chapters_or_contents(text):
    assert [chapter.text for chapter in chapters(text)] == [text]


def test_volumes_that_were_put_in_one_file_are_all_read():
    text = GUTENBERG.format("“[T]he first.”[1]") + GUTENBERG.format("The second.")
    book = plain.read(text, "auto", front_end("en").keywords)
    assert " ".join(book.text.split()) == "SALT “[T]he first.” SALT The second."
    assert "the marks of notes" in book.omitted


def test_no_word_of_a_text_without_contents_is_lost():
    rng = random.Random(0)
    pieces = ["# A", "* * *", "PART ONE", "Epilogue", "```", "_", "", "", "", PROSE, "“Go.”"]
    for _ in range(300):
        numbers = (f"{rng.choice(['', 'Chapter '])}{n}" for n in range(1, 30))
        lines = [rng.choice(pieces) if rng.random() < 0.8 else next(numbers) for _ in range(25)]
        text = "\n".join(lines)
        found = "".join(chapter.text for chapter in chapters(text))
        assert re.findall(r"[^\W_]+", found) == re.findall(r"[^\W_]+", text)
