"""What is written for Polly, Google or Azure means here what it means there."""

import socket

import numpy as np
import pytest
from measures import cut, level, semitones, silence_after
from reading import read, sounds

from fastspeech2.text.english.say_as import say_as

LINE = "We all know the long way around the yellow barn."
PLAIN = "<speak>{}</speak>"
AZURE = '<speak xmlns:mstts="https://www.w3.org/2001/mstts">{}</speak>'
AZURE_VOICE = '<speak><voice name="en-US-Ava:DragonHDLatestNeural">{}</voice></speak>'


def said(body):
    return " ".join(word.spoken for word in read(PLAIN.format(body)))


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ('rate="20%"', 'rate="1.2"'),
        ('rate="0%"', ""),
        ('rate="-20%"', 'rate="80%"'),
        ('rate="0.8"', 'rate="80%"'),
        ('rate="x-fast"', 'rate="200%"'),
        ('pitch="80%"', 'pitch="+80%"'),
        ('pitch="high"', 'pitch="+20%"'),
        ('volume="50%"', 'volume="+50%"'),
        ('volume="50"', 'volume="-50%"'),
    ],
)
@pytest.mark.parametrize("document", [AZURE, AZURE_VOICE])
def test_azure_s_percentages_are_changes(document, attribute, expected):
    (word,) = read(document.format(f"<prosody {attribute}>Hi</prosody>"))
    (same,) = read(PLAIN.format(f"<prosody {expected}>Hi</prosody>"))
    assert word.style._replace(speaker=None) == same.style


