"""What a reader sees of paragraphs and lists, with the way back to the wikitext."""

import re
from operator import itemgetter

from stubwise.wikitext.article import GAP, Run
from stubwise.wikitext.dialect import ENTITY, decode_entities
from stubwise.wikitext.masking import ABSENT, OPAQUE, UNSEEN, Range

Hole = tuple[int, int, str | None]
"""A stretch of wikitext that is not read, and what is shown in its stead: None for a category or a language link."""

ITALIC, BOLD = 2, 3  # apostrophes

_LINE_START = r"[\n\x03]*+(?:(?P<item>[*#][*#:;]*+)|(?P<indent>[ :;|!])|----+)?"
_FIRST_LINE = re.compile(_LINE_START)
# Each branch starts with a fixed character, which lets `re` skip ahead. A word after `[` is kept out of the runs,
# since `[[[word]]]` is no link.
_MARKUP = re.compile(
    rf"\n{_LINE_START}|\x01\x01*|\x02\x02*|\x03\x03*|''+|{ENTITY}|__[^\W_a-z]{{3,30}}__|\[\[|\[\w*|\]\]|\{{\{{|\}}\}}"
)
_QUOTES = re.compile(r"''+")


class Prose:
    """One walk through a masked page, from its first character to its last."""

    def __init__(self, text: str, holes: list[Hole]) -> None:
        self.runs: list[Run] = []
        self.styles: dict[int, list[Range]] = {ITALIC: [], BOLD: []}
        self.switches: list[str] = []
        self.shown_at: dict[int, int] = {}  # by the start of each hole that stands in the prose
        self._passed_at: dict[int, int] = {}  # likewise for those within another hole or an indented line
        self._text = text
        self._pieces: list[str] = []
        self._at = 0
        self._style_starts: dict[int, int] = {}
        self._is_indented = False
        self._quotes_checked_to = 0
        self._apostrophe = -1
        self._walk(sorted(holes, key=itemgetter(0)))
        self.text = "".join(self._pieces)

    def at(self, start: int) -> int:
        """How far the prose had come at the hole that starts here."""
        return self.shown_at[start] if start in self.shown_at else self._passed_at[start]

    def _walk(self, holes: list[Hole]) -> None:
        done = 0
        if first := _FIRST_LINE.match(self._text):
            self._start_line(first)
            done = first.end()
        for start, end, shown in holes:
            # MediaWiki drops the blank space before a category or a language link, as well as the link.
            if done < start and (shown is not None or self._is_indented or self._text[done:start].strip("\n\x03 ")):
                self._read(done, start)
            if start < done or self._is_indented:
                self._passed_at[start] = self._at
            else:
                self.shown_at[start] = self._at
                if shown:
                    self._pieces.append(shown)
                    self._at += len(shown)
            if end > done:
                done = end
        self._read(done, len(self._text))
        self._end_styles()

    def _show(self, text: str) -> None:
        self._pieces.append(text)
        self._at += len(text)

    def _read(self, start: int, end: int) -> None:
        text = self._text
        while start < end:
            if self._is_indented and (start := text.find("\n", start, end)) < 0:
                return
            markup = _MARKUP.search(text, start, end)
            stop = markup.start() if markup else end
            if start < stop:
                self.runs.append(Run(self._at, start, stop - start))
                self._pieces.append(text[start:stop])
                self._at += stop - start
            if markup is None:
                return
            start = markup.end()
            if text[stop] == "\n":
                self._start_line(markup)
            else:
                self._read_markup(markup)

    def _read_markup(self, markup: re.Match[str]) -> None:
        mark = markup[0]
        first = mark[0]
        if first == OPAQUE:
            self._show(GAP)
        elif first == "'":
            self._read_quotes(markup.start(), len(mark))
        elif first == "&":
            self._show(decode_entities(mark))
        elif first == "_":
            self.switches.append(mark.strip("_"))
        elif first != UNSEEN and first != ABSENT:
            self._show(mark if first == "[" and mark[1:2] != "[" else GAP)

    def _start_line(self, markup: re.Match[str]) -> None:
        if self._style_starts:
            self._end_styles()
        # Indented lines are quotations, formulas, code or the rows of a table that a template opened.
        self._is_indented = markup.lastgroup == "indent"
        breaks = markup[0].count("\n")
        self._show("\n" * (breaks or 1) + "*" if markup.lastgroup == "item" else "\n" * breaks)

    def _end_styles(self) -> None:
        for style, start in self._style_starts.items():
            self.styles[style].append((start, self._at))
        self._style_starts.clear()

    def _read_quotes(self, offset: int, count: int) -> None:
        if count == 4 or count > 5:
            self._show("'" * (1 if count == 4 else count - 5))
        elif count == BOLD and self._is_apostrophe(offset):
            self._show("'")
            count = ITALIC
        for style in (ITALIC, BOLD) if count >= 5 else (min(count, BOLD),):
            start = self._style_starts.pop(style, None)
            if start is None:
                self._style_starts[style] = self._at
            else:
                self.styles[style].append((start, self._at))

    def _is_apostrophe(self, offset: int) -> bool:
        """MediaWiki reads ''Time'''s and l'''Express'' as italics, since both styles would be left open."""
        text = self._text
        if offset >= self._quotes_checked_to:
            end = text.find("\n", offset)
            self._quotes_checked_to = len(text) if end < 0 else end
            line = text.rfind("\n", 0, offset) + 1, self._quotes_checked_to
            sizes = [*map(len, _QUOTES.findall(text, *line))]
            italics, bolds = len(sizes) - sizes.count(3) - sizes.count(4), len(sizes) - sizes.count(2)
            if italics % 2 and bolds % 2:
                # It prefers the mark after a one-letter word, and then one after any word.
                starts = (mark.start() for mark in _QUOTES.finditer(text, *line) if len(mark[0]) == BOLD)
                before = {start: text[max(start - 2, 0) : start] for start in starts}
                self._apostrophe = min(
                    before, key=lambda at: (before[at][-1:] == " ", before[at][:1] != " "), default=-1
                )
        return offset == self._apostrophe
