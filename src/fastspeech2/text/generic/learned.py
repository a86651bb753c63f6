"""What the languages share whose symbols come from a corpus, which may have lacked some."""

from abc import abstractmethod
from collections.abc import Collection

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.generic import scripts
from fastspeech2.text.generic.scripts import LETTER, TRAILING, UNKNOWN, UNSPACED
from fastspeech2.text.symbols import GAPS, SPACE
from fastspeech2.text.types import Sounds, Token

LONGEST = 40  # letters in a word: a script without spaces is cut there


class Learned(FrontEnd):
    piece = rf"{UNSPACED}{TRAILING}*|(?:(?!{UNSPACED}){LETTER}|\d)+|\S"

    def __init__(self, name: str, symbols: Collection[str] | None, fallback: FrontEnd):
        self.name, self.keywords = name, fallback.keywords
        self.known = None if symbols is None else sorted(set(symbols) - set(GAPS))
        self._stand_ins: dict[str, Sounds] = {symbol: (symbol,) for symbol in self.known or ()}

    @abstractmethod
    def sounds(self, word: str) -> Sounds:
        """Of a word on its own. Raises InputError with the reason, if it has none."""

    @abstractmethod
    def nearest(self, symbol: str, known: list[str]) -> Sounds:
        """For one that the voice lacks. Raises InputError if none is near."""

    def fit(self, sounds: Sounds) -> Sounds:
        """In the voice's own symbols."""
        if self.known is not None:
            for symbol in sounds:
                if symbol not in self._stand_ins:
                    self._stand_ins[symbol] = self.nearest(symbol, self.known)
            sounds = tuple(one for symbol in sounds for one in self._stand_ins[symbol])
        if not sounds:
            raise InputError("this voice has no sound for it")
        return sounds

    def plain(self, shown: str) -> str:
        return "".join(map(scripts.plain, shown))

    def fault(self, token: Token) -> str | None:
        if UNKNOWN in token.spoken and not token.phonemes:
            return "it has something that is no letter of any script"
        try:
            self.symbols(token, None, SPACE)
        except InputError as error:
            return str(error)
        return None

    def symbols(self, token: Token, following: Token | None, gap: str) -> Sounds:
        runs = [token.phonemes] if token.phonemes else map(self.sounds, token.spoken.split())
        symbols = [symbol for run in runs for symbol in (*self.fit(run), SPACE)]
        return (*symbols[:-1], gap)

    def entry(self, written: str, word: str) -> tuple[str, Sounds]:
        if written.strip()[:1] in ("/", "["):
            return super().entry(written, word)
        if not (spoken := self.alias(written)):
            raise InputError(f"the pronunciation of {word[:40]!r} has nothing to say")
        return spoken, ()
