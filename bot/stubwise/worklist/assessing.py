"""Asking the recommender about the stubs, and ranking them by its answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from stubwise.recommend.index.batch import BATCH
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.suggestions import Options, Suggestions
from stubwise.recommend.workers import Workers
from stubwise.wikitext.article import Article
from stubwise.worklist.ranking import Assessment, Popularity, Worklist, ranked
from stubwise.worklist.tasks import TaskFilter, expected_tasks, tasks_of

SHOWN = 5  # tasks of each kind
SEARCHED = 30  # suggestions among which a heading of the filter is looked for
CHUNK = 2 * BATCH  # stubs for a process at a time: under a second's work


@dataclass(frozen=True)
class Job:
    """What is asked of a worklist, wherever its stubs come from."""

    wanted: TaskFilter
    limit: int | None
    workers: Workers

    def worklist(
        self,
        recommender: Recommender,
        sizes: Mapping[str, int],
        popularity: Popularity,
        read: Callable[[Sequence[str]], Iterable[Article]],
    ) -> Worklist:
        """`sizes` has the stubs' titles, and `read` gives their articles."""
        options = Options(limit=SEARCHED if self.wanted.headings else SHOWN, bare=True)

        def assess_chunk(titles: Sequence[str]) -> list[Assessment]:
            return list(filter(None, map(self._assess, recommender.suggest_each(read(titles), options))))

        def assess(titles: list[str]) -> Iterable[Assessment]:
            return chain.from_iterable(self.workers.chunks("Assessing the stubs", assess_chunk, titles, CHUNK))

        rows = ranked(sizes, popularity, assess, self.limit)
        return Worklist(recommender.dialect.base, recommender.version, len(sizes), rows)

    def _assess(self, suggestions: Suggestions) -> Assessment | None:
        """None if the stub does not pass the filter."""
        tasks = tasks_of(suggestions)
        if not self.wanted.passes(tasks):
            return None
        if "sections" in tasks:
            tasks["sections"].sort(key=self.wanted.names_heading, reverse=True)
        shown = {kind: names if kind == "checks" else names[:SHOWN] for kind, names in tasks.items()}
        return Assessment(suggestions.title, shown, expected_tasks(suggestions))
