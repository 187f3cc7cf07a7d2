"""HTML pages that stand alone in one file, and print well."""

from collections.abc import Iterable
from html import escape

from roundel._support.terminal import printable

# By this, a reader of a folder knows that the moves on a page are no games.
START = "<!doctype html><!-- Roundel -->"

_STYLE = """
@page { margin: 12mm 14mm; }
html { background: #fff; color: #000; font: 10.5pt/1.35 Helvetica, Arial, sans-serif; }
body { max-width: 182mm; margin: 0 auto; overflow-wrap: anywhere; }
@media screen { body { padding: 1rem; } section + section { margin-top: 3rem; } }
section + section { break-before: page; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.2; }
h2 { margin: 1.3rem 0 0.3rem; font-size: 1.15rem; }
h1, h2, h2 + p { break-after: avoid; }
p, ol { margin: 0.4rem 0; }
li { margin-bottom: 0.5rem; }
li, tr, figure { break-inside: avoid; }
svg { display: block; width: 100%; height: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.4rem; overflow-wrap: normal; vertical-align: top; }
th { border-bottom: 1.5px solid; white-space: nowrap; }
th:first-child { width: 32%; }
td { border-bottom: 1px solid #ccc; }
figure { margin: 0; }
figcaption { margin: 0.2rem 7.5% 0; font-size: 0.8rem; }
.columns, .figures { display: grid; gap: 0.6rem 0.3rem; margin-top: 0.6rem; }
.columns { grid-template-columns: repeat(auto-fit, minmax(min(80mm, 100%), 1fr)); }
.figures { grid-template-columns: repeat(auto-fill, minmax(40mm, 1fr)); }
.large { grid-template-columns: repeat(auto-fill, 54mm); justify-content: space-between; }
"""


def page(title: str, sections: Iterable[str]) -> str:
    """Return a whole page. On paper, each section of HTML begins a new sheet."""
    body = "".join(f"<section>{section}</section>\n" for section in sections)
    return (
        f'{START}\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{element('title', title)}\n<style>{_STYLE}</style>\n{body}</html>\n"
    )


def element(tag: str, text: str) -> str:
    """Return an element in which any text stays text."""
    return f"<{tag}>{escape(printable(text))}</{tag}>"


def figures(pictures: Iterable[tuple[str, str]], is_large: bool = False) -> str:
    """Return a grid of SVG pictures with their captions: four abreast on paper, or three."""
    cells = (f"<figure>{svg}{element('figcaption', caption)}</figure>" for svg, caption in pictures)
    return f'<div class="figures{" large" * is_large}">{"".join(cells)}</div>'
