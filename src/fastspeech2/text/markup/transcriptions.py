"""Pronunciations that a text shows to its reader, as an encyclopaedia does: Paris (/ˈpærɪs/)."""

import re

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import Edit, FixedReading, Markup
from fastspeech2.text.front_end import FrontEnd

IPA_LETTER = r"[ɐ-ʸˈˌːˑæðθŋçøœβχᵻᵿ]"
SURE_LETTER = r"[ɐ-ʸˈˌːˑᵻᵿ]"  # square brackets may also hold a word or a formula: [Sør], [0, θ]
INSIDE = r"[^/\[\]\n]"
START = r"(?<![\w/])(?<!\]\()"  # [word](/wɝd/) is no text, but markup
TRANSCRIPTION = (
    rf"{START}(?:/(?=(?! ){INSIDE}{{0,99}}?{IPA_LETTER})({INSIDE}{{1,100}}+)(?<! )/"
    rf"|\[(?={INSIDE}{{0,99}}?{SURE_LETTER})({INSIDE}{{1,100}}+)\](?!\())(?!\w)"
    r"(?:\s?ⓘ)?"  # Wikipedia's button to hear it
)
OPENING = rf"{START}[/\[](?={INSIDE}{{0,99}}?{IPA_LETTER}){INSIDE}{{1,100}}+"


def find(text: str, markup: Markup, language: FrontEnd) -> None:
    """Each is said if the language has its sounds, and is otherwise skipped."""
    if text.isascii() or not re.search(IPA_LETTER, text):  # which spares most texts the search
        return
    for found in re.finditer(TRANSCRIPTION, text):
        start, end = found.span(1 if found[1] else 2)
        if not found[1] and all(language.plain(letter) is not None for letter in found[2]):
            continue  # some languages are spelled with these letters
        try:
            phonemes = language.phonemes(text[start:end], found[0], is_ipa=True)
        except InputError:
            markup.edits.append(Edit(*found.span()))
            markup.skipped.append((found.start(), found[0], "the voice cannot say these sounds"))
        else:
            markup.edits += [Edit(found.start(), start), Edit(end, found.end())]
            markup.fixed.append(FixedReading(start, end, phonemes=phonemes))
