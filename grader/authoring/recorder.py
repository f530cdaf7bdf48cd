"""`grader record`: fills in a library's missing expectations from what its reference does.

Text is only ever inserted, so every comment and every byte of the author's layout stays.
"""

import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from grader.assignment.keys import ANSWER
from grader.assignment.kinds import MAX_EXPECTED, source_path
from grader.assignment.python_code import split_code
from grader.assignment.step_keys import ACTIONS, uncovered
from grader.assignment.yaml_reader import Node
from grader.assignment.yaml_writer import answer_entries, block_lines, one_line
from grader.judge.matchers import plots
from grader.judge.matchers.matcher import StepContext
from grader.judge.matchers.yields import MAX_ITEMS
from grader.model.assignment import Answer, Assignment, Case, Compare, Expectation, ExpectedError, Step
from grader.model.errors import GraderError
from grader.model.files import write_bytes
from grader.model.literal import MAX_LENGTH, Table, literal
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Raised
from grader.model.submission import Submission
from grader.model.text import Content, as_bytes, as_content, clipped
from grader.model.values import Value
from grader.pipeline.check import reference_submission
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one

_ALIAS = re.compile(r"\s*:\s*\*[\w-]+")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_MARGINS = re.compile(r"\s*")


@dataclass(frozen=True)
class Blank:
    """Code or a script with no expectation. Cases that share it through an alias give equal blanks.

    A `from` whose file does not exist is no expectation yet, and is filled in even beside other ones.
    """

    line: int
    column: int  # of its key
    end: int  # the index in the text just after its value
    flow: bool  # whether it stands between braces
    prints_into: Path | None = None  # the missing file of `prints`
    writes_into: tuple[tuple[str, Path], ...] = ()  # those of `writes`, by the name of the written file
    stated: frozenset[str] = frozenset()  # the keys that must not be added
    returns_into: Path | None = None  # the missing file of `returns`


class Address(NamedTuple):
    """Which answer of the library a blank is."""

    case_id: str
    step: int
    answer: int


def find_blanks(path: Path, text: str) -> dict[Address, Blank]:
    """The blanks of a file that the loader accepts."""
    # The compiled loader's indices do not count a byte-order mark.
    root = yaml.compose(text, yaml.BaseLoader)
    assert root is not None
    blanks = {}
    for case in _values(root)["cases"].value:
        fields = _values(case)
        for step_index, step in enumerate(fields["steps"].value):
            answers = _values(step)["any_of"].value if "any_of" in _values(step) else [step]
            for answer_index, answer in enumerate(answers):
                if blank := _blank(path, text, answer):
                    blanks[Address(fields["id"].value, step_index, answer_index)] = blank
    return blanks


def fill_blanks(text: str, expectations: Mapping[Blank, Mapping[str, Any]]) -> tuple[str, dict[Blank, int]]:
    """The new text, and the line that each blank has moved to."""
    newline = "\r\n" if "\r\n" in text else "\n"
    pieces, lines = [], {}
    copied = 0  # characters of `text`
    added = 0  # lines
    for blank in sorted(expectations, key=lambda blank: blank.end):
        position, addition = _addition(text, blank, expectations[blank])
        pieces += [text[copied:position], addition.replace("\n", newline)]
        lines[blank] = blank.line + added
        copied = position
        added += addition.count("\n")
    return "".join(pieces) + text[copied:], lines


def _addition(text: str, blank: Blank, entries: Mapping[str, Any]) -> tuple[int, str]:
    """Where in the text to insert, and what."""
    one_line_each = [f"{key}: {one_line(value)}" for key, value in entries.items()]
    if blank.flow:
        return blank.end, "".join(f", {entry}" for entry in one_line_each)
    position = _end_of(_REST_OF_LINE, text, blank.end)  # past any comment
    # A block of text would swallow a comment, or a line of spaces, that is indented under it.
    margins = text[position : _end_of(_MARGINS, text, position)].splitlines()
    crowded = any(len(margin) > blank.column for margin in margins)
    lines = one_line_each if crowded else block_lines(entries)
    margin = " " * blank.column
    return position, "".join(f"\n{margin}{line}" if line else "\n" for line in lines)


