"""The anchor dictionary: the phrases that editors link, to which pages, and how often where they could."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend import disk
from stubwise.recommend.anchors.affixes import Affixes
from stubwise.recommend.anchors.search import Occurrences, PhraseSearch, beginnings_of, enclosing
from stubwise.recommend.arrays import MISSING, Array, KeyTable, Ragged, distinct, entries, from_rows, highest, runs
from stubwise.recommend.index.pages import TITLES_AT_ONCE, Pages
from stubwise.recommend.index.sample import ArticleSample, in_batches
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.tokens import Joined, Tokens, keys_of, paired
from stubwise.wikitext.article import LEAD, Article, Place

COUNTED = 8000  # characters of each article in which phrases are counted; further down, editors link less

RARE = 30  # a count in which one article's own share matters

SEEN, LINKED, SEEN_IN_LEAD, LINKED_IN_LEAD = range(4)
TITLE, REDIRECT, SHORT_TITLE = 1, 2, 4

_USES = np.array([8, 16], np.int8)  # a link's words in lower case, and with a capital
_QUALIFIER = re.compile(r" ?[(（].*[)）]$|, .*|[་།]+$")  # a Tibetan title ends in a mark that running text lacks


@dataclass(frozen=True)
class AnchorDictionary(PhraseSearch):
    """Phrases are matched whatever their case, and counted apart by whether they start with a capital."""

    senses: csr_array  # keys by pages; a value holds the bits TITLE, REDIRECT and SHORT_TITLE
    uses: Array  # for each entry of `senses`, by capital: the articles that link that page with that phrase
    counts: Array  # keys by capital by SEEN, LINKED...: numbers of articles
    own_cells: (
        Ragged  # by row in the whole wiki, the RARE places in the flattened `counts` to which it added one; sorted
    )
    own_uses: Ragged  # and what it added to `uses`, as sorted `use_keys`

    @classmethod
    def learn(cls, source: Learner) -> AnchorDictionary:
        sample = source.sample
        dictionary = _collect(sample, source[Pages])
        return replace(dictionary, **_count(sample, dictionary))

    def find(self, tokens: Tokens) -> Occurrences:
        """Every phrase in a text, those inside others too."""
        return self.whole(tokens, self.stretches(tokens))

    def whole(self, tokens: Tokens, stretches: Occurrences) -> Occurrences:
        """Those that are phrases, and not part of a longer word."""
        found = stretches.only(self.senses.indptr[stretches.phrases + 1] > self.senses.indptr[stretches.phrases])
        found = found.only(self.affixes.are_words(tokens, found.starts, found.ends))
        is_cut = (found.starts > tokens.starts[found.first]) | (found.ends < tokens.ends[found.last])
        return found.only(~self._is_in_other_title(found, len(tokens))) if is_cut.any() else found

    def _is_in_other_title(self, found: Occurrences, tokens: int) -> Array:
        """What looks like an affix may belong to the word: 경기도 is a province, and not 경기 with a particle."""
        usual, lengths, count = self.senses.indptr[found.phrases], found.ends - found.starts, self.senses.shape[1]
        pages, words = self.senses.indices[usual], np.unique(found.first * tokens + found.last, return_inverse=True)[1]
        longest = highest(words, (self.senses.data[usual] > 0) * (lengths * count + pages), len(words))[words]
        return (longest // count > lengths) & (longest % count != pages)

    def titles_in(self, texts: Sequence[str]) -> tuple[Array, Array, Array]:
        """For each title that stands in a text: which text, the page, and the length, or 0 within a longer one."""
        tokens = Joined(texts, self.language)
        first, last, starts, ends, phrases = self.find(tokens)
        which, senses = entries(self.senses, phrases, 3)
        titled = self.senses.data[senses] > 0
        which, pages = which[titled], self.senses.indices[senses[titled]]
        lengths = (ends - starts)[which] * (enclosing(first[which], last[which], np.ones(len(which))) == 0)
        return tokens.owners(starts[which]), pages, lengths

    def cells(self, articles: Sequence[Article]) -> tuple[Array, Array]:
        """To how many places in the flattened `counts` each article adds one, and those places."""
        tokens = Joined([article.prose[:COUNTED] for article in articles], self.language)
        found = self.find(tokens)
        owners = tokens.owners(found.starts)
        seen = owners << 32 | 8 * found.phrases + 4 * tokens.is_capital(found.starts)
        leads = tokens.edges[:-1] + [len(article.lead) for article in articles]
        links = [[link for link in one.links if 0 <= link.at < COUNTED - len(link.anchor)] for one in articles]
        anchors = [link.anchor.strip() for own in links for link in own]
        phrases = self.keys.locate(keys_of(anchors, self.language))
        linked = np.arange(len(articles)).repeat([*map(len, links)]) << 32 | 8 * phrases + 4 * _capitals(anchors)
        in_lead = np.array([link.section == LEAD for own in links for link in own], bool)
        cells = distinct(
            np.concatenate([
                seen + SEEN, seen[found.starts < leads[owners]] + SEEN_IN_LEAD,
                linked + LINKED, linked[in_lead] + LINKED_IN_LEAD,
            ])
        )  # fmt: skip
        cells = cells[cells >= 0]
        return np.bincount(cells >> 32, minlength=len(articles)), cells.astype(np.uint32)


def use_keys(phrases: Array, pages: Array, capitals: Array) -> Array:
    """A short key for each use of a phrase, given by its key, as a link to a page."""
    return (paired(paired(paired(phrases, pages), capitals), 0) >> np.uint64(32)).astype(np.uint32)


def short_title(title: str) -> str:
    """A title without what sets it apart from its namesakes: "Mercury" of "Mercury (element)"."""
    return _QUALIFIER.sub("", title) or title


def _capitals(texts: Sequence[str]) -> Array:
    return np.array([text[:1].isupper() for text in texts], bool)


class _Senses(NamedTuple):
    """One entry for each link or title that gives a phrase for a page, and one for each beginning of a phrase."""

    keys: Array
    pages: Array  # MISSING for a beginning
    origins: Array  # TITLE, REDIRECT, SHORT_TITLE or one of _USES

    @classmethod
    def of(cls, texts: Sequence[str], keys: Array, pages: Array, origins: Array, language: str) -> _Senses:
        usable, beginnings = beginnings_of(texts, language)
        usable &= pages != MISSING
        filling = np.full(len(beginnings), MISSING, np.int8)
        return cls(np.append(keys[usable], beginnings), *(np.append(one[usable], filling) for one in (pages, origins)))


def _from_links(pages: Pages, articles: list[Article]) -> tuple[_Senses, disk.Block]:
    """Of each distinct pair of a phrase and the page that an article links with it; and each article's `use_keys`."""
    pairs = [
        dict.fromkeys((link.anchor.strip(), link.target) for link in one.links if link.place is not Place.REFERENCE)
        for one in articles
    ]
    texts, targets = [text for own in pairs for text, _ in own], pages.ids(target for own in pairs for _, target in own)
    keys, capitals = keys_of(texts, pages.language), _capitals(texts)
    uses = distinct(np.arange(len(articles)).repeat([*map(len, pairs)]) << 32 | use_keys(keys, targets, capitals))
    senses = _Senses.of(texts, keys, targets, _USES[capitals.astype(int)], pages.language)
    return senses, (np.bincount(uses >> 32, minlength=len(articles)), uses.astype(np.uint32))


