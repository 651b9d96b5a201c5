"""On drawn data and options, the sentences say only what the scores and the document bear out."""

import re
from collections import Counter

import numpy as np
import pytest

from comparer import compare
from tests.support import simulate
from tests.wording.claims import CLAIMS, Case

POINTS = [
    {},
    {"budget": "12%"},
    {"budget": "3%", "decide_on": "roc_auc"},
    {"at_recall": 0.6},
    {"at_fpr": 0.04},
    {"cost": (1, 6)},
    {"threshold": 1.4},
]
DRAWS = 140
# Numbers that only repeat an option.
OPTIONS_IN_PROSE = re.compile(r"(top|a recall of|an FPR of) [\d.]+%|`[^`]*`")


def drawn(seed):
    rng, options = np.random.default_rng(seed), dict(POINTS[seed % len(POINTS)])
    rows, gain = int(rng.integers(400, 1500)), rng.choice([-0.7, 0, 0.15, 0.3, 0.9])
    labels, scores = simulate(rows, rng.choice([0.08, 0.25]), seed, old=1.6, new=1.6 + gain)
    labels, part = labels == 1, rng.integers(3, size=rows)
    changes = [
        lambda new: new,
        lambda new: new - 0.6,
        lambda new: new.round(1),
        lambda new: new - 2.5 * labels * (part == 0) + 0.7 * labels,
        lambda new: np.where(labels, 1.8 * new - 1.1, new),
        lambda new: scores["old"] + rng.normal(0, 0.05, rows),
        lambda new: scores["old"] - 0.05,
    ]
    scores["new"] = rng.choice(changes)(scores["new"])
    extras = {
        "weight": rng.choice([1, 0.001]) * rng.integers(1, 5, rows),
        "prevalence": 0.03,
        "margin": float(rng.choice([0.03, 0.15])),
        "guard": {"part": part},
    }
    options |= {name: value for name, value in extras.items() if rng.random() < 0.35}
    return Case(labels, scores, options, compare(labels, scores, resamples=200, **options).report)


def check_sentences(case, seen):
    report, sections = case.report, case.report.sections
    page_one = " ".join([report.headline, *report.summary, *sections.record.must_stay_true])
    elsewhere = [each.message for each in report.findings]
    elsewhere += [each.conclusion for each in sections.slices]
    elsewhere.append(sections.workload.leads[report.featured].conclusion)
    unchecked = list(page_one)
    for pattern, check in CLAIMS.items():
        for text in (page_one, *elsewhere):
            for found in pattern.finditer(text):
                check(case, *found.groups())
                seen[check.__name__] += 1
                if text is page_one:
                    unchecked[found.start() : found.end()] = " " * len(found[0])
    assert not re.search(r"\d|\bnan\b|n/a", OPTIONS_IN_PROSE.sub("", "".join(unchecked))), page_one


def check_one_operating_point(case):
    explorer, name = case.report.sections.explorer, case.report.recommended
    for model in case.report.models:
        if model.confusion:
            assert model.confusion.tp.value == pytest.approx(case.found(model.name), abs=1e-6)
            assert model.confusion.flagged == pytest.approx(case.alerts(model.name), abs=1e-6)
    if case.model(name).rounded_threshold and case.alerts(name):
        stops, start = explorer.models[name], explorer.start
        assert explorer.workloads[start] == pytest.approx(case.alerts(name))
        assert stops.tp[start] == pytest.approx(case.found(name))
        assert stops.threshold[start] == case.model(name).rounded_threshold.value


def test_every_claim_holds_and_no_number_on_page_one_goes_unchecked():
    seen, outcomes = Counter(), set()
    for seed in range(DRAWS):
        case = drawn(seed)
        outcomes.add(case.candidate.outcome)
        try:
            check_sentences(case, seen)
            check_one_operating_point(case)
        except AssertionError as failure:
            failure.add_note(f"Seed {seed}: {case.report.headline} {case.report.summary}")
            raise
    assert len(outcomes) == 6
    assert {check.__name__ for check in CLAIMS.values()} == set(seen)
