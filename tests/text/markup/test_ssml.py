import random

import numpy as np
import pytest
from measures import cut, level, semitones, shift, silence_after
from reading import read, seeds

from fastspeech2 import InputError, Score

LINE = "We all know the long way around the yellow barn."


def ssml(body):
    return f"<speak>{body}</speak>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '\ufeff <?xml version="1.0" encoding="UTF-16"?>\n<!-- a -->\n'
            + ssml("Café <!-- no -->ok"),
            "cafe okay",
        ),
        ('<s:speak xmlns:s="http://www.w3.org/2001/10/synthesis"><s:s>Hi</s:s></s:speak>', "hi"),
        (ssml('<amazon:effect name="x">one</amazon:effect><mstts:y>two</mstts:y>'), "one two"),
        (ssml("R&amp;D caf&#233; <![CDATA[a < b]]>"), "r and d cafe a less than b"),
        (
            ssml('<sub alias="World Wide Web">WWW</sub>\'s <sub alias="hi">你好</sub>'),
            "world wide web's hi",
        ),
        (ssml('<say-as interpret-as="characters">cat</say-as>'), "c a t"),
        (ssml('on <say-as interpret-as="ordinal">3</say-as>.'), "on third"),
        (ssml('<say-as interpret-as="digits">' + "7" * 70 + "</say-as>"), " ".join(["seven"] * 70)),
        (
            ssml("<emphasis>John</emphasis>'s <s>pay $5</s><s>million</s>"),
            "john's pay five dollars million",
        ),
        (ssml('3.<break time="1s"/>2.<break time="1s"/>1.'), "three two one"),
        (ssml("<metadata><x>no</x></metadata><lang xml:lang='en-GB'>yes</lang>"), "yes"),
    ],
)
def test_what_is_said(text, expected):
    words = read(text)
    assert " ".join(word.spoken for word in words) == expected
    assert all(text[slice(*word.span)] == word.text for word in words)


def test_phonemes():
    body = (
        '<phoneme alphabet="ipa" ph="pɪˈkɑːn">pecan</phoneme>, <phoneme ph="R EH1 D">read</phoneme>'
    )
    assert [word.symbols for word in read(ssml(body))] == [
        ("P", "IH0", "K", "AA1", "N", ","),
        ("R", "EH1", "D", "."),
    ]


def test_layout_changes_nothing(fixed_voice):
    pretty = ssml("\r\n  " + LINE.replace(" the long", '\r\n\r\n  the <mark name="a"/>long') + "\n")
    for text in (pretty, iter(pretty)):
        samples = np.hstack([chunk.samples for chunk in fixed_voice.stream(text)])
        np.testing.assert_array_equal(samples, fixed_voice.speak(LINE).samples)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<speak>\né <s>Hi</p></speak>", "2, column 10: mismatched.*line 2, column 3 with </s>"),
        (ssml('Hi <break time="1s"> you'), "close the <break> of line 1, column 11 with />"),
        (ssml("this & that"), "column 14.*write & as &amp;"),
        (ssml("AT&T is"), "write & as &amp;"),
        (ssml("1 < 2"), "column 11.*write < as &lt;"),
        (ssml("if a<b, stop"), "other < as &lt;"),
        (ssml("<break time=1s/>"), "column 20.*in straight quotes"),
        (ssml("<break time=“1s”/>"), "column 20.*in straight quotes"),
        (ssml('<break time="1s/>Hi'), "end a value with its quote"),
        (ssml('<mark name="a" name="b"/>'), "give each attribute once"),
        (ssml("a\x01"), "column 9.*remove the character"),
        (ssml("&secret;"), "column 8: undefined entity; write the character itself"),
        (ssml("Hi") + " there", "column 19.*all the text in one <speak>"),
        ('<!DOCTYPE speak [<!ENTITY a "b">]><speak>&a;</speak>', "remove the DOCTYPE"),
        ('<?xml version="1.0"?><!DOCTYPE speak SYSTEM "x.dtd"><speak>Hi</speak>', "DOCTYPE"),
        (ssml('<phoneme alphabet="pinyin" ph="a">x</phoneme>'), "must be ipa, x-sampa"),
        (ssml('<phoneme alphabet="ups" ph="QQ">x</phoneme>'), "'QQ' is not a UPS phone"),
        (ssml('<mstts:silence type="x" value="1s"/>'), "must be one of leading"),
        (ssml('<mstts:silence type="leading" value="999s"/>'), "300 s at most"),
        (ssml('\n<break time="soon"/>'), "line 2, column 1: 'soon'"),
        (ssml('Hi<break time="999s"/>'), "300 s at most"),
        (ssml('<prosody rate="-100%">Hi</prosody>'), "never end"),
        (ssml('<prosody speed="2">Hi</prosody>'), "no attribute speed: it has rate"),
        (ssml('<prosody contour="up">Hi</prosody>'), "'up'"),
        (ssml('<phoneme ph="ʘa">x</phoneme>'), "column 8.*ʘ"),
        (ssml("<sub>x</sub>"), "alias, as in <sub alias="),
        (ssml("<s>" * 99), "within each other"),
    ],
)
def test_mistakes_are_placed(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected", "is_reported"),
    [
        ("<speak> opens a document.", "speak opens a document", False),
        ("<speak>, the root, comes first.", "speak the root comes first", False),
        ("<speak>**Tom** & Jerry, if 1 < 2.", "tom and jerry if one less than two", True),
        ('<speak xml:lang="en">Hi <break time="1s"/><emphasis>you', "hi you", True),
        ('<speak> hi <break time="1s"/> you <prosody ra', "hi you", True),
    ],
)
def test_an_unclosed_speak_loses_no_word(text, expected, is_reported, caplog):
    assert " ".join(word.spoken for word in read(text)) == expected
    assert ("no </speak>" in caplog.text) == is_reported
    assert read(iter(text)) == read(text)