def _from_titles(pages: Pages, ids: Sequence[int]) -> _Senses:
    titles = [pages.title(page) for page in ids]
    shortened = {page: short for page, title in zip(ids, titles, strict=True) if (short := short_title(title)) != title}
    texts, targets = [*titles, *shortened.values()], pages.final[[*ids, *shortened]]
    origins = np.append(np.where(targets[: len(ids)] == ids, TITLE, REDIRECT), [SHORT_TITLE] * len(shortened))
    return _Senses.of(texts, keys_of(texts, pages.language), targets, origins.astype(np.int8), pages.language)


def _collect(sample: ArticleSample, pages: Pages) -> AnchorDictionary:
    """A dictionary whose counts are still to be filled in."""
    folder, types = sample.data, (np.uint64, np.int32, np.int8)
    chunks = sample.scan_all("Collecting phrases", partial(_from_links, pages))
    *from_links, use_counts, own_uses = disk.columns(
        folder, ((*senses, *uses) for senses, uses in chunks), (*types, np.int32, np.uint32)
    )
    found = chain(
        disk.read(from_links),
        sample.workers.chunks("Collecting titles", partial(_from_titles, pages), range(len(pages)), TITLES_AT_ONCE),
    )
    keys, continues, counts, targets, flags, uses = disk.columns(
        folder,
        (_entries(*block) for block in disk.by_key(folder, found, types)),
        (np.uint64, bool, np.int32, np.int32, np.int8, np.int32),
    )
    return AnchorDictionary(
        KeyTable.of(keys), continues, Affixes.of(sample, pages.language), pages.language,
        from_rows(counts, targets, flags, len(pages)), uses.reshape(-1, 2), np.zeros((0, 2, 4), np.int32),
        Ragged.of([], np.uint32), Ragged.cut(own_uses, use_counts),
    )  # fmt: skip


def _entries(keys: Array, pages: Array, origins: Array) -> disk.Block:
    """Of sorted _Senses: each key, whether it continues, and how many senses it has; then those, commonest first."""
    starts, counts = runs(keys)
    phrases, is_sense = np.arange(len(starts)).repeat(counts), pages != MISSING
    continues = np.bincount(phrases[~is_sense], minlength=len(starts)) > 0
    pairs, sense = np.unique(phrases[is_sense] << 32 | pages[is_sense], return_inverse=True)
    origins = origins[is_sense]
    uses = np.stack([np.bincount(sense[origins == use], minlength=len(pairs)) for use in _USES], 1)
    flags = np.zeros(len(pairs), np.int8)
    for bit in (TITLE, REDIRECT, SHORT_TITLE):
        flags[sense[origins == bit]] |= bit
    order = np.argsort((pairs >> 32 << 32) - uses.sum(axis=1) - 2 * (flags & (TITLE | REDIRECT) > 0), kind="stable")
    senses = np.bincount(pairs >> 32, minlength=len(starts))
    return keys[starts], continues, senses, pairs[order].astype(np.int32), flags[order], uses[order]


def _count(sample: ArticleSample, dictionary: AnchorDictionary) -> dict[str, Any]:
    """The fields `counts` and `own_cells`."""
    folder, size = sample.data, 8 * len(dictionary.continues)

    def tallies() -> Iterator[disk.Block]:
        chunks = disk.numbered(sample.scan_all("Counting phrases", in_batches(dictionary.cells)))
        done = 0
        for cells, rows in disk.by_key(folder, ((cells, rows) for rows, cells in chunks), (np.uint32, np.int32)):
            counts = np.bincount(cells - done)
            is_rare = counts[cells - done] <= RARE
            yield counts, rows[is_rare], cells[is_rare]
            done += len(counts)
        yield np.zeros(size - done, np.int32), np.zeros(0), np.zeros(0)

    counts, *rare = disk.columns(folder, tallies(), (np.int32, np.int32, np.uint32))
    by_row = disk.by_key(folder, disk.read(rare), (np.int32, np.uint32))
    return {"counts": counts.reshape(-1, 2, 4), "own_cells": disk.ragged(folder, by_row, sample.total, np.uint32)}
