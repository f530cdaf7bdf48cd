"""Which argument of a call goes to which parameter."""

import ast
from inspect import Parameter, Signature

from grader.importing.code.known import quoted
from grader.importing.draft import Unconvertible


def arguments_of(function: ast.FunctionDef, call: ast.Call) -> dict[str, ast.expr]:
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if len(named) < len(call.keywords) or any(isinstance(each, ast.Starred) for each in call.args):
        raise Unconvertible(f"the arguments of {quoted(call)} cannot be told apart")
    try:
        bound = signature_of(function).bind(*call.args, **named)
    except TypeError as error:
        raise Unconvertible(f"{quoted(call)} is a wrong call: {error}") from None
    bound.apply_defaults()
    arguments = {}
    for name, value in bound.arguments.items():
        if isinstance(value, tuple):
            value = ast.Tuple(list(value), ast.Load())
        elif isinstance(value, dict):
            value = ast.Dict([ast.Constant(key) for key in value], list(value.values()))
        arguments[name] = value
    return arguments


def signature_of(function: ast.FunctionDef) -> Signature:
    """Its defaults are syntax trees."""
    own = function.args
    positional = [*own.posonlyargs, *own.args]
    defaults = [Parameter.empty] * (len(positional) - len(own.defaults)) + own.defaults
    parameters = [
        Parameter(each.arg, Parameter.POSITIONAL_OR_KEYWORD, default=default)
        for each, default in zip(positional, defaults, strict=True)
    ]
    if own.vararg:
        parameters.append(Parameter(own.vararg.arg, Parameter.VAR_POSITIONAL))
    for each, given in zip(own.kwonlyargs, own.kw_defaults, strict=True):
        parameters.append(Parameter(each.arg, Parameter.KEYWORD_ONLY, default=given or Parameter.empty))
    if own.kwarg:
        parameters.append(Parameter(own.kwarg.arg, Parameter.VAR_KEYWORD))
    return Signature(parameters)
