"""Simulated score files of any size, and their areas by a method independent of the engine."""

import os
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from scipy.special import expit

MILLION = 1_000_000
BREAKDOWNS = ["--cluster=customer", "--weight=weight", "--slice=region", "--period=day"]
FIRST_DAY = np.datetime64("2026-01-05")


def scaled(rows):
    """Fewer in a trial."""
    return round(rows * float(os.environ.get("BENCHMARK_SHARE", 1)))


@dataclass(frozen=True)
class Case:
    rows: int
    prevalence: float = 0.01
    models: int = 2
    tied: bool = False
    text_ids: bool = False
    suffix: str = "parquet"
    breakdowns: bool = False
    queues: bool = False
    wide: bool = False
    """One file, with every model's scores."""

    def __post_init__(self):
        object.__setattr__(self, "rows", scaled(self.rows))

    @property
    def options(self):
        options = ["--budget=1%", *(BREAKDOWNS if self.breakdowns else [])]
        options += ["--per=day", "--value=amount"] if self.queues else []
        return options + [f"--score=m{at}" for at in range(self.models) if self.wide]

    def columns(self):
        """Labels and other columns, and each model's scores."""
        rng = np.random.default_rng(self.rows)
        label = rng.random(self.rows) < self.prevalence
        shared, scores = 0.84 * rng.normal(size=self.rows), {}
        for at in range(self.models):
            score = expit(shared + 0.55 * rng.normal(size=self.rows) + (2 + at / 20) * label - 3)
            scores[f"m{at}"] = score.round(2) if self.tied else score
        others = {"label": label.astype(np.int8)}
        if self.breakdowns:
            others |= {
                "customer": rng.integers(self.rows // 5, size=self.rows),
                "weight": np.where(label, 1, rng.uniform(1, 20, self.rows)),
                "region": np.char.mod("region %d", range(20))[rng.integers(20, size=self.rows)],
                "day": FIRST_DAY + rng.integers(364, size=self.rows),
            }
        if self.queues:
            others["day"] = FIRST_DAY + rng.integers(365, size=self.rows)
            others["amount"] = rng.lognormal(4, 1, self.rows)
        return others, scores

    def write(self, folder):
        """A file a model, each in another row order. Returns their names, and the true areas."""
        others, scores = self.columns()
        ids = pa.array(np.arange(self.rows) * 7 + 10**9)
        if self.text_ids:
            ids = pc.binary_join_element_wise("txn", ids.cast(pa.string()), "-")
        weights = others.get("weight", np.ones(self.rows))
        truth = [a for m in ("m0", "m1") for a in areas(others["label"] == 1, scores[m], weights)]
        if self.wide:
            shuffled = np.random.default_rng(0).permutation(ids)
            table = pa.table({"id": shuffled, **others, **scores})
            pyarrow.parquet.write_table(table, folder / "all.parquet")
            return ["all.parquet"], truth
        for at, (name, score) in enumerate(scores.items()):
            own = others if at == 0 else {"label": others["label"]}
            order = np.random.default_rng(at).permutation(self.rows)
            table = pa.table({"id": ids, "score": score, **own}).take(order)
            if self.suffix == "csv":
                plain = pyarrow.csv.WriteOptions(quoting_style="none")
                pyarrow.csv.write_csv(table, folder / f"{name}.csv", plain)
            else:
                pyarrow.parquet.write_table(table, folder / f"{name}.parquet")
        return [f"{name}.{self.suffix}" for name in scores], truth


def write_labels(folder, rows, count):
    """A file of labels, from 30% to 1% positive, and one of scores for each of two models."""
    rng, names = np.random.default_rng(count), [f"label {at}" for at in range(count)]
    labels = rng.random((count, rows)) < np.geomspace(0.3, 0.01, count)[:, None]
    tables, truth = {"labels": labels}, []
    for model, lift in (("m0", 1.5), ("m1", 1.6)):
        tables[model] = expit(rng.normal(size=labels.shape) + lift * labels - 3)
        pairs = zip(labels, tables[model], strict=True)
        truth += np.mean([areas(*pair, np.ones(rows)) for pair in pairs], axis=0).tolist()
    for name, columns in tables.items():
        table = pa.table({"id": np.arange(rows), **dict(zip(names, columns, strict=True))})
        pyarrow.parquet.write_table(table, folder / f"{name}.parquet")
    return ["m0.parquet", "m1.parquet"], truth


def areas(positive, scores, weights):
    """ROC-AUC and average precision, by binning the negatives between the positives' scores."""
    levels, level_of = np.unique(scores[positive], return_inverse=True)
    cases = np.bincount(level_of, weights[positive])
    order = np.argsort(scores[~positive])
    negatives, running = scores[~positive][order], np.r_[0, weights[~positive][order].cumsum()]
    below, through = (running[negatives.searchsorted(levels, side)] for side in ("left", "right"))
    found = cases[::-1].cumsum()[::-1]
    precision = found / (found + running[-1] - below)
    roc_auc = np.average(below + through, weights=cases) / 2 / running[-1]
    return float(roc_auc), float(np.average(precision, weights=cases))
