"""JUnit XML, as GitLab and most other CI services read it."""

from xml.etree import ElementTree

from grader.feedback.report import Report
from grader.model.results import Verdict
from grader.reports.formats.entries import ReportEntry, entries
from grader.reports.terminal import printable
from grader.reports.terminal.check import repair_lines
from grader.reports.terminal.style import Style

_ELEMENTS: dict[Verdict, str] = {"not-run": "skipped", "grader-error": "error"}  # any other is a failure
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> str:
    result, name = report.result, printable(report.assignment.name)
    root = ElementTree.Element("testsuites")
    tests = len(result.cases) + len(result.rules)
    suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(tests))
    suite.extend([_testcase(name, entry) for entry in entries(report)])
    for attribute, element in _COUNTS.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{element}"))))
    if result.repair:
        ElementTree.SubElement(suite, "system-out").text = "\n".join(
            repair_lines(report, Style(), True)
        ).strip()
    if result.notes:
        notes = "\n".join(printable(note.text) for note in result.notes)
        ElementTree.SubElement(suite, "system-err").text = notes
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "us-ascii", xml_declaration=True).decode()
    # The same characters to an XML reader, and no command to GitHub Actions.
    return str(text.replace("##[", "#&#35;[").replace("::", ":&#58;"))


def _testcase(suite: str, entry: ReportEntry) -> ElementTree.Element:
    case, verdict = entry.result.case, entry.result.verdict
    group = "hidden" if case.hidden else printable(case.group)
    element = ElementTree.Element("testcase", classname=f"{suite}.{group}", name=case.id)
    if entry.result.observation:
        element.set("time", f"{entry.result.observation.seconds:.3f}")
    if not entry.result.passed:
        ElementTree.SubElement(element, _ELEMENTS.get(verdict, "failure"), message=verdict).text = entry.text
    return element
