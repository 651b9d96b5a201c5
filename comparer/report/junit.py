"""JUnit XML: a case for each candidate and each guard. Tasks are guards."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from comparer.phrasing import outcome_word, quoted, signed, visible
from comparer.report import views
from comparer.report.edition import Edition


def render(edition: Edition) -> bytes:
    report = edition.report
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
        miss = report.gate.misses.get(each.candidate) if report.gate else None
        text = f"{miss} {each.explanation}" if miss else text
        case(name, text, None if each.passes else "failure")
        for guard in each.guards:
            status = "failure" if guard.blocks else None if guard.judged else "skipped"
            text = guard.message or f"Difference {signed(guard.difference.value)}."
            case(f"{name}: guard on {visible(guard.description)}", text, status)

    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, suite):
        element.attrib |= {key: str(len(suite.findall(f".//{tag}"))) for key, tag in tags.items()}
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _inert(output: str) -> str:
    """Jenkins and GitLab attach any file that a case's output names as [[ATTACHMENT|path]]."""
    return output.replace("[[", "[ [")
