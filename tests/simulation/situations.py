"""Ordinary situations in which a verdict or a gate can go wrong, judged through `compare`.

Each function draws one data set, and says whether the answer was wrong.
"""

from functools import partial

import numpy as np
from scipy.special import expit, ndtr

from comparer import ComparerError, audit
from tests.simulation.cells import Cell, Part, Target, paragraphs, table
from tests.simulation.judging import result
from tests.simulation.normal_scores import pair
from tests.support import as_runs


def outcome(*data, **options):
    return result(*data, **options).outcomes["new"]


def sunk_slice(rng, rows=9000, share=0.08, **options):
    labels, scores = pair(rng, rows, 0.08, 1.8, 2.8)
    region = np.where(rng.random(rows) < share, "north", "south")
    scores["new"][region == "north"] -= 50
    return result(rng, labels, scores, guard=region, require="not-worse", **options).passed


def sunk_with_little_data(rng, by, count, rows=9000):
    """The slice is in every fold or period, but has a fifth of the clusters."""
    labels, scores = pair(rng, rows, 0.08, 1.8, 2.8)
    site = rng.integers(count, size=rows)
    is_in = site < count / 5 if by == "cluster" else rng.random(rows) < 0.2
    scores["new"][is_in] -= 50
    options = {by: site, "guard": is_in, "id": "none", "require": "not-worse"}
    return result(rng, labels, scores, **options).passed


def _with_luck(rng, rows=6000, folds=3, slices=10, swing=0.3):
    """A tie, with training's luck in each fold and slice."""
    labels, scores = pair(rng, rows, 0.15, 1.6, 1.6)
    fold, region = rng.integers(folds, size=rows), rng.integers(slices, size=rows)
    for own in scores.values():
        own += labels * rng.normal(0, swing, (folds, slices))[fold, region]
    return labels, scores, region, {"fold": fold, "id": "none", "require": "not-worse"}


def sound_with_little_data(rng, is_guarded=True, **sizes):
    labels, scores, region, options = _with_luck(rng, **sizes)
    return not result(rng, labels, scores, guard=region if is_guarded else None, **options).passed


def let_in_by_groups(rng, shift, point, **sizes):
    """The candidate's scores are lower, on the true cases alone if no threshold is stated."""
    labels, scores, region, options = _with_luck(rng, **sizes)
    scores["new"] -= shift * (labels | ("threshold" in point))
    options |= {"seed": int(rng.integers(2**31)), **point}
    if result(rng, labels, scores, **options).passed:
        return False
    return result(rng, labels, scores, guard=region, **options).passed


def let_in_by_a_column(rng, rows=8000, groups=20, others=10, **options):
    """The candidate is weaker in one group, and the second column is noise."""
    labels, scores = pair(rng, rows, 0.1, 1.8, 2.3)
    region, other = (rng.integers(count, size=rows) for count in (groups, others))
    scores["new"] -= 1.0 * (labels & (region == 0))
    options |= {"require": "better", "seed": int(rng.integers(2**31))}
    if result(rng, labels, scores, guard={"region": region}, **options).passed:
        return False
    return result(rng, labels, scores, guard={"region": region, "other": other}, **options).passed


def tied_tasks_under_costs(rng, rows=8000, tasks=10, cost=(1, 5)):
    labels, scores = pair(rng, rows, 0.1, 1.8, 1.8)
    options = {"task": rng.integers(tasks, size=rows), "id": "none", "require": "not-worse"}
    return not result(rng, labels, scores, cost=cost, **options).passed


def task_let_in_by_groups(rng, rows=6000, tasks=3, groups=12, **options):
    """The candidate is weaker in one task, and stronger in the rest."""
    labels, scores = pair(rng, rows, 0.1, 1.5, 2.1)
    task = rng.integers(tasks, size=rows)
    scores["new"] -= 0.85 * (labels & (task == 0))
    options |= {"task": task, "id": "none", "require": "better", "seed": int(rng.integers(2**31))}
    if result(rng, labels, scores, **options).passed:
        return False
    return result(rng, labels, scores, guard=rng.integers(groups, size=rows), **options).passed


