"""What the model keeps of each article's versions in other languages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from scipy.sparse import csr_array

from stubwise.corpus.languages import Counterpart, all_counterparts
from stubwise.recommend.arrays import MISSING, Array, Strings, from_rows, joined, locate
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.languages.alignment import Outlines, match_headings
from stubwise.recommend.suggestions import LanguageVersion
from stubwise.wikitext.article import Article, heading_key

MAX_HEADINGS = 40  # of one outline: each is set against each of ours
HALF_WEIGHT = 20  # a link this far down counts half, since an article links its main subjects first


@dataclass(frozen=True)
class Languages:
    pages: Array  # the sorted ids of the articles that have versions; the fields below have a row for each
    versions: Strings  # a list of LanguageVersion, as JSON
    links: csr_array  # by pages; a value is the share of the versions that link it, weighted by its place
    headings: csr_array  # by our headings; a value is the share of the versions that have it

    @classmethod
    def learn(cls, source: Learner) -> Languages:
        wiki, found = source[WikiIndex], dict(all_counterparts(source.corpus))
        articles = sorted(source.corpus.articles(found), key=lambda article: wiki.pages.id(article.title))
        counterparts = [found[article.title] for article in articles]
        versions = _with_our_headings(articles, counterparts, wiki)
        return cls(
            wiki.pages.ids(article.title for article in articles),
            Strings.of([msgspec.json.encode(own).decode() for own in versions]),
            _matrix([[_links(one, wiki) for one in own] for own in counterparts], len(wiki.pages)),
            _matrix([[_headings(one, wiki) for one in own] for own in versions], len(wiki.headings.names)),
        )

    def row_of(self, page: int) -> int:
        return int(locate(self.pages, np.array([page]))[0])

    def versions_of(self, page: int) -> list[LanguageVersion]:
        return msgspec.json.decode(self.versions[self.row_of(page)] or "[]", type=list[LanguageVersion])


def _with_our_headings(
    articles: Sequence[Article], counterparts: Sequence[list[Counterpart]], wiki: WikiIndex
) -> list[list[LanguageVersion]]:
    spellings: dict[str, str] = {}
    pairs: dict[str, list[Outlines]] = defaultdict(list)
    for article, own in zip(articles, counterparts, strict=True):
        outline = [article.headings[index].text for index in article.top_level]
        spellings |= {heading_key(text): text for text in outline}
        for version in own:
            pairs[version.language].append(Outlines(_keys(outline), _keys(version.outline)))
    spellings |= {heading_key(name): name for name in wiki.headings.names}
    matches = {language: iter(match_headings(own)) for language, own in pairs.items()}

    def shown(version: Counterpart) -> LanguageVersion:
        outline = tuple(version.outline[:MAX_HEADINGS])
        # Related languages share headings, as English and Simple English do.
        same = (key if key in wiki.headings.ids else "" for key in _keys(outline))
        ours = (spellings.get(match or key) for match, key in zip(next(matches[version.language]), same, strict=True))
        return LanguageVersion(
            version.language, version.title, version.url, version.size, outline, tuple(ours), version.references,
            tuple(version.cited),
        )  # fmt: skip

    return [[shown(version) for version in own] for own in counterparts]


def _keys(outline: Sequence[str]) -> list[str]:
    return [heading_key(text) for text in outline[:MAX_HEADINGS]]


def _links(version: Counterpart, wiki: WikiIndex) -> dict[int, float]:
    pages = dict.fromkeys(wiki.pages.ids(version.links).tolist())
    return {page: HALF_WEIGHT / (HALF_WEIGHT + place) for place, page in enumerate(pages)}


def _headings(version: LanguageVersion, wiki: WikiIndex) -> dict[int, float]:
    return {wiki.headings.id(heading): 1 for heading in version.headings if heading}


def _matrix(rows: Iterable[Sequence[dict[int, float]]], width: int) -> csr_array:
    """Each row is the mean over an article's versions, with its columns sorted."""
    means = []
    for versions in rows:
        total: Counter[int] = Counter()
        for weights in versions:
            total.update(weights)
        means.append({column: total[column] / len(versions) for column in sorted(total) if column != MISSING})
    columns = joined([np.array(list(mean)) for mean in means], np.int32)
    values = joined([np.array(list(mean.values())) for mean in means], np.float32)
    return from_rows(np.array([len(mean) for mean in means], int), columns, values, width)
