"""Templates and wikilinks with their offsets, from mwparserfromhell's flat token stream."""

import re
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from mwparserfromhell.parser._tokenizer import CTokenizer
from mwparserfromhell.parser.tokens import TemplateClose, TemplateOpen, Text, WikilinkClose, WikilinkOpen

from stubwise.wikitext.masking import ABSENT, OPAQUE, blank_pairs

MAX_UNCLOSED = 500  # a page with a slip in every row of a long table stays under this
MAX_DEPTH = 30  # the tokenizer stops nesting at 33 templates; real articles stay under 10
MAX_BRACKETS = 200_000  # one in every ten bytes of the largest page that MediaWiki takes
PIECE = 2**16  # characters that are tokenized at a time, since a token takes hundreds of bytes
MAX_PARTS = 150_000  # pipes and brackets in a piece. Only one huge template or link can make a piece hold so many

# With these hidden, the tokenizer sees no lists, entities, tags, tables or external links. Nor does it see
# headings, where it recurses once for every `=` on the line.
_OTHER_MARKUP = (":", ";", "*", "#", "&", "<", ">", "=", "//", "----", "{|")
_FILLERS = (ABSENT, " "), *((markup, OPAQUE * len(markup)) for markup in _OTHER_MARKUP)
_BRACE_RUN = re.compile(r"\{\{\{+")
# Most brackets hold no others and plainly close, so the pattern steps over them. It stops within about a PIECE.
_NEXT_BRACKET = re.compile(
    r"(?:[^\[\]{}]{1,256}+|\[\[[^\[\]{}]*+\]\]|\{\{[^\[\]{}]*+\}\}){0,256}+(\{\{|\}\}|\[\[|\]\]|.|\Z)", re.DOTALL
)
_CLOSERS = {"{{": "}}", "[[": "]]"}
_PREFIXED = re.compile(r"\[\[[^\[\]|:\n]*+:")


class TangledBrackets(Exception):
    """Markup that is broken past anything an editor would write."""


class Bracket(Struct, gc=False):
    is_link: bool
    start: int
    outermost: Bracket | None  # None if no bracket encloses this one
    pipes: list[int]
    end: int = 0

    def name(self, text: str) -> str:
        return text[self.start + 2 : self.pipes[0] if self.pipes else self.end - 2]


def find_brackets(text: str) -> list[Bracket]:
    """Every bracket of a masked text, in the order in which they open."""
    if len(text) > MAX_BRACKETS and text.count("[[") + text.count("{{") > MAX_BRACKETS:
        raise TangledBrackets(f"there are more than {MAX_BRACKETS:,} links and templates")
    if "{{{" in text:
        text = _BRACE_RUN.sub(lambda run: "{{".ljust(len(run[0]), OPAQUE), text)
    text = _without_unclosed(text)
    for markup, filler in _FILLERS:
        text = text.replace(markup, filler)
    found: list[Bracket] = []
    unfinished: list[Bracket] = []
    offset = 0
    for token in chain.from_iterable(CTokenizer().tokenize(piece, 0, True) for piece in _pieces(text)):
        kind = type(token)
        if kind is Text:
            offset += len(token["text"])
        elif kind is WikilinkOpen or kind is TemplateOpen:
            bracket = Bracket(kind is WikilinkOpen, offset, unfinished[0] if unfinished else None, [])
            found.append(bracket)
            unfinished.append(bracket)
            offset += 2
        elif kind is WikilinkClose or kind is TemplateClose:
            offset += 2
            unfinished.pop().end = offset
        else:
            unfinished[-1].pipes.append(offset)
            offset += 1
    return found


def _pieces(text: str) -> Iterator[str]:
    """A text whose brackets all close, cut only outside them."""
    start, awaited = 0, []
    for bracket in _NEXT_BRACKET.finditer(text) if len(text) > PIECE else ():
        if bracket[1] in _CLOSERS:
            awaited.append(_CLOSERS[bracket[1]])
        elif awaited and bracket[1] == awaited[-1]:
            awaited.pop()
        if not awaited and bracket.end() - start >= PIECE:
            yield _within_limit(text[start : bracket.end()])
            start = bracket.end()
    yield _within_limit(text[start:])


def _within_limit(piece: str) -> str:
    if len(piece) > MAX_PARTS and sum(map(piece.count, ("|", "[[", "{{"))) > MAX_PARTS:
        raise TangledBrackets(f"one template or link has more than {MAX_PARTS:,} parts")
    return piece


def _without_unclosed(text: str) -> str:
    """The tokenizer rescans the page for every bracket that never closes, so those are found first, in one pass."""
    opened: list[int] = []
    heights: list[int] = []  # how deep the brackets inside each open one go
    unclosed: list[int] = []
    templates = 0
    for bracket in _NEXT_BRACKET.finditer(text):
        mark = bracket[1]
        if mark == "[[" or mark == "{{":
            opened.append(bracket.start(1))
            heights.append(0)
            templates += mark == "{{"
        elif (mark == "}}" and templates) or (mark == "]]" and opened and text[opened[-1]] == "["):
            start, height = opened.pop(), heights.pop() + 1
            while mark == "}}" and text[start] == "[":
                unclosed.append(start)
                start, height = opened.pop(), max(height, heights.pop() + 1)
            templates -= mark == "}}"
            if height >= MAX_DEPTH:
                raise TangledBrackets(f"brackets are nested more than {MAX_DEPTH} deep")
            if heights:
                heights[-1] = max(heights[-1], height)
            # Only a file's caption may hold links. Any other link around one has lost its own `]]`.
            if mark == "]]" and not _PREFIXED.match(text, start) and text.find("[[", start + 2, bracket.end()) >= 0:
                unclosed += start, bracket.start(1)
    unclosed += opened
    if len(unclosed) > MAX_UNCLOSED:
        raise TangledBrackets(f"more than {MAX_UNCLOSED} brackets are never closed")
    return blank_pairs(text, sorted(unclosed)) if unclosed else text
