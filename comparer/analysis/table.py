"""A study of one task, one fold and one run, as the analysis reads it."""

from dataclasses import dataclass

from comparer.arrays import Bools, Floats, Ints
from comparer.document.types import Dropped
from comparer.inputs.study.study import Groups, Origin, Study


@dataclass(frozen=True)
class ScoreTable:
    positive: Bools
    scores: dict[str, Floats]
    reference: str
    weights: Floats | None
    clusters: Ints | None
    slices: dict[str, Groups]
    periods: Groups | None
    dropped: list[Dropped]
    unlabelled_scores: dict[str, Floats]
    origin: Origin
    possible_clusters: dict[str, Ints] | None = None

    @classmethod
    def of(cls, study: Study) -> "ScoreTable":
        (fold,) = study.folds
        cases = fold.cases
        return cls(
            cases.positive,
            {name: runs[0] for name, runs in fold.scores.items()},
            study.reference,
            cases.weights,
            cases.units if study.clustered else None,
            cases.slices | cases.guards,
            cases.periods,
            study.dropped,
            study.unlabelled_scores,
            study.origin,
            cases.possible_clusters,
        )
