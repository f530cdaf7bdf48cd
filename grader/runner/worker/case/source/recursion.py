"""Whether a function that starts while it is already running has called itself.

It need not have. One decorator's wrapper serves many functions, a student's own `map` may be used inside
itself with another function, and one generator can be fed by another of its kind.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

OPTIMIZED, GENERATOR, COROUTINE = 0x1, 0x20, 0x280  # flags of a code object
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def is_function(code: CodeType) -> bool:
    return bool(code.co_flags & OPTIMIZED) and code.co_name not in COMPREHENSIONS


def is_generator(code: CodeType) -> bool:
    return bool(code.co_flags & (GENERATOR | COROUTINE))


def recurring_call(frame: FrameType, callers: list[FrameType]) -> int | None:
    """The place among the student's `callers` of the call that `frame` repeats, if there is one."""
    code = frame.f_code
    if not is_function(code):
        return None
    is_direct = True
    for depth in reversed(range(len(callers))):
        caller = callers[depth]
        if caller.f_code is code and _repeats(frame, callers[depth:], is_direct):
            return depth
        is_direct = is_direct and not is_function(caller.f_code)
    return None


def _repeats(frame: FrameType, cycle: list[FrameType], is_direct: bool) -> bool:
    code, earlier = frame.f_code, cycle[0]
    if is_generator(code):  # it is only resumed here, so the text must tell who made it
        return any(code.co_name in (*each.f_code.co_names, *each.f_code.co_freevars) for each in cycle)
    parameters = () if is_direct else code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    now, before = frame.f_locals, earlier.f_locals
    # A bound method or a lambda that is passed down is made anew each time, so it is known by its code.
    return all(
        now.get(name) is before.get(name) for name in code.co_freevars if callable(now.get(name))
    ) and all(
        _code(now.get(name)) is _code(before.get(name)) for name in parameters if callable(now.get(name))
    )


def _code(function: object) -> object:
    return getattr(function, "__code__", function)
