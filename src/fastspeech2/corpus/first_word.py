"""Finding the clips whose transcripts lack their first word.

One word changes a whole clip's fit too little to show, so the opening is tested by itself: does
it hold a voice that no word accounts for, or fit better with a common word put before it?
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from fastspeech2.alignment.aligner import SILENCE, Aligner, pause_costs
from fastspeech2.alignment.forward_backward import STATES, Ints
from fastspeech2.alignment.search import MAX_FRAME_LOSS, best_path
from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus.aligning import Recording
from fastspeech2.corpus.mismatch import MAX_JUDGED_UNITS
from fastspeech2.text import symbols_of
from fastspeech2.text.symbols import SPACE, START

COMMON_WORDS = 10  # of the corpus, each of which is tried
OPENING_WORDS = 2
SEARCHED_FRAMES, SEARCHED_FRAMES_PER_SYMBOL = 150, 15  # of the opening: ample for slow speech
# Log likelihoods that a frame in a gap loses at most. A voice may be any word, so it fits a gap
# only if it fits the transcript badly. Once the opening is known, a breath is free to lie in one.
VOICE_LOSS, OTHER_SOUND_LOSS, BREATH_LOSS = 4.5, 6.0, 2.0
MIN_WORD_FRAMES = 3  # of voice in a common word
# The evidence is the log likelihood gained by the best common word, plus this much for each frame
# of voice before the first word. Right transcripts have up to 16.
UNKNOWN_FRAME_EVIDENCE = 2.3
MIN_EVIDENCE = 20.0
# The lexicon has the weak forms of "and", "a" and "of", but a sentence may begin with a strong one.
STRONG_FORMS = {"AH0": ("AE1", "EY1", "AA1")}


def lacking_first_word(recordings: list[Recording], aligner: Aligner) -> list[Recording]:
    if len(aligner.units) > MAX_JUDGED_UNITS:
        return []
    words = Counter(word.symbols[:-1] for one in recordings for word in one.clip.words)
    common = [symbols for symbols, _ in words.most_common(COMMON_WORDS)]

    def lacks(one: Recording) -> bool:
        _, first, *rest = symbols_of(one.clip.words)
        forms = ([START, form, *rest] for form in (first, *STRONG_FORMS.get(first, ())))
        return all(_evidence(one, form, aligner.tied, common) > MIN_EVIDENCE for form in forms)

    found = [*filter(lacks, tqdm(recordings, "first words", unit="clip"))]
    # If every clip seems to, the aligner does not know this speaker's silence.
    return [] if len(found) == len(recordings) > 1 else found


def _evidence(
    recording: Recording, symbols: list[str], aligner: Aligner, common: list[tuple[str, ...]]
) -> float:
    sample = recording.aligner_input()
    opening = [*symbols[1 : len(symbols_of(recording.clip.words[:OPENING_WORDS])) - 1], "."]
    early = slice(SEARCHED_FRAMES + SEARCHED_FRAMES_PER_SYMBOL * len(opening))
    is_voice = recording.sound().loud_voice()[sample.kept][early]
    sample = replace(sample, frames=sample.frames[early], silent=sample.silent[early])
    losses = aligner.losses(sample).clip(max=MAX_FRAME_LOSS)

    def search(symbols: Sequence[str], most: Floats) -> tuple[Ints, float]:
        """Over as many frames as `most`, which limits their losses in a gap."""
        own = losses[: len(most)].copy()
        own[:, SILENCE] = np.minimum(own[:, SILENCE], most)
        path, loss = best_path(own, aligner.states(symbols), pause_costs(symbols))
        return path // STATES, loss

    places, _ = search(symbols, np.where(is_voice, VOICE_LOSS, OTHER_SOUND_LOSS))
    unknown = is_voice[places == 0].sum()
    is_voice = is_voice[places < len(opening)]
    most = np.where(is_voice, MAX_FRAME_LOSS, BREATH_LOSS)
    best = usual = search([START, *opening], most)[1]
    for word in common:
        places, loss = search([START, *word, SPACE, *opening], most)
        if is_voice[(places > 0) & (places <= len(word))].sum() >= MIN_WORD_FRAMES:
            best = min(best, loss)
    return float(usual - best + UNKNOWN_FRAME_EVIDENCE * unknown)
