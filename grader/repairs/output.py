"""Which statements print what is not wanted, from runs that were traced."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.model.mismatch import split_lines
from grader.model.observation import Outcome, Span
from grader.repairs.editor.records import Clue, Site
from grader.repairs.wording import WORD, Wordings

MAX_PLACES = 40  # that are weighed


@dataclass(frozen=True)
class Printout:
    """A traced step that printed more lines than it should."""

    outcome: Outcome
    expected: Sequence[str]

    def without(self, spans: Sequence[Span]) -> list[str]:
        """The lines that would be left."""
        kept, position = [], 0
        for span in spans:
            kept.append(self.outcome.printed[position : span.start])
            position = span.end
        return split_lines("".join(kept) + self.outcome.printed[position:])


def printers(outcome: Outcome) -> list[Site]:
    places = (_places(span)[-1] for span in outcome.spans if span.stack)
    return list(dict.fromkeys(places))[:MAX_PLACES]


def surplus(printouts: Sequence[Printout], wordings: Wordings) -> Iterator[Clue]:
    """A print statement is stray if it is so wherever it was seen. A call repeats if the rest says it all."""
    seen = list(dict.fromkeys(place for each in printouts for place in printers(each.outcome)))
    stray = [place for place in seen if all(_is_stray(place, each, wordings) for each in printouts)]
    for file in dict.fromkeys(place.file for place in stray):
        yield Clue("stray-output", places=tuple(place for place in stray if place.file == file))
    padding = [place for each in printouts for place in _padding(each) if place not in stray]
    if padding:
        yield Clue("blank-line", places=tuple(dict.fromkeys(padding))[:MAX_PLACES])
    for printout in printouts:
        stacks = dict.fromkeys(tuple(_places(span)) for span in printout.outcome.spans)
        calls = list(dict.fromkeys(place for stack in stacks for place in stack))[:MAX_PLACES]
        repeating = [place for place in calls if place not in stray and _repeats(place, printout)]
        if repeating:
            most = min(repeating, key=lambda place: len(printout.without(_under(place, printout))))
            yield Clue("printed-twice", places=(most,))
            return


def _is_stray(place: Site, printout: Printout, wordings: Wordings) -> bool:
    spans = [span for span in printout.outcome.spans if _places(span)[-1:] == [place]]
    if not spans:
        return True
    left = printout.without(spans)
    lost = Counter(split_lines(printout.outcome.printed)) - Counter(left)
    if len(left) < len(printout.expected) or _right(left, printout) < _right(
        [*left, *lost.elements()], printout
    ):
        return False
    # To drop one of two answers would be to choose between them.
    answers = (line for line in list(lost)[:MAX_PLACES] if WORD.search(line))
    return not printout.expected or not any(
        line in wordings or wordings.changes(line, printout.expected) for line in answers
    )


def _padding(printout: Printout) -> Iterator[Site]:
    lines = split_lines(printout.outcome.printed)
    if lines.count("") > list(printout.expected).count(""):
        for span in printout.outcome.spans:
            if "" in split_lines(printout.outcome.printed[span.start : span.end]):
                yield from _places(span)[-1:]


def _repeats(place: Site, printout: Printout) -> bool:
    left = printout.without(_under(place, printout))
    lost = Counter(split_lines(printout.outcome.printed)) - Counter(left)
    return bool(lost) and len(left) >= len(printout.expected) and set(lost) <= set(left)


def _under(place: Site, printout: Printout) -> list[Span]:
    return [span for span in printout.outcome.spans if place in _places(span)]


def _right(lines: Sequence[str], printout: Printout) -> int:
    return (Counter(lines) & Counter(printout.expected)).total()


def _places(span: Span) -> list[Site]:
    return [Site(frame.file, frame.line) for frame in span.stack]
