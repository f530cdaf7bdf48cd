import dataclasses

import pytest

from grader.cli import generated_code


def define(default):
    with generated_code.keeping_generated_code(is_check=True):

        @dataclasses.dataclass(frozen=True)
        class Point:
            x: int
            y: int = default

    return Point


def test_a_record_from_kept_code_is_like_any_other(monkeypatch):
    define(1)
    monkeypatch.setattr(generated_code, "compile", None, raising=False)
    point = define(2)
    assert {point(0), point(0, 2)} == {dataclasses.replace(point(5), x=0)}
    assert repr(point(0)).endswith("Point(x=0, y=2)")
    with pytest.raises(dataclasses.FrozenInstanceError):
        point(0).x = 1
    assert "exec" not in vars(dataclasses)
