"""Runs the benchmarks named, or all. A table that was run in full is rewritten in the docs."""

import compileall
import re
import sys

from tests.benchmark.grid import grid
from tests.benchmark.sampling import PAGE, sampling
from tests.benchmark.targets import TARGETS


def targets(chosen=TARGETS):
    yield "Work", "Measured", "Target"
    for target in chosen:
        for work, measured, goal, met in target():
            yield work, measured, goal if met else f"{goal}: **missed**"


def show(rows):
    lines = []
    for cells in rows:
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    lines.insert(1, "|---" * len(cells) + "|")
    return "\n".join(lines)


def main(names):
    compileall.compile_dir(PAGE.parents[1] / "comparer", quiet=1)  # as the peers' code is
    if chosen := [target for target in TARGETS if target.__name__ in names]:
        show(targets(chosen))
    for table in (targets, grid, sampling):
        if table.__name__ in names or not names:
            text = show(table())
            place = rf"(?<=<!-- {table.__name__} -->\n)(\|.*\n)*"
            PAGE.write_text(re.sub(place, text + "\n", PAGE.read_text()))


if __name__ == "__main__":
    main(sys.argv[1:])
