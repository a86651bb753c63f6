"""Speaking one chapter into files of its own, from which a book is put together."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from fastspeech2.audio import files, formats
from fastspeech2.audio.formats import Format, Tags
from fastspeech2.audio.mastering import MAX_SECTION_SECONDS, Mastering
from fastspeech2.books import delivery
from fastspeech2.books.book import Chapter
from fastspeech2.books.cast import Cast
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.speech import output
from fastspeech2.speech.options import Options
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.prefetch import Prefetcher
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Lexicon, TextWord, read_sentences
from fastspeech2.voices import catalog

JOINED_BY_PACKETS = {"aac": "aac", "libmp3lame": "mp3"}  # by codec: the format of its chapters


@dataclass(frozen=True)
class Settings:
    """All that a process needs to narrate. It names files, so that it can be sent to one."""

    voice: str
    options: Options  # its lexicon is a path
    cast: Cast | None = None
    encoding: str | None = None  # of the lexicon
    vocoder: str | None = None
    device: str = "cpu"
    sample_rate: int | None = None
    format: Format = formats.FORMATS["wav"]
    mastering: Mastering = Mastering()

    @property
    def joined_format(self) -> str:
        """In which chapters wait to be joined: encoded already, if packets can be copied."""
        is_ffmpeg = isinstance(self.format.encoder, formats.FFmpeg)
        return JOINED_BY_PACKETS.get(self.format.codec or "", "pcm") if is_ffmpeg else "pcm"

    def digest(self) -> str:
        """It changes with anything that would change the audio."""
        voice = catalog.path_of(self.voice) if self.voice in catalog.names() else self.voice
        found = hashlib.sha256(repr([version("fastspeech2"), self]).encode(errors="replace"))
        for path in filter(None, [voice, self.vocoder, self.options.lexicon]):
            found.update(Path(str(path)).read_bytes())
        return found.hexdigest()


class Job(NamedTuple):
    chapter: Chapter
    paths: OutputPaths  # of a chapter that is to be joined, `timestamps` holds its words as JSON
    record: Path
    tags: Tags | None  # if the chapter stays a file of its own


class Record(NamedTuple):
    """Is written with a chapter's files, and shows that they are whole."""

    samples: int  # that it takes in the joined file
    rate: int
    sizes: list[int]  # of its files

    @classmethod
    def of(cls, job: Job) -> Self | None:
        try:
            record = cls(*json.loads(job.record.read_bytes()))
            return record if record.sizes == _sizes(job) else None
        except (OSError, TypeError, ValueError):
            return None


class Narrator:
    def __init__(self, settings: Settings, threads: int = 1):
        self._settings, options = settings, settings.options
        self.voice = Voice.load(
            settings.voice, threads, device=settings.device, vocoder=settings.vocoder
        )
        if options.lexicon is not None:
            lexicon = Lexicon.load(str(options.lexicon), self.voice.language, settings.encoding)
            options = replace(options, lexicon=lexicon)
        self._options = options
        self.rate = self.session().renderer.rate  # bad options fail now

    def session(self, mel: bool = False, sound: bool = True) -> Session:
        return Session(self.voice.models, self._options, self._settings.sample_rate, mel, sound)

    def read(self, chapter: Chapter) -> Iterator[list[TextWord]]:
        session, text = self.session(), delivery.of_chapter(chapter, self._settings.cast)
        try:
            yield from read_sentences(
                text, session.text_options, session.language, self.voice.symbols
            )
        except InputError as error:
            raise _in(chapter, error) from error

    def speak(self, chapter: Chapter, mel: bool = False, sound: bool = True) -> Iterator[Speech]:
        """A chapter that has nothing that can be said is a silence."""
        text, session = delivery.of_chapter(chapter, self._settings.cast), self.session(mel, sound)
        try:
            yield from session.speak(text, Prefetcher(self.voice.models.backend.workers))
        except InputError as error:
            if str(error) != NO_WORDS or mel:
                raise _in(chapter, error) from error
            yield Speech(np.zeros(self.rate, np.float32), [], sample_rate=self.rate)

    def narrate(self, job: Job, reached: Callable[[int], None]) -> None:
        """reached: is told each offset in the chapter, as it is spoken."""
        paths, settings = job.paths, self._settings
        chunks = self.speak(job.chapter, paths.mel is not None, paths.audio is not None)
        chunks = output.reporting(chunks, lambda offset: reached(offset - job.chapter.offset))
        if job.tags is None:
            samples, rate = self._write_for_joining(chunks, paths)
        else:
            output.write(
                chunks, paths, settings.format.name, settings.mastering._replace(tags=job.tags)
            )
            samples, rate = 0, self.rate
        with replacing(job.record) as file:
            file.write(json.dumps(Record(samples, rate, _sizes(job))).encode())

    def _write_for_joining(self, chunks: Iterator[Speech], paths: OutputPaths) -> tuple[int, int]:
        """Return the length and the rate that the chapter will have."""
        format, name = self._settings.format, self._settings.joined_format
        audio, collector = Path(paths.audio or ""), output.Collector(paths.timestamps is not None)
        bitrate = None if name == "pcm" else format.file_bitrate(self.rate)
        samples = self._settings.mastering.apply(
            map(collector.add, chunks), self.rate, format, MAX_SECTION_SECONDS
        )
        with together():
            files.save(samples, self.rate, audio, name, Mastering(bitrate=bitrate))
            if paths.timestamps is not None:
                with replacing(paths.timestamps) as file:
                    for words in collector.timeline.chunks():
                        file.write(json.dumps([*map(astuple, words)]).encode() + b"\n")
        if name == "pcm":
            return audio.stat().st_size // 2, self.rate
        from fastspeech2.audio.container import stored_samples  # PyAV is optional

        return stored_samples(audio), format.file_rate(self.rate)


def _sizes(job: Job) -> list[int]:
    return [Path(path).stat().st_size for path in filter(None, job.paths)]


def _in(chapter: Chapter, error: InputError) -> InputError:
    return InputError(f"in chapter {chapter.number} ({chapter.title[:40]}): {error}")
