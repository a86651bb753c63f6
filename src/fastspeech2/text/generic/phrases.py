"""Dividing the phonemes of a phrase among its written words."""

from itertools import islice

from fastspeech2.text.types import Phonemes

WORD_BOUNDARY = " "  # after each of espeak-ng's words


def split_by_word(
    phrase: tuple[Phonemes, ...], alone: list[tuple[Phonemes, ...]]
) -> list[Phonemes]:
    """Each word's phonemes. If espeak-ng joined words, align them with the words said alone."""
    if len(phrase) == sum(map(len, alone)):
        words = iter(phrase)
        return [sum(islice(words, len(own)), ()) for own in alone]
    said = [sound for word in phrase for sound in (*word, WORD_BOUNDARY)]
    listed = [
        (sound, n)
        for n, own in enumerate(alone)
        for word in own
        for sound in (*word, WORD_BOUNDARY)
    ]
    runs: list[Phonemes] = [() for _ in alone]
    for sound, place in zip(said, _align(said, [sound for sound, _ in listed]), strict=True):
        if sound != WORD_BOUNDARY:
            runs[listed[place][1]] += (sound,)
    return runs


def _align(said: list[str], listed: list[str]) -> list[int]:
    """For each sound that is said, its place among those listed, by the fewest edits."""

    def change(a: str, b: str) -> int:
        if a[0] == b[0]:
            return 0
        return 9 if WORD_BOUNDARY in (a, b) else 2 if a[-1].isdigit() == b[-1].isdigit() else 4

    costs = [[2 * j for j in range(len(listed) + 1)]]
    for sound in said:
        above, row = costs[-1], [costs[-1][0] + 2]
        for j, other in enumerate(listed):
            row.append(min(above[j] + change(sound, other), above[j + 1] + 2, row[j] + 2))
        costs.append(row)
    places, i, j = [], len(said), len(listed)
    while i:
        if j and costs[i][j] == costs[i - 1][j - 1] + change(said[i - 1], listed[j - 1]):
            i, j = i - 1, j - 1
        elif j and costs[i][j] == costs[i][j - 1] + 2:
            j -= 1
            continue
        else:
            i -= 1
        places.append(min(j, len(listed) - 1))
    return places[::-1]
