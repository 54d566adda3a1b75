"""Wikitext to Article."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from stubwise.errors import StubwiseError
from stubwise.wikitext.article import GAP, LEAD, Article, Citation, Heading, Template
from stubwise.wikitext.brackets import Bracket, TangledBrackets, find_brackets
from stubwise.wikitext.dialect import TEMPLATE, Dialect, is_legal_title
from stubwise.wikitext.ending import find_reference_lists
from stubwise.wikitext.footnotes import count_footnotes
from stubwise.wikitext.headings import heading_text
from stubwise.wikitext.masking import ABSENT, ADDRESS, Masked, mask
from stubwise.wikitext.pictures import count_pictures
from stubwise.wikitext.prose import BOLD, ITALIC, Hole, Prose
from stubwise.wikitext.quotations import without_quotations
from stubwise.wikitext.wikilinks import Wikilinks

VERSION = 2
"""Raise it whenever any page would parse differently. A corpus then parses its stored articles again."""

MAX_SIZE = 4 * 2**20  # characters: twice what MediaWiki lets a page hold

_HEADING_LINE = re.compile(r"\n\x03*+(=[^\n]*)")
_NAMED = re.compile(r"([^=\[\]{}]*+)=[\s\x03]*+(.?)", re.DOTALL)
_START = attrgetter("start")


class UnreadablePage(StubwiseError):
    """A page whose markup is broken past anything an editor would write."""


def parse(title: str, wikitext: str, dialect: Dialect) -> Article:
    if len(wikitext) > MAX_SIZE:
        raise UnreadablePage(f"{title}: the page is longer than {MAX_SIZE:,} characters. Split it.")
    try:
        return _article(title, wikitext, dialect)
    except TangledBrackets as error:
        raise UnreadablePage(f"{title}: {error}. Mend its markup.") from error


def _article(title: str, wikitext: str, dialect: Dialect) -> Article:
    masked = mask(wikitext)
    text = masked.text
    brackets = find_brackets(text)
    outermost = [bracket for bracket in brackets if bracket.outermost is None]
    templates = [bracket for bracket in outermost if not bracket.is_link]
    heading_lines = list(_heading_lines(text, outermost))
    found = Wikilinks(wikitext, dialect)
    found.read(masked, brackets)
    del brackets, outermost  # on a page of links they are a third of the memory

    holes: list[Hole] = [(start, end, GAP) for start, end in masked.asides]
    holes += [(template.start, template.end, GAP) for template in templates]
    holes += [(start, end, "") for start, end, _ in heading_lines]
    prose = Prose(text, holes + found.holes)

    headings = [
        Heading(heading_text(text[start + level : end - level], dialect), level, start, end, prose.at(start))
        for start, end, level in heading_lines
    ]
    starts = [heading.start for heading in headings]
    called = [template for bracket in templates if (template := _template(text, bracket, dialect))]
    return Article(
        title=title,
        size=len(text),
        prose=prose.text,
        runs=without_quotations(prose.runs, prose.text),
        bold=prose.styles[BOLD],
        italic=prose.styles[ITALIC],
        headings=headings,
        links=found.links(starts, prose.shown_at),
        categories=list(dict.fromkeys(found.categories)),
        templates=called,
        citations=_citations(wikitext, masked, starts),
        prefixes=found.prefixes(),
        switches=prose.switches,
        reference_lists=find_reference_lists(masked, called, headings),
        footnotes=count_footnotes(len(masked.references), called),
        pictures=count_pictures(wikitext),
    )


def _heading_lines(text: str, outermost: list[Bracket]) -> Iterator[tuple[int, int, int]]:
    """The start, end and level of each heading."""
    for line in _HEADING_LINE.finditer("\n" + text):
        start, marked = line.start(1) - 1, line[1].rstrip(" \t" + ABSENT)
        opening, closing = len(marked) - len(marked.lstrip("=")), len(marked) - len(marked.rstrip("="))
        level = min(opening, closing, (len(marked) - 1) // 2, 6)
        before = bisect_right(outermost, start, key=_START)
        if level and not (before and outermost[before - 1].end > start):
            yield start, start + len(marked), level


def _template(text: str, bracket: Bracket, dialect: Dialect) -> Template | None:
    prefix, colon, rest = bracket.name(text).replace(ABSENT, "").partition(":")
    if colon and dialect.namespace(prefix) != TEMPLATE:
        return None  # a parser function, or a page transcluded from another namespace
    name = dialect.title(rest if colon else prefix)
    if not is_legal_title(name):
        return None
    parameters, unnamed = [], 0
    for pipe, end in pairwise([*bracket.pipes, bracket.end - 2]):
        if named := _NAMED.match(text, pipe + 1, end):
            if named[2]:
                parameters.append(named[1].replace(ABSENT, "").strip())
        else:
            unnamed += 1
            if text[pipe + 1 : end].strip(" \t\n" + ABSENT):
                parameters.append(str(unnamed))
    return Template(name, tuple(parameters), bracket.start, bracket.end)


def _citations(wikitext: str, masked: Masked, heading_starts: list[int]) -> list[Citation]:
    addresses = [(start, url, False) for start, url in masked.addresses]
    for start, end in masked.references:
        if "://" not in (footnote := wikitext[start:end]):
            continue
        if "<" in footnote or not footnote.isascii():
            addresses += [(start, url, True) for _, url in mask(footnote).addresses]
        else:
            addresses += [(start, url, True) for url in ADDRESS.findall(footnote)]
    return [
        Citation(_without_punctuation(url), bisect_right(heading_starts, start) + LEAD, in_reference)
        for start, url, in_reference in sorted(addresses, key=lambda address: address[0])
    ]


def _without_punctuation(url: str) -> str:
    """As MediaWiki ends a bare address: a closing parenthesis stays if there is an opening one."""
    return url.partition("''")[0].rstrip(".,;:!?" if "(" in url else ".,;:!?)")
