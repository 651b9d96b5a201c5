"""Each sentence that page one can hold, with a check of it against the scores and the document."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from comparer.document.types import Report

CLAIMS = {}


def claim(pattern):
    """In a pattern, # stands for a number and @ for a name."""
    expression = pattern.replace("#", r"([−+-]?\d[\d,]*(?:\.\d+)?(?:e[+-]\d+)?)")

    def register(check):
        CLAIMS[re.compile(expression.replace("@", "`([^`]+)`"))] = check
        return check

    return register


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def shows(text, value):
    """Whether the text is the value, rounded to the places that it has."""
    places = len(text.partition(".")[2])
    return abs(number(text) - value) <= 0.5 * 10**-places + 1e-6


@dataclass
class Case:
    labels: np.ndarray
    scores: dict
    options: dict
    report: Report

    @cached_property
    def weights(self):
        """What each row counts for, once restated."""
        given = self.options.get("weight", np.ones(len(self.labels)))
        given = given / given.mean() if given.mean() < 0.5 else given
        if not (prevalence := self.options.get("prevalence")):
            return given
        share = np.average(self.labels, weights=given)
        return given * np.where(self.labels, prevalence / share, (1 - prevalence) / (1 - share))

    @property
    def cases(self):
        return self.weights[self.labels].sum()

    @property
    def candidate(self):
        return next(c for c in self.report.comparisons if c.candidate == self.report.featured)

    @property
    def deciding(self):
        return self.candidate.differences[self.report.rule.metric]

    def gains(self, gap, key):
        return sorted(self.report.rule.traits[key].direction * end for end in (gap.low, gap.high))

    @property
    def deciding_gains(self):
        return self.gains(self.deciding, self.report.rule.metric)

    def model(self, name):
        return next(model for model in self.report.models if model.name == name)

    def in_top(self, name, rows):
        """How much of each row is among so many, with ties pro rata."""
        _, level = np.unique(-self.scores[name], return_inverse=True)
        sizes = np.bincount(level, self.weights)
        return ((rows - (sizes.cumsum() - sizes)) / sizes).clip(0, 1)[level]

    def flagged(self, name):
        """At the model's one operating point."""
        if budget := self.options.get("budget"):
            return self.in_top(name, float(budget.rstrip("%")) / 100 * self.weights.sum())
        printed = self.model(name).rounded_threshold
        return 1.0 * (self.scores[name] >= (printed.value if printed else np.inf))

    def alerts(self, name):
        return self.weights @ self.flagged(name)

    def found(self, name):
        return self.weights @ (self.flagged(name) * self.labels)

    def found_in_top(self, name, rows):
        return self.weights @ (self.in_top(name, rows) * self.labels)

    def at_least(self, name, threshold):
        return self.weights @ (self.scores[name] >= threshold)

    def metric(self, name, key):
        areas = {"roc_auc": roc_auc_score, "average_precision": average_precision_score}
        if key in areas:
            return areas[key](self.labels, self.scores[name], sample_weight=self.weights)
        if key in ("precision", "recall"):
            return self.found(name) / (self.cases if key == "recall" else self.alerts(name))
        return self.model(name).metrics[key].value


@claim(r"Recommended: (replace|keep) @(?: with @| for now)?(?:, at a (?:new )?threshold of #)?")
def recommendation(case, verb, reference, new, threshold):
    assert (verb == "replace") == (case.candidate.outcome == "better")
    assert (reference, new or reference) == (case.report.reference, case.report.recommended)
    printed = case.model(case.report.recommended).rounded_threshold
    assert (threshold and number(threshold)) == (printed and printed.value)


@claim(r"The threshold for @ is #\.")
def other_threshold(case, name, threshold):
    assert number(threshold) == case.model(name).rounded_threshold.value


@claim(r"In the same # reviews?")
def same_reviews(case, reviews):
    assert all(shows(reviews, case.alerts(name)) for name in case.scores)
    assert number(reviews) > 0


@claim(r"Within the same allowance of # false alerts?")
def allowance(case, allowed):
    limit = case.options["at_fpr"] * (case.weights.sum() - case.cases)
    assert limit - 1 < number(allowed) <= limit + 0.05
    assert all(case.alerts(name) - case.found(name) <= limit + 1e-6 for name in case.scores)


@claim(
    r"@ finds # true cases? and @ finds #: (?:# (more|fewer)|as many) "
    r"\(95% range #( fewer)? to #(?: more)?\)"
)
def cases_found(case, new, ours, old, theirs, size, direction, first, spans_zero, second):
    gain, stored = case.found(new) - case.found(old), case.candidate.cases_found
    assert shows(ours, case.found(new))
    assert shows(theirs, case.found(old))
    assert shows(size or "0.0", gain if direction == "more" else -gain)
    assert stored.value == pytest.approx(gain, abs=1e-6)
    assert bool(spans_zero) == (stored.low <= 0 <= stored.high)
    sizes = [abs(stored.low), abs(stored.high)]
    assert all(map(shows, (first, second), sizes if spans_zero else sorted(sizes), strict=True))


