"""What a part of the simulation is made of: cells of seeded trials, each held to its targets."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np


@dataclass(frozen=True)
class Target:
    key: str
    least: float = -math.inf
    most: float = math.inf

    def __str__(self):
        ends = {"at least": self.least, "at most": self.most}
        return ", ".join(
            f"{words} {100 * end:g}" for words, end in ends.items() if math.isfinite(end)
        )


@dataclass(frozen=True)
class Cell:
    name: str
    """Seeds its trials, and so must be its own within a part."""
    trial: Callable[[np.random.Generator], Mapping[str, float]]
    """Draws one data set, and gives what it observed by key. It must pickle."""
    trials: int
    targets: Sequence[Target] = ()
    """On the means of what is observed."""
    held_out: bool = False
    """Only a full run measures it, so that nothing is tuned on it."""

    @property
    def label(self):
        return self.name + " †" * self.held_out

    def run(self, numbers):
        seed = zlib.crc32(self.name.encode())
        return [self.trial(np.random.default_rng([seed, number])) for number in numbers]


class Measured:
    """A cell's trials. Indexing gives the mean of what was observed under a key."""

    def __init__(self, cell, observations):
        self.cell, self.trials = cell, len(observations)
        self.values = defaultdict(list)
        for observed in observations:
            for key, value in observed.items():
                self.values[key].append(float(value))

    def __contains__(self, key):
        return key in self.values

    def __getitem__(self, key):
        if key not in self:
            raise KeyError(f"{self.cell.name} observed no {key}")
        return float(np.mean(self.values[key]))

    def percent(self, key):
        return f"{100 * self[key]:.1f}"

    def with_error(self, key):
        error = np.std(self.values[key]) / math.sqrt(len(self.values[key]))
        return f"{self.percent(key)} ± {100 * error:.1f}"

    @property
    def misses(self):
        return [
            f"{self.cell.name}: {target.key} is {self.with_error(target.key)}%, not {target}"
            for target in self.cell.targets
            if not target.least <= self[target.key] <= target.most
        ]


@dataclass(frozen=True)
class Part:
    title: str
    place: int
    """Sections are in the order of this."""
    cells: Sequence[Cell]
    write: Callable[[Mapping[str, Measured]], str]
    """The section's Markdown, from each cell by name. Its headings start at ###."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def rates_table(subject, measured, columns):
    """A row for each cell. `columns` has a heading for each key."""
    rows = [
        [
            each.cell.label,
            f"{each.trials:,}",
            *(each.with_error(key) if key in each else "" for key in columns),
        ]
        for each in measured
    ]
    return table([subject, "Trials", *columns.values()], rows)


def designs_part(title, place, about, trial, trials, targets, columns, designs, held_out):
    """A cell and a row for each design, all held to the same targets."""
    cells = [
        Cell(name, partial(trial, **design), trials, targets, name in held_out)
        for name, design in (designs | held_out).items()
    ]

    def write(measured):
        return paragraphs(about, rates_table("Design", measured.values(), columns))

    return Part(title, place, cells, write)


def paragraphs(*texts):
    return "\n\n".join(text.strip() for text in texts)
