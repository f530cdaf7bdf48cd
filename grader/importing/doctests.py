"""Doctests, in a module or a text file -> a draft. A docstring is a case, and an example is a step."""

import ast
import builtins
import doctest
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.importing import source
from grader.importing.code import trees
from grader.importing.code.scope import Scope, Surroundings
from grader.importing.code.script import Script
from grader.importing.code.walker import Walker
from grader.importing.draft import Draft, Entries, Remark, Unconvertible, slug
from grader.model.literals import value_of


@dataclass(frozen=True)
class _Text:
    path: Path
    line: int
    name: str  # such as `Stack.push`
    examples: list[doctest.Example]


def from_doctests(paths: Sequence[Path], module: str | None) -> Draft:
    texts = [text for path in paths for text in _texts(path) if text.examples]
    if not texts:
        raise GraderError(f"{paths[0]} holds no tests: no doctest, no test function and no assert.")
    draft = Draft(module or _students_module(texts))
    places = [*(path for path in paths if path.suffix == ".py"), paths[0].with_name(f"{draft.module}.py")]
    draft.solution = next(filter(Path.is_file, places), None)
    body = source.parse(draft.solution).body if draft.solution else []
    own = [each.name for each in body if isinstance(each, trees.Definition)]
    used: Counter[str] = Counter()
    for text in texts:
        top = source.TopLevel(draft.module, students=set(own))
        top.read((each for each in body if isinstance(each, trees.Import)), text.path.parent)
        for name in trees.stored_names(body):
            if name.startswith("_"):  # which steps do not start with
                top.definitions[name] = [ast.ImportFrom(draft.module, [ast.alias(name)], 0)]
        _convert(draft, text, top)
        called = (name for example in text.examples for name in re.findall(r"(\w+)\(", example.source))
        used.update(name for name in called if name in top.students or not (own or hasattr(builtins, name)))
    draft.defines = used.most_common(1)[0][0] if used else next(iter(own), "")
    return draft


def _texts(path: Path) -> Iterator[_Text]:
    if path.suffix == ".py":
        found = list(_docstrings(source.parse(path), ""))
    else:  # a fence ends an example, as a blank line does
        found = [
            (
                1,
                "",
                re.sub(r"(?m)^\s*?(```|~~~).*$", lambda it: "\n" * it[0].count("\n"), source.read_text(path)),
            )
        ]
    # As in `testmod(optionflags=doctest.ELLIPSIS)`.
    named = re.findall(r"\bdoctest\.([A-Z_]+)", source.read_text(path))
    flags = {flag: True for name, flag in doctest.OPTIONFLAGS_BY_NAME.items() if name in named}
    for line, name, text in found:
        try:
            examples = doctest.DocTestParser().get_examples(text, name or path.name)
        except ValueError as error:
            raise GraderError(f"{path}:{line}: doctest cannot read this: {error}") from None
        for example in examples:
            example.options = flags | example.options
        yield _Text(path, line, name or path.stem, examples)


def _docstrings(node: ast.Module | trees.Definition, name: str) -> Iterator[tuple[int, str, str]]:
    if text := ast.get_docstring(node, clean=False):
        yield node.body[0].lineno, name, text
    for child in node.body:
        if isinstance(child, trees.Definition) and isinstance(node, ast.Module | ast.ClassDef):
            yield from _docstrings(child, f"{name}.{child.name}".lstrip("."))
        elif isinstance(child, ast.Assign) and trees.stored_names([child]) == {"__test__"}:
            for value in getattr(child.value, "values", ()):
                if isinstance(value, ast.Constant) and isinstance(value.value, str):
                    yield value.lineno, "", value.value


def _students_module(texts: Sequence[_Text]) -> str:
    found: dict[str, None] = {}
    for text in texts:
        if text.path.suffix == ".py":
            found[text.path.stem] = None
            continue
        imports = (
            each.source for each in text.examples if re.fullmatch(r"(from|import) [\w .,*]+\n", each.source)
        )
        found |= dict.fromkeys(source.imported_modules(ast.parse("".join(imports)), text.path.parent))
    names = list(found) or [source.subject_of(texts[0].path)]
    if len(names) > 1 or not names[0].isidentifier():
        raise GraderError(
            f"Say which module students hand in, with --module. The doctests name {' and '.join(names)}."
        )
    return names[0]


