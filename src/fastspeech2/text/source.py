"""A text with its markup taken out, in plain characters, and the tokens that are said in it."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, repeat

from fastspeech2.errors import InputError
from fastspeech2.text import markup, unreadable
from fastspeech2.text.front_end import FrontEnd, Token
from fastspeech2.text.markup.notes import Fixed, place
from fastspeech2.text.stems import add_s
from fastspeech2.text.user_lexicon import Lexicon

LONGEST_TEXT = 5_000_000  # characters
LONGEST_TOKEN = 30  # spoken words


class Source:
    """Whatever is wrong with a text is found when this is made.

    The text before `start` is only context. With `skip`, what cannot be read is left out.
    """

    def __init__(
        self,
        text: str,
        language: FrontEnd,
        lexicon: Lexicon | None = None,
        skip: bool = False,
        start: int = 0,
        parse: markup.Parser = markup.parse,
    ):
        check_length(text)
        self.text, self.language, tidy = text, language, markup.tidy(text)
        self.markup = (parse if start == 0 else markup.markdown.parse)(tidy, language)
        self._shown = list(tidy)  # for each character of the source, what a reader would see
        self._ends = {}  # of the edits, by their starts
        for first, end, meaning in sorted(self.markup.edits, key=lambda e: e.end - e.start):
            if first < end:
                self._shown[first:end] = [meaning, *repeat("", end - first - 1)]
                self._ends[first] = end
        fixed = [one for one in self._fixed(lexicon, start) if one.end > start]

        parts = [*map(language.plain, self._shown)]
        for one in fixed:  # rules still see these, so that "Dr." before one stays a title
            inside = parts[one.start : one.end]
            parts[one.start : one.end] = ["X" if part is None else part for part in inside]
        self.omissions = self._omissions(parts, start)
        if self.omissions and not skip:
            at = self.omissions[0][0]
            raise unreadable.refusal(self._shown[at][0], place(tidy, at) if start == 0 else "")
        readable = [" " if part is None else part for part in parts]
        self.plain = "".join(readable)
        origins = map(repeat, range(len(text)), map(len, readable))
        self._origins = array("i", chain(chain.from_iterable(origins), [len(text)]))
        self.tokens: list[Token] = []
        for token in self._tokens(fixed, self._find(start)):
            if not (fault := language.fault(token)):
                self.tokens.append(token)
                continue
            first, end = self.span(token)
            if not skip:
                where = place(tidy, first) if start == 0 else ""
                raise unreadable.word_refusal(self.shown(first, end) or token.spoken, where, fault)
            self.omissions.append((first, end, fault))
            readable[first:end] = [" " * len(part) for part in readable[first:end]]
        if self.omissions:  # or the point of a skipped 3.5 would end a sentence
            self.plain = "".join(readable)

    def span(self, token: Token) -> tuple[int, int]:
        """In the source. An accent stays with its letter, and an entity stays whole."""
        start = self._origins[token.start]
        if token.start == token.end:
            return start, start
        last = self._origins[token.end - 1]
        end = self._ends.get(last, last + 1)
        plain = self.language.plain
        while end < self._origins[token.end] and self._shown[end] and not plain(self._shown[end]):
            end += 1
        return start, end

    def shown(self, start: int, end: int) -> str:
        return "".join(self._shown[start:end]).replace("\ufffc", "")

    def report(self, offset: int, start: int = 0) -> None:
        """Logs the omissions from `start` on. offset: of this text in a longer one."""
        for first, end, fault in self.omissions:
            if end > start:
                first = max(first, start)
                unreadable.report(self.shown(first, end).strip(), offset + first, fault)

    def _find(self, offset: int) -> int:
        return bisect_left(self._origins, offset)

    def _fixed(self, lexicon: Lexicon | None, start: int) -> list[Fixed]:
        """What the markup gives comes before what the lexicon does."""
        if lexicon is None:
            return self.markup.fixed
        lexicon.check_language(self.language.name)
        free = [part.strip()[:1] or " " for part in self._shown]
        for one in self.markup.fixed:
            free[one.start : one.end] = "\ufffc" * (one.end - one.start)
        return sorted([*self.markup.fixed, *lexicon.find("".join(free), start)])

    def _omissions(self, parts: list[str | None], start: int) -> list[tuple[int, int, str]]:
        if None not in parts:
            return []
        kinds = "".join("x" if part is None else " " if part in " " else "." for part in parts)
        runs = re.compile(r"x(?: *+x)*").finditer(kinds, start)
        return [(*run.span(), unreadable.NOT_ENGLISH) for run in runs]

    def _tokens(self, fixed: list[Fixed], position: int) -> Iterator[Token]:
        scan = self.language.scan
        for one in fixed:
            start, end = self._find(one.start), self._find(one.end)
            for (first, last), spoken in scan(self.plain, position):
                if last > start:  # any of it that lies before the fixed word is read alone
                    before = scan(self.plain[first:start])
                    yield from (Token(first + a, first + b, said) for (a, b), said in before)
                    break
                yield Token(first, last, spoken)
            spoken, phonemes = one.spoken, one.phonemes
            inflects = self.language.inflects and (spoken or phonemes)
            if inflects and re.compile(r"'[sS]\b").match(self.plain, end):
                end += 2
                spoken, phonemes = spoken and spoken + "'s", phonemes and add_s(phonemes)
            if phonemes:
                written = self.shown(*self.span(Token(start, end, "")))
                yield Token(start, end, " ".join(written.split()), phonemes)
            said = spoken.split()
            for i in range(0, len(said), LONGEST_TOKEN):
                if part := " ".join(said[i : i + LONGEST_TOKEN]).strip(", "):
                    yield Token(end if i else start, end, part)
            position = end
        yield from (Token(*span, spoken) for span, spoken in scan(self.plain, position))


def check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text is longer than {LONGEST_TEXT:,} characters: speak it in parts")
