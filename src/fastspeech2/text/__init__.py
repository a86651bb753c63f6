"""Written English to words with source spans, and on to phonemes."""

from fastspeech2.text.sentences import sentences, stream_sentences
from fastspeech2.text.words import TextWord, read, symbols_of

__all__ = ["TextWord", "read", "sentences", "stream_sentences", "symbols_of"]
