"""The rankers' training sets: each example is put to each kind's pipeline, and its candidates are labelled."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from stubwise.corpus.store import Corpus
from stubwise.recommend.arrays import Array, among, joined
from stubwise.recommend.index.batch import BATCH, batches, read_together
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Learner, Tables
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.kinds import TRAINED, feature_names
from stubwise.recommend.ranking.examples import Example, ExampleType, OwnExamples
from stubwise.recommend.ranking.pipeline import Pipeline, Training
from stubwise.recommend.ranking.ranker import FOLDS, TrainingSet
from stubwise.recommend.ranking.stack import Stack
from stubwise.recommend.training.examples import Examples
from stubwise.recommend.training.leave_one_out import TrainingQuery
from stubwise.recommend.training.plan import Task, plan_examples
from stubwise.wikitext.article import Article

UNLIKELY = 0.02  # negatives with a lower prior are the bulk, and teach little: a sample stands for them
UNLIKELY_KEPT = 0.3


class QueryGroup(NamedTuple):
    """The labelled candidates of one example, for one pipeline."""

    pipeline: str
    type: ExampleType
    fold: int
    features: Array
    labels: Array
    weights: Array


def build_training_sets(source: Learner) -> dict[str, TrainingSet]:
    """By the pipeline's name."""
    wiki, sample = source[WikiIndex], source.sample

    def work(tasks: Sequence[Task]) -> list[QueryGroup]:
        with Corpus(sample.data) as corpus:
            examples = Examples(corpus, wiki.conventions, cache(wiki.pages.resolve))
            made = [example for task in tasks if (example := examples.make(*task))]
        return [group for batch in batches(made, lambda one: one.draft.size) for group in label(batch, source)]

    groups = defaultdict(list)
    for chunk in sample.workers.chunks("Labelling examples", work, plan_examples(source), 6 * BATCH):
        for group in chunk:
            groups[group.pipeline].append(group)
    for pipeline, training in TRAINED:
        if training.own_examples:
            groups[pipeline.name] += label_own(pipeline, training.own_examples(source))
    names = feature_names(source)
    return {
        pipeline.name: combine(groups.pop(pipeline.name, []), names[pipeline.name], training)
        for pipeline, training in TRAINED
    }


def label(examples: Sequence[Example], tables: Tables) -> Iterator[QueryGroup]:
    queries = [TrainingQuery(example, tables, np.random.default_rng(_seed(example.draft))) for example in examples]
    read_together(queries)
    for pipeline, training in TRAINED:
        lessons = [
            _Lesson(query, example.type, partial(training.labels, query, example, answers))
            for query, example in zip(queries, examples, strict=True)
            if (answers := training.answers(query, example)) is not None
        ]
        yield from _labelled(pipeline, lessons)


def label_own(pipeline: Pipeline, examples: OwnExamples) -> list[QueryGroup]:
    def lesson(query: Query) -> _Lesson:
        return _Lesson(query, ExampleType.GROWN, partial(among, keys=np.sort(examples.answers[query.article.title])))

    def work(drafts: list[Article]) -> list[QueryGroup]:
        groups: list[QueryGroup] = []
        for batch in batches(drafts, lambda draft: draft.size):
            read_together(queries := [Query(draft, examples.tables) for draft in batch])
            groups += _labelled(pipeline, [*map(lesson, queries)])
        return groups

    chunks = examples.drafts.scan(f"Labelling {pipeline.name} examples", work, list(examples.answers))
    return [group for chunk in chunks for group in chunk]


class _Lesson(NamedTuple):
    query: Query
    type: ExampleType
    labels_of: Callable[[Array], Array]


def _labelled(pipeline: Pipeline, lessons: Sequence[_Lesson]) -> Iterator[QueryGroup]:
    if not lessons:
        return
    stack = Stack.of(pipeline.candidates_of([lesson.query for lesson in lessons]))
    tables = stack.split(pipeline.features_of(stack).values)
    for lesson, query, ids, values in zip(lessons, stack.queries, stack.split(stack.ids), tables, strict=True):
        seed, labels = _seed(query.article), lesson.labels_of(ids)
        unlikely = ~labels & (values[:, 0] < np.log(UNLIKELY))
        kept = ~unlikely | (np.random.default_rng(seed + 1).random(len(ids)) < UNLIKELY_KEPT)
        weights = np.where(unlikely, 1 / UNLIKELY_KEPT, 1).astype(np.float32)
        yield QueryGroup(pipeline.name, lesson.type, seed % FOLDS, values[kept], labels[kept], weights[kept])


def _seed(draft: Article) -> int:
    return zlib.crc32(draft.title.encode())


def combine(groups: Sequence[QueryGroup], names: tuple[str, ...], training: Training) -> TrainingSet:
    believed = training.weights(Counter(group.type for group in groups))
    return TrainingSet(
        names,
        np.concatenate([np.empty((0, len(names)), np.float32), *(group.features for group in groups)]),
        joined([group.labels for group in groups], bool),
        joined([group.weights * believed.get(group.type, 1) for group in groups], np.float32),
        joined([np.full(len(group.labels), group.fold) for group in groups], np.int8),
    )
