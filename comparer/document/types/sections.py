"""The numbers behind the report's tables and charts."""

from dataclasses import dataclass, field
from typing import Literal

from comparer.document.types.verdict import Area, Difference, Estimate, Metrics, Score


@dataclass(frozen=True)
class Curve:
    """Thinned for drawing."""

    fpr: list[float]
    recall: list[float]
    precision: list[float]
    value: list[float] | None = None
    """The share of all true cases' value that is found, if they have values."""


@dataclass(frozen=True)
class Curves:
    conclusion: str
    fpr_interval: list[float]
    models: dict[str, Curve]


@dataclass(frozen=True)
class Lead:
    """How many more cases a candidate finds than the reference, at each workload."""

    shape: Literal["ahead", "behind", "crosses", "no_difference_shown"]
    crossovers: list[float]
    conclusion: str
    cases: list[Estimate]


@dataclass(frozen=True)
class Workload:
    workloads: list[float]
    found: dict[str, list[float]]
    leads: dict[str, Lead]
    disagreement: str | None


@dataclass(frozen=True)
class Stops:
    """One model's cut at each of the explorer's workloads."""

    threshold: list[Score]
    tp: list[float]
    fp: list[float]


@dataclass(frozen=True)
class Explorer:
    workloads: list[float]
    start: int
    nearby: list[int]
    models: dict[str, Stops]


@dataclass(frozen=True)
class Queues:
    """True cases found, in all queues together, as the budget of each grows."""

    column: str
    noun: str
    """Our word for one of them, such as day."""
    count: int
    worked_whole: int
    """How many have no more rows than the budget."""
    budgets: list[float]
    """In rows for each queue or, if `in_percent`, as a percentage of it."""
    in_percent: bool
    start: int
    """The place of the stated budget."""
    alerts: list[float]
    found: dict[str, list[float]]
    value: dict[str, list[float]] = field(default_factory=dict)
    """What the cases found are worth, if they have values."""


@dataclass(frozen=True)
class Overlap:
    both: float
    only_candidate: float
    only_reference: float
    neither: float | None
    """Null where only the flagged rows have labels."""


@dataclass(frozen=True)
class Changes:
    conclusion: str
    overlaps: dict[str, Overlap]


@dataclass(frozen=True)
class Slice:
    value: str
    rows: int
    positives: int
    prevalence: float | None
    judged: bool
    differences: dict[str, dict[str, Difference]]
    """By candidate, then by metric."""
    worse: dict[str, list[str]]
    """By candidate: the metrics shown worse."""
    rates: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    """By model: its own recall, fpr, precision and flag_rate here, at its overall cut."""


@dataclass(frozen=True)
class Gap:
    """Between the slice in which a rate is highest, and that in which it is lowest."""

    value: float
    highest: str
    lowest: str
    change: Difference | None
    """A candidate's gap minus the reference's."""


@dataclass(frozen=True)
class Slices:
    column: str
    is_guard: bool
    conclusion: str
    metrics: list[str]
    slices: list[Slice]
    labels: dict[str, str] = field(default_factory=dict)
    """A short name for each of `metrics`."""
    caption: str = ""
    gaps: dict[str, dict[str, Gap]] = field(default_factory=dict)
    """By rate, then by model, over the slices large enough to judge."""
    rate_labels: dict[str, str] = field(default_factory=dict)
    gaps_conclusion: str = ""


@dataclass(frozen=True)
class Period:
    label: str
    rows: int
    positives: int
    prevalence: float
    judged: bool
    average_precision: dict[str, float | None]
    restated_average_precision: dict[str, float | None]
    roc_auc: dict[str, float | None]
    differences: dict[str, Difference]
    """By candidate, in restated average precision."""
    compared: dict[str, dict[str, Difference]] = field(default_factory=dict)
    """By candidate, then by each of the section's `metrics`, as in a slice."""
    worse: dict[str, list[str]] = field(default_factory=dict)
    prevalence_shifts: bool = False
    """Whether its prevalence is far from the overall one, and beyond chance."""


@dataclass(frozen=True)
class Periods:
    column: str
    conclusion: str
    common_prevalence: float
    periods: list[Period]
    metrics: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    caption: str = ""
    """For the table of `compared`."""