def _convert(draft: Draft, text: _Text, top: source.TopLevel) -> None:
    classes = source.class_names(draft.solution)
    script = Script(Scope(Surroundings(top.definitions, frozenset(top.students), True, classes), text.name))
    walker = Walker(script)
    for example, following in zip(text.examples, [*text.examples[1:], None], strict=True):
        script.line = text.line + example.lineno
        before = sum(step["marks"] for step in script.steps)
        try:
            _example(walker, top, text.path, example, following)
        except Unconvertible as error:
            draft.left_out.append(Remark(text.path, script.line, text.name, str(error)))
        draft.converted += sum(step["marks"] for step in script.steps) > before
    if checks := sum(step["marks"] for step in script.steps):
        draft.add(text.name, {"steps": script.steps}, slug(text.name.partition(".")[0]), checks)
    draft.weaker += [Remark(text.path, line, text.name, code) for line, code in script.weaker]


def _example(
    walker: Walker,
    top: source.TopLevel,
    path: Path,
    example: doctest.Example,
    following: doctest.Example | None,
) -> None:
    if example.options.get(doctest.SKIP):
        raise Unconvertible("it is marked SKIP")
    try:
        statements = ast.parse(example.source).body
    except SyntaxError as error:
        raise Unconvertible(f"it is not valid Python: {error.msg}") from None
    script, want = walker.script, re.sub(r"(?m)^<BLANKLINE>\s*?$", "", example.want)
    if statements and all(isinstance(each, trees.Import) for each in statements):
        top.read(statements, path.parent)
        script.scope.definitions |= top.definitions
        return
    if not want:
        walker.block([_on_no_line(each) for each in statements])
        return
    *first, last = statements
    walker.block([_on_no_line(each) for each in first])
    if isinstance(last, ast.Expr) and want in ("True\n", "False\n") and _compares(script, last.value):
        walker.check(last.value if want == "True\n" else ast.UnaryOp(ast.Not(), last.value))
        return
    if example.exc_msg or not isinstance(last, ast.Expr):
        script.flush()
    answer = _raises(example) if example.exc_msg else _gives(last, want, example)
    if not isinstance(last, ast.Expr):
        script.scope.send(last)
        script.add(None, **answer)
    elif following and re.search(r"(?<![\w.])_(?!\w)", following.source) and not example.exc_msg:
        script.scope.send(trees.assignment("_", last.value))
        script.add(trees.expression("_"), **answer)
    else:
        script.add(last.value, **answer)


def _on_no_line(statement: ast.stmt) -> ast.stmt:
    """An example counts its lines from its own start."""
    for node in ast.walk(statement):
        if isinstance(node, ast.stmt):
            node.lineno = 0
    return statement


def _compares(script: Script, node: ast.expr) -> bool:
    return not script.scope.knows(node) and any(isinstance(each, ast.Compare) for each in ast.walk(node))


def _raises(example: doctest.Example) -> Entries:
    name, _, message = str(example.exc_msg).strip().partition(":")
    name, message = name.rpartition(".")[2], message.strip()
    if not name.isidentifier():
        raise Unconvertible("its traceback names no exception")
    if not message or example.options.get(doctest.IGNORE_EXCEPTION_DETAIL):
        return {"raises": name}
    if "..." in message:
        return {"raises": {"name": name, "matches": _pattern(message)}}
    return {"raises": f"{name}: {message}"}


def _gives(statement: ast.stmt, want: str, example: doctest.Example) -> Entries:
    """A doctest does not say whether its text is printed or is the value. The reference may settle that."""
    loose = {"compare": {"spaces": "any"}} if example.options.get(doctest.NORMALIZE_WHITESPACE) else {}
    shown = want.removesuffix("\n")
    only_prints = not isinstance(statement, ast.Expr) or ast.unparse(statement).startswith("print(")
    if "..." in want and example.options.get(doctest.ELLIPSIS):
        if isinstance(statement, ast.Expr) and not only_prints:
            statement.value = trees.expression("__import__('sys').displayhook(it)", it=statement.value)
        return {"prints": {"matches": _pattern(shown), "shown": shown}} | loose
    if only_prints:
        return {"prints": want} | loose
    answers = [_value(shown), {"prints": want}]
    printed, _, last = shown.rpartition("\n")
    if printed and "returns" not in answers[0]:
        answers = [answers[1], {"prints": f"{printed}\n"} | _value(last), answers[0]]
    elif "returns" not in answers[0] and not re.fullmatch(r"[\w.]+\(.*\)|<.*>|\[.*\]", shown):
        answers.reverse()
    return {"any_of": answers} | loose


def _value(shown: str) -> Entries:
    try:
        value = value_of(shown)
    except ValueError:
        return {"shows": shown}
    is_its_repr = "".join(repr(value).split()) == "".join(shown.split()) or isinstance(value, set | dict)
    return {"returns": shown} if is_its_repr and value is not None else {"shows": shown}


def _pattern(text: str) -> str:
    parts = (re.escape(part).replace("\\ ", " ").replace("\\\n", r"\n") for part in text.split("..."))
    return rf"(?s)\A{'.*'.join(parts)}\n?\Z"
