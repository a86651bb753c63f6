"""Which of an earlier voice's symbols sound like a new one, so that it can start as they are."""

from fastspeech2.text.generic import ipa
from fastspeech2.text.languages import CHARACTERS, FRONT_ENDS, shares_symbols
from fastspeech2.text.symbols import GAPS

AMERICAN_VOWELS = {"OH": "AO", "IA": "IH", "EA": "EH", "UA": "UH"}  # for the British ones
# IPA's sounds in ARPAbet. A sound that English lacks lies between two that it has.
ARPABET = {
    sound: names.split("+")
    for sound, _, names in (
        pair.partition(":")
        for pair in """i:IY ɪ:IH e:EY+IH ɛ:EH æ:AE a:AA+AE ɑ:AA ɐ:AH+AA ʌ:AH ə:AH ɜ:AH+ER ɚ:ER ɔ:AO
        o:OW+AO ʊ:UH u:UW y:IY+UW ʏ:IH+UH ø:EY+UH œ:EH+UH ɵ:AH+UH ɨ:IH+UW aɪ:AY aʊ:AW eɪ:EY oʊ:OW
        ɔɪ:OY ɔø:OY p:P b:B t:T d:D k:K ɡ:G c:CH+K ɟ:JH+G tʃ:CH dʒ:JH f:F v:V β:B+V θ:TH ð:DH s:S
        z:Z ʃ:SH ʒ:ZH ç:SH+HH x:HH+K ɣ:G+HH h:HH m:M n:N ɲ:N+Y ŋ:NG l:L ʎ:L+Y r:R+D ɾ:R+D ɹ:R
        ʁ:R+HH j:Y w:W ʋ:V+W""".split()
    )
}


def similar_symbols(name: str, language: str, known: list[str], known_language: str) -> list[str]:
    """Those of `known` to average, if any. Names are without stress, which is a name of its own."""
    if name in (*GAPS, "", *"012") or shares_symbols(language, known_language):
        found = [name if name in known else AMERICAN_VOWELS.get(name, name)]
    elif name.isdigit() or language in (CHARACTERS, *FRONT_ENDS) or known_language == CHARACTERS:
        found = []  # in another language, the same letter is another sound
    elif known_language in FRONT_ENDS:
        found = [one for sound in _nearest(name, [*ARPABET]) for one in ARPABET[sound]]
    else:
        found = _nearest(name, known)
    return [one for one in found if one in known]


def _nearest(sound: str, known: list[str]) -> list[str]:
    sounds = [one for one in known if one and one not in GAPS and not one.isdigit()]
    return [*(ipa.nearest(sound, sounds) or ())]
