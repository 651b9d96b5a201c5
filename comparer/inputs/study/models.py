"""Which model, and which of its runs, each score is."""

from collections.abc import Sequence
from dataclasses import dataclass

from comparer import limits
from comparer.errors import ComparerError, suggestion
from comparer.inputs import capacity
from comparer.inputs.roles.score_columns import Score
from comparer.inputs.study.parts import Part
from comparer.options.settings import NONE, Settings
from comparer.phrasing import counted, shown


@dataclass(frozen=True)
class Run:
    part: Part
    score: Score

    @property
    def given_as(self) -> str:
        """Its name among a model's files, or in `Runs`."""
        argument = self.score.made_from[0].argument
        return argument.run if argument else self.part.file_run


def name_runs(
    scores: dict[Part, list[Score]], wide: bool, settings: Settings
) -> dict[str, dict[str, Run]]:
    """By model and by run, with paired runs lined up."""
    models: dict[str, list[Run]] = {}
    for part, own in scores.items():
        for score in own:
            if argument := score.made_from[0].argument:
                name = argument.model
            elif wide:
                name = score.name
            else:
                name = part.model if len(own) == 1 else f"{part.model}:{score.name}"
            models.setdefault(name, []).append(Run(part, score))
    named = {model: _by_name(model, runs) for model, runs in models.items()}
    _check_names(list(named), settings)

    is_repeated = settings.column("run") and settings.column("fold")
    for model, runs in named.items():
        capacity.check_count("runs", len(runs), repr(model))
        if is_repeated and len(runs) > 1:
            raise ComparerError(
                f"With --fold, --run names the repeats of the cross-validation, so {model!r} "
                "cannot have several runs as well. Give each model's repeats in one table."
            )
    return _lined_up(named) if settings.paired_runs and not is_repeated else named


def _by_name(model: str, runs: Sequence[Run]) -> dict[str, Run]:
    in_column = [run.part.run for run in runs]
    both = ["/".join(filter(None, (run.given_as, run.part.run))) or model for run in runs]
    if len({run.part.group for run in runs}) > 1 or len(set(both)) < len(runs):
        raise ComparerError(
            f"Two models are named {model!r}. Name each, as in NAME=FILE; files of one NAME are "
            "runs of one model."
        )
    names = in_column if len(set(in_column) - {""}) == len(runs) else both
    return dict(zip(names, runs, strict=True))


def _check_names(names: list[str], settings: Settings) -> None:
    if len(names) < 2:
        raise ComparerError(
            f"Comparing takes two or more models; got {shown(names)}. Give another file, or "
            "name two columns with --score."
        )
    capacity.check_models(len(names))
    for name in names:
        if not 0 < len(name.strip()) <= limits.NAME_LENGTH:
            raise ComparerError(
                f"A model's name takes 1 to {limits.NAME_LENGTH} characters; got {name[:60]!r}."
            )
    says_none = [name.casefold() for name in settings.lower_is_positive] == [NONE]
    mentioned = {
        "--reference": [settings.reference] if settings.reference else [],
        "--lower-is-positive": () if says_none else settings.lower_is_positive,
    }
    for option, wanted in mentioned.items():
        for name in wanted:
            if name not in names:
                raise ComparerError(
                    f"{option} names {name!r}, but the models are {shown(names)}."
                    + suggestion(name, names)
                )


def _lined_up(models: dict[str, dict[str, Run]]) -> dict[str, dict[str, Run]]:
    """By name, or else in the order given, where the names are only those of files."""
    (first, first_runs), *others = models.items()
    if all(len(runs) == 1 for runs in models.values()):
        raise ComparerError(
            "--paired-runs needs several runs of each model. Give them, or drop it."
        )
    lined_up = {first: first_runs}
    for model, runs in others:
        are_named = all(run.part.run for run in (*runs.values(), *first_runs.values()))
        if runs.keys() == first_runs.keys():
            runs = {name: runs[name] for name in first_runs}
        elif are_named or len(runs) != len(first_runs) or _share_names_apart(runs, first_runs):
            raise ComparerError(
                f"--paired-runs needs the same runs of each model, but {first!r} has "
                f"{counted(len(first_runs), 'run')} ({shown(list(first_runs))}) and {model!r} has "
                f"{len(runs)} ({shown(list(runs))}). Add what is missing, or drop the option."
            )
        lined_up[model] = runs
    return lined_up


def _share_names_apart(ours: dict[str, Run], theirs: dict[str, Run]) -> bool:
    """As seeds 1, 2 and seeds 2, 3 do, which their order would pair wrongly."""
    return any(name != other and name in theirs for name, other in zip(ours, theirs, strict=True))
