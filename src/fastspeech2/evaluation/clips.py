"""Which clips a voice is tested on, and which of its speakers says each."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastspeech2.audio import level, pitch
from fastspeech2.audio.decoding import decode
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS, read_clip
from fastspeech2.corpus.fingerprint import Fingerprints, fingerprint
from fastspeech2.corpus.reader import Clip, read_corpus
from fastspeech2.corpus.skipped import warn_skipped
from fastspeech2.corpus.traits import Traits
from fastspeech2.errors import InputError
from fastspeech2.voices.file import UNKNOWN, VoiceFile

log = logging.getLogger(__name__)


class Waveform(NamedTuple):
    samples: Floats
    rate: int


def text_of(clip: Clip) -> str:
    return "".join(word.caption for word in clip.words).strip()


def recording_of(clip: Clip) -> Waveform:
    """Keeps the file's own sample rate, which limits the band that can be compared."""
    sound = decode(clip.audio, MAX_CLIP_SECONDS)
    return Waveform(sound.mono(), sound.rate)


def held_out(
    corpus: Path,
    voices: Mapping[str, VoiceFile],
    count: int,
    speaker: str | None = None,
    encoding: str | None = None,
) -> list[Clip]:
    """Clips that none of the voices learned from, and only `speaker`'s if the corpus has any.

    A clip with the same words as a learned clip is left out too.
    The order of their digests looks random, and is the same for every voice and every count.
    """
    if count < 1:
        raise InputError(f"the number of clips must be above 0, not {count}")
    language, *others = sorted({file.language for file in voices.values()})
    if others:
        raise InputError(f"the voices have different languages: {language} and {others[0]}")
    known = [one for file in voices.values() for one in file.speakers]
    clips, skipped = read_corpus(corpus, language, encoding, Traits(known=known))
    warn_skipped(skipped)
    readings = defaultdict(list)  # of each text
    for clip in sorted(clips, key=lambda clip: (clip.digest, clip.speaker, clip.name)):
        readings[clip.digest].append(clip)
    speakers = {clip.speaker for clip in clips}
    wanted = {speaker} & speakers or speakers
    for name, file in voices.items():
        if UNKNOWN in file.heard:
            log.warning(
                "%s does not record all that it learned from: clips may not be held out", name
            )
    heard = {name: (set(file.heard), Fingerprints(file.heard)) for name, file in voices.items()}
    trained_voices = set()

    def unheard(digest: str) -> list[Clip]:
        own = [clip for clip in readings[digest] if clip.speaker in wanted]
        for name, (digests, known) in heard.items() if own else ():
            fingerprints = _fingerprints(readings[digest]) if known else ()
            if digest in digests or any(one in known for one in fingerprints):
                trained_voices.add(name)
                return []
        return own

    new = chain.from_iterable(map(unheard, readings))  # lazily: each needs decoding
    if not (first := next(new, None)):
        names = " and ".join(sorted(trained_voices))
        raise InputError(f"no clip of {corpus} is held out from {names}: give other recordings")
    if chosen := list(islice(filter(_is_usable, chain([first], new)), count)):
        return chosen
    raise InputError(f"no held-out clip of {corpus} can be used")


def match_speakers(
    file: VoiceFile, clips: list[Clip], speaker: str | None = None
) -> dict[str, str]:
    """Maps the clips' speakers to the voice's: `speaker`, the same name, or the nearest pitch."""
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


def _fingerprints(clips: list[Clip]) -> Iterator[str]:
    for clip in clips:
        with suppress(InputError, OSError):  # it is reported if it is chosen
            yield fingerprint(*recording_of(clip))


def _levelled(clip: Clip) -> Floats:
    return level.normalise(read_clip(clip.audio, RATE))


def _is_usable(clip: Clip) -> bool:
    try:
        _levelled(clip)
    except InputError as error:
        log.warning("left out %s: %s", clip.audio, error)
        return False
    return True
