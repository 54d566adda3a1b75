"""The one call that the command line, the bot, the server and the backtest all make."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from stubwise.errors import StubwiseError
from stubwise.recommend.arrays import Array
from stubwise.recommend.checks.rules import checks
from stubwise.recommend.index.batch import batches, read_together
from stubwise.recommend.index.query import Exclusions, Query
from stubwise.recommend.index.texts import Texts
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.kinds import PIPELINES, feature_names
from stubwise.recommend.languages.explain import fuller_versions
from stubwise.recommend.methods import METHODS
from stubwise.recommend.methods.base import Context, Method, Search, build
from stubwise.recommend.model import Model
from stubwise.recommend.ranking.features import FeatureTable
from stubwise.recommend.ranking.pipeline import Pipeline, passing, passing_each
from stubwise.recommend.ranking.ranker import Ranker
from stubwise.recommend.ranking.scored import Ranked, Scored
from stubwise.recommend.ranking.stack import Candidates, Stack
from stubwise.recommend.ranking.truth import CHECKED, check
from stubwise.recommend.storage import OutdatedModel, open_current
from stubwise.recommend.suggestions import DEFAULT_METHOD, Effect, Kind, Options, Suggestions
from stubwise.settings import Settings
from stubwise.wikitext.article import Article
from stubwise.wikitext.ending import closing_appendices
from stubwise.wikitext.pasted import read_title

EMPTY_PAGE_SCORE = 0.15  # the default minimum where only a title is given
LEAST_EFFECT = 0.05  # in log odds; `--explain` leaves out smaller ones


class Recommender:
    def __init__(self, model: Model, version: str, data: Path, settings: Settings, search: Search | None) -> None:
        self.version, self.tables, self._settings = version, model.all_tables(), settings
        self.wiki = self.tables[WikiIndex]
        self.dialect, self.conventions = self.wiki.dialect, self.wiki.conventions
        self.rankers: dict[str, Ranker] = dict(vars(model.rankers))
        self.context = Context(self.tables, data, version, settings, search)
        self._never_link = [read_title(title, self.dialect) for title in settings.never_link]
        self._texts = Texts(data)
        self._methods: dict[str, Method] = {}
        if isinstance(settings.min_score, dict) and (unknown := settings.min_score.keys() - set(Kind)):
            raise StubwiseError(f"min_score has no kind {min(unknown)!r}. The kinds are {', '.join(Kind)}.")

    @classmethod
    def load(cls, data: Path, settings: Settings, search: Search | None = None) -> Self:
        loaded = cls(*open_current(Model, data), data, settings, search)
        if feature_names(loaded.tables) != {name: ranker.names for name, ranker in loaded.rankers.items()}:
            raise OutdatedModel(f"The model in {data} has other features than this release. Run `stubwise train`.")
        return loaded

    def with_method(self, name: str, **parameters: float) -> Self:
        """This recommender, with other parameters for one of its methods."""
        other = copy(self)
        other._methods = self._methods | {name: build(name, self.context, **parameters)}
        return other

    def resolve(self, title: str) -> str:
        return self.wiki.pages.resolve(title)

    def query(self, article: Article, options: Options = Options()) -> Query:  # noqa: B008 - it is frozen
        targets = [*self._never_link, *map(self.dialect.title, options.rejected_targets)]
        settings = self._settings
        exclusions = Exclusions(targets, options.rejected_headings, settings.skip_sections, settings.never_cite)
        return Query(article, self.tables, exclusions, self._texts)

    def suggest(self, article: Article, options: Options = Options()) -> Suggestions:  # noqa: B008
        return self._suggest([article], options)[0]

    def suggest_each(self, articles: Iterable[Article], options: Options = Options()) -> Iterator[Suggestions]:  # noqa: B008
        """The same answers, in order, in less time than one by one."""
        for batch in batches(articles, lambda article: article.size):
            yield from self._suggest(batch, options)

    def _suggest(self, articles: Sequence[Article], options: Options) -> list[Suggestions]:
        queries = [self.query(article, options) for article in articles]
        read_together(queries)
        answers = [*map(self._blank_answer, queries)]
        for pipeline in PIPELINES:
            if pipeline.kind not in options.kinds or (options.bare and pipeline.name != pipeline.kind):
                continue
            if method := self._method(pipeline, options.method):
                scored = [self._by_method(pipeline, method, query, options) for query in queries]
                answers = [*map(method.finish, map(pipeline.explain, queries, scored, answers, strict=True))]
            else:
                scored = self._shown(pipeline, self.rank(pipeline, queries, options), options)
                answers = [*map(pipeline.explain, queries, scored, answers, strict=True)]
        return answers

    def rank(self, pipeline: Pipeline, queries: Sequence[Query], options: Options = Options()) -> list[Ranked]:  # noqa: B008
        """All of a pipeline's candidates for each query. Several must have been read together."""
        stack, ranker, ranked = Stack.of(pipeline.candidates_of(queries)), self.rankers.get(pipeline.name), []
        table = pipeline.features_of(stack)
        scores = ranker(table) if ranker else pipeline.priors(stack, table)
        for query, rows in zip(queries, stack.split(np.lexsort((-scores, stack.owners))), strict=True):
            ids = stack.ids[rows]
            effects = partial(_effects, ranker, ids, table[rows]) if ranker and options.explain else None
            scored = Scored(ids, scores[rows], options.limit, effects=effects, bare=options.bare)
            ranked.append(Ranked(query, scored, table, rows))
        return ranked

    def _shown(self, pipeline: Pipeline, ranked: list[Ranked], options: Options) -> list[Scored]:
        """A minimum score of 0 asks for all that the hard rules allow, and so skips the truth check."""
        if self._min_score(pipeline, options, pipeline.min_score) == 0:
            return [one.scored for one in ranked]
        shown, unchecked = [], {}
        for index, one in enumerate(ranked):
            is_empty = not one.query.article.size  # then there is nothing to check against
            least = self._min_score(pipeline, options, EMPTY_PAGE_SCORE if is_empty else pipeline.min_score)
            shown.append(one.scored[one.scored.scores >= least])
            if pipeline.truth_features and not is_empty and len(shown[index]):
                unchecked[index] = one.only(slice(min(len(shown[index]), max(CHECKED, 3 * options.limit))))
        for index, checked in zip(unchecked, check(pipeline, [*unchecked.values()]), strict=True):
            shown[index] = checked
        batch = [Candidates(one.query, scored.ids) for one, scored in zip(ranked, shown, strict=True)]
        return [*map(Scored.__getitem__, shown, passing_each(pipeline.display_filters, batch), strict=True)]

    def _by_method(self, pipeline: Pipeline, method: Method, query: Query, options: Options) -> Scored:
        """A published method's scores are no probabilities, so no default bar suits them."""
        ids, scores = method.rank(query)
        order = (-scores).argsort(kind="stable")
        scored = Scored(ids, scores, options.limit)[order[scores[order] >= self._min_score(pipeline, options, 0)]]
        return scored[passing(pipeline.filters, query, scored.ids)]

    def _min_score(self, pipeline: Pipeline, options: Options, default: float) -> float:
        """A pipeline that comes with another kind has scores of its own, so only a 0 carries over to it."""
        chosen = options.min_score if options.min_score is not None else self._settings.min_score_for(pipeline.kind)
        return default if chosen is None or (chosen and pipeline.name != pipeline.kind) else chosen

    def _method(self, pipeline: Pipeline, name: str) -> Method | None:
        if name == DEFAULT_METHOD:
            return None
        if name not in self._methods:
            self._methods[name] = build(name, self.context)
        return self._methods[name] if METHODS[name].kind == pipeline.name else None

    def _blank_answer(self, query: Query) -> Suggestions:
        """What is said whichever kinds are asked for."""
        article = query.article
        return Suggestions(
            article.title,
            outline=tuple(article.headings[index].text for index in article.top_level),
            appendices=tuple(article.headings[index].text for index in closing_appendices(article, self.conventions)),
            see_also=self.conventions.see_also,
            checks=checks(query),
            languages=fuller_versions(query),
            model=self.version,
        )


def _effects(ranker: Ranker, ids: Array, features: FeatureTable, candidate: int) -> tuple[Effect, ...]:
    ordered = sorted(ranker.effects(features[ids == candidate]).items(), key=lambda effect: -abs(effect[1]))
    return tuple(Effect(group, round(change, 2)) for group, change in ordered if abs(change) >= LEAST_EFFECT)
