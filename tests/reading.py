"""Reading a text as a voice does, markup and all."""

from fastspeech2.text import read_sentences


def read(text, language="en", **options):
    return [word for part in read_sentences(text, language=language, **options) for word in part]
