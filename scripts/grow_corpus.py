"""Writes a dump N times the size of a given one, for measuring time and memory at scale.

    python -m scripts.grow_corpus DUMP OUT.xml.zst [--times 10] [--whole 1] [--redirects 0]

Each page is written N times, under N titles. In each copy some rare words and link targets are respelled, as many as
Heaps' law predicts from the dump's own growth. Common words and popular targets stay shared. The copies are near twins,
so the result says nothing about the quality of suggestions.

For a wiki like a large Wikipedia, `--whole 0.02` cuts all other copies down to stubs, and `--redirects 1.5` adds so
many redirects for each article. They bear the linked titles that have no page, so that most links lead somewhere.
"""

import argparse
import math
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import smart_open

from stubwise.corpus.pages import Revision
from stubwise.errors import StubwiseError
from stubwise.harvest.dump.reader import open_dump
from stubwise.harvest.packing import RawPage
from stubwise.recommend.training.cuts import to_stub
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.parser import parse

POPULAR = 20  # pages; a word or a target that so many use is never respelled
LINK = "[["
SYLLABLES = [consonant + vowel for consonant in "zvkxjqw" for vowel in "uoyia"]

_WORD = re.compile(r"[^\W\d_]+")
_TARGET = re.compile(r"\[\[([^\[\]|#:&{}\n]+)[]|]")
# In text that is escaped for XML: a link's target, or a word. Prefixes, tags, entities and #REDIRECT are kept whole.
_TOKEN = re.compile(r"(\[\[[^\[\]|#:\n]*:?|(?:&lt;/?|&amp;|[&#])\w+|[^\W\d_]+)")


def heaps_exponent(uses: Counter[str]) -> float:
    """From how many types half of the pages would hold: one that n pages use is missed with a chance of 2 ** -n."""
    in_half = sum(1 - 0.5**pages for pages in uses.values())
    return math.log2(len(uses) / in_half) if uses else 0.0


def new_types(uses: Counter[str], copies: int, first: frozenset[str] = frozenset()) -> Iterator[set[str]]:
    """For each copy after the original, the types to respell: the `first`, and then mostly the rarest."""
    exponent, chance = heaps_exponent(uses), np.random.default_rng(0)
    rare = sorted(name for name, pages in uses.items() if pages < POPULAR)
    reluctance = np.array([0 if name in first else uses[name] ** 2 for name in rare])
    for copy in range(1, copies):
        wanted = round(len(uses) * ((copy + 1) ** exponent - copy**exponent))
        order = np.argsort(reluctance * chance.exponential(size=len(rare)))
        yield {rare[index] for index in order[: max(wanted, (reluctance == 0).sum())]}


def tag(copy: int) -> str:
    more, last = divmod(copy, len(SYLLABLES))
    return (tag(more) if more else "") + SYLLABLES[last]


@dataclass(frozen=True)
class Census:
    """How many pages use each word and each link target, and the ways in which they are written."""

    dialect: Dialect
    titles: frozenset[str]
    words: Counter[str]
    targets: Counter[str]
    spellings: dict[str, list[str]]  # the tokens of each word, and of LINK and each target

    @classmethod
    def of(cls, path: Path) -> Census:
        tokens, titles = Counter(), set()
        with open_dump(path) as dump:
            for page in dump.pages():
                titles.add(page.title)
                tokens.update(set(_TOKEN.findall(escape(page.revisions[-1].text))))
        census = cls(dump.dialect, frozenset(titles), Counter(), Counter(), {})
        for token, pages in tokens.items():
            if token.isalpha():
                census.words[token.lower()] += pages
                census.spellings.setdefault(token.lower(), []).append(token)
            elif token.startswith(LINK) and not token.endswith(":") and (target := dump.dialect.title(token[2:])):
                census.targets[target] += pages
                census.spellings.setdefault(LINK + target, []).append(token)
        return census

    def respelled(self, name: str, copy: int) -> str:
        """With the copy's tag inside its rarest word, so that the stem is new too."""
        words = [word for word in _WORD.finditer(name) if name[word.start() - 1] != "&"]
        if not words:
            return f"{name.rstrip()} {tag(copy)}"
        at = min(words, key=lambda word: self.words[word[0].lower()]).start() + 1
        return name[:at] + tag(copy) + name[at:]

    def changes(self, copies: int) -> list[dict[str, str]]:
        """For each copy, what its tokens become."""
        changes: list[dict[str, str]] = [{}]
        for copy, words, targets in zip(
            count(1), new_types(self.words, copies), new_types(self.targets, copies, self.titles)
        ):
            inserted = tag(copy)
            change = {token: token[0] + inserted + token[1:] for word in words for token in self.spellings[word]}
            links = (token for target in targets for token in self.spellings[LINK + target])
            changes.append(change | {token: self.respelled(token, copy) for token in links})
        return changes