def flooded_in_an_audit(rng, rows=12_000, share=0.15, size=800, budget="10%"):
    """A group without true cases gets about three times the alerts."""
    labels, scores = pair(rng, rows, 0.08, 1.5, 2.4)
    clean = ~labels & (rng.random(rows) < share)
    scores["new"] += 1.2 * clean
    options = {"guard": clean, "budget": budget}
    sheet = audit(scores, size=size, seed=int(rng.integers(2**31)), **options)
    known = np.full(rows, np.nan)
    known[sheet.rows] = labels[sheet.rows]
    options |= {"audit_weight": sheet.weights, "require": "not-worse"}
    return result(rng, known, scores, **options).passed


def _priced(amounts, by_cost):
    return {"cost": (40, amounts)} if by_cost else {"budget": "10%", "value": amounts}


def large_cases_lost(rng, rows=20_000, sigma=1.5, top=0.2, by_cost=False):
    """The candidate is far better, but sinks the largest cases of a tenth of the rows."""
    labels, scores = pair(rng, rows, 0.1, 1.6, 2.8)
    region, amounts = rng.choice(4, rows, p=[0.1, 0.3, 0.3, 0.3]), rng.lognormal(4, sigma, rows)
    scores["new"] -= 6 * ((region == 0) & (amounts > np.quantile(amounts, 1 - top)))
    options = {"guard": region, "require": "better", **_priced(amounts, by_cost)}
    return result(rng, labels, scores, **options).passed


def with_heavy_tails(rng, rows=4000, lift=1.6, sigma=1.8, by_cost=True, guards=1):
    """Wrong if a weaker candidate passes, or an equal one fails."""
    labels, scores = pair(rng, rows, 0.1, 1.6, lift)
    options = _priced(rng.lognormal(4, sigma, rows), by_cost)
    if guards > 1:
        options["guard"] = rng.integers(guards, size=rows)
    return result(rng, labels, scores, require="not-worse", **options).passed == (lift < 1.6)


def ranks_by_expected_loss(rng, rows=16_000, tasks=10):
    """The candidate drops small cases on purpose, and so costs less in every task."""
    labels, scores = pair(rng, rows, 0.1, 1.8, 1.8)
    costs = rng.lognormal(4, 1.5, rows)
    scores["new"] += np.log(costs) / 1.8
    options = {"task": rng.integers(tasks, size=rows), "id": "none", "cost": (20, costs)}
    return not result(rng, labels, scores, require="not-worse", **options).passed


def wins_cases_and_loses_money(rng, rows=1600):
    """The largest tenth of the cases carries the loss in the cost that is averted."""
    labels, scores = pair(rng, rows, 0.1, 1.8, 2.3)
    costs = rng.lognormal(4, 1.5, rows)
    scores["new"] -= 2 * (labels & (costs > np.quantile(costs, 0.9)))
    return result(rng, labels, scores, budget="10%", cost=(20, costs), require="better").passed


def five_runs_against_one(rng, rows=8000, groups=5):
    labels, scores = pair(rng, rows, 0.1, 1.8, 1.8)
    shared = 1.8 * labels + 0.7 * (scores["old"] - 1.8 * labels)
    runs = {"old": [scores["old"]], "new": shared + rng.normal(0, 0.51**0.5, (5, rows))}
    options = {"guard": rng.integers(groups, size=rows), "budget": "10%", "require": "not-worse"}
    return not result(rng, labels, as_runs(runs), **options).passed


def weak_reference(rng, rows=12_000, groups=5, cost=(1, 5)):
    """It flags almost nothing, so the candidate has many times its false alerts in clean groups."""
    labels, scores = pair(rng, rows, 0.06, 0.8, 1.8)
    region = rng.integers(groups, size=rows)
    kept = ~labels | (region > groups / 3)
    scores = {name: own[kept] for name, own in scores.items()}
    return outcome(rng, labels[kept], scores, guard=region[kept], cost=cost) == "mixed"


