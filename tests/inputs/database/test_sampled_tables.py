"""A sampled table, against the same rows read whole from a file."""

import numpy as np
import pandas as pd
import pytest

from comparer import compare_files, compare_table
from comparer.inputs.database import cuts
from comparer.inputs.database.engine import Engine
from tests.inputs.database.example import (
    FETCH,
    LABELS,
    NEW,
    OLD,
    QUICK,
    ROWS,
    TABLE,
    a_table_each,
    assert_exact,
    from_file,
    in_duckdb,
    sampled,
)
from tests.support import candidate, findings, numbers

RNG = np.random.default_rng(1)
TIED = TABLE.round(2)
SINGLE = TABLE.astype({OLD: "float32", NEW: "float32"})
SINGLE.loc[np.abs(SINGLE[OLD] - 0.13).argmin(), OLD] = np.float32(0.13)  # which is under 0.13
UNBOUNDED = TABLE.assign(**{NEW: TABLE[NEW].mask(TABLE[NEW] > 0.7, np.inf).clip(lower=0.01)})


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (TABLE, {"budget": "20%", "prevalence": 0.01}),
        (TABLE.drop(columns="id"), {"at_recall": 0.9}),
        (TABLE.assign(**{NEW: -TABLE[NEW]}), {"at_fpr": 0.3, "lower_is_positive": NEW}),
        (SINGLE, {"threshold": 0.13}),
        (TIED, {"budget": 5000}),
        (TIED, {"at_fpr": 0.2}),
        (UNBOUNDED, {"budget": 30}),
        (TABLE.assign(w=RNG.choice([0, 1, 2, 40], ROWS)), {"budget": "10%", "weight": "w"}),
        (TABLE.assign(w=RNG.uniform(0.01, 0.5, ROWS)), {"at_recall": 0.8, "weight": "w"}),
    ],
    ids=lambda each: " ".join(each) if isinstance(each, dict) else "",
)
def test_thresholds_and_counts_are_exact(frame, options, monkeypatch):
    monkeypatch.setattr(cuts, "MOST_SCORES_LISTED", 20)  # so that the search has to narrow
    ours, whole = sampled(frame, **options), from_file(frame, **options)
    assert_exact(ours, whole)
    for model, truth in zip(ours.verdict.models, whole.verdict.models, strict=True):
        for key in ("roc_auc", "average_precision"):
            estimate = getattr(model.metrics, key)
            assert estimate.low < getattr(truth.metrics, key).value < estimate.high


def test_a_cut_is_exact_when_the_pilot_misleads(monkeypatch):
    monkeypatch.setattr(cuts, "_first_bracket", lambda *_: cuts.Bracket(0.001, 0.002, 10))
    assert_exact(sampled(budget="15%"), from_file(budget="15%"))


def test_the_cap_holds_and_the_rows_order_does_not_matter(monkeypatch):
    fetched, fetch = [], Engine.fetch

    def watched(engine, query):
        rows = fetch(engine, query)
        fetched.append(len(rows) * ("draw" in rows.column_names))
        return rows

    monkeypatch.setattr(Engine, "fetch", watched)
    result = sampled()
    assert 0.8 * FETCH < sum(fetched) <= FETCH
    message = findings(result)["sampled"].message
    assert f"all 30,000 rows, and {max(fetched):,} were fetched: 900 of the 900 true" in message
    assert numbers(sampled(TABLE.sort_values(["label", "id"]))) == numbers(result)


def test_ranges_widen_where_cases_are_thinned():
    balanced = TABLE.assign(label=(TABLE[OLD] > RNG.uniform(0, 0.3, ROWS)).astype(int))
    ours, whole = (
        candidate(read(balanced, resamples=400)).differences["roc_auc"]
        for read in (sampled, from_file)
    )
    assert 1.5 < (ours.high - ours.low) / (whole.high - whole.low) < 3


def test_breakdowns_count_the_table_and_a_small_guard_still_blocks():
    ruined = np.isin(np.arange(ROWS), [*np.flatnonzero(LABELS)[:40], *range(100)])
    frame = TABLE.assign(
        region=np.where(ruined, "island", RNG.choice(np.array(["North", "north ", None]), ROWS)),
        age=RNG.integers(18, 90, ROWS),
        seen=pd.Timestamp("2026-01-01") + pd.to_timedelta(RNG.integers(5 * 86400, size=ROWS), "s"),
        customer=RNG.integers(9000, size=ROWS),
    )
    frame.loc[ruined, NEW] = 0
    options = {"guard": "region", "slice": "age", "period": "seen", "cluster": "customer"}
    ours, whole = (read(frame, budget="5%", **options) for read in (sampled, from_file))
    assert_exact(ours, whole)
    assert candidate(ours).outcome == candidate(whole).outcome == "mixed"

    def counts(groups):
        return [(group.rows, group.positives) for group in groups]

    regions, ages = ours.report.sections.slices
    assert counts(regions.slices) == counts(whole.report.sections.slices[0].slices)
    assert counts(ours.report.sections.periods.periods) == counts(
        whole.report.sections.periods.periods
    )
    young = frame[frame.age < int(ages.slices[0].value.removeprefix("under "))]
    assert counts(ages.slices)[0] == (len(young), young.label.sum())


def test_tables_are_filtered_and_joined_and_dropped_rows_counted():
    frames = a_table_each()
    frames["old"] = frames["old"].assign(
        label=np.where(np.arange(ROWS) % 50, np.where(LABELS, "yes", "no"), None),
        split=np.where(np.arange(ROWS) % 9, "test", "train"),
    )
    frames["new"] = frames["new"][70:].astype({"id": str})
    frames["new"].loc[::31, "score"] = np.nan
    for name, frame in frames.items():
        frame.to_parquet(f"{name}.parquet", index=False)
    options = {"budget": 900, "missing": "drop", "where": "split=test", **QUICK}
    ours = compare_table(in_duckdb(**frames), fetch=FETCH, **options)
    assert_exact(ours, compare_files(["old.parquet", "new.parquet"], **options))
    assert len(ours.verdict.data.dropped) == 2
    assert "selective_labels" not in findings(ours)


def test_an_undeclared_cluster_is_noticed_though_the_sample_hides_its_repeats():
    frame = TABLE.assign(customer_id=RNG.permutation(ROWS) // 2, device_id=RNG.permutation(ROWS))
    noticed = [f.message for f in sampled(frame).verdict.findings if f.code == "possible_cluster"]
    assert len(noticed) == 1
    assert "customer_id" in noticed[0]
