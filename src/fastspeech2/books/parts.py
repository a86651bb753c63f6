"""Speaking a text as numbered files, one for each line or chapter."""

import re
from pathlib import Path

from fastspeech2.books import chapters
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.text import Excerpt
from fastspeech2.text.markup.formats import tidy
from fastspeech2.text.tokens import TokenisedText

MIN_DIGITS = 3  # of a part's number


def split(text: str, unit: str, session: Session) -> list[Excerpt]:
    """Return the parts that have words. Raise if any part cannot be read.

    Each part is scanned here, so that none fails after the first is written, and so that the
    number of files is known. Speaking it scans it again: to keep every scan would take memory in
    proportion to the whole book. Phonemes are found, and sentences planned, only once.
    """
    language, options, parts = session.reader.language, session.text_options, []
    for start, end in chapters.split(text, unit, language, options.input_format):
        try:
            source = TokenisedText(text[start:end], language, options)
        except InputError as error:
            line = tidy(text).count("\n", 0, start) + 1
            raise InputError(f"in the {unit} at line {line}: {error}") from error
        if source.tokens:
            parts.append(Excerpt(text[start:end], start))
        else:
            source.report(start)  # what it skipped, since it will not be read again
    if not parts:
        raise InputError(NO_WORDS)
    return parts


def numbered(paths: OutputPaths, count: int) -> list[OutputPaths]:
    """Return the paths of each part: book.wav gives book-001.wav, book-002.wav and so on."""
    digits = max(len(str(count)), MIN_DIGITS)

    def name(path: str | None, number: int) -> str | None:
        return path and str(Path(path).with_stem(f"{Path(path).stem}-{number:0{digits}}"))

    return [OutputPaths(*(name(path, n) for path in paths)) for n in range(1, count + 1)]


def check_no_old_parts(outputs: list[OutputPaths]) -> None:
    """Raise if a longer text left parts, which would pass for the end of this one."""
    for paths in zip(*outputs, strict=True):
        if paths[0] is not None:
            _check_no_others([*map(Path, paths)])


def _check_no_others(parts: list[Path]) -> None:
    stem, _, digits = parts[0].stem.rpartition("-")
    number = rf"\d{{3}}|0\d{{3,}}|\d{{{len(digits)}}}"  # but not the year in talk-2031.wav
    pattern = re.compile(rf"{re.escape(stem)}-(?:{number}){re.escape(parts[0].suffix)}")
    check_writable(parts[0])
    found = {path for path in parts[0].parent.iterdir() if pattern.fullmatch(path.name)}
    if others := sorted(found - set(parts)):
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        raise InputError(
            f"{others[0]}{more} would pass for a part of this text, which has {len(parts)}: "
            "remove the old parts, or choose another name"
        )
