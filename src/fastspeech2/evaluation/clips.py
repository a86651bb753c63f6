"""Which clips a voice is tested on, and which of its speakers says each."""

import logging
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastspeech2.audio import level, pitch
from fastspeech2.audio.decoding import decode
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.corpus.faults import warn_of
from fastspeech2.corpus.layout import Clip, read_corpus
from fastspeech2.corpus.sound import LONGEST, read_clip
from fastspeech2.errors import InputError
from fastspeech2.speech.voice_file import UNKNOWN, VoiceFile

log = logging.getLogger(__name__)


class Sound(NamedTuple):
    samples: Floats
    rate: int


def text_of(clip: Clip) -> str:
    return "".join(word.caption for word in clip.words).strip()


def recording_of(clip: Clip) -> Sound:
    """At its own rate, which tells what band it has."""
    sound = decode(clip.audio, LONGEST)
    return Sound(sound.mono(), sound.rate)


def held_out(
    corpus: Path, voices: Mapping[str, VoiceFile], count: int, speaker: str | None = None
) -> list[Clip]:
    """Clips whose words none of the voices learned from; only a speaker's, if the corpus has them.

    The order of their digests looks random, and is the same for every voice and every count.
    """
    if count < 1:
        raise InputError(f"the number of clips must be above 0, not {count}")
    language, *others = sorted({file.language for file in voices.values()})
    if others:
        raise InputError(f"the voices have different languages: {language} and {others[0]}")
    clips, faults = read_corpus(corpus, language)
    warn_of(faults)
    clips = [clip for clip in clips if clip.speaker == speaker] or clips
    for name, file in voices.items():
        if UNKNOWN in file.heard:
            log.warning(
                "%s does not record all that it learned from: clips may not be held out", name
            )
        heard = set(file.heard)
        clips = [clip for clip in clips if clip.digest not in heard]
        if not clips:
            raise InputError(f"no clip of {corpus} is held out from {name}: give other recordings")
    clips.sort(key=lambda clip: (clip.digest, clip.speaker, clip.name))
    if chosen := list(islice(filter(_is_usable, clips), count)):
        return chosen
    raise InputError(f"no held-out clip of {corpus} can be used")


def cast(file: VoiceFile, clips: list[Clip], speaker: str | None = None) -> dict[str, str]:
    """For each speaker of the clips: the one asked for, their namesake, or the nearest in pitch."""
    names = [one.name for one in file.speakers]
    if speaker is not None and speaker not in names:
        raise InputError(f"no speaker {speaker!r}: the voice has {', '.join(names)}")

    def nearest(name: str) -> str:
        some = [clip for clip in clips if clip.speaker == name][:5]
        hertz = np.hstack([pitch.track(_levelled(clip)) for clip in some])
        median = np.median(hertz[hertz > 0]) if hertz.any() else file.speakers[0].pitch
        return names[file.nearest(name, float(median))]

    wanted = sorted({clip.speaker for clip in clips})
    return {name: speaker or (name if name in names else nearest(name)) for name in wanted}


def _levelled(clip: Clip) -> Floats:
    return level.normalise(read_clip(clip.audio, RATE))


def _is_usable(clip: Clip) -> bool:
    try:
        _levelled(clip)
    except InputError as error:
        log.warning("left out %s: %s", clip.audio, error)
        return False
    return True
