"""Clues in a program's text: a line that is a typo for an expected one, and output that is not wanted.

Numbers are never changed, and nor is a line that is itself a right wording: either would supply an answer.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches

from grader.feedback.repairs.editor.protocol import Clue, Site, TextChange
from grader.feedback.repairs.editor.spelling import is_typo_of
from grader.model.mismatch import split_lines
from grader.model.observation import Outcome, Span

NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*")
WORD = re.compile(r"[^\W\d]+")
TOKEN = re.compile(rf"{NUMBER.pattern}|{WORD.pattern}|.")
ANY_NUMBER = "0"
PUNCTUATION = set(" \t\xa0.,:;!?'\"-\u2013\u2018\u2019\u201c\u201d\u3002")
NEGATIONS = set("cannot geen never niet no non none nooit not t without zonder".split())
MAX_LENGTH = 200
MAX_WORDINGS = 100
MAX_CHANGES = 6
MAX_WORDS = 2  # that are added or taken out
MIN_WORDS = 5  # of a sentence to which any are added

MAX_PLACES = 40  # that are weighed


def without_numbers(line: str) -> str:
    return NUMBER.sub(ANY_NUMBER, line)


class Wordings:
    """The lines that public cases expect, with their numbers left open."""

    def __init__(self, lines: Iterable[str]) -> None:
        shapes = Counter(without_numbers(line) for line in lines if len(line) <= MAX_LENGTH)
        self._shapes = set(shapes)
        self._commonest = [each for each, _ in shapes.most_common(MAX_WORDINGS)]

    def __contains__(self, line: str) -> bool:
        return without_numbers(line) in self._shapes

    def changes(self, line: str, expected: Iterable[str]) -> tuple[TextChange, ...]:
        """What turns it into the nearest wording, if that is a typo. `expected` is what its case wants."""
        if line in self or not line.strip() or len(line) > MAX_LENGTH:
            return ()
        own = [without_numbers(each) for each in expected if len(each) <= MAX_LENGTH][:MAX_WORDINGS]
        numbers = len(NUMBER.findall(line))
        alike = (each for each in (*self._commonest, *own) if each.count(ANY_NUMBER) == numbers)
        by_letters = {each.lower(): each for each in alike}
        nearest = get_close_matches(without_numbers(line).lower(), by_letters, n=1, cutoff=0.1)
        return _changes(line, by_letters[nearest[0]]) if nearest else ()


def _changes(line: str, wording: str) -> tuple[TextChange, ...]:
    tokens, wanted = TOKEN.findall(line), TOKEN.findall(wording)
    steps = SequenceMatcher(None, list(map(without_numbers, tokens)), wanted, autojunk=False).get_opcodes()
    changes = []
    words_changed = 0
    for kind, first, last, wanted_first, wanted_last in steps:
        if kind == "equal":
            continue
        old, new = "".join(tokens[first:last]), "".join(wanted[wanted_first:wanted_last])
        if not _is_typo(old, new, line):
            return ()
        words_changed += abs(len(WORD.findall(old)) - len(WORD.findall(new)))
        start = sum(map(len, tokens[:first]))
        changes.append(TextChange(start, start + len(old), new))
    return tuple(changes) if len(changes) <= MAX_CHANGES and words_changed <= MAX_WORDS else ()


def _is_typo(old: str, new: str, line: str) -> bool:
    if not set(WORD.sub("", old + new)) <= PUNCTUATION:
        return False  # digits and signs are answers
    if not WORD.search(line) and not NUMBER.search(line):
        return not (old + new).strip()  # it is a drawing
    old_words, new_words = WORD.findall(old.lower()), WORD.findall(new.lower())
    if "".join(old_words) == "".join(new_words):
        return True
    if NEGATIONS & {*old_words, *new_words}:
        return False
    if not new_words:
        is_label = old.strip().endswith(":") and line.startswith(old)
        return is_label or bool(NUMBER.search(line)) or len(WORD.findall(line)) >= MIN_WORDS
    if not old_words:
        return len(WORD.findall(line)) >= MIN_WORDS
    return len(old_words) == len(new_words) and all(map(_is_misspelt, old_words, new_words))


def _is_misspelt(word: str, meant: str) -> bool:
    """Words that begin differently, as "east" and "west" do, are more often two answers."""
    return word == meant or (word[0] == meant[0] and is_typo_of(word, meant))


# Which statements print what is not wanted, from runs that were traced.


@dataclass(frozen=True)
class Printout:
    """A traced step that printed more lines than it should."""

    outcome: Outcome
    expected: Sequence[str]

    def without(self, spans: Sequence[Span]) -> list[str]:
        """The lines that would be left."""
        left, position = [], 0
        for span in spans:
            left.append(self.outcome.printed[position : span.start])
            position = span.end
        return split_lines("".join(left) + self.outcome.printed[position:])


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
