"""Finds the parts, and puts their sections on docs/error-rates.md."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

from tests.simulation.cells import paragraphs
from tests.simulation.judging import RESAMPLES

PAGE = Path(__file__).parents[2] / "docs/error-rates.md"
OPENING = f"""# Error rates

How often the verdict is wrong where the truth is known. All data is simulated.
[method.md](method.md) explains the intervals, and where they fall short.

`make simulate` writes this page, and fails if a rate misses its target. `make simulate ONLY=runs`
rewrites one section; each names its part. Trials are seeded, at 95% confidence, with {RESAMPLES}
resamples unless a section says otherwise. Rates are in percent, and ± is one standard error. Where
the truth is a tie, a false `better` is promised 2.5% of the time.

**†** marks a scenario that was kept out of all tuning: only a full run measures it.
"""


def find_parts():
    names = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = {
        name: import_module(f"{__package__}.{name}")
        for name in names
        if not name.startswith(("_", "test_"))
    }
    parts = {name: module.PART for name, module in modules.items() if hasattr(module, "PART")}
    return dict(sorted(parts.items(), key=lambda item: item[1].place))


def section(name, part, measured):
    misses = "\n".join(f"- {miss}" for each in measured.values() for miss in each.misses)
    outcome = f"Part `{name}` " + (f"misses:\n\n{misses}" if misses else "meets every target.")
    return paragraphs(f"## {part.title}", part.write(measured), outcome)


def rewritten(page, parts, sections):
    """With the new sections, by part, and the page's own for the other parts."""
    kept = {text.partition("\n")[0]: text for text in re.split(r"(?m)^(?=## )", page)}
    texts = [sections.get(name) or kept.get(f"## {part.title}") for name, part in parts.items()]
    return paragraphs(OPENING, *filter(None, texts)) + "\n"
