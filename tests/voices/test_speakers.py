"""Blends, and the choice of a speaker by accent and sex."""

import random

import numpy as np
import pytest

from fastspeech2 import InputError
from fastspeech2.speech.speaker_choice import SpeakerChoice
from fastspeech2.text.annotations import Style
from fastspeech2.voices.speakers import Speaker, Speakers, accent_of

ROWS = """ann 200 en-us female, bob 110 en-us male, cleo 220 en-gb female, dan 120 en-gb male,
    eve 180 en-us female, a+b 100 en-us male"""
SPEAKERS = Speakers(
    [
        Speaker(name, float(pitch), accent=accent, sex=sex)
        for name, pitch, accent, sex in map(str.split, ROWS.split(","))
    ]
)


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("bob", [0, 1, 0, 0, 0, 0]),
        ("a+b", [0, 0, 0, 0, 0, 1]),
        ("ann+bob", [0.5, 0.5, 0, 0, 0, 0]),
        ("ann(3)+cleo(1)", [0.75, 0, 0.25, 0, 0, 0]),
        (" ann ( 0.6 ) + dan(.2)+ann(0.2) ", [0.8, 0, 0, 0.2, 0, 0]),
    ],
)
def test_a_blend_s_weights_become_shares(text, shares):
    assert SPEAKERS.find(text).shares == pytest.approx(shares)


def test_a_blend_has_the_mean_pitch_and_the_accent_and_sex_of_most_of_it():
    found = SPEAKERS.find("ann(3)+cleo(2)+dan(2)").speaker
    assert (round(found.pitch), found.accent, found.sex) == (183, "en-gb", "female")


@pytest.mark.parametrize("weight", ["0", "0.0", "-1", "", "x", "nan", "inf", "1e9", "1,5", "٣"])
def test_a_bad_weight_is_refused(weight):
    with pytest.raises(InputError, match="above 0.*nearest names are cleo"):
        SPEAKERS.find(f"ann+cleo({weight})")


@pytest.mark.parametrize("text", ["cloe", "Cleo", "ann+cloe(2)", "ann+cleo(2"])
def test_an_unknown_name_lists_the_nearest(text):
    with pytest.raises(InputError, match="no speaker.*nearest names are cleo"):
        SPEAKERS.find(text)


def test_any_text_gives_shares_that_add_up_or_a_clear_error():
    rng, pieces = random.Random(0), ["ann", "bob", "+", "+", "(2)", "(.5)", *"() .0-", "9" * 400]
    outcomes = set()
    for _ in range(3000):
        try:
            shares = SPEAKERS.find("".join(rng.choices(pieces, k=rng.randrange(6)))).shares
        except InputError:
            outcomes.add("error")
        else:
            outcomes.add("blend")
            assert (shares.sum(), shares.min()) == pytest.approx((1, 0))
    assert len(outcomes) == 2


def test_a_voice_whose_graphs_take_one_speaker_says_how_to_get_blends(fixed_voice):
    with pytest.raises(InputError, match="train it once more"):
        fixed_voice.speak("Hi.", speaker="alto+bass")
    alone, weighted = (fixed_voice.speak("Hi.", speaker=name) for name in ("bass", "bass(2)"))
    np.testing.assert_array_equal(alone.samples, weighted.samples)


def test_a_tag_or_another_engine_s_name_gives_the_nearest_accent():
    tags = ["en-GB", "en_au", "en-GB-SoniaNeural", "en-US", "en-CA", "en", "de-DE", "Joanna", None]
    assert [*map(accent_of, tags)] == ["en-gb"] * 3 + ["en-us"] * 2 + [None] * 4


@pytest.mark.parametrize(
    ("named", "style", "chosen"),
    [
        (None, Style(), "ann"),
        (None, Style(language="en-gb"), "cleo"),
        ("bob", Style(language="en-gb"), "bob"),
        ("cleo", Style(language="en-us"), "cleo"),
        ("bob", Style("neutral", language="en-gb"), "dan"),
        ("eve", Style("female"), "eve"),
        ("cleo", Style("male"), "dan"),
        (None, Style("male", language="en-gb"), "dan"),
        ("bob", Style("en-GB-RyanNeural"), "dan"),
        ("eve", Style("Joanna"), "eve"),
        (None, Style("bob+dan"), "bob+dan"),
        (None, Style(character="dan"), "dan"),
        ("eve", Style(character="Anna"), "eve"),
    ],
)
def test_markup_chooses_a_speaker(named, style, chosen):
    assert SpeakerChoice(SPEAKERS, named).of(style).name == chosen


def test_a_bad_blend_in_markup_is_an_error():
    with pytest.raises(InputError, match="no speaker 'bbo'"):
        SpeakerChoice(SPEAKERS, None).of(Style("ann+bbo"))
