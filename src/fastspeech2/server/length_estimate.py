"""How long words will take, without the model: enough to know most texts are within a limit."""

from dataclasses import dataclass

from fastspeech2.score.fitting import MAX_CUE_SPEED
from fastspeech2.score.score import within
from fastspeech2.text import TextWord

# Seconds for a symbol, over a long text. The bundled speakers take 0.06 and 0.07.
FASTEST, SLOWEST = 0.04, 0.15


@dataclass
class LengthEstimate:
    speed: float
    least: float  # seconds, to the end of all that was added
    most: float
    longest: float = 0.0  # of one utterance, at most
    is_shaped: bool = False  # by cues or by SSML's durations and contours, so `most` is unknown

    def add(self, words: list[TextWord]) -> None:
        symbols = fixed = rests = 0.0
        for word in words:
            style = word.style
            speed = self.speed * within("speed", style.speed)
            if style.cue or style.shapes:
                self.is_shaped, speed = True, speed * MAX_CUE_SPEED
            symbols += len(word.symbols) / speed
            fixed += word.delay + (word.after.pause or 0)
            rests += word.after.rest / speed
        longest = fixed + rests + SLOWEST * symbols
        cue = words[0].style.cue
        self.least = max(self.least + fixed + FASTEST * symbols, cue.start if cue else 0)
        self.most, self.longest = self.most + longest, max(self.longest, longest)
