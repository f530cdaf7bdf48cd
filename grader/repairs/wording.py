"""Whether a line of text is a slip for a wording that a public case expects.

Numbers are never changed, and nor is a line that is itself a right wording: either would supply an answer.
"""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from grader.repairs.editor.records import Change
from grader.repairs.editor.spelling import is_slip_for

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


def shape(line: str) -> str:
    return NUMBER.sub(ANY_NUMBER, line)


class Wordings:
    """The lines that public cases expect, with their numbers left open."""

    def __init__(self, lines: Iterable[str]) -> None:
        shapes = Counter(shape(line) for line in lines if len(line) <= MAX_LENGTH)
        self._shapes = set(shapes)
        self._commonest = [each for each, _ in shapes.most_common(MAX_WORDINGS)]

    def __contains__(self, line: str) -> bool:
        return shape(line) in self._shapes

    def changes(self, line: str, expected: Iterable[str]) -> tuple[Change, ...]:
        """What turns it into the nearest wording, if that is a slip. `expected` is what its case wants."""
        if line in self or not line.strip() or len(line) > MAX_LENGTH:
            return ()
        own = [shape(each) for each in expected if len(each) <= MAX_LENGTH][:MAX_WORDINGS]
        numbers = len(NUMBER.findall(line))
        alike = (each for each in (*self._commonest, *own) if each.count(ANY_NUMBER) == numbers)
        by_letters = {each.lower(): each for each in alike}
        nearest = get_close_matches(shape(line).lower(), by_letters, n=1, cutoff=0.1)
        return _changes(line, by_letters[nearest[0]]) if nearest else ()


def _changes(line: str, wording: str) -> tuple[Change, ...]:
    tokens, wanted = TOKEN.findall(line), TOKEN.findall(wording)
    steps = SequenceMatcher(None, list(map(shape, tokens)), wanted, autojunk=False).get_opcodes()
    changes = []
    words_changed = 0
    for kind, first, last, wanted_first, wanted_last in steps:
        if kind == "equal":
            continue
        old, new = "".join(tokens[first:last]), "".join(wanted[wanted_first:wanted_last])
        if not _is_slip(old, new, line):
            return ()
        words_changed += abs(len(WORD.findall(old)) - len(WORD.findall(new)))
        start = sum(map(len, tokens[:first]))
        changes.append(Change(start, start + len(old), new))
    return tuple(changes) if len(changes) <= MAX_CHANGES and words_changed <= MAX_WORDS else ()


def _is_slip(old: str, new: str, line: str) -> bool:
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
    return word == meant or (word[0] == meant[0] and is_slip_for(word, meant))
