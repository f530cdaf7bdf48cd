"""A file with feedback as comments is the same program, whatever it and the feedback hold."""

import ast
import codecs

import pytest

from grader.course.export.feedback_text import commented

PROGRAM = """\
name = 'caf\xe9'
text = '''one
two'''
total = 1 + \\
    2
pair = (f'''{total
}''',  # a comment
        name)

def solve():
    "A docstring."
    return total"""
FEEDBACK = [
    "coding: utf-7",
    "a\nraise SystemExit\rraise SystemExit\x0c\x00\x1a\x85\u2028",
    "\"\"\" ''' ends in \\",
    "\\u000araise SystemExit \\n1/0 +AAo-1/0 \\x \\u12",
    "名前 ✓ \U0001f600 \udc80",
]


def declared(encoding, program=PROGRAM):
    return f"# coding: {encoding}\n".encode() + program.encode(encoding)


SOURCES = {
    "utf-8": PROGRAM.encode(),
    "bom": codecs.BOM_UTF8 + PROGRAM.encode(),
    "crlf": PROGRAM.replace("\n", "\r\n").encode() + b"\r\n",
    "cr": PROGRAM.replace("\n", "\r").encode(),
    "mixed": PROGRAM.replace("\n", "\r\n", 3).encode(),
    "shebang": b"#!/usr/bin/env python3\n" + declared("latin-1"),
    "blank-start": b"\n# a note\n" + PROGRAM.encode(),
    "empty": b"",
    "only-a-comment": b"# nothing yet",
    "shift-jis": declared("shift_jis", PROGRAM.replace("\xe9", "表")),
    **{name: declared(name) for name in ("cp1252", "gbk", "utf-7", "raw_unicode_escape")},
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize("text", FEEDBACK, ids=range(len(FEEDBACK)))
def test_the_program_and_its_line_numbers_stay(source, text):
    result = commented(source, dict.fromkeys(range(1, 20), text), [text, "the last word"])
    before, after = (ast.dump(ast.parse(each), include_attributes=True) for each in (source, result))
    assert after == before
    assert result.rstrip().endswith(b"# the last word")
    assert result.startswith(codecs.BOM_UTF8) == source.startswith(codecs.BOM_UTF8)
    if source.startswith(b"#!"):
        assert result.splitlines()[0] == source.splitlines()[0]


def test_remarks_follow_their_lines_and_the_line_ends_stay():
    lines = commented(b"a = 1\r\nb = 2\r\n", {2: "Why 2?"}, ["Mark: 1"]).split(b"\r\n")
    assert lines[0] == b"a = 1  # FEEDBACK: There is more at the end of this file."
    assert lines[1] == b"b = 2  # FEEDBACK: Why 2?"
    assert lines[-2:] == [b"# Mark: 1", b""]


@pytest.mark.parametrize(
    "source", [b"x = 'caf\xe9", b"# coding: nonsense\n(", b"\0\xff", b"if 1:\n    a\n  \xff"]
)
def test_a_file_that_python_cannot_read_keeps_its_bytes(source):
    result = commented(source, {}, ["✓"])
    assert all(line in result for line in source.splitlines())
    assert result.endswith(b"# \\u2713\n")


def test_a_file_in_utf_16_stays_readable():
    assert commented("x = 1\n".encode("utf-16"), {}, ["✓"]).decode("utf-16").endswith("# ✓\n")
