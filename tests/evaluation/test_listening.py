import base64
import io
import json
import re
import shutil

import fixed
import numpy as np
import pytest
import soundfile

from fastspeech2.audio import pitch
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main
from fastspeech2.evaluation.clips import Waveform
from fastspeech2.evaluation.listening import disguise
from fastspeech2.evaluation.listening_key import ListeningKey


def listen(folder, *arguments):
    """The page, its test, and its audio files by name."""
    assert main(["listen", *map(str, arguments), "-o", str(folder)]) == 0
    (path,) = (folder / "for-raters").iterdir()
    page = path.read_text("utf-8")
    test, audio = (json.loads(re.search(f"const {n} = (.*);", page)[1]) for n in ("TEST", "AUDIO"))
    return page, test, {name: base64.b64decode(url.split(",")[1]) for name, url in audio.items()}


@pytest.mark.slow
def test_the_page_does_not_tell_the_systems_apart(corpus, tmp_path):
    voices = [shutil.copy(fixed.VOICE, tmp_path / f"secret_{n}.voice") for n in "ab"]
    page, test, audio = listen(tmp_path, *voices, corpus, "--clips=2", "--test=cmos")
    key = ListeningKey.load(tmp_path / "key.json")
    assert not re.search(r"secret_|recordings|alto|https?:", page)
    assert list(audio) == sorted(key.samples)
    assert test["trials"] == sorted(map(sorted, test["trials"]))
    assert sorted(sum(test["trials"], [])) == sorted(2 * [*audio])  # none is played more often
    for first, second in test["trials"]:
        assert key.samples[first].clip == key.samples[second].clip
        assert audio[first][:44] == audio[second][:44]  # the header, with rate and length


def test_a_sentence_is_disguised_in_rate_band_level_and_silence(fixed_voice):
    samples = fixed_voice.speak("She sells six shoes.").samples
    recorded = np.pad(0.1 * resample(samples, 24_000, 16_000), 9000)
    recorded += np.random.default_rng(0).normal(0, 1e-5, len(recorded)).astype(np.float32)
    (one, rate), (other, same) = disguise([Waveform(samples, 24_000), Waveform(recorded, 16_000)])
    assert (rate, len(one)) == (same, len(other))
    assert one.std() == pytest.approx(other.std(), rel=0.02)
    assert np.argmax(abs(one) > 0.02) == pytest.approx(np.argmax(abs(other) > 0.02), abs=256)
    for sound in (one, other):
        power = np.abs(np.fft.rfft(sound)) ** 2
        assert power[int(0.93 * len(power)) :].sum() < 1e-7 * power.sum()


@pytest.mark.parametrize(("kind", "wanted"), [("mos", [2, 5]), ("cmos", [3])])
def test_a_rater_who_likes_high_voices_is_scored_so(corpus, tmp_path, capsys, kind, wanted):
    options = ["--speaker=alto", "--clips=2", f"--test={kind}"]
    _, test, audio = listen(tmp_path, fixed.VOICE, corpus / "low", *options)

    def opinion(name):
        hertz = pitch.track(*soundfile.read(io.BytesIO(audio[name]), dtype="float32"))
        return 5 if np.median(hertz[hertz > 0]) > 160 else 2

    rows = ["test,rater,samples,rating\n"]
    for rater, order in (("ann", 1), ("bob", -1)):
        for names in (trial[::order] for trial in test["trials"]):
            rating = opinion(names[-1]) - (opinion(names[0]) if kind == "cmos" else 0)
            rows.append(f"{test['name']},{rater},{'-'.join(names)},{rating}\n")
    (tmp_path / "all.csv").write_text("".join(rows), "utf-8")
    assert main(["ratings", str(tmp_path / "key.json"), str(tmp_path / "all.csv"), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]
    assert [one["score"]["value"] for one in scores] == wanted
    assert scores[-1]["system"] == str(fixed.VOICE)


def test_tests_that_cannot_be_made(corpus, tmp_path, fails):
    options = [corpus, "-o", tmp_path]
    assert "given twice" in fails("listen", fixed.VOICE, fixed.VOICE, *options)
    assert "two systems" in fails("listen", fixed.VOICE, *options, "--test=cmos", "--no-recordings")
    (tmp_path / "key.json").write_text("precious", "utf-8")
    assert "--overwrite" in fails("listen", fixed.VOICE, *options)
    assert "not a key" in fails("ratings", tmp_path / "key.json", tmp_path / "key.json")
