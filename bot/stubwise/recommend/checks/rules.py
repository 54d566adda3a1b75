"""The checks. Each holds the article against its peers, so none needs to know a language or a wiki's policy."""

from collections.abc import Iterator

import numpy as np

from stubwise.recommend.arrays import MISSING, Array
from stubwise.recommend.index.anatomy import PARTS, Anatomy, parts_of
from stubwise.recommend.index.query import Query
from stubwise.recommend.suggestions import Check

PEERS = 20
FEWEST_PEERS = 5
USUAL = 0.6  # the share of the peers that must have a thing before its lack is a finding
OUTGROWN = 2  # times the stub size, which an article must reach whatever its peers' length


def checks(query: Query) -> tuple[Check, ...]:
    """A page that is still empty lacks everything, and a disambiguation page needs none of it."""
    if not query.article.prose.strip() or query.wiki.conventions.is_disambiguation(query.article):
        return ()
    rules = (_missing_parts, _missing_infobox) if len(_peers(query)) >= FEWEST_PEERS else ()
    return tuple(found for rule in (*rules, _orphaned, _outgrown) for found in rule(query))


def _peers(query: Query) -> Array:
    return query.near_finished.type.rows(PEERS)


def _missing_parts(query: Query) -> Iterator[Check]:
    shares = query.tables[Anatomy].parts[_peers(query)].mean(axis=0)
    for part, has, share in zip(PARTS, parts_of(query.article, query.wiki.conventions), shares, strict=True):
        if not has and share >= USUAL:
            yield Check(f"no-{part}")


def _missing_infobox(query: Query) -> Iterator[Check]:
    """The usual one is named only if the peers agree on it."""
    anatomy, article = query.tables[Anatomy], query.article
    boxes, weights = anatomy.infoboxes[_peers(query)], query.same_type[_peers(query)] ** 2
    votes = np.bincount(boxes[boxes != MISSING], weights[boxes != MISSING], 1) / weights.sum()
    if article.infobox or votes.sum() < USUAL:
        return
    usual = anatomy.infobox_names[votes.argmax()]
    if all(template.name != usual for template in article.templates):  # one that Wikidata fills has no parameters
        yield Check("no-infobox", usual if votes.max() >= USUAL * votes.sum() else "")


def _orphaned(query: Query) -> Iterator[Check]:
    if query.tables[Anatomy].is_whole_wiki and not len(query.linkers) and not _may_have_navbox(query):
        yield Check("no-inbound")


def _may_have_navbox(query: Query) -> bool:
    """A navigation box links the article from every other that has the box, which their wikitext does not show."""
    article = query.article
    words = (run.start for run in reversed(article.runs) if article.prose[run.at : run.at + run.length].strip())
    text_end = next(words, 0)
    closing = [one for one in article.templates if one.start > text_end and not one.parameters]
    others = sum(not query.wiki.conventions.is_stub_template(one.name) for one in closing)
    return others > len(article.reference_lists)


def _outgrown(query: Query) -> Iterator[Check]:
    """Tagged as a stub, yet longer than a quarter of the peers that are none."""
    wiki, article = query.wiki, query.article
    paragraphs = sum(len(line) for line in article.prose.split("\n") if not line.startswith("*"))
    if paragraphs < OUTGROWN * wiki.conventions.stub_size or not wiki.conventions.is_tagged_stub(article):
        return
    if not len(_peers(query)) or paragraphs >= np.quantile(wiki.sizes[_peers(query)], 0.25):
        yield Check("not-a-stub")