@dataclass(frozen=True)
class Calibrated:
    brier: Area
    log_loss: Area
    miscalibrated: bool
    mean_score: float
    predicted: list[float]
    observed: list[float]
    differences: dict[str, Difference]
    worst_bin: int | None = None
    """The one furthest beyond chance."""


@dataclass(frozen=True)
class Calibration:
    conclusion: str
    models: dict[str, Calibrated]


@dataclass(frozen=True)
class Distribution:
    edges: list[float]
    positives: list[float]
    negatives: list[float]
    median_positive: Score
    median_negative: Score


@dataclass(frozen=True)
class Distributions:
    conclusion: str
    models: dict[str, Distribution]


@dataclass(frozen=True)
class DecisionCurve:
    risks: list[float]
    flag_all: list[float]
    net_benefit: dict[str, list[float]]


@dataclass(frozen=True)
class Cost:
    conclusion: str
    flag_all: float
    flag_none: float
    break_even_risk: float
    """Where misses have costs of their own, for their mean."""
    decision_curve: DecisionCurve | None
    out_of_fold: bool = True
    """Whether the costs chose the thresholds, and so are judged on rows that had no say."""


@dataclass(frozen=True)
class CalibrationLine:
    slope: Estimate
    intercept: Estimate
    """With the slope held at 1."""
    observed_over_expected: Estimate


@dataclass(frozen=True)
class Clinical:
    """Of the models whose scores are probabilities."""

    conclusion: str
    decision_curve: DecisionCurve | None
    leads: dict[str, list[Estimate]]
    """Each candidate's net benefit minus the reference's, in one band for all the risks."""
    stated_risk: float | None
    lines: dict[str, CalibrationLine]


@dataclass(frozen=True)
class Decile:
    bad_rate: Estimate
    lift: Estimate
    gain: Estimate
    """The share of all true cases that lies in this decile or above."""


@dataclass(frozen=True)
class Gains:
    conclusion: str
    models: dict[str, list[Decile]]
    """From the top of the list. A tie across two deciles counts pro rata."""
    leads: dict[str, list[Difference]]
    """Each candidate's, in gain, for all deciles but the last."""


@dataclass(frozen=True)
class SwapGroup:
    rows: float
    bad_rate: Estimate
    """Null for a group of so few rows that it would single them out."""


@dataclass(frozen=True)
class SwapSet:
    swapped_in: SwapGroup
    """Flagged by the reference alone, and so approved after a switch."""
    swapped_out: SwapGroup
    flagged_by_both: SwapGroup
    flagged_by_neither: SwapGroup


@dataclass(frozen=True)
class Swaps:
    conclusion: str
    sets: dict[str, SwapSet]


@dataclass(frozen=True)
class Moves:
    shares: list[list[float | None]]
    """Of all rows, by the reference's decile and then the candidate's. Null for very few."""
    stay: float
    move_far: float
    """The shares that keep their decile, and that move by two or more."""


@dataclass(frozen=True)
class Migration:
    conclusion: str
    moves: dict[str, Moves]


@dataclass(frozen=True)
class Stability:
    conclusion: str
    base: str
    periods: list[str]
    indices: dict[str, list[Estimate]]
    """By model: each period's PSI, against the base period."""


@dataclass(frozen=True)
class Credit:
    gains: Gains | None
    swaps: Swaps | None
    migration: Migration | None
    stability: Stability | None


@dataclass(frozen=True)
class Restated:
    conclusion: str
    measured: dict[str, Metrics]


@dataclass(frozen=True)
class Record:
    title: str
    declared: dict[str, str]
    undeclared: list[str]
    must_stay_true: list[str]
    command: str | None
    created: str | None


@dataclass(frozen=True, kw_only=True)
class Sections:
    """Those that describe one ranking are null over several runs, folds or tasks."""

    curves: Curves | None = None
    workload: Workload | None = None
    explorer: Explorer | None = None
    queues: Queues | None = None
    """Under a budget for each queue, in place of the last two."""
    changes: Changes | None = None
    slices: list[Slices]
    periods: Periods | None
    calibration: Calibration | None = None
    distributions: Distributions | None = None
    cost: Cost | None = None
    restated: Restated | None = None
    clinical: Clinical | None = None
    credit: Credit | None = None
    record: Record
