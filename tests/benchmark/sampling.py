"""The SQL of docs/performance.md, and how much it widens the intervals."""

import re
from pathlib import Path

from comparer.report.views import capital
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
        queries = re.findall(r"(?s)```sql\n(.*?)```", PAGE.read_text())
        samples = [database.sql(query).df() for query in queries]
    return compare(others["label"], models, budget="1%").verdict, [
        compare(each.label, each[["prod", "candidate"]], weight=each.weight, budget="1%").verdict
        for each in samples
    ]


def widening(whole, sampled, metric):
    gaps = [each.comparisons[0].differences[metric] for each in (whole, sampled)]
    return (gaps[1].high - gaps[1].low) / (gaps[0].high - gaps[0].low)


def sampling():
    whole, samples = apart(whole_and_sampled, 5_000_000)
    yield "", "A tenth of the negatives", "Top rows whole"
    yield "Rows kept", *(f"{each.data.rows / whole.data.rows:.0%}" for each in samples)
    for metric in ("roc_auc", "average_precision", "partial_auc", "precision"):
        widths = (f"{widening(whole, each, metric):.2f}" for each in samples)
        yield capital(whole.rule.labels[metric]), *widths
