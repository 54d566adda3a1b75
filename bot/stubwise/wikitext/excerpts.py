"""Prose as it is quoted to a person: an ellipsis where a template stood for words, and no debris around the others."""

import re

from stubwise.wikitext.article import GAP

_SPAN = "\0"  # stands for the words between `before` and `after`; no prose holds it
_LETTER = rf"[\w{_SPAN}]"
_STOP, _COMMA, _OPENING, _CLOSING = ".!?。！？।؟", ",;，；、،؛", r"(\[（", r")\]）"
_GAPS = rf"{GAP}[{GAP} ]*+"

_STEPS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"[^\S\n]+", " "),
        # A line of boxes or pictures, and those before a line's first word.
        (rf"^[ *]*+{_GAPS}$|^{GAP}++(?![ {_COMMA}])", ""),
        # A footnote clings to the word or the mark before it, or follows the end of a sentence.
        (rf"(?<=[{_STOP}{_COMMA}:\"”»{_CLOSING}]){GAP}++(?<![，、；]{GAP})", ""),
        (rf"(?<={_LETTER}){GAP}++(?!{_LETTER})", ""),
        (rf"(?<=[{_STOP}]) {_GAPS}$", ""),
        # In brackets, an item that is only a pronunciation or a name in another script.
        (rf"(?<=[{_OPENING}])(?: ?(?:{_GAPS})?[{_COMMA}] ?)++", ""),
        (rf"(?:[{_COMMA}] ?(?:{_GAPS})?){{1,9}}+(?=[{_CLOSING}])", ""),
        (rf"(?<=[;；])(?: ?{_GAPS}[{_COMMA}]){{1,9}}+(?=[^{_OPENING}]{{0,300}}[{_CLOSING}])", ""),
        (rf" ?[{_OPENING}][{GAP} ]*+[{_CLOSING}]", ""),
        (rf"{GAP}(?:[ {_COMMA}]*+{GAP})*+", "…"),
        (r"\s+", " "),
    )
]
_DEBRIS, _SPACES = re.compile(rf"[{GAP}{_OPENING}{_CLOSING}]"), _STEPS[-1][0]  # without any, only the last step applies


def excerpt(prose: str) -> str:
    return _tidied(prose).strip()


def around(before: str, after: str) -> tuple[str, str]:
    """The prose on either side of some words. A pair of brackets may hold those."""
    before, _, after = _tidied(before + _SPAN + after).partition(_SPAN)
    return before.lstrip(" *"), after.rstrip()


def _tidied(prose: str) -> str:
    if not _DEBRIS.search(prose):
        return _SPACES.sub(" ", prose)
    for pattern, replacement in _STEPS:
        prose = pattern.sub(replacement, prose)
    return prose