@claim(r"@ raises # alerts? and finds # true cases?; @ raises # and finds #")
def each_own(case, *both):
    for name, alerts, found in (both[:3], both[3:]):
        assert shows(alerts, case.alerts(name))
        assert shows(found, case.found(name))


@claim(r"To find # of the # true cases, @ raises # alerts? and @ raises #")
def same_cases(case, found, cases, *both):
    assert shows(cases, case.cases)
    for name, alerts in (both[:2], both[2:]):
        assert shows(alerts, case.alerts(name))
        assert shows(found, case.found(name))


@claim(
    r"Of every # alerts, (?:#|all) would be real, (?:as now, against|against # now and) "
    r"# if picked at random"
)
def hit_rates(case, alerts, ours, theirs, chance):
    pair = case.report.featured, case.report.reference
    for text, name in zip((ours or alerts, theirs or ours or alerts), pair, strict=True):
        assert shows(text, number(alerts) * case.metric(name, "precision"))
    assert shows(chance, number(alerts) * case.cases / case.weights.sum())


@claim(r"A false alert costs # and a miss #\. On 1,000 new rows, .*? @ would cost #, .*? @ #")
def costs(case, false_alert, miss, *both):
    assert (number(false_alert), number(miss)) == case.options["cost"]
    for name, cost in (both[:2], both[2:]):
        assert shows(cost, 1000 * case.metric(name, "expected_cost"))


@claim(r"To find as many as @, @ needs # alerts?")
def matching(case, old, new, alerts):
    def finds_as_many(threshold):
        found = case.weights @ ((case.scores[new] >= threshold) & case.labels)
        return found >= case.found(old) - 1e-6

    highest = max(filter(finds_as_many, case.scores[new][case.labels]))
    assert shows(alerts, case.at_least(new, highest))


@claim(r"in each model’s top # rows?, @ finds # true cases? and @ finds #, of # in all")
def illustration(case, rows, new, ours, old, theirs, cases):
    assert shows(ours, case.found_in_top(new, number(rows)))
    assert shows(theirs, case.found_in_top(old, number(rows)))
    assert shows(cases, case.cases)


@claim(r"@ finds # cases? that @ misses, and @ finds # that @ misses")
def swaps(case, new, only_new, old, _, only_old, __):
    assert number(only_new) - number(only_old) == pytest.approx(
        case.found(new) - case.found(old), abs=1
    )
    ours, theirs = case.flagged(new), case.flagged(old)
    certain = case.weights @ (case.labels * (ours - theirs).clip(0))
    at_most = case.weights @ (case.labels * np.minimum(ours, 1 - theirs))
    assert certain - 0.5 <= number(only_new) <= at_most + 0.5


@claim(r"On ([^`]*?), @ scores # and @ #: a difference of # \(95% range # to #\)")
def difference(case, label, new, ours, old, theirs, gap, low, high):
    key = case.report.rule.metric
    values = case.metric(new, key), case.metric(old, key)
    assert label == case.report.rule.labels[key]
    expected = (*values, values[0] - values[1], case.deciding.low, case.deciding.high)
    assert all(map(shows, (ours, theirs, gap, low, high), expected, strict=True))


@claim(r"The whole range is a (gain|loss)")
def whole_range(case, side):
    least, most = case.deciding_gains
    assert least > 0 if side == "gain" else most < 0


@claim(r"(The whole range lies within|any loss is smaller than) the margin of #")
def within_margin(case, words, margin):
    least, most = case.deciding_gains
    assert -least < number(margin) == case.options["margin"]
    assert most < number(margin) if "whole" in words else least <= 0


@claim(r"Anything from a loss of # to a gain of # remains possible")
def open_question(case, loss, gain):
    least, most = case.deciding_gains
    assert least <= 0 <= most
    assert shows(loss, -least)
    assert shows(gain, most)


@claim(r"about # true cases would (?:settle it; this data has #|halve the range)")
def advice(case, needed, present):
    assert number(needed) > case.labels.sum()
    if present:
        assert (number(needed), number(present)) == (
            case.candidate.positives_needed,
            case.labels.sum(),
        )


@claim(r"(?:fails the guard on|does worse on) (.*?)(?: \(#, range # to #\)|\.(?= [A-Z]))")
def failed_guard(case, description, *numbers):
    (guard,) = (each for each in case.candidate.guards if each.description == description)
    gap = guard.difference
    assert case.gains(gap, guard.metric)[1] < 0
    assert not numbers[0] or all(map(shows, numbers, (gap.value, gap.low, gap.high), strict=True))


@claim(r"and # other guards?")
def other_guards(case, others):
    assert number(others) + 1 == sum(guard.shown_worse for guard in case.candidate.guards)


