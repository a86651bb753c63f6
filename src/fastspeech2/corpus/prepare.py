"""From a corpus's folder to aligned utterances, and the clips that were left out."""

from dataclasses import dataclass
from pathlib import Path

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.audio.spectra import RATE
from fastspeech2.corpus.aligning import (
    Recording,
    Utterance,
    align,
    learn_aligner,
    make_recordings,
)
from fastspeech2.corpus.features import Survey, cache_features, load, survey_speakers
from fastspeech2.corpus.first_word import lacking_first_word
from fastspeech2.corpus.mismatch import mismatches
from fastspeech2.corpus.reader import Clip, Corpus, read_corpus
from fastspeech2.corpus.skipped import SkippedClip, describe_skipped
from fastspeech2.corpus.traits import NO_TRAITS, Traits
from fastspeech2.errors import InputError
from fastspeech2.text.languages import ENGLISH, shares_symbols
from fastspeech2.voices.file import VoiceFile

MISMATCH_REASON = "its transcript does not match what is said"
FIRST_WORD_REASON = "its transcript lacks the first word that is said"


@dataclass(frozen=True)
class Prepared:
    utterances: list[Utterance]
    skipped: list[SkippedClip]
    aligner: Aligner
    surveys: dict[str, Survey]  # by speaker


def prepare(
    folder: Path,
    cache: Path,
    rate: int = RATE,
    language: str = ENGLISH,
    aligner: Aligner | None = None,
    adapt: bool = True,
    encoding: str | None = None,
    traits: Traits = NO_TRAITS,
    cleaning: bool = True,
) -> Prepared:
    """aligner: the aligner to adapt to the corpus or, without `adapt`, to use unchanged."""
    corpus = read_corpus(folder, language, encoding, traits)
    return prepare_clips(corpus, cache, rate, aligner, adapt, cleaning)


def prepare_clips(
    corpus: Corpus, cache: Path, rate: int, aligner: Aligner | None, adapt: bool, cleaning: bool
) -> Prepared:
    """As `prepare`, for a corpus that has been read."""
    surveys = survey_speakers(corpus.clips, rate, cleaning)
    recordings, unusable = _analyse(corpus.clips, surveys, cache, rate)
    skipped = corpus.skipped + unusable
    if not recordings:
        raise _nothing_left(skipped)
    if adapt or not aligner:
        aligner = learn_aligner(recordings, aligner)
    for find, reason in ((mismatches, MISMATCH_REASON), (lacking_first_word, FIRST_WORD_REASON)):
        wrong = dict.fromkeys(one.clip.audio for one in find(recordings, aligner))
        skipped += [SkippedClip(str(audio), reason) for audio in wrong]
        if not (recordings := [one for one in recordings if one.clip.audio not in wrong]):
            raise _nothing_left(skipped)
    return Prepared(align(recordings, aligner), skipped, aligner, surveys)


def aligner_of(voice: VoiceFile | None, language: str) -> Aligner | None:
    """The voice's aligner, if it has the corpus's language."""
    return Aligner(**voice.aligner) if voice and shares_symbols(voice.language, language) else None


def analyse_clips(
    clips: list[Clip], cache: Path, rate: int, cleaning: bool = True
) -> tuple[list[Recording], list[SkippedClip]]:
    """Caches each clip's features, and leaves out the clips that cannot be aligned."""
    return _analyse(clips, survey_speakers(clips, rate, cleaning), cache, rate)


def _analyse(
    clips: list[Clip], surveys: dict[str, Survey], cache: Path, rate: int
) -> tuple[list[Recording], list[SkippedClip]]:
    cached, skipped = cache_features(clips, surveys, cache, rate)
    voiced = {clip.speaker for clip, path in cached if load(path)["pitch"].any()}
    reason = "its speaker has no voiced speech at all"
    skipped += [
        SkippedClip(str(clip.audio), reason) for clip, _ in cached if clip.speaker not in voiced
    ]
    cached = [(clip, path) for clip, path in cached if clip.speaker in voiced]
    recordings, short = make_recordings(cached, rate)
    return recordings, skipped + short


def _nothing_left(skipped: list[SkippedClip]) -> InputError:
    examples = "; ".join(describe_skipped(skipped[:3]))
    return InputError(f"no clip in the corpus can be used: {examples}")
