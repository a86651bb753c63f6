"""The docs name only pages, headings, files and flags that exist."""

import re
import shlex
from collections import Counter
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from fastspeech2.cli import main

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/fastspeech2"
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]  # whose old entries may name files and flags that are gone
SOURCE_FOLDERS = [ROOT / name for name in ("src", "tests", "recipes", "benchmarks", "docs", ".ci")]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def tokens(markdown):
    """Blocks, each followed by the inline tokens within it."""
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(markdown):
    """As GitHub makes them: lower case, no punctuation, hyphens for spaces, repeats numbered."""
    found, seen = set(), Counter()
    for opening, heading in pairwise(tokens(markdown)):
        if opening.type == "heading_open":
            text = "".join(t.content for t in heading.children if t.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def broken_links(page):
    for token in tokens(page.read_text("utf-8")):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and not (url := urlsplit(link)).scheme:
            target = page.parent / unquote(url.path) if url.path else page
            anchor = unquote(url.fragment) if target.suffix == ".md" else ""
            if not target.exists() or (anchor and anchor not in anchors(target.read_text("utf-8"))):
                yield link


@cache
def source_paths():
    """Every file and folder, by each ending of its path. A folder's ends with a slash."""
    endings = set()
    for path in (path for folder in SOURCE_FOLDERS for path in (folder, *folder.rglob("*"))):
        parts = path.relative_to(ROOT).parts
        endings |= {"/".join(parts[i:]) + "/" * path.is_dir() for i in range(len(parts))}
    return endings


def code(markdown):
    return [token for token in tokens(markdown) if token.type in ("code_inline", "fence")]


def missing_paths(markdown):
    """Code names a source path if it names a script, or a path in one of the project's folders."""
    folders = {path.name for path in (*SOURCE_FOLDERS, *PACKAGE.iterdir()) if path.is_dir()}
    for token in code(markdown):
        for name in re.findall(r"(?<!\S)[\w.][\w./-]*(?![^\s,:])", token.content):
            is_script = name.endswith((".py", ".js"))
            is_in_folder = "/" in name and name.split("/")[0] in folders
            # In an example, a folder such as corpus/ is the user's own.
            is_source = is_script and is_in_folder if token.block else is_script or is_in_folder
            if is_source and name not in source_paths():
                yield name


def commands(markdown):
    """The name and the flags of each `fastspeech2` command in code."""
    for token in code(markdown):
        lines = token.content.replace("\\\n", " ")
        for name, rest in re.findall(r"(?<!from )(?<![\w/])fastspeech2 ([a-z]+)(?=(.*))", lines):
            words = shlex.split(rest, comments=True)
            own = takewhile(lambda word: word not in ("|", "&&"), words)
            yield name, {word.partition("=")[0] for word in own if re.match(r"--?[a-z]", word)}


@each(PAGES)
def test_links_images_and_anchors_exist(page):
    assert list(broken_links(page)) == []


@each(MANUAL)
def test_source_paths_exist(page):
    outside = {"inference_e2e.py"}  # HiFi-GAN's
    assert set(missing_paths(page.read_text("utf-8"))) - outside == set()


@each(MANUAL)
def test_commands_have_their_flags(page, capsys):
    for name, flags in commands(page.read_text("utf-8")):
        with pytest.raises(SystemExit):  # an unknown command returns instead
            main([name, "--help"])
        listed = re.findall(r"(?m)^  (-.*?)(?:  |$)", capsys.readouterr().out)
        assert flags - set(re.findall(r"--?[a-z][\w-]*", " ".join(listed))) == set(), name


def test_the_source_names_pages_that_exist():
    files = [path for kind in ("py", "js", "html") for path in PACKAGE.rglob(f"*.{kind}")]
    named = {
        (path.relative_to(PACKAGE).as_posix(), page)
        for path in files
        for page in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))
    }
    assert named
    assert {(path, page) for path, page in named if not (ROOT / page).exists()} == set()


def test_anchors_follow_githubs_rules():
    page = "# OpenAI's `say_as`, and [GPUs](x.md)\n## Limits\n## Limits\n```sh\n# a comment\n```"
    assert anchors(page) == {"openais-say_as-and-gpus", "limits", "limits-1"}


def test_the_checks_find_faults(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# A\n[a](#a) [b](a.md#b) ![c](c.png) `[d](d.md)` [e](https://example.org)", "utf-8"
    )
    assert list(broken_links(page)) == ["a.md#b", "c.png"]
    paths = "`speech/voice.py` `speech/gone.py` `gone.py` `text/gone/` `text/` `km/h`"
    assert list(missing_paths(paths)) == ["speech/gone.py", "gone.py", "text/gone/"]
    example = "```sh\nfastspeech2 say 'a --b' --pitch -2 \\\n  -o - | aplay -r 8000  # --c\n```"
    assert list(commands(example)) == [("say", {"--pitch", "-o"})]
