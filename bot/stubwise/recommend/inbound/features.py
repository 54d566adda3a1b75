"""What speaks for and against an article coming to link the query."""

from functools import wraps

import numpy as np

from stubwise.recommend.arrays import Array, among, best, entries, highest, locate, mean_of_best, means
from stubwise.recommend.inbound.candidates import linked_rows, siblings, vote
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.links.candidates import naming, title_stems
from stubwise.recommend.naming.index import AGAIN, CAPITAL, IN_LEAD, INFLECTED, users
from stubwise.recommend.naming.names import Origin
from stubwise.recommend.ranking.features import FeatureGroup, Features, logged

LINKS_READ = 100  # of each candidate


def _kept(group: FeatureGroup) -> FeatureGroup:
    """The prior is made of features too, so these are asked for twice."""
    results = per_query(lambda query: dict[bytes, Features]())

    @wraps(group)
    def cached(query: Query, rows: Array) -> Features:
        if (key := rows.tobytes()) not in results(query):
            results(query)[key] = group(query, rows)
        return results(query)[key]

    return cached


@_kept
def named(query: Query, rows: Array) -> Features:
    """Whether the source uses a name of the subject, and how."""
    found = users(query)
    bits = {"again": AGAIN, "inflected": INFLECTED, "in lead": IN_LEAD, "capital": CAPITAL}
    return {
        **{origin.name.lower(): _of_users(query, rows, found.rarity * (found.origins == origin)) for origin in Origin},
        **{name: _of_users(query, rows, 1.0 * (found.bits & bit > 0)) for name, bit in bits.items()},
        "any": _of_users(query, rows, np.ones(len(found.rows))),
        "near": _of_users(query, rows, np.sqrt(found.rarity * query.same_subject[found.rows])),
        "users": np.log1p(len(found.rows)),
        "title's words": logged(naming(query)[rows]),
    }


@_kept
def similarity(query: Query, rows: Array) -> Features:
    fields = query.similarities._asdict() | {"subject": query.same_subject}
    features = {name: logged(values[rows]) for name, values in fields.items()}
    for name in ("subject", "text", "links", "categories"):
        top = fields[name][best(fields[name], 50)]
        features[f"{name} rank"] = np.log1p((-top).searchsorted(-fields[name][rows] + 1e-6))
        features[f"{name} against best"] = fields[name][rows] / (top[:3].sum() / 3 + 0.01)
    return features


@_kept
def votes(query: Query, rows: Array) -> Features:
    """The share of each group of neighbours that the source links."""
    return {name: logged(shares) for name, shares in vote(query).shares(rows).items()}


@_kept
def graph(query: Query, rows: Array) -> Features:
    """How the source stands to the query's own links and linkers."""
    wiki, count = query.wiki, len(rows)
    owners, found = entries(wiki.links, rows, LINKS_READ)
    pages = wiki.links.indices[found]
    targets = wiki.rows[pages]
    alike = query.same_subject[targets] * (targets >= 0)
    shared = among(pages, query.linked) / np.log(wiki.inlinks(pages) + 2) ** 2
    return {
        "linked": among(rows, linked_rows(query)),
        "linked by linkers": np.log1p(np.bincount(siblings(query), minlength=len(wiki))[rows]),
        "links linkers": np.log1p(np.bincount(owners, among(targets, np.sort(query.linkers)), count)),
        "shared links": np.bincount(owners, shared, count),
        "rarest shared link": highest(owners, shared, count),
        "targets' best similarity": logged(highest(owners, alike, count)),
        "targets' mean similarity": logged(means(owners, alike, count)),
    }


@_kept
def return_link(query: Query, rows: Array) -> Features:
    """Whether the query links the source, how early, and how likely the source is to return a link."""
    pages, is_linked = query.wiki.page_ids[rows], among(rows, linked_rows(query))
    own = query.wiki.pages.ids(link.target for link in query.article.links[:LINKS_READ] if link.at >= 0)
    rate, linkers = return_rate(query, rows), query.backlink_similarity(pages, subject=query.same_subject)
    return {
        "early": ((pages[:, None] == own) / np.sqrt(np.arange(len(own)) + 1)).max(axis=1, initial=0),
        "seldom linked": is_linked / np.sqrt(query.inlinks(pages) + 1),
        "rate": rate,
        "expected": is_linked * rate,
        "linkers' similarity": logged(linkers["linkers' best subject"]),
    }


def return_rate(query: Query, rows: Array) -> Array:
    """Of the articles like the query that link a source, the share that it links back, as a district does its towns."""
    wiki, count = query.wiki, len(rows)
    linking, back = entries(wiki.backlinks, wiki.page_ids[rows], LINKS_READ)
    owners, out = entries(wiki.links, rows, 3 * LINKS_READ)
    linkers, targets = wiki.backlinks.indices[back], wiki.rows[wiki.links.indices[out]]
    returned = among(linking * len(wiki) + linkers, np.sort((owners * len(wiki) + targets)[targets >= 0]))
    alike = query.same_type[linkers] ** 2
    return np.bincount(linking, alike * returned, count) / (np.bincount(linking, alike, count) + 0.05)


def titles(query: Query, rows: Array) -> Features:
    """How much of the source's title is in the query."""
    words, pages = query.tables[TitleWords], query.wiki.page_ids[rows]
    within = {"title": title_stems(query), "text": query.terms.text, "categories": query.terms.categories}
    return {name: words.shared(pages, stems)[1] for name, stems in within.items()}


def source(query: Query, rows: Array) -> Features:
    wiki = query.wiki
    return {
        "size": np.log1p(wiki.sizes[rows]),
        "links": np.log1p(wiki.links.indptr[rows + 1] - wiki.links.indptr[rows]),
        "inlinks": np.log1p(wiki.inlinks(wiki.page_ids[rows])),
        "list": wiki.pages.lists[wiki.page_ids[rows]],
    }


def subject(query: Query, rows: Array) -> Features:
    return {
        "linkers": np.log1p(len(query.linkers)),
        "links": np.log1p(len(query.linked)),
        "closeness": mean_of_best(query.same_subject, 5),
    }


def _of_users(query: Query, rows: Array, values: Array) -> Array:
    """For each row, the highest value among its entries in `users`."""
    order = rows.argsort()
    places = locate(rows[order], users(query).rows)
    return highest(order[places[places >= 0]], values[places >= 0], len(rows))
