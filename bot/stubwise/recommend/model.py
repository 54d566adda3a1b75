"""All that training leaves behind."""

from dataclasses import dataclass, fields, make_dataclass
from typing import TYPE_CHECKING, Any

from stubwise.recommend.index.tables import Tables
from stubwise.recommend.kinds import TABLES, TRAINED
from stubwise.recommend.ranking.ranker import Ranker
from stubwise.settings import ConventionSettings

# Storage reads a model's layout from its dataclasses, so the pipelines' declarations are turned into two.
if TYPE_CHECKING:
    StoredTables = Any
    Rankers = Any
else:
    StoredTables = make_dataclass("StoredTables", [(table.__name__, table) for table in TABLES], frozen=True)
    Rankers = make_dataclass("Rankers", [(pipeline.name, Ranker) for pipeline, _ in TRAINED], frozen=True)


@dataclass(frozen=True)
class Basis:
    """What a model was trained on, to tell when it is stale."""

    changes: int  # `Corpus.changes` at the time
    articles: int
    time: float
    conventions: ConventionSettings
    sample_size: int


@dataclass(frozen=True)
class Model:
    basis: Basis
    tables: StoredTables
    rankers: Rankers

    def all_tables(self) -> Tables:
        return Tables(getattr(self.tables, field.name) for field in fields(self.tables))