def test_what_is_declared_as_ssml_must_be_closed():
    with pytest.raises(InputError, match="column 10: it ends too soon; close.*with </speak>"):
        read("<speak>Hi", input_format="ssml")


@pytest.mark.parametrize("speed", [1, 2])
def test_breaks_are_exact(fixed_voice, speed):
    body = '<break time="1s"/>One <break time="250ms"/> two. <break time="2s"/><break time=".5s"/>'
    speech = fixed_voice.speak(
        ssml(body + 'Three<break time="30ms"/>four<break time="1s"/>'), speed=speed
    )
    gaps = [silence_after(speech, i) for i in range(3)]
    edges = [speech.words[0].start, speech.duration - speech.words[-1].end]
    assert [*gaps, *edges] == pytest.approx([0.25, 2.5, 0.03, 1, 1], abs=1e-3)
    start, end = (int(t * speech.sample_rate) for t in (speech.words[0].end, speech.words[1].start))
    assert level(speech.samples[start:end]) < -55


def test_strengths_and_paragraphs(fixed_voice):
    strengths = ["none", "x-weak", "weak", "medium", "strong", "x-strong"]
    speeches = [fixed_voice.speak(ssml(f'One, <break strength="{s}"/> two')) for s in strengths]
    gaps = [silence_after(speech, 0) for speech in speeches]
    assert gaps == sorted(set(gaps))
    assert gaps[0] == 0
    speech = fixed_voice.speak(ssml("<p><s>One</s><s>two</s></p><p>three</p>"))
    assert 0.3 < silence_after(speech, 0) < silence_after(speech, 1)


@pytest.mark.parametrize(
    ("attribute", "controls"),
    [
        ('rate="80%"', {"speed": 0.8}),
        ('rate="+20%"', {"speed": 1.2}),
        ('rate="1.5"', {"speed": 1.5}),
        ('rate="X-Slow"', {"speed": 0.6}),
        ('rate="5%"', {"speed": 0.25}),
        ('pitch="+2st"', {"pitch": 2}),
        ('pitch="-10%"', {"pitch": 12 * np.log2(0.9)}),
        ('range="+50%"', {"pitch_range": 1.5}),
        ('volume="-6dB"', {"energy": -6}),
        ('volume="loud"', {"energy": 3}),
    ],
)
def test_prosody_is_the_same_edit_as_an_option(fixed_voice, attribute, controls):
    speech = fixed_voice.speak(ssml(f"<prosody {attribute}>{LINE} Yes.</prosody>"))
    np.testing.assert_array_equal(
        speech.samples, fixed_voice.speak(LINE + " Yes.", **controls).samples
    )


def test_hertz_contours_and_durations(fixed_voice):
    def speak(attribute):
        return fixed_voice.speak(ssml(f"<prosody {attribute}>{LINE} {LINE}</prosody>"))

    plain = speak("").samples
    median = 2 ** (np.nanmedian(semitones(plain)) / 12)
    for value, expected in [("150Hz", 150), ("+30Hz", median + 30)]:
        heard = np.nanmedian(semitones(speak(f'pitch="{value}"').samples))
        assert heard == pytest.approx(12 * np.log2(expected), abs=0.3)
    bent = semitones(speak('contour="(0%,+4st) (100%,-2st)"').samples) - semitones(plain)
    assert np.nanmedian(np.abs(bent - np.linspace(4, -2, len(bent)))) < 0.15
    words = speak('duration="7s"').words
    assert words[-1].end - words[0].start == pytest.approx(7, rel=0.01)
    words = fixed_voice.speak(
        ssml('<prosody duration="3s">Hi <break time="1s"/> you</prosody>')
    ).words
    assert words[-1].end - words[0].start == pytest.approx(3, rel=0.01)


