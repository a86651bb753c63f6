"""Has a voice read a script aloud, as a corpus for recipes/paper.py."""

from pathlib import Path

from fastspeech2 import Voice
from fastspeech2.audio.spectra import PAPER_RATE

MIN_WORDS, MAX_WORDS = 4, 20


def render(teacher: Voice, corpus: Path, lines: list[str], minutes: float) -> None:
    """Writes metadata.csv last, so that a corpus which has it is whole."""
    (corpus / "wavs").mkdir(parents=True, exist_ok=True)
    rows, seconds = [], 0.0
    for number, line in enumerate(x for x in lines if MIN_WORDS <= len(x.split()) <= MAX_WORDS):
        speech = teacher.speak(line, sample_rate=PAPER_RATE)
        speech.save(corpus / "wavs" / f"{number:05}.wav")
        rows.append(f"{number:05}|{line}\n")
        if (seconds := seconds + speech.duration) >= 60 * minutes:
            break
    (corpus / "metadata.csv").write_text("".join(rows), "utf-8")
