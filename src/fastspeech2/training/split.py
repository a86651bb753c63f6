"""Splitting a corpus into training and held-out clips, and recording which the model has heard."""

from collections import Counter, defaultdict
from collections.abc import Collection

from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.fingerprint import Fingerprints, fingerprint, is_fingerprint
from fastspeech2.voices.file import UNKNOWN

CLIPS_PER_HELD_OUT = 20
# A small corpus holds out a larger share, up to a few clips. No speaker gives more than that share.
MIN_CLIPS_PER_HELD_OUT, SMALL_CORPUS_HELD_OUT = 8, 3


def split_clips(
    utterances: list[Utterance], max_held: int, heard: list[str]
) -> tuple[list[Utterance], list[Utterance], list[str]]:
    """The training clips, the held-out clips, and the model's `heard` after training.

    An older format's digests would give transcripts away. Each becomes the fingerprints of the
    clips with those words, or if the corpus has none, the entry UNKNOWN.
    """
    fingerprints = [(one.clip.digest, _fingerprint(one)) for one in utterances]
    known, older = Fingerprints(heard), {entry for entry in heard if not is_fingerprint(entry)}
    texts = {digest for digest, one in fingerprints if digest in older or one in known}
    learned, held = hold_out(utterances, max_held, texts)
    texts |= {one.clip.digest for one in learned}
    record = {
        *filter(is_fingerprint, heard),
        *(one for digest, one in fingerprints if digest in texts),
    }
    if older - texts:
        record.add(UNKNOWN)
    return learned, held, sorted(record)


def hold_out(
    utterances: list[Utterance], max_held: int, heard: Collection[str] = ()
) -> tuple[list[Utterance], list[Utterance]]:
    """The training clips and the held-out clips. No text is among both.

    The last to be chosen are texts that the model has `heard`, and a symbol's only example.
    """
    pairs = [(utterance, utterance.clip.digest) for utterance in utterances]
    uses = Counter(symbol for utterance in utterances for symbol in {*utterance.symbols})
    rare = {digest for u, digest in pairs if any(uses[symbol] == 1 for symbol in u.symbols)}
    readers = defaultdict[str, Counter[str]](Counter)
    for utterance, digest in pairs:
        readers[digest][utterance.clip.speaker] += 1

    at_least = min(len(pairs) // MIN_CLIPS_PER_HELD_OUT, SMALL_CORPUS_HELD_OUT)
    room = min(max_held, max(len(pairs) // CLIPS_PER_HELD_OUT, at_least))
    clips, held = Counter(utterance.clip.speaker for utterance in utterances), set()
    quotas = Counter({speaker: count // MIN_CLIPS_PER_HELD_OUT for speaker, count in clips.items()})
    for digest in sorted(readers, key=lambda digest: (digest in heard, digest in rare, digest)):
        if readers[digest].total() <= room and readers[digest] <= quotas:
            room -= readers[digest].total()
            quotas.subtract(readers[digest])
            held.add(digest)
    return [u for u, d in pairs if d not in held], [u for u, d in pairs if d in held]


def _fingerprint(utterance: Utterance) -> str:
    return fingerprint(features.load(utterance.features)["samples"].ravel(), utterance.rate)
