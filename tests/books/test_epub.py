"""Reading EPUB and HTML: the chapters, what is spoken, and what is refused."""

import random
import zipfile
from contextlib import suppress

import epubs
import pytest

from fastspeech2 import InputError
from fastspeech2.books import epub, html_book

PAGES = {
    "toc.xhtml": '<h1>Contents</h1><p><a href="a.xhtml#one">One</a></p>',
    "a.xhtml": '<h1 id="part">Part I</h1><h2 id="one">One</h2><p>First.<a id="two"/></p>'
    "<h2>Two</h2><p>Second.</p>",
    "b.xhtml": "<p>Still second.</p>",
    "notes.xhtml": "<p>An answer.</p>",
    "c.xhtml": "<h2>Three</h2><p>Third.</p>",
}
CONTENTS = [
    ("toc.xhtml", "Contents"),
    ("a.xhtml#part", "Part I", ("a.xhtml#one", "1. One"), ("a.xhtml#two", "2. Two")),
    ("C.xhtml#lost", "3. Three"),
]
ENCRYPTED = '<encryption><CipherReference URI="OPS/{}"/></encryption>'


def chapters(book):
    return [(chapter.title, " ".join(chapter.text.split())) for chapter in book.chapters()]


@pytest.mark.parametrize("version", [2, 3])
def test_the_spine_is_divided_by_the_contents(tmp_path, version):
    path = epubs.build(tmp_path / "a.epub", PAGES, CONTENTS, version, aside=["notes.xhtml"])
    book = epub.read(path)
    assert chapters(book) == [
        ("1. One", "Part I One First."),
        ("2. Two", "Two Second. Still second."),
        ("3. Three", "Three Third."),
    ]
    assert (book.title, book.author, book.cover) == ("Salt & Rope", "Zoë Marsh", epubs.picture())
    assert set(book.omitted) == {"the contents", "the pages outside its reading order"}


@pytest.mark.parametrize(
    ("pages", "titles"),
    [
        ({"a": "<h2>Rain</h2><p>x</p><h2>Sun</h2><p>y</p>"}, ["Rain", "Sun"]),
        ({"a": "<p>x</p>", "b": "<p>y</p>"}, ["1", "2"]),
    ],
)
def test_without_contents_headings_or_pages_divide_it(tmp_path, pages, titles):
    assert [title for title, _ in chapters(epub.read(epubs.build(tmp_path / "a", pages)))] == titles


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('a <span epub:type="pagebreak">12</span>b', "a b"),
        ('a <span class="pagenum">[Pg xii]</span> b<span role="doc-pagebreak"/>', "a b"),
        ('<h2 class="pagebreak">12</h2><div class="pagebreak">Go on.</div>', "12 Go on."),
        ('Yes.<a epub:type="noteref" href="n#1">1</a> No', "Yes. No"),
        ('Yes<sup><a href="#n">2</a></sup>, no <a href="#m">[3]</a>.<sup>4</sup>', "Yes, no ."),
        ('See chapter <a href="#c">3</a>.', "See chapter 3."),
        ("10<sup>3</sup> on the 1<sup>st</sup>", "10^3 on the 1st"),
        ('a<aside epub:type="footnote">b</aside><p class="gone">c</p><p hidden="">d</p>', "a"),
        ('<span class="cap">T</span>he <img alt="A"/>nt<img alt="a photo"/>', "The Ant"),
        ("sea&shy;side&nbsp;&amp; <![CDATA[a<b]]><!-- c --><script>d</script>", "seaside & a<b"),
        (
            "<ruby>a<rt>b</rt></ruby><table><tr><td>c</td><td>d</td></tr></table>e<br/>f",
            "a c d e f",
        ),
        ('<tr><td epub:type="z3998:persona">Lane</td><td>Yes.</td></tr>', "Lane: Yes."),
        ("a</body></html><p>b", "a b"),
        ("<div>" * 500 + "deep", "deep"),
        ('(<a href="#e">3</a>), <a href="#a">4</a>–<a href="#b">7</a>', "(3), 4–7"),
        ('§<a href="#s">1</a> Fig.<a href="#f">2</a> no.”<a href="#n">3</a>', "§1 Fig.2 no.”"),
        ('<p class="page-break">IV</p><div class="page"><p>Civil.</p></div>', "IV Civil."),
        ('<div class="page"><h1>7</h1></div><p class="page">8</p>', "7"),
        ('<div role="doc-pagebreak">The End</div><b role="doc-pagebreak">Seite 2</b>', "The End"),
        ('<img alt="“P"/>ress <button>Save</button>.”<video>No video</video>', "“Press Save.”"),
    ],
    ids=range(20),
)
def test_what_is_spoken(tmp_path, body, text):
    assert " ".join(epub.read(epubs.build(tmp_path / "a", {"a": body})).text.split()) == text


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ('a <span class="pagenum">12</span>', "page numbers"),
        ("in metres<sup>2</sup>", "the marks of notes"),
        ("a <noscript>b</noscript>", "hidden text"),
    ],
)
def test_what_is_left_out_on_a_guess_is_named(body, named):
    assert html_book.read(body, "a").omitted == [named]


