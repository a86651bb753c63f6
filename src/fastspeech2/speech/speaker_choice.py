"""Choosing who says a sentence, from the call's speaker and the markup."""

import re
from contextlib import suppress

from fastspeech2.errors import InputError, input_log
from fastspeech2.speech.other_voices import OtherVoices
from fastspeech2.text.annotations import Style
from fastspeech2.voices import catalog
from fastspeech2.voices.speakers import SEXES, Speaker, Speakers, accent_of, suggest

ANYONE = "neutral"  # SSML's third gender


class SpeakerChoice:
    """Serves one call. name: its speaker, or None to let the markup's language choose."""

    def __init__(self, speakers: Speakers, name: str | None, others: OtherVoices | None = None):
        self._speakers, self._is_named, self._others = speakers, name is not None, others
        if name is not None and not speakers.has(name):
            _refuse_if_bundled(name)
        self.usual = speakers.find(speakers.names[0] if name is None else name).speaker
        self._chosen: dict[object, Speaker] = {(None, None, None): self.usual}  # to warn only once

    def of(self, style: Style) -> Speaker:
        wanted = style.speaker, style.language, style.character
        if wanted not in self._chosen:
            self._chosen[wanted] = self._choose(*wanted)
        return self._chosen[wanted]

    def _choose(self, name: str | None, language: str | None, character: str | None) -> Speaker:
        speakers, usual = self._speakers, self.usual
        is_own = name is not None and speakers.has(name)
        if self._others and not is_own:
            named = self._others.named(name) if name else None
            if other := named or self._others.speaking(_tag_in(name) or language):
                speakers, usual = (
                    other,
                    other.matching(other.all[0], accent_of(language), usual.sex),
                )
                if name is None or name in catalog.names():
                    return usual
        if name is None:
            with suppress(InputError):  # most characters are not named after a speaker
                return speakers.find(character or "").speaker
            return usual if self._is_named else speakers.matching(usual, accent_of(language), None)
        if name in (*SEXES, ANYONE) and name not in speakers.names:
            return speakers.matching(usual, accent_of(language), None if name == ANYONE else name)
        try:
            return speakers.find(name).speaker
        except InputError:
            if "+" in name:
                raise
        # Another engine's SSML is still spoken.
        found = speakers.matching(usual, accent_of(name) or accent_of(language), None)
        input_log.warning("%s speaks for %r: %s", found.name, name, suggest(name, speakers.names))
        return found


def _tag_in(name: str | None) -> str | None:
    """The language of another engine's voice, such as de-DE-KatjaNeural."""
    found = re.match(r"[a-z]{2}[-_][A-Z]{2}\b", name or "")
    return found[0] if found else None


def _refuse_if_bundled(speaker: str) -> None:
    if speaker in catalog.names():
        raise InputError(f"{speaker} is a voice, and not a speaker: use --voice {speaker}")
    if owner := catalog.owner_of(speaker):
        raise InputError(
            f"no speaker {speaker[:60]!r} in this voice: for the bundled one, use --voice {owner}"
        )
