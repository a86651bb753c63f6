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
    assert [text[start:end].split()[0] for start, end in spans] == firsts
    assert "".join(text[start:end] for start, end in spans) == text
