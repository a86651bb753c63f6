"""Reading EPUB 2 and 3: the text in the order of the spine, divided by the table of contents."""

import html
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from fastspeech2.books import cover, css, elements, html_book, pages
from fastspeech2.books.archive import Archive
from fastspeech2.books.book import Book, Start
from fastspeech2.books.pages import Pages
from fastspeech2.errors import InputError
from fastspeech2.fileio.text import OR_NAME_IT

CONTAINER, ENCRYPTION, RIGHTS = (f"META-INF/{n}.xml" for n in ("container", "encryption", "rights"))
MAX_FALLBACKS = 5
PAGE_TYPES = ("html", "svg", "oeb1", "dtbook")  # parts of media types


class Entry(NamedTuple):
    """Of the table of contents."""

    target: tuple[str, str]  # a page and an id
    title: str
    has_children: bool


class Package:
    """The file that describes the book."""

    def __init__(self, archive: Archive):
        self._archive = archive
        # A folder that was zipped whole has its name before each of its files.
        container = next((n for n in archive.names() if n.endswith(CONTAINER)), CONTAINER)
        named = archive.xml(container).find(".//{*}rootfile[@full-path]")
        if named is None:
            raise archive.damaged("it names no package file")
        self.name, _ = archive.resolve(container.removesuffix(CONTAINER), named.get("full-path"))
        self.root = archive.xml(self.name)
        self.items = {item.get("id"): item for item in self.root.iter("{*}item")}

    def path(self, element: Any) -> str:
        return self._archive.resolve(self.name, element.get("href", ""))[0]

    def having(self, attribute: str, word: str) -> list[str]:
        """The files whose item has the word in that attribute."""
        found = (item for item in self.items.values() if word in item.get(attribute, "").split())
        return [name for name in map(self.path, found) if name in self._archive]

    def guide(self, kind: str) -> list[str]:
        """The whole pages that EPUB 2's guide gives for a kind."""
        found = (one for one in self.root.iter("{*}reference") if one.get("type") == kind)
        return [self.path(one) for one in found if "#" not in one.get("href", "")]

    def spine(self) -> dict[str, bool]:
        """Each page in order, and whether it is in the main flow of the reading."""
        found: dict[str, bool] = {}
        for reference, item in self._spine_items():
            if _is_page(item):
                found.setdefault(self.path(item), reference.get("linear") != "no")
        return found if any(found.values()) else dict.fromkeys(found, True)

    def has_only_pages(self) -> bool:
        return all(_is_page(item) for _, item in self._spine_items())

    def _spine_items(self) -> Iterator[tuple[Any, Any]]:
        """Each reference and its item, or the item's fallback if that is a page."""
        for reference in self.root.iter("{*}itemref"):
            if (item := self.items.get(reference.get("idref"))) is None:
                raise self._archive.damaged(
                    f"its spine names no file in {reference.get('idref')!r}"
                )
            for _ in range(MAX_FALLBACKS):
                if not _is_page(item):
                    item = self.items.get(item.get("fallback", ""), item)
            yield reference, item

    def title(self) -> str:
        return next(map(_text, self.root.iter("{*}title", "{*}Title")), "")

    def authors(self) -> str:
        """Without the illustrators and translators, if any creator is an author."""
        metas = (one for one in self.root.iter("{*}meta") if one.get("property") == "role")
        roles = {one.get("refines", "").lstrip("#"): _text(one) for one in reversed([*metas])}
        creators = [*self.root.iter("{*}creator", "{*}Creator")]

        def is_author(one: Any) -> bool:
            given = one.xpath("@*[local-name()='role']") or [roles.get(one.get("id"), "aut")]
            return bool(given[0] == "aut")

        return ", ".join(map(_text, [*filter(is_author, creators)] or creators))

    def covers(self) -> list[str]:
        """The files that may be the cover or show it, the likeliest first."""
        named = (m.get("content") for m in self.root.iter("{*}meta") if m.get("name") == "cover")
        items = [self.items[key] for key in [*named, "cover", "cover-image"] if key in self.items]
        return [
            *self.having("properties", "cover-image"),
            *map(self.path, items),
            *self.guide("cover"),
        ]


