"""Scenarios by sizes by metrics: the cells, targets and tables that such parts share."""

from tests.simulation.cells import Target, paragraphs, table
from tests.simulation.judging import METRIC_NAMES, is_tie

LEAST_COVERAGE = 0.92


def cell_name(scenario, positives):
    return f"{scenario}, {positives} positives"


def tied_metrics(true_values):
    return [metric for metric, values in true_values.items() if is_tie(values)]


def error_targets(most_wrong, tied):
    targets = []
    for metric in METRIC_NAMES:
        error = "false better" if metric in tied else "false non-inferior"
        targets.append(Target(f"{metric} {error}", most=most_wrong))
        targets.append(Target(f"{metric} covers", least=LEAST_COVERAGE))
    return targets


def percent_of(key):
    return lambda cell, metric: f"{metric} {key}" in cell and cell.percent(f"{metric} {key}")


def _power(cell, metric):
    if f"{metric} power" not in cell:
        return None
    return f"{100 * cell[f'{metric} power']:.0f} ({100 * cell[f'{metric} plain better']:.0f})"


FIGURES = {
    "False `better` where the truth is a tie": percent_of("false better"),
    "False `non_inferior` where the truth lies on the margin": percent_of("false non-inferior"),
    "Coverage of the difference": percent_of("covers"),
    "True wins found (by a plain percentile interval, in brackets)": _power,
}


def grid_table(title, figure, measured, scenarios, sizes):
    rows = []
    for name in scenarios:
        cells = [measured[cell_name(name, size)] for size in sizes]
        figures = [
            " · ".join(filter(None, (figure(cell, metric) for cell in cells)))
            for metric in METRIC_NAMES
        ]
        if any(figures):
            rows.append([name + " †" * cells[0].cell.held_out, *figures])
    return paragraphs(f"### {title}", table(["Scenario", *METRIC_NAMES.values()], rows))


def grid_tables(measured, scenarios, sizes):
    return [grid_table(*each, measured, scenarios, sizes) for each in FIGURES.items()]


def legend(sizes, trials, most_wrong):
    error = 100 * (0.025 * 0.975 / trials) ** 0.5
    return f"""
The figures in each cell are for {" · ".join(f"{size:,}" for size in sizes)} positives, on average.
Each is from {trials:,} trials, so a rate near 2.5 has a standard error of {error:.1f}. Targets: a
false outcome at most {100 * most_wrong:g}, and coverage at least {100 * LEAST_COVERAGE:g}.
"""
