"""JUnit XML: a case for each candidate and each guard."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from comparer.document import types as doc
from comparer.options.settings import Settings
from comparer.phrasing import outcome_word, quoted, signed, visible
from comparer.report import views


def render(report: doc.Report, _: Settings) -> bytes:
    root = Element("testsuites", name="comparer")
    suite = SubElement(root, "testsuite", name="comparer")

    def case(name: str, text: str, status: str | None) -> None:
        element = SubElement(suite, "testcase", classname="comparer", name=name, time="0")
        if status:
            SubElement(element, status, message=text).text = text
        SubElement(element, "system-out").text = _inert(text)

    for each in report.comparisons:
        name = f"{quoted(each.candidate)} against {quoted(report.reference)}"
        text = f"{views.capital(outcome_word(each.outcome))}. {each.explanation}"
        if report.gate:
            miss = report.gate.misses.get(each.candidate)
            case(name, f"{miss} {each.explanation}" if miss else text, miss and "failure")
        else:
            case(name, text, "failure" if each.outcome in ("worse", "mixed") else None)
        for guard in each.guards:
            gap = guard.difference
            text = f"Difference {signed(gap.value)}, range {views.span(gap, signed)}."
            status = "failure" if guard.shown_worse else None if guard.judged else "skipped"
            guard_name = f"{name}: guard on {visible(guard.description)}"
            case(guard_name, text if guard.judged else "Too few cases to judge.", status)

    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, suite):
        element.attrib |= {key: str(len(suite.findall(f".//{tag}"))) for key, tag in tags.items()}
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _inert(output: str) -> str:
    """Jenkins and GitLab attach any file that a case's output names as [[ATTACHMENT|path]]."""
    return output.replace("[[", "[ [")