@pytest.mark.parametrize(
    "page",
    [
        "<!doctype html><title>T</title><main><p>Salt</p></main><p>Rope",
        "<html><head><title>T</title><header>Salt</header><article>Rope</article>",
    ],
)
def test_a_page_needs_no_body_tag(page):
    assert html_book.read(page, "a").text.split() == ["Salt", "Rope"]


def test_a_sentence_beside_the_contents_is_no_part_of_them():
    page = """<h2>Contents</h2><p><a href="#1">One</a><p><a href="#2">Two</a>
        <p>For my mother.<p><a href="#top">Top</a>"""
    assert "For my mother." in html_book.read(page, "a").text


def test_notes_and_tables_are_no_contents():
    listed = '<p><a href="#a">1.</a> Rain<p><a href="#b">2.</a> Sun<p><a href="#c">3.</a> Fog'
    book = html_book.read(f"{listed}<h2>Rain</h2>x<h2>Sun</h2>y<h2>Fog</h2>z", "a")
    assert book.text.split() == ["Rain", "x", "Sun", "y", "Fog", "z"]
    assert "2. Sun" in html_book.read(f"<h2>Notes</h2>{listed}", "a").text
    table = '<p>Replaced by <a href="#a">this</a><br>Rain' * 3
    assert "Replaced" in html_book.read(f"{table}<h2>Rain</h2>x", "a").text


def test_no_part_of_the_spine_is_left_out_in_silence(tmp_path):
    items = """<item id="a" href="a.xhtml" media-type="text/xml"/>
        <item id="b" href="b.pdf" media-type="application/pdf"/>"""
    package = epubs.PACKAGE.format(items, '<itemref idref="a"/><itemref idref="b"/>')
    extra = {"OPS/book.opf": package, "OPS/a.xhtml": "<p>Salt</p>"}
    book = epub.read(epubs.build(tmp_path / "a", {}, extra=extra))
    assert (book.text, book.omitted) == ("Salt", ["the parts that are not HTML"])


def test_italics_and_breaks(tmp_path):
    body = """<p>A <i>b <b>c</b></i> <span class="slant">d</span>, e
        <u style="font-style:italic">f</u>
        </p><hr/><p class="slant">g</p><p>* * *</p><p>h<br/>i</p>"""
    book = epub.read(epubs.build(tmp_path / "a", {"a": body}))
    found = [(p.kind, book.text[p.start : p.end].strip()) for p in sorted(book.passages)]
    breaks = [("scene break", "")] * 2 + [("line break", "")]
    assert found == [("italics", "b c d"), ("italics", "f"), *breaks]


