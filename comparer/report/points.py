"""Each model's one operating point, as every dot, upright line and bold row shows it."""

from bisect import bisect_left
from dataclasses import dataclass

from comparer.document import types as doc
from comparer.phrasing import count, exact


@dataclass(frozen=True)
class Point:
    """What a model flags at one cut."""

    threshold: str
    tp: float
    fp: float

    @property
    def alerts(self) -> float:
        return self.tp + self.fp

    @property
    def precision(self) -> float | None:
        return self.tp / self.alerts if self.alerts else None


def threshold_text(model: doc.Model, threshold: doc.Score | None) -> str:
    if threshold is None:
        return "none"
    return f"{'≤' if model.lower_is_positive else '≥'} {exact(threshold)}"


def operating_threshold(model: doc.Model) -> str:
    found = model.rounded_threshold
    return threshold_text(model, found.value if found else None)


def ties_text(model: doc.Model) -> str:
    found = model.rounded_threshold
    if not (found and found.tied):
        return ""
    is_one = round(found.tied) <= 1
    return "the last in part" if is_one else f"take {count(found.take)} of {count(found.tied)} tied"


def operating_points(report: doc.Comparison) -> dict[str, Point]:
    """Empty without an operating point."""
    return {
        model.name: Point(
            operating_threshold(model),
            model.confusion.tp.value or 0,
            model.confusion.fp.value or 0,
        )
        for model in report.models
        if model.confusion
    }


def stops_of(model: doc.Model, explorer: doc.Explorer) -> list[Point]:
    stops = explorer.models[model.name]
    cuts = zip(stops.threshold, stops.tp, stops.fp, strict=True)
    return [Point(threshold_text(model, threshold), tp, fp) for threshold, tp, fp in cuts]


def shared_workload(points: list[Point]) -> str | None:
    """The number of alerts, if these cuts all raise the same."""
    workloads = {count(point.alerts) for point in points}
    return workloads.pop() if len(workloads) == 1 else None


@dataclass(frozen=True)
class NearbyRow:
    workload: str | None
    points: list[Point]
    is_operating: bool


def nearby_rows(report: doc.Report, explorer: doc.Explorer) -> list[NearbyRow]:
    """For the reference and the featured candidate. Their operating points replace the middle."""
    models = {model.name: model for model in report.models}
    pair, operating = (report.reference, report.featured), operating_points(report)
    stops = [stops_of(models[name], explorer) for name in pair]
    rows = []
    for at in explorer.nearby:
        if operating and at == explorer.start:
            points = [operating[name] for name in pair]
            rows.append(NearbyRow(shared_workload(points), points, True))
        else:
            rows.append(NearbyRow(count(explorer.workloads[at]), [s[at] for s in stops], False))
    return rows


def prevalence_of(data: doc.Data) -> float:
    """The one that the counts are stated at."""
    return data.restated_prevalence or data.prevalence or 0


def rates_at(point: Point, data: doc.Data) -> tuple[float, float]:
    """The false-positive rate and the recall."""
    cases = prevalence_of(data) * data.population
    return point.fp / (data.population - cases), min(1, point.tp / cases)


def through(curve: doc.Curve, point: Point | None, data: doc.Data) -> doc.Curve:
    """The curve with the point in it, which thinning may have left out."""
    if point is None or point.precision is None:
        return curve
    fpr, recall = rates_at(point, data)
    depths = [x + y for x, y in zip(curve.fpr, curve.recall, strict=True)]
    at = max(1, bisect_left(depths, fpr + recall))
    return doc.Curve(
        [*curve.fpr[:at], fpr, *curve.fpr[at:]],
        [*curve.recall[:at], recall, *curve.recall[at:]],
        [*curve.precision[:at], point.precision, *curve.precision[at:]],
    )
