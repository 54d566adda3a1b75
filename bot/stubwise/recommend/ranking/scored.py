"""Candidates with their scores, on their way to becoming suggestions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.ranking.features import FeatureTable
from stubwise.recommend.suggestions import Effect


@dataclass(slots=True)
class Scored:
    """Best first."""

    ids: Array
    scores: Array
    limit: int  # how many suggestions are wanted
    truths: Array | None = None  # None if the truth check did not run
    effects: Callable[[int], tuple[Effect, ...]] | None = None  # by id
    bare: bool = False  # as in `Options`

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, chosen: Array | slice) -> Scored:
        truths = None if self.truths is None else self.truths[chosen]
        return Scored(self.ids[chosen], self.scores[chosen], self.limit, truths, self.effects, self.bare)

    def fields(self, index: int) -> dict[str, Any]:
        """What every suggestion has, as keyword arguments."""
        return {
            "score": round(float(self.scores[index]), 4),
            "truth": None if self.truths is None else round(float(self.truths[index]), 3),
            "effects": self.effects(int(self.ids[index])) if self.effects else (),
        }


class Ranked(NamedTuple):
    """One query's candidates, best first, with the features that they were scored by."""

    query: Query
    scored: Scored
    table: FeatureTable  # of its whole stack
    rows: Array  # each candidate's place there

    def only(self, chosen: Array | slice) -> Ranked:
        return Ranked(self.query, self.scored[chosen], self.table, self.rows[chosen])