@pytest.mark.parametrize(
    ("cover", "start"),
    [
        ({"OPS/cover": epubs.picture("PNG")}, b"\x89PNG"),
        ({"OPS/cover": epubs.picture("GIF")}, b"\x89PNG"),
        (
            {"OPS/cover": '<svg><image xlink:href="c"/></svg>', "OPS/c": epubs.picture()},
            b"\xff\xd8\xff\xe0",
        ),
        ({"OPS/cover": b"junk"}, b""),
        ({"OPS/cover": None}, b""),
    ],
)
def test_a_cover_becomes_a_jpeg_or_a_png(tmp_path, cover, start):
    assert epub.read(epubs.build(tmp_path / "a", {"a": "x"}, extra=cover)).cover[:4] == start


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"META-INF/encryption.xml": ENCRYPTED.format("text/a")}, "DRM"),
        ({"META-INF/rights.xml": "<r/>", "OPS/text/a": b"\xff\x00\x81"}, "DRM"),
        ({"OPS/text/a": b"\xff\x00\x81"}, "damaged.*not UTF-8"),
        ({"OPS/text/a": None}, "'OPS/text/a' is missing"),
        ({"META-INF/container.xml": None}, "no EPUB"),
        ({"OPS/book.opf": epubs.PACKAGE[:300]}, "not whole XML"),
        ({"OPS/text/a": "<img src='page.jpg'/>"}, "no text"),
        ({"OPS/text/a": "<div>" * 5000 + "x"}, "damaged"),
        ({"OPS/text/a": " " * 5_000_000}, "zip bomb"),
    ],
    ids=range(9),
)
def test_a_book_that_cannot_be_read_is_refused(tmp_path, fails, old, extra, cause):
    path = epubs.build(tmp_path / "a.epub", {"a": "x"}, extra=extra)
    with pytest.raises(InputError, match=cause):
        epub.read(path)
    assert "a.epub" in fails("say", "-i", path, "-o", old)


def test_an_encrypted_font_is_no_drm(tmp_path):
    extra = {"META-INF/encryption.xml": ENCRYPTED.format("font.otf")}
    assert epub.read(epubs.build(tmp_path / "a", {"a": "x"}, extra=extra)).text == "x"


def test_no_entity_is_expanded(tmp_path):
    (tmp_path / "secret").write_text("precious", "utf-8")
    doctype = f'<!DOCTYPE p [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    with zipfile.ZipFile(epubs.build(tmp_path / "a", {"a": "x"})) as archive:
        package = archive.read("OPS/book.opf").decode().replace("Salt", "&e;")
    extra = {"OPS/book.opf": doctype + package, "OPS/text/a": doctype + "<p>x &e;</p>"}
    book = epub.read(epubs.build(tmp_path / "a", {"a": "x"}, extra=extra))
    assert "precious" not in book.title + book.text


def test_any_damage_gives_a_book_or_a_refusal(tmp_path):
    rng, path, refusals = random.Random(0), tmp_path / "a.epub", 0
    whole = epubs.build(path, PAGES, CONTENTS).read_bytes()
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()[1:]}
    for trial in range(120):
        name = rng.choice([*members])
        data = bytearray(members[name] if trial % 2 else whole)
        at = rng.randrange(len(data))
        data[at : at + rng.choice([1, 1, 20])] = rng.choice([rng.randbytes(1), b'"', b"<"])
        epubs.build(
            path, PAGES, CONTENTS, extra={name: bytes(data)}
        ) if trial % 2 else path.write_bytes(data)
        refusals += 1
        with suppress(InputError):
            assert epub.read(path).chapters()
            refusals -= 1
    assert 0 < refusals < 120


def test_a_lone_page_in_an_older_encoding():
    data = """<HTML><meta charset=iso-8859-1><title>Café</title><H1>Café</H1><p>by A. Marsh
        <p><a href=#1>I</a><br><a href=#2>II</a><br><a href=#3>III</a>
        <h3>I</h3><h4>Rain</h4><p>It’s wet.<h3>II</h3><p>Dry.""".encode("cp1252")
    book = html_book.read(html_book.decode_page(data, "a"), "a")
    assert chapters(book) == [("I. Rain", "Café by A. Marsh I Rain It’s wet."), ("II", "II Dry.")]
    assert book.title == "Café"
