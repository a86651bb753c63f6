"""Reading an SSML document's elements and text into annotations."""

import re
from dataclasses import dataclass, field
from itertools import chain
from typing import NoReturn
from xml.parsers import expat

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.annotations import (
    BARRIER,
    Edit,
    FixedReading,
    Markup,
    Style,
    place,
)
from fastspeech2.text.front_end import FrontEnd, FrontEndOf
from fastspeech2.text.markup.formats import SSML
from fastspeech2.text.markup.ssml import mistakes, prosody, readings, vendors
from fastspeech2.text.markup.ssml.readings import BLEEPS, READINGS, WORDS
from fastspeech2.text.pauses import PARAGRAPH, SENTENCE, Break

MAX_NESTED_ELEMENTS = 64
BOUNDARIES = {"p": PARAGRAPH, "s": SENTENCE}
MARKS = ("mark", "bookmark")
EXTERNAL = ("audio", "lexicon", "include", "backgroundaudio")
NOT_SPEECH = ("meta", "metadata", "desc", "annotation", "annotation-xml")
# MathML: the sign before an element's first child, and the sign between its children.
FORMULAS = {"msup": ("", "^"), "mfrac": ("", " ÷ "), "msqrt": (" √", " ")} | dict.fromkeys(
    ("math", "semantics", "mrow", "mstyle", "msub", "mi", "mn", "mo", "mtext"), ("", " ")
)
UNSTYLED = ("speak", "lang", "break", *BOUNDARIES, *MARKS, *READINGS, *WORDS, *FORMULAS)
CUT_SHORT = (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)


@dataclass
class Element:
    tag: str
    name: str  # in lower case, without a prefix
    attributes: dict[str, str]
    start: int
    style: Style
    runs: int  # of text, before it
    closing: list[Break] = field(default_factory=list)  # the breaks at its end


