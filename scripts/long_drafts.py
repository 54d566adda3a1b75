"""Drafts of a given size for the benchmarks, made of a corpus's own pages and titles."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from stubwise.corpus.store import Corpus
from stubwise.serve.draft import MAX_WIKITEXT

SHAPES = {
    "titles": "{}, ",  # on one line
    "links": "* [[{}]]\n",
    "templates": "{{{{Flag|{}|size=20px}}}}",
    "tables": "{{|\n|-\n| [[{0}]] || 12 || {0}\n|}}\n",
    "headings": "== {0} ==\n{0}\n",
    "Chinese": "{}是一個位於江西省南昌市的村。",
}


def filled(pieces: Iterable[str], size: int) -> str:
    """So many bytes of them, from the start again if they run out."""
    text = bytearray()
    for piece in cycle(pieces):
        text += piece.encode()
        if len(text) >= size:
            break
    return text[:size].decode(errors="ignore")


def largest_drafts(data: Path) -> Iterator[tuple[str, str]]:
    """The name of each shape, and as much of it as the server takes."""
    with Corpus(data) as corpus:
        titles = corpus.titles()
        yield "articles", filled((corpus.current(title).text + "\n" for title in titles), MAX_WIKITEXT)
    for name, shape in SHAPES.items():
        yield name, filled(map(shape.format, titles), MAX_WIKITEXT)
