"""A look at a book before it is narrated: its chapters' lengths, and the words that are guessed."""

from collections import Counter
from collections.abc import Iterator

from fastspeech2.books.book import Book, Chapter, one_line
from fastspeech2.books.narrator import Narrator
from fastspeech2.score.timing import end_of
from fastspeech2.speech.session import Session
from fastspeech2.text import TextWord
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.symbols import GAPS
from fastspeech2.text.types import Token

PLANNED_SENTENCES = 20  # of each chapter, from whose length that of the others is estimated
MAX_GUESSES = 100


def report(book: Book, chapters: list[Chapter], narrator: Narrator) -> Iterator[str]:
    """Yield the lines of a lexicon file, in whose comments the chapters are listed."""
    yield "# " + ", by ".join(filter(None, map(one_line, [book.title or "Untitled", book.author])))
    yield f"# {'No.':>4}  {'Length':>8}  {'Words':>7}  Title"
    language, guesses = narrator.session().reader.language, Counter[str]()
    total_seconds, total_words = 0.0, 0
    for chapter in chapters:
        sentences = [*narrator.read(chapter)]
        words = [word for sentence in sentences for word in sentence]
        guesses.update(guess for word in words for guess in _guesses(word, language))
        seconds = _seconds(sentences, narrator.session())
        total_seconds, total_words = total_seconds + seconds, total_words + len(words)
        yield _row(str(chapter.number), seconds, len(words), chapter.title)
    yield _row("All", total_seconds, total_words, "")
    if guesses:
        yield "#"
        yield f"# The commonest of the {len(guesses):,} words whose pronunciation is a guess."
        yield "# Correct them, and give this file to --lexicon."
    for word, count in guesses.most_common(MAX_GUESSES):
        symbols = language.symbols(Token(0, 0, word), None, GAPS[0])
        yield f"{word}\t{' '.join(one for one in symbols if one not in GAPS)}\t# {count:,}"


def _guesses(word: TextWord, language: FrontEnd) -> list[str]:
    """An entry for a name serves its possessive too."""
    said = [] if word.is_fixed else word.spoken.split()
    return [one.removesuffix("'s") for one in said if language.is_guess(one)]


def _seconds(sentences: list[list[TextWord]], session: Session) -> float:
    """The first and last sentences are exact, as they have the chapter's silences."""
    rate = session.clock.rate

    def planned(some: list[list[TextWord]]) -> float:
        return end_of([*session.plan(some)], 0, rate) / rate

    def size(some: list[list[TextWord]]) -> float:
        """In symbols, of which about ten take as long as a second of rest."""
        return sum(len(word.symbols) + 10 * word.after.rest for words in some for word in words)

    if len(sentences) <= 2 * PLANNED_SENTENCES:
        return planned(sentences)
    first, *middle, last = sentences
    sample = middle[:: len(middle) // PLANNED_SENTENCES]
    return planned([first, last]) + planned(sample) * size(middle) / size(sample)


def _row(number: str, seconds: float, words: int, title: str) -> str:
    minutes, second = divmod(round(seconds), 60)
    length = f"{minutes // 60}:{minutes % 60:02}:{second:02}"
    return f"# {number:>4}  {length:>8}  {words:>7,}  {title}".rstrip()
