"""A corpus in Devanagari, from its folder to speech."""

import unicodedata
from dataclasses import replace

import fixed
import numpy as np
import pytest
from reading import needs_espeak

from fastspeech2 import InputError, Voice
from fastspeech2.cli import main
from fastspeech2.corpus.textgrid import read_textgrid
from fastspeech2.evaluation.evaluate import evaluate
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow

# English, spelled in Devanagari, so that the fixed voice can record it.
LINES = {
    "माय सिस्टर सेल्स फ़िश।": "My sister sells fish.",
    "टू मेन सॉ अ शू।": "Two men saw a shoe.",
    "शी नोज़ माय नेम।": "She knows my name.",
    "फ़ीड द माउस सून।": "Feed the mouse soon.",
    "हू इज़ ऑन द मून?": "Who is on the moon?",
    "शो मी अ फ़ाइन सोफ़ा।": "Show me a fine sofa.",
    "सू सॉ माय फ़िश।": "Sue saw my fish.",
    "शी सेल्स माय शू।": "She sells my shoe.",
    "माय सिस्टर इज़ फ़ाइन।": "My sister is fine.",
}


@pytest.fixture(scope="module")
def folder(fixed_voice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("devanagari") / "मीरा"
    folder.mkdir()
    for i, line in enumerate(LINES.values()):
        fixed_voice.speak(line).save(folder / f"वाक्य{i}.flac")
    rows = (f"वाक्य{i}|{line}\r\n" for i, line in enumerate(LINES))
    (folder / "metadata.csv").write_text("".join(rows), "utf-8-sig")
    return folder


def test_read_as_english_it_says_what_to_do(folder, fails):
    assert "--language" in fails("check", folder)


@pytest.mark.parametrize("language", ["characters", "hi"])
def test_it_is_checked_and_aligned(folder, tmp_path, language):
    if language == "hi":
        pytest.importorskip("espeakng_loader")
    assert main(["check", str(folder), *fixed.FROM, "--language", language]) == 0
    assert (
        main(["align", str(folder), *fixed.FROM, "--language", language, "-o", str(tmp_path)]) == 0
    )
    words = read_textgrid(tmp_path / "वाक्य0.TextGrid")
    assert [word.label for word in words] == "माय सिस्टर सेल्स फ़िश".split()


def test_it_becomes_a_voice_that_speaks(fixed_voice, folder, tmp_path):
    output = tmp_path / "मीरा.voice"
    options = ["--language", "characters", "--steps", "60", "--set", "cpu_batch=4"]
    assert main(["train", str(folder), "-o", str(output), *fixed.FROM, *options]) == 0
    file, mine = VoiceFile.load(output), Voice.load(output)
    assert (file.language, mine.speakers) == ("characters", ["मीरा"])
    assert file.card["started_from"] == fixed_voice.card
    assert {"ि", "ू", "स्", "फ़"} < set(file.symbols)

    text = "माय सिस्टर सॉ द मून।"
    speech = mine.speak(text)
    assert [word.text for word in speech.words] == text[:-1].split()
    assert speech.duration == pytest.approx(
        fixed_voice.speak("My sister saw the moon.").duration, rel=0.3
    )
    assert speech.samples.std() > 0.01
    assert not np.array_equal(mine.speak("सू").samples, mine.speak("सी").samples)
    composed = "\u095eिश"
    apart = unicodedata.normalize("NFD", composed)
    assert np.array_equal(mine.speak(composed).samples, mine.speak(apart).samples)
    with pytest.raises(InputError, match="घर"):
        mine.speak("माय घर")

    speech.save(tmp_path / "take.wav")
    copied = mine.speak(text, like=tmp_path / "take.wav")
    assert copied.duration == pytest.approx(speech.duration, rel=0.15)
    found = evaluate(output, folder)
    assert found.voice["mcd"].value > 0
    assert found.voice["word_errors"].value is None  # the recogniser is English


@needs_espeak
def test_a_new_voice_reads_numbers_and_an_older_one_learns_to(folder, tmp_path):
    new, old, again = (tmp_path / f"{name}.voice" for name in ("new", "old", "again"))
    options = ["train", str(folder), "--language", "hi", "--steps", "1", "--set", "cpu_batch=4"]
    assert main([*options, "-o", str(new), *fixed.FROM]) == 0
    assert Voice.load(new).plan("9 मी.").words[0].spoken == "नौ मीटर"

    replace(VoiceFile.load(new), language="hi").save(old)
    assert Voice.load(old).plan("9").words[0].spoken == "9"
    assert main([*options, "-o", str(again), "--from", str(old)]) == 0
    before, after = VoiceFile.load(old), VoiceFile.load(again)
    assert after.language == "hi-x-native"
    embeddings = (file.weights["encoder.symbol.weight"] for file in (before, after))
    np.testing.assert_allclose(*embeddings, atol=0.05)
