"""One self-contained page, from the templates."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from comparer import phrasing
from comparer.document import types as doc
from comparer.errors import ComparerError
from comparer.options.settings import Settings
from comparer.report import plots, views
from comparer.report.charts import Charts, pens_of, plain_period_labels
from comparer.report.svg import to_svg


@dataclass(frozen=True)
class Drawing:
    svg: Markup
    width: int
    height: int
    right: float
    """Where the horizontal axis ends, for the explorer's marks."""


def render(report: doc.Report, settings: Settings) -> bytes:
    return page(report, settings, for_print=False).encode()


def page(report: doc.Report, settings: Settings, for_print: bool) -> str:
    sections, pens = report.sections, pens_of(report)
    explorer = asdict(sections.explorer) | {
        "models": [asdict(sections.explorer.models[name]) for name in pens],
        "colours": [pen.colour for pen in pens.values()],
        "population": report.data.population,
        "prevalence": report.data.restated_prevalence or report.data.prevalence,
        "frame": [plots.LEFT, plots.TOP, plots.RIGHT, plots.BOTTOM],
    }
    context = {
        "sections": sections,
        "pens": pens,
        "baseline_pen": plots.BASELINE,
        "drawings": _drawings(report),
        "explorer_data": explorer,
        "numbered_periods": sections.periods and not plain_period_labels(sections.periods),
        "paper": settings.paper,
        "for_print": for_print,
    }
    return _fill("report.html", report, settings.template_dir, context)


def notebook_html(comparison: doc.Comparison) -> str:
    return _fill("notebook.html", comparison, None, {})


def _drawings(report: doc.Report) -> dict[str, Drawing]:
    drawings = {}
    for name, draw in Charts(report).available().items():
        plot = draw()
        svg = Markup(to_svg(plot.specification(), name))
        drawings[name] = Drawing(svg, plot.width, plot.height, plot.x.high)
    return drawings


def _fill(
    template: str, comparison: doc.Comparison, overrides: Path | None, context: dict[str, Any]
) -> str:
    loaders: list[jinja2.BaseLoader] = [jinja2.FileSystemLoader(overrides)] if overrides else []
    loaders.append(jinja2.PackageLoader("comparer.templates", ""))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters |= _FILTERS
    candidates = views.candidates_by_merit(comparison)
    environment.globals |= context | {
        "report": comparison,
        "views": views,
        "models": {model.name: model for model in comparison.models},
        "candidates": candidates,
        "featured": candidates[0],
    }
    try:
        return environment.get_template(template).render()
    except jinja2.TemplateError as error:
        if not overrides:
            raise
        where = (
            f"{error.name}, line {error.lineno}: "
            if isinstance(error, jinja2.TemplateSyntaxError)
            else ""
        )
        raise ComparerError(f"{overrides}: {where}{error.message} Correct the template.") from None


def _shown(value: Any) -> Any:
    return phrasing.visible(value) if type(value) is str else value


def _prose(sentence: str) -> Markup:
    """Sets apart the names in a sentence."""
    parts = phrasing.QUOTED.split(sentence)
    html = escape(parts[0])
    for name, after in zip(parts[2::3], parts[3::3], strict=True):
        html += Markup("<code>{}</code>{}").format(name[1:-1] if "`" in name else name, after)
    return html


_FILTERS: dict[str, Callable[..., Any]] = {
    "prose": _prose,
    "capital": views.capital,
    "outcome": phrasing.outcome_word,
    "range": views.span,
    "signed_range": lambda estimate: views.span(estimate, phrasing.signed),
    "cases": phrasing.count,
    "cases_range": lambda estimate: views.span(estimate, phrasing.whole),
    "names": phrasing.names,
    "decimal": phrasing.decimal,
    "signed": phrasing.signed,
    "percent": phrasing.percent,
    "exact": phrasing.exact,
    "p_value": phrasing.p_value,
}
