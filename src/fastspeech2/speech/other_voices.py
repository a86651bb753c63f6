"""The other bundled voices, to which a bundled voice hands the sentences in their languages."""

from functools import cache, cached_property
from pathlib import Path

from fastspeech2.errors import InputError, input_log
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.runtime import Runtime
from fastspeech2.text.front_end import primary
from fastspeech2.text.languages import front_end
from fastspeech2.voices import catalog
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speakers


class OtherVoices:
    """Serves one call, and reads no file until a text needs another voice."""

    def __init__(self, own: OnnxBackend):
        self._own = own
        self._owners: dict[str, str | None] = {}
        self._speaking: dict[str, Speakers | None] = {primary(own.language): None}

    def backend_of(self, speaker: str) -> OnnxBackend:
        """The voice that has a speaker or a blend. If none has, the call's own."""
        if self._own.speakers.has(speaker) or not self._may_switch:
            return self._own
        if speaker not in self._owners:
            self._owners[speaker] = catalog.owner_of(speaker)
        name = self._owners[speaker]
        return self._load(name) if name else self._own

    def named(self, name: str) -> Speakers | None:
        """The speakers of the voice of this name, or of the other voice that has this speaker."""
        if name in catalog.names() and self._may_switch:
            return self._load(name).speakers
        backend = self.backend_of(name)
        return None if backend is self._own else backend.speakers

    def speaking(self, tag: str | None) -> Speakers | None:
        """The speakers of the voice for another language, if there is one and it can be used."""
        if not tag:
            return None
        if (code := primary(tag)) not in self._speaking:
            self._speaking[code] = None
            if self._may_switch and (name := catalog.default_for(code)):
                try:
                    front_end(catalog.entry(name).language)
                    self._speaking[code] = self.named(name)
                except InputError as error:
                    input_log.warning("cannot switch to the voice %s: %s", name, error)
        return self._speaking[code]

    def _load(self, name: str) -> OnnxBackend:
        return _backend(catalog.path_of(name), self._own.runtime)

    @cached_property
    def _may_switch(self) -> bool:
        """A user's own voice says all of its text."""
        own = self._own.speakers.all
        return any(catalog.entry(name).speakers == own for name in catalog.names())


@cache
def _backend(path: Path, runtime: Runtime) -> OnnxBackend:
    return OnnxBackend(VoiceFile.load(path), runtime)
