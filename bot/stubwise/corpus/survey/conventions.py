"""A wiki's conventions, inferred from a sample of its corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from stubwise.corpus.store import Corpus
from stubwise.corpus.survey import tags
from stubwise.corpus.survey.appendices import appendices
from stubwise.corpus.survey.dates import date_patterns
from stubwise.corpus.survey.names import WELL_KNOWN, Names
from stubwise.corpus.survey.stubs import stub_marks
from stubwise.errors import StubwiseError
from stubwise.settings import SETTINGS_FILE, ConventionSettings
from stubwise.wikitext.article import Article, heading_key
from stubwise.wikitext.conventions import Conventions
from stubwise.wikitext.dialect import CATEGORY, TEMPLATE, Dialect
from stubwise.wikitext.script import latin_length

# Together these keep a survey to about two seconds, on long articles as on short ones.
MAX_ARTICLES = 5000
MAX_CHARACTERS = 16_000_000
MAX_TITLES = 30_000
MAX_ARTICLE_SIZE = 300_000
MAX_HEADINGS = 200

STUB_SIZE = 1500  # characters of prose in an alphabet: English Wikipedia's rule of thumb


def survey(corpus: Corpus, settings: ConventionSettings, names: Names = WELL_KNOWN) -> Conventions:
    """What the corpus shows, except where the settings say otherwise."""
    dialect = corpus.dialect
    chosen = _chosen(settings, dialect)
    titles = corpus.random_titles(MAX_TITLES)
    articles = _sample(corpus, titles)
    uses = Counter(titles) + Counter(link.target for article in articles for link in article.links)

    templates = tags.disambiguation_templates(articles)
    seen = {template.name for article in articles for template in article.templates}
    templates |= {name for name in seen if name.casefold() in names.disambiguation_templates}
    templates |= chosen.get("disambiguation_templates", set())
    qualifiers = tags.disambiguation_qualifiers(articles, islice(corpus.targets(), MAX_TITLES), templates)
    found = Conventions(
        stub_size=_stub_size(articles),
        disambiguation_templates=frozenset(templates | set(map(dialect.title, names.disambiguation_templates))),
        disambiguation_titles=_qualified({*map(str.casefold, qualifiers), *names.disambiguation_qualifiers}),
        date_titles=(*names.date_patterns, *date_patterns(uses, articles)),
    )
    found = replace(found, **chosen)

    # Calendar pages come by the thousand from one mould, and would outvote the articles.
    articles = [page for page in articles if not found.is_date(page.title) and not found.is_disambiguation(page)]
    texts = [revision.text if (revision := corpus.current(article.title)) else "" for article in articles]
    headings, see_also = appendices(articles, texts, names)
    stubs = stub_marks(articles, found.stub_size)
    found = replace(
        found,
        stub_templates=stubs.templates,
        stub_categories=stubs.categories,
        stub_template_patterns=_family({*stubs.template_words, *names.stub_words}),
        stub_category_patterns=_family(names.stub_words),
        list_titles=(*names.list_patterns, *sorted(tags.list_patterns(articles, see_also))),
        appendix_headings=frozenset(headings),
        see_also=see_also,
    )
    return replace(found, **chosen)


def _sample(corpus: Corpus, titles: list[str]) -> list[Article]:
    articles, characters = [], 0
    for article in corpus.articles(titles[:MAX_ARTICLES]):
        if article.size > MAX_ARTICLE_SIZE or len(article.headings) > MAX_HEADINGS:
            continue
        articles.append(article)
        characters += article.size
        if characters >= MAX_CHARACTERS:
            break
    return articles


def _stub_size(articles: Sequence[Article]) -> int:
    text = "".join("".join(article.prose[:200].split()) for article in articles)
    return round(STUB_SIZE * len(text) // latin_length(text), -2) if text else STUB_SIZE


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words)))


def _qualified(qualifiers: set[str]) -> tuple[str, ...]:
    return (rf".+[(（](?i:{_either(qualifiers)})[)）]",) if qualifiers else ()


def _family(words: Iterable[str]) -> tuple[str, ...]:
    """Patterns for names that start or end with one of these words."""
    either = _either(words)
    return (rf"(?i:(?:.*[ /-])?(?:{either}))", rf"(?i:(?:{either})[ /-].*)") if either else ()


def _chosen(settings: ConventionSettings, dialect: Dialect) -> dict[str, Any]:
    """The fields of Conventions that the operator has set."""
    chosen: dict[str, Any] = {}
    for key, namespace in (
        ("stub_templates", TEMPLATE),
        ("stub_categories", CATEGORY),
        ("disambiguation_templates", TEMPLATE),
    ):
        if (pages := getattr(settings, key)) is not None:
            chosen[key] = frozenset(dialect.name_in(namespace, page) for page in pages)
    if settings.stub_templates is not None:
        chosen["stub_template_patterns"] = ()
    if settings.stub_categories is not None:
        chosen["stub_category_patterns"] = ()
    for key in "disambiguation_titles", "list_titles", "date_titles":
        if (patterns := getattr(settings, key)) is not None:
            chosen[key] = tuple(_checked(key, pattern) for pattern in patterns)
    if settings.appendix_headings is not None:
        chosen["appendix_headings"] = frozenset(map(heading_key, settings.appendix_headings))
    if settings.stub_size is not None:
        chosen["stub_size"] = settings.stub_size
    if settings.see_also is not None:
        chosen["see_also"] = settings.see_also or None
    return chosen


def _checked(key: str, pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        message = f"{SETTINGS_FILE}: {pattern!r} in conventions.{key} is not a regular expression: {error}."
        raise StubwiseError(message) from error
    return pattern