def _blank(path: Path, text: str, answer: yaml.MappingNode) -> Blank | None:
    fields = Node(path, answer, "a step").mapping()
    written = fields["writes"].mapping() if "writes" in fields and fields["writes"].is_mapping else {}
    prints_into = _missing_file(fields["prints"]) if "prints" in fields else None
    writes_into = {name: file for name, node in written.items() if (file := _missing_file(node))}
    returns_into = _missing_file(fields["returns"]) if "returns" in fields else None
    stated = fields.keys() & ANSWER.expectations
    missing = {"prints": prints_into, "writes": writes_into, "returns": returns_into}
    pending = {key for key, files in missing.items() if files}
    actions = [pair for pair in answer.value if pair[0].value in ACTIONS]
    if not pending and (stated or not actions):
        return None
    if stated - pending or not actions:  # the author has said what to expect, so only files are filled in
        stated = set(ANSWER.expectations)
    key, value = (actions or answer.value)[0]
    line, column, end = key.start_mark.line + 1, key.start_mark.column, _end_of_value(text, key, value)
    flow = bool(answer.flow_style)
    return Blank(
        line, column, end, flow, prints_into, tuple(writes_into.items()), frozenset(stated), returns_into
    )


def _missing_file(node: Node) -> Path | None:
    source = node.mapping().get("from") if node.is_mapping else None
    return source_path(source) if source and not source_path(source).exists() else None


def _end_of_value(text: str, key: yaml.Node, value: yaml.Node) -> int:
    if (
        isinstance(value, yaml.SequenceNode)
        and not value.flow_style
        and not _ALIAS.match(text, key.end_mark.index)
    ):
        value = value.value[-1]  # a block list ends only where the next key starts
    # The marks of an alias are those of its anchor, and those of a block take in the blank lines after it.
    alias = _ALIAS.match(text, key.end_mark.index)
    end = alias.end() if alias else value.end_mark.index
    while text[end - 1].isspace():
        end -= 1
    return int(end)


def _values(mapping: yaml.Node) -> dict[str, yaml.MappingNode]:
    return {key.value: value for key, value in mapping.value}


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


SURE_DIGITS = 12  # of a float; the order of the operations decides the few after these
_DECIMAL = re.compile(r"(?<![\d.])(\d+\.\d+)(?:e[-+]\d+)?")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}>")
_SURROGATE = re.compile("[\ud800-\udfff]")
_END_PLAINLY = "End the step with something plain, such as str(...) or list(...), or write `shows`."


class Unrecordable(Exception):
    """This outcome must not become an expectation. The message says why."""


def expected_answer(step: Step, old: Answer, outcome: Outcome, reference: Submission) -> Answer:
    """`old` is the answer as it stands in the library."""
    if old.exits == "asking" or outcome.left_waiting:
        outcome = outcome.until_it_asked()
    if _ADDRESS.search(outcome.printed):
        raise Unrecordable("it prints an object's address in memory, which no other program can repeat.")
    if old.script is None:
        answer = _of_code(step, old.run, outcome, reference)
    else:
        answer = _of_script(step, old, outcome)
    return replace(answer, writes=tuple((name, _written(name, outcome)) for name, _ in old.writes))


def _of_script(step: Step, old: Answer, outcome: Outcome) -> Answer:
    if outcome.crashed and not old.raises:
        raise Unrecordable(
            f"the reference raises {outcome.raised}. If that is meant, write `raises` yourself."
        )
    answer = Answer(old.run, _lines(step, outcome) if step.by_line else outcome.printed, script=old.script)
    if outcome.asking:
        return replace(answer, exits="asking")
    goes_without_saying = outcome.exit_status == 0 and (outcome.printed or old.writes)
    return answer if goes_without_saying else replace(answer, exits=outcome.exit_status)


def _written(name: str, outcome: Outcome) -> Content:
    files = dict(outcome.files)
    if name not in files:
        raise Unrecordable(f"the reference does not write {name}.")
    content = files[name]
    if content is None or len(content) > MAX_EXPECTED:
        raise Unrecordable(f"{name} is larger than {MAX_EXPECTED // 10**6} MB.")
    return as_content(content)


