"""Speaking one of Speech Dispatcher's messages with its settings, as audio and index marks."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from fastspeech2.errors import InputError
from fastspeech2.integrations import voices
from fastspeech2.integrations.pacing import words_optional
from fastspeech2.integrations.speechd import messages
from fastspeech2.score.controls import clamp
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.result import Speech
from fastspeech2.speech.voice import Voice
from fastspeech2.speech.warm_up import warm_up_text
from fastspeech2.text import Lexicon
from fastspeech2.text.front_end import NATIVE, primary
from fastspeech2.text.languages import front_end
from fastspeech2.voices import catalog

AUDIBLE_SHARE = 0.01  # of a sentence's peak; what comes before that level is left out
Event = Speech | str  # audio, or the name of an index mark


class Synthesiser:
    """Keeps each voice loaded from its first use. voice: the one to prefer for its language."""

    def __init__(self, voice: str | None = None, lexicon: str | None = None):
        self._source, self._lexicon_file = voice or catalog.DEFAULT, lexicon
        self._lexicon: Lexicon | None = None
        self._languages: dict[str, Voice] = {}  # finding a voice reads files, so each is kept
        self._named: dict[str, Voice] = {}

    def load(self) -> None:
        if self._lexicon_file is not None:
            self._lexicon = Lexicon.load(self._lexicon_file, self._default.language)
        for tag in {tag for name, tag in self._tags.items() if name in self._default.speakers}:
            list(self.speak("SPEAK", warm_up_text(self._default.language), {"language": tag}))
        list(self.speak("KEY", "a", {}))

    def speakers_of(self, language: str | None) -> list[tuple[str, str]]:
        """Each speaker's name and language tag. language: a tag or its first part, or None."""
        return [
            (name, tag)
            for name, tag in self._tags.items()
            if language is None or language.lower() in (tag.lower(), primary(tag))
        ]

    def speak(self, kind: str, text: str, settings: Mapping[str, str]) -> Iterator[Event]:
        voice, speaker = self._choose(settings)
        options = controls(settings) | {"speaker": speaker, "unreadable": "describe"}
        options["lexicon"] = self._lexicon if voice.language == self._default.language else None
        ssml = messages.Message(front_end(voice.language, voice.symbols), settings).ssml(kind, text)
        try:
            chunks = _started(voice, ssml, options)
        except InputError:
            chunks = _started(voice, messages.simplified(ssml), options)
        if chunks is None:
            yield from messages.marks_of(ssml)
        else:
            yield from _events(chunks)

    @cached_property
    def _default(self) -> Voice:
        return voices.find(self._source)[0]

    @cached_property
    def _tags(self) -> dict[str, str]:
        tags: dict[str, str] = {}
        own = catalog.Entry(self._default.language, self._default.models.backend.speakers.all)
        for entry in [own, *map(catalog.entry, catalog.usable())]:
            for speaker in entry.speakers:
                tags.setdefault(speaker.name, speaker.tag(entry.language.removesuffix(NATIVE)))
        return tags

    def _choose(self, settings: Mapping[str, str]) -> tuple[Voice, str | None]:
        """A speaker's name comes first. What is not there is replaced, since silence is worse."""
        name = settings.get("synthesis_voice", "NULL")
        if name in self._default.speakers:
            return self._default, name
        if name != "NULL" and name in self._tags:
            if name not in self._named:
                self._named[name] = voices.find(name)[0]
            return self._named[name], name
        language = settings.get("language", "NULL")
        voice = self._for_language(language)
        kind = re.search(r"(female|male)([1-9]?)", settings.get("voice", "").lower())
        best, *others = voices.ranked(voice, language, kind and kind[1])
        alike = [best, *(one for one in others if (one.accent, one.sex) == (best.accent, best.sex))]
        return voice, alike[(int(kind and kind[2] or 1) - 1) % len(alike)].name

    def _for_language(self, language: str) -> Voice:
        if language not in self._languages:
            try:
                self._languages[language] = voices.for_language(language, self._default)
                front_end(self._languages[language].language)  # its extra may be missing
            except InputError:
                self._languages[language] = self._default
        return self._languages[language]


def controls(settings: Mapping[str, str]) -> Keywords:
    """Each of Speech Dispatcher's controls goes from -100 to 100, and 0 changes nothing."""
    names = "rate", "pitch", "pitch_range", "volume"
    rate, pitch, pitch_range, volume = (int(settings.get(name, 0)) / 100 for name in names)
    return {
        "speed": clamp("speed", 4**rate),
        "pitch": clamp("pitch", 12 * pitch),
        "pitch_range": clamp("pitch_range", 1 + pitch_range),
        "energy": clamp("energy", 20 * math.log10(max(1 + volume, 1e-9))),
    }


def _started(voice: Voice, ssml: str, options: Keywords) -> Iterator[Speech] | None:
    """Raise now if the text is bad. None if it has no words."""
    with words_optional():
        chunks = voice.stream(ssml, **options | {"input_format": "ssml"})
        return chain([next(chunks)], chunks)
    return None


def _events(chunks: Iterator[Speech]) -> Iterator[Event]:
    """Cut the audio at its marks, and leave out the quiet before the first sound."""
    before = 0  # samples, in earlier chunks
    for chunk in chunks:
        samples, rate, at = chunk.samples, chunk.sample_rate, 0
        if not before:
            at = int(np.argmax(np.abs(samples) > AUDIBLE_SHARE * np.abs(samples).max()))
        for mark in chunk.marks:
            end = max(round(mark.time * rate) - before, at)
            yield Speech(samples[at:end], [], sample_rate=rate)
            yield mark.name
            at = end
        yield Speech(samples[at:], [], sample_rate=rate)
        before += len(samples)
