"""Measures the verdict's error rates, and rewrites docs/error-rates.md. Exits with 1 on a miss."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from tests.simulation.scenarios import SCENARIOS
from tests.simulation.trials import OTHER_POINTS, check_advice, false_wins, run_cell

TRIALS, STUDIES = 2000, 400
SIZES = (20, 50, 200, 1000)
METRICS = {
    "roc_auc": "ROC-AUC",
    "average_precision": "Average precision",
    "partial_auc": "Partial AUC",
    "precision": "Precision",
}
PAGE = Path(__file__).parents[2] / "docs/error-rates.md"
OPENING = f"""# Error rates

`make simulate` writes this page, in about 40 minutes on two cores. All data is simulated:
{TRIALS:,} trials a cell, with 2,000 resamples each. A rate near 3% has a standard error of 0.4
points. [method.md](method.md) explains the intervals, and where they fall short.

Prevalence is 2%, so the number of positives varies around the one shown. Partial AUC is over FPR 0
to 0.05, and precision is in the top 2%. Negatives score N(0, 1) under every model, and the models'
noises have correlation 0.7.

| Scenario | Positives under the reference | Under the candidate |
|---|---|---|
| same | N(2, 1) | N(2, 1) |
| better | N(2, 1) | N(2.5, 1) |
| cross (equal ROC-AUC) | N(1.65, 0.6²) | N(2.434, 1.4²) |
| strong | N(3.2, 1) | N(3.8, 1) |

- **tied**: scores are rounded to whole numbers.
- **clustered**: clusters of 5 rows share half their noise, and the cases gather in 4% of them.
- **weighted**: one negative in 10 is kept, with weight 10.
- **six equal**: six candidates as in `same`. A trial is wrong if it is wrong about any of them.

In each table cell, the four figures are for {", ".join(f"{size:,}" for size in SIZES)} positives.
"""


def percent(key):
    return lambda cell: f"{100 * cell[key]:.1f}" if key in cell else None


def with_plain(key):
    return lambda cell: (
        f"{100 * cell[key]:.0f} ({100 * cell['plain_' + key]:.0f})" if key in cell else None
    )


TABLES = [
    (
        "False `better` where the truth is a tie, % (nominal 2.5)",
        percent("false_better"),
        SCENARIOS,
    ),
    (
        "The same for a plain percentile interval, %",
        percent("plain_false_better"),
        ("same", "cross"),
    ),
    (
        "False `non_inferior` or better where the truth lies on the margin, % (nominal 2.5)",
        percent("false_non_inferior"),
        SCENARIOS,
    ),
    ("Coverage of the difference, % (nominal 95)", percent("covers"), SCENARIOS),
    ("Coverage for one model, the worst in each scenario, %", percent("covers_alone"), SCENARIOS),
    ("True wins found, % (plain percentile interval in brackets)", with_plain("power"), SCENARIOS),
    (
        "Width, relative to a plain percentile interval",
        lambda cell: f"{cell['width'] / cell['plain_width']:.2f}",
        ("same", "better"),
    ),
]


def misses(cells):
    for (name, size), by_metric in cells.items():
        for metric, cell in by_metric.items():
            power = name == "better" and metric in ("roc_auc", "average_precision")
            width = name in ("same", "better") and size == 1000
            failed = {
                "false better over 4%": cell.get("false_better", 0) > 0.04,
                "false non-inferior over 4%": cell.get("false_non_inferior", 0) > 0.04,
                "coverage under 92%": cell["covers"] < 0.92,
                "one model's coverage under 92%": size >= 50 and cell["covers_alone"] < 0.92,
                "power under 95%": power and size == 200 and cell["power"] < 0.95,
                "power 15 points behind": (
                    power and size == 50 and cell["plain_power"] - cell["power"] > 0.15
                ),
                "over 10% wider": width and cell["width"] > 1.1 * cell["plain_width"],
            }
            yield from (f"{name}, {size}, {metric}: {what}" for what in failed if failed[what])


def page(cells, others, advice):
    lines = [OPENING]
    for title, figure, scenarios in TABLES:
        lines += [
            f"## {title}\n",
            f"| Scenario | {' | '.join(METRICS.values())} |",
            "|---" * 5 + "|",
        ]
        for name in scenarios:
            row = [[figure(cells[name, size][metric]) for size in SIZES] for metric in METRICS]
            if any(map(any, row)):
                lines.append(f"| {name} | {' | '.join(' · '.join(filter(None, r)) for r in row)} |")
        lines.append("")
    lines += [
        "## False `better` in `same`, with other options, % (nominal 2.5)\n",
        "| Option | On the metric that then decides |\n|---|---|",
        *(f"| `{k}` | {' · '.join(f'{100 * r:.1f}' for r in row)} |" for k, row in others.items()),
        "\n## The advice on sample size\n",
        "The candidate's positives are N(2.15, 1). A pilot of 100 positives that is inconclusive,",
        "with an estimate within 20% of the truth, is followed by a new study of the size that it",
        f"advises ({STUDIES} times). The advice aims to settle 80% of them.\n",
        "| Metric | Median positives advised | Settled, % |\n|---|---|---|",
        *(f"| {METRICS[m]} | {n:,.0f} | {100 * share:.0f} |" for m, (n, share) in advice.items()),
    ]
    return "\n".join(lines) + "\n"


def main():
    os.environ["COMPARER_THREADS"] = "1"
    with ProcessPoolExecutor() as pool:
        jobs = {
            (name, size): pool.submit(run_cell, name, size, TRIALS)
            for size in SIZES
            for name in reversed(SCENARIOS)
        }
        advice = {metric: pool.submit(check_advice, metric, STUDIES) for metric in METRICS}
        others = {
            point: pool.map(false_wins, repeat(point), SIZES, repeat(TRIALS))
            for point in OTHER_POINTS
        }
        cells = {}
        for key, job in jobs.items():
            cells[key] = job.result()
            print(*key, *misses({key: cells[key]}), sep="; ", flush=True)
        rates = {point: list(row) for point, row in others.items()}
        PAGE.write_text(page(cells, rates, {key: job.result() for key, job in advice.items()}))
    return any(misses(cells)) or any(rate > 0.04 for row in rates.values() for rate in row)


if __name__ == "__main__":
    sys.exit(main())
