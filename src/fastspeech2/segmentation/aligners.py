"""The aligner with which a language's recordings are cut."""

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.prepare import aligner_of
from fastspeech2.errors import InputError
from fastspeech2.segmentation.follower import Follower
from fastspeech2.text.generic import ipa
from fastspeech2.text.languages import CHARACTERS, FRONT_ENDS
from fastspeech2.voices.catalog import DEFAULT, default_for
from fastspeech2.voices.file import VoiceFile

STAND_IN = "de"  # for a language without a voice: it has many sounds, and learned from real speech


def follower_for(language: str, base: VoiceFile | None) -> Follower:
    """language: the front end that reads the words."""
    aligner = aligner_of(base, language)
    if language in FRONT_ENDS or (aligner and language == CHARACTERS):
        return Follower(aligner or Aligner(**VoiceFile.load(DEFAULT).aligner))
    if language == CHARACTERS:
        raise InputError(
            "long recordings are cut by their phonemes: cut them with an espeak-ng code as "
            "--language, and then train on that corpus with --language characters"
        )
    own = default_for(language)
    aligner = aligner or Aligner(
        **VoiceFile.load(own if own and own != DEFAULT else STAND_IN).aligner
    )
    units = [unit for unit in aligner.units if unit]

    def unit_of(symbol: str) -> str:
        return (ipa.nearest(symbol, units) or [symbol])[0]

    return Follower(aligner, unit_of)
