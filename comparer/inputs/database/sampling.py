"""A study of a table too large to fetch: exact counts from the engine, and a weighted sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from comparer.arrays import Floats, ends_of_runs
from comparer.inputs.cells.categories import read_categories
from comparer.inputs.cells.periods import group_periods
from comparer.inputs.cells.ranges import in_ranges
from comparer.inputs.database import breakdowns, refusals
from comparer.inputs.database.census import Census, take_census
from comparer.inputs.database.cuts import find_cuts
from comparer.inputs.database.engine import Engine
from comparer.inputs.database.frame import Frame, as_stored, make_frame
from comparer.inputs.database.goals import Landmarks
from comparer.inputs.database.joining import join
from comparer.inputs.database.labelling import read_labels
from comparer.inputs.database.pilot import Pilot, take_pilot
from comparer.inputs.database.strata import Drawn, draw_sample
from comparer.inputs.database.tables import Table, as_column
from comparer.inputs.database.weighting import calibrated
from comparer.inputs.roles.id_columns import find_ids
from comparer.inputs.roles.label_columns import find_label
from comparer.inputs.roles.score_columns import ONLY_LABEL
from comparer.inputs.roles.stated import find_any
from comparer.inputs.sources.sheet import Arrow, Column, Sheet
from comparer.inputs.study import audit_sheet, shared_values
from comparer.inputs.study.building import build_study
from comparer.inputs.study.pairing import BY_POSITION
from comparer.inputs.study.rows import Rows, ScoreKey
from comparer.inputs.study.study import Sampled, Study
from comparer.options.settings import Settings

PILOT_SHARE, LARGEST_PILOT = 0.1, 150_000
MOST_COPIES = 0.05


def read_sample(
    engine: Engine, tables: Sequence[Table], most: int, settings: Settings, landmarks: Landmarks
) -> Study:
    """Fetches at most so many rows, the pilot's among them."""
    refusals.check_options(settings)
    if not tables[-1].model and audit_sheet.weight_column(tables[-1].head, settings):
        raise refusals.not_for_a_sample("An audit's sheet", "Give every row a label")
    pilot_size = min(int(PILOT_SHARE * most), LARGEST_PILOT)
    frame, pilot = _survey(engine, tables, pilot_size, settings)
    thresholds = {
        model: float(as_stored(pilot.columns[model], np.array(threshold)))
        for model, threshold in landmarks.thresholds(list(frame.scores)).items()
    }
    census = take_census(engine, frame, pilot, thresholds, settings)
    frame = frame.complete()

    marks = {model: [bar, census.next_below[model]] for model, bar in thresholds.items()}
    reference = settings.reference or next(iter(frame.scores))
    if goal := landmarks.goal(census.weight[1], census.weight[0], census.found.get(reference)):
        for model, scores in find_cuts(engine, frame, census, pilot, goal).items():
            marks.setdefault(model, []).extend(scores)
    marks = {model: [each for each in own if not np.isnan(each)] for model, own in marks.items()}

    tallies = breakdowns.tally_groups(engine, frame)
    repeating = breakdowns.repeating_columns(engine, frame, sum(census.rows))
    frame = replace(frame, cluster_like=repeating)
    size = most - int(1.25 * pilot_size)  # which leaves room for the first rows and the counts
    drawn = draw_sample(engine, frame, census, pilot, marks, tallies, size, settings.fpr[1])
    rows = _as_rows(drawn, frame, pilot, size, settings)
    rows.periods = rows.periods and group_periods(rows.periods, census.rows[1])
    sampled = Sampled(
        engine.name,
        len(drawn.rows),
        int(np.count_nonzero(rows.labels[ONLY_LABEL])),
        _group_counts(drawn.rows, rows, tallies, census),
        breakdowns.count_clusters(engine, frame),
    )
    del drawn
    study = build_study(rows, pilot.runs, settings, pilot.origin)
    count, positives = sum(census.rows), census.rows[1]
    return replace(
        study,
        tasks=[replace(study.tasks[0], rows=count, positives=positives)],
        rows=count,
        positives=positives,
        dropped=census.dropped,
        unlabelled_scores=pilot.unlabelled_scores,
        sampled=sampled,
    )


