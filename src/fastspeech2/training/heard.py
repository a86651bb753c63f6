"""A run's record of the recordings that its model has learned from."""

from fastspeech2.corpus import features
from fastspeech2.corpus.fingerprint import Fingerprints, fingerprint, is_fingerprint
from fastspeech2.corpus.recordings import Utterance
from fastspeech2.training.held_out import hold_out
from fastspeech2.voices.file import UNKNOWN


def divide(
    utterances: list[Utterance], most_held: int, heard: list[str]
) -> tuple[list[Utterance], list[Utterance], list[str]]:
    """Those to learn from, those to hold out, and what the model will then have heard.

    An older format's digests would give transcripts away. Each becomes the fingerprints of the
    clips with those words, or if the corpus has none, the mark for unknown clips.
    """
    marks = [(one.clip.digest, _fingerprint(one)) for one in utterances]
    known, older = Fingerprints(heard), {entry for entry in heard if not is_fingerprint(entry)}
    texts = {digest for digest, mark in marks if digest in older or mark in known}
    learned, held = hold_out(utterances, most_held, texts)
    texts |= {one.clip.digest for one in learned}
    record = {*filter(is_fingerprint, heard), *(mark for digest, mark in marks if digest in texts)}
    if older - texts:
        record.add(UNKNOWN)
    return learned, held, sorted(record)


def _fingerprint(utterance: Utterance) -> str:
    return fingerprint(features.load(utterance.features)["samples"].ravel(), utterance.rate)