class Document:
    def __init__(self, text: str, language: FrontEnd, front_end_of: FrontEndOf | None = None):
        self.front_end_of = front_end_of or (lambda _: language)
        self.text, self.language, self.dialect = text, language, prosody.dialect_of(text)
        self.markup = Markup()
        self.open: list[Element] = []
        self.runs: list[Edit] = []  # the characters that are text, and what each piece stands for
        self.between = ""  # what the tags since the last run stand for
        self.warnings: dict[str, None] = {}  # in order, and each once
        # Expat counts bytes, and allows nothing before an XML declaration.
        self.offset, self.byte = len(text) - len(text.lstrip()), 0
        self.data = text[self.offset :].encode(errors="surrogatepass")
        self.is_fragment = not (SSML.match(text) or self.data.startswith(b"<?xml"))
        if self.is_fragment:
            self.data, self.byte = b"<speak>%b</speak>" % self.data, len("<speak>")
        self.expat = expat.ParserCreate("utf-8")  # without namespaces: they often go undeclared

    def parse(self, may_be_cut: bool = False) -> Markup:
        """With `may_be_cut`, the elements that are still open at the end are closed there."""
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._characters
        self.expat.StartDoctypeDeclHandler = self._doctype
        try:
            self._read(may_be_cut)
        except InputError as error:
            raise InputError(f"SSML {place(self.text, self.offset)}: {error}") from error
        self.markup.edits.append(Edit(self.runs[-1].end if self.runs else 0, len(self.text)))
        for warning in self.warnings:
            input_log.warning("SSML: %s", warning)
        return self.markup

    def _read(self, may_be_cut: bool) -> None:
        try:
            self.expat.Parse(self.data, True)
        except expat.ExpatError as error:
            at = self._offset(max(self.expat.ErrorByteIndex, self.byte))
            cause = expat.ErrorString(error.code)
            # What is lost must be no more than the start of one tag.
            if may_be_cut and cause in CUT_SHORT and not re.search(">|<!", self.text[at:]):
                while self.open:
                    self._close(at)
                return
            last = self.open[-1] if len(self.open) > self.is_fragment else None
            unclosed = (last.tag, place(self.text, last.start)) if last else None
            raise InputError(mistakes.explain(cause, self.text[:at], unclosed)) from error

    def _offset(self, byte: int) -> int:
        passed = len(self.data[self.byte : byte].decode(errors="ignore"))
        self.offset, self.byte = min(self.offset + passed, len(self.text)), max(byte, self.byte)
        return self.offset

    def _doctype(self, *_: object) -> NoReturn:
        self._offset(self.expat.CurrentByteIndex)
        raise InputError("remove the DOCTYPE: it can declare entities and name outside files")

    def _start(self, tag: str, given: dict[str, str]) -> None:
        at = self._offset(self.expat.CurrentByteIndex)
        name, attributes = tag.lower().rpartition(":")[2], {k.lower(): v for k, v in given.items()}
        if not self.open and name != "speak":
            raise InputError(f"the root must be <speak>, not <{tag}>")
        if len(self.open) >= MAX_NESTED_ELEMENTS:
            raise InputError(f"at most {MAX_NESTED_ELEMENTS} elements may lie within each other")
        style = self.open[-1].style if self.open else Style()
        element = Element(tag, name, attributes, at, style, len(self.runs))
        if name not in NOT_SPEECH and not self._within(NOT_SPEECH):
            if (language := self._language(attributes)) and self.open:
                element.style = self._for_language(style, language)
            style = self._style(element)
            element.style = style._replace(language=language or style.language)
            self._annotate(element)
        self.open.append(element)
        self.markup.styles.append((at, element.style))

    def _style(self, element: Element) -> Style:
        name, attributes, style = element.name, element.attributes, element.style
        where = f"the <{element.tag}> at offset {element.start}"
        if name == "prosody":
            return prosody.restyle(style, attributes, where, self.dialect)
        if name == "emphasis":
            return style._replace(emphasis=prosody.emphasis(attributes))
        if name == "voice":
            gender = attributes.get("gender", attributes.get("xml:gender", "")).lower()
            anyone = self._language(attributes) and "neutral"  # who speaks that language
            speaker = attributes.get("name", "").strip() or gender or anyone
            return style._replace(speaker=speaker or style.speaker)
        if name == "say-as" and readings.kind_of(attributes) in BLEEPS:
            return style._replace(is_bleeped=True)
        if name in EXTERNAL:
            self._warn(
                f"<{element.tag}> names a file, which is not fetched. Any text in it is spoken"
            )
        elif name == "par":
            self._warn("the parts of <par> are spoken one after another")
        elif restyled := vendors.restyle(name, attributes, style, where):
            return restyled
        elif name not in UNSTYLED:
            self._ignore(f"<{element.tag}>")
        return style

    def _annotate(self, element: Element) -> None:
        """Add the marks, breaks and signs that an element's start stands for."""
        name, attributes, at = element.name, element.attributes, element.start
        for key in attributes:
            if ":" in key and not key.startswith(("xml", "xsi", prosody.MAX_DURATION)):
                self._ignore(f"the attribute {key}")
        if not self.open:
            return
        parent = self.open[-1]
        if name in MARKS:
            self.markup.marks.append(
                (at, mistakes.required(attributes, element.tag, "name", "mark"))
            )
        elif name == "break":
            self._break(at, prosody.pause(attributes, self.dialect))
        elif name in BOUNDARIES:
            self._break(at, BOUNDARIES[name])
            element.closing.append(BOUNDARIES[name])
        elif pause := vendors.pause(name, attributes):
            self._break(at, pause)
        if name in vendors.SETTINGS:
            parent.style = element.style
            parent.closing += filter(None, [vendors.edge_silence(name, attributes, "tailing")])
        if parent.name in FORMULAS and len(self.runs) > parent.runs:
            self.between += FORMULAS[parent.name][1]
        self.between += FORMULAS.get(name, ("",))[0]

    def _break(self, at: int, pause: Break) -> None:
        self.markup.breaks.append((at, pause))
        self.between = BARRIER

    def _end(self, tag: str) -> None:
        self._close(self._offset(self.expat.CurrentByteIndex))

    def _close(self, at: int) -> None:
        element = self.open.pop()
        for pause in element.closing:
            self._break(at, pause)
        if element.name in (*READINGS, *WORDS) and not self._within((*READINGS, *NOT_SPEECH)):
            self.offset = element.start  # for any error
            self._fix_reading(element)
            self.offset = at
        if self.open:
            self.markup.styles.append((at, self.open[-1].style))

    def _characters(self, data: str) -> None:
        start = self._offset(self.expat.CurrentByteIndex)
        is_layout = data.isspace() and self.open[-1].name in FORMULAS
        if is_layout or self._within(NOT_SPEECH):
            return
        is_entity = len(data) == 1 and re.compile(r"&#?\w+;").match(self.text, start)
        run = Edit(start, is_entity.end() if is_entity else start + len(data), data)
        if is_entity or data == "\n":  # XML's layout means nothing
            self.markup.edits.append(run._replace(text=data.replace("\n", " ")))
        last = self.runs[-1] if self.runs else Edit(0, 0)
        if last.end < start:  # tags part words, but not a word from its punctuation
            space = " " * (last.text[-1:].isalnum() and data[0].isalnum())
            self.markup.edits.append(Edit(last.end, start, self.between or space))
        self.runs.append(run)
        self.between = ""

    def _fix_reading(self, element: Element) -> None:
        runs, fixed = self.runs[element.runs :], self.markup.fixed
        if fixed and fixed[-1].start > element.start:
            return  # an element within this <w> has given the reading
        written = " ".join("".join(run.text for run in runs).split())
        visible = [run for run in runs if run.text.strip()]
        if visible:
            first, last = visible[0], visible[-1]
            start = first.start + len(first.text) - len(first.text.lstrip())
            end = last.end - len(last.text) + len(last.text.rstrip())
        else:
            start = end = element.start
        name, attributes = element.name, element.attributes
        language = self.front_end_of(element.style)
        if found := readings.reading(name, attributes, written, language, self._ignore):
            fixed.append(FixedReading(start, end, *found))

    def _language(self, attributes: dict[str, str]) -> str | None:
        """The first language named that this voice speaks, or else another.

        `languages` lists language:accent."""
        given = " ".join(attributes.get(key, "") for key in ("language", "languages", "xml:lang"))
        tags = [one.partition(":")[0] for one in given.split()]
        spoken = next(
            chain(filter(self.language.speaks, tags), filter(self._has_voice, tags)), None
        )
        if tags and not spoken:
            self._ignore(f"xml:lang={tags[0]!r}")
        return spoken and spoken.lower().replace("_", "-")

    def _has_voice(self, tag: str) -> bool:
        return self.front_end_of(Style(language=tag)).speaks(tag)

    def _for_language(self, style: Style, tag: str) -> Style:
        """The speaker of an outer element gives way if they do not speak the language."""
        stays = self.front_end_of(style).speaks(tag)
        return (
            style if stays or style.speaker in ("female", "male") else style._replace(speaker=None)
        )

    def _within(self, names: tuple[str, ...]) -> bool:
        return any(element.name in names for element in self.open)

    def _ignore(self, what: str) -> None:
        self._warn(f"{what} has no effect, and its text is read as usual")

    def _warn(self, warning: str) -> None:
        self.warnings[warning] = None
