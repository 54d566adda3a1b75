"""The `train` and `suggest` commands."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from stubwise.cli.choosing import HOW_TO_CHOOSE, Searches, Templates, Titles, TitlesFile, chosen
from stubwise.cli.options import DEFAULT_DATA, AsJson, Categories, Data, Jobs, Only
from stubwise.cli.terminal import console, progress, say
from stubwise.recommend.methods import METHODS
from stubwise.recommend.suggestions import DEFAULT_METHOD, Kind, Options

app = typer.Typer()


@app.command()
def train(
    data: Data = DEFAULT_DATA,
    jobs: Jobs = None,
    mend: Annotated[
        bool, typer.Option("--repair", help="First check every page of the corpus, and mend or remove damaged ones.")
    ] = False,
) -> None:
    """Learn a model from the corpus."""
    from stubwise.corpus.repair import repair
    from stubwise.corpus.store import Corpus
    from stubwise.settings import load_settings

    settings = load_settings(data)
    if mend:
        repair(data, progress)
    with Corpus(data) as corpus:
        from stubwise.recommend import training

        version = training.train(corpus, data, settings, progress, jobs=jobs)
        print(f"Trained model {version} on {len(corpus):,} articles.")


@app.command()
def suggest(
    titles: Titles = None,
    titles_file: TitlesFile = None,
    categories: Categories = None,
    templates: Templates = None,
    searches: Searches = None,
    wiki: Annotated[
        str | None, typer.Option(metavar="URL", help="Read today's text from this wiki, not the corpus's.")
    ] = None,
    drafts: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='Lines of {"title": ..., "wikitext": ...}. `-` is standard input.'),
    ] = None,
    only: Only = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help=f"Or a published method or baseline: {', '.join(METHODS)}.")
    ] = DEFAULT_METHOD,
    min_score: Annotated[
        float | None,
        typer.Option(metavar="S", help="Default: each kind's own. 0 also skips the truth check."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most suggestions of each kind.")] = Options.limit,
    explain: Annotated[bool, typer.Option("--explain", help="Show what raised and lowered each score.")] = False,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Say which sections and links pages are missing."""
    if titles_file == drafts == Path("-"):
        raise typer.BadParameter("--titles and --drafts cannot both read standard input.")
    choice = chosen(titles, titles_file, categories, templates, searches)
    if not (choice or drafts):
        raise typer.BadParameter(f"{HOW_TO_CHOOSE}, or --drafts.")
    if method != DEFAULT_METHOD and method not in METHODS:
        raise typer.BadParameter(f"choose from {DEFAULT_METHOD}, {', '.join(METHODS)}.", param_hint="--method")
    if only and method in METHODS and METHODS[method].kind not in only:
        raise typer.BadParameter(f"{method} suggests {METHODS[method].kind}, which --only leaves out.")
    if min_score is not None and not 0 <= min_score <= 1:
        raise typer.BadParameter("a score is from 0 to 1.", param_hint="--min-score")

    import msgspec

    from stubwise.cli.drafts import Page, harvested, on_wiki, read_drafts
    from stubwise.recommend.loading import load_recommender
    from stubwise.recommend.recommender import Recommender
    from stubwise.settings import load_settings
    from stubwise.websearch import open_search
    from stubwise.wikitext.article import Article
    from stubwise.wikitext.parser import UnreadablePage, parse

    settings = load_settings(data)
    pages: Iterable[Page] = read_drafts(drafts) if drafts else []
    recommender = load_recommender(data, settings, progress)
    if method in METHODS:
        recommender = Recommender.load(data, settings, open_search(settings.search, data, recommender.dialect))
    ask, failed = Options(frozenset(only or Kind), method, min_score, limit, explain=explain), False
    if choice:
        # Only the wiki knows what a category or a search holds, so for those the one in the settings is asked.
        address = wiki or (None if choice.titles else settings.wiki)
        found = on_wiki(choice, address, data, settings) if address else harvested(choice, data, recommender)
        pages = chain(found, pages)
    titles_asked: deque[str] = deque()

    def articles() -> Iterator[Article]:
        nonlocal failed
        for page in pages:
            try:
                article = parse(page.title, page.wikitext, recommender.dialect)
            except UnreadablePage as error:
                say(f"stubwise: {error}", "red")
                failed = True
            else:
                titles_asked.append(page.title)
                yield article

    for answer in recommender.suggest_each(articles(), ask):
        suggestions = replace(answer, title=titles_asked.popleft())
        if as_json:
            sys.stdout.buffer.write(msgspec.json.encode(suggestions) + b"\n")
        else:
            from stubwise.cli.suggestion_output import lines

            console().print(*lines(suggestions, ask.kinds), sep="\n")
    raise typer.Exit(int(failed))
