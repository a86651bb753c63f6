"""A text to tokens: its markup is taken out, the lexicon applied, and the rest normalised."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from fastspeech2.errors import InputError, input_log
from fastspeech2.text import markup, unreadable
from fastspeech2.text.annotations import FixedReading, Style, place
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.languages import front_end
from fastspeech2.text.markup import formats
from fastspeech2.text.options import DEFAULTS, TextOptions
from fastspeech2.text.types import Token
from fastspeech2.text.user_lexicon import Lexicon

MAX_TEXT_CHARACTERS = 5_000_000
MAX_TOKEN_WORDS = 30  # a longer reading is divided


class Omission(NamedTuple):
    """A span of the source that cannot be read, and is skipped or described."""

    start: int
    end: int
    reason: str
    said: str = ""  # the description that is said in its place


class TokenisedText:
    """A text, parsed and checked. The constructor raises for bad markup and unreadable words.

    Offsets into `text` are source offsets. `plain` is the text without markup, in the characters
    that the language scans, and tokens count from that. The text before `start` is only context.
    """

    def __init__(
        self,
        text: str,
        language: FrontEnd,
        options: TextOptions = DEFAULTS,
        start: int = 0,
        parse: markup.Parser | None = None,
        labels: Container[str] = (),
    ):
        check_length(len(text))
        self.text, self.language, tidy = text, language, formats.tidy(text)
        self._language_of = options.language_of
        self._is_described = options.unreadable == "describe"
        format = options.input_format if start else formats.format_of(text, options.input_format)
        self.markup = (
            parse(tidy, language)
            if parse
            else markup.parse(tidy, language, format, labels, self._front_end_of)
        )
        self._mistakes = sorted(one for one in self.markup.mistakes if one[0] >= start)
        if self._mistakes and options.unreadable == "error":
            raise InputError(self._mistakes[0][1])
        self._shown = list(tidy)  # for each character of the source, what a reader would see
        self._ends = {}  # the end of each edit, by its start
        for first, end, meaning in sorted(self.markup.edits, key=lambda e: e.end - e.start):
            if first < end:
                self._shown[first:end] = [meaning, *repeat("", end - first - 1)]
                self._ends[first] = end
        if options.language_of and len(self.markup.styles) > 1:
            self._set_foreign_words_aside()
        fixed = [one for one in self._fixed(options.lexicon, start) if one.end > start]

        parts = [*map(language.plain, self._shown)]
        for one in fixed:  # rules still see these, so that "Dr." before one stays a title
            inside = parts[one.start : one.end]
            parts[one.start : one.end] = ["X" if part is None else part for part in inside]
        self.omissions: list[Omission] = []
        if None in parts[start:]:
            if options.unreadable == "error":
                at: int | None = parts.index(None, start)
                if parse is not markup.parse_transcript:  # whose recording has no description
                    at = unreadable.first_outside_glosses(tidy, parts, start)
                if at is not None:
                    where = place(tidy, at) if start == 0 else ""
                    raise unreadable.character_error(
                        self._shown[at][0], where, language.unreadable_reason
                    )
            fixed = sorted(
                [*fixed, *self._omit_letters(parts, start, options.unreadable != "skip")]
            )
        readable = [" " if part is None else part for part in parts]
        self.plain = "".join(readable)
        self._origins: Sequence[int] = range(len(text) + 1)
        if len(self.plain) != len(text) or "" in readable:  # some characters have moved
            origins = map(repeat, range(len(text)), map(len, readable))
            self._origins = array("i", chain(chain.from_iterable(origins), [len(text)]))
        self._position = self._plain_offset(start)
        self._is_scanned = bool(fixed) or not language.is_all_sayable(self.plain)
        self._sayable: list[Token] = []
        tokens = self._scan(fixed) if self._is_scanned else iter(())
        for token in self._divided(tokens) if self._is_described else tokens:
            if not (reason := language.why_unsayable(token)):
                self._sayable.append(token)
                continue
            first, end = self.span(token)
            if options.unreadable == "error":
                where = place(tidy, first) if start == 0 else ""
                raise unreadable.word_error(self.shown(first, end) or token.spoken, where, reason)
            if not self._omit_word(token, reason):
                readable[first:end] = [" " * len(part) for part in readable[first:end]]
        if self.omissions:  # or the point of a skipped 3.5 would end a sentence
            self.plain = "".join(readable)

    def tokens(self) -> Iterator[Token]:
        """Most texts are scanned only as far as is asked, so that a long one starts at once."""
        return iter(self._sayable) if self._is_scanned else self._scan([])

    def span(self, token: Token) -> tuple[int, int]:
        """A token's span in the source. An accent stays with its letter, and an entity whole."""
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
        """A span of the source as a reader would see it, without markup."""
        return "".join(self._shown[start:end]).replace("\ufffc", "")

    def report(self, offset: int, before: int = MAX_TEXT_CHARACTERS) -> None:
        """Warn of mistakes and omissions before a place. `offset` is this text's in a stream."""
        for at, cause in self._mistakes:
            if at < before:
                input_log.warning("read markup aloud at offset %d: %s", offset + at, cause)
        for first, end, reason, said in sorted(self.omissions):
            if first < before:
                unreadable.report(self.shown(first, end).strip(), offset + first, reason, said)

    def _plain_offset(self, offset: int) -> int:
        return bisect_left(self._origins, offset)

    def _foreign_code(self, style: Style) -> str | None:
        code = self._language_of and self._language_of(style)
        return code if code and not self.language.speaks(code) else None

    def _front_end_of(self, style: Style) -> FrontEnd:
        return front_end(code) if (code := self._foreign_code(style)) else self.language

    def _set_foreign_words_aside(self) -> None:
        is_foreign = self._foreign_code
        if any(is_foreign(style) for _, style in self.markup.styles):
            from fastspeech2.text.foreign_words import with_placeholders  # few texts have any

            self.markup.fixed = with_placeholders(
                self.markup, self._shown, self.language, is_foreign
            )

    def _fixed(self, lexicon: Lexicon | None, start: int) -> list[FixedReading]:
        """The readings that markup and the lexicon give. Markup wins where both apply."""
        if lexicon is None:
            return self.markup.fixed
        lexicon = lexicon.for_language(self.language.name)
        free = [part.strip()[:1] or " " for part in self._shown]
        for one in self.markup.fixed:
            free[one.start : one.end] = "\ufffc" * (one.end - one.start)
        return sorted([*self.markup.fixed, *lexicon.find("".join(free), start)])

    def _omit_letters(
        self, parts: list[str | None], start: int, is_described: bool
    ) -> list[FixedReading]:
        """Takes the unreadable runs out of `parts`, and gives the words that describe them."""
        language = self.language
        for first, end in unreadable.runs(parts, start, is_described, language.symbol_letters):
            said = language.describe(self.shown(first, end)) if is_described else ""
            self.omissions.append(Omission(first, end, language.unreadable_reason, said))
            parts[first:end] = ["X" if said else " ", *repeat("", end - first - 1)]
            self._ends[first] = self._ends.get(end - 1, end)
        return [
            FixedReading(one.start, one.end, one.said.lower()) for one in self.omissions if one.said
        ]

    def _divided(self, tokens: Iterator[Token]) -> Iterator[Token]:
        """Divide tokens such as "Hallo你好", so that only the part that cannot be said is lost."""
        why_unsayable = self.language.why_unsayable
        for token in tokens:
            if self.plain[token.start : token.end] != token.spoken or not why_unsayable(token):
                yield token
                continue
            pieces = re.compile(self.language.word_pattern).finditer(
                self.plain, token.start, token.end
            )
            for _, alike in groupby(pieces, lambda piece: not why_unsayable(Token(0, 0, piece[0]))):
                spans = [piece.span() for piece in alike]
                start, end = spans[0][0], spans[-1][1]
                yield Token(start, end, self.plain[start:end])

    def _omit_word(self, token: Token, reason: str) -> bool:
        """Omit a token, and return whether it is described. Like neighbours share a description."""
        first, end = self.span(token)
        said = self.language.describe(token.spoken) if self._is_described else ""
        if said and self._sayable and self.omissions and self.omissions[-1].said == said:
            last, omission = self._sayable[-1], self.omissions[-1]
            is_next = self.span(last) == (omission.start, omission.end)
            if is_next and unreadable.is_gap(self.plain[last.end : token.start]):
                self._sayable[-1] = last._replace(end=token.end)
                self.omissions[-1] = omission._replace(end=end)
                return True
        self.omissions.append(Omission(first, end, reason, said))
        if said:
            self._sayable.append(token._replace(spoken=said.lower(), phonemes=()))
        return bool(said)

    def _scan(self, fixed: list[FixedReading]) -> Iterator[Token]:
        scan, position = self.language.scan, self._position
        for one in fixed:
            start, end = self._plain_offset(one.start), self._plain_offset(one.end)
            for (first, last), spoken in scan(self.plain, position):
                if last > start:  # any of it that lies before the fixed word is read alone
                    before = scan(self.plain[first:start])
                    yield from (Token(first + a, first + b, said) for (a, b), said in before)
                    break
                yield Token(first, last, spoken)
            given = Token(start, end, one.spoken, one.phonemes)
            _, end, spoken, phonemes = self.language.with_clitic(given, self.plain)
            if phonemes:
                written = self.shown(*self.span(Token(start, end, "")))
                yield Token(start, end, " ".join(written.split()), phonemes)
            said = spoken.split()
            for i in range(0, len(said), MAX_TOKEN_WORDS):
                if part := " ".join(said[i : i + MAX_TOKEN_WORDS]).strip(", "):
                    yield Token(end if i else start, end, part)
            position = end
        yield from (Token(*span, spoken) for span, spoken in scan(self.plain, position))


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"the text is longer than {MAX_TEXT_CHARACTERS:,} characters: speak it in parts"
        )
