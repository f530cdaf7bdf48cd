"""The docs' links lead somewhere, the reference is complete, and the contributors' recipes work."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import grader
from grader import toolkit
from grader.cli.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
# What the guide says in words, as lines to add at the end of each module.
REGISTRATIONS = {
    "judge/matchers/__init__.py": "from . import ends_with\nMATCHERS += (ends_with.MATCHER,)\n",
    "submissions/platforms/__init__.py": (
        "from . import dropbox\n_BY_NAME += (Platform('Drop box', dropbox.labels),)\n"
    ),
    "reports/formats/__init__.py": "from .tap import tap\nRENDERERS['tap'] = tap\n",
    "cli/check/__init__.py": "FORMATS += ('tap',)\n",
}
GREETING = {
    "greet/assignment.yaml": "format: 1\ntitle: Greeting\ndefines: greet\nrubric: {greeting: 4}\n",
    "greet/cases.yaml": """cases:
      - {id: al, steps: [{run: greet('Al'), prints: {ends_with: Al}, marks: greeting}]}
      - {id: bo, steps: [{run: greet('Bo'), prints: {ends_with: Bo}, marks: greeting}]}
    """,
    "download/z1--greet.py": "def greet(name):\n    print('Hello, Al')\n",
}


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
    page = prose(ROOT / "docs/reference/cli.md")
    rows = dict(re.findall(r"^\| `(\w+)(.*)", page, re.MULTILINE))
    shared = re.search(r"^## Shared flags\n(.*?)^## ", page, re.DOTALL | re.MULTILINE)[1]
    described = shared + rows[name] + (rows["grade"] if name == "demo" else "")
    usage = command(name, "--help").stdout.partition("\n\n")[0]
    flags = re.compile(r"--[a-z-]+")
    assert set(flags.findall(usage)) - set(flags.findall(described)) == set()


def test_the_reference_names_the_whole_python_api():
    named = set(re.findall(r"`(\w+)", prose(ROOT / "docs/reference/api.md")))
    assert {*grader.__all__, *toolkit.__all__} - named == set()


def test_the_contributors_guide_names_only_files_that_exist():
    guide = prose(ROOT / "docs/development.md")
    named = re.findall(r"`((?:grader|tests)/[\w/.]*)`(?!:)", guide)  # a colon introduces a recipe's new file
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_contributors_recipes_work_in_a_copy_of_the_package(tmp_path):
    shutil.copytree(ROOT / "grader", tmp_path / "grader")
    guide = (ROOT / "docs/development.md").read_text("utf-8")
    recipes = re.findall(r"`([^`\n]+)`:\n\n```\w+\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    for name, text in [*recipes, *GREETING.items()]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    for name, registration in REGISTRATIONS.items():
        with (tmp_path / "grader" / name).open("a") as module:
            module.write(registration)

    def printed(*arguments):
        line = [sys.executable, "-m", "grader", *arguments, "--assignment", "./greet"]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout

    assert "(Drop box)" in printed("collect", "download")
    assert printed("check", "collected/greet/z1", "--format", "tap") == "1..2\nok - 'al'\nnot ok - 'bo'\n"
