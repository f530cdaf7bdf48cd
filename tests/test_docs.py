"""The docs' links lead somewhere, and the reference names every command, flag and public name."""

import re
from pathlib import Path

import pytest

import grader
from grader import toolkit
from grader.cli.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each link within the project, as the file and the anchor that it leads to."""
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    linked = {target for target, _ in links(readme)}
    assert [page.name for page in others if page.resolve() not in linked] == []


def test_the_code_names_only_pages_that_exist():
    sources = [*(ROOT / "grader").rglob("*.py"), *(ROOT / "cases").rglob("assignment.yaml")]
    named = {path for source in sources for path in re.findall(r"docs/\S+\.md", source.read_text("utf-8"))}
    assert named
    assert [path for path in named if not (ROOT / path).is_file()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_names_every_flag_of_a_command(command, name):
    _, *parts = re.split(r"^## (.*)", prose(ROOT / "docs/reference/cli.md"), flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    described = sections["Shared flags"] + sections[name] + (sections["grade"] if name == "demo" else "")
    usage = command(name, "--help").stdout.partition("\n\n")[0]
    flags = re.compile(r"--[a-z-]+")
    assert set(flags.findall(usage)) - set(flags.findall(described)) == set()


def test_the_reference_names_the_whole_python_api():
    named = set(re.findall(r"`(\w+)", prose(ROOT / "docs/reference/api.md")))
    assert {*grader.__all__, *toolkit.__all__} - named == set()
