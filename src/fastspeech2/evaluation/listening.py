"""A blind listening test: a page for raters, and its key."""

import secrets
from itertools import combinations
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fastspeech2.audio import files, level, spectra
from fastspeech2.audio.resampling import PASSBAND
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError
from fastspeech2.evaluation import page
from fastspeech2.evaluation.clips import Waveform, held_out, match_speakers, recording_of, text_of
from fastspeech2.evaluation.listening_key import SCALES, ListeningKey, ListeningKind, Sample
from fastspeech2.evaluation.measures import levelled
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.file import VoiceFile

RECORDINGS = "recordings"
NAME_LETTERS = "bcdfghjkmnpqrstvwxz"  # they spell nothing that a spreadsheet would convert
SILENCE_BELOW_PEAK_DB = 35  # fainter frames are trimmed from both ends of a sound
FADE_FRAMES = 4  # kept beyond the trimmed ends
MARGIN_SECONDS = 0.15  # of silence at both ends
MAX_AUDIO_BYTES = 300 * 10**6  # a browser cannot open a page much larger


def listening_test(
    voices: list[str],
    corpus: Path,
    kind: ListeningKind = "mos",
    clips: int = 20,
    speaker: str | None = None,
    recordings: bool = True,
    encoding: str | None = None,
    vocoder: Path | None = None,
) -> tuple[bytes, ListeningKey]:
    """vocoder: for the voices that have none of their own."""
    systems = [RECORDINGS] * recordings + voices
    if len(set(systems)) < len(systems):
        raise InputError(f"{max(systems, key=systems.count)} is given twice")
    if kind == "cmos" and len(systems) < 2:
        raise InputError("CMOS compares two systems: add a voice, or keep the recordings")
    loaded = {name: VoiceFile.load(name) for name in voices}
    chosen = held_out(corpus, loaded, clips, speaker, encoding)
    matched = []
    for name, file in loaded.items():
        voice = Voice.load(name, vocoder=None if file.architecture.has_generator else vocoder)
        matched.append((voice, match_speakers(file, chosen, speaker)))

    audio: dict[str, bytes] = {}
    samples: dict[str, Sample] = {}
    trials: list[tuple[str, ...]] = []
    for clip in tqdm(chosen, "speaking", unit="clip"):
        sounds = [recording_of(clip)] if recordings else []
        for voice, speakers in matched:
            speech = voice.speak(text_of(clip), speaker=speakers[clip.speaker])
            sounds.append(Waveform(np.nan_to_num(speech.samples), speech.sample_rate))
        names = [_random_name() for _ in systems]
        for name, system, sound in zip(names, systems, disguise(sounds), strict=True):
            audio[name] = files.encode(*sound, "wav")  # compressed, its size would tell
            samples[name] = Sample(system=system, clip=f"{clip.speaker}/{clip.name}")
        # Every pair is compared: a baseline would stand out by being played more often.
        trials += combinations(sorted(names), 1 if kind == "mos" else 2)
        if sum(map(len, audio.values())) > MAX_AUDIO_BYTES:
            raise InputError("the page would be too large for a browser: ask for fewer --clips")

    key = ListeningKey(test=_random_name(), kind=kind, systems=systems, samples=samples)
    test = {"name": key.test, "trials": sorted(trials), "letters": NAME_LETTERS}
    sources = {name: page.embed(audio[name], "audio/wav") for name in sorted(audio)}
    return page.render("test.html", kind=kind, scale=SCALES[kind], test=test, audio=sources), key


def disguise(sounds: list[Waveform]) -> list[Waveform]:
    """Versions of one sentence, with the same rate, band, level, first silence and length."""
    rate = min(sound.rate for sound in sounds)
    parts = [_trim(_low_pass(levelled(sound, rate))) for sound in sounds]
    margin, longest = round(MARGIN_SECONDS * rate), max(map(len, parts))
    parts = [np.pad(part, (margin, margin + longest - len(part))) for part in parts]
    return [Waveform(level.limit(levelled(Waveform(part, rate), rate)), rate) for part in parts]


def _low_pass(samples: Floats) -> Floats:
    """Takes off the top of the band, which would show which sounds were resampled."""
    spectrum = np.fft.rfft(samples)
    gain = np.interp(np.linspace(0, 1, len(spectrum)), [PASSBAND - 0.03, PASSBAND], [1, 0])
    return np.fft.irfft(spectrum * gain, len(samples)).astype(np.float32)


def _trim(samples: Floats) -> Floats:
    energy = spectra.energy(samples)
    first, last = np.flatnonzero(energy > energy.max() - SILENCE_BELOW_PEAK_DB)[[0, -1]]
    part = np.pad(samples, FADE_FRAMES * HOP)[first * HOP : (last + 1 + 2 * FADE_FRAMES) * HOP]
    ramp = np.minimum(np.arange(len(part), dtype=np.float32) / (FADE_FRAMES * HOP), 1)
    return part * ramp * ramp[::-1]


def _random_name() -> str:
    """Not from a seed, which would let anyone with this code rebuild the key."""
    return "".join(secrets.choice(NAME_LETTERS) for _ in range(10))
