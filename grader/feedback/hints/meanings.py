"""What Python means by its commonest messages. Each is a fact of the language, and no guess at a cause."""

import re

from grader.model.observation import Raised

MAX_MESSAGE = 300  # characters that are searched
FUNCTION = "'(builtin_function_or_method|function|method)' object"
MEANINGS = {
    r"IndexError: .*index out of range": (
        "With n items, the indexes go from 0 to n - 1. With no items, even `[0]` and `[-1]` fail."
    ),
    r"KeyError": "A dictionary or set raises `KeyError` when it is asked for a key that it does not hold.",
    r"UnboundLocalError": (
        "A function that assigns to a name has its own variable of that name, whatever the name means "
        "outside it. This one had not been given a value when the line read it."
    ),
    r"NameError: name ": "Nothing has that name when this line runs. Spelling and letter case count.",
    r"(Type|Attribute)Error: .*'NoneType'": (
        "A value on this line is `None`. A function gives that if it ends without `return`, "
        "and so do a list's `sort`, `reverse`, `append` and `remove`."
    ),
    rf"TypeError: {FUNCTION} is not subscriptable": "A function is called with `(...)`, not `[...]`.",
    rf"AttributeError: {FUNCTION} has no": "Without `()`, a function is only named, and not called.",
    r"TypeError: '(int|float|bool)' object is not iterable": (
        "`for`, `extend` and `+=` on a list need a collection, and not a single value. "
        "`append` adds one item to a list."
    ),
    r"TypeError: '(int|float|bool)' object is not subscriptable": "`[...]` is applied to a single value.",
    r"TypeError: '(tuple|str)' object does not support item": (
        "A tuple or a string cannot be changed. Build a new one, or use a list."
    ),
    r"TypeError: can only concatenate tuple": "`+` joins a tuple only to a tuple. One of one item is `(x,)`.",
}


def meaning(raised: Raised) -> tuple[str, ...]:
    error = f"{raised.name}: {raised.message[:MAX_MESSAGE]}"
    return tuple(sentence for pattern, sentence in MEANINGS.items() if re.match(pattern, error))[:1]