@claim(
    r"(?:No guard is shown to fail, but the data still allows|, and) "
    r"a loss of up to # in (.*?)(?=, and a loss|\.(?!\d))"
)
def loosest_guard(case, loss, description):
    assert not any(guard.shown_worse for guard in case.candidate.guards)
    (named,) = (guard for guard in case.candidate.guards if guard.description == description)
    traits = case.report.rule.traits

    def most_lost(guard):
        gap = guard.difference
        return -gap.low if traits[guard.metric].direction > 0 else gap.high

    def is_alike(guard):
        both_shares = traits[guard.metric].is_share and traits[named.metric].is_share
        return guard.judged and (both_shares or guard.metric == named.metric)

    assert most_lost(named) == max(map(most_lost, filter(is_alike, case.candidate.guards)))
    assert shows(loss, most_lost(named))


@claim(r"flag other rows: a loss of up to # in (\w+) .*? remains possible, and # is acceptable")
def unshown_promise(case, loss, key, margin):
    assert shows(loss, -case.candidate.differences[key].low)
    assert -case.candidate.differences[key].low >= number(margin) == case.options["margin"]


@claim(r"[Aa] plain bootstrap range \(# to #\)")
def plain_range(case, low, high):
    assert shows(low, case.deciding.standard.low)
    assert shows(high, case.deciding.standard.high)


@claim(r"DeLong’s test \(p [<=] #\)")
def delong(case, p):
    assert number(p) - 0.001 <= case.candidate.delong.p_value <= number(p)


@claim(r"ROC-AUC (misses the difference|points the other way): (?:both score #|@ scores # and @ #)")
def area_dissents(case, how, both, _, ours, __, theirs):
    gap = case.candidate.differences["roc_auc"]
    assert (gap.low <= 0 <= gap.high) == how.startswith("misses")
    assert shows(both or ours, case.metric(case.report.featured, "roc_auc"))
    assert shows(both or theirs, case.metric(case.report.reference, "roc_auc"))


@claim(r"only the top #% is worked")
def share_worked(case, share):
    alerts = case.alerts(case.report.recommended) or case.alerts(case.report.featured)
    assert shows(share, 100 * alerts / case.weights.sum())


@claim(r"restated at a prevalence of #%; the data has #%")
def restated(case, wanted, measured):
    assert shows(wanted, 100 * case.options["prevalence"])
    assert shows(measured, 100 * np.average(case.labels, weights=case.options.get("weight")))


@claim(r"At its threshold of #, the workload of @ stays near # alerts? in # rows")
def must_stay_true(case, threshold, name, alerts, rows):
    assert name == case.report.recommended
    assert number(threshold) == case.model(name).rounded_threshold.value
    assert shows(alerts, case.alerts(name))
    assert shows(rows, case.weights.sum())


@claim(r"True cases remain about #% of the rows")
def prevalence(case, share):
    assert shows(share, 100 * case.cases / case.weights.sum())


@claim(r"Do not reuse the threshold of @: at #, @ raises # alerts?\. At its own, #, it raises #")
def old_threshold(case, old, theirs, new, then, ours, now):
    for name, threshold, alerts in ((old, theirs, then), (new, ours, now)):
        assert number(threshold) == case.model(name).rounded_threshold.value
        assert shows(alerts, case.at_least(new, number(threshold)))


@claim(r"The threshold of @ lets # alerts? through\. .*? take # of the # that tie")
def tie_at_the_cut(case, name, through, take, tied):
    shares = case.flagged(name)
    partly = (shares > 1e-9) & (shares < 1 - 1e-9)
    assert shows(through, case.at_least(name, case.model(name).rounded_threshold.value))
    assert shows(tied, case.weights[partly].sum())
    assert shows(take, (case.weights * shares)[partly].sum())


@claim(r"@ is shown to be ahead (.*?) alerts")
def ahead(case, name, spans):
    workload, sign = case.report.sections.workload, 1 if name == case.report.featured else -1
    bands = dict(zip(workload.workloads, workload.leads[case.report.featured].cases, strict=True))
    for first, last in re.findall(r"(?:from|at) ([\d,.]*\d)(?: to ([\d,.]*\d))?", spans):
        within = [rows for rows in bands if number(first) <= rows <= number(last or first)]
        assert all(min(sign * bands[rows].low, sign * bands[rows].high) > 0 for rows in within)


@claim(
    r"@ is not shown to be worse( by more than the margin of [\d.]*\d)? in any slice \(# judged\)"
)
def no_slice_is_worse(case, name, tolerance, judged):
    (section,) = case.report.sections.slices
    assert number(judged) == sum(each.judged for each in section.slices)
    for each in section.slices:
        for key, gap in each.differences[name].items():
            allowed = case.options["margin"] if tolerance else 0
            assert gap.low is None or case.gains(gap, key)[1] >= -allowed