def test_marks_among_breaks(fixed_voice):
    pause = '<mark name="m"/><break time="1s"/>'
    speech = fixed_voice.speak(ssml(f'{pause}one{pause}{pause}two{pause}<mark name="m"/>'))
    one, two = (word.end for word in speech.words)
    times = [mark.time for mark in speech.marks]
    assert times == pytest.approx([0, one, one + 1, two, two + 1], abs=1e-3)


@pytest.mark.parametrize("body", ["555-<emphasis>0142</emphasis>", "<emphasis>555</emphasis>-0142"])
def test_a_style_on_part_of_a_word_has_the_whole(body):
    (word,) = read(f'<speak xml:lang="en-US">{body}</speak>')
    assert word.style.emphasis == 1


@pytest.mark.parametrize(
    ("tag", "speaker", "language"),
    [
        ('lang xml:lang="en-GB"', None, "en-gb"),
        ('s xml:lang="en_AU"', None, "en-au"),
        ('voice language="en-GB" gender="male"', "male", "en-gb"),
        ('voice languages="fr-FR en-GB:pt"', "neutral", "en-gb"),
        ('voice name="af_heart(2)+af_bella(1)"', "af_heart(2)+af_bella(1)", "en-us"),
        ('lang xml:lang="fr-FR"', None, "en-us"),
    ],
)
def test_another_speaker_or_accent_ends_the_sentence(tag, speaker, language):
    one, two, three = read(f'<speak xml:lang="en-US">One <{tag}>two</{tag.split()[0]}> go</speak>')
    assert (one.style.language, three.style.language) == ("en-us", "en-us")
    assert (two.style.speaker, two.style.language) == (speaker, language)
    assert one.after.ends == two.after.ends == (two.style != one.style)


def test_prosody_nests_and_touches_only_its_words(fixed_voice):
    inner = '<prosody pitch="+1st" volume="medium">way</prosody>'
    body = f'We all know the <prosody pitch="+2st" volume="-9dB">long {inner}</prosody> around the '
    edited = fixed_voice.speak(ssml(body + '<prosody volume="silent">yellow</prosody> barn.'))
    plain = fixed_voice.speak(LINE)
    for i, pitch, energy in [(1, 0, 0), (4, 2, -9), (5, 3, 0), (9, 0, 0)]:
        a, b = cut(plain, plain.words[i]), cut(edited, edited.words[i])
        assert shift(a, b) == pytest.approx(pitch, abs=0.3)
        assert level(b) - level(a) == pytest.approx(energy, abs=1)
    assert level(cut(edited, edited.words[8])[500:-500]) < -65


def test_voices_and_marks(fixed_voice, caplog):
    body = 'She said <voice name="bass">hello <bookmark mark="a"/>there</voice><mark name="b"/>'
    text = ssml(
        body + '<break time="1s"/><voice name="en-US-Jenny">and left.</voice><mark name="c"/>'
    )
    speech = fixed_voice.speak(Score.from_json(fixed_voice.plan(text).to_json()))
    heights = [np.nanmedian(semitones(cut(speech, word))) for word in speech.words]
    assert max(heights[2:4]) < min(heights[0], heights[4]) - 3
    words = speech.words
    assert speech.marks == [("a", words[3].start), ("b", words[3].end), ("c", words[5].end)]
    assert "en-US-Jenny" in caplog.text


@seeds(60, quick=20)
def test_any_damage_gives_words_or_a_clear_error(seed):
    rng = random.Random(seed)
    text = ssml(
        '<p>Pay <say-as interpret-as="date" format="md">4/5</say-as> é&amp;<break time="1s"/>'
        '<prosody rate="80%" contour="(0%,+2st)">x <sub alias="b"/><mark name="m"/></prosody></p>'
    )
    for _ in range(40):
        at = rng.randrange(7, len(text))
        damaged = text[:at] + rng.choice(["", "é", " ", "0", "-", "\n", "\ud800"]) + text[at + 1 :]
        try:
            spans = [word.span for word in read(damaged)]
        except InputError:
            continue
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(edge <= len(damaged) for edge in edges)
