"""Which clips are held out."""

from pathlib import Path

from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.reader import Clip
from fastspeech2.text import read
from fastspeech2.training.split import hold_out


def test_held_out_texts_are_never_learned_from_and_no_speaker_is_lost():
    def said(speaker, number):
        return Utterance(Clip("", speaker, Path(), read(f"Number {number}.")), Path(), [], None)

    clips = [
        said(name, n) for name, size in [("a", 200), ("b", 200), ("c", 7)] for n in range(size)
    ]
    learned, held = hold_out(clips, 50)
    assert (len(learned), len(held)) == (387, 20)
    assert not {u.clip.digest for u in learned} & {u.clip.digest for u in held}
    assert {u.clip.speaker for u in held} == {"a", "b"}
    assert [len(hold_out(clips, most)[1]) for most in (0, 7)] == [0, 6]
    assert hold_out(clips[::-1], 50)[1] == held[::-1]
    assert [len(hold_out(clips[:size], 50)[1]) for size in (7, 8, 30, 100)] == [0, 1, 3, 5]
    newcomer = [said("d", n) for n in range(300, 308)]
    known = {u.clip.digest for u in clips}
    assert sum(u.clip.speaker == "d" for u in hold_out(clips + newcomer, 50, known)[1]) == 1
    heard = {u.clip.digest for u in held}
    assert not heard & {u.clip.digest for u in hold_out(clips, 50, heard)[1]}
