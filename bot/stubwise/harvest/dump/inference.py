"""What a dump's header leaves out of a wiki's dialect, inferred from the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from stubwise.corpus.pages import skim_article
from stubwise.corpus.store import Corpus
from stubwise.wikitext.article import Article, Link
from stubwise.wikitext.dialect import CATEGORY, Dialect, fold_prefix
from stubwise.wikitext.prefixes import WELL_KNOWN
from stubwise.wikitext.script import word_ending

MIN_USES = 3  # twice is a typing slip and its copy
MAX_EXAMPLES = 50  # pages read for each prefix, and links on each page: plenty to tell how it is used
SAMPLE = 2000  # pages read for link trails and redirect words
MOSTLY = 0.7

_PREFIX = re.compile(r"[^\W\d_][^\d:()'\",.!?&/]{0,30}")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*")
_REDIRECT = re.compile(r"\s*+(#[^\s\[:]{2,40}+)\s*+:?\s*+\[\[")
_NO_PROSE = re.compile(r"(?:\s++|\[\[[^\[\]]*+\]\]|\{\{[^{}]*+\}\}|<!--[^>]*+>)*+")
_AFTER_LINK = re.compile(r"\]\](?=\w|[^\x00-\x7f])")


@dataclass
class _Uses:
    """How the links with one prefix are written."""

    pages: list[str] = field(default_factory=list)
    targets: set[str] = field(default_factory=set)
    count: int = 0
    like_titles: int = 0
    at_foot: int = 0


def complete_dialect(corpus: Corpus, dialect: Dialect) -> tuple[Dialect, list[str]]:
    """The dialect with what the corpus shows of it, and the titles of the articles that would read differently."""
    title_prefixes = {fold_prefix(title.partition(":")[0]) for title in corpus.each_title() if ":" in title}
    uses: dict[str, _Uses] = defaultdict(_Uses)
    unmarked: dict[str, list[str]] = defaultdict(list)
    for article in corpus.articles(corpus.each_title(), skim_article):
        _note_uses(uses, article, corpus)
        if word := _unmarked_redirect(article, corpus):
            unmarked[word].append(article.title)

    foreign = {prefix: use for prefix, use in uses.items() if _is_foreign(use, prefix in title_prefixes)}
    categories = {prefix for prefix, use in foreign.items() if _is_category(prefix, use)}
    words = _redirect_words(corpus) | {word for word, pages in unmarked.items() if len(pages) >= MIN_USES}
    # Pages under a prefix prove that it is no namespace or interwiki here, however well known it is elsewhere.
    reclaimed = (title_prefixes & WELL_KNOWN) - dialect.title_prefixes
    completed = replace(
        dialect,
        namespaces=dialect.namespaces | dict.fromkeys(sorted(categories), CATEGORY),
        interwikis=dialect.interwikis | (foreign.keys() - categories),
        title_prefixes=dialect.title_prefixes | reclaimed,
        link_trail=_link_trail(_texts(corpus, _spread(corpus.each_title))),
        redirect_words=tuple(dict.fromkeys([*dialect.redirect_words, *sorted(words)])),
    )
    affected = {title for use in foreign.values() for title in use.pages}
    affected.update(title for word in words for title in unmarked[word])
    return completed, sorted(affected | _linking_with(reclaimed, corpus))


def _spread[T](listing: Callable[[], Iterable[T]]) -> Iterable[T]:
    """An evenly spread sample."""
    return islice(listing(), None, None, sum(1 for _ in listing()) // SAMPLE + 1)


def _text(corpus: Corpus, title: str) -> str:
    revision = corpus.current(title)
    return revision.text if revision else ""


def _texts(corpus: Corpus, titles: Iterable[str]) -> Iterable[str]:
    return (_text(corpus, title) for title in titles)


def _note_uses(uses: dict[str, _Uses], article: Article, corpus: Corpus) -> None:
    prefixes = list(filter(_PREFIX.fullmatch, article.prefixes))
    for prefix in prefixes:
        uses[prefix].pages.append(article.title)
    wanted = {prefix for prefix in prefixes if len(uses[prefix].pages) <= MAX_EXAMPLES}
    if not wanted:
        return
    text = _text(corpus, article.title)
    for link in [link for link in article.links if ":" in link.target][-MAX_EXAMPLES:]:
        if (prefix := fold_prefix(link.target.partition(":")[0])) in wanted:
            use = uses[prefix]
            use.count += 1
            use.targets.add(link.target)
            use.like_titles += _is_like_a_title(link)
            use.at_foot += _is_at_foot(link, text)


def _is_like_a_title(link: Link) -> bool:
    """ "CSI: Miami" has a space, and Finnish inflects an abbreviation as in "EU:n historia"."""
    prefix, _, rest = link.target.partition(":")
    return rest.startswith(" ") or (prefix.isupper() and rest[:1].islower())


def _is_at_foot(link: Link, text: str) -> bool:
    """Whether only such things as categories stand before it on its line, and after it on the page."""
    line_start = text.rfind("\n", 0, link.start) + 1
    return bool(_NO_PROSE.fullmatch(text, line_start, link.start) and _NO_PROSE.fullmatch(text, link.end))


def _is_foreign(use: _Uses, starts_titles: bool) -> bool:
    if use.count >= MIN_USES and use.at_foot >= MOSTLY * use.count:
        return True
    return not starts_titles and len(use.targets) >= MIN_USES and use.like_titles <= (1 - MOSTLY) * use.count


def _is_category(prefix: str, use: _Uses) -> bool:
    """Language links stand at the foot too, but no two pages share one."""
    is_language = _LANGUAGE_CODE.fullmatch(prefix) and len(use.targets) == use.count
    return use.at_foot >= MOSTLY * use.count and not is_language


def _unmarked_redirect(article: Article, corpus: Corpus) -> str | None:
    """Without `<redirect>` in the dump, a redirect in an unknown word was read as a list of one link."""
    if len(article.links) == 1 and not article.headings and article.prose.lstrip().startswith("*"):
        found = _REDIRECT.match(_text(corpus, article.title))
        return found[1].upper() if found else None
    return None


def _redirect_words(corpus: Corpus) -> set[str]:
    texts = _texts(corpus, (title for title, _ in _spread(corpus.each_redirect)))
    return {found[1].upper() for text in texts if (found := _REDIRECT.match(text))}


def _link_trail(texts: Iterable[str]) -> str:
    """a to z, and the letters that editors put straight after a link: they would not if it looked wrong."""
    pages: Counter[str] = Counter()
    for text in texts:
        pages.update({letter for end in _AFTER_LINK.finditer(text) for letter in word_ending(text, end.end())})
    letters = sorted(letter for letter, count in pages.items() if count >= MIN_USES and not letter.isascii())
    return f"[a-z{''.join(letters)}]"


def _linking_with(prefixes: set[str], corpus: Corpus) -> set[str]:
    if not prefixes:
        return set()
    either = "|".join(prefix.replace(" ", "[ _]") for prefix in prefixes)
    link = re.compile(rf"\[\[[ :]*+(?:{either})[ _]*:", re.IGNORECASE)
    return {title for title in corpus.each_title() if link.search(_text(corpus, title))}
