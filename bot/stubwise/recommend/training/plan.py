"""Which articles become training examples."""

from typing import NamedTuple

import numpy as np

from stubwise.recommend.index.sample import subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.ranking.examples import ExampleType
from stubwise.recommend.sections.exemplars import Exemplars
from stubwise.recommend.training.examples import DEVELOPED

# However large the wiki: to label and fit them takes a third of training's time, and twice as many gain little.
MOST = {
    ExampleType.GROWN: 3000,
    ExampleType.STUB: 1400,
    ExampleType.HALF: 500,
    ExampleType.TITLE: 500,
    ExampleType.UNLINKED: 1600,
}


class Task(NamedTuple):
    title: str
    type: ExampleType


def plan_examples(source: Learner) -> list[Task]:
    wiki, titles, exemplars = source[WikiIndex], source.sample.titles, source[Exemplars].by_row
    stamps = source.corpus.timestamps(titles)
    suitable = {
        ExampleType.GROWN: np.array([len(stamps.get(title, ())) > 1 for title in titles]),
        ExampleType.STUB: wiki.finished | exemplars,
        ExampleType.HALF: exemplars & (np.diff(wiki.headings.outlines.indptr) > 1),
        ExampleType.TITLE: exemplars,
        ExampleType.UNLINKED: np.diff(wiki.links.indptr) > 1,
    }
    developed = wiki.finished & (wiki.sizes >= DEVELOPED * wiki.conventions.stub_size)
    tasks = []
    for example_type, rows in suitable.items():
        chosen: list[int] = []
        for tier in (developed, wiki.finished & ~developed, ~wiki.finished):  # the best examples first
            chosen += subsample(np.flatnonzero(rows & tier).tolist(), MOST[example_type] - len(chosen), example_type)
        tasks += [Task(titles[row], example_type) for row in sorted(chosen)]
    return tasks