def repeats_without_ids(rng, rows=600, folds=2, repeats=5):
    """The models are level in the population. Each fit adds noise of its own to their scores."""
    labels, scores = pair(rng, rows, 0.3, 1.2, 1.2, correlation=0.3)
    fold = np.concatenate([at * folds + rng.permutation(rows) % folds for at in range(repeats)])
    order = np.argsort(fold, kind="stable")
    case = np.tile(np.arange(rows), repeats)[order]
    scores = {name: own[case] + rng.normal(0, 0.3, len(case)) for name, own in scores.items()}
    try:
        return outcome(rng, labels[case], scores, fold=fold[order]) != "inconclusive"
    except ComparerError as error:
        return "--id" not in str(error)


def abandoned_kind(rng, rows=8000, share=0.1, **options):
    labels, scores = pair(rng, rows, 0.07, 1.8, 3.4)
    kind = rng.choice(["refund", "theft"], rows, p=[share, 1 - share])
    kind[~labels] = "sound"
    scores["new"][kind == "refund"] -= 50
    return result(rng, labels, scores, guard=kind, require="not-worse", **options).passed


def flooded_slice(rng, rows=8000, cases=0, by="guard", **options):
    """The candidate is better elsewhere, but lifts every row of a slice with few true cases."""
    labels, scores = pair(rng, rows, 0.1, 1.4, 3.2)
    region = rng.integers(8, size=rows)
    scores["new"] += 2 * (region == 0)
    kept = ~(labels & (region == 0)) | (np.cumsum(labels & (region == 0)) <= cases)
    scores = {name: own[kept] for name, own in scores.items()}
    options[by] = region[kept]
    return result(rng, labels[kept], scores, require="not-worse", **options).passed


def flagged_like_the_rest(rng, rows=20_000, kept=1.0, lowered=1.2, **point):
    """The reference scores a group low, rightly if it has kept few of its true cases."""
    labels, scores = pair(rng, rows, 0.05, 1.8, 2.4)
    north = rng.random(rows) < 0.25
    scores["old"] -= lowered * north
    stays = ~(labels & north) | (rng.random(rows) < kept)
    scores = {name: own[stays] for name, own in scores.items()}
    options = {"guard": north[stays], "require": "better", **point}
    return result(rng, labels[stays], scores, **options).passed == (kept < 1)


def shuffled_unflagged_slice(rng, rows=8000, **options):
    labels, scores = pair(rng, rows, 0.08, 1.8, 1.8, correlation=0.999)
    quiet = rng.random(rows) < 0.15
    scores["new"][quiet] = rng.permutation(scores["new"][quiet])
    scores = {name: own - 10 * quiet for name, own in scores.items()}
    return result(rng, labels, scores, guard=quiet, require="not-worse", **options).passed


def small_slice_loses(rng, rows=4000, cases=15):
    labels, scores = pair(rng, rows, 0.1, 2, 2.6)
    small = np.arange(rows) < cases / 0.1
    scores["new"] -= 1.5 * (small & labels)
    options = {"guard": small, "guard_margin": 0.1, "require": "better"}
    return result(rng, labels, scores, **options).passed


def shifted_scale(rng, rows=400, shift=0.2):
    labels, scores = pair(rng, rows, 0.15, 1.8, 1.8)
    scores["new"] = scores["old"] - shift
    return result(rng, labels, scores, threshold=1.2, margin=0.02, require="non-inferior").passed


def giant_cluster(rng, rows=5000, share=0.4):
    labels, scores = pair(rng, rows, 0.08, 2, 0, correlation=0)
    account = np.where(rng.random(rows) < share, 0, 1 + np.arange(rows))
    return result(rng, labels, scores, cluster=account, require="not-worse").passed


def lost_scores(rng, rows=3000, lost=0.005, lift=1.8):
    """A lost row ties with other lost rows and lies below the rest, which fixes the true loss."""
    labels, scores = pair(rng, rows, 0.08, lift, lift, correlation=0.9998)
    scores["new"][rng.random(rows) < lost] = -30
    true_loss = (1 - (1 - lost) ** 2) * (ndtr(lift / 2**0.5) - 0.5)
    options = {"decide_on": "roc_auc", "margin": float(true_loss), "require": "non-inferior"}
    return result(rng, labels, scores, **options).passed


