"""Every option, declared once. The command line, the config file and the API all read this."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from comparer import limits
from comparer.errors import ComparerError, suggestion
from comparer.options import values as read
from comparer.options.values import Budget, ModelFile
from comparer.phrasing import listed

RECORD = ("ticket", "population", "dates", "label_definition", "horizon", "sampling")

PRICED = ("threshold", "budget")
NONE = "none"
# Under these, each FILE is still a file, which DuckDB reads.
EMBEDDED = ("duckdb://", "duckdb://:memory:")
TAKE_NONE = ("cluster", "run", "fold", "predicted")

INPUT = "Input"
EXPERIMENT = "Runs, folds and tasks"
POINT = "Operating point (at most one kind)"
WORK = "Queues and amounts"
VERDICT = "Verdict"
SAMPLE = "Sample"
BREAKDOWNS = "Breakdowns"
BOOTSTRAP = "Bootstrap"
OUTPUT = "Output"
FOR_THE_RECORD = "For the record"


@dataclass(frozen=True)
class Option:
    group: str
    placeholder: str
    read: Callable[[Any], Any]
    help: str
    repeats: bool


def _option(
    group: str,
    placeholder: str,
    help: str,
    reader: Callable[[Any], Any] = read.text,
    default: Any = None,
    is_secret: bool = False,
) -> Any:
    repeats = default == () or reader is read.thresholds
    option = Option(group, placeholder, reader, help, repeats)
    return field(default=default, repr=not is_secret, metadata={"option": option})


_texts = read.several(read.text)
_share = read.number_where(lambda value: 0 < value < 1, "a number between 0 and 1")


@dataclass(frozen=True)
class Settings:
    models: tuple[ModelFile, ...] = _option(
        INPUT,
        "[NAME=]FILE",
        "Score files; the first model is the reference. A NAME twice, or NAME=GLOB, gives it runs.",
        read.model_files,
        (),
    )
    reference: str | None = _option(INPUT, "NAME", "The model in use, if it is not the first.")
    labels: Path | None = _option(
        INPUT, "FILE", "Labels and other columns in a file of their own.", read.path
    )
    label: tuple[str, ...] = _option(
        INPUT, "COL", "The true label. COL is a name or a position from 1.", _texts, ()
    )
    score: tuple[str, ...] = _option(INPUT, "COL", "A score column. Repeatable.", _texts, ())
    id: tuple[str, ...] = _option(
        INPUT, "COL", "Pairs the rows. Repeatable. 'none' pairs by position.", _texts, ()
    )
    model_column: str | None = _option(INPUT, "COL", "Names the model in a long file.")
    positive: str | None = _option(INPUT, "VALUE", "The positive label, where it is not evident.")
    negative: tuple[str, ...] = _option(
        INPUT,
        "VALUE",
        "Among more than two labels, a negative one, or 'rest'. Repeatable. Others are missing.",
        _texts,
        (),
    )
    where: tuple[str, ...] = _option(
        INPUT, "COL=VALUE", "Keep these rows only. Repeatable.", read.conditions, ()
    )
    predicted: str | None = _option(
        INPUT, "COL", "The score is the confidence in this column's class. 'none' if it is not."
    )
    lower_is_positive: tuple[str, ...] = _option(
        INPUT,
        "NAME",
        "This model's low scores mean positive. Repeatable. 'none' if no model's do.",
        _texts,
        (),
    )
    missing: str = _option(
        INPUT,
        "refuse|drop",
        "Rows that lack a score or a label, or are absent from a file.",
        read.one_of("refuse", "drop"),
        "refuse",
    )
    sheet: str | None = _option(INPUT, "NAME", "The sheet, in a workbook that has several.")
    database: str | None = _option(INPUT, "URL", "Each FILE is a table there.", is_secret=True)
    fetch: int | None = _option(
        INPUT,
        "N",
        "The most rows to fetch from a database, from 10,000. A larger table is sampled.",
        read.whole_number(10_000, limits.ROWS),
    )

    threshold: Mapping[str, float] | None = _option(
        POINT,
        "[NAME=]T",
        "Flag scores of T or more. NAME is a model, a task, or MODEL:TASK.",
        read.thresholds,
    )
    budget: Budget | None = _option(POINT, "N|P%", "Flag each model's top rows.", read.budget)
    at_recall: float | None = _option(
        POINT,
        "R",
        "Flag down to the first cut that reaches this recall.",
        read.number_where(lambda value: 0 < value <= 1, "a number above 0 and at most 1"),
    )
    at_fpr: float | None = _option(
        POINT, "F", "Flag down to the last cut within this false-positive rate.", _share
    )
    cost: tuple[float, float | str] | None = _option(
        POINT,
        "FP:FN",
        "Flag at the cheapest cut for these costs of error, or price --threshold or --budget. "
        "FN may be a column.",
        read.costs,
    )

    per: str | None = _option(
        WORK, "COL", "The budget holds within each value: a day, a shift, a queue."
    )
    value: str | None = _option(WORK, "COL", "What finding each true case is worth.")

    fpr: tuple[float, float] = _option(
        VERDICT, "A:B", "The partial AUC's interval.", read.fpr_interval, (0.0, 0.05)
    )
    decide_on: str | None = _option(
        VERDICT,
        "METRIC",
        "The deciding metric, such as roc_auc, average_precision or partial_auc.",
        read.key,
    )
    margin: float | None = _option(
        VERDICT,
        "M",
        "The largest loss that is acceptable, in the deciding metric's units.",
        read.number_where(lambda value: value > 0, "a number above 0"),
    )
    guard_margin: float | None = _option(
        VERDICT, "M", "Each guard must be shown to lose less than this.", _share
    )
    require: str | None = _option(
        VERDICT,
        "RULE",
        "Exit with 3 unless every candidate is better, non-inferior or not-worse.",
        read.one_of("better", "non-inferior", "not-worse"),
    )

    cluster: str | None = _option(
        SAMPLE,
        "COL",
        "Resample these (customers, patients), not rows. 'none' if rows are independent.",
    )
    weight: str | None = _option(SAMPLE, "COL", "How many rows of the population a row stands for.")
    prevalence: float | None = _option(
        SAMPLE, "P", "Restate precision and the verdict at this base rate.", _share
    )

    unpaired: bool = _option(
        SAMPLE,
        "",
        "Each model has rows and labels of its own, as in a live trial.",
        read.switch,
        False,
    )
    size: int | None = _option(
        SAMPLE,
        "N",
        "For comparer audit: how many rows to label. Its output is a sheet, .csv or .xlsx.",
        read.whole_number(1, limits.ROWS),
    )

    run: str | None = _option(
        EXPERIMENT, "COL", "Names the run (the seed) in a long file. 'none' if rows are no repeats."
    )
    paired_runs: bool = _option(
        EXPERIMENT,
        "",
        "Runs of the same name share something, such as a data split.",
        read.switch,
        False,
    )
    fold: str | None = _option(
        EXPERIMENT, "COL", "Cross-validation folds or repeated splits. 'none' pools them."
    )
    task: str | None = _option(EXPERIMENT, "COL", "Each value is a task: a label, or a test set.")
    multi_label: bool = _option(
        EXPERIMENT,
        "",
        "Each label column is a task: all, or those of a repeated --label.",
        read.switch,
        False,
    )
    one_vs_rest: bool = _option(EXPERIMENT, "", "Each class is a task.", read.switch, False)

    slice: tuple[str, ...] = _option(
        BREAKDOWNS, "COL", "Compare within each value. Repeatable.", _texts, ()
    )
    guard: tuple[str, ...] = _option(
        BREAKDOWNS, "COL", "A slice column that can block a win. Repeatable.", _texts, ()
    )
    period: str | None = _option(BREAKDOWNS, "COL", "Compare over time: dates or ordered labels.")

    resamples: int = _option(
        BOOTSTRAP, "N", "Paired resamples.", read.whole_number(1, limits.RESAMPLES), 2000
    )
    confidence: float = _option(
        BOOTSTRAP,
        "C",
        "The intervals' confidence level.",
        read.number_where(lambda value: 0.5 <= value < 1, "a number from 0.5 to below 1"),
        0.95,
    )
    seed: int = _option(BOOTSTRAP, "N", "The resamples' seed.", read.whole_number(0, 2**53), 0)

    output: tuple[Path, ...] = _option(
        OUTPUT,
        "PATH",
        "Write .html, .pdf, .json, .md or .xml (JUnit). '-' writes the JSON to standard output. "
        "Repeatable. Default: report.html.",
        read.several(read.path),
        (),
    )
    audience: str = _option(
        OUTPUT,
        "triage|clinical|credit",
        "The report's vocabulary, and its extra tables. It changes no number and no outcome.",
        read.one_of("triage", "clinical", "credit"),
        "triage",
    )
    paper: str = _option(OUTPUT, "a4|letter", "The PDF's paper.", read.one_of("a4", "letter"), "a4")
    template_dir: Path | None = _option(
        OUTPUT, "DIR", "Templates here replace the built-in ones of the same name.", read.path
    )
    timestamp: bool = _option(OUTPUT, "", "Put the time in the report.", read.switch, False)

    title: str | None = _option(FOR_THE_RECORD, "TEXT", "The report's title.")
    ticket: str | None = _option(FOR_THE_RECORD, "TEXT", "The review ticket's address or key.")
    population: str | None = _option(FOR_THE_RECORD, "TEXT", "Whom or what the rows describe.")
    dates: str | None = _option(FOR_THE_RECORD, "TEXT", "The dates that the rows cover.")
    label_definition: str | None = _option(FOR_THE_RECORD, "TEXT", "What counts as a true case.")
    horizon: str | None = _option(FOR_THE_RECORD, "TEXT", "How far ahead the models predict.")
    sampling: str | None = _option(FOR_THE_RECORD, "TEXT", "How the labelled rows were chosen.")

    config: Path | None = None
    from_config: frozenset[str] = frozenset()

    @property
    def operating_point(self) -> str | None:
        """The option that names it."""
        return next((kind for kind in OPERATING_POINTS if getattr(self, kind)), None)

    def column(self, option: str) -> str | None:
        """The column that an option names, unless it says that there is none."""
        if option == "cost":
            return self.cost[1] if self.cost and isinstance(self.cost[1], str) else None
        name: str | None = getattr(self, option)
        return None if name is None or (option in TAKE_NONE and name.casefold() == NONE) else name

    def sign(self, model: str) -> int:
        """Turns the model's own scores into ones where higher means positive, and back."""
        return -1 if model in self.lower_is_positive else 1

    @property
    def may_lack_some_labels(self) -> bool:
        """Whether a case can have a label in one task and none in another."""
        return self.multi_label or bool(self.task)

    @property
    def input_paths(self) -> list[Path]:
        others = [path for path in (self.labels, self.config) if path]
        return [model.path for model in self.models] + others


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}
OPERATING_POINTS = [name for name, option in OPTIONS.items() if option.group == POINT]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_options(given: Mapping[str, Any], where: str = "") -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        if name not in OPTIONS:
            raise ComparerError(f"{where}unknown option {name!r}.{suggestion(name, OPTIONS)}")
        if value is None:
            continue
        try:
            values[name] = OPTIONS[name].read(value)
        except ValueError as expected:
            spelled = name if where or name == "models" else flag(name)
            got = value[0] if isinstance(value, list) and len(value) == 1 else value
            may_hold_a_password = name == "database" or "://" in repr(got)
            shown = "" if may_hold_a_password else f"; got {got!r}"
            raise ComparerError(f"{where}{spelled} takes {expected}{shown}.") from None
    return values


