"""The packages that courses use work under confinement as they do in plain Python.

They are large, so these run only when GRADER_PACKAGES_PYTHON names an interpreter that has them all.
"""

import os
import subprocess
import textwrap

import pytest
import tiny

from grader.runner import Runner
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

PYTHON = os.environ.get("GRADER_PACKAGES_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="GRADER_PACKAGES_PYTHON is not set")

BESIDE = {
    "marks.csv": "name,mark,day\nada,3,2026-01-02\nbo,5,2026-01-03\n",
    "test_task.py": """
        from task import double
        def test_double(): assert double(2) == 4
        def test_files(tmp_path, capsys):
            (tmp_path / "a").write_text("x"), print("said")
            assert capsys.readouterr().out == "said\\n"
        def test_wrong(): assert double(2) == 5
    """,
}
PROGRAMS = {
    "numpy": """
        import numpy as np
        def solve():
            np.savez_compressed("a.npz", a=np.loadtxt("marks.csv", delimiter=",", skiprows=1, usecols=1))
            np.save("b.npy", np.fft.fft(np.load("a.npz")["a"]).real)
            return np.load("b.npy", mmap_mode="r").tolist()
    """,
    "pandas": """
        import pandas as pd
        def solve():
            table = pd.read_csv("marks.csv", parse_dates=["day"])
            table.to_excel("marks.xlsx"), table.to_csv("marks.csv.gz")
            days = table.day.dt.tz_localize("Australia/Sydney")
            return str(days[0]), int(pd.read_excel("marks.xlsx").mark.sum()), str(table.describe())
    """,
    "matplotlib": """
        import matplotlib.pyplot as plt
        def solve():
            plt.plot([1, 2, 4]), plt.title("$x^2$"), plt.show()
            for kind in ("png", "svg", "pdf"):
                plt.savefig(f"plot.{kind}")
            return plt.imread("plot.png").shape
    """,
    "scipy": """
        from scipy import integrate, io, optimize, sparse, stats
        def solve():
            io.savemat("a.mat", {"a": sparse.eye(3).toarray()})
            found = integrate.quad(stats.norm.pdf, -1, 1)[0], optimize.minimize_scalar(abs).x
            return [round(float(each), 4) for each in found], float(io.loadmat("a.mat")["a"].sum())
    """,
    "scikit-learn": """
        from sklearn import cluster, datasets, ensemble, linear_model, model_selection
        def solve():
            x, y = datasets.load_iris(return_X_y=True)
            forest = ensemble.RandomForestClassifier(5, random_state=0, n_jobs=-1).fit(x, y)
            groups = cluster.KMeans(3, n_init=2, random_state=0).fit(x)
            model = linear_model.LogisticRegression(max_iter=500)
            scores = model_selection.cross_val_score(model, x, y, n_jobs=2)
            return forest.score(x, y), round(groups.inertia_), round(float(scores.mean()), 2)
    """,
    "networkx": """
        import networkx as nx
        def solve():
            nx.write_gml(nx.karate_club_graph(), "club.gml")
            return nx.shortest_path_length(nx.read_gml("club.gml"), "0", "33")
    """,
    "sympy": """
        import sympy
        def solve():
            x = sympy.Symbol("x")
            return sympy.solve(x**2 - 2), sympy.integrate(sympy.sin(x)), sympy.lambdify(x, x + 1)(1)
    """,
    "Pillow": """
        from PIL import Image, ImageDraw
        def solve():
            picture = Image.new("RGB", (40, 20), "red")
            ImageDraw.Draw(picture).text((1, 1), "hi")
            for kind in ("png", "jpg", "gif"):
                picture.save(f"picture.{kind}")
            return Image.open("picture.png").rotate(90, expand=True).size
    """,
    "openpyxl": """
        import openpyxl
        def solve():
            book = openpyxl.Workbook()
            book.active.append([1, "two"]), book.save("book.xlsx")
            return list(openpyxl.load_workbook("book.xlsx").active.values)
    """,
    "pytest": """
        import contextlib, io, pytest
        def double(n): return 2 * n
        def solve():
            with contextlib.redirect_stdout(io.StringIO()) as said:
                status = pytest.main(["-q", "test_task.py"])
            return int(status), said.getvalue().splitlines()[-1].partition(" in ")[0]
    """,
}


@pytest.fixture(scope="module")
def with_packages(confined):
    with Runner(PYTHON, jobs=1) as runner:
        yield runner


@pytest.mark.parametrize("package", PROGRAMS)
def test_it_works_confined_and_raises_no_flag(with_packages, package, tmp_path):
    for name, text in (BESIDE | {"task.py": PROGRAMS[package]}).items():
        (tmp_path / name).write_text(textwrap.dedent(text))
    assignment = tiny.assignment(tiny.case("print(solve())"), limits={"seconds": 120})
    result = grade_one(assignment, read_submission(tmp_path, assignment), with_packages)
    command = [PYTHON, "-c", "from task import *; print(solve())"]
    plain = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert result.notes == ()
    (seen,) = result.cases[0].observation.outcomes
    assert (seen.raised, seen.printed) == (None, plain)
