"""The first pass over wikitext: hide everything but brackets and text, without moving any offset.

MediaWiki's own preprocessor sets comments and extension tags aside before it looks at brackets. Doing the same
keeps an unclosed tag from swallowing a heading, and spares the tokenizer most of its work. No pattern here may
rescan the text: each stops at the next place where it could start again.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

UNSEEN = "\x01"  # markup that a reader does not notice: text runs on across it
OPAQUE = "\x02"  # something that is not prose: text breaks at it
ABSENT = "\x03"  # what MediaWiki drops before it reads lines: a comment may stand before a heading's `==`

Range = tuple[int, int]


@dataclass(slots=True)
class Masked:
    text: str = ""
    references: list[Range] = field(default_factory=list)  # what footnotes hold; hidden
    reference_lists: list[int] = field(default_factory=list)  # where each `<references>` starts
    galleries: list[Range] = field(default_factory=list)  # hidden too, but their captions have links
    asides: list[Range] = field(default_factory=list)  # left in view for their links, but no prose
    addresses: list[tuple[int, str]] = field(default_factory=list)  # outside footnotes


_EXTENSION_TAGS = (
    "ref|nowiki|pre|math|chem|ce|source|syntaxhighlight|gallery|imagemap|timeline|score|hiero|graph|mapframe|maplink|"
    "templatedata|templatestyles|includeonly|inputbox|categorytree|indicator|charinsert|dynamicpagelist|script|style"
)
_ASIDE_TAGS = {"blockquote", "q", "poem", "cite", "table", "references", "code", "tt", "kbd", "samp", "var"}
_ASIDE_TAGS |= {f"h{level}" for level in range(1, 7)}
_FILLERS = {
    name: filler
    for filler, names in {
        UNSEEN: "b i u s em strong small big span font dfn abbr bdi bdo mark time data ins del strike wbr",
        OPAQUE: "br hr p div center ul ol li dl dt dd tr td th caption sub sup ruby rb rp rt section",
        ABSENT: "noinclude onlyinclude translate",
    }.items()
    for name in names.split()
}
_TAG = re.compile(
    rf"<(?:(?P<comment>!--)|(?P<extension>(?ai:{_EXTENSION_TAGS}))(?:\s[^>]{{0,500}}+|/)?>"
    r"|(?P<closing>/?)(?P<other>[a-zA-Z][a-zA-Z0-9-]*+)(?:[\s/][^<>]*+)?>)"
)

_SURROGATE = re.compile("[\ud800-\udfff]")
_HEADING = re.compile(r"\n=.+=[ \t\x03]*+$", re.MULTILINE)
_TABLE_EDGE = re.compile(r"\n[ \t:\x01\x03]*+(\{\||\|\}(?!\}))")
_ADDRESS_END = r"[^\s\[\]<>{}|\"\x01-\x03]"
ADDRESS = re.compile(rf"https?://{_ADDRESS_END}+")
_OTHER_ADDRESS = re.compile(rf"\b(?i:[a-z]{{2,10}}://|mailto:){_ADDRESS_END}+")
_LINK_START = r"(?:(?:[a-zA-Z]{2,10}:)?//|mailto:|(?<!\[\[)(?:\x02|\{\{))"  # web addresses are hidden by then
_EXTERNAL_LINK = re.compile(rf"\[{_LINK_START}(?:[^\]\[\n]++|\[\[[^\]\[\n]*+\]\]|\[(?!{_LINK_START}))*+\]")
_MAGIC_LINK = re.compile(r"(?:ISBN|RFC|PMID) +\d[\dXx-]*")
_VARIANTS = re.compile(r"-\{(?!\{)(?:[^{}]++|\{\{[^{}]*+\}\})*+\}-")
_ARGUMENT = re.compile(r"\{\{\{[^{}]*+\}\}\}")
_QUOTATION = r"(?:(?:block)?quot(?:e|ation)(?: box)?|citation|zitat|cita|цитаты)"
_QUOTATION_EDGE = re.compile(
    rf"\{{\{{ *+(?i:(?P<opens>{_QUOTATION}[ /-]?(?:begin|start|top|anfang)|(?:begin|start|début|начало) {_QUOTATION})"
    rf"|{_QUOTATION}[ /-]?(?:end|bottom|ende)|(?:end|fin|конец) {_QUOTATION})\s*+[|}}]"
)


def mask(wikitext: str) -> Masked:
    masked = Masked()
    text = _without_surrogates(wikitext).replace("\0", OPAQUE).replace("\r", ABSENT)
    if text.startswith("\ufeff"):
        text = ABSENT + text[1:]
    # Most pages lack most kinds of markup, and `in` finds that out far sooner than a pattern does.
    if "<" in text:
        text = _mask_tags(text, masked)
    if "{{{" in text:
        text = _ARGUMENT.sub(_opaque, text)
    if "{|" in text:
        text = _mask_tables(text, masked)
    if "}-" in text:
        text = _VARIANTS.sub(lambda found: _mask_variants(found, masked), text)
    _find_quotations(text, masked)
    masked.text = _mask_addresses(text, masked)
    return masked


def blank_pairs(text: str, starts: list[int]) -> str:
    """Hides two characters at each of these ascending offsets."""
    edges = [-2, *starts, len(text)]
    return (OPAQUE * 2).join(text[edges[i] + 2 : edges[i + 1]] for i in range(len(edges) - 1))


def _without_surrogates(text: str) -> str:
    try:
        text.encode()  # which is several times quicker than a search
    except UnicodeEncodeError:
        return _SURROGATE.sub(OPAQUE, text)
    return text


def _opaque(found: re.Match[str]) -> str:
    return OPAQUE * len(found[0])


@cache
def _closing_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</(?i:{name})\s*+>")


def _mask_tags(text: str, masked: Masked) -> str:
    pieces: list[str] = []
    done = 0
    never_closed: set[str] = set()
    opened: dict[str, list[int]] = defaultdict(list)
    while tag := _TAG.search(text, done):
        start, end = tag.span()
        comment, extension, closes, other = tag.groups()
        name = (extension or other or "").lower()
        is_empty, filler = text[end - 2] == "/", _FILLERS.get(name, OPAQUE)
        if name == "references" and not closes:
            masked.reference_lists.append(start)
        if comment:
            close = text.find("-->", end)
            end, filler = (len(text) if close < 0 else close + 3), ABSENT
        elif is_empty:
            filler = UNSEEN if name == "nowiki" else filler
        elif extension:
            if name not in never_closed and (closing := _closing_tag(name).search(text, end)):
                if name in ("ref", "gallery"):
                    (masked.references if name == "ref" else masked.galleries).append((end, closing.start()))
                end, filler = closing.end(), ABSENT if name == "includeonly" else OPAQUE
            else:
                never_closed.add(name)
        elif name not in _FILLERS:
            # A tag that is not known here may be an extension's: what it encloses is not trusted to be prose.
            if name not in _ASIDE_TAGS and any(mark in tag[0] for mark in ("[[", "]]", "{{", "}}", "\n=")):
                end = start + 1  # more likely "x <y and [[z]]> 0"
            elif not closes:
                opened[name].append(start)
            elif opened[name]:
                masked.asides.append((opened[name].pop(), end))
        pieces += text[done:start], filler * (end - start)
        done = end
    text = "".join([*pieces, text[done:]])
    _end_with_sections(text, [start for name in _ASIDE_TAGS & opened.keys() for start in opened[name]], masked)
    return text


def _end_with_sections(text: str, unclosed: list[int], masked: Masked) -> None:
    """A template may close a table or a tag, so one that is left open is taken to end with its section."""
    end = 0
    for start in sorted(unclosed):
        if start >= end:
            heading = _HEADING.search(text, start)
            end = heading.start() if heading else len(text)
            masked.asides.append((start, end))


def _mask_tables(text: str, masked: Masked) -> str:
    edges, opened = [], []
    for edge in _TABLE_EDGE.finditer("\n" + text):
        start = edge.start(1) - 1
        if edge[1] == "{|":
            opened.append(start)
        elif opened:
            masked.asides.append((opened.pop(), start + 2))
        else:
            continue
        edges.append(start)
    _end_with_sections(text, opened, masked)
    return blank_pairs(text, edges)


def _mask_variants(found: re.Match[str], masked: Masked) -> str:
    """`-{text}-` only shields its text from conversion between scripts; with `:` or `|` it is a rule."""
    inside = found[0][2:-2]
    return _set_aside(found, 2, masked) if ":" in inside or "|" in inside else UNSEEN * 2 + inside + UNSEEN * 2


def _set_aside(found: re.Match[str], edge: int, masked: Masked) -> str:
    inside = found[0][edge:-edge]
    if "[[" not in inside and "{{" not in inside and "}}" not in inside:
        return _opaque(found)
    masked.asides.append(found.span())
    return OPAQUE * edge + inside + OPAQUE * edge


def _find_quotations(text: str, masked: Masked) -> None:
    opened = []
    for edge in _QUOTATION_EDGE.finditer(text):
        if edge["opens"]:
            opened.append(edge.start())
        elif opened:
            masked.asides.append((opened.pop(), edge.end()))
    _end_with_sections(text, opened, masked)


def _mask_addresses(text: str, masked: Masked) -> str:
    def noted(address: re.Match[str]) -> str:
        masked.addresses.append((address.start(), address[0]))
        return _opaque(address)

    text = _EXTERNAL_LINK.sub(lambda found: _set_aside(found, 1, masked), ADDRESS.sub(noted, text))
    # These two patterns have no fixed start, which makes them slow, and most pages need neither.
    if "://" in text or "mailto:" in text:
        text = _OTHER_ADDRESS.sub(_opaque, text)
    if "ISBN " in text or "RFC " in text or "PMID " in text:
        text = _MAGIC_LINK.sub(_opaque, text)
    return text
