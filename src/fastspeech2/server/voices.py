"""The voices that are served, by the names that a request may give."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.server.errors import ApiError
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Lexicon
from fastspeech2.text.languages import front_end
from fastspeech2.voices.file import DEFAULT, bundled

OPENAI = {
    "af_heart": "alloy coral marin nova sage shimmer".split(),
    "am_michael": "ash ballad cedar echo fable onyx verse".split(),
}
# It needs all that is loaded on first use, for which the first clients would otherwise wait.
WARM_UP = "Dr. Zorblax read the 2 NASA notes, and it's a *long* way to the mill. Is it?"


class ServedVoice(NamedTuple):
    """One speaker of one voice."""

    name: str
    voice: Voice
    speaker: str
    lexicon: Lexicon | None


class VoiceRegistry:
    """The first role is the default, and the lexicon is in its language."""

    def __init__(
        self, files: Sequence[str] = (), lexicon: str | None = None, encoding: str | None = None
    ):
        voices = {source: Voice.load(source) for source in dict.fromkeys([*files, *bundled()])}
        language = next(iter(voices.values())).language
        words = None if lexicon is None else Lexicon.load(lexicon, language, encoding)
        self.roles: list[ServedVoice] = []
        self._named: dict[str, ServedVoice] = {}
        for source, voice in voices.items():
            self._add(source, voice, words if voice.language == language else None)
            front_end(voice.language)  # so that a missing library stops the start
        voices[DEFAULT].speak(WARM_UP).encode("pcm")
        for name, aliases in OPENAI.items():
            self._named = dict.fromkeys(aliases, self._named[name]) | self._named

    def find(self, name: str | None) -> ServedVoice:
        role = self._named.get(name.strip().casefold()) if name else self.roles[0]
        if role is None:
            names = ", ".join(role.name for role in self.roles)
            message = f"no voice {str(name)[:60]!r}: this server has {names}"
            raise ApiError(400, "voice_not_found", message, "voice")
        return role

    def with_speaker(self, speaker: str) -> ServedVoice:
        """For a Score, which names its speaker but not its voice."""
        roles = [role for role in self.roles if role.speaker == speaker]
        if len(roles) != 1:
            names = ", ".join(role.name for role in roles)
            cause = f"could be {names}: name the voice" if roles else "is not on this server"
            message = f"the score's speaker {speaker[:60]!r} {cause}"
            raise ApiError(400, "voice_not_found", message, "voice")
        return roles[0]

    def _add(self, source: str, voice: Voice, lexicon: Lexicon | None) -> None:
        stem, roles = Path(source).stem, []
        for speaker in voice.speakers:
            own = stem if len(voice.speakers) == 1 else f"{stem}:{speaker}"
            roles.append(
                ServedVoice(speaker if source in bundled() else own, voice, speaker, lexicon)
            )
        names = {stem: roles[0]} | {f"{stem}:{role.speaker}": role for role in roles}
        for name, role in (names | {role.name: role for role in roles}).items():
            if self._named.setdefault(name.casefold(), role) is not role:
                raise InputError(f"two voices would be named {name!r}: rename a file")
        self.roles += roles
