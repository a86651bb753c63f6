"""Each speaker's accent and sex, from the command's rules or from an earlier voice."""

import pytest

from fastspeech2 import InputError
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.corpus.traits import Traits
from fastspeech2.voices.speakers import Speaker


def test_the_last_rule_that_fits_wins_and_then_a_namesake_and_then_the_first_speaker():
    known = [Speaker("a", 200, accent="en-gb", sex="female"), Speaker("b", 99, accent="en-us")]
    traits = Traits(["c*=en_GB", "cd=en-us"], ["[x]=male"], known)
    accents = [traits.accent(name, "en") for name in ("ce", "cd", "b", "z")]
    assert accents == ["en-gb", "en-us", "en-us", "en-gb"]
    assert [*map(traits.sex, ("a", "b", "[x]"))] == ["female", None, "male"]
    assert traits.accent("a", "de") is None


def test_each_speaker_s_transcripts_are_read_in_their_accent(corpus):
    def symbols(traits, speaker):
        clips = read_corpus(corpus, traits=traits).clips
        return [word.symbols for clip in clips if clip.speaker == speaker for word in clip.words]

    mixed = Traits(["low=en-gb"])
    assert symbols(mixed, "high") == symbols(Traits(), "high")
    assert symbols(mixed, "low") == symbols(Traits(["en-gb"]), "low") != symbols(Traits(), "low")


@pytest.mark.parametrize(
    ("traits", "language", "cause"),
    [
        (Traits(["scottish"]), "en", "en-us or en-gb"),
        (Traits(["lwo=en-gb"]), "en", "fits none of high, low"),
        (Traits(sexes=["f"]), "en", "female or male"),
        (Traits(["en-gb"]), "characters", "only for English"),
    ],
)
def test_a_rule_that_cannot_apply_is_refused(corpus, traits, language, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus(corpus, language, traits=traits)
