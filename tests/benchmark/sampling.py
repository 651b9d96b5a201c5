"""The SQL of docs/performance.md, and how much it widens the intervals."""

import re
from pathlib import Path

from tests.benchmark.data import Case
from tests.benchmark.timing import apart

PAGE = Path(__file__).parents[2] / "docs/performance.md"


def whole_and_sampled(rows):
    import duckdb
    import pyarrow as pa

    from comparer import compare

    others, models = Case(rows).columns()
    columns = {"id": range(rows), "prod": models["m0"], "candidate": models["m1"], **others}
    with duckdb.connect() as database:
        database.register("scores", pa.table(columns))
        sample = database.sql(re.search(r"(?s)```sql\n(.*?)```", PAGE.read_text())[1]).df()
    sampled = compare(
        sample.label, sample[["prod", "candidate"]], weight=sample.weight, budget="1%"
    )
    return compare(others["label"], models, budget="1%").verdict, sampled.verdict


def widening(whole, sampled, metric):
    gaps = [each.comparisons[0].differences[metric] for each in (whole, sampled)]
    return (gaps[1].high - gaps[1].low) / (gaps[0].high - gaps[0].low)


def sampling():
    whole, sampled = apart(whole_and_sampled, 5_000_000)
    kept = f"{sampled.data.rows / whole.data.rows:.0%} of {whole.data.rows:,} rows"
    yield "Difference in", f"Interval's width on {kept}, relative to all"
    for metric in ("roc_auc", "average_precision", "partial_auc", "precision"):
        yield whole.rule.labels[metric], f"{widening(whole, sampled, metric):.2f}"
