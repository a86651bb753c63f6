"""A voice beside the recordings of held-out clips."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.aligning import align
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.corpus.skipped import warn_skipped
from fastspeech2.errors import InputError
from fastspeech2.evaluation import statistics
from fastspeech2.evaluation.clip_result import ClipResult, Measurements, measure_clip
from fastspeech2.evaluation.clips import held_out, match_speakers, text_of
from fastspeech2.evaluation.statistics import FIGURE_FORMATS, Figures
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
            label, style, placeholder = FIGURE_FORMATS[name]
            rows.append((label, ours.show(style), placeholder or self.recordings[name].show(style)))
        return rows

    def notes(self) -> list[str]:
        """What a reader of the table must know."""
        count = len(self.results)
        clips = f"{count} clip{'s' * (count != 1)} of {self.corpus_name}"
        band = min(result.band for result in self.results)
        pairs = sorted({(result.clip.speaker, result.speaker) for result in self.results})
        notes = [
            f"{clips}, held out from {self.voice_name}."
            if self.is_held_out
            else f"{clips}. Whether {self.voice_name} learned from them cannot be known.",
            *(f"{ours} speaks for {theirs}." for theirs, ours in pairs if ours != theirs),
            f"Energy and distortion are with the recordings' durations, up to {band:.0f} Hz.",
        ]
        if any(t.voice.judged and not t.voice.judged.words for t in self.results):
            notes.append("The recogniser knows only English, so there are no word errors.")
        if unvoiced := sum(result.pitch_distance is None for result in self.results):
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
            "clips": [*map(_clip_json, self.results)],
        }
        return json.dumps(data, indent=1, allow_nan=False) + "\n"


def evaluate(
    voice: str | os.PathLike[str],
    corpus: str | os.PathLike[str],
    clips: int = 50,
    speaker: str | None = None,
    judges: bool = True,
    encoding: str | None = None,
    vocoder: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """judges: whether to add word errors and predicted MOS, which take most of the time."""
    name, file, loaded = os.fspath(voice), VoiceFile.load(voice), Voice.load(voice, vocoder=vocoder)
    chosen = held_out(Path(corpus), {name: file}, clips, speaker, encoding)
    speakers = match_speakers(file, chosen, speaker)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        recordings, skipped = analyse_clips(chosen, Path(cache), file.sample_rate)
        warn_skipped(skipped)
        if not recordings:
            raise InputError(f"no held-out clip of {corpus} can be used")
        utterances = align(recordings, Aligner(**file.aligner))
    utterances.sort(key=lambda utterance: chosen.index(utterance.clip))

    loaded.speak(text_of(chosen[0]))  # warms it up
    shown = tqdm(utterances, "measuring", unit="clip")
    results = [measure_clip(loaded, speakers[one.clip.speaker], one, judges) for one in shown]
    is_held_out = None if UNKNOWN in file.heard else True
    found = statistics.of_voice(results), statistics.of_recordings(results)
    return Evaluation(name, os.fspath(corpus), is_held_out, results, *found)


def _clip_json(result: ClipResult) -> dict[str, Any]:
    return {
        "name": result.clip.name,
        "speaker": result.clip.speaker,
        "spoken_by": result.speaker,
        "text": text_of(result.clip),
        "band": result.band,
        "voice": _side_json(result.voice, statistics.of_voice([result])),
        "recording": _side_json(result.recording, statistics.of_recordings([result])),
    }


def _side_json(measured: Measurements, found: Figures) -> dict[str, Any]:
    values = {"seconds": measured.seconds} | {name: one.value for name, one in found.items()}
    return values | ({"transcript": measured.judged.transcript} if measured.judged else {})
