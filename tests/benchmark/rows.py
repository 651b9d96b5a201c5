"""A part yields rows: the work, what was measured, the target, and whether it is met."""


def faster(work, ours, theirs, rival, target=None):
    measured = f"**{theirs / ours:,.1f}×** {rival} ({ours:.2f} s against {theirs:,.1f} s)"
    return work, measured, f"{target}×" if target else "", theirs / ours >= (target or 0)


def slower(work, ours, theirs, base, target):
    measured = f"{ours / theirs:.2f} times {base} ({ours:.1f} s against {theirs:.1f} s)"
    return work, measured, f"at most {target}", ours / theirs <= target


def memory(work, run, target):
    measured = f"{run.gibibytes:.2f} GiB, in {run.seconds:.0f} s"
    return work, measured, f"at most {target} GiB", run.gibibytes <= target
