"""Training's work, spread over the cores."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from stubwise.processes import cores, local_workers
from stubwise.progress import Progress, silent
from stubwise.recommend import disk

MAX_JOBS = 8  # each holds its own copy of what it touches, and more gain little
AHEAD = 16  # results that each may have waiting

_tasks: Sequence[Callable[[], Any]] = ()


@dataclass(frozen=True)
class Workers:
    """Forked processes: they inherit the tables learned so far, so that only results are sent between them."""

    progress: Progress = silent
    jobs: int | None = None

    @property
    def _processes(self) -> int:
        return self.jobs or min(cores(), MAX_JOBS) if "fork" in multiprocessing.get_all_start_methods() else 1

    def run[Result](self, description: str, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        """The tasks' results, in order."""
        if not tasks:
            return
        jobs = min(self._processes, len(tasks))
        started = _forked(tasks, jobs) if jobs > 1 else nullcontext(map(_done, tasks))
        with started as results, self.progress(description, len(tasks)) as advance:
            for result in results:
                advance(1)
                yield result

    def chunks[Item, Result](
        self, description: str, work: Callable[[Sequence[Item]], Result], items: Sequence[Item], size: int = 250
    ) -> Iterator[Result]:
        """The result of `work` for each chunk of the items, in order."""
        starts = range(0, len(items), size)
        return self.run(description, [lambda start=start: work(items[start : start + size]) for start in starts])


@contextmanager
def _forked[Result](tasks: Sequence[Callable[[], Result]], jobs: int) -> Iterator[Iterator[Result]]:
    global _tasks
    with local_workers(jobs, "fork") as pool:
        _tasks = tasks
        # The first task to be handed in forks all the workers.
        results = pool.map(_perform, range(len(tasks)), buffersize=AHEAD * jobs)
        _tasks = ()
        yield results


def _perform(index: int) -> Any:
    return _done(_tasks[index])


def _done[Result](task: Callable[[], Result]) -> Result:
    result = task()
    disk.release()
    return result
