"""What the plugins for voice agents share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fastspeech2.integrations import tags, voices
from fastspeech2.integrations.pacing import words_optional
from fastspeech2.speech.options import File, Keywords, Options
from fastspeech2.speech.session import Session
from fastspeech2.speech.timestamps import TimedWord
from fastspeech2.speech.voice import Voice
from fastspeech2.speech.warm_up import warm_up_text
from fastspeech2.text.markup.formats import SSML

DEFAULTS: Keywords = {"unreadable": "describe"}  # a reply must not be lost for one foreign word
REST_OF_WORD = re.compile(r"[^\s<]*\s*")


class Speaking(NamedTuple):
    """How an agent speaks at present."""

    voice: Voice
    options: Keywords
    is_speaker_named: bool  # if not, a language's region may choose the accent

    @classmethod
    def start(cls, name: Voice | File | None, options: Keywords) -> "Speaking":
        voice, speaker = voices.find(name)
        return cls(voice, DEFAULTS | {"speaker": speaker}, speaker is not None).changed(options)

    def changed(
        self, options: Keywords, name: Voice | File | None = None, language: str | None = None
    ) -> "Speaking":
        """Raise now if the change is bad. name: another voice, or a speaker."""
        voice, speaker, is_named = self.voice, self.options["speaker"], self.is_speaker_named
        if name is not None:
            voice, speaker = voices.find(name, voice)
            is_named = speaker is not None
        elif language is not None:
            voice = voices.for_language(language, voice)
            is_named &= voice is self.voice
        if language is not None and not is_named:
            speaker = voices.ranked(voice, language)[0].name
        is_named |= options.get("speaker") is not None
        options = self.options | {"speaker": speaker} | options
        # A lexicon's file is read once, and not for each sentence.
        options["lexicon"] = Session(voice.models, Options(**options)).text_options.lexicon
        with words_optional():
            voice.speak(warm_up_text(voice.language), **options)
        return Speaking(voice, options, is_named)


class Transcript:
    """A reply as it was written, which is handed back piece by piece as its words are spoken."""

    def __init__(self, options: Keywords):
        self._is_prose = options.get("input_format", "auto") in ("auto", "markdown")
        self._text = ""
        self._read = self._given = 0  # offsets

    def add(self, fragment: str, is_last: bool) -> str:
        """Return the text to speak next. That is without any stray tags of SSML."""
        self._text += fragment
        new = self._text[self._read :]
        if not is_last:
            new = tags.UNFINISHED_TAG.sub("", new)
        self._read += len(new)
        return tags.blanked(new) if self._is_prose and not SSML.match(self._text) else new

    def pieces(self, words: list[TimedWord]) -> Iterator[tuple[str, TimedWord]]:
        """Each piece ends after a space. Words with no space between them share a piece."""
        for word in words:
            end = word.span[1]
            if end > self._given and (rest := REST_OF_WORD.match(self._text, end)):
                yield self._text[self._given : rest.end()], word
                self._given = rest.end()

    @property
    def rest(self) -> str:
        """What follows the last word, such as an emoji."""
        return self._text[self._given :]
