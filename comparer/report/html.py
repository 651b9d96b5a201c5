"""One self-contained page, from the templates."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from comparer import phrasing
from comparer.document import types as doc
from comparer.errors import ComparerError
from comparer.report import breakdowns, columns, contents, page_one, pens, points, studies, views
from comparer.report.compiled import compiled_in
from comparer.report.edition import Edition
from comparer.report.vocabulary import rewording


def render(edition: Edition) -> bytes:
    return page(edition, for_print=False).encode()


def page(edition: Edition, for_print: bool, density: str = "roomy") -> str:
    report, settings = edition.report, edition.settings
    explorer = report.sections.explorer
    context = {
        "sections": report.sections,
        "titles": contents.contents_of(report),
        "pens": views.pens_of(report),
        "drawings": edition.drawings.by_name,
        "explorer_data": explorer and _explorer_data(edition, explorer),
        "paper": settings.paper,
        "for_print": for_print,
        "density": density,
    }
    return edition.drawings.inserted(_fill("report.html", report, settings.template_dir, context))


def notebook_html(report: doc.Report) -> str:
    return _fill("notebook.html", report, None, {})


def _explorer_data(edition: Edition, explorer: doc.Explorer) -> dict[str, Any]:
    report = edition.report
    models, operating = {each.name: each for each in report.models}, points.operating_points(report)

    def cut(point: points.Point) -> list[str | float]:
        return [point.threshold, point.tp, point.fp]

    return {
        "workloads": explorer.workloads,
        "start": explorer.start,
        "words": {
            word: views.said(report, word)
            for word in ("alerts", "workload", "prevalence", "thresholds", "flag")
        },
        "population": report.data.population,
        "prevalence": points.prevalence_of(report.data),
        "models": [
            {
                "colour": pen.colour,
                "operating": cut(operating[name]) if operating else None,
                "stops": [cut(stop) for stop in points.stops_of(models[name], explorer)],
            }
            for name, pen in views.pens_of(report).items()
        ],
        "axes": edition.drawings.axes,
    }


def _fill(
    template: str, comparison: doc.Comparison, overrides: Path | None, context: dict[str, Any]
) -> str:
    loaders: list[jinja2.BaseLoader] = [jinja2.FileSystemLoader(overrides)] if overrides else []
    loaders.append(jinja2.PackageLoader("comparer.templates", ""))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        extensions=["jinja2.ext.do", rewording(comparison.rule.vocabulary, overrides)],
        bytecode_cache=compiled_in(tuple(comparison.rule.vocabulary.items())),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )

    def said(text: str) -> str:
        """For our words within an expression. Markup may hold users' text, and is left alone."""
        return text if isinstance(text, Markup) else views.said(comparison, text)

    environment.filters |= _FILTERS | {"said": said}
    environment.tests["open"] = views.is_open
    candidates = views.candidates_by_merit(comparison)
    environment.globals |= (
        _HELPERS
        | context
        | {
            "report": comparison,
            "rule": comparison.rule,
            "pair": [comparison.reference, comparison.featured],
            "models": {model.name: model for model in comparison.models},
            "candidates": candidates,
            "featured": candidates[0],
        }
    )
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
    html = _unbroken(parts[0])
    for name, after in zip(parts[2::3], parts[3::3], strict=True):
        html += Markup("<code>{}</code>{}").format(
            name[1:-1] if "`" in name else name, _unbroken(after)
        )
    return html


def _unbroken(words: str) -> Markup:
    """Keeps a line from ending within an option, such as --margin."""
    return Markup(re.sub(r"--[a-z-]+", r'<span class="option">\g<0></span>', str(escape(words))))


def _hundredths(value: float | None) -> str:
    return phrasing.decimal(value, 2)


_HELPERS: dict[str, Any] = {
    "breakdowns": breakdowns,
    "columns": columns,
    "Column": columns.Column,
    "contents": contents,
    "page_one": page_one,
    "palette": pens,
    "points": points,
    "studies": studies,
    "views": views,
}
_FILTERS: dict[str, Callable[..., Any]] = {
    "prose": _prose,
    "capital": views.capital,
    "outcome": phrasing.outcome_word,
    "value": views.value_of,
    "signed_value": lambda estimate: views.value_of(estimate, phrasing.signed),
    "cases_value": lambda estimate: views.value_of(estimate, phrasing.count),
    "range": views.span,
    "signed_range": lambda estimate: views.span(estimate, phrasing.signed),
    "percent_range": lambda estimate: views.span(estimate, phrasing.percent),
    "hundredths": _hundredths,
    "hundredths_range": lambda estimate: views.span(estimate, _hundredths),
    "cases": phrasing.count,
    "cases_range": lambda estimate: views.span(estimate, phrasing.whole),
    "of": views.estimate_of,
    "listed": phrasing.listed,
    "names": phrasing.names,
    "decimal": phrasing.decimal,
    "signed": phrasing.signed,
    "percent": phrasing.percent,
    "exact": phrasing.exact,
    "p_value": phrasing.p_value,
}
