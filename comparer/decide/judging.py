"""Applies the verdict's rules to each candidate."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from comparer.arrays import in_threads
from comparer.decide import breakdowns, rules, watching
from comparer.decide.advice import Advice, advise
from comparer.decide.breakdowns import Group
from comparer.decide.checks import Check, Evidence, make_check, on_all_rows, upwards, weigh
from comparer.decide.rankings import STANDING, bluntness_of
from comparer.decide.suspects import is_money_in_doubt, smaller_families, with_suspects
from comparer.decide.unproven import with_rows_asked
from comparer.document.types import Outcome
from comparer.measure import subsets
from comparer.measure.measurement import Measurement
from comparer.measure.metrics import COST, PRECISION, Metric
from comparer.measure.values import Values
from comparer.phrasing import outcome_word

# A range this many times as wide is wrong about one time in a thousand.
BEYOND_DOUBT = 1.6


@dataclass(frozen=True)
class Judgement:
    candidate: str
    deciding: Evidence
    guards: list[Evidence]
    unshown_guards: list[Evidence]
    """Those that are suspect, or had to be shown within a bound and were not."""
    unshown_promises: list[Evidence]
    money_in_doubt: list[Evidence]
    facts: rules.Facts
    passes: bool
    other_outcomes: set[Outcome]
    """What another seed might give instead."""
    advice: Advice | None

    @property
    def outcome(self) -> Outcome:
        return rules.outcome(self.facts)

    @property
    def failed_guards(self) -> list[Evidence]:
        return sorted((guard for guard in self.guards if guard.shown_worse), key=_gravity)

    def is_blocked_by(self, guard: Evidence) -> bool:
        return guard.shown_worse or any(guard is each for each in self.unshown_guards)

    def change_in(self, other: Judgement) -> str | None:
        """What the candidate is under another reading of the input, if that differs."""
        if other.outcome != self.outcome:
            return outcome_word(other.outcome)
        if other.passes != self.passes:
            return f"{'passed' if other.passes else 'refused'} by the gate"
        return None


class Review:
    """Every candidate, judged. What only a report needs is computed when first asked for."""

    def __init__(self, measurement: Measurement) -> None:
        self.measurement, self.study, self.plan = measurement, measurement.study, measurement.plan
        self.overall = Values(measurement, subsets.everything(measurement))
        self.tasks = subsets.tasks(measurement) if len(self.study.tasks) > 1 else []
        self.guard_slices: dict[str, list[Group]] = {
            column: breakdowns.slices(self.overall, column, is_guard=True)
            for column in measurement.folds[0].cases.guards
        }
        self.widening = self._widening_against(self.study.reference)
        self.bluntness = bluntness_of(self.overall) if self.tasks or self.guard_slices else {}
        guards = self._weigh_guards()
        self.judgements = {name: self._judge(name, guards[name]) for name in self.study.candidates}

    def for_each_model[Found](self, work: Callable[[str], Found]) -> dict[str, Found]:
        """In threads, for work on the data alone: a single lane cannot be shared out."""
        return dict(zip(self.study.runs, in_threads(work, self.study.runs), strict=True))

    @cached_property
    def by_merit(self) -> list[str]:
        """All models, best estimate first. The reference wins a tie."""

        def merit(model: str) -> float:
            value = self.overall.of(model, self.plan.decider).value * self.plan.decider.direction
            return -math.inf if math.isnan(value) else value

        return sorted([self.study.reference, *self.study.candidates], key=merit, reverse=True)

    @cached_property
    def featured(self) -> Judgement:
        """The best of the candidates shown to be better, or else the best of all."""
        ranked = [self.judgements[model] for model in self.by_merit if model in self.judgements]
        return next((each for each in ranked if each.outcome == "better"), ranked[0])

    @property
    def recommended(self) -> str:
        return (
            self.featured.candidate if self.featured.outcome == "better" else self.study.reference
        )

    @cached_property
    def tied_with_best(self) -> set[str]:
        best, *others = self.by_merit
        metric, widening = self.plan.decider, self._widening_against(best)

        def is_behind(model: str) -> bool:
            gap = self.overall.difference(best, model, metric, widening)
            return upwards(metric, gap.low, gap.high)[0] > 0 and not self.overall.lacking(metric)

        return {best, *(model for model in others if not is_behind(model))}

    @cached_property
    def differences(self) -> dict[str, dict[str, Evidence]]:
        """By candidate and metric, on all the rows."""
        found = {}
        for name, judgement in self.judgements.items():
            found[name] = {
                metric.key: judgement.deciding
                if metric is self.plan.decider
                else self._inform(name, metric)
                for metric in self.plan.metrics
            }
        return found

    def _inform(self, candidate: str, metric: Metric) -> Evidence:
        return on_all_rows(self.overall, candidate, metric, "informs")

    def _widening_against(self, base: str) -> float:
        lanes = {
            model: self.overall.of(model, self.plan.decider).lanes for model in self.study.runs
        }
        gaps = [own - lanes[base] for model, own in lanes.items() if model != base]
        return self.overall.inference(self.plan.decider).widening_for_related(gaps)

    def _weigh_guards(self) -> dict[str, list[Evidence]]:
        """One family, so that more guards do not turn a tie into a loss."""
        checks = [
            self._overall_guard(candidate, metric)
            for metric in self.plan.guards
            for candidate in self.study.candidates
        ]
        for task in self.tasks:
            checks += watching.task_checks(self.overall, task, self.bluntness)
        for groups in self.guard_slices.values():
            for group in groups:
                checks += watching.slice_checks(self.overall, group, "guards", self.bluntness)
        family = weigh(checks, self.overall)
        return {
            name: [guard for guard in family if guard.check.candidate == name]
            for name in self.study.candidates
        }

    def _judge(self, candidate: str, guards: list[Evidence]) -> Judgement:
        plan, overall = self.plan, self.overall
        deciding = on_all_rows(overall, candidate, plan.decider, "decides", self.widening)
        if (
            not (negatives := overall.support(positive=False)).is_enough
            and not plan.decider.needs_negatives
        ):
            deciding = replace(deciding, lacking=deciding.lacking or negatives)
        guards = self._with_suspects(guards, would_pass=deciding.shown_within_margin)
        unshown_guards = sorted((guard for guard in guards if guard.is_suspect), key=_gravity)
        unshown_guards += [guard for guard in self._unshown(guards) if not guard.is_suspect]
        flags_alike = candidate in self.measurement.flags_alike
        # A decider in another unit, such as a cost, is itself about the rows that are flagged.
        promised = [each for each in plan.promises if each.unit == plan.decider.unit]
        promises = [] if flags_alike else [self._inform(candidate, each) for each in promised]
        unshown_promises = [each for each in promises if not each.shown_within_margin]
        money_in_doubt = self._money_in_doubt(candidate, guards)
        facts = rules.Facts(
            deciding.least_gain,
            deciding.most_gain,
            deciding.check.margin,
            enough_data=deciding.judged,
            ranks_alike=flags_alike
            or (plan.decider.follows_ranks and candidate in self.measurement.ranks_alike),
            guard_is_worse=any(guard.shown_worse for guard in guards),
            guard_is_unshown=bool(unshown_guards) and not flags_alike,
            promise_is_unshown=bool(unshown_promises),
            promise_may_gain=any(each.most_gain >= each.check.margin for each in promises),
            money_is_in_doubt=bool(money_in_doubt),
        )

        is_undecided = rules.own_outcome(facts) == "inconclusive"
        if is_undecided and (fallen := self._fallen(deciding, guards)):
            unshown_guards, facts = fallen + unshown_guards, replace(facts, guard_is_unshown=True)

        def outcome_at(*ends: float) -> Outcome:
            low, high = upwards(plan.decider, *ends)
            return rules.outcome(replace(facts, low=low, high=high))

        extremes = deciding.interval.extremes
        if len({outcome_at(each.low, each.high) for each in extremes}) > 1:
            facts = replace(facts, enough_data=False)
        other_outcomes = {outcome_at(*ends) for ends in deciding.interval.other_seeds}
        is_open = rules.own_outcome(facts) == rules.outcome(facts) == "inconclusive"
        return Judgement(
            candidate,
            deciding,
            guards,
            unshown_guards if facts.guard_is_unshown else [],
            unshown_promises,
            money_in_doubt,
            facts,
            rules.passes(facts, plan.settings.require),
            other_outcomes - {rules.outcome(facts)},
            advise(deciding, overall, self.widening) if is_open else None,
        )

    def _with_suspects(self, guards: list[Evidence], would_pass: bool) -> list[Evidence]:
        def judged(family: list[Evidence]) -> list[Evidence]:
            found = with_suspects(family, self.plan.settings.confidence, would_pass=would_pass)
            return watching.without_moot_suspects(found, self.plan)

        failing = {
            each.check
            for fewer in smaller_families([guard.check for guard in guards], would_pass)
            for each in judged(weigh(fewer, self.overall))
            if each.shown_worse or each.is_suspect
        }
        return [
            replace(each, is_unlikely=True) if each.check in failing else each
            for each in judged(guards)
        ]

    def _money_in_doubt(self, candidate: str, guards: list[Evidence]) -> list[Evidence]:
        # Elsewhere a win is fewer alerts, and level money falls by chance half of the time.
        falling = list(filter(is_money_in_doubt, guards)) if self.plan.point.limits_alerts else []
        if falling and self.plan.offers("priced"):  # fewer false alerts may make up for it
            new, old = self.overall.new_and_old(candidate, COST)
            return falling if new > old else []
        return falling

    def _overall_guard(self, candidate: str, metric: Metric) -> Check:
        check = make_check(self.plan, metric, self.overall.subset, candidate, "guards")
        return with_rows_asked(check, self.overall, self.overall)

    def _fallen(self, deciding: Evidence, guards: list[Evidence]) -> list[Evidence]:
        """Two folds or runs can leave even a random model inconclusive, which a gate may pass."""
        check, overall = deciding.check, self.overall
        deciding = replace(deciding, check=with_rows_asked(check, overall, overall))
        # The luck that slices show would excuse a loss that fails without them.
        beside = [guard for guard in guards if guard.check.subset.column is None]
        (deciding,) = with_suspects([deciding], self.plan.settings.confidence, beside)
        if deciding.has_unproven_loss or self._finds_fewer_and_no_more_money(deciding):
            return [replace(deciding, is_unlikely=True)]
        others = {check.metric, *self.plan.guards}
        rates = [rate for rate in (self.plan.guarded_recall, PRECISION) if rate not in others]
        checks = [self._overall_guard(check.candidate, rate) for rate in rates]
        return weigh([each for each in checks if each.collapses], overall)

    def _finds_fewer_and_no_more_money(self, deciding: Evidence) -> bool:
        """Large cases would have to make up for the number, and they are not seen to."""
        if not (self.plan.point.limits_alerts and is_money_in_doubt(deciding)):
            return False
        candidate, recall = deciding.check.candidate, self.plan.recall
        return on_all_rows(self.overall, candidate, recall, "informs", BEYOND_DOUBT).shown_worse

    def _unshown(self, guards: list[Evidence]) -> list[Evidence]:
        """Under --guard-margin. A subset that has true cases and was not judged at all is one."""
        by_place = defaultdict(list)
        for guard in guards:
            if guard.check.must_show:
                by_place[guard.check.subset.place].append(guard)
        unshown = []
        for own in by_place.values():
            judged = [guard for guard in own if guard.judged]
            unshown += [guard for guard in judged if not guard.shown_within_margin]
            of_cases = list(filter(is_about_cases, own))
            if of_cases and not any(guard.judged for guard in of_cases):
                unshown.append(of_cases[0])
        return sorted(unshown, key=lambda guard: guard.least_gain if guard.judged else 0)


def _gravity(guard: Evidence) -> tuple[bool, float]:
    """The largest loss first, but any in cases before one in rank, which says less."""
    return guard.check.metric is STANDING, guard.most_gain if guard.shown_worse else guard.gain


def is_about_cases(evidence: Evidence) -> bool:
    """Whether it watches true cases, and its subset has any to lose."""
    lacking = evidence.lacking
    has_none = lacking and lacking.positive and not lacking.units
    return evidence.check.metric.needs_positives and not has_none
