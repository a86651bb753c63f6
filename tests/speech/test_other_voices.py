"""SSML switches among the bundled voices within one text."""

import fixed
import numpy as np
import pytest

from fastspeech2 import InputError, Score, Voice
from fastspeech2.speech import other_voices
from fastspeech2.voices import catalog

MIXED = (
    '<speak>She said: <mark name="a"/><lang xml:lang="de-DE">Es sind <mark name="b"/>21,5 °C.'
    '</lang><break time="1s"/> It was 21 degrees.</speak>'
)


@pytest.fixture(scope="module")
def german():
    return Voice.load("de")


def turns(score):
    return [(one.speaker, " ".join(word.spoken for word in one.words)) for one in score.sentences]


def test_each_language_is_read_by_its_own_rules_and_said_by_its_own_voice(voice):
    assert turns(voice.plan(MIXED)) == [
        (None, "she said"),
        ("kerstin", "es sind einundzwanzig komma fünf grad celsius"),
        (None, "it was twenty one degrees"),
    ]
    speech = voice.speak(MIXED)
    assert [MIXED[slice(*word.span)] for word in speech.words] == [w.text for w in speech.words]
    starts = {word.text: word.start for word in speech.words}
    assert [tuple(mark) for mark in speech.marks] == [
        ("a", starts["Es"]),
        ("b", starts["21,5 °C"]),
    ]
    assert starts["It"] - speech.words[4].end == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    "markup",
    [
        '<speak xml:lang="de">{}</speak>',
        '<speak xml:lang="en-US"><voice name="kerstin">{}</voice></speak>',
        '<speak><voice name="de">{}</voice></speak>',
        '<speak><voice language="de-AT" gender="female">{}</voice></speak>',
        '<speak><voice name="de-DE-KatjaNeural">{}</voice></speak>',
        '<speak><voice name="am_michael"><lang xml:lang="de">{}</lang></voice></speak>',
    ],
)
def test_it_sounds_as_that_voice_does_alone(voice, german, markup):
    text = (
        'Am <say-as interpret-as="date">3.5.2024</say-as> kam '
        '<phoneme alphabet="ipa" ph="ˈjʏʁɡən">J</phoneme>.'
    )
    alone = german.speak(f"<speak>{text}</speak>").samples
    assert np.array_equal(voice.speak(markup.format(text)).samples, alone)


def test_another_voice_switches_to_english(german):
    text = '<speak>Er sagt <lang xml:lang="en-US">21 times</lang> 21.</speak>'
    expected = [(None, "er sagt"), ("af_heart", "twenty one times"), (None, "einundzwanzig")]
    assert turns(german.plan(text)) == expected


def test_a_score_and_a_stream_speak_the_same(voice, tmp_path):
    samples = voice.speak(MIXED).samples
    voice.plan(MIXED).save(tmp_path / "mixed.json")
    assert np.array_equal(voice.speak(Score.load(tmp_path / "mixed.json")).samples, samples)
    assert np.array_equal(np.concatenate([c.samples for c in voice.stream(iter(MIXED))]), samples)


def test_the_lexicon_applies_only_to_the_calls_own_language(voice, german):
    text = '<speak>Gift. <lang xml:lang="de">Gift.</lang></speak>'
    one, two = voice.plan(text, lexicon={"gift": "JH IH1 F"}).sentences
    assert one.words[0].phonemes == ["JH", "IH1", "F"]
    assert two.words[0].phonemes == german.plan("Gift.").sentences[0].words[0].phonemes


def test_what_the_other_voice_cannot_read_is_refused_or_reported_once(voice, caplog):
    text = '<speak>One. <lang xml:lang="de">Zwei три.</lang></speak>'
    with pytest.raises(InputError, match="Latin script"):
        voice.speak(text)
    assert turns(voice.plan(text, unreadable="skip")) == [(None, "one"), ("kerstin", "zwei")]
    assert caplog.text.count("три") == 1


def test_a_users_own_voice_says_all_of_its_text(caplog):
    text = '<speak>One <lang xml:lang="de">2</lang></speak>'
    assert turns(Voice(fixed.voice_file()).plan(text)) == [(None, "one two")]
    assert "has no effect" in caplog.text


def test_without_the_extra_the_text_is_still_spoken(voice, monkeypatch, caplog):
    def missing(language):
        raise InputError("install it")

    monkeypatch.setattr(other_voices, "front_end", missing)
    text = '<speak>One <lang xml:lang="de">2</lang></speak>'
    assert turns(voice.plan(text)) == [(None, "one two")]
    assert "install it" in caplog.text


def test_english_reads_no_other_voices_file(voice, monkeypatch):
    monkeypatch.delattr(catalog, "names")
    assert (
        len(voice.speak('<speak xml:lang="en-US">Hi <emphasis>you</emphasis></speak>').words) == 2
    )


@pytest.mark.parametrize("speaker", ["kerstin", "de"])
def test_another_voices_speaker_is_refused_with_the_voice_to_use(voice, speaker):
    with pytest.raises(InputError, match="--voice de"):
        voice.speak("Hallo.", speaker=speaker)


def test_another_script_is_said_within_its_element_and_refused_outside_it(voice):
    text = '<speak>Say <lang xml:lang="hi-IN">नमस्ते, 2।</lang> now.</speak>'
    assert turns(voice.plan(text)) == [(None, "say"), ("hf_alpha", "नमस्ते दो"), (None, "now")]
    with pytest.raises(InputError, match="use --voice hi"):
        voice.plan("Say नमस्ते.")
