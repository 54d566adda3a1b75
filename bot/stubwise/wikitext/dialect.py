"""How one wiki spells titles and links."""

import html
import re
import unicodedata
from html.entities import html5
from urllib.parse import unquote

from msgspec import Struct, field

MEDIA, FILE, TEMPLATE, CATEGORY = -2, 6, 10, 14

CANONICAL_NAMESPACES = {
    "media": MEDIA, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4, "project talk": 5,
    "file": FILE, "image": FILE, "file talk": 7, "image talk": 7, "mediawiki": 8, "mediawiki talk": 9,
    "template": TEMPLATE, "template talk": 11, "help": 12, "help talk": 13, "category": CATEGORY, "category talk": 15,
}  # fmt: skip
"""These names work on every wiki, whatever its language."""

NO_TRAIL = "(?!)"
ENTITY = r"&#?[a-zA-Z0-9]{1,31};"

_ENTITY = re.compile(ENTITY)
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL_IN_TITLE = re.compile(r"[<>\[\]{}|\x00-\x1f\x7f\ufffd\ud800-\udfff]")
MAX_TITLE = 255
DOTTED_CAPITAL_I = (
    "tr",
    "az",
    "kaa",
)  # the only languages in which MediaWiki has its own rule for a title's first letter


class Dialect(Struct, frozen=True, kw_only=True):
    """From the wiki's site info, or else from a dump's header and its pages."""

    name: str = ""  # the wiki's database name, which tells one wiki from another
    language: str = "en"
    base: str = ""  # the main page's address
    capitalised: bool = True
    namespaces: dict[str, int] = field(default_factory=dict)  # by case-folded name or alias
    interwikis: frozenset[str] = frozenset()  # case-folded prefixes, languages too
    title_prefixes: frozenset[str] = frozenset()  # well-known prefixes that are the start of a title here
    link_trail: str = "[a-z]"  # a pattern for one letter that MediaWiki draws into the link before it
    redirect_words: tuple[str, ...] = ("#REDIRECT",)
    from_site: bool = False  # site info is complete, so nothing is left to infer

    def title(self, text: str) -> str:
        """A title as MediaWiki stores it, without its `#fragment`."""
        if "&" in text or "%" in text:
            text = decode_entities(unquote(text))
        if not text.isascii():
            text = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text)).replace("\u180e", " ")
        text = " ".join(text.partition("#")[0].replace("_", " ").split())
        if not self.capitalised or text[:1].isupper():
            return text
        first = "İ" if text.startswith("i") and self.language in DOTTED_CAPITAL_I else text[:1].upper()
        # MediaWiki leaves a letter alone if its capital is two letters (ß) or is not used in titles (Georgian).
        if len(first) == 1 and first != text[0] and first in (text[0].title(), "İ"):
            return first + text[1:]
        return text

    def namespace(self, prefix: str) -> int | None:
        key = fold_prefix(prefix)
        return self.namespaces.get(key, CANONICAL_NAMESPACES.get(key))

    def name_in(self, namespace: int, text: str) -> str:
        """The title of a page of this namespace, without the prefix that it may have been written with."""
        prefix, colon, rest = text.partition(":")
        return self.title(rest if colon and self.namespace(prefix) == namespace else text)


def fold_prefix(prefix: str) -> str:
    return " ".join(prefix.replace("_", " ").split()).casefold()


def is_legal_title(title: str) -> bool:
    return 0 < len(title) <= MAX_TITLE and not _ILLEGAL_IN_TITLE.search(title)


def decode_entities(text: str) -> str:
    """Unlike a browser, MediaWiki wants the semicolon: "R&regional" holds no ®."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]) if _is_entity(entity[0]) else entity[0], text)


def _is_entity(text: str) -> bool:
    return text[1] == "#" or text[1:] in html5


def link_trail_from_php(pattern: str) -> str:
    """Site info's `linktrail`, such as `/^([a-zäöü]+)(.*)$/sDu`, as a pattern for one letter."""
    found = re.fullmatch(r"/\^\((?::\?)?(.+)\+\)\(\.\*\)\$/\w*", pattern, re.DOTALL)
    if found is None:
        return NO_TRAIL
    letter = re.sub(r"\\x\{(\w+)\}", lambda code: f"\\U{code[1]:0>8}", found[1]).replace(r"\p{L}", r"[^\W\d_]")
    try:
        return re.compile(letter).pattern
    except re.error:
        return NO_TRAIL  # always safe: a link is then written with a pipe
