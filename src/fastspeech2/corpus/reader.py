"""Reading a corpus in any layout into clips, each with its speaker, audio file and words."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fastspeech2.audio.decoding import duration
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS
from fastspeech2.corpus.layouts.audio_index import is_audio
from fastspeech2.corpus.layouts.entry import SEGMENT_REASON
from fastspeech2.corpus.layouts.naming import names_of, speakers_of
from fastspeech2.corpus.layouts.pairing import Pair, pair_up
from fastspeech2.corpus.option_files import read_accent
from fastspeech2.corpus.skipped import SkippedClip, describe_skipped
from fastspeech2.corpus.traits import NO_TRAITS, Traits
from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.text import TextWord
from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices.speakers import reading_language

MAX_ROUNDING_SECONDS = 0.5  # by which a table may round a clip's length


@dataclass(frozen=True)
class Clip:
    name: str
    speaker: str
    audio: Path
    words: list[TextWord]
    accent: str | None = None  # in which they were read

    @property
    def digest(self) -> str:
        """A hash of the spoken words, whatever the file's name or the text's punctuation.

        A guess at the words can be tested against it, so it must never be put in a voice.
        """
        spoken = " ".join(word.spoken for word in self.words)
        return hashlib.sha256(spoken.encode()).hexdigest()[:10]


class Corpus(NamedTuple):
    clips: list[Clip]
    skipped: list[SkippedClip]


def read_corpus(
    folder: Path, language: str = ENGLISH, encoding: str | None = None, traits: Traits = NO_TRAITS
) -> Corpus:
    if folder.is_file() and is_audio(folder):
        raise InputError(f"{folder} is not a folder: make a corpus of it with fastspeech2 cut")
    if not folder.is_dir():
        raise InputError(f"the corpus {folder} is not a folder")
    root = Path(os.path.abspath(folder))
    pairs, unpaired = pair_up(root, language, encoding)
    speakers = speakers_of(pairs, root)
    names = names_of([pair.audio for pair in pairs], speakers)
    if speakers:
        traits.check({*speakers}, language)
    notes = {folder: read_accent(folder) for folder in {pair.folder for pair in pairs}}
    noted = {
        x: notes[pair.folder] for x, pair in zip(speakers, pairs, strict=True) if notes[pair.folder]
    }
    accents = {one: traits.accent(one, language, noted.get(one)) for one in {*speakers}}
    clips, skipped = [], []
    for pair, speaker, name in zip(pairs, speakers, names, strict=True):
        try:
            if _is_segment(pair):
                raise InputError(SEGMENT_REASON)
            words = words_of(pair.entry.texts, reading_language(accents[speaker], language))
            clips.append(Clip(name, speaker, pair.audio, words, accents[speaker]))
        except InputError as error:
            skipped.append(SkippedClip(pair.entry.where, str(error)))
    skipped += unpaired
    if not clips and not skipped:
        raise InputError(f"{folder} has no audio, and no metadata.csv or other transcripts")
    if not clips:
        (first,) = describe_skipped(skipped[:1])
        raise InputError(f"no clip of {folder} can be used with --language {language}: {first}")
    return Corpus(clips, skipped)


def _is_segment(pair: Pair) -> bool:
    start, end = pair.entry.start, pair.entry.end
    if start or not end:
        return bool(start)
    try:
        return duration(pair.audio, MAX_CLIP_SECONDS) > end + MAX_ROUNDING_SECONDS
    except (InputError, OSError):
        return False  # what is wrong with the audio is reported when it is read
