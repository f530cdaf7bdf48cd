"""The checker for assertions other than equality. A step's `with` is a condition on its `value`."""

import math
from types import SimpleNamespace


def check(attempt):
    # The grader's own search, which no answer can keep busy.
    re = SimpleNamespace(
        search=attempt.search,
        match=lambda pattern, text: attempt.search(rf"\A(?:{pattern})", text),
        fullmatch=lambda pattern, text: attempt.search(rf"\A(?:{pattern})\Z", text),
    )
    names = {"value": attempt.value, "math": math, "re": re}
    try:
        holds = bool(eval(attempt.data, names))
    except Exception:
        holds = False  # such as a string where a number was meant
    return holds, f"The value should be one for which {attempt.data}."
