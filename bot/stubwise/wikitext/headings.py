"""The words that a heading shows. Templates are not expanded, but most of those in a heading only style its words."""

import re
from itertools import pairwise

from stubwise.wikitext.brackets import Bracket, find_brackets
from stubwise.wikitext.dialect import TEMPLATE, Dialect
from stubwise.wikitext.masking import ABSENT
from stubwise.wikitext.wikilinks import visible

# By name, in lower case: templates that show nothing, that name a language first, and that show their first parameter.
# The gadget reads these patterns too.
SHOWS_NOTHING = re.compile(r"an[ck]h?(?:or|er|re|la|ora)s?|anchor .*|âncora|kotwica|якорь|якір|[锚錨][点點]?|アンカー")
AFTER_LANGUAGE = re.compile(r"(?:rtl-)?lang(?:x|ue)?|transl(?:it|iteration)?|script")
SHOWS_FIRST = re.compile(
    r"lang-.+|v(?:isible )?anchor|no(?:wrap|br|break|bold|italic)|small(?:er|caps)?|big|em|abbr|nihongo|math|mvar"
)
_NAMED = re.compile(r"([^=\[\]{}]*+)=(.*)", re.DOTALL)
_WORD = re.compile(r"\w")


def heading_text(masked: str, dialect: Dialect) -> str:
    """Beside other words, an unknown template is taken for an icon or a note. Alone, it must be what is shown."""
    text = visible(_with_words(masked, dialect, guess=False), dialect)
    if "{{" in masked and not _WORD.search(text):
        text = visible(_with_words(masked, dialect, guess=True), dialect)
    return " ".join(text.split())


def _with_words(text: str, dialect: Dialect, *, guess: bool) -> str:
    if "{{" not in text:
        return text
    pieces, done = list[str](), 0
    for bracket in find_brackets(text):
        if not bracket.is_link and bracket.start >= done:
            name = dialect.name_in(TEMPLATE, bracket.name(text).replace(ABSENT, ""))
            shown = _shown(name, _parameters(text, bracket), guess=guess)
            pieces += text[done : bracket.start], _with_words(shown, dialect, guess=guess)
            done = bracket.end
    return "".join([*pieces, text[done:]])


def _shown(name: str, parameters: dict[str, str], *, guess: bool) -> str:
    key = name.lower()
    if AFTER_LANGUAGE.fullmatch(key):
        return parameters.get("text") or parameters.get("3") or parameters.get("2", "")
    if SHOWS_FIRST.fullmatch(key):
        return parameters.get("text") or parameters.get("1", "")
    if not guess or SHOWS_NOTHING.fullmatch(key):
        return ""
    unnamed = [value for number, value in parameters.items() if number.isdigit() and value.strip()]
    return unnamed[-1] if unnamed else name  # options come before the words, as in {{color|red|Course}}


def _parameters(text: str, template: Bracket) -> dict[str, str]:
    found, unnamed = {}, 0
    for pipe, end in pairwise([*template.pipes, template.end - 2]):
        if named := _NAMED.match(text, pipe + 1, end):
            found[named[1].strip()] = named[2]
        else:
            unnamed += 1
            found[str(unnamed)] = text[pipe + 1 : end]
    return found
