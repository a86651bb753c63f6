"""Choosing a voice and a speaker from what another program asks for."""

from functools import cache

from fastspeech2.errors import InputError
from fastspeech2.speech.options import File
from fastspeech2.speech.voice import Voice
from fastspeech2.text.front_end import primary
from fastspeech2.voices import catalog
from fastspeech2.voices.speakers import Speaker, accent_of, first_speaker


@cache
def bundled(name: str) -> Voice:
    """One copy serves the whole process, however many calls an agent takes."""
    return Voice.load(name)


def find(name: Voice | File | None, current: Voice | None = None) -> tuple[Voice, str | None]:
    """Return the voice that a name stands for, and the speaker if it names one or a blend."""
    if isinstance(name, Voice):
        return name, None
    if name is None or name in catalog.names():
        return bundled(str(name or catalog.DEFAULT)), None
    if isinstance(name, str):
        if current is not None and first_speaker(name) in current.speakers:
            return current, name
        if owner := catalog.owner_of(name):
            return bundled(owner), name
    return Voice.load(name), None


def for_language(language: str, current: Voice | None = None) -> Voice:
    if current is not None and primary(current.language) == primary(language):
        return current
    if (name := catalog.default_for(language)) is None:
        others = ", ".join(catalog.names())
        raise InputError(f"no bundled voice speaks {language}: there are {others}")
    return bundled(name)


def ranked(voice: Voice, language: str, sex: str | None = None) -> list[Speaker]:
    """The speaker who best suits a language's region and a sex, and then those most like them."""
    speakers = voice.models.backend.speakers
    best = speakers.matching(speakers.all[0], accent_of(language), sex)
    return sorted(
        speakers.all, key=lambda one: (one != best, one.accent != best.accent, one.sex != best.sex)
    )
