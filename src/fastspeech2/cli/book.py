"""What `say` does with a book."""

from argparse import Namespace
from collections import deque
from itertools import chain
from pathlib import Path

from fastspeech2.audio.formats import Format
from fastspeech2.audio.mastering import Mastering
from fastspeech2.books import audiobook, parts, plain, survey, workers
from fastspeech2.books.book import Book, Chapter, check_size, select
from fastspeech2.books.narrator import Narrator, Settings
from fastspeech2.cli import input_text, progress, speech_options
from fastspeech2.errors import InputError, input_log
from fastspeech2.fileio.atomic import check_writable
from fastspeech2.speech import output
from fastspeech2.speech.options import Options
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.session import NO_WORDS
from fastspeech2.speech.voice import Voice
from fastspeech2.text.front_end import Keywords
from fastspeech2.text.languages import front_end
from fastspeech2.text.markup.formats import DOCUMENTS, format_of
from fastspeech2.text.options import InputFormat

MIN_PARALLEL_CHARACTERS = 20_000  # a shorter book is spoken before a process has started


def narrate(
    args: Namespace, text: str | None, voice: Voice, format: Format, rate: int | None
) -> None:
    """text: None for an EPUB or a file of HTML, which are read here."""
    if args.like or args.duration is not None:
        raise InputError("a book does not go with --like or --duration")
    if args.lexicon is not None and Path(args.lexicon).is_fifo():
        raise InputError("a book's lexicon must be a file, not a pipe")
    cast = speech_options.cast_of(args, voice)
    given = speech_options.options(args, voice.language, cast)
    language = front_end(voice.language)
    book = _read(args, text, given.get("input_format", "auto"), language.keywords)
    everything = book.chapters()
    if not everything:
        raise InputError(NO_WORDS)
    if args.split and not book.starts:
        examples = " or ".join(
            f'"{one}"' for one in (language.keywords.chapter_example, "# A") if one
        )
        raise InputError(f"found no chapters: begin each with a heading, such as {examples}")
    chapters = everything if args.chapters is None else select(everything, args.chapters)
    given["lexicon"], given["unreadable"] = args.lexicon, args.unreadable or "describe"
    given["input_format"] = book.input_format
    is_level_given = args.loudness is not None or args.energy is not None
    mastering = Mastering(args.loudness if is_level_given else audiobook.DEFAULT_LUFS, args.bitrate)
    settings = Settings(
        args.voice,
        Options(**given),
        cast,
        args.encoding,
        args.vocoder,
        args.device,
        rate,
        format,
        mastering,
    )
    if book.language not in ("", "und") and not language.speaks(book.language):
        input_log.warning(
            "the book's language is %r, and the voice's %s", book.language[:20], language.tag
        )
    if book.omitted:
        input_log.warning("left out: %s", ", ".join(book.omitted))
    if args.dry_run:
        for line in survey.report(book, chapters, Narrator(settings)):
            print(line, flush=True)
    else:
        _write(args, book, chapters, len(everything), settings)


def _read(args: Namespace, text: str | None, input_format: InputFormat, keywords: Keywords) -> Book:
    path = Path(args.input or "")
    if text is None and input_text.is_epub(args):
        from fastspeech2.books import epub  # needs the extra

        book = epub.read(path)
    elif text is None or input_text.is_html(text, args):
        from fastspeech2.books import html_book

        book = html_book.read(
            text or html_book.read_source(path, args.encoding), args.input or "the page"
        )
    elif format_of(text, input_format) in DOCUMENTS:
        raise InputError("SSML and subtitles have no chapters")
    else:
        check_size(len(text))
        book = plain.read(text, input_format, keywords)
    book.title = book.title.strip() or path.stem.strip("-")
    return book


def _write(
    args: Namespace, book: Book, chapters: list[Chapter], count: int, settings: Settings
) -> None:
    paths = OutputPaths(args.output, args.timestamps, args.mel)
    outputs = parts.numbered(paths, count) if args.split else [paths]
    speech_options.check_apart(args, [*chain(*outputs)])
    size = sum(len(chapter.text) for chapter in chapters)
    is_parallel = size >= MIN_PARALLEL_CHARACTERS and args.device == "cpu"
    cores = args.threads or (workers.available_cores() if is_parallel else 1)
    narrator = Narrator(settings)
    if args.unreadable == "error":  # before any of it is spoken
        deque(chain.from_iterable(map(narrator.read, chapters)), 0)
    if not args.split and (args.output is None or args.mel or output.is_pipe(args.output)):
        sound = args.output is not None or args.mel is None
        chunks = audiobook.speak(chapters, narrator, args.mel is not None, sound)
        output.write(chunks, paths, args.format, settings.mastering)
        return
    del narrator
    if args.split:
        parts.check_no_old_parts(outputs)
    else:
        check_writable(args.output)
    with progress.bar(size) as reached:
        if args.split:
            audiobook.write_split(book, chapters, settings, paths, outputs, cores, reached)
        else:
            audiobook.write_joined(book, chapters, settings, paths, cores, reached)