def read(path: Path) -> Book:
    with closing(Archive(path)) as archive:
        archive.check([])
        package = Package(archive)
        spine = package.spine()
        _check_no_drm(archive, spine)
        archive.check([*spine])
        entries = _entries(archive, package)
        gathered, is_any_aside = _gather(archive, spine)
        book = gathered.book()
        book.title, book.author = package.title(), package.authors()
        book.language = _text(package.root.find(".//{*}language"))
        book.cover = cover.find(archive, package.covers())
    book.note_omitted("the pages outside its reading order" * is_any_aside)
    book.note_omitted("the parts that are not HTML" * (not package.has_only_pages()))
    names = [name for name, is_linear in spine.items() if is_linear]
    spans = {name: gathered.span(name, following) for name, following in pairwise([*names, ""])}
    for name in spans.keys() & package.guide("toc"):
        if spans[name].end - spans[name].start < len(book.text) / 2:  # or the book is within it
            book.omit([spans[name]], "the contents")
    html_book.omit_extras(book, gathered.paragraphs)
    _divide(book, entries, gathered.anchors)
    if not book.starts:
        book.starts = [Start(span.start, "") for span in spans.values()]
    book.join_title_page()
    if not book.has_words(0, len(book.text)):
        raise InputError(f"{path} has no text: its pages may be pictures")
    return book


def _gather(archive: Archive, spine: dict[str, bool]) -> tuple[Pages, bool]:
    """The main flow, and whether any other page has text."""

    @cache
    def rules(name: str) -> css.Rules:
        return css.parse(archive.read(name).decode(errors="replace")) if name in archive else {}

    main, aside = Pages(), Pages()
    for name, is_linear in spine.items():

        def linked_rules(address: str, page: str = name) -> css.Rules:
            return rules(archive.resolve(page, address)[0])

        (main if is_linear else aside).add(name, _page(archive, name), linked_rules)
    return main, aside.size > 0


def _page(archive: Archive, name: str) -> Any:
    data = archive.read(name)
    try:
        source = html_book.decode_page(data, repr(name[:80]))
    except InputError as error:
        if RIGHTS in archive:
            raise _locked(archive) from error
        raise archive.damaged(str(error).removesuffix(OR_NAME_IT).rpartition(":")[0]) from error
    return pages.parse(source, f"{name[:80]!r} in {archive.path}")


def _check_no_drm(archive: Archive, spine: dict[str, bool]) -> None:
    """Many books without DRM have encrypted fonts."""
    if ENCRYPTION in archive:
        encrypted = archive.xml(ENCRYPTION).iter("{*}CipherReference")
        if any(archive.resolve("", one.get("URI", ""))[0] in spine for one in encrypted):
            raise _locked(archive)


def _locked(archive: Archive) -> InputError:
    return InputError(f"{archive.path} is locked with DRM: only a copy without it can be read")


def _entries(archive: Archive, package: Package) -> list[Entry]:
    """From EPUB 3's navigation page, or else from EPUB 2's NCX."""
    for name in package.having("properties", "nav"):
        if entries := [*_nav_entries(archive, name)]:
            return entries
    for name in package.having("media-type", "application/x-dtbncx+xml"):
        return [
            Entry(
                archive.resolve(name, content.get("src", "")),
                _text(point.find("{*}navLabel")),
                point.find("{*}navPoint") is not None,
            )
            for point in archive.xml(name).iter("{*}navPoint")
            if (content := point.find("{*}content")) is not None
        ]
    return []


def _nav_entries(archive: Archive, name: str) -> Iterator[Entry]:
    navs = [*_page(archive, name).iter("nav")]
    for nav in [one for one in navs if "toc" in elements.meanings(one)][:1] or navs[:1]:
        for link in nav.xpath(".//a[@href][not(ancestor::li/ancestor::*[@hidden][ancestor::li])]"):
            has_children = next(link.itersiblings("ol", "ul"), None) is not None
            yield Entry(archive.resolve(name, link.get("href")), _text(link), has_children)


def _divide(book: Book, entries: list[Entry], anchors: dict[tuple[str, str], int]) -> None:
    """An entry whose id is missing stands for its page, unless another entry begins there."""
    exact = {anchors[one.target] for one in entries if one.target in anchors}
    leaves = set()
    for target, title, has_children in entries:
        at = anchors.get(target, anchors.get((target[0], "")))
        if at is not None and (target in anchors or at not in exact):
            book.starts.append(Start(at, title))
            exact.add(at)
            leaves.update([] if has_children else [at])
    if len(exact) > 1:
        book.join_bare_headings(kept=leaves)
    else:
        html_book.divide_at_headings(book)


def _is_page(item: Any) -> bool:
    """Some books give their pages a wrong type, such as text/xml."""
    kind, name = item.get("media-type", "html").lower(), item.get("href", "").lower()
    return name.endswith(("html", ".htm")) or any(one in kind for one in PAGE_TYPES)


def _text(element: Any) -> str:
    """An entity of HTML's is not expanded by the parser."""
    return "" if element is None else html.unescape("".join(element.itertext())).strip()
