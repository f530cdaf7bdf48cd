"""`file: shop/`."""

import subprocess
import sys

import pytest

import grader

SHOP = {
    "__init__.py": "from .cart import total\n",
    "__main__.py": "from . import total\nprint(total([1]))\n",
    "cart.py": "from shop.tax.rates import R\nfrom types import CodeType\ntotal = lambda xs: sum(xs) * R\n",
    "types.py": "UNUSED = 7\n",
    "tax/rates.py": "from pathlib import Path\nR = int(Path(__file__).with_name('rate.dat').read_text())\n",
    "tax/rate.dat": "2",
}
CASES = """cases:
- {id: top, steps: [{run: 'total([1, 2])', returns: '6', marks: only}]}
- {id: part, steps: [{run: 'import shop.types; shop.types.UNUSED', returns: '7', marks: only}]}
- {id: main, steps: [{script: [], prints: "2\\n", marks: only}]}
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def library(tmp_path):
    description = (
        "format: 1\ntitle: Shop\nfile: shop/\nreference: solution\nstarter: start\nrubric: {only: 3}\n"
    )
    write(tmp_path / "library/solution", SHOP)
    return write(
        tmp_path / "library", {"assignment.yaml": description, "cases.yaml": CASES, "start/cart.py": ""}
    )


def test_a_package_is_found_wherever_it_lies(library, tmp_path, command):
    for path in ("a/shop", "b/project/src/shop", "c/shop/shop", "d/Shop", "e/one/shop", "e/two/shop"):
        write(tmp_path / "class" / path, SHOP)
    write(tmp_path / "class/c/shop", {"setup.py": ""})
    write(tmp_path / "class/f/shop", SHOP | {"cart.py": "def total(xs): return 1 / 0\n"})
    graded = grader.grade(tmp_path / "class", library, out=tmp_path / "out", repairs=False)
    assert graded.finals == {"a": 3, "b": 3, "c": 3, "d": 3, "e": None, "f": 1}
    assert "line 1 of shop/cart.py" in (tmp_path / "out/students/f.html").read_text()
    for path in ("a", "a/shop"):
        assert command("check", tmp_path / "class" / path, "--assignment", library).returncode == 0
    assert command("verify", library).returncode == 0


def test_the_kit_starts_a_package_and_checks_it(library, tmp_path, command):
    assert command("kit", library, "--out", tmp_path / "kit").returncode == 0
    assert (tmp_path / "kit/shop/cart.py").read_text() == ""
    write(tmp_path / "kit/shop", SHOP)
    assert (
        subprocess.run([sys.executable, "check.pyz"], cwd=tmp_path / "kit", capture_output=True).returncode
        == 0
    )
