"""Bounds on a text's length, found without the model. They show most texts to be within limits."""

from dataclasses import dataclass

from fastspeech2.score.controls import clamp
from fastspeech2.score.fitting import MAX_CUE_SPEED
from fastspeech2.text import TextWord

# Bounds on a speaker's mean over a long text. Ordinary speech takes 0.06 to 0.07.
MIN_SYMBOL_SECONDS, MAX_SYMBOL_SECONDS = 0.04, 0.17


@dataclass
class LengthEstimate:
    speed: float
    min_seconds: float  # to the end of all that was added
    max_seconds: float
    max_sentence_seconds: float = 0.0
    spans_sentences: bool = False  # a cue or shape may do so, and then the maxima are unknown

    def add(self, words: list[TextWord]) -> None:
        symbols = fixed = rests = 0.0
        for word in words:
            style = word.style
            speed = self.speed * clamp("speed", style.speed)
            if style.cue or style.shapes:
                self.spans_sentences, speed = True, speed * MAX_CUE_SPEED
            symbols += len(word.symbols) / speed
            fixed += word.delay + (word.after.pause or 0)
            rests += word.after.rest / speed
        longest = fixed + rests + MAX_SYMBOL_SECONDS * symbols
        cue = words[0].style.cue
        soonest = self.min_seconds + fixed + MIN_SYMBOL_SECONDS * symbols
        self.min_seconds = max(soonest, cue.start if cue else 0)
        self.max_seconds += longest
        self.max_sentence_seconds = max(self.max_sentence_seconds, longest)

    def is_within(self, seconds: float, sentence_seconds: float) -> bool:
        return self.max_seconds <= seconds and self.max_sentence_seconds <= sentence_seconds
