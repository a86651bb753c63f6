"""What the generic front ends share. Their voices know only the symbols that their corpus had."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from itertools import islice

from fastspeech2.errors import InputError
from fastspeech2.text.english.keywords import KEYWORDS
from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.script_names import name_scripts
from fastspeech2.text.front_end import NOTHING, FrontEnd
from fastspeech2.text.generic import scripts
from fastspeech2.text.generic.scripts import LETTER, TRAILING, UNKNOWN, UNSPACED
from fastspeech2.text.symbols import GAPS, SPACE
from fastspeech2.text.types import Entry, Phonemes, Token

MAX_WORD_LETTERS = 40  # a script without spaces is cut there
INNER_PAUSE = " , "  # among a token's spoken words, as between the groups of a telephone number


def words_of(spoken: str) -> list[str]:
    return spoken.replace(INNER_PAUSE, " ").split()


class GenericFrontEnd(FrontEnd):
    """Its keywords, known words and names of scripts are English's, for want of its own.

    So a heading such as "Chapter 3" works in a text of any language.
    """

    keywords = KEYWORDS._replace(
        ticked="",  # the voice may be unable to say an English word
        struck_out="",
        open_question=None,  # English words do not show which questions rise
        yes_no_question=NOTHING,
    )
    word_pattern = rf"{UNSPACED}{TRAILING}*|(?:(?!{UNSPACED}){LETTER}|\d)+|\S"

    def __init__(self, name: str, symbols: Collection[str] | None = None):
        super().__init__(name, symbols)
        self.known = None if symbols is None else sorted(set(symbols) - set(GAPS))
        self._substitutes: dict[str, Phonemes] = {symbol: (symbol,) for symbol in self.known or ()}

    @abstractmethod
    def sounds(self, word: str) -> Phonemes:
        """The symbols of a word on its own. Raises InputError with the reason if it has none."""

    @abstractmethod
    def nearest(self, symbol: str, known: list[str]) -> Phonemes:
        """The substitute for a symbol that the voice lacks. Raises InputError if none is near."""

    def fit(self, sounds: Phonemes) -> Phonemes:
        """Replace each symbol that the voice lacks with its substitute."""
        if self.known is not None:
            for symbol in sounds:
                if symbol not in self._substitutes:
                    self._substitutes[symbol] = self.nearest(symbol, self.known)
            sounds = tuple(one for symbol in sounds for one in self._substitutes[symbol])
        if not sounds:
            raise InputError("this voice has no sound for it")
        return sounds

    def plain(self, shown: str) -> str | None:
        return "".join(map(scripts.plain, shown))

    def why_unsayable(self, token: Token) -> str | None:
        if UNKNOWN in token.spoken and not token.phonemes:
            return "it has something that is no letter of any script"
        try:
            self.symbols(token, None, SPACE)
        except InputError as error:
            return str(error)
        return None

    def symbols(self, token: Token, following: Token | None, gap: str) -> Phonemes:
        if token.phonemes:
            return (*self.fit(token.phonemes), gap)
        runs = map(self.sounds, words_of(token.spoken))
        return self.with_gaps(runs, gap, token.spoken)

    def with_gaps(self, runs: Iterable[Phonemes], gap: str, spoken: str) -> Phonemes:
        """The symbols of each spoken word as this voice says them, with `gap` after the last."""
        symbols, remaining = list[str](), iter(runs)
        for group in spoken.split(INNER_PAUSE):
            for run in islice(remaining, len(group.split())):
                symbols += (*self.fit(run), SPACE)
            symbols[-1:] = [","]
        return (*symbols[:-1], gap)

    def entry(self, written: str, word: str) -> Entry:
        if written.strip()[:1] in ("/", "["):
            return super().entry(written, word)
        if not (spoken := self.alias(written)):
            raise InputError(f"the pronunciation of {word[:40]!r} has nothing to say")
        return spoken, ()

    def knows(self, word: str) -> bool:
        return bool(look_up(word))

    def name_scripts(self, text: str) -> str:
        return name_scripts(text)