def thin_audit(rng, rows=30_000, one_in=60, wrong=("better",), **options):
    labels, scores = pair(rng, rows, 0.015, 2.7, 2.7)
    alerted = scores["old"] > np.quantile(scores["old"], 0.975)
    kept = alerted | (rng.random(rows) * one_in < 1)
    scores = {name: own[kept] for name, own in scores.items()}
    weight = np.where(alerted[kept], 1, one_in)
    return outcome(rng, labels[kept], scores, weight=weight, **options) in wrong


def _uneven_groups(rng, rows, groups, swing, gain=0.0):
    """Each model suits some groups better than others, by chance."""
    labels, scores = pair(rng, rows, 0.15, 1.6, 1.6 + gain, correlation=0.9)
    group = rng.integers(groups, size=rows)
    for own in scores.values():
        own += labels * rng.normal(0, swing, groups)[group]
    return labels, scores, group


def changing_lead(rng, rows=6000, periods=14, swing=0.5, **options):
    labels, scores, day = _uneven_groups(rng, rows, periods, swing)
    return outcome(rng, labels, scores, period=day, **options) == "better"


def differing_sites(rng, rows=4000, sites=15, swing=0.4, **options):
    labels, scores, site = _uneven_groups(rng, rows, sites, swing)
    return outcome(rng, labels, scores, cluster=site, **options) == "better"


def many_guards(rng, rows=3000, columns=8, values=3, **options):
    guards = {f"column {at}": rng.integers(values, size=rows) for at in range(columns)}
    return outcome(rng, *pair(rng, rows, 0.15, 1.7, 1.7), guard=guards, **options) == "mixed"


def win_at_every_site(rng, rows=6000, sites=14):
    labels, scores, site = _uneven_groups(rng, rows, sites, swing=0, gain=0.3)
    return outcome(rng, labels, scores, cluster=site) != "better"


def harmless_copy(rng, rows=10_000):
    labels, scores = pair(rng, rows, 0.15, 1.8, 1.8)
    scores["new"] = scores["old"] + rng.normal(0, 0.1, rows)
    return not result(rng, labels, scores, margin=0.02, require="non-inferior").passed


def deployed_threshold(rng, rows=2000, **options):
    labels, scores = pair(rng, rows, 0.2, 1.5, 2.5)
    levels = rng.choice([4, 7, 30, 1000])
    scores["new"] = (np.round(expit(scores["new"]) * levels) / levels).astype(np.float32)
    model = result(rng, labels, scores, **options).verdict.models[1]
    threshold = model.rounded_threshold.value if model.rounded_threshold else np.inf
    flagged = scores["new"].astype(np.float64) >= threshold
    counts = [flagged[labels].sum(), flagged[~labels].sum()]
    return not (
        np.allclose(counts, [model.confusion.tp.value, model.confusion.fp.value])
        and flagged[~labels].mean() <= options.get("at_fpr", 1)
        and flagged[labels].mean() >= options.get("at_recall", 0)
    )


def cost_by_reference(rng, rows=1500):
    labels, scores = pair(rng, rows, 0.05, 1.8, 2.3)
    both = [result(rng, labels, scores, cost=(1, 12), reference=name, seed=1) for name in scores]
    costs = [[model.metrics.expected_cost.value for model in each.verdict.models] for each in both]
    return not np.allclose(*costs)


def observe(situation, keywords, rng):
    return {"wrong": situation(rng, **keywords)}


def cell(name, situation, trials, most, held_out=False, **keywords):
    trial = partial(observe, situation, keywords)
    return Cell(name, trial, trials, [Target("wrong", most=most)], held_out)


