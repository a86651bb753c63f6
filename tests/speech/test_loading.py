"""A damaged voice file is a clear error."""

import json
import random
import zipfile

import fixed
import pytest

from fastspeech2 import InputError, Voice


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_voice_is_refused(tmp_path, seed):
    data, rng = bytearray(fixed.VOICE.read_bytes()), random.Random(seed)
    place = rng.randrange(100, [5000, len(data) - 1000][seed % 2])
    data[place] ^= 1 << rng.randrange(8)
    (tmp_path / "a.voice").write_bytes(data[:place] if seed % 5 == 0 else data)
    with pytest.raises(InputError, match="damaged"):
        Voice.load(tmp_path / "a.voice")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "upgrade"),
        ({"speakers": []}, "damaged"),
        ({"graphs": {"encode": [], "predict": [], "decode": []}}, "damaged"),
    ],
)
def test_a_voice_with_a_wrong_header_is_refused(tmp_path, fails, old, change, cause):
    with zipfile.ZipFile(fixed.VOICE) as good, zipfile.ZipFile(tmp_path / "v", "w") as bad:
        members = {name: good.read(name) for name in good.namelist()}
        members["voice.json"] = json.dumps(json.loads(members["voice.json"]) | change)
        for name, data in members.items():
            bad.writestr(name, data)
    assert cause in fails("say", "Hi", "--voice", tmp_path / "v", "-o", old)
