"""A picture of a Score and its sound. It needs the `plot` extra."""

import os
import warnings
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastspeech2.audio import spectra
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError, input_log
from fastspeech2.fileio.atomic import replacing
from fastspeech2.score.score import Score
from fastspeech2.score.stretching import Stretch
from fastspeech2.score.timing import end_of
from fastspeech2.speech.result import Speech

FORMATS = ("png", "svg", "pdf")
MAX_PLOT_SECONDS = 120
MAX_ROW_SECONDS = 6
MAX_FREQUENCY_HZ = 8000


def check(score: Score, rate: int, path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower()[1:] not in FORMATS:
        raise InputError(f"cannot write {path}: a plot is .{', .'.join(FORMATS)}")
    if (seconds := end_of(score.sentences, 0, rate) / rate) > MAX_PLOT_SECONDS:
        raise InputError(f"a plot shows {MAX_PLOT_SECONDS} s at most, and this is {seconds:.0f} s")


def save(score: Score, speech: Speech, path: str | os.PathLike[str]) -> None:
    frame = HOP / speech.sample_rate
    samples = np.pad(speech.samples, (0, -len(speech.samples) % HOP))
    spectrum = np.abs(spectra.stft(samples, 1024))[
        :, : 1024 * MAX_FREQUENCY_HZ // speech.sample_rate
    ]
    decibels = 20 * np.log10(spectrum.T / spectrum.max() + 1e-6)
    times, pitch, energy = _contours(score, speech)

    fonts = _fonts(speech)
    rows = int(np.ceil(speech.duration / MAX_ROW_SECONDS))
    width = speech.duration / rows
    figure = Figure((4 + 2.2 * width, 6 * rows), layout="constrained")
    grid = figure.subplots(4 * rows, height_ratios=[3, 1.5, 1.2, 1] * rows).reshape(rows, 4)
    for row, (spectrogram, pitch_axes, energy_axes, labels) in enumerate(grid):
        start, end = row * width, (row + 1) * width
        shown = decibels[:, int(start / frame) : int(end / frame) + 1]
        extent = (start, end, 0, MAX_FREQUENCY_HZ / 1000)
        spectrogram.imshow(
            shown, "magma", vmin=-80, vmax=0, origin="lower", aspect="auto", extent=extent
        )
        pitch_axes.plot(times, pitch, "C0")
        energy_axes.plot(times, energy, "C1")
        _label(labels, [pitch_axes, energy_axes], speech, start, end, fonts)
        for axes, name in zip(grid[row], ("kHz", "pitch (Hz)", "energy (dB)", ""), strict=True):
            axes.set(xlim=(start, end), ylabel=name)
            axes.tick_params(labelbottom=axes is labels)
        labels.set(xlabel="seconds", yticks=[], ylim=(0, 1))
    with replacing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # one for each letter
        figure.savefig(file, format=Path(path).suffix.lower()[1:], dpi=100)


def _fonts(speech: Speech) -> list[str]:
    """The usual font, and then any of the system's that has letters which it lacks."""
    labels = "".join(word.text + "".join(word.phonemes) for word in speech.words)
    missing, names = {ord(c) for c in labels if c.isprintable()}, []
    fonts = font_manager.fontManager.ttflist
    paths = (font.fname for font in fonts if not font.name.startswith(("Last Resort", "cm")))
    for path in (font_manager.findfont("DejaVu Sans"), *paths):
        font = font_manager.get_font(path)
        if found := set(filter(font.get_char_index, missing)):
            names.append(font.family_name)
        if not (missing := missing - found):
            return names
    input_log.warning(
        "no font here has %r: the plot shows boxes for such letters", chr(min(missing))
    )
    return names or ["DejaVu Sans"]


def _contours(score: Score, speech: Speech) -> tuple[Floats, Floats, Floats]:
    """Times, pitch and energy of each phoneme's points, with NaN where a line breaks."""
    frame = HOP / speech.sample_rate
    points: list[np.ndarray] = []
    for word, timed in zip(score.words, speech.words, strict=True):
        phonemes = [segment for segment in word.segments if segment.symbol in word.phonemes]
        for segment, (start, end) in zip(phonemes, timed.phoneme_times, strict=True):
            count = max(round((end - start) / frame), 1)
            if points and start - points[-1][0, -1] > frame:
                points.append(np.full((3, 1), np.nan))
            pitch = Stretch([len(segment.pitch)], [count]).pitch(np.array(segment.pitch))
            energy = Stretch([len(segment.energy)], [count]).energy(np.array(segment.energy))
            times = start + frame * (np.arange(count) + 0.5)
            points.append(np.array([times, np.where(pitch > 0, pitch, np.nan), energy]))
    times, pitch, energy = np.hstack(points)
    return times, pitch, energy


def _label(
    axes: Axes, ruled: list[Axes], speech: Speech, start: float, end: float, fonts: list[str]
) -> None:
    def write(first: float, last: float, height: float, text: str, **font: int) -> None:
        if start <= (middle := (first + last) / 2) < end:
            axes.text(
                middle, height, text, font, ha="center", va="center", parse_math=False, family=fonts
            )

    for word in speech.words:
        if word.end > start and word.start < end:
            write(word.start, word.end, 0.2, word.text[:30], size=11)
            for (first, last), phoneme in zip(word.phoneme_times, word.phonemes, strict=True):
                write(first, last, 0.7, phoneme, size=7, rotation=90)
                axes.vlines([first, last], 0.42, 1, "0.8", linewidth=0.6)
            for one in (axes, *ruled):
                one.axvline(word.start, color="0.6", linewidth=0.6)
                one.axvline(word.end, color="0.6", linewidth=0.6)
