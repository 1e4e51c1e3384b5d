"""The frame of every HTML file that we write. Its policy lets the page run no script and fetch nothing."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def stylesheet(name: str) -> str:
    """`name` is a path within this package."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def whole_page(title: str, style: str, body: Iterable[str]) -> str:
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>\n"])
