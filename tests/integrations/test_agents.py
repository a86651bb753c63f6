"""What the plugins for agents share. This needs neither framework."""

import random
from dataclasses import replace
from itertools import pairwise

import fixed
import pytest

from fastspeech2 import Voice
from fastspeech2.integrations.agents import Speaking, Transcript

REPLY = 'If a < b, <break time="1s"/> say "**no**" (twice)—it\'s 5 kg, x<y. 😀'


def test_a_region_chooses_the_accent_unless_a_speaker_is_named():
    file = fixed.voice_file()
    alto, bass = file.speakers
    voice = Voice(replace(file, speakers=[alto, replace(bass, accent="en-gb")]))
    british = Speaking.start(voice, {}).changed({}, language="en-GB")
    assert british.options["speaker"] == "bass"
    assert british.changed({}, language="en-US").options["speaker"] == "alto"
    for named in (british.changed({}, "alto"), british.changed({"speaker": "alto"})):
        assert named.changed({}, language="en-GB").options["speaker"] == "alto"


def test_a_bundled_voice_is_loaded_once():
    assert Speaking.start(None, {}).voice is Speaking.start("am_michael", {}).voice


@pytest.mark.parametrize("seed", range(10))
def test_the_text_to_speak_does_not_depend_on_how_the_reply_is_cut(seed):
    cuts = [0, *sorted(random.Random(seed).sample(range(len(REPLY)), 20)), len(REPLY)]
    transcript = Transcript({})
    parts = [transcript.add(REPLY[a:b], b == len(REPLY)) for a, b in pairwise(cuts)]
    assert "".join(parts) == REPLY.replace('<break time="1s"/>', " " * 18)


def test_the_pieces_join_up_to_the_reply(fixed_voice):
    transcript = Transcript({})
    words = fixed_voice.speak(transcript.add(REPLY, is_last=True)).words
    pieces = {word.text: piece for piece, word in transcript.pieces(words)}
    assert "".join(pieces.values()) + transcript.rest == REPLY
    assert pieces["no"] == '"**no**" '
