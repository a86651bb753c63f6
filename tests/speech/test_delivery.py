"""Questions, commas, the pause between sentences, and fast speech."""

import numpy as np
import pytest
from measures import level, semitones, silence_after
from reading import read

from fastspeech2 import InputError
from fastspeech2.audio.spectra import log_mel
from fastspeech2.score.segment import voiced_pitch
from fastspeech2.text.symbols import GAPS, is_vowel

RISING = """Is it raining?|Ready?|You're leaving?|So, can't you stay?|Do you know where it is?
|When you get home, could you call?|It's late, isn't it?|Why? Is it late?|Whole milk?
|Here is what I ask: will it last?|**Are** you *sure*?|Did he say that?!"""
FALLING = """Where is it?|And how much is that?|Who's there?|In which room?|Well, why not?
|What would you do, if it broke?|Is it? Who said so?|It is raining.|Do it now!|How about tea?
|If it is late, what then?|Whatever for?"""
LINE = "Well, the kitchen table was covered with maps."


@pytest.mark.parametrize(("lines", "rises"), [(RISING, True), (FALLING, False)])
def test_only_a_yes_or_no_question_is_marked_to_rise(lines, rises):
    assert [line for line in lines.split("|") if read(line)[-1].after.rises != rises] == []


@pytest.mark.parametrize("speaker", ["alto", "bass"])
@pytest.mark.parametrize(
    "text", ["Is the light still on?", "Would you like another cup?", "Ready?"]
)
def test_a_question_rises_in_the_audio(fixed_voice, speaker, text):
    heard = semitones(fixed_voice.speak(text, speaker=speaker).samples)
    heard = heard[~np.isnan(heard)]
    assert np.median(heard[-8:]) - np.median(heard) >= 2


@pytest.mark.parametrize("text", ["Is the light still on?", "Is it raining?"])
def test_a_rise_goes_on_to_the_end_and_holds_no_note(fixed_voice, text):
    word = fixed_voice.plan(text).words[-1]
    planned = 12 * np.log2(voiced_pitch(word.segments))
    assert np.mean(planned > planned.max() - 0.05) < 0.2


def test_a_comma_is_heard_and_a_phrase_is_not_broken(fixed_voice):
    speech = fixed_voice.speak(LINE)
    comma, *others = (silence_after(speech, i) for i in range(len(speech.words) - 1))
    assert comma >= 0.1 > max(others)
    middle = round((speech.words[0].end + comma / 2) * speech.sample_rate)
    assert level(speech.samples[middle - 720 : middle + 720]) < level(speech.samples) - 20


@pytest.mark.parametrize("speed", [1, 2])
@pytest.mark.parametrize("seconds", [0, 1.5])
def test_the_pause_between_sentences_is_exact_and_paragraphs_stay_longer(
    fixed_voice, seconds, speed
):
    speech = fixed_voice.speak("One. Two.\n\nThree.", sentence_pause=seconds, speed=speed)
    pauses = [silence_after(speech, i) for i in range(2)]
    assert pauses == pytest.approx([seconds, seconds + 0.35], abs=1e-3)
    assert speech.duration - speech.words[-1].end < 0.3
    with pytest.raises(InputError, match="sentence pause must be from 0"):
        fixed_voice.speak("One.", sentence_pause=-1)


def test_fast_speech_takes_more_from_pauses_and_vowels_than_from_consonants(fixed_voice):
    plain, fast = (fixed_voice.plan(LINE, speed=n).sentences[0].segments for n in (1, 3))

    def speed(is_wanted):
        before, after = (sum(s.duration for s in x if is_wanted(s.symbol)) for x in (plain, fast))
        return before / after

    assert speed(bool) == pytest.approx(3)
    consonants = speed(lambda symbol: symbol not in GAPS and not is_vowel(symbol))
    assert consonants < 3 < speed(is_vowel) < speed(GAPS.__contains__)


def test_a_fast_word_takes_no_time_from_the_pause_after_it(fixed_voice):
    word = fixed_voice.plan(LINE).words[0]
    before = [segment.duration for segment in word.segments]
    word.adjust(speed=2)
    assert [2 * segment.duration for segment in word.segments] == pytest.approx(before)


def test_fast_phonemes_keep_more_of_their_own_sound_than_the_model_would_leave(
    fixed_voice, monkeypatch
):
    def spectra(speed):
        speech = fixed_voice.speak(LINE, speed=speed)
        middles = [sum(span) / 2 for word in speech.words for span in word.phoneme_times]
        found = log_mel(speech.samples, 512, 20)[[int(at * 24_000 / 256) for at in middles]]
        return found - found.mean(1, keepdims=True)

    plain, squeezed = spectra(1), spectra(3)
    monkeypatch.setattr("fastspeech2.score.timing.MAX_SQUEEZE", 1)
    assert np.abs(squeezed - plain).mean() < 0.9 * np.abs(spectra(3) - plain).mean()
