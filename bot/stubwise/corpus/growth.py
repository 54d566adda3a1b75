"""How an article grew: the headings and links that a later revision has and an earlier one lacks."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher

from stubwise.wikitext.article import Article

Resolve = Callable[[str], str]

RESPELLED = 0.85  # difflib's ratio: "Histroy" is "History" at 0.86, and "Discography" is not "Biography" at 0.8
SAME_TEXT = 0.7  # the share of a section's wording that must carry over for its heading to count as renamed
MAX_COMPARED = 100  # headings on either side, since each old one is compared with each new one

_NOT_A_LETTER = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Additions:
    """In the order of the later article. Headings are spelled as they are there; links are resolved."""

    headings: list[str]
    links: list[str]


def additions(before: Article, after: Article, resolve: Resolve) -> Additions:
    """The top-level headings and link targets that are really new. Appendices are not left out."""
    return Additions(_new_headings(before, after), _new_links(before, after, resolve))


def _new_links(before: Article, after: Article, resolve: Resolve) -> list[str]:
    old, new = ([(resolve(link.target), link.anchor) for link in one.links] for one in (before, after))
    old_targets, new_targets = {target for target, _ in old}, {target for target, _ in new}
    # A link that lost its target and kept its words was mended, or followed a page that moved.
    freed = {_letters(words) for link in old if link[0] not in new_targets for words in link} - {""}
    retargeted = {link[0] for link in new if freed and not freed.isdisjoint(map(_letters, link))}
    known = old_targets | retargeted | {after.title}
    return list(dict.fromkeys(target for target, _ in new if target not in known))


def _new_headings(before: Article, after: Article) -> list[str]:
    old = {_letters(heading.text): index for index, heading in enumerate(before.headings)}
    kept = {_letters(heading.text) for heading in after.headings}
    gone = {key: _wording(before, old[key]) for key in [key for key in old if key not in kept][:MAX_COMPARED]}
    found: dict[str, str] = {}
    for index in after.top_level:
        text = after.headings[index].text
        key = _letters(text)
        if key and key not in old:
            rivals = gone if index < MAX_COMPARED else {}
            wording = _wording(after, index) if rivals else Counter()
            if not any(_is_respelled(was, key) or _is_same_text(gone[was], wording) for was in rivals):
                found.setdefault(key, text)
    return list(found.values())


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()


def _is_respelled(old: str, new: str) -> bool:
    if _DIGITS.findall(old) != _DIGITS.findall(new):
        return False
    likeness = SequenceMatcher(None, old[:100], new[:100])
    return likeness.quick_ratio() >= RESPELLED and likeness.ratio() >= RESPELLED


def _wording(article: Article, index: int) -> Counter[str]:
    """Overlapping pieces of a section's text, which need no notion of a word."""
    text = _letters(article.section_prose(index)[:2000])
    return Counter(text[start : start + 6] for start in range(len(text) - 5))


def _is_same_text(old: Counter[str], new: Counter[str]) -> bool:
    return bool(old) and (old & new).total() >= SAME_TEXT * max(old.total(), new.total())
