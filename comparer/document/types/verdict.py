"""The verdict, and all that it rests on."""

from dataclasses import dataclass, field
from typing import Any, Literal

SCHEMA = 1

Outcome = Literal["better", "non_inferior", "equivalent", "inconclusive", "mixed", "worse"]
# Strict JSON has no infinity.
Score = float | Literal["inf", "-inf"]


@dataclass(frozen=True)
class Estimate:
    """A value and its interval; null where undefined."""

    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Area(Estimate):
    baseline: float
    """What a random ranking gets."""


@dataclass(frozen=True)
class AveragePrecision(Area):
    lift: float


@dataclass(frozen=True)
class PartialArea(Area):
    """`value` is the mean recall over the interval of false-positive rates."""

    raw: float
    mcclish: float
    raw_interval: list[float]
    mcclish_interval: list[float]


@dataclass(frozen=True)
class Bounds:
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Difference(Estimate):
    """Candidate minus reference."""

    p_value: float | None
    undefined_resamples: int
    standard: Bounds | None = None
    """The plain percentile interval of the resampled rows, which decides nothing."""


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    level: Literal["warning", "note"] = "warning"


@dataclass(frozen=True)
class Dropped:
    """Rows left out for want of one model's score or, where `model` is null, of a label."""

    model: str | None
    positives: int
    negatives: int
    unlabelled: int


@dataclass(frozen=True)
class Data:
    """`rows` and `positives` count rows. The rest is weighted."""

    rows: int
    positives: int
    prevalence: float | None
    """Null where only the flagged rows have labels. `positives` is then those that are known."""
    population: float
    restated_prevalence: float | None
    units: int
    positive_units: int
    negative_units: int
    dropped: list[Dropped]
    clustered: bool = False
    weighted: bool = False
    labelled: int | None = None
    """How many rows have labels, if not all do."""
    unpaired: bool = False
    """Whether each model had rows of its own."""
    value: float | None = None
    """What all the true cases are worth."""
    audited: bool = False
    """Whether the labels are an audit's. Slices and periods then count its rows."""


@dataclass(frozen=True)
class Input:
    file: str
    sha256: str
    roles: dict[str, str]
    inferred: list[str]
    """The roles that no option named."""


@dataclass(frozen=True)
class Setting:
    name: str
    values: list[str]
    source: Literal["default", "config", "given"]


@dataclass(frozen=True)
class Confusion:
    tp: Estimate
    fp: Estimate
    fn: Estimate
    tn: Estimate
    flagged: float


@dataclass(frozen=True)
class Threshold:
    """The shortest number that flags the same rows; an interval, if it was found on the data."""

    value: Score
    low: Score | None
    high: Score | None
    alerts: float | None = None
    """How many rows score that or more."""
    tied: float | None = None
    """Where a budget ends among equal scores: how many rows have the lowest score flagged."""
    take: float | None = None
    """How many of those the budget has room for."""


class Metrics(dict[str, Estimate]):
    """By key, or as attributes. One that the operating point does not give is absent, or None."""

    roc_auc: Area
    average_precision: AveragePrecision
    partial_auc: PartialArea

    def __getattr__(self, key: str) -> Estimate | None:
        if key.startswith("_"):
            raise AttributeError(key)
        return self.get(key)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        by_key = handler(dict[str, PartialArea | AveragePrecision | Area | Estimate])
        return core_schema.no_info_after_validator_function(cls, by_key)


@dataclass(frozen=True)
class Run:
    """One training of a model, or one fold. Its metrics have no intervals."""

    name: str
    metrics: Metrics
    threshold: Score | None = None


@dataclass(frozen=True)
class Model:
    """Over several runs, folds or tasks, metrics and counts are means, and thresholds null."""

    name: str
    lower_is_positive: bool
    threshold: Score | None
    rounded_threshold: Threshold | None
    matching_threshold: Threshold | None
    """Under stated thresholds: the one that reaches the reference's recall."""
    metrics: Metrics
    confusion: Confusion | None
    runs: list[Run] = field(default_factory=list)
    """Empty unless some model has several."""
    folds: list[Run] = field(default_factory=list)


@dataclass(frozen=True)
class DeLong:
    z: float | None
    p_value: float | None


@dataclass(frozen=True)
class Guard:
    name: str
    metric: str
    description: str
    difference: Difference
    judged: bool
    shown_worse: bool
    blocks: bool = False
    """It is shown worse, or not shown to be within the guards' margin."""
    message: str = ""
    task: str | None = None
    """The task that it watches, if it watches one."""
    in_doubt: bool = False
    """Its money falls, and may fall far. That withholds a win, and does not fail `not-worse`."""
    margin: float = 0.0
    """The loss that it accepts. For false alerts, the rise."""


@dataclass(frozen=True)
class Candidate:
    candidate: str
    outcome: Outcome
    decided_on: str
    explanation: str
    differences: dict[str, Difference]
    cases_found: Estimate | None
    """True cases found at the operating point, beyond the reference's."""
    delong: DeLong | None
    guards: list[Guard]
    positives_needed: int | None
    passes: bool = True
    """Whether it meets the gate or, without one, is neither worse nor mixed."""
    dissent: str | None = None
    """Why DeLong's test or the plain interval says otherwise than the outcome, if either does."""
    runs_needed: int | None = None
    value_found: Estimate | None = None
    """The value found at the operating point, beyond the reference's."""
    guards_allow: str | None = None
    """The largest loss that its guards leave possible, where none blocks."""


@dataclass(frozen=True)
class Traits:
    direction: int
    """1 if higher is better, -1 if lower is."""
    is_share: bool
    """Whether it is on the scale of 0 to 1, and so can share an axis with others that are."""


@dataclass(frozen=True)
class Rule:
    metric: str
    why: str
    margin: float | None
    confidence: float
    operating_point: str | None
    labels: dict[str, str]
    """The metrics to show, in order, each with its name in prose."""
    traits: dict[str, Traits] = field(default_factory=dict)
    """By metric."""
    guard_margin: float | None = None
    vocabulary: dict[str, str] = field(default_factory=dict)
    """The audience's phrases for ours, which the sentences already use."""
    scope: str = ""
    """What the verdict is about: these fitted models, or the way that they are trained."""


@dataclass(frozen=True)
class TaskComparison:
    candidate: str
    differences: dict[str, Difference]
    """That of the deciding metric is widened as a guard's is."""
    judged: bool
    shown_worse: bool
    blocks: bool


@dataclass(frozen=True)
class Task:
    name: str
    data: Data
    models: list[Model]
    comparisons: list[TaskComparison]


@dataclass(frozen=True)
class Standing:
    model: str
    tied_with_best: bool


@dataclass(frozen=True)
class Gate:
    require: str
    passed: bool
    misses: dict[str, str]
    message: str


@dataclass(frozen=True)
class Comparison:
    """The verdict, and all that it rests on."""

    schema: int
    version: str
    data: Data
    reference: str
    recommended: str
    featured: str
    """The candidate that page one is about."""
    headline: str
    rule: Rule
    models: list[Model]
    comparisons: list[Candidate]
    ranking: list[Standing]
    gate: Gate | None
    findings: list[Finding]
    inputs: list[Input]
    settings: list[Setting]
    tasks: list[Task] = field(default_factory=list, kw_only=True)
    """In the order of the input. Empty unless there are several."""

    def candidate(self, name: str) -> Candidate:
        return next(each for each in self.comparisons if each.candidate == name)
