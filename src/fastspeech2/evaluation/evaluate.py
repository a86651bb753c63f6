"""A voice beside the recordings of held-out clips."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.corpus.recordings import align
from fastspeech2.corpus.skipped import warn_of
from fastspeech2.errors import InputError
from fastspeech2.evaluation import figures
from fastspeech2.evaluation.clip_result import ClipResult, Measurements, try_clip
from fastspeech2.evaluation.clips import cast, held_out, text_of
from fastspeech2.evaluation.figures import KINDS, Figures
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.file import UNKNOWN, VoiceFile

FORMAT = 1  # of the JSON


@dataclass(frozen=True)
class Evaluation:
    voice_name: str
    corpus_name: str
    is_held_out: bool | None  # None if the voice does not record what it learned from
    results: list[ClipResult]
    voice: Figures
    recordings: Figures

    def table(self) -> list[tuple[str, str, str]]:
        rows = [("Figure [95% interval]", "Voice", "Recordings")]
        for name, ours in self.voice.items():
            label, style, instead = KINDS[name]
            rows.append((label, ours.show(style), instead or self.recordings[name].show(style)))
        return rows

    def notes(self) -> list[str]:
        """What a reader of the table must know."""
        count = len(self.results)
        clips = f"{count} clip{'s' * (count != 1)} of {self.corpus_name}"
        band = min(trial.band for trial in self.results)
        pairs = sorted({(trial.clip.speaker, trial.speaker) for trial in self.results})
        notes = [
            f"{clips}, held out from {self.voice_name}."
            if self.is_held_out
            else f"{clips}. Whether {self.voice_name} learned from them cannot be known.",
            *(f"{ours} speaks for {theirs}." for theirs, ours in pairs if ours != theirs),
            f"Energy and distortion are with the recordings' durations, up to {band:.0f} Hz.",
        ]
        if any(t.voice.verdict and not t.voice.verdict.words for t in self.results):
            notes.append("The recogniser knows only English, so there are no word errors.")
        if unvoiced := sum(trial.pitch_distance is None for trial in self.results):
            notes.append(f"The pitch distance leaves out {unvoiced} with no voiced frame.")
        return notes

    def to_json(self) -> str:
        data = {
            "format": FORMAT,
            "voice": self.voice_name,
            "corpus": self.corpus_name,
            "held_out": self.is_held_out,
            "figures": {
                side: {name: asdict(estimate) for name, estimate in found.items()}
                for side, found in (("voice", self.voice), ("recordings", self.recordings))
            },
            "clips": [*map(_clip, self.results)],
        }
        return json.dumps(data, indent=1, allow_nan=False) + "\n"


def evaluate(
    voice: str | os.PathLike[str],
    corpus: str | os.PathLike[str],
    clips: int = 50,
    speaker: str | None = None,
    judges: bool = True,
    encoding: str | None = None,
) -> Evaluation:
    """judges: whether to add word errors and predicted MOS, which take most of the time."""
    name, file, loaded = os.fspath(voice), VoiceFile.load(voice), Voice.load(voice)
    chosen = held_out(Path(corpus), {name: file}, clips, speaker, encoding)
    speakers = cast(file, chosen, speaker)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        recordings, faults = analyse_clips(chosen, Path(cache), file.sample_rate)
        warn_of(faults)
        if not recordings:
            raise InputError(f"no held-out clip of {corpus} can be used")
        utterances = align(recordings, Aligner(**file.aligner))
    utterances.sort(key=lambda utterance: chosen.index(utterance.clip))

    network, trials = OnnxBackend(file), []
    loaded.speak(text_of(chosen[0]))  # warms it up
    for utterance in tqdm(utterances, "measuring", unit="clip"):
        trials.append(
            try_clip(loaded, network, speakers[utterance.clip.speaker], utterance, judges)
        )
    is_held_out = None if UNKNOWN in file.heard else True
    found = figures.of_voice(trials), figures.of_recordings(trials)
    return Evaluation(name, os.fspath(corpus), is_held_out, trials, *found)


def _clip(trial: ClipResult) -> dict[str, Any]:
    return {
        "name": trial.clip.name,
        "speaker": trial.clip.speaker,
        "spoken_by": trial.speaker,
        "text": text_of(trial.clip),
        "band": trial.band,
        "voice": _take(trial.voice, figures.of_voice([trial])),
        "recording": _take(trial.recording, figures.of_recordings([trial])),
    }


def _take(take: Measurements, found: Figures) -> dict[str, Any]:
    values = {"seconds": take.seconds} | {name: one.value for name, one in found.items()}
    return values | ({"transcript": take.verdict.transcript} if take.verdict else {})
