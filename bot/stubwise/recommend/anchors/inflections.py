"""The endings that words take in running text, learned from links such as [[compiler]]s."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from stubwise.recommend.anchors.dictionary import short_title
from stubwise.recommend.anchors.search import Occurrences, PhraseSearch
from stubwise.recommend.arrays import MISSING, Array, locate, numbered, ranges
from stubwise.recommend.index.sample import subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.spelling import folded
from stubwise.recommend.text.tokens import LETTER, Tokens, keys_of
from stubwise.wikitext.article import Article

MAX_ARTICLES = 6000
LONGEST_ENDING = 6
SHORTEST_ROOT = 3
MAX_INFLECTIONS = 400
RAREST = 1 / 250  # beside the commonest inflection: in English, rarer ones are wrong 99 times in 100
FEWEST = 2  # distinct links
PLURAL_IN_S = "en", "fr", "es", "pt", "ca", "gl"  # known even to a wiki that is too small to show it


@dataclass(frozen=True)
class Inflections:
    endings: Array  # for each inflection, the key of the ending in running text; sorted
    bases: Array  # the key of the ending that the title has in its place
    weights: Array  # how many distinct links show that inflection

    @classmethod
    def learn(cls, source: Learner) -> Inflections:
        language = source.corpus.dialect.language

        def read(articles: list[Article]) -> set[tuple[str, str, str]]:
            links = (link for article in articles for link in article.links)
            return {found for link in links if (found := _inflection(link.anchor, link.target, language))}

        chunks = source.sample.scan("Learning inflections", read, subsample(source.sample.titles, MAX_ARTICLES))
        counts = Counter(found[1:] for found in set().union(*chunks))
        if language.partition("-")[0] in PLURAL_IN_S:
            counts["s", ""] = max(counts["s", ""], FEWEST)
        ranked = sorted(counts, key=lambda pair: (-counts[pair], pair))[:MAX_INFLECTIONS]
        kept = [pair for pair in ranked if counts[pair] >= max(FEWEST, RAREST * counts[ranked[0]])]
        endings, bases = (keys_of([pair[side] for pair in kept], language) for side in (0, 1))
        order = np.argsort(endings, kind="stable")
        return cls(endings[order], bases[order], np.array([counts[pair] for pair in kept], int)[order])

    def find(self, tokens: Tokens, search: PhraseSearch, stretches: Occurrences) -> tuple[Occurrences, Array]:
        """The phrases that stand in a text with their last word inflected, likeliest first, and their weights.

        Each is a word alone, or one of the search's stretches with the word after it.
        """
        begun = stretches.only(search.continues[stretches.phrases] & (stretches.ends == tokens.ends[stretches.last]))
        alone, starts = search.affixes.openings(tokens)
        first, last = np.append(alone, begun.first), np.append(alone, begun.last + 1)
        starts = np.append(starts, begun.starts)
        stretch = np.flatnonzero(np.append(tokens.classes == LETTER, False)[last])
        # Most words stand in a text several times, and one of those stands for all.
        spellings, spelling = numbered(tokens.between(starts[stretch], tokens.ends[last[stretch]]))
        example = np.empty(len(spellings), np.intp)
        example[spelling] = stretch
        inflected, keys, weights = self._base_forms(tokens, starts[example], last[example])
        known = np.flatnonzero((bases := search.keys.locate(keys)) != MISSING)
        counts = np.bincount(inflected[known], minlength=len(spellings))
        which, found = ranges((counts.cumsum() - counts)[spelling], counts[spelling])
        order = np.argsort(-weights[known[found]], kind="stable")
        which, known = stretch[which[order]], known[found[order]]
        return Occurrences(first[which], last[which], starts[which], tokens.ends[last[which]], bases[known]), weights[
            known
        ]

    def _base_forms(self, tokens: Tokens, starts: Array, last: Array) -> tuple[Array, Array, Array]:
        """What stretches from an offset to a word may be inflected from: which stretch, a key, and a weight."""
        lengths = tokens.ends[last] - np.maximum(tokens.starts[last], starts)
        words, cut = ranges(np.zeros(len(last), int), np.clip(lengths - SHORTEST_ROOT + 1, 0, LONGEST_ENDING + 1))
        starts, last = starts[words], last[words]
        roots = tokens.ends[last] - cut
        ending = locate(self.endings, tokens.between(roots, tokens.ends[last]))
        known = np.flatnonzero(ending != MISSING)
        which, rule = ranges(
            ending[known], self.endings.searchsorted(self.endings, "right")[ending[known]] - ending[known]
        )
        which = known[which]
        return words[which], tokens.followed_by(starts[which], roots[which], self.bases[rule]), self.weights[rule]


def _inflection(anchor: str, target: str, language: str) -> tuple[str, str, str] | None:
    """The root, its ending in the anchor, and its ending in the title."""
    if anchor[1:] == target[1:] or anchor[1:SHORTEST_ROOT] != target[1:SHORTEST_ROOT]:
        return None
    anchor, target = folded(anchor, language), folded(short_title(target), language)
    root = "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(anchor, target, strict=False)))
    ending, base = anchor[len(root) :], target[len(root) :]
    fits = ending != base and max(len(ending), len(base)) <= LONGEST_ENDING and " " not in root[-SHORTEST_ROOT:] + base
    is_letters = all(unicodedata.category(letter)[0] in "LM" for letter in ending)
    return (root, ending, base) if fits and len(root) >= SHORTEST_ROOT and is_letters else None