def header(dialect: Dialect) -> str:
    namespaces = {number: name for name, number in dialect.namespaces.items()}
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" '
        f"xml:lang={quoteattr(dialect.language)}><siteinfo><dbname>{escape(dialect.name)}</dbname>"
        f"<base>{escape(dialect.base)}</base><case>{'first-letter' if dialect.capitalised else 'case-sensitive'}</case>"
        '<namespaces><namespace key="0" />'
        + "".join(f'<namespace key="{number}">{escape(name)}</namespace>' for number, name in namespaces.items())
        + "</namespaces></siteinfo>\n"
    )


def copies_of(
    page: RawPage, census: Census, changes: list[dict[str, str]], changing: set[str], whole: float
) -> Iterator[tuple[str, list[Revision]]]:
    """Each copy's title and revisions, escaped for XML. The first is the page itself."""
    chance, now, forms = random.Random(page.title), page.revisions[-1], [page.revisions]
    if whole < 1:
        forms.append([replace(now, text=to_stub(parse(page.title, now.text, census.dialect), now.text, chance))])
    texts = [[_TOKEN.split(escape(revision.text)) for revision in form] for form in forms]
    places = [[[(at, token) for at, token in enumerate(one) if token in changing] for one in form] for form in texts]
    for copy, change in enumerate(changes):
        form, revisions = int(copy > 0 and chance.random() >= whole), []
        for revision, parts, found in zip(forms[form], texts[form], places[form], strict=True):
            for at, token in found:
                parts[at] = change.get(token, token)
            revisions.append(replace(revision, text="".join(parts)))
        yield escape(census.respelled(page.title, copy) if copy else page.title), revisions


def as_xml(title: str, revisions: list[Revision], ids: Iterator[int]) -> bytes:
    listed = "".join(
        f'<revision><id>{next(ids)}</id><timestamp>{one.timestamp}</timestamp><text xml:space="preserve">{one.text}'
        "</text></revision>"
        for one in revisions
    )
    return f"<page><title>{title}</title><ns>0</ns><id>{next(ids)}</id>{listed}</page>\n".encode()


def redirect_titles(linked: Counter[str], titles: list[str], dialect: Dialect) -> Iterator[str]:
    """The most linked titles that have no page, and then made-up ones. All are escaped for XML."""
    taken = set(titles)
    made_up = (f"{title} ({tag(number)})" for number in count() for title in titles)
    for title in chain((escape(dialect.title(name)) for name, _ in linked.most_common()), made_up):
        if title and title not in taken:
            taken.add(title)
            yield title


def grow(source: Path, target: Path, times: int, whole: float = 1, redirects: float = 0) -> str:
    """Says what was written."""
    census = Census.of(source)
    changes, ids, titles, linked = census.changes(times), count(1), [], Counter()
    changing, chance = set().union(*changes), random.Random(0)
    with open_dump(source) as dump, smart_open.open(target, "wb") as out:
        out.write(header(dump.dialect).encode())
        for page in dump.pages():
            for title, revisions in copies_of(page, census, changes, changing, whole):
                out.write(as_xml(title, revisions, ids))
                titles.append(title)
                linked.update(_TARGET.findall(revisions[-1].text) if redirects else ())
        for title in islice(redirect_titles(linked, titles, dump.dialect), round(redirects * len(titles))):
            out.write(as_xml(title, [replace(page.revisions[-1], text=f"#REDIRECT [[{chance.choice(titles)}]]")], ids))
        out.write(b"</mediawiki>\n")
    return (
        f"Wrote {len(titles):,} articles and {round(redirects * len(titles)):,} redirects. Heaps' exponent is "
        f"{heaps_exponent(census.words):.2f} for the dump's {len(census.words):,} words and "
        f"{heaps_exponent(census.targets):.2f} for its {len(census.targets):,} link targets."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("out", type=Path, help="compressed as its ending says; .zst is quick, and .bz2 is slow")
    parser.add_argument("--times", type=int, default=10, metavar="N")
    parser.add_argument("--whole", type=float, default=1, metavar="SHARE", help="of the copies, that are not cut down")
    parser.add_argument("--redirects", type=float, default=0, metavar="N", help="for each article")
    arguments = parser.parse_args()
    if arguments.times < 1 or arguments.out.resolve() == arguments.dump.resolve():
        parser.error("N must be 1 or more, and OUT another file than DUMP")
    try:
        print(grow(arguments.dump, arguments.out, arguments.times, arguments.whole, arguments.redirects))
    except (StubwiseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
