"""Whether a sentence is about the subject, and can be understood away from its article.

Most sentences that link a subject are about something else: "The town lies 20 km from X", "He was born in X". With no
grammar to go by, the sure sign is that a sentence opens with a name, in its plain form.
"""

import re
from typing import NamedTuple

from stubwise.recommend.anchors.dictionary import short_title
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.naming.index import own_names
from stubwise.recommend.naming.names import names_of
from stubwise.recommend.naming.occurrences import Occurrence
from stubwise.recommend.naming.senses import proper_names
from stubwise.wikitext.article import GAP, Article
from stubwise.wikitext.script import latin_length

# Chosen by reading what they let through, for stubs of three wikis. The first three are similarities of articles.
RELATED = 0.02  # under which a link is more likely meant for a namesake
NEAR = 0.1  # from which a link on a common noun, or a name without a link, means the subject itself
KIN = 0.2  # from which a fact about the other article's subject is one about this too
FEW_LINKERS = 5  # a subject with more is the background of their sentences: a country, a genre
ENUMERATION = 0.3  # commas for each word
ONE_FACT = 130  # characters; in a longer sentence about something else, the subject is a detail

_DATED_OPENING = re.compile(r"(?:\w+,? ){0,3}\d{4}(?:-\d\d){0,2},? ")  # "In May 1998, "
_BRACKETED = re.compile(r"\([^()]*\)")
_NAME_GOES_ON = re.compile(r"[-/]|(?:,| [—–])? (\w)")


class Statement(NamedTuple):
    """A sentence of another article that links or names the subject."""

    article: Article
    nearness: float  # of that article
    before: str  # the sentence up to the subject
    subject: Occurrence
    after: str

    @property
    def words(self) -> str:
        return self.article.prose[self.subject.at : self.subject.stop]


def is_about_subject(query: Query, statement: Statement) -> bool:
    return _opens_with_subject(query, statement) or _relates_two_names(query, statement)


def _opens_with_subject(query: Query, statement: Statement) -> bool:
    source, similarity, before, subject, after = statement
    name = _by_lower_case(query).get(statement.words.lower())
    if name is None or not _is_opening(before, query.article):
        return False
    if (following := _NAME_GOES_ON.match(after)) and (not following[1] or following[1].isupper()):
        return False
    if after.startswith(",") and after.count(",") > ENUMERATION * len(after.split()):
        return False
    is_proper = name in proper_names(query)
    if not subject.name:  # a link
        return similarity >= (RELATED if is_proper else NEAR)
    # In "Charles Darwin", "Darwin" is short for that article's own subject.
    return is_proper and similarity >= NEAR and name.lower() not in source.title.lower()


def _relates_two_names(query: Query, statement: Statement) -> bool:
    """It opens with its own article's name and links a subject that few do, as in "Hakyll is written in Haskell"."""
    source, similarity, before, subject, after = statement
    if subject.name or similarity < KIN or len(query.linkers) > FEW_LINKERS:
        return False
    if short_title(query.article.title) not in proper_names(query):
        return False
    sentence = f"{before}{statement.words}{after}".replace(GAP, "")
    if before.count("(") > before.count(")") or latin_length(_BRACKETED.sub("", sentence)) > ONE_FACT:
        return False
    openings = (before.partition(name) for name in names_of(source))
    return any(name and _is_opening(opening, source) for opening, name, _ in openings)


def _is_opening(words: str, article: Article) -> bool:
    """Whether a name after these words opens its sentence. "The" may stand there if it does in the article's lead."""
    dated = _DATED_OPENING.match(words)
    particle = article.prose[: article.bold[0][0]].strip(f" \n{GAP}") if article.bold else ""
    return words[dated.end() if dated else 0 :].strip().lower() in ("", particle.lower())


@per_query
def _by_lower_case(query: Query) -> dict[str, str]:
    return {name.lower(): name for name in own_names(query)}