def kinds_named(options: Collection[str]) -> list[str]:
    """The kinds of operating point among them. Beside a threshold or a budget, cost is none."""
    is_priced = any(kind in options for kind in PRICED)
    kinds = [kind for kind in OPERATING_POINTS if kind in options]
    return [kind for kind in kinds if not (kind == "cost" and is_priced)]


def check_together(settings: Settings) -> Settings:
    kinds = kinds_named([kind for kind in OPERATING_POINTS if getattr(settings, kind)])
    if len(kinds) > 1:
        flags = listed([flag(kind) for kind in kinds])
        raise ComparerError(f"{flags} each name an operating point. Keep one.")
    if settings.per and not settings.budget:
        raise ComparerError("--per needs --budget: how many rows are worked in each.")
    if settings.require == "non-inferior" and not settings.margin:
        raise ComparerError("--require non-inferior needs --margin: the largest loss you accept.")
    fewest = round(2 / (1 - settings.confidence))
    if settings.resamples < fewest:
        raise ComparerError(
            f"--confidence {settings.confidence:g} needs --resamples {fewest} or more."
        )
    if len(settings.slice) + len(settings.guard) > limits.BREAKDOWNS:
        raise ComparerError(f"The limit is {limits.BREAKDOWNS} --slice and --guard columns.")
    _check_labels(settings)
    return settings


def _check_labels(settings: Settings) -> None:
    if len(settings.label) > 1 and not settings.multi_label:
        raise ComparerError(
            f"--label is given {len(settings.label)} values. Keep one, or add --multi-label."
        )
    if settings.negative and settings.positive is None and not settings.one_vs_rest:
        raise ComparerError("--negative needs --positive, to name the positive label.")
    if settings.one_vs_rest:
        for other in ("multi_label", "positive", "negative"):
            if getattr(settings, other):
                raise ComparerError(f"--one-vs-rest does not combine with {flag(other)}. Keep one.")
    for by_label in ("multi_label", "one_vs_rest"):
        if getattr(settings, by_label) and settings.column("predicted"):
            raise ComparerError(
                f"{flag(by_label)} does not combine with --predicted: each task needs a score."
            )
