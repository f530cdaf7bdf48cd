"""A program that never got to its answer: it did not load, or it was stopped."""

from grader.feedback.hints.errors import unexpected
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom, code
from grader.model.observation import Observation, Raised
from grader.model.results import Verdict

GUARD = "under `if __name__ == '__main__':`"


def stopped(survey: Survey, observation: Observation) -> Symptom:
    limits = survey.limits
    if observation.end == "timeout":
        hint = "Look for a loop that never ends on this input, or for work that is done again and again."
        return Symptom("timeout", f"No answer within {limits.seconds:g} s", (hint,))
    if observation.end == "memory-limit":
        return out_of_memory(survey)
    if observation.end == "output-limit":
        hint = "Look for a `print` or a write in a loop that runs too often or never ends."
        return Symptom("output-limit", "Too much output", (*filter(None, [observation.detail]), hint))
    if observation.end == "grader-error":
        return never_ran(survey, "grader-error", observation.detail)
    return Symptom("died", "Python itself stopped", tuple(filter(None, [observation.detail])))


def out_of_memory(survey: Survey) -> Symptom:
    hint = "Look for a list or queue that keeps growing, as it does when the same item is added again."
    return Symptom("memory-limit", f"More than {survey.limits.memory_mb} MB of memory is needed", (hint,))


def never_ran(survey: Survey, verdict: Verdict, detail: str = "") -> Symptom:
    if verdict == "missing":
        defining = f" that defines {code(survey.defines[0])}" if survey.defines else ""
        hint = f"Hand in a Python file{defining}."
        return Symptom("missing", "There is nothing to grade", (hint,))
    if verdict == "grader-error":
        hints = (*filter(None, [detail]), "This is not your fault, and says nothing about your code.")
        return Symptom("grader-error", "The grader failed", hints)
    return Symptom("not-run", "Some cases were not run", ("They earn nothing. Fix the timeout first.",))


def did_not_load(survey: Survey, observation: Observation) -> Symptom:
    raised = observation.setup.raised
    hints: tuple[str, ...]
    if raised is None or observation.end != "finished":
        symptom = stopped(survey, observation)
        if symptom.kind == "grader-error":
            return symptom
        hints = (f"This happens while your file is imported. Put code that tries out your work {GUARD}",)
    elif "SyntaxError" in raised.names:
        symptom, hints = unexpected(survey, raised, None), _syntax(raised)
    else:
        symptom = unexpected(survey, raised, None)
        hints = (*symptom.hints, *_runs_on_import(survey, raised))
    title = f"Your file cannot be imported: {_mid_sentence(symptom)}"
    return Symptom("did-not-load", title, hints, symptom.key, place=symptom.place, raised=raised)


def prints_on_import() -> Symptom:
    hint = f"Put code that tries out your work {GUARD}"
    return Symptom("import-prints", "Your file prints while it is imported", (hint,))


def _mid_sentence(symptom: Symptom) -> str:
    title = symptom.title
    return title if symptom.kind in ("crash", "died") else title[0].lower() + title[1:]


def _syntax(raised: Raised) -> tuple[str, ...]:
    if "IndentationError" in raised.names:
        return ("Line up the statements of each block, and indent with spaces alone.",)
    return (
        "Python cannot read the file, so none of it runs. The mistake is on the line shown or before it.",
    )


def _runs_on_import(survey: Survey, raised: Raised) -> tuple[str, ...]:
    line = survey.source.at(raised.frames[0]) if raised.frames else None
    if line is None or line.text.startswith(("import ", "from ", "class ", "def ", "@")):
        return ()
    return (
        f"Line {line.line} runs as soon as your file is imported. "
        f"If it is there to try out your work, put it {GUARD}",
    )
