"""Repairs to a program that is run, not imported."""

import pytest
from tiny import edited, write_library

from grader import load_assignment
from tests.feedback.repairs.slips import repair_of, text_of

RIGHT = """\
def main():
    coins = int(input("Coins: "))
    print(f"Amount due: {50 - coins}")
    with open("receipt.txt", "w") as receipt:
        receipt.write("Thank you.\\n")


if __name__ == "__main__":
    main()
"""
CASE = """
- id: pays-{0}
  stdin: "{0}\\n"
  steps: [{{script: [], prints: {1}, writes: {{receipt.txt: "Thank you.\\n"}}, marks: only}}]
"""


@pytest.fixture(scope="module")
def vending(tmp_path_factory):
    cases = CASE.format(10, "'Amount due: 40'") + CASE.format(25, "{contains: 'Amount due: 25'}")
    folder = write_library(tmp_path_factory.mktemp("vending"), "cases:" + cases, "prompts: ignore\n")
    description = folder / "assignment.yaml"
    description.write_text(description.read_text().replace("defines: solve\n", ""))
    return load_assignment(folder)


@pytest.mark.parametrize(
    "slip",
    [
        ("main():", "main()"),
        ("Amount due", "Amount Due"),
        ("Thank you.", "Thank you"),
        ("    print(f", "    print(coins)\n    print(f"),
        ("50 - coins", "50 - coin"),
        ('"__main__"', '"main"'),
        ("__name__", "_name_"),
        ("    main()\n", "    main\n"),
    ],
)
def test_a_scripts_slip_is_undone(runner, vending, slip):
    repair = repair_of(runner, edited(RIGHT, *slip), vending)
    assert (text_of(repair), repair.score) == (RIGHT, 1)


def test_main_code_that_fails_is_left_alone(runner, vending):
    assert repair_of(runner, RIGHT + "input('Press Enter to finish')\n", vending) is None
