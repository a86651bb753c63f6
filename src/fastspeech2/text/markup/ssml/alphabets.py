"""The phonetic alphabets of <phoneme>. Front ends take IPA and ARPAbet, so the rest become IPA."""

import re

from fastspeech2.errors import InputError

# Each sign, and then its IPA. Other lower-case letters are the same in both.
_X_SAMPA = r"""
    A ɑ B β C ç D ð E ɛ F ɱ G ɣ H ɥ I ɪ J ɲ K ɬ L ʎ M ɯ N ŋ O ɔ P ʋ Q ɒ R ʁ S ʃ T θ U ʊ V ʌ W ʍ X χ
    Y ʏ Z ʒ @ ə { æ } ʉ 1 ɨ 2 ø 3 ɜ 4 ɾ 5 ɫ 6 ɐ 7 ɤ 8 ɵ 9 œ & ɶ ? ʔ g ɡ @` ɚ 3` ɝ
    d` ɖ l` ɭ n` ɳ r` ɽ
    s` ʂ t` ʈ z` ʐ r\ ɹ r\` ɻ h\ ɦ j\ ʝ l\ ɺ p\ ɸ s\ ɕ v\ ʋ x\ ɧ z\ ʑ @\ ɘ 3\ ɞ I\ ᵻ U\ ᵿ J\ ɟ R\ ʀ
    X\ ħ ?\ ʕ " ˈ % ˌ : ː :\ ˑ ` ˞ _h ʰ _j ʲ _w ʷ -\ ‿""".split()
X_SAMPA = dict(zip(_X_SAMPA[::2], _X_SAMPA[1::2], strict=True)) | {
    **dict.fromkeys(("=", "_="), "\u0329"),  # syllabic
    **dict.fromkeys(("~", "_~"), "\u0303"),  # nasal
    "_d": "\u032a",  # dental
    "_0": "\u0325",  # voiceless
    "_": "",  # a tie
    "-": "",  # no tie
}
# Microsoft's Universal Phone Set, as far as English needs it.
_UPS = """
    I i IH ɪ EI eɪ E e EH ɛ AE æ A a AA ɑ Q ɒ AH ʌ AO ɔ O oʊ U u UH ʊ AX ə ER ɜ ERR ɝ AXR ɚ AI aɪ
    AU aʊ OI ɔɪ P p B b T t D d K k G ɡ M m N n NG ŋ F f V v TH θ DH ð S s Z z SH ʃ ZH ʒ H h L l
    R ɹ RA ɹ DX ɾ J j W w CH tʃ JH dʒ S1 ˈ S2 ˌ . . lng ː""".split()
UPS = dict(zip(map(str.upper, _UPS[::2]), _UPS[1::2], strict=True)) | {"+": ""}


def converted(written: str, alphabet: str, is_english: bool) -> tuple[str, bool]:
    """A pronunciation as a front end takes it, and whether it is known to be IPA."""
    if re.fullmatch(r"(?:x-)?sampa", alphabet):
        if is_english:  # Azure writes two of its diphthongs loosely
            written = written.replace("ou", "oU").replace("ei", "eI")
        signs = "|".join(map(re.escape, sorted(X_SAMPA, key=len, reverse=True)))
        return re.sub(signs, lambda sign: X_SAMPA[sign[0]], written), True
    if alphabet.removeprefix("x-microsoft-") == "ups":
        if unknown := [name for name in written.upper().split() if name not in UPS]:
            raise InputError(f"{unknown[0][:20]!r} is not a UPS phone: write them like S1 JH AU")
        return "".join(UPS[name] for name in written.upper().split()), True
    if alphabet not in ("", "ipa") and not re.search("arpabet|cmu|sapi", alphabet):
        raise InputError(
            f"the alphabet must be ipa, x-sampa, arpabet, sapi or ups, not {alphabet!r}"
        )
    return written, alphabet == "ipa"
