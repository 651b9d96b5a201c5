"""The docs that are written from the code."""

import json

from comparer.cli import help_text
from comparer.document.load import json_schema
from comparer.options.settings import OPTIONS, flag
from tests.support import ROOT

OPENING = """# Options

`comparer [NAME=]FILE... [options]`, or `python -m comparer`. The same names are keys in the
[config file](ci.md#the-config-file), which `--config FILE` names, and keywords of the
[API](api.md). There, the files are `models`. A share may be written as `0.05` or `5%`,
but a budget needs the `%`.

`make generated` writes this page.
"""


def options_page():
    groups = {}
    for name, option in OPTIONS.items():
        usage = f"{flag(name) if name != 'models' else ''} {option.placeholder}".strip()
        usage = ("-o, " * (name == "output") + usage).replace("|", "\\|")
        groups.setdefault(option.group, []).append(f"| `{usage}` | {help_text(name)} |\n")
    table = "| Option | Meaning |\n|---|---|\n"
    return OPENING + "".join(f"\n## {g}\n\n{table}{''.join(rows)}" for g, rows in groups.items())


PAGES = {
    ROOT / "docs/options.md": options_page,
    ROOT / "docs/result.schema.json": lambda: json.dumps(json_schema(), indent=1) + "\n",
}

if __name__ == "__main__":
    for path, write in PAGES.items():
        path.write_text(write())