def _of_code(step: Step, run: str, outcome: Outcome, reference: Submission) -> Answer:
    if step.by_line:
        if outcome.returned is None:
            stops = "asks again" if outcome.asking else "exits"
            ending = f"raises {outcome.raised}" if outcome.crashed else stops
            raise Unrecordable(f"it {ending}, but a list of marks scores printed lines.")
        return Answer(run, _lines(step, outcome))
    if outcome.asking:
        return Answer(run, outcome.printed, exits="asking")
    if outcome.raised and not outcome.raised.frames:
        # Most likely a typing error, which every submission would then reproduce for a mark.
        raise Unrecordable(
            f"the step itself raises {outcome.raised}. If that is meant, write `raises` yourself."
        )
    if outcome.exit_status is not None:
        return Answer(run, outcome.printed, exits=outcome.exit_status)
    if outcome.raised:
        return Answer(run, outcome.printed, raises=_error(outcome.raised, reference))
    if outcome.yielded:
        return Answer(run, outcome.printed, others=(_items(Value(outcome.yielded)),))
    if plot := _plot(outcome):
        return Answer(run, outcome.printed, others=(Expectation("plots", literal(plot, sort=False)),))
    value = _value(step, run, outcome)
    return Answer(run, outcome.printed, value, returns_in_order=value and outcome.returned_in_order)


def _plot(outcome: Outcome) -> dict[str, Any] | None:
    """The latest, if the step gives nothing else to check."""
    has_a_value = outcome.value and outcome.value.is_plain and not outcome.value.is_none
    if has_a_value or not (drawn := plots.drawn(outcome)):
        return None
    return {name: part for name, part in drawn[-1].items() if part}


def _items(items: Value) -> Expectation:
    if not items.is_plain or len(items.data) > MAX_ITEMS:
        raise Unrecordable(
            "its iterator gives too many items, or some that no literal can equal. "
            "For one that has no end, write `yields` and `take` yourself."
        )
    return Expectation("yields", items.text)


def doubts(step: Step, answer: Answer, outcome: Outcome, compare: Compare) -> Iterator[str]:
    """What an author should know of an answer that was recorded."""
    message = answer.raises.message if answer.raises else None
    texts = [content for _, content in answer.writes if isinstance(content, str)]
    number = _long_float(
        " ".join(
            map(str, (answer.prints, answer.returns, message, *(each.text for each in answer.others), *texts))
        )
    )
    if number and compare.tolerance is None:
        yield (
            f"{number} is compared to its last digit, where right solutions can differ. "
            "Add `compare: {tolerance: 1e-9}` to the step, the case or the assignment."
        )
    if step.marks and outcome.value and not answer.others and not outcome.value.is_plain:
        yield f"its value, {clipped(outcome.value.text, 60)}, is not checked. {_END_PLAINLY}"


def _value(step: Step, run: str, outcome: Outcome) -> str | None:
    """The value to expect, or None to accept any."""
    if not split_code(run)[1]:
        return None  # statements, such as an assert, only have to run without an exception
    value = outcome.value or Value("")
    only_result = bool(step.marks) and not outcome.printed  # so any answer would earn the mark without it
    if value.is_plain:
        if _ADDRESS.search(value.text):
            raise Unrecordable("its value holds an address in memory, which no other program can repeat.")
        return value.text if only_result or not value.is_none else None
    if value.is_oversized_table:
        raise Unrecordable(f"its table has over {MAX_LENGTH:,} characters. Check a part of it, or a summary.")
    if only_result:
        raise Unrecordable(f"it gives {clipped(value.text, 60)}, which no literal can equal. {_END_PLAINLY}")
    return None


def _lines(step: Step, outcome: Outcome) -> str:
    if fault := uncovered(step, len(split_lines(outcome.printed))):
        raise Unrecordable(fault)
    return outcome.printed


def _error(raised: Raised, reference: Submission) -> ExpectedError:
    frame = raised.frames[-1]
    source = b"".join(reference.files[frame.file].splitlines()[frame.line - 1 : frame.line])
    if not re.search(rb"\braise\b", source):
        # Python's own messages change between versions, and between equally good solutions.
        return ExpectedError(raised.name)
    if raised.message.endswith("\n") or _SURROGATE.search(raised.message):
        raise Unrecordable(
            f"`raises` cannot hold the message {clipped(ascii(raised.message), 60)}. "
            f"Change it, or write `raises: {raised.name}` yourself."
        )
    return ExpectedError(raised.name, raised.message or None)


