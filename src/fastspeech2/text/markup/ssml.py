"""SSML as Polly, Google and Azure take it. `prosody.py` reads the values of its attributes."""

import re
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.annotations import BARRIER, Edit, FixedReading, Markup, Style, place
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.markup import prosody
from fastspeech2.text.markup.formats import SSML
from fastspeech2.text.pauses import PARAGRAPH, SENTENCE

MAX_NESTED_ELEMENTS = 64
BOUNDARIES = {"p": PARAGRAPH, "s": SENTENCE}
READINGS = ("say-as", "sub", "phoneme")
EXTERNAL = ("audio", "lexicon", "include", "backgroundaudio")
NOT_SPEECH = ("meta", "metadata", "desc")
PLAIN = ("speak", "lang", "w", "token")


class Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    start: int
    style: Style
    runs: int  # of text, before it


def parse(text: str, language: FrontEnd) -> Markup:
    return _Parser(text, language).parse()


class _Parser:
    def __init__(self, text: str, language: FrontEnd):
        self.text, self.language = text, language
        self.markup = Markup()
        self.open: list[Element] = []
        self.runs: list[Edit] = []  # the characters that are text, and what each piece stands for
        self.has_boundary = False  # whether a boundary has passed since the last run
        self.ignored: set[str] = set()
        # Expat counts bytes, and allows nothing before an XML declaration.
        self.offset, self.byte = len(text) - len(text.lstrip()), 0
        self.data = text[self.offset :].encode(errors="surrogatepass")
        if not (SSML.match(text) or self.data.startswith(b"<?xml")):  # a fragment
            self.data, self.byte = b"<speak>%b</speak>" % self.data, len("<speak>")
        self.expat = expat.ParserCreate("utf-8")  # without namespaces: they often go undeclared

    def parse(self) -> Markup:
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._characters
        self.expat.StartDoctypeDeclHandler = self._doctype
        try:
            self.expat.Parse(self.data, True)
        except expat.ExpatError as error:
            offset = self._offset(max(self.expat.ErrorByteIndex, self.byte))
            cause = expat.ErrorString(error.code).replace("no element found", "it ends too soon")
            hint = "; write & as &amp;" if "&" in self.text[max(offset - 9, 0) : offset] else ""
            raise InputError(f"SSML {place(self.text, offset)}: {cause}{hint}") from error
        except InputError as error:
            raise InputError(f"SSML {place(self.text, self.offset)}: {error}") from error
        self.markup.edits.append(Edit(self.runs[-1].end if self.runs else 0, len(self.text)))
        return self.markup

    def _offset(self, byte: int) -> int:
        passed = len(self.data[self.byte : byte].decode(errors="ignore"))
        self.offset, self.byte = min(self.offset + passed, len(self.text)), max(byte, self.byte)
        return self.offset

    def _doctype(self, *_: object) -> NoReturn:
        self._offset(self.expat.CurrentByteIndex)
        raise InputError("a DOCTYPE is refused: it can declare entities and name outside files")

    def _start(self, tag: str, given: dict[str, str]) -> None:
        at = self._offset(self.expat.CurrentByteIndex)
        name, attributes = tag.lower().rpartition(":")[2], {k.lower(): v for k, v in given.items()}
        if not self.open and name != "speak":
            raise InputError(f"the root must be <speak>, not <{tag}>")
        if len(self.open) >= MAX_NESTED_ELEMENTS:
            raise InputError(f"more than {MAX_NESTED_ELEMENTS} elements lie within each other")
        if name in EXTERNAL:
            raise InputError(f"<{tag}> is refused: it names an outside file")

        style = self.open[-1].style if self.open else Style()
        if name == "prosody":
            style = prosody.restyle(style, attributes, f"the <prosody> at offset {at}")
        elif name == "emphasis":
            style = style._replace(emphasis=prosody.emphasis(attributes))
        elif name == "voice":
            speaker = attributes.get("name", "").strip() or attributes.get("gender", "").lower()
            style = style._replace(speaker=speaker or style.speaker)
        elif name in ("mark", "bookmark"):
            self.markup.marks.append((at, _required(attributes, tag, "name", "mark")))
        elif name == "break" or name in BOUNDARIES:
            self.markup.breaks.append((at, BOUNDARIES.get(name) or prosody.pause(attributes)))
            self.has_boundary = True
        elif name not in (*PLAIN, *READINGS, *NOT_SPEECH) and not self._within(NOT_SPEECH):
            self._ignore(f"<{tag}>")
        for key in attributes:
            if key == "role" or (":" in key and not key.startswith(("xml", "xsi"))):
                self._ignore(f"the attribute {key}")
        style = style._replace(language=self._language(attributes) or style.language)
        self.open.append(Element(name, attributes, at, style, len(self.runs)))
        self.markup.styles.append((at, style))

    def _end(self, tag: str) -> None:
        at = self._offset(self.expat.CurrentByteIndex)
        element = self.open.pop()
        if element.name in BOUNDARIES:
            self.markup.breaks.append((at, BOUNDARIES[element.name]))
            self.has_boundary = True
        elif element.name in READINGS and not self._within((*READINGS, *NOT_SPEECH)):
            self.offset = element.start  # for any error
            self._fix_reading(element, tag)
            self.offset = at
        if self.open:
            self.markup.styles.append((at, self.open[-1].style))

    def _characters(self, data: str) -> None:
        start = self._offset(self.expat.CurrentByteIndex)
        if self._within(NOT_SPEECH):
            return
        is_entity = len(data) == 1 and re.compile(r"&#?\w+;").match(self.text, start)
        run = Edit(start, is_entity.end() if is_entity else start + len(data), data)
        if is_entity or data == "\n":  # XML's layout means nothing
            self.markup.edits.append(run._replace(text=data.replace("\n", " ")))
        last = self.runs[-1] if self.runs else Edit(0, 0)
        if last.end < start:  # tags part words, but not a word from its punctuation
            space = " " * (last.text[-1:].isalnum() and data[0].isalnum())
            self.markup.edits.append(Edit(last.end, start, BARRIER if self.has_boundary else space))
        self.runs.append(run)
        self.has_boundary = False

    def _fix_reading(self, element: Element, tag: str) -> None:
        runs, attributes = self.runs[element.runs :], element.attributes
        written = " ".join("".join(run.text for run in runs).split())
        visible = [run for run in runs if run.text.strip()]
        if visible:
            first, last = visible[0], visible[-1]
            start = first.start + len(first.text) - len(first.text.lstrip())
            end = last.end - len(last.text) + len(last.text.rstrip())
        else:
            start = end = element.start
        if element.name == "phoneme":
            alphabet = attributes.get("alphabet", "").lower()
            if alphabet not in ("", "ipa", "sapi") and not re.search("arpabet|cmu", alphabet):
                raise InputError(f"the alphabet must be ipa or arpabet, not {alphabet!r}")
            given = _required(attributes, tag, "ph")
            sounds = self.language.phonemes(given, written, alphabet == "ipa")
            self.markup.fixed.append(FixedReading(start, end, phonemes=sounds))
        elif element.name == "sub":
            spoken = _required(attributes, tag, "alias")
            if None not in map(self.language.plain, spoken):  # or else it is an unreadable word
                spoken = self.language.alias(spoken)
            self.markup.fixed.append(FixedReading(start, end, spoken))
        else:
            kind = _required(attributes, tag, "interpret-as", "type").lower()
            if None in map(self.language.plain, written):
                return  # it is refused or skipped as any text is
            if (said := self.language.say_as(kind, written, attributes.get("format"))) is None:
                self._ignore(f"interpret-as={kind!r}")
            else:
                self.markup.fixed.append(FixedReading(start, end, said))

    def _language(self, attributes: dict[str, str]) -> str | None:
        """The first language named that the voice speaks. `languages` lists language:accent."""
        given = " ".join(attributes.get(key, "") for key in ("language", "languages", "xml:lang"))
        tags = [one.partition(":")[0] for one in given.split()]
        spoken = next(filter(self.language.speaks, tags), None)
        if tags and not spoken:
            self._ignore(f"xml:lang={tags[0]!r}")
        return spoken and spoken.lower().replace("_", "-")

    def _within(self, names: tuple[str, ...]) -> bool:
        return any(element.name in names for element in self.open)

    def _ignore(self, what: str) -> None:
        if what not in self.ignored:
            input_log.warning("SSML: %s has no effect, and its text is read as usual", what)
            self.ignored.add(what)


def _required(attributes: dict[str, str], tag: str, *names: str) -> str:
    for name in names:
        if name in attributes:
            return attributes[name]
    raise InputError(f"<{tag}> needs the attribute {names[0]}")
