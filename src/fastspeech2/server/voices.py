"""The voices that are served, by the names that a request may give."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.server.errors import ApiError
from fastspeech2.speech.voice import Voice
from fastspeech2.speech.warm_up import warm_up_text
from fastspeech2.text import Lexicon
from fastspeech2.text.front_end import primary
from fastspeech2.text.languages import front_end, is_installed
from fastspeech2.voices import catalog
from fastspeech2.voices.file import architecture_of
from fastspeech2.voices.speakers import Speaker, Speakers, accent_of, parse_blend, suggest


class VoiceLoader:
    """One voice file. A bundled one is described by its header, and loaded on first use."""

    def __init__(self, source: str, vocoder: str | None = None):
        self.source, self.is_bundled = source, source in catalog.names()
        self.loaded: Voice | None = None
        self._vocoder, self._lock = vocoder, Lock()
        if self.is_bundled:
            self.language, speakers = catalog.entry(source)
            self.speakers = Speakers(speakers)
        else:
            voice = self.load()
            self.language, self.speakers = voice.language, voice.models.backend.speakers

    def load(self) -> Voice:
        with self._lock:
            if self.loaded is None:
                voice = Voice.load(self.source, vocoder=self._outside_vocoder())
                front_end(voice.language)  # fails if the language's library is missing
                self.loaded = voice
            return self.loaded

    def _outside_vocoder(self) -> str | None:
        architecture = architecture_of(self.source)
        if self._vocoder is not None and architecture.outputs_mel:
            return self._vocoder
        architecture.require_generator(self.source)
        return None


class ServedVoice(NamedTuple):
    """One speaker of one voice, or a blend of several."""

    name: str
    loader: VoiceLoader
    speaker: str
    lexicon: Lexicon | None
    is_named: bool = True  # if the request named no voice, SSML's language may choose the speaker

    @property
    def voice(self) -> Voice:
        """This blocks on first use, so code on the event loop awaits `load` first."""
        return self.loader.load()

    async def load(self) -> "ServedVoice":
        if self.loader.loaded is None:
            await asyncio.to_thread(self.loader.load)
        return self

    @property
    def traits(self) -> Speaker:
        return self.loader.speakers.find(self.speaker).speaker

    @property
    def language_tags(self) -> list[str]:
        """The broadest first."""
        language = catalog.TAGS.get(self.loader.source) or front_end(self.loader.language).tag
        code, region, *_ = f"{self.traits.tag(language)}-".split("-")
        separators = "-_" if len(region) == 2 else ""  # automations written for Piper have en_US
        return [code, *(code + separator + region for separator in separators)]


class VoiceRegistry:
    """The given files, then the bundled voices. The first is the default.

    The files and the catalogue's default are loaded at once. The lexicon is in the language of the
    first voice, and applies to every voice of that language.
    """

    def __init__(
        self,
        files: Sequence[str] = (),
        lexicon: str | None = None,
        encoding: str | None = None,
        vocoder: str | None = None,
    ):
        self._files = files
        sources = dict.fromkeys([*files, catalog.DEFAULT])
        loaders = {source: VoiceLoader(source, vocoder) for source in sources}
        self._language = next(iter(loaders.values())).language
        self._lexicon = None if lexicon is None else Lexicon.load(lexicon, self._language, encoding)
        self.all: list[ServedVoice] = []
        self._named: dict[str, ServedVoice] = {}
        for loader in loaders.values():
            loader.load()
            if clashes := self._add(loader):
                raise InputError(f"two voices would be named {clashes[0]!r}: rename a file")
        if vocoder is not None and not any(one.load().models.vocoder for one in loaders.values()):
            raise InputError("--vocoder needs a --voice that speaks through mels")
        default = loaders[catalog.DEFAULT].load()
        default.speak(warm_up_text(default.language)).encode("pcm")
        for alias, speaker in catalog.ALIASES.items():
            self._named.setdefault(alias, self._named[speaker])
        # These come last and take only free names, so a new bundled voice displaces nothing.
        for name in catalog.names():
            if name not in loaders:
                self._add(VoiceLoader(name))

    def find(self, name: str | None) -> ServedVoice:
        if not name:
            return self.all[0]._replace(is_named=False)
        try:
            return self._named.get(name.strip().casefold()) or self._blend(name)
        except InputError as error:
            raise ApiError(400, "voice_not_found", str(error), "voice") from error

    def with_speaker(self, speaker: str) -> ServedVoice:
        """Find the voice for a Score, which names only its speaker."""
        found = []
        for loader, served in {served.loader: served for served in self.all}.items():
            with suppress(InputError):
                loader.speakers.find(speaker)
                own = (one for one in self.all if (one.loader, one.speaker) == (loader, speaker))
                found.append(next(own, served._replace(name=speaker, speaker=speaker)))
        if len(found) == 1:
            return found[0]
        cause = f"could be {_names(found)}: name the voice" if found else "is not on this server"
        message = f"the score's speaker {speaker[:60]!r} {cause}"
        raise ApiError(400, "voice_not_found", message, "voice")

    def with_language(self, language: str) -> ServedVoice:
        """Find the first given file in a language, or else the catalogue's default for it."""
        found = [served for served in self.all if served.language_tags[0] == primary(language)]
        if not found:
            if name := catalog.default_for(language):
                return self.find(name)
            raise ApiError(400, "voice_not_found", f"no voice speaks {language[:60]!r}")
        preferred = [*self._files, catalog.default_for(language)]
        accent = accent_of(language)
        return min(
            found,
            key=lambda one: (
                accent not in (None, one.traits.accent),
                one.loader.source not in preferred,
            ),
        )

    def _blend(self, text: str) -> ServedVoice:
        names, parts = [served.name for served in self.all], []
        for name, weight in parse_blend(text, names).items():
            if not (served := self._named.get(name.casefold())):
                raise InputError(f"no voice {name[:60]!r}: {suggest(name, names, 'server')}")
            parts.append((served, f"{served.speaker}({weight:.12f}".rstrip("0").rstrip(".") + ")"))
        if len({served.loader for served, _ in parts}) > 1:
            raise InputError(f"the speakers of {text[:60]!r} must all be in one voice file")
        blend = parts[0][0]._replace(name=text, speaker="+".join(part for _, part in parts))
        blend.loader.speakers.find(blend.speaker)  # an old voice refuses
        return blend

    def _add(self, loader: VoiceLoader) -> list[str]:
        """Give each speaker its names, and return those that another voice already has."""
        stem, clashes = Path(loader.source).stem, []
        lexicon = self._lexicon if loader.language == self._language else None
        for speaker in loader.speakers.names:
            name = full_name = f"{stem}:{speaker}"
            if loader.is_bundled:
                name = speaker
            elif len(loader.speakers.names) == 1:
                name = stem
            names = (
                [name, full_name, stem]
                if speaker == loader.speakers.names[0]
                else [name, full_name]
            )
            free = [one for one in names if one.casefold() not in self._named]
            clashes += [one for one in reversed(names) if one not in free]
            if free:
                served = ServedVoice(free[0], loader, speaker, lexicon)
                if is_installed(loader.language):  # or else asking for it tells what to install
                    self.all.append(served)
                self._named |= {one.casefold(): served for one in free}
        return clashes


def _names(voices: list[ServedVoice]) -> str:
    return ", ".join(served.name for served in voices)