def _survey(
    engine: Engine, tables: Sequence[Table], pilot_size: int, settings: Settings
) -> tuple[Frame, Pilot]:
    """Joins the tables and tells the columns' roles."""
    heads = [table.head for table in tables]
    shared = shared_values.find(heads, settings)

    def columns_of(*options: str) -> set[Column]:
        return {c for role, own in shared.items() if role.option in options for c in own.values()}

    scores = find_any(heads, settings.score, "score")
    spoken_for = columns_of(*(role.option for role in shared)) | find_any(heads, settings.id, "id")
    if tables[-1].model:
        labels = find_label(heads, settings.label, spoken_for | scores)
    else:
        labels = find_label(heads[-1:], settings.label, spoken_for)
    ids = find_ids(heads, settings.id, {*labels.values(), *scores, *columns_of("weight")})
    joined = join(engine, tables, ids, list(columns_of("cluster")))
    labelling = read_labels(engine, joined, labels, shared, settings)
    pilot = take_pilot(engine, joined, labelling, labels, pilot_size, settings)
    frame = make_frame(engine, joined, labelling.classes, pilot, shared, settings)
    return frame, pilot


def _as_rows(drawn: Drawn, frame: Frame, pilot: Pilot, size: int, settings: Settings) -> Rows:
    fetched = drawn.rows
    scores: dict[ScoreKey, Floats] = {}
    for model, name in frame.scores.items():
        own = as_stored(pilot.columns[model], fetched[name].to_numpy())
        key = ScoreKey(model, pilot.runs[model][0], ONLY_LABEL)
        scores[key] = settings.sign(model) * own
    rows = Rows({ONLY_LABEL: fetched["label"].to_numpy().astype(np.int8)}, scores)

    def column(name: str) -> Column:
        return as_column(frame.origins[name].source, frame.origins[name].name, fetched[name])

    sheet = Sheet("", [], len(fetched))
    described = {role: {sheet: column(name)} for role, name in frame.described.items()}
    shared_values.read_into(rows, described, BY_POSITION)
    for columns in (rows.guards, rows.slices):
        for name, values in columns.items():
            if pa.types.is_floating(values.names.type):
                columns[name] = in_ranges(values.names.to_numpy(), pilot.ranges.get(name))
    for each in map(column, frame.cluster_like):
        rows.possible_clusters[each.name] = read_categories(each)

    # Weights are rounded in an order that the rows fix, not the engine.
    first_scores = fetched[next(iter(frame.scores.values()))].to_numpy()
    fingerprints = first_scores.view(np.int64) ^ fetched["draw"].to_numpy().astype(np.int64)
    order = np.argsort(fingerprints)
    strata, every, own = (fetched[n].to_numpy()[order] for n in ("stratum", "every", "weight"))
    copies = ~ends_of_runs(fingerprints[order][every > 1])
    if not frame.has_id and (len(fetched) >= size or copies.sum() > MOST_COPIES * len(copies)):
        raise refusals.has_copies(next(iter(pilot.columns.values())).source)
    if len(fetched) >= size or not np.isin(strata, list(drawn.totals)).all():
        raise refusals.table_changed()
    rows.weights = np.empty(len(order))
    rows.weights[order] = calibrated(strata, every, own, drawn.totals)
    return rows


def _group_counts(
    fetched: Arrow, rows: Rows, tallies: Sequence[breakdowns.Tally], census: Census
) -> dict[str, dict[str, tuple[int, int]]]:
    counts: dict[str, dict[str, tuple[int, int]]] = {}
    for tally in tallies:
        option, wanted = tally.role.option, tally.role.wanted
        groups = rows.periods if option == "period" else (rows.guards | rows.slices)[wanted]
        assert groups is not None
        own = tally.by_group(fetched[tally.key], groups)
        if sum(count for count, _ in own.values()) != sum(census.rows):
            raise refusals.table_changed()
        counts[wanted] = counts.get(wanted, {}) | own
    return counts