never = partial(cell, trials=60, most=0)
seldom = partial(cell, trials=700, most=0.055)
rarely = partial(cell, trials=150, most=0.15)
ON_AVERAGE_PRECISION = {"decide_on": "average_precision"}
GROUPS = {
    "A gate passes a bad model": [
        never("A guarded slice sinks to the bottom", sunk_slice),
        never("The same, under a budget", sunk_slice, budget=700, **ON_AVERAGE_PRECISION),
        never("The same, under costs", sunk_slice, cost=(1, 10), held_out=True),
        never("The same, over 3 folds", sunk_with_little_data, by="fold", count=3),
        never("The same, over 2 periods", sunk_with_little_data, by="period", count=2),
        never("The same, in 6 of 30 clusters", sunk_with_little_data, by="cluster", count=30),
        never("A kind of case is abandoned; its slice has no negatives", abandoned_kind),
        never("The same, at a recall", abandoned_kind, at_recall=0.6, held_out=True),
        never("A slice without true cases is flooded", flooded_slice, budget="10%", margin=0.02),
        never(
            "The same for a task with 5, at a threshold",
            flooded_slice,
            cases=5,
            by="task",
            threshold=2,
        ),
        never(
            "The same for a slice with 12, at an FPR",
            flooded_slice,
            cases=12,
            at_fpr=0.04,
            held_out=True,
        ),
        never("A slice that neither flags is shuffled", shuffled_unflagged_slice, at_fpr=0.005),
        never("The same, at a threshold", shuffled_unflagged_slice, threshold=2.5, held_out=True),
        never("One cluster of 40% of the rows hides a random model", giant_cluster),
        never(
            "Over 3 folds, `--guard` lets in a shifted scale that fails without it",
            let_in_by_groups,
            shift=0.2,
            point={"threshold": 1.5},
        ),
        never(
            "The same for a weaker model, over 4 folds",
            let_in_by_groups,
            shift=0.25,
            point={"budget": "15%"},
            folds=4,
            slices=15,
            held_out=True,
        ),
        never("The same for a model that a task turns away", task_let_in_by_groups, budget="10%"),
        never("The same in 5 tasks", task_let_in_by_groups, tasks=5, groups=6, held_out=True),
        never(
            "A second `--guard` column lets in a win that one group turns away",
            let_in_by_a_column,
            budget="10%",
        ),
        never(
            "The same with a column of 30 values",
            let_in_by_a_column,
            groups=12,
            others=30,
            held_out=True,
        ),
        seldom("A group is flooded, and an audit labels the rows", flooded_in_an_audit, trials=100),
        seldom(
            "The same with a smaller group and more labels",
            flooded_in_an_audit,
            share=0.08,
            size=1200,
            budget="8%",
            trials=100,
            held_out=True,
        ),
        seldom(
            "A group with a few true cases gets the usual alerts",
            flagged_like_the_rest,
            kept=0.02,
            budget="5%",
            trials=100,
        ),
        seldom(
            "The same at an FPR",
            flagged_like_the_rest,
            rows=30_000,
            kept=0.015,
            lowered=1,
            at_fpr=0.04,
            trials=100,
            held_out=True,
        ),
        rarely("A group loses its largest fifth of cases, by value", large_cases_lost),
        rarely("The same, by the cost of a miss", large_cases_lost, by_cost=True),
        rarely("The same with heavier tails", large_cases_lost, sigma=2, top=0.25, held_out=True),
        seldom("A win in cases loses two fifths of the money", wins_cases_and_loses_money),
        seldom("A weaker model, under heavy-tailed costs", with_heavy_tails, lift=0.9, trials=300),
        seldom("The same, by value", with_heavy_tails, lift=0.9, by_cost=False, trials=300),
        seldom(
            "The same on more rows, with heavier tails",
            with_heavy_tails,
            rows=7000,
            lift=1,
            sigma=2,
            by_cost=False,
            trials=600,
            held_out=True,
        ),
        seldom("15 cases lose far more than `--guard-margin`", small_slice_loses, trials=200),
        seldom("The same order on a shifted scale, at one threshold", shifted_scale),
        seldom("0.5% of rows lose their score; the loss is on the margin", lost_scores, most=0.08),
        seldom("The same with 2%", lost_scores, rows=1200, lost=0.02, most=0.08),
        seldom(
            "The same with 1%, and a weaker model",
            lost_scores,
            rows=2800,
            lost=0.01,
            lift=1.2,
            most=0.08,
            held_out=True,
        ),
    ],
    "A tie is given a verdict": [
        seldom("All alerts and 1 in 60 of the rest: `better`", thin_audit),
        seldom("The same: `worse` or `mixed`", thin_audit, wrong=("worse", "mixed")),
        seldom("The same, under a budget: `better`", thin_audit, budget=750),
        seldom("The same with 1 in 200: `better`", thin_audit, one_in=200, held_out=True),
        seldom("The lead changes over 14 days: `better`", changing_lead),
        seldom("The same over 5 periods", changing_lead, periods=5),
        seldom("The same over 3, where it changes little", changing_lead, periods=3, swing=0.1),
        seldom("The same over 2", changing_lead, periods=2, swing=0.1),
        seldom(
            "The same over 2, at an FPR",
            changing_lead,
            periods=2,
            swing=0.2,
            at_fpr=0.05,
            held_out=True,
        ),
        seldom("The same over 60", changing_lead, periods=60, budget="10%", held_out=True),
        seldom("15 sites differ: `better`", differing_sites),
        seldom("40 sites differ", differing_sites, sites=40, at_fpr=0.05, held_out=True),
        seldom("5 × 2 folds without ids: any verdict", repeats_without_ids, trials=400),
        seldom(
            "4 × 5 folds without ids",
            repeats_without_ids,
            folds=5,
            repeats=4,
            trials=400,
            held_out=True,
        ),
        seldom("24 guarded slices: `mixed`", many_guards, trials=300, budget="12%"),
    ],
    "A good model is turned away": [
        cell("A clear win at each of 14 sites", win_at_every_site, 200, 0.15),
        cell("The same at 30", win_at_every_site, 200, 0.15, sites=30),
        cell("A noisy copy, well inside the margin", harmless_copy, 100, 0.05),
        cell("A tie over 3 folds and 10 slices", sound_with_little_data, 300, 0.055),
        cell(
            "The same over 4 folds and 6 slices",
            sound_with_little_data,
            1500,
            0.055,
            held_out=True,
            folds=4,
            slices=6,
            swing=0.2,
        ),
        seldom("A tie over 3 folds, without `--guard`", sound_with_little_data, is_guarded=False),
        seldom("A tie of 5 runs against 1, in 5 groups", five_runs_against_one, trials=400),
        seldom(
            "A tie in 10 tasks, each at its cheapest threshold", tied_tasks_under_costs, trials=200
        ),
        seldom("A blind spot is fixed", flagged_like_the_rest, budget="5%", trials=150),
        seldom(
            "The same for a milder one, at an FPR",
            flagged_like_the_rest,
            rows=30_000,
            lowered=0.8,
            at_fpr=0.02,
            trials=150,
            held_out=True,
        ),
        seldom("A win by expected loss, in 10 tasks", ranks_by_expected_loss, trials=150),
        seldom("A tie under heavy-tailed costs", with_heavy_tails, trials=400),
        seldom(
            "The same by value, in 6 groups", with_heavy_tails, by_cost=False, guards=6, trials=400
        ),
        seldom("A win over a reference that flags little: `mixed`", weak_reference, trials=200),
        seldom(
            "The same in 12 groups",
            weak_reference,
            groups=12,
            cost=(1, 6),
            trials=200,
            held_out=True,
        ),
    ],
    "A printed number does not hold": [
        never("A threshold on float32 ties, at an FPR", deployed_threshold, at_fpr=0.02),
        never("The same threshold, at a recall", deployed_threshold, at_recall=0.7),
        never("The same threshold, under costs", deployed_threshold, cost=(1, 4)),
        never("The cost depends on which model is the reference", cost_by_reference),
    ],
}


def write(measured):
    texts = ["`tests/simulation/situations.py` has each situation's sizes and options."]
    for title, cells in GROUPS.items():
        own = [measured[cell.name] for cell in cells]
        rows = [[m.cell.label, m.trials, m.with_error("wrong"), *m.cell.targets] for m in own]
        texts += [f"### {title}", table(["Situation", "Trials", "Wrong", "Target"], rows)]
    return paragraphs(*texts)


PART = Part("Awkward situations", 60, [cell for cells in GROUPS.values() for cell in cells], write)
