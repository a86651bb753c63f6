"""Speaking a text as numbered files."""

import re
from itertools import chain
from pathlib import Path

from fastspeech2.books import lines
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, identity
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.speech.timestamps import WRITERS
from fastspeech2.text import Excerpt
from fastspeech2.text.markup.formats import tidy
from fastspeech2.text.options import InputFormat
from fastspeech2.text.tokens import TokenisedText

MIN_DIGITS = 3  # of a part's number


def split_lines(text: str, session: Session) -> list[tuple[Excerpt, InputFormat]]:
    """Return the lines that have words, each with its format. Raise if any cannot be read.

    Each line is checked here, so that none fails after the first is written, and so that the
    number of files is known. Speaking it reads it again: to keep every reading would take memory in
    proportion to the whole book. Phonemes are found, and sentences planned, only once.
    """
    language, options, parts = session.reader.language, session.text_options, []
    for start, end, input_format in lines.lines(text, options.input_format):
        try:
            own = options._replace(input_format=input_format)
            source = TokenisedText(text[start:end], language, own)
        except InputError as error:
            line = tidy(text).count("\n", 0, start) + 1
            raise InputError(f"in line {line}: {error}") from error
        if any(source.tokens()):
            parts.append((Excerpt(text[start:end], start), input_format))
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
    """Raise if an earlier run left files that this one would not replace.

    They would pass for the end of this text, or for its timestamps or mels.
    """
    own = [*filter(None, chain(*outputs))]
    for path in own:
        check_writable(path)
    replaced = set(map(identity, own))
    found = {part for path in filter(None, outputs[0]) for part in _parts_like(Path(path))}
    if others := sorted(part for part in found if identity(part) not in replaced):
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        raise InputError(
            f"{others[0]}{more} would pass for a part of this text, which has {len(outputs)}: "
            "remove the old parts, or choose another name"
        )


def _parts_like(first: Path) -> list[Path]:
    """The numbered files of this name that have its extension, or hold timestamps or mels."""
    stem, _, digits = first.stem.rpartition("-")
    number = rf"\d{{3}}|0\d{{3,}}|\d{{{len(digits)}}}"  # but not the year in talk-2031.wav
    extension = "|".join([re.escape(first.suffix[1:]), *WRITERS, "npy"])
    pattern = re.compile(rf"(?i){re.escape(stem)}(-(?:{number})\.(?:{extension}))")
    matches = filter(None, (pattern.fullmatch(path.name) for path in first.parent.iterdir()))
    # Whether a stem in other capitals is the same name depends on the disk.
    return [path for match in matches if (path := first.with_name(stem + match[1])).exists()]
