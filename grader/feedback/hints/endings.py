"""A program that did not load, was stopped, or ended at the wrong time or with the wrong status."""

import re
from dataclasses import replace

from grader.feedback.hints.exceptions import unexpected
from grader.feedback.hints.survey import Survey
from grader.feedback.symptoms import Pointer, Symptom, code, printers, raisers, spelt
from grader.model.assignment import Case
from grader.model.mismatch import Mismatch
from grader.model.observation import EndlessLoop, Observation, Outcome, Raised
from grader.model.results import StepResult, Verdict
from grader.model.submission import Submission
from grader.model.trace import Frame, Stack

GUARD = "under `if __name__ == '__main__':`"
KEEPS_READING = 10  # reads past the end of the input; a loop that ends properly makes one
UNDECODABLE = re.compile(
    r"(\(unicode error\) )?'(?!unicodeescape)[\w-]+' codec can't decode|Non-UTF-8 code|unknown encoding"
    r"|encoding problem|source code (string )?cannot contain null bytes"
)


def stopped(survey: Survey, observation: Observation, outcome: Outcome, case: Case | None = None) -> Symptom:
    """`outcome` is that of the code which was running."""
    if observation.end == "grader-error":
        return never_ran(survey, "grader-error", observation.detail)
    reads = outcome.reads_past_end
    if reads and reads.count >= KEEPS_READING and observation.end in ("timeout", "output-limit"):
        hint = "There was no input left, but your code went on asking for more until it was stopped."
        symptom = Symptom("keeps-reading", "Your code keeps calling input()", (hint,))
        return symptom.pointing([Pointer(reads.stack, "This asked for input again and again.")])
    if observation.end == "timeout" and outcome.endless:
        return _endless(survey, outcome.endless)
    if observation.end == "timeout":
        own = case and case.seconds
        title = f"No answer within {own or survey.limits.seconds:g} s"
        hint = "Your code was still running when its time was up. It either never ends, or is too slow."
        symptom = Symptom(
            "timeout", title, (hint,), f"{own:g}" if own else "", contrast="does not finish in time"
        )
        return symptom.pointing(_where_time_ran_out(survey, outcome.stopped_at))
    if observation.end == "memory-limit":
        return out_of_memory(survey)
    details = tuple(filter(None, [observation.detail]))
    if observation.end == "output-limit":
        last_line = outcome.printed.rstrip("\n").count("\n")
        return Symptom("output-limit", "Too much output", details).pointing(printers(outcome, [last_line]))
    ended = Pointer(outcome.stopped_at, "This ended the program.")
    return Symptom("died", "Python itself stopped", details).pointing([*raisers(outcome), ended])


def _endless(survey: Survey, loop: EndlessLoop) -> Symptom:
    symptom = Symptom("timeout", "A loop never ends", which="endless", contrast="never finishes")
    if not loop.is_own:
        hint = "A loop in the course's code never ends, with what your code gave it."
        return symptom._replace(hints=(hint,)).pointing([Pointer(loop.stack, "This never returns.")])
    if loop.passes > 1:
        proof = f"after every {loop.passes} passes, all that it uses is as it was"
    elif loop.variables:
        *others, last = (f"{code(name)} at {spelt(value)}" for name, value in loop.variables)
        proof = f"each pass leaves {', '.join(others)} and {last}" if others else f"each pass leaves {last}"
    else:
        proof = "a pass changes nothing that it uses"
    frame = loop.stack[-1]
    symptom = symptom._replace(
        hints=(f"The `while` on {survey.source.line_name(frame)} never ends: {proof}.",),
        place=f" at {survey.source.place(frame)}",
        instance=f"{frame.file}:{frame.line}",
    )
    return symptom.pointing([Pointer(loop.stack, "This loop never ends.")])


def _where_time_ran_out(survey: Survey, stack: Stack) -> list[Pointer]:
    """At the nearest `while` loops, since the statement that happened to be running says little."""
    for depth in reversed(range(len(stack))):
        frame = stack[depth]
        if lines := survey.source.whiles_around(frame.file, frame.line):
            outer, *inner = (replace(frame, line=line, repeats=1) for line in lines)
            return [
                Pointer((*stack[:depth], outer), "Your code was inside this loop when its time ran out."),
                *(Pointer((each,), "It was inside this one too.") for each in inner),
            ]
    return [Pointer(stack, "Your code was here when its time ran out.")]


def out_of_memory(survey: Survey) -> Symptom:
    return Symptom("memory-limit", f"More than {survey.limits.memory_mb} MB of memory is needed")


def never_ran(survey: Survey, verdict: Verdict, detail: str = "") -> Symptom:
    if verdict == "missing":
        defining = f" that defines {code(survey.defines[0])}" if survey.defines else ""
        hint = f"What is handed in must hold exactly one readable program{defining}."
        return Symptom("missing", "There is nothing to grade", (hint,))
    if verdict == "grader-error":
        hints = (*filter(None, [detail]), "This is not your fault, and says nothing about your code.")
        return Symptom("grader-error", "The grader failed", hints)
    return Symptom("not-run", "Some cases were not run", ("They earn nothing.",))


