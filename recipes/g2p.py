"""Train the letter-to-sound model, and score it and the stem rules on words they have not seen."""

import argparse
import zlib
from collections import Counter, defaultdict
from math import log

import numpy as np
import torch
from torch import nn
from tqdm import trange

from fastspeech2.text.english import g2p, lexicon, stems
from fastspeech2.text.english.g2p import CONTEXT_LETTERS, HISTORY_SOUNDS
from fastspeech2.text.symbols import is_vowel

Entries = dict[str, list[str]]
Odds = dict[tuple[str, str], float]
STEPS, BATCH, WIDTH = 24_000, 384, 384


def align(word: str, phonemes: list[str], odds: Odds) -> list[str] | None:
    """The likeliest way to give each letter none, one or two of the phonemes."""
    bare = [phoneme.rstrip("012") for phoneme in phonemes]
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for i, letter in enumerate(word):
        before, best = best, {}
        for used, (score, sounds) in before.items():
            soonest = max(used, len(bare) - 2 * (len(word) - i - 1))
            for end in range(soonest, min(used + 2, len(bare)) + 1):
                total = score + odds.get((letter, " ".join(bare[used:end])), -12 - 3 * (end - used))
                if end not in best or total > best[end][0] + 1e-9:
                    best[end] = total, [*sounds, " ".join(phonemes[used:end])]
    return best[len(bare)][1] if len(bare) in best else None


def align_all(entries: Entries) -> Entries:
    """Hard expectation-maximisation, starting from words with a phoneme for every letter."""
    aligned = {
        word: phonemes
        for word, phonemes in entries.items()
        if [letter in "aeiouy" for letter in word] == [*map(is_vowel, phonemes)]
    }
    for stride in (20, 10, 1):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, sounds in aligned.items():
            for letter, sound in zip(word, sounds, strict=True):
                counts[letter]["".join(c for c in sound if not c.isdigit())] += 1
        odds = {(letter, ""): -5.0 for letter in counts}
        odds |= {(x, s): log(n / c.total()) for x, c in counts.items() for s, n in c.items()}
        tried = {word: align(word, entries[word], odds) for word in list(entries)[::stride]}
        aligned = {word: sounds for word, sounds in tried.items() if sounds}
    return aligned


class Network(nn.Module):
    def __init__(self, sounds: int):
        super().__init__()
        self.letter, self.sound = nn.Embedding(27, 20), nn.Embedding(sounds + 1, 24)
        self.stressed = nn.Embedding(2, 4)
        self.first = nn.Linear(20 * (2 * CONTEXT_LETTERS + 1) + 24 * HISTORY_SOUNDS + 4, WIDTH)
        self.second, self.out = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, sounds)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """[batch, letters + history + 1] to [batch, sounds]"""
        letters, history, stressed = rows.split([2 * CONTEXT_LETTERS + 1, HISTORY_SOUNDS, 1], 1)
        parts = self.letter(letters), self.sound(history), self.stressed(stressed)
        x = torch.cat([part.flatten(1) for part in parts], 1)
        return torch.as_tensor(self.out(self.second(self.first(x).relu()).relu()))


def train(aligned: Entries) -> None:
    counts = Counter(sound for sounds in aligned.values() for sound in sounds)
    index = {sound: i for i, sound in enumerate(s for s, n in counts.most_common() if n >= 12)}
    rows = []
    for word, sounds in aligned.items():
        if all(sound in index for sound in sounds):
            history, stressed = [len(index)] * HISTORY_SOUNDS, False
            for window, sound in zip(g2p.windows(word).tolist(), sounds[::-1], strict=True):
                rows.append([*window, *history[-HISTORY_SOUNDS:], stressed, index[sound]])
                history.append(index[sound])
                stressed |= "1" in sound
    data = torch.tensor(rows)

    torch.manual_seed(0)
    network = Network(len(index))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, STEPS, pct_start=0.05)
    for _ in trange(STEPS):
        batch = data[torch.randint(len(data), (BATCH,))]
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(batch[:, :-1]), batch[:, -1]).backward()
        optimiser.step()
        schedule.step()
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    np.savez_compressed(g2p.PATH, sounds=np.array(list(index)), **weights)


def score(held_out: Entries) -> None:
    """Prints how many words get every phoneme right, without stress and with it."""
    results = defaultdict(list)
    for word, truth in held_out.items():
        guess = g2p.sound_out(word)
        kind, built = stems.derive(word, hidden=held_out) or ("no stem", guess)
        marks = [
            [p[:end] for p in phonemes] == [p[:end] for p in truth]
            for end in (2, 3)
            for phonemes in (built, guess)
        ]
        results[kind].append(marks)
        results["all"].append(marks)
    print(f"{'':16} words   stems network   with stress")
    for kind, marks in sorted(results.items()):
        print(f"{kind:16} {len(marks):5}", *(f"{share:7.1%}" for share in np.mean(marks, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score", action="store_true", help="score the bundled model only")
    torch.set_flush_denormal(True)
    rows = (line.split() for line in lexicon.PATH.read_text().splitlines())
    entries = {word: phonemes for word, *phonemes in rows if word.isalpha()}
    held_out = {
        word: entries.pop(word) for word in [*entries] if zlib.crc32(word.encode()) % 50 == 0
    }
    if not parser.parse_args().score:
        train(align_all(entries))
    score(held_out)


if __name__ == "__main__":
    main()