def _long_float(text: str) -> str | None:
    for match in _DECIMAL.finditer(text):
        digits = match[1].replace(".", "").strip("0")
        if len(digits) > SURE_DIGITS and not match[1].endswith(".0"):
            return clipped(match[0], 30)
    return None


MAX_INLINE_TABLE = 1500  # characters
RUNS = 2  # more than one, to notice an answer that depends on chance or on the time


@dataclass(frozen=True)
class Recording:
    """What became of one blank: its answer, or else the reason why it stays blank."""

    path: Path
    blank: Blank
    answer: Answer | None = None
    problem: str = ""
    doubts: tuple[str, ...] = ()  # about the answer
    line: int = 0  # of its `run`, in the file as it has been left

    @property
    def additions(self) -> dict[str, Any]:
        """The keys to write beside the blank."""
        entries = answer_entries(self.answer) if self.answer else {}
        if self._returns_into:
            entries["returns"] = {
                "from": self._returns_into.relative_to(self.path.parent.resolve()).as_posix()
            }
        return {key: value for key, value in entries.items() if key not in self.blank.stated}

    @property
    def _returns_into(self) -> Path | None:
        """A large table gets a file of its own, named for what it holds so that it replaces none."""
        answer = self.answer
        if self.blank.returns_into or "returns" in self.blank.stated or not (answer and answer.value):
            return self.blank.returns_into
        if len(answer.value.text) <= MAX_INLINE_TABLE or not isinstance(answer.value.data, Table):
            return None
        return (
            self.path.parent.resolve() / f"expected/{sha256(answer.value.text.encode()).hexdigest()[:10]}.txt"
        )

    @property
    def files(self) -> dict[Path, bytes]:
        """The missing files to create."""
        if self.answer is None:
            return {}
        written = dict(self.answer.writes)
        files = {path: as_bytes(written[name] or "") for name, path in self.blank.writes_into}
        if self.blank.prints_into:
            files[self.blank.prints_into] = self.answer.prints.encode()
        if self._returns_into:
            files[self._returns_into] = f"{answer_entries(self.answer).get('returns')}\n".encode()
        return files


def record(assignment: Assignment, runner: Runner) -> list[Recording]:
    """Write down what the reference does wherever the assignment's own files expect nothing yet."""
    reference = reference_submission(assignment)
    # A translation borrows files that are not its own to change.
    paths = {case.path for case in assignment.cases if case.path and case.path.parent == assignment.folder}
    texts = {path: _read(path) for path in sorted(paths)}
    blanks = {path: find_blanks(path, text) for path, text in texts.items()}
    unfinished = {place.case_id for found in blanks.values() for place in found}
    if not unfinished:
        return []

    chosen = assignment.with_cases(case for case in assignment.cases if case.id in unfinished)
    found: dict[Path, list[Recording]] = {path: [] for path in texts}
    for _ in range(RUNS):
        for case, observation in _observe(chosen, reference, runner):
            assert case.path is not None
            found[case.path] += _entries(assignment, blanks[case.path], case, observation, reference)

    agreed = _one_content_each([entry for path in texts for entry in _agreed(found[path])])
    entries = []
    for path, text in texts.items():
        entries += _write(path, text, [entry for entry in agreed if entry.path == path])
    return entries


def _observe(assignment: Assignment, reference: Submission, runner: Runner) -> list[tuple[Case, Observation]]:
    # Marks cannot be counted while their lines are missing.
    result = grade_one(assignment.with_cases(map(_unscored, assignment.cases)), reference, runner)
    pairs = zip(assignment.cases, result.cases, strict=True)
    observed = [(case, each.observation) for case, each in pairs if each.observation]
    if result.score is None or not result.started or len(observed) < len(result.cases):
        causes = " ".join(note.text for note in result.notes)
        raise GraderError(f"Nothing was recorded, since {assignment.reference} did not run. {causes}")
    if assignment.silent_import and result.setup.printed:
        raise GraderError(f"Nothing was recorded, since {assignment.reference} prints when it is imported.")
    return observed


def _unscored(case: Case) -> Case:
    return replace(case, steps=tuple(replace(_probing(step), marks=(), by_line=False) for step in case.steps))


