"""A corpus that was recorded or cut in a language is read in it."""

from argparse import Namespace

import pytest
from reading import needs_espeak

from fastspeech2.cli.corpus_options import base_and_language
from fastspeech2.corpus.option_files import LANGUAGE_FILE, write_option


@needs_espeak
@pytest.mark.parametrize(
    ("language", "base", "expected"),
    [
        (None, None, "de-x-native"),
        (None, "scratch", "de-x-native"),
        (None, "en", "en"),
        ("characters", None, "characters"),
    ],
)
def test_the_corpus_gives_the_language_unless_an_option_does(tmp_path, language, base, expected):
    write_option(tmp_path / LANGUAGE_FILE, "de")
    _, found = base_and_language(Namespace(corpus=tmp_path, language=language, base=base))
    assert found == expected
