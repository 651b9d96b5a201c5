"""A part that tries a gate on each of several designs, with each kind of candidate."""

from functools import partial

from tests.simulation.cells import Cell, Part, Target, paragraphs, table

HEADINGS = {
    "tie": "Ties failed",
    "win": "Wins failed",
    "partial win": "Partial wins failed",
    "fix": "Fixes failed",
    "top-heavy win": "Top-heavy wins failed",
    "coarse win": "Coarse wins failed",
    "loss": "Losses passed",
    "risky loss": "Risky ones passed",
    "random loss": "Random ones passed",
    "unnamed loss": "Passed, and the group not named",
}


def _observe(passes, kind, design, rng):
    return {"wrong": passes(kind, rng, **design) == kind.endswith("loss")}


def gate_part(title, place, about, passes, kinds, designs, held_out, without=()):
    """`kinds` has each one's trials, and the share of them that may be wrong.

    `without` names the cells whose kind cannot exist in their design.
    """
    cells = [
        Cell(
            f"{name}: {kind}",
            partial(_observe, passes, kind, design),
            trials,
            [Target("wrong", most=most)],
            name in held_out,
        )
        for name, design in (designs | held_out).items()
        for kind, (trials, most) in kinds.items()
        if f"{name}: {kind}" not in without
    ]

    def write(measured):
        rows = []
        for name in designs | held_out:
            own = [measured.get(f"{name}: {kind}") for kind in kinds]
            label = own[0].cell.label.replace(f": {next(iter(kinds))}", "")
            rows.append([label, *(each.with_error("wrong") if each else "" for each in own)])
        return paragraphs(about, table(["Design", *map(HEADINGS.get, kinds)], rows))

    return Part(title, place, cells, write)
