"""Measures the verdict's error rates, and rewrites docs/error-rates.md. Exits with 1 on a miss."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from tests.simulation import page
from tests.simulation.jobs import measure, use_one_thread


def read_arguments(words, parts):
    parser = argparse.ArgumentParser("python -m tests.simulation", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--processes", type=int)
    sample = parser.add_argument_group("a sample, which is printed and omits held-out scenarios")
    sample.add_argument("--share", type=float, help="run this share of each cell's trials")
    sample.add_argument("--match", help="run the cells whose names hold this text")
    arguments = parser.parse_args(words)
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no part is called {unknown.pop()}; there are {', '.join(parts)}")
    return arguments


def main(words=None):
    parts = page.find_parts()
    arguments = read_arguments(words, parts)
    is_sample = bool(arguments.share or arguments.match)
    misses = []
    with ProcessPoolExecutor(arguments.processes, initializer=use_one_thread) as pool:
        for name in arguments.parts or parts:
            cells = [
                cell
                for cell in parts[name].cells
                if not (is_sample and cell.held_out) and (arguments.match or "") in cell.name
            ]
            measured = {}
            for each, seconds in measure(pool, cells, arguments.share or 1):
                measured[each.cell.name] = each
                misses += each.misses
                keys = dict.fromkeys(target.key for target in each.cell.targets) or each.values
                figures = "; ".join(f"{key} {each.percent(key)}" for key in keys)
                print(f"{each.cell.name} ({each.trials}, {seconds:.1f} s): {figures}", flush=True)
            if not is_sample:
                sections = {name: page.section(name, parts[name], measured)}
                page.PAGE.write_text(page.rewritten(page.PAGE.read_text(), parts, sections))
    for miss in misses:
        print("MISS", miss)
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
