"""Small EPUBs, built for a test."""

import io
import zipfile

from PIL import Image

PAGE = """<?xml version="1.0" encoding="utf-8"?>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title/><link rel="stylesheet" href="../style.css"/></head><body>{}</body></html>"""
CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="OPS/book.opf"/></rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Salt & Rope</dc:title>
<dc:creator opf:role="ill">Ivo Penn</dc:creator><dc:creator>Zoë Marsh</dc:creator>
<meta name="cover" content="picture"/></metadata>
<manifest><item id="picture" href="cover"/>{}</manifest><spine>{}</spine></package>"""


def picture(format="JPEG"):
    Image.new("RGB", (30, 40), "navy").save(file := io.BytesIO(), format)
    return file.getvalue()


def build(path, pages, contents=(), version=3, extra=None, aside=()):
    """pages: each body by its name. contents: (link, title), with any children after them."""
    items = [
        f'<item id="{i}" href="text/{name}" media-type="application/xhtml+xml"/>'
        for i, name in enumerate(pages)
    ]
    spine = [
        f'<itemref idref="{i}" linear="{"no" if name in aside else "yes"}"/>'
        for i, name in enumerate(pages)
    ]
    files = {f"OPS/text/{name}": PAGE.format(body) for name, body in reversed(pages.items())}
    if version == 3:
        items.append('<item id="nav" href="nav.xhtml" properties="nav"/>')
        files["OPS/nav.xhtml"] = PAGE.format(f'<nav epub:type="toc">{_list(contents)}</nav>')
    else:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        files["OPS/toc.ncx"] = f"<ncx><navMap>{_points(contents)}</navMap></ncx>"
    files |= {
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": PACKAGE.format("".join(items), "".join(spine)),
        "OPS/style.css": ".slant { font-style: italic } p.gone, .x { display: none }",
        "OPS/cover": picture(),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        for name, data in (files | (extra or {})).items():
            if data is not None:
                archive.writestr(name, data)
    return path


def _list(entries):
    items = (f'<li><a href="text/{a}">{title}</a>{_list(rest)}</li>' for a, title, *rest in entries)
    return f"<ol>{''.join(items)}</ol>" if entries else ""


def _points(entries):
    return "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/{link}"/>'
        f"{_points(rest)}</navPoint>"
        for link, title, *rest in entries
    )
