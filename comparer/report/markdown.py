"""A pull-request comment. Users' text stands only in code spans, where it mentions no one."""

from comparer.document import types as doc
from comparer.phrasing import quoted
from comparer.report import studies, views
from comparer.report.edition import Edition

# GitHub allows 65,536 characters. The rest is room for whatever posts the comment.
MOST_BYTES = 60_000
LEFT_OUT = "More is in the full report."


def render(edition: Edition) -> bytes:
    report = edition.report
    featured, *others = views.candidates_by_merit(report)
    reasons = views.reasons(report)
    visible = [
        *([_gate(report.gate), report.headline] if report.gate else [f"**{report.headline}**"]),
        *reasons,
        _table(views.metrics_table(report, featured)),
        *(_table(table, MOST_BYTES // 12) for table in studies.tables(report)),
    ]
    if others:
        visible.append(_table(views.candidates_table(report), MOST_BYTES // 3))
    if warnings := views.warnings_of(report):
        visible.append("**What to watch**\n\n" + _bullets(warnings, MOST_BYTES // 4))

    command = report.sections.record.command
    guards = views.guards_table(report, featured)
    folded = [
        f"{views.data_line(report)}. The deciding metric was chosen because {report.rule.why}.",
        report.rule.scope,
        *(paragraph for paragraph in report.summary[1:] if paragraph not in " ".join(reasons)),
        _table(guards, MOST_BYTES // 12) if guards.rows else "",
        _bullets(views.notes_of(report), MOST_BYTES),
        *([f"To reproduce: {quoted(command)}"] if command else []),
        *(f"{c.explanation}\n\n{_table(views.metrics_table(report, c))}" for c in others),
    ]
    shown = "\n\n".join(visible)
    details = "\n\n".join(_fitting(folded, MOST_BYTES - len(shown.encode())))
    return f"{shown}\n\n<details><summary>Details</summary>\n\n{details}\n\n</details>\n".encode()


def _gate(gate: doc.Gate) -> str:
    result, reason = views.opening(gate.message)
    if len(gate.misses) > 1:
        return f"**{result}**\n\n{_bullets(list(gate.misses.values()), MOST_BYTES // 6)}"
    return f"**{result}**{reason}"


def _fitting(blocks: list[str], room: int, last: str = LEFT_OUT) -> list[str]:
    for at, block in enumerate(blocks):
        if (room := room - len(block.encode()) - 2) < 0:
            return [*blocks[:at], last]
    return [block for block in blocks if block]


def _bullets(items: list[str], room: int) -> str:
    return "\n".join(_fitting([f"- {item}" for item in items], room, f"- {LEFT_OUT}"))


def _table(table: views.Table, room: int = MOST_BYTES) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    rows = [
        [f"**{row[0]}** (decides)", *(cell and f"**{cell}**" for cell in row[1:])]
        if at == table.deciding
        else row
        for at, row in enumerate(table.rows)
    ]
    rule = [":--", *["--:"] * (len(table.header) - 1)]
    return "\n".join(
        _fitting([line(row) for row in (table.header, rule, *rows)], room, line([LEFT_OUT]))
    )
