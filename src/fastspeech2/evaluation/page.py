"""Pages that hold everything they show, so that one file works offline."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

PAGES = Environment(
    loader=PackageLoader(__package__, "pages"), autoescape=True, undefined=StrictUndefined
)


def render(page: str, **values: object) -> bytes:
    return PAGES.get_template(page).render(values).encode(errors="replace")


def embed(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"