def test_google_s_voices_are_not_taken_for_azure_s():
    (word,) = read(
        PLAIN.format('<voice name="en-US-Neural2-F"><prosody rate="80%">Hi</prosody></voice>')
    )
    assert word.style.speed == 0.8


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            'So<audio src="a.wav"><desc>a bell</desc>ding <sub alias="dong">x</sub></audio>',
            "so ding dong",
        ),
        ('<lexicon uri="a.pls"/><mstts:backgroundaudio src="a.wav"/><audio src="a.wav"/>Hi', "hi"),
    ],
)
def test_a_file_is_never_fetched_and_its_text_is_spoken(body, expected, caplog, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert said(body) == expected
    assert "<audio> names a file, which is not fetched" in caplog.text


@pytest.mark.parametrize(
    ("alphabet", "written", "expected"),
    [
        ("x-sampa", 'h@"loU', "HH AH0 L OW1"),
        ("x-sampa", 'he."lou', "HH EH0 L OW1"),
        ("X-SAMPA", '%Vn.d@`."wA:.4@`', "AH2 N D ER0 W AA1 T ER0"),
        ("x-sampa", '"t_Sr\\{N.kl=', "CH R AE1 NG K AH0 L"),
        ("x-sampa", '"T3`.dZOI', "TH ER1 JH OY0"),
        ("ups", "B IH . S1 J AA N D", "B IH0 Y AA1 N D"),
        ("sapi", "t ax - m ey 1 - t ow", "T AH0 M EY1 T OW0"),
    ],
)
def test_alphabets(alphabet, written, expected):
    assert sounds(PLAIN.format(f"<phoneme alphabet='{alphabet}' ph='{written}'>x</phoneme>")) == {
        "x": expected
    }


@pytest.mark.parametrize(
    ("role", "word", "expected"),
    [
        ("amazon:VBD", "read", "R EH1 D"),
        ("amazon:VB", "Read", "R IY1 D"),
        ("amazon:NN", "records", "R EH1 K ER0 D Z"),
        ("amazon:JJ", "live", "L AY1 V"),
        ("amazon:SENSE_1", "bass", "B AE1 S"),
        ("amazon:DEFAULT", "bass", "B EY1 S"),
        ("claws:VVN", "wound", "W AW1 N D"),
        ("amazon:NN", "cat", "K AE1 T"),
    ],
)
def test_a_role_chooses_the_reading(role, word, expected, caplog):
    assert sounds(PLAIN.format(f'I <w role="{role}">{word}</w> fish.'))[word] == expected
    assert not caplog.records


@pytest.mark.parametrize(
    ("kind", "text", "format", "expected"),
    [
        ("unit", "10 foot", None, "ten feet"),
        ("unit", "1 miles", None, "one mile"),
        ("unit", "3+1/2cup", None, "three and a half cups"),
        ("unit", "1/2in", None, "one half inch"),
        ("address", "12th CT NE, Kent, WA", None, "twelfth court northeast , kent , washington"),
        ("currency", "$9.5", None, "nine dollars and fifty cents"),
        ("duration", "1:02:50", "m:s:ms", "one minute two seconds and fifty milliseconds"),
        ("name", "AL", None, "al"),
    ],
)
def test_say_as(kind, text, format, expected):
    assert say_as(kind, text, format).lower() == expected


def test_british_say_as():
    assert say_as("date", "3/4/2031", is_british=True).startswith("the third of april")
    assert say_as("date", "3/4", "md", is_british=True) == "the fourth of march"
    assert say_as("cardinal", "105", is_british=True) == "one hundred and five"


def test_mathml():
    power = "<msup> <mi>b</mi> <mn>2</mn> </msup>"
    fraction = "<mfrac><mn>6</mn><msqrt><mn>9</mn></msqrt></mfrac>"
    formula = f"<math>{power}<mo>=</mo>{fraction}<annotation>no</annotation></math>"
    assert said(formula) == said("b² = 6 ÷ √9")


@pytest.mark.parametrize("kind", ["expletive", "bleep"])
def test_a_censored_word_is_a_tone(fixed_voice, caplog, kind):
    speech = fixed_voice.speak(
        PLAIN.format(f'Oh <say-as interpret-as="{kind}">darn it</say-as>, no.')
    )
    assert [word.spoken for word in speech.words] == ["oh", "bleep", "no"]
    power = np.abs(np.fft.rfft(cut(speech, speech.words[1]), speech.sample_rate)) ** 2
    assert power[950:1050].sum() > 0.98 * power.sum()
    assert not caplog.records


@pytest.mark.parametrize(
    "tag", ['amazon:effect name="whispered"', 'mstts:express-as style="whispering"']
)
def test_a_whisper_is_quiet_and_has_no_pitch(fixed_voice, tag):
    whisper = fixed_voice.speak(PLAIN.format(f"<{tag}>{LINE}</{tag.split()[0]}>")).samples
    plain = fixed_voice.speak(LINE).samples
    assert level(whisper) - level(plain) == pytest.approx(-8, abs=1.5)
    assert np.isfinite(semitones(whisper)).mean() < 0.2 * np.isfinite(semitones(plain)).mean()


def test_a_limit_only_ever_speeds_up_and_azure_s_duration_also_slows(fixed_voice):
    def seconds(document, body):
        words = fixed_voice.speak(document.format(body)).words
        return words[-1].end - words[0].start

    limited = '<prosody amazon:max-duration="{}">' + LINE + "</prosody>"
    assert seconds(PLAIN, limited.format("1500ms")) == pytest.approx(1.5, rel=0.02)
    assert seconds(PLAIN, limited.format("9s")) == seconds(PLAIN, LINE)
    body = f'<mstts:audioduration value="7s"/>{LINE} {LINE}'
    assert seconds(AZURE, body) == pytest.approx(7, rel=0.01)


def test_azure_s_silences_hold_within_their_voice(fixed_voice):
    lengths = {"Leading-exact": 1, "Tailing": 2, "Sentenceboundary-exact": 0.9, "Comma-exact": 0.5}
    silences = "".join(f'<mstts:silence type="{k}" value="{n}s"/>' for k, n in lengths.items())
    speech = fixed_voice.speak(AZURE.format(f"<voice>{silences}One, two. Six.</voice> Ten. Go."))
    gaps = [speech.words[0].start, *(silence_after(speech, i) for i in range(4))]
    assert gaps[:4] == pytest.approx([1, 0.5, 0.9, 2], abs=1e-3)
    assert gaps[4] < 0.7
    extra = '<mstts:silence type="Sentenceboundary" value="1s"/>'
    plain, longer = (fixed_voice.speak(AZURE.format(f"{one}Ten. Go.")) for one in ("", extra))
    assert silence_after(longer, 0) - silence_after(plain, 0) == pytest.approx(1, abs=0.1)


def test_azure_s_breaks_and_turns():
    turns = (
        '<mstts:turn speaker="a">So <break/> it</mstts:turn><mstts:turn speaker="b">is</mstts:turn>'
    )
    words = read(AZURE.format(f"<mstts:dialog>{turns}</mstts:dialog>"))
    assert [word.style.speaker for word in words] == ["a", "a", "b"]
    assert words[0].after.rest == 0.75


@pytest.mark.parametrize(("container", "begin"), [("seq", "2.0s"), ("par", "q.end+2s")])
def test_google_s_media_keep_their_times(fixed_voice, container, begin):
    first = '<media xml:id="q" begin="500ms"><speak>Who?</speak></media>'
    second = f'<media begin="{begin}"><speak>Me.</speak></media>'
    speech = fixed_voice.speak(PLAIN.format(f"<{container}>{first}{second}</{container}>"))
    assert [speech.words[0].start, silence_after(speech, 0)] == pytest.approx([0.5, 2], abs=1e-3)
