"""An article's fields: each is a bag of terms, in which similar articles can be sought."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.text.tokens import Joined, first_sentence, keys_of, paired, stems_by_string
from stubwise.wikitext.article import Article

LONGEST_TEXT = 12_000  # characters read of an article: by then its subject is plain
LEAD_READ = 350
EARLIEST_LIVING = 1915  # a year of birth
YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")

_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")
_DIGITS = re.compile(r"\d")


class Fields[T](NamedTuple):
    infobox: T  # the lead's templates, and the infobox's parameters
    opening: T  # the title and the first sentence, which say what type of thing this is
    categories: T
    text: T
    links: T


# How much each field counts when the question is what type of thing an article is about, and what subject.
# Chosen by the nDCG of a plain vote in the backtest.
TYPE = Fields(infobox=0.1, opening=0.2, categories=0.2, text=0.4, links=0.1)
SUBJECT = Fields(infobox=0.03, opening=0.07, categories=0.15, text=0.5, links=0.25)

type Terms = tuple[Array, Array]
"""For each term of several articles, the article's position among them and the term's key."""


def blend(weights: Fields[float], similarities: Fields[Array] | Array) -> Array:
    """The weighted sum over the fields, which may be the rows of one array."""
    return np.array(weights, np.float32) @ similarities


def terms(articles: Sequence[Article], linked: Terms, language: str) -> Fields[Terms]:
    """Each field's terms, repeated as often as they count. `linked` holds the ids of the pages linked."""
    texts = [[article.prose[:LONGEST_TEXT] for article in articles], [article.title for article in articles]]
    texts += [
        [_BRACKETED.sub("", _predicate(one)) for one in articles],
        ["\n".join(one.categories) for one in articles],
    ]
    tokens = Joined([text for part in texts for text in part], language)
    starts, stems = tokens.stems()
    strings = tokens.owners(starts)
    edges = strings.searchsorted(len(articles) * np.arange(len(texts) + 1))
    prose, title, predicate, categories = (
        (strings[start:stop] % len(articles), stems[start:stop]) for start, stop in pairwise(edges)
    )
    lead_ends = tokens.edges[: len(articles)] + [len(article.lead) for article in articles]
    lead = _only(prose, starts[: edges[1]] < lead_ends[prose[0]])

    place = np.arange(len(predicate[0])) - predicate[0].searchsorted(predicate[0])
    early = _only(predicate, place < 8)
    pairs = _only((early[0][1:], paired(early[1][:-1], early[1][1:])), early[0][1:] == early[0][:-1])
    boxes, shapes, names = _keyed(articles, _infobox, _shapes, lambda article: article.categories)
    return Fields(
        boxes,
        _together(shapes, _only(predicate, place < 30), early, pairs, (title[0], paired(title[1], 0))),
        _together((names[0], paired(names[1], 0)), categories),
        _together(prose, lead, title, title, title),
        (linked[0], linked[1].astype(np.uint64)),
    )


def _only(found: Terms, chosen: Array) -> Terms:
    return found[0][chosen], found[1][chosen]


def _together(*parts: Terms) -> Terms:
    return np.concatenate([owners for owners, _ in parts]), np.concatenate([keys for _, keys in parts])


def _keyed(articles: Sequence[Article], *listings: Callable[[Article], Sequence[str]]) -> Iterator[Terms]:
    """For each listing, the names that it gives as terms."""
    lists = [listing(article) for listing in listings for article in articles]
    owners, keys = np.arange(len(lists)).repeat([*map(len, lists)]), keys_of([*chain.from_iterable(lists)])
    for start, stop in pairwise(owners.searchsorted(len(articles) * np.arange(len(listings) + 1))):
        yield owners[start:stop] % len(articles), keys[start:stop]


def title_terms(title: str) -> Array:
    """A title's words, its two ends and its shape, which tell a name from a species even if the words are new."""
    words = _DIGITS.sub("0", title).split() or [""]
    shape = "".join("A" if word[:1].isupper() else "a" if word[:1].isalpha() else word[:1] for word in words)
    ends = [f"{words[0]} ", f" {words[-1]}", *(f"-{words[-1][-size:]}" for size in (2, 3, 4)), f"{words[0][-2:]}- "]
    return keys_of([*words, *ends, f"shape {shape.replace('A', '^')}"])


def _infobox(article: Article) -> list[str]:
    lead_end = article.headings[0].start if article.headings else article.size
    names = [template.name for template in article.templates if template.start < lead_end]
    if box := article.infobox:
        names += [box.name, *box.name.split()] * 4
        names += ["|" + name.replace("_", " ").rstrip("0123456789") for name in set(box.parameters)]
    return names


def defining_terms(articles: Sequence[Article]) -> Terms:
    """The terms that state a fact about the subject, as a word in passing does not."""
    (owners, names), shapes = _keyed(articles, lambda article: article.categories, _shapes)
    return _together((owners, paired(names, 0)), shapes)


def _predicate(article: Article) -> str:
    """The first sentence, after the subject's bold name."""
    start, end = first_sentence(article.prose)
    return article.prose[article.bold[0][1] if article.bold and article.bold[0][1] < end else start : end]


def lead_terms(articles: Sequence[Article], language: str) -> Terms:
    """The words of the title, the categories and the first few sentences."""
    texts = ["\n".join([article.title, *article.categories, article.lead[:LEAD_READ]]) for article in articles]
    return _together(stems_by_string(texts, language), *_keyed(articles, _shapes))


def years(article: Article) -> tuple[int, int]:
    """The first and the last year that the categories and the first few sentences name, or zeros."""
    found = [*map(int, YEAR.findall(" ".join([*article.categories, article.lead[: 2 * LEAD_READ]])))]
    return min(found, default=0), max(found, default=0)


def life_years(article: Article) -> list[int]:
    """The years in brackets after the subject's name."""
    return [*map(int, YEAR.findall("".join(_BRACKETED.findall(_predicate(article))[:2])))]


def _shapes(article: Article) -> list[str]:
    """One recent year in brackets marks a living person, and two years a dead one, in any language."""
    found = life_years(article)
    shapes = [f"{min(len(found), 2)} years from {found[0] > EARLIEST_LIVING}"] if found else []
    return shapes + ["italic name"] * any(span in article.italic[:3] for span in article.bold[:1])


def category_names(article: Article) -> Array:
    """One key for each category."""
    return paired(keys_of(article.categories), 0)
