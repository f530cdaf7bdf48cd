"""An edit changes no byte but its own, in any syntax and encoding. The editor runs in this process here."""

import pytest
from tiny import submission

from grader.feedback.repairs import patches
from grader.feedback.repairs.editor.fixers import propose
from grader.feedback.repairs.editor.protocol import Clue, Edit, Site, Splice, TextChange

SOURCE = """\
# caf\xe9
def solve(n):
    match n:
        case 1 | 2 if (m := n) >= 1:
            print(n)  # debugging
            print(f"{f'{m:>{n}}'} caf\xe9s ")
        case _:
            pass
    return n
"""
FIXED = SOURCE.replace("            print(n)  # debugging\n", "").replace('s "', 's"')


def fixed(content, clues):
    edits = [edit for proposal in propose({"task.py": content}, clues) for edit in proposal.edits]
    return patches.apply(submission(content), edits).files["task.py"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "first_line"), [("utf-8", "\f\n"), ("utf-8-sig", "\n"), ("latin-1", "# coding: latin-1\n")]
)
def test_line_ends_and_encodings_are_kept(newline, encoding, first_line):
    def saved(text):
        return (first_line + text).replace("\n", newline).encode(encoding)

    clues = [
        Clue("stray-output", places=(Site("task.py", 6),)),
        Clue("wording", text="1 caf\xe9s ", changes=(TextChange(7, 8, ""),)),
    ]
    assert fixed(saved(SOURCE), clues) == saved(FIXED)


def test_an_edit_on_the_first_line_comes_after_a_byte_order_mark():
    content = "print(1)\r\nprint(2)".encode("utf-8-sig")
    guarded = 'if __name__ == "__main__":\r\n    print(1)\r\n    print(2)'
    assert fixed(content, [Clue("runs-on-import", places=(Site("task.py", 1),))]) == guarded.encode(
        "utf-8-sig"
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_file_that_python_cannot_decode_is_saved_as_utf8(encoding):
    assert fixed(SOURCE.encode(encoding), [Clue("syntax")]) == SOURCE.encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if x:\n    print(1)\ny = 2\n", "if x:\n    pass\ny = 2\n"),
        ("if x:\n    print(1)\n    print(2)\n", "if x:\n    pass\n"),
        ("x = 1\nif x: print(1)\n", "x = 1\nif x: pass\n"),
        ("x = 1\nprint(1,\n      2)\ny = 2", "x = 1\ny = 2"),
        ("def main(): pass\nprint(main())\n", "def main(): pass\nmain()\n"),
    ],
)
def test_removing_a_print_leaves_a_sound_program(before, after):
    clue = Clue("stray-output", places=(Site("task.py", 2), Site("task.py", 3)))
    assert fixed(before.encode(), [clue]) == after.encode()


def test_a_later_edit_is_moved_back_over_an_earlier_one():
    earlier = Edit("kind", "", "task.py", (Splice(1, 2, "XYZ"),))  # abcd -> aXYZcd

    def moved(start, end):
        edit = patches.rebased(Edit("kind", "", "task.py", (Splice(start, end, "!"),)), [earlier])
        return edit and edit.splices[0]

    assert (moved(0, 1), moved(2, 3), moved(5, 6)) == (Splice(0, 1, "!"), None, Splice(3, 4, "!"))
