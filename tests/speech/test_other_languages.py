"""Speaking with a voice of another language: the fixed one, with its symbols renamed."""

from dataclasses import replace

import fixed
import numpy as np
import pytest
from reading import needs_espeak, read

from fastspeech2 import Lexicon, Voice
from fastspeech2.cli import main
from fastspeech2.errors import InputError
from fastspeech2.score.score import Score
from fastspeech2.text.languages import front_end

TEXT = "मेरा नाम राम है। क्या तुम हिंदी में?"


@pytest.fixture(scope="module", params=["characters", pytest.param("hi", marks=needs_espeak)])
def path(request, tmp_path_factory):
    file, language = fixed.voice_file(), request.param
    symbols = front_end(language).alphabet(s for word in read(TEXT, language) for s in word.symbols)
    symbols += [f"unused{n}" for n in range(len(file.symbols) - len(symbols))]
    path = tmp_path_factory.mktemp("voice") / "hindi.voice"
    replace(file, language=language, symbols=symbols).save(path)
    return path


@pytest.fixture(scope="module")
def hindi(path):
    return Voice.load(path)


def test_streams_and_scores_give_the_same_samples(hindi):
    speech = hindi.speak(TEXT)
    assert [word.text for word in speech.words] == TEXT.replace("।", "")[:-1].split()
    assert all(word.start < word.end for word in speech.words)
    streamed = np.hstack([chunk.samples for chunk in hindi.stream(iter(TEXT))])
    np.testing.assert_array_equal(streamed, speech.samples)
    score = Score.from_json(hindi.plan(TEXT).to_json())
    np.testing.assert_array_equal(hindi.speak(score).samples, speech.samples)


def test_a_score_needs_the_symbols_of_its_voice(hindi, fixed_voice):
    with pytest.raises(InputError, match="not a phoneme or a gap of this voice"):
        hindi.speak(fixed_voice.plan("Hi."))


def test_emphasis_and_variation(hindi):
    def energies(score):
        return np.array([max(s.energy) for s in score.words[1].segments[:-1]])

    score = hindi.plan(TEXT)
    before = energies(score)
    score.words[1].emphasize(2)
    assert (energies(score) > before).all()
    assert hindi.plan(TEXT, variation=1).to_json() != hindi.plan(TEXT).to_json()


def test_ssml(hindi, caplog):
    speech = hindi.speak(
        '<speak xml:lang="hi-IN"><prosody duration="1s">मेरा</prosody><break time="1s"/>'
        '<mark name="m"/><sub alias="राम नाम">R2</sub></speak>'
    )
    first, second = speech.words
    assert first.end - first.start == pytest.approx(1, abs=0.03)
    assert speech.marks[0].time == second.start == pytest.approx(first.end + 1, abs=0.001)
    assert (second.text, second.spoken, caplog.text) == ("R2", "राम नाम", "")


def test_a_lexicon_respells_whole_words(hindi):
    score = hindi.plan("मेरा मे **Ram**", lexicon={"ram": "राम", "मे": "में"})
    assert [word.spoken for word in score.words] == ["मेरा", "में", "राम"]
    with pytest.raises(InputError, match=f"language='{hindi.language}'"):
        hindi.plan(TEXT, lexicon=Lexicon({"Ram": "R AA1 M"}))


@pytest.mark.slow
def test_the_commands(path, hindi, tmp_path, capsys, fails, recwarn):
    def run(*arguments):
        assert main([*map(str, arguments), "--voice", str(path)]) == 0

    cues, names = tmp_path / "in.srt", tmp_path / "names.txt"
    cues.write_text("1\n00:00:01,000 --> 00:00:04,000\nमेरा Ram है।\n", "utf-8")
    names.write_text("Ram\tराम\n", "utf-8")
    out, captions = tmp_path / "a.wav", tmp_path / "a.vtt"
    run("say", "-i", cues, "--lexicon", names, "-o", out, "--timestamps", captions)
    assert "00:00:01." in captions.read_text("utf-8")
    assert "मेरा Ram है।" in captions.read_text("utf-8")
    run("say", "राम\nनाम", "--split", "line", "-o", out)
    run("plan", TEXT, "--plot", tmp_path / "a.png", "-o", tmp_path / "a.json")
    assert (tmp_path / "a-002.wav").exists()
    assert not [one for one in recwarn if "Glyph" in str(one.message)]
    assert main(["voices", str(path)]) == 0
    assert f"language {hindi.language}" in capsys.readouterr().out
    assert "'你好'" in fails("say", "राम 你好", "--voice", path, "-o", out)
