"""Every method on the cases of one setup."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from stubwise.evaluate import figures
from stubwise.evaluate.cases import Case, Setup
from stubwise.evaluate.ground_truth import GroundTruth
from stubwise.evaluate.kinds import PROTOCOLS
from stubwise.evaluate.relevance import Relevance, relevance_of
from stubwise.evaluate.results import (
    GAP_TO_DEFAULT,
    Sample,
    Setting,
    Suggested,
    Topic,
    Trial,
)
from stubwise.recommend.index.batch import BATCH
from stubwise.recommend.index.word_vectors import WordVectors
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.suggestions import DEFAULT_METHOD, Options
from stubwise.recommend.workers import Workers
from stubwise.wikitext.excerpts import excerpt

LISTED = 100  # suggestions asked for, whatever their score
SAMPLES = 6
OPENING = 200  # characters shown of each
TOPICS, TOPIC_CASES = 3, 10

SWEPT_METHOD = "encycatalogrec"
SWEPT_K = (1, 3, 5, 10, 15, 20)
SWEPT = {"M": ("neighbours", (4, 5, 10, 50, 100, 150)), "lambda": ("regularisation", (0.001, 0.01, 0.1, 1, 10))}
"""The values in sections 4.2.2 and 4.2.5 of the paper, and the method's name for each parameter."""


@dataclass(frozen=True)
class Experiment:
    recommender: Recommender
    ground_truth: GroundTruth
    workers: Workers
    setup: Setup
    cases: Sequence[Case]

    def trial(self, methods: Sequence[str], sweep: bool = False) -> Trial:
        start, kind = self.setup
        protocol, weights = PROTOCOLS[kind], figures.resamples(len(self.cases))
        runs = {name: (self.recommender, self._everything(name)) for name in methods}
        if DEFAULT_METHOD in methods:
            runs["shown"] = self.recommender, Options(frozenset({kind}))
        lists = dict(zip(runs, self._relevance(f"Testing {kind} ({start})", list(runs.values())), strict=True))
        shown = lists.pop("shown", None)

        draws = {name: figures.ranking(lists[name], weights, kind) for name in methods}
        if shown:
            default, headline = draws[DEFAULT_METHOD], f"nDCG@{protocol.k}"
            default |= figures.thresholds(lists[DEFAULT_METHOD], weights, kind) | figures.pooled(shown, weights)
            for name in draws.keys() - {DEFAULT_METHOD}:
                draws[name][GAP_TO_DEFAULT] = draws[name][headline] - default[headline]
        return replace(
            self.summary(lists, draws),
            topics=_topics(self.cases, lists) if protocol.by_topic else [],
            sweep=self._sweep(lists[SWEPT_METHOD]) if sweep and SWEPT_METHOD in lists else [],
        )

    def summary(self, lists: Mapping[str, Sequence[Relevance]], draws: Mapping[str, figures.Draws]) -> Trial:
        """Both are by method."""
        sampled = zip(self.cases[:SAMPLES], next(iter(lists.values())), strict=False)
        return Trial(
            *self.setup,
            len(self.cases),
            PROTOCOLS[self.setup.kind].k,
            {name: figures.estimates(its) for name, its in draws.items()},
            {name: _curves(its) for name, its in lists.items()},
            figures.calibration(lists[DEFAULT_METHOD]) if DEFAULT_METHOD in lists else [],
            [_sample(case, one) for case, one in sampled],
        )

    def _everything(self, method: str) -> Options:
        return Options(frozenset({self.setup.kind}), method, min_score=0, limit=LISTED)

    def _relevance(self, description: str, runs: Sequence[tuple[Recommender, Options]]) -> list[tuple[Relevance, ...]]:
        """For each run, the relevance of its answer to each case."""
        kind, vectors = self.setup.kind, self.recommender.tables[WordVectors]

        def answer(cases: Sequence[Case]) -> list[tuple[Relevance, ...]]:
            answers = [model.suggest_each([case.draft for case in cases], options) for model, options in runs]
            return [
                tuple(relevance_of(one, kind, case, self.ground_truth, vectors) for one in own)
                for case, *own in zip(cases, *answers, strict=True)
            ]

        # A method learns what it needs on first use: before the fork, that happens once and not in each process.
        rows = answer(self.cases[:1])
        for chunk in self.workers.chunks(description, answer, self.cases[1:], size=BATCH):
            rows += chunk
        return list(zip(*rows, strict=True))

    def _sweep(self, usual: Sequence[Relevance]) -> list[Setting]:
        """Each of the paper's parameters in turn, with the others at their defaults."""
        weights, options = figures.resamples(len(self.cases)), self._everything(SWEPT_METHOD)
        settings = [Setting("K", k, figures.estimates(figures.at_k(usual, weights, k, k))) for k in SWEPT_K]
        for symbol, (parameter, values) in SWEPT.items():
            runs = [(self.recommender.with_method(SWEPT_METHOD, **{parameter: value}), options) for value in values]
            for value, lists in zip(
                values, self._relevance(f"Sweeping {symbol} ({self.setup.start})", runs), strict=True
            ):
                draws = figures.at_k(lists, weights, figures.PAPER_K)
                settings.append(Setting(symbol, value, figures.estimates(draws)))
        return settings


def _curves(lists: Sequence[Relevance]) -> dict[str, list[float]]:
    return {name: values.mean(axis=0).round(4).tolist() for name, values in figures.by_k(lists).items()}


def _topics(cases: Sequence[Case], lists: Mapping[str, Sequence[Relevance]]) -> list[Topic]:
    """All cases, then those of the largest categories, which stand in for the paper's four subjects."""
    groups: dict[str | None, list[int]] = {None: list(range(len(cases)))}
    for category, count in Counter(name for case in cases for name in case.categories).most_common(TOPICS):
        if count >= TOPIC_CASES:
            groups[category] = [index for index, case in enumerate(cases) if category in case.categories]
    topics = []
    for name, members in groups.items():
        weights = figures.resamples(len(members))
        draws = {method: figures.whole_lists([its[at] for at in members], weights) for method, its in lists.items()}
        topics.append(Topic(name, len(members), {method: figures.estimates(its) for method, its in draws.items()}))
    return topics


def _sample(case: Case, relevance: Relevance) -> Sample:
    listed = zip(relevance.names.values(), relevance.scores.tolist(), relevance.labels.tolist(), strict=False)
    suggested = [Suggested(name, round(score, 3), right) for name, score, right in listed]
    prose = excerpt(case.draft.prose)
    missed = [name for key, name in sorted(case.answers.items()) if key not in relevance.names]
    return Sample(case.draft.title, prose[:OPENING] + "…" * (len(prose) > OPENING), suggested, missed)