def did_not_load(survey: Survey, observation: Observation) -> Symptom:
    setup = observation.setup
    raised = setup.raised
    runs_on_import: tuple[str, ...] = ()
    if raised is None or observation.end != "finished":
        symptom = stopped(survey, observation, setup)
        if symptom.kind == "grader-error":
            return symptom
        advice = runs_on_import = _runs_on_import(survey, setup.stopped_at or _last_stack(symptom))
    elif undecodable := _undecodable(survey, raised):
        symptom, advice = undecodable, ()
    else:
        symptom = unexpected(survey, raised, None).pointing(raisers(setup))
        if "SyntaxError" not in raised.names and symptom.kind not in ("hidden-name", "missing-package"):
            runs_on_import = _runs_on_import(survey, raised.frames)
        advice = _syntax(raised) if "SyntaxError" in raised.names else runs_on_import
        if not raised.frames:
            advice = (f"Python says {code(str(raised))}", *advice)
    title = f"Your file cannot be {'imported' if survey.defines else 'run'}: {_mid_sentence(symptom)}"
    hints = (*symptom.hints, *advice)
    symptom = symptom._replace(
        kind="did-not-load", title=title, hints=hints, which=f"{symptom.kind}:{symptom.which}"
    )
    if survey.defines and runs_on_import:  # however each student's own demo happens to fail
        return symptom._replace(
            which="runs-on-import", family="Code that runs on import keeps the file from loading"
        )
    return symptom


def prints_on_import(setup: Outcome) -> Symptom:
    hint = f"Put code that tries out your work {GUARD}"
    symptom = Symptom("import-prints", "Your file prints while it is imported", (hint,))
    contrast = f"comes after {code(setup.printed.strip())}, which the import printed"
    return symptom._replace(contrast=contrast).pointing(printers(setup, range(setup.printed.count("\n") + 1)))


def _last_stack(symptom: Symptom) -> Stack:
    return symptom.pointers[-1].stack if symptom.pointers else ()


def _mid_sentence(symptom: Symptom) -> str:
    title = symptom.title
    return title if symptom.kind in ("crash", "died", "undecodable") else title[0].lower() + title[1:]


def _syntax(raised: Raised) -> tuple[str, ...]:
    if "IndentationError" in raised.names:
        return ("Line up the statements of each block, and indent with spaces alone.",)
    return ("Python cannot read the file, so none of it runs.",)


def _undecodable(survey: Survey, raised: Raised) -> Symptom | None:
    """Python names no line for some of these, so the first byte that it cannot take is looked up."""
    if not {"SyntaxError", "ValueError"} & set(raised.names) or not UNDECODABLE.match(raised.message):
        return None
    if "UnicodeDecodeError" in raised.names:
        return None  # the program was reading a file of its own
    hints = (f"Python says {code(raised.message)}", "Save the file again, with the encoding UTF-8.")
    symptom = Symptom("undecodable", "Python cannot decode the text", hints)
    place = _first_odd_line(survey.submission, raised)
    if place is None:
        return symptom.pointing([Pointer(raised.frames, "Python stopped reading here.")])
    pointer = Pointer((place,), "This is the first line that is not UTF-8 text.")
    return symptom._replace(place=f" at line {place.line} of {place.file}").pointing([pointer])


def _first_odd_line(submission: Submission, raised: Raised) -> Frame | None:
    """Python does not say which file has null bytes, as one in UTF-16 does."""
    file = raised.frames[-1].file if raised.frames else submission.entry or ""
    if "null bytes" in raised.message:
        sources = (file, *(name for name in submission.files if name.endswith(".py")))
        file = next((name for name in sources if b"\0" in submission.files.get(name, b"")), file)
    for number, line in enumerate(submission.files.get(file, b"").splitlines(), 1):
        if b"\0" in line or line.decode(errors="ignore").encode() != line:
            return Frame(file, number, "")
    return None


def _runs_on_import(survey: Survey, stack: Stack) -> tuple[str, ...]:
    """The statement that started it all is the last one at the top of a file."""
    frame = next((each for each in reversed(stack) if each.function == "<module>"), None)
    line = survey.source.code(frame.file, frame.line) if frame else None
    if (
        survey.submission.notebook
        or frame is None
        or line is None
        or line.startswith(("import ", "from ", "class ", "def ", "@"))
    ):
        return ()
    return (
        f"Line {frame.line} of {frame.file} runs as soon as your file is imported. "
        f"If it starts your program or tries out your work, keep it, but put it {GUARD}, "
        "where it runs only when you run the file yourself.",
    )


def wrong_exit(step: StepResult, mismatch: Mismatch) -> Symptom | None:
    """None if an exception is what went wrong, or what was expected."""
    answer, outcome = step.answer, step.outcome
    is_script = answer.script is not None
    if outcome.asking or (outcome.left_waiting and is_script):
        hint = "All of this case's input has been typed, and your program still asks for more."
        if not outcome.asking:
            hint += " If the task says that Ctrl-D ends the input, catch the `EOFError`."
        stack = outcome.reads_past_end.stack if outcome.reads_past_end else ()
        symptom = Symptom("keeps-asking", "Your program asks for more input than there is", (hint,))
        return symptom.pointing([Pointer(stack, "This asked for more.")])
    if outcome.crashed or answer.raises:
        return None
    if answer.exits == "asking":
        hint = "After this input, your program should ask for another line. It stops instead."
        return Symptom("does-not-ask", "Your program does not ask again", (hint,)).pointing(raisers(outcome))
    if not is_script:
        return None
    if outcome.exit_status == 0:
        hint = '`sys.exit("a message")` gives the status 1. Just ending, or a bare `sys.exit()`, gives 0.'
        symptom = Symptom("exit-status", "Your program reports no error", (mismatch.reason, hint), "zero")
    else:
        symptom = Symptom("exit-status", "Your program exits with the wrong status", (mismatch.reason,))
    return symptom.pointing(raisers(outcome))
