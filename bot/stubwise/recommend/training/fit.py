"""From a corpus to a model in use."""

import time
from functools import partial
from pathlib import Path

from stubwise.corpus.store import Corpus
from stubwise.corpus.survey import survey
from stubwise.errors import StubwiseError
from stubwise.progress import Progress, silent
from stubwise.recommend import disk
from stubwise.recommend.index.coverage import coverage
from stubwise.recommend.index.sample import ArticleSample, Priorities
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.kinds import TABLES, TRAINED
from stubwise.recommend.model import Basis, Model, Rankers, StoredTables
from stubwise.recommend.ranking.ranker import Ranker, TrainingSet
from stubwise.recommend.storage import open_current, publish
from stubwise.recommend.training.training_set import build_training_sets
from stubwise.recommend.workers import Workers
from stubwise.settings import Settings

STALE_SHARE = 0.1  # of the articles, added or changed
FEW_CHANGES = 25
STALE_AGE = 30 * 24 * 3600  # after this many seconds, any change is enough


def train(
    corpus: Corpus, data: Path, settings: Settings, progress: Progress = silent, *, jobs: int | None = None
) -> str:
    """Returns the version of the new model, which is then the one in use."""
    return publish(fit(corpus, settings, Workers(progress, jobs))[0], data)


def learn_tables(
    corpus: Corpus, settings: Settings, workers: Workers, priorities: Priorities | None = None
) -> StoredTables:
    """`priorities` chooses the sample in another way than by coverage, for a comparison."""
    if not len(corpus):
        raise StubwiseError(
            f"The corpus in {corpus.data} holds no articles. Run `stubwise ingest` or `stubwise crawl`."
        )
    conventions = survey(corpus, settings.conventions)
    sample = ArticleSample.of(corpus, workers, settings.sample_size, priorities or partial(coverage, conventions))
    source = Learner(corpus, sample, conventions)
    return StoredTables(*(source[table] for table in TABLES))


def fit(
    corpus: Corpus, settings: Settings, workers: Workers, tables: StoredTables | None = None
) -> tuple[Model, dict[str, TrainingSet]]:
    """A model, and by each pipeline's name what its ranker learned from. Its `tables` may have been learned before."""
    basis = Basis(corpus.changes, len(corpus), time.time(), settings.conventions, settings.sample_size)
    tables = tables or learn_tables(corpus, settings, workers)
    wiki = tables.WikiIndex
    sample = ArticleSample(corpus.data, [*map(wiki.title, range(len(wiki)))], workers)
    source = Learner(corpus, sample, wiki.conventions, [wiki.pages, *vars(tables).values()])
    with disk.random_access():
        examples = build_training_sets(source)
    fits = [partial(Ranker.fit, examples[pipeline.name], training.boosting(source)) for pipeline, training in TRAINED]
    return Model(basis, tables, Rankers(*workers.run("Fitting the rankers", fits))), examples


def is_stale(corpus: Corpus, data: Path, settings: Settings) -> bool:
    """Whether training again is worth its time. It is if there is no model that can be opened."""
    try:
        basis = open_current(Model, data)[0].basis
    except StubwiseError:
        return True
    changes = corpus.changes - basis.changes
    if changes < 0 or (basis.conventions, basis.sample_size) != (settings.conventions, settings.sample_size):
        return True
    tolerated = max(STALE_SHARE * basis.articles, min(FEW_CHANGES, basis.articles / 2))
    return changes > (tolerated if time.time() - basis.time < STALE_AGE else 0)
