"""Dividing a text into chapters."""

import pytest

from fastspeech2.books import chapters
from fastspeech2.text.languages import front_end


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
    spans = chapters.split(text, "chapter", front_end(language))
    assert [text[start:end].split()[0] for start, end, _ in spans] == firsts
    assert "".join(text[start:end] for start, end, _ in spans) == text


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
    spans = chapters.split(chapter * 2, "chapter", front_end("en"), input_format)
    assert [span.start for span in spans] == [0, len(chapter)]


@pytest.mark.parametrize("between", ["\n~~~\n\n", "~~~~~~\n\n"])
def test_a_scene_break_hides_no_chapter(between):
    text = f"Chapter 1\nOne.\n{between}Two.\n" * 3
    assert len(chapters.split(text, "chapter", front_end("en"))) == 3