_PROBES = (Expectation("yields", "[]"), Expectation("plots", "{'title': ''}"))


def _probing(step: Step) -> Step:
    """A scored step that expects nothing yet takes the items of any iterator, and what has been plotted."""
    if not step.marks or step.by_line or step.answers != (Answer(step.run),):
        return step
    return replace(step, answers=(Answer(step.run, others=_PROBES),))


def _entries(
    assignment: Assignment,
    blanks: Mapping[Address, Blank],
    case: Case,
    observation: Observation,
    reference: Submission,
) -> Iterator[Recording]:
    assert case.path is not None
    path, outcomes = case.path, iter(observation.outcomes)
    stopped = ""  # why nothing from here on can be recorded
    for step_index, step in enumerate(case.steps):
        by_run = {run: next(outcomes, Outcome()) for run in step.runs}
        if not stopped and any(each.interrupted and each.exit_status is None for each in by_run.values()):
            stopped = f"the reference did not finish step {step_index + 1}. {observation.detail}".strip()
        answers, compare = list(step.answers), StepContext(assignment, case, step).compare
        for index, old in enumerate(step.answers):
            blank = blanks.get(Address(case.id, step_index, index))
            if blank is None:
                continue
            if stopped:
                yield Recording(path, blank, problem=stopped)
                continue
            outcome = by_run[old.run]
            try:
                answers[index] = expected_answer(step, old, outcome, reference)
            except Unrecordable as problem:
                yield Recording(path, blank, problem=str(problem))
            else:
                yield Recording(
                    path, blank, answers[index], doubts=tuple(doubts(step, answers[index], outcome, compare))
                )
        if not stopped and _crashed(answers, by_run.values()):
            stopped = f"step {step_index + 1} raises an exception that it does not expect."


def _crashed(answers: list[Answer], outcomes: Iterable[Outcome]) -> bool:
    if any(answer.raises or answer.exits is not None for answer in answers):
        return False
    may_exit = any(answer.script is not None for answer in answers)
    return all(outcome.crashed if may_exit else outcome.raised for outcome in outcomes)


def _agreed(entries: Iterable[Recording]) -> list[Recording]:
    """One entry for each blank that has something to tell, however often it ran."""
    agreed: dict[Blank, Recording] = {}
    for entry in entries:
        first = agreed.setdefault(entry.blank, entry)
        if first.answer and first.answer != entry.answer:
            differs = "it gives different results in different runs, or in cases that share it."
            agreed[entry.blank] = Recording(entry.path, entry.blank, problem=entry.problem or differs)
    return [entry for entry in agreed.values() if not entry.answer or entry.additions or entry.files]


def _one_content_each(entries: list[Recording]) -> list[Recording]:
    """Steps may share a `from`, but only if the reference gives them all the same."""
    contents: dict[Path, set[bytes]] = defaultdict(set)
    for entry in entries:
        for path, content in entry.files.items():
            contents[path].add(content)
    checked = []
    for entry in entries:
        if disputed := [path for path in entry.files if len(contents[path]) > 1]:
            problem = f"another step needs something else in {disputed[0].name}. Give each a file of its own."
            entry = Recording(entry.path, entry.blank, problem=problem)
        checked.append(entry)
    return checked


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise GraderError(f"{path}: save the file as UTF-8, so that it can be added to.") from None


def _write(path: Path, text: str, entries: list[Recording]) -> list[Recording]:
    """Add the answers to the file, and give the entries with their new lines."""
    filled, lines = fill_blanks(text, {entry.blank: entry.additions for entry in entries})
    files = {file: content for entry in entries for file, content in entry.files.items() if not file.exists()}
    if filled != text:
        files[path.resolve()] = filled.encode()
    if files and _read(path) != text:
        raise GraderError(f"{path} changed while the reference ran, so it was left alone. Record again.")
    for file, content in files.items():
        try:
            mode = stat.S_IMODE(path.stat().st_mode)  # hidden cases may well be private
            write_bytes(file, content)
            file.chmod(mode)
        except OSError as error:
            raise GraderError(f"Cannot write {file}: {error.strerror}.") from None
    return [replace(entry, line=lines[entry.blank]) for entry in entries]
