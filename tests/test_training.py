import numpy as np
import pytest
import torch
from conftest import SENTENCES

from fastspeech2 import InputError, Voice
from fastspeech2.audio import pitch
from fastspeech2.cli import main
from fastspeech2.corpus.aligner import Aligner
from fastspeech2.corpus.prepare import align, prepare
from fastspeech2.model.config import Config
from fastspeech2.speech.voice_file import VoiceFile
from fastspeech2.training import loop
from fastspeech2.training.batches import collate, groups
from fastspeech2.training.losses import losses
from fastspeech2.training.run import Run
from fastspeech2.training.train import train

TINY = Config(48, "ca", 5, 2, 32, 1, 15, 64, 2, 7)


def median_pitch(speech):
    hertz = pitch.track(speech.samples)
    return np.median(hertz[hertz > 0])


def test_a_tiny_model_learns_a_tiny_corpus_across_an_interruption(
    voice, corpus, tmp_path, monkeypatch
):
    output, checkpoint = tmp_path / "tiny.voice", tmp_path / "tiny.voice.run/checkpoint.pt"
    seen = []

    def watched(out, batch):
        parts = losses(out, batch)
        seen.append({name: loss.item() for name, loss in parts.items()})
        if len(seen) == 30 * loop.LANES + 1:
            raise KeyboardInterrupt
        return parts

    monkeypatch.setattr(loop, "losses", watched)
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    with pytest.raises(KeyboardInterrupt):
        train(corpus, output, TINY, 30, steps=200)
    assert not output.exists()
    assert Run.load(checkpoint).step == 30
    with pytest.raises(InputError, match="another --from"):
        train(corpus, output, VoiceFile.load("en"), 30, steps=200)
    with pytest.raises(InputError, match="other speakers"):
        train(corpus / "low", output, TINY, 30, steps=200)

    monkeypatch.setattr(loop, "SAVE_EVERY", 30)
    train(corpus, output, TINY, 30, steps=200)
    assert 200 < len(seen) / loop.LANES <= 201
    assert not checkpoint.exists()
    for name in ("duration", "pitch", "energy", "mel", "bands"):
        assert seen[-1][name] < 0.5 * seen[0][name], name

    tiny = Voice.load(output)
    assert (tiny.speakers, tiny.card["steps"]) == (["high", "low"], 200)
    for ours, theirs in zip(tiny.speakers, voice.speakers, strict=True):
        learned = tiny.speak(SENTENCES[0], speaker=ours)
        taught = voice.speak(SENTENCES[0], speaker=theirs)
        assert learned.duration == pytest.approx(taught.duration, rel=0.15)
        assert median_pitch(learned) == pytest.approx(median_pitch(taught), rel=0.1)


def test_training_goes_on_from_the_bundled_voice(voice, corpus, tmp_path):
    output = tmp_path / "more.voice"
    arguments = ["--from", "en", "--minutes", "0.02", "--about", "Mine."]
    assert main(["train", str(corpus / "low"), "-o", str(output), *arguments]) == 0
    more = Voice.load(output)
    assert (more.speakers, more.card["about"]) == (["low"], "Mine.")
    assert more.card["started_from"] == voice.card
    ours, theirs = more.speak(SENTENCES[4]), voice.speak(SENTENCES[4], speaker="am_michael")
    assert ours.duration == pytest.approx(theirs.duration, rel=0.15)
    assert median_pitch(ours) == pytest.approx(median_pitch(theirs), rel=0.15)
    for private in (str(corpus), "site-packages", "fastspeech.py"):
        assert private.encode() not in output.read_bytes()


def test_batches_hold_every_clip_and_slices_match_their_frames(corpus, tmp_path):
    file = VoiceFile.load("en")
    utterances = align(prepare(corpus, tmp_path), Aligner(**file.aligner)) * 20
    rng = np.random.default_rng(0)
    found = list(groups(utterances, rng))
    assert sorted(id(u) for group in found for u in group) == sorted(map(id, utterances))
    given = collate(found[0], file.symbols, ["high", "low"], rng).inputs
    assert torch.all(given.frames < given.durations.sum(1)[given.sentence, None])


def test_train_refuses_before_it_starts(corpus, tmp_path, fails):
    (tmp_path / "old.voice").write_text("precious")
    assert "--overwrite" in fails("train", corpus, "-o", tmp_path / "old.voice")
    assert (tmp_path / "old.voice").read_text() == "precious"
    assert "cannot write" in fails("train", corpus, "-o", tmp_path / "no/new.voice")
    assert "above 0" in fails("train", corpus, "-o", tmp_path / "new.voice", "--minutes", "0")
    assert "not a folder" in fails("train", tmp_path / "no", "-o", tmp_path / "new.voice")
