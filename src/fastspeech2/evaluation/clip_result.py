"""One clip, said by the voice and measured beside its recording."""

import time
from dataclasses import dataclass
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.reader import Clip
from fastspeech2.evaluation import measures
from fastspeech2.evaluation.clips import Waveform, recording_of, text_of
from fastspeech2.inference import prosody
from fastspeech2.score.score import Score
from fastspeech2.score.segment import Segment
from fastspeech2.score.sentence import Sentence, Word
from fastspeech2.speech.voice import Voice
from fastspeech2.text.languages import ENGLISH
from fastspeech2.text.symbols import GAPS, SPACE


@dataclass(frozen=True)
class JudgeScores:
    """The recogniser's word errors and the predicted MOS of a sound."""

    transcript: str
    errors: int
    words: int
    naturalness: float


@dataclass(frozen=True)
class Measurements:
    """What is measured in one sound: the recording, or the voice's version of it."""

    sound: Waveform
    pitch: Floats  # [frames of the sound]
    energy: Floats  # [frames of the recording]; the voice's is with the recording's durations
    judged: JudgeScores | None

    @property
    def seconds(self) -> float:
        return len(self.sound.samples) / self.sound.rate

    @property
    def voiced(self) -> Floats:
        return self.pitch[self.pitch > 0]


@dataclass(frozen=True)
class ClipResult:
    clip: Clip
    speaker: str  # the voice's
    recording: Measurements
    voice: Measurements
    elapsed: float  # seconds from text to samples
    band: float  # Hz up to which energy and distortion are compared
    pitch_distance: float | None  # None if either has no pitch
    energy_error: float
    distortion: float


def measure_clip(voice: Voice, speaker: str, utterance: Utterance, use_judges: bool) -> ClipResult:
    clip = utterance.clip
    recording = recording_of(clip)
    with threadpool_limits(1):
        start = time.perf_counter()
        speech = voice.speak(text_of(clip), speaker=speaker)
        elapsed = time.perf_counter() - start
    predicted = Waveform(np.nan_to_num(speech.samples), speech.sample_rate)
    speech = voice.speak(Score(speaker, [_with_recorded_durations(voice, speaker, utterance)]))
    timed = Waveform(np.nan_to_num(speech.samples), speech.sample_rate)

    is_speech = _is_speech(utterance)
    band = measures.shared_band(recording.rate, timed.rate)
    real, made = (measures.magnitudes(sound, is_speech, band) for sound in (recording, timed))

    def measure(sound: Waveform, magnitudes: Floats) -> Measurements:
        judged = _judge(sound, clip, voice.language) if use_judges else None
        return Measurements(sound, measures.pitch_of(sound), measures.energy(magnitudes), judged)

    theirs, ours = measure(recording, real), measure(predicted, made)
    has_pitch = len(theirs.voiced) and len(ours.voiced)
    return ClipResult(
        clip,
        speaker,
        theirs,
        ours,
        elapsed,
        band,
        measures.dtw_distance(theirs.voiced, ours.voiced) if has_pitch else None,
        float(np.abs(theirs.energy - ours.energy)[is_speech].mean()),
        float(measures.distortion(real, made, band)[is_speech].mean()),
    )


def _with_recorded_durations(voice: Voice, speaker: str, utterance: Utterance) -> Sentence:
    """A sentence with the recording's durations, and the voice's own pitch and energy."""
    backend, durations = voice.models.backend, utterance.durations.tolist()
    blend = backend.speakers.find(speaker)
    segments = iter(prosody.predict(backend, blend, utterance.symbols, durations))
    lead = next(segments)
    words = [
        Word(word.text, word.span, word.spoken, [*islice(segments, len(word.symbols))])
        for word in utterance.clip.words
    ]
    return Sentence(lead, words, Segment(SPACE, 0, [], []))


def _is_speech(utterance: Utterance) -> np.ndarray:
    """[frames of the analysis]: whether a phoneme is being said."""
    own = np.repeat([symbol not in GAPS for symbol in utterance.symbols], utterance.durations)
    ratio = measures.FRAME_SECONDS / utterance.frame
    return own[np.arange(ratio / 2, len(own) - 0.01, ratio).astype(int)]


def _judge(sound: Waveform, clip: Clip, language: str) -> JudgeScores:
    from fastspeech2.evaluation import judges  # it imports PyTorch

    if language != ENGLISH:  # the recogniser knows no other
        return JudgeScores("", 0, 0, judges.naturalness(*sound))
    transcript = judges.transcribe(*sound)
    errors, words = judges.word_errors(" ".join(word.spoken for word in clip.words), transcript)
    return JudgeScores(transcript, errors, words, judges.naturalness(*sound))
