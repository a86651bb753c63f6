"""The words of English prose that tell who speaks, such as "said Anna"."""

import re
from itertools import pairwise
from typing import NamedTuple

from fastspeech2.books.cast import NARRATOR, TITLES, Cast

VERBS = """added admitted agreed announced answered asked assented barked began begged bellowed
    breathed called chuckled commanded complained concluded continued cried croaked
    declared demanded echoed ejaculated enquired exclaimed explained faltered gasped
    groaned growled grumbled hissed inquired insisted interposed interrupted laughed
    moaned mumbled murmured mused muttered objected observed offered ordered panted
    persisted pleaded promised protested pursued quoth read rejoined remarked repeated
    replied responded resumed retorted returned roared said sang screamed shouted
    shrieked sighed snapped snarled sneered sobbed spoke stammered suggested thought
    told urged ventured wailed warned whispered wondered wrote yelled adds answers asks
    calls cries mutters replies says shouts sighs tells whispers""".split()
VERB = rf"(?:{'|'.join(VERBS)}|went on|put in|broke in|goes on)\b(?: out)?"
ADVERB = r"(?:(?:\w+ly|then|now|had|again|at last) )?"
TITLE = rf"(?i:{'|'.join(sorted(TITLES))})"
CAPITALISED = (
    r"(?:[A-Z]\. |(?:Mrs?|Ms|Dr|St)\. |(?!I\b)[^\W\da-z_](?:[\w\u0300-\u036f-]|['’](?!s\b))*+ ?)"
)
NAME = rf"(?:[Tt]he )?(?:(?:poor|old|young|little|good) )?(?:{CAPITALISED}){{1,4}}(?<! )"
PRONOUN = r"(?i:he|she|they)\b"
# Someone who has no name, as in "said his wife".
SOMEONE = r"(?i:the|a|an|his|her|their|my|our|another|one)\b(?: [a-z-]+){1,2}?"
NOT_OWNER = r"(?!\w|['’]s (?!voice))"
MAX_TAG_CHARACTERS = 400  # of narration, to each side of a quotation
LEADS_ON = re.compile(rf"(?:[,:—-]|\b{VERB})\Z")
SENTENCE_GAP = re.compile(r"(?<=[.?!])(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!Mrs\.)(?<! [A-Z]\.) ")


class Tag(NamedTuple):
    character: str | None  # None if the text names nobody of the cast
    is_explicit: bool = True  # unlike "she said", or no tag at all


class Tags:
    def __init__(self, cast: Cast):
        self._cast = cast
        # A name such as "his wife" or "the captain" has no capital to show it.
        listed = sorted(map(re.escape, cast.speakers), key=len, reverse=True)
        known = rf"(?i:(?:the )?(?:{'|'.join([*listed, 'I'])}))\b(?! [A-Z]|\.(?<=[rs]\.) [A-Z])"
        named = rf"(?:{PRONOUN}|{known}|{NAME}){NOT_OWNER}"
        who = rf"(?P<who>{named}|{SOMEONE}\b)"
        start = r"[\s,—–()-]*+"
        self._after = [
            re.compile(rf"{start}{ADVERB}(?:{VERB}|came) {ADVERB}{who}"),
            re.compile(rf"{start}{who}(?:, [^,.]{{1,60}},)? {ADVERB}{VERB}"),
        ]
        # After a comma, whatever follows is a tag: "No," Anna frowned.
        self._after_comma = [
            re.compile(rf"{start}{ADVERB}[a-z]+ed (?P<who>{named})"),
            re.compile(rf"{start}(?P<who>{named}) {ADVERB}[a-z]+"),
        ]
        opener = r"(?:(?:But|And|Then|So|Now|At last|At length|Here|Presently|\w+ly),? )?"
        self._subject = re.compile(rf"{opener}(?P<who>{named})(?=,? [a-z])")
        self._speaking = re.compile(rf"(?<!\w)(?:(?P<who>{named}) {ADVERB}{VERB})[^.,;]*?[,:—-]*\Z")

    def of(self, quoted: list[str], narration: list[str], previous: list[str]) -> list[Tag]:
        """Who says each quotation of a paragraph.

        narration: what lies before, between and after them. previous: that of the last paragraph.
        """
        opening = narration[0] or previous[-1] * bool(LEADS_ON.search(previous[-1][-20:]))
        around = pairwise([opening, *narration[1:]])
        own = [
            self._following(after, said) or self._leading(before, is_first=i == 0)
            for i, (said, (before, after)) in enumerate(zip(quoted, around, strict=True))
        ]
        if any(own) and len(previous) == 1:  # a pronoun may stand for someone of the last paragraph
            opening = opening or previous[0]
        current = next((tag for tag in own if tag and tag.is_explicit), None) or self._actor(
            opening
        )
        tags = []
        for tag in own:
            current = tag if tag and tag.is_explicit else current
            tags.append(current)
        return tags

    def _following(self, after: str, quotation: str) -> Tag | None:
        ending = quotation.rstrip("”\"»“'’_* \n")[-1:]
        after = after[:MAX_TAG_CHARACTERS]
        # "Who?" Ben said, "Me."
        is_for_next = ending != "," and after[:1].isupper() and re.fullmatch(r"[^.]*[,:]", after)
        if ending == "." or is_for_next:
            return None
        patterns = self._after + self._after_comma * (ending == ",")
        return next(filter(None, (self._tag(pattern.match(after)) for pattern in patterns)), None)

    def _leading(self, before: str, is_first: bool) -> Tag | None:
        """Between two quotations, a sentence whose subject is of the cast also counts."""
        *earlier, last = SENTENCE_GAP.split(before[-MAX_TAG_CHARACTERS:])
        if not (is_first or earlier or last[:1].isupper()):
            return None  # it is the tag of the quotation before
        if LEADS_ON.search(last):
            return self._tag(self._speaking.search(last) or self._subject.match(last))
        tag = None if is_first or earlier else self._tag(self._subject.match(last))
        return tag if tag and tag.character else None

    def _actor(self, narration: str) -> Tag:
        """The subject of the last sentence, or of an earlier one if that is a pronoun."""
        for sentence in reversed(SENTENCE_GAP.split(narration[-MAX_TAG_CHARACTERS:])):
            if (tag := self._tag(self._subject.match(sentence))) is None or tag.is_explicit:
                return Tag(tag and tag.character, is_explicit=False)
        return Tag(None, is_explicit=False)

    def _tag(self, match: re.Match[str] | None) -> Tag | None:
        if match is None:
            return None
        if character := self._cast.find(who := match["who"]):
            return Tag(character)
        return Tag(NARRATOR if who == "I" else None, not re.fullmatch(PRONOUN, who))
