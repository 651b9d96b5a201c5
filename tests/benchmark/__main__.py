"""Runs the parts named, or all, and rewrites their rows of docs/performance.md."""

import argparse
import compileall
import os
import re
import time
from pathlib import Path

from tests.benchmark import experiments, large, speed
from tests.benchmark.grid import grid

PAGE = Path(__file__).parents[2] / "docs/performance.md"
TARGETS = {part.__name__: part for part in (*speed.PARTS, *experiments.PARTS, *large.PARTS)}
PARTS = [*TARGETS, "grid"]


def line(cells):
    text = f"| {' | '.join(cells)} |"
    print(text, flush=True)
    return text


def rewrite(table, change):
    """`change` turns the table's lines into new ones."""
    place = rf"(?<=<!-- {table} -->\n)(\|.*\n)*"
    text = PAGE.read_text()
    PAGE.write_text(re.sub(place, lambda old: "\n".join(change(old[0].splitlines())) + "\n", text))


def run_target(name, is_trial):
    rows = [
        line([f"`{name}`", work, measured, goal if met else f"{goal}: **missed**"])
        for work, measured, goal, met in TARGETS[name]()
    ]

    def with_rows(old):
        by_part = {
            part: [row for row in old if row.startswith(f"| `{part}` |")] for part in TARGETS
        }
        return old[:2] + [row for own in (by_part | {name: rows}).values() for row in own]

    if not is_trial:
        rewrite("targets", with_rows)


def run_grid(is_trial):
    header, *rows = map(line, grid())
    if not is_trial:
        rewrite("grid", lambda _: [header, "|---" * (header.count("|") - 1) + "|", *rows])


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--share", help="try the parts on this share of the rows, and only print")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}; there are {', '.join(PARTS)}")
    os.environ["BENCHMARK_SHARE"] = arguments.share or "1"  # for the processes that it starts, too
    compileall.compile_dir(PAGE.parents[1] / "comparer", quiet=1)  # as the peers' code is
    for name in arguments.parts or PARTS:
        start, is_trial = time.perf_counter(), bool(arguments.share)
        if name == "grid":
            run_grid(is_trial)
        else:
            run_target(name, is_trial)
        print(f"{name} took {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
