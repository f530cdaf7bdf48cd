"""Pairing submissions with the rows of a class list. Doubt is reported, never resolved by a guess."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.course.roster.people import INTERNAL, PUBLIC, Person, fold, squeeze, words_of
from grader.submissions.platforms.canvas import CANVAS_ENTRY


@dataclass
class Matches:
    """By position among the submitters and among the rows."""

    rows: dict[int, list[int]] = field(default_factory=dict)  # more than one for a group
    loosely: dict[int, str] = field(default_factory=dict)  # by what, if it was less than a whole id
    doubts: dict[int, list[int]] = field(default_factory=dict)  # the rows that it could belong to


def match(submitters: Sequence[Person], rows: Sequence[Person], given: Mapping[int, list[int]]) -> Matches:
    """Try the surest evidence first. `given` holds the pairs that staff have made themselves."""
    index = _Index(rows, submitters)
    result = Matches(dict(given))
    rules: list[tuple[str, Callable[[Person], set[int]]]] = [
        ("", index.by_platform_id),
        ("", lambda person: index.with_namesakes(person, index.by_exact_id(person))),
        ("", lambda person: index.with_namesakes(person, index.by_id(person))),
        ("", index.by_number_and_name),
        ("group", index.by_group),
        ("part of an id", index.by_part),
        ("name", index.by_name),
    ]
    for how, rule in rules:
        taken = {row for own in result.rows.values() for row in own}
        waiting = (n for n in range(len(submitters)) if n not in result.rows and n not in result.doubts)
        claims = {n: found for n in waiting if (found := rule(submitters[n]))}
        wanted = Counter(row for found in claims.values() for row in found)
        wanted.update(row for found in result.doubts.values() for row in found)
        for n, found in claims.items():
            if how == "group":
                own = found - taken if index.is_one_group(found) else set()
            else:
                own = found if len(found) == 1 else set()
            if not own or any(row in taken or wanted[row] > 1 for row in own):
                result.doubts[n] = sorted(found)
                continue
            result.rows[n] = sorted(own)
            if how:
                result.loosely[n] = how
    for n, submitter in enumerate(submitters):
        if n not in result.rows and n not in result.doubts and (found := index.by_resemblance(submitter)):
            result.doubts[n] = sorted(found)
    return result


class _Index:
    """Each `by_` method gives the rows that one kind of evidence points to."""

    def __init__(self, rows: Sequence[Person], submitters: Sequence[Person]) -> None:
        self._rows = rows
        self._keys = defaultdict[tuple[str, str], set[int]](set)
        folders = [each.identifiers["folder"] for each in submitters if "folder" in each.identifiers]
        self._prefixes = _shared_prefixes(folders)
        self._is_alone = len(folders) == 1
        self._suffixes = [each[::-1] for each in _shared_prefixes([name[::-1] for name in folders])]
        for number, row in enumerate(rows):
            keys = [("name", spelling) for spelling in row.spellings] + [("group", squeeze(row.group))]
            keys.append(("shared folder", fold(row.shared_folder)))
            for kind, value in row.identifiers.items():
                keys.append((kind, fold(value)))
                if kind in PUBLIC:
                    keys += [("exact", value), ("digits", value.lstrip("0"))]
                if "@" in value:
                    keys.append(("mailbox", fold(value).partition("@")[0]))
            for key in keys:
                self._keys[key].add(number)

    def by_platform_id(self, person: Person) -> set[int]:
        found = {row for kind in INTERNAL for row in self._find([kind], _ids(person, [kind]))}
        if CANVAS_ENTRY in person.identifiers and "canvas_id" not in person.identifiers:
            name, first, second = person.identifiers[CANVAS_ENTRY].rsplit("_", 2)
            named = {
                n for n in self._find(["canvas_id"], [first]) if Person(name).is_named_like(self._rows[n])
            }
            found = named or self._find(["canvas_id"], [second])
        if found & self.by_group(person) and not any(person.is_named_like(self._rows[n]) for n in found):
            return set()  # Canvas puts a group's work under its name and one member's number
        if "moodle_id" in person.identifiers and person.name:
            return {n for n in found if _is_participant(person, self._rows[n])}
        return found

    def by_exact_id(self, person: Person) -> set[int]:
        # With several ids, all must be heard: a mistyped student number can be somebody else's.
        own = [value for kind, value in person.identifiers.items() if kind in PUBLIC]
        return self._without_lookalikes(person, self._find(["exact"], own)) if len(own) == 1 else set()

    def by_id(self, person: Person) -> set[int]:
        alike = {row for kind in PUBLIC for row in self._find([kind], _ids(person, [kind]))}
        return alike or self._without_lookalikes(person, self._find(PUBLIC, _ids(person, PUBLIC)))

    def with_namesakes(self, person: Person, found: set[int]) -> set[int]:
        """A mistyped id can be a classmate's. The name then points elsewhere, and that leaves doubt."""
        if found and all(person.is_named_unlike(self._rows[n]) for n in found):
            return found | self._find(["name"], person.spellings)
        return found

    def by_number_and_name(self, person: Person) -> set[int]:
        found = self._find((*PUBLIC, *INTERNAL), _ids(person, (*PUBLIC, *INTERNAL)))
        return {n for n in found if person.is_named_like(self._rows[n])}

    def by_group(self, person: Person) -> set[int]:
        folder = person.identifiers.get("folder", "")
        if found := self._find(["shared folder"], [fold(folder)]):
            return found
        numbered = person.identifiers.get(CANVAS_ENTRY, "").rpartition("_")[0]
        if found := self._in_group([person.name, folder, numbered]):
            return found
        # A repository is named after the assignment and then the team. One alone shows no common start.
        starts = [folder[: n + 1] for n, letter in enumerate(folder) if letter in "-_ "]
        for start in sorted(starts if self._is_alone else self._prefixes, key=len):
            if found := self._in_group(self._cores(folder, [start])):
                return found | self.by_part(person)  # a login that is also a team's name leaves doubt
        return set()

    def _cores(self, folder: str, prefixes: Iterable[str]) -> list[str]:
        return [folder.removeprefix(a).removesuffix(b) for a in prefixes for b in self._suffixes]

    def _in_group(self, names: Sequence[str]) -> set[int]:
        found = self._find(["group"], map(squeeze, names))
        # Punctuation is all that tells group 1.1 from group 11. Moodle writes a space for an underscore.
        spelt = {fold(name).replace("_", " ") for name in names}
        return {n for n in found if fold(self._rows[n].group).replace("_", " ") in spelt} or found

    def is_one_group(self, rows: set[int]) -> bool:
        return len({fold(self._rows[n].group) for n in rows}) == 1

    def by_part(self, person: Person) -> set[int]:
        """Such as the login in a repository's name, or a student number beside a name."""
        folder = person.identifiers.get("folder", "")
        cores = self._cores(folder, self._prefixes)
        numbers = [word for word in words_of(folder or person.name) if sum(map(str.isdigit, word)) >= 4]
        mailboxes = [value.partition("@")[0] for value in _ids(person, ["email"])]
        found = self._find((*PUBLIC, "mailbox"), [*map(fold, cores), *numbers, *_ids(person, ["username"])])
        found |= self._find(["username"], mailboxes) | self._find(["canvas_id"], _ids(person, ["folder"]))
        found |= {n for n in self._find(["id"], _ids(person, ["canvas_id"])) if not self._rows[n].name}
        return {n for n in found if not person.contradicts(self._rows[n])}

    def by_name(self, person: Person) -> set[int]:
        return {n for n in self._find(["name"], person.spellings) if not person.contradicts(self._rows[n])}

    def by_resemblance(self, person: Person) -> set[int]:
        """Too little to pair them, but worth a look."""
        digits = [value.lstrip("0") for kind, value in person.identifiers.items() if kind in PUBLIC]
        found = self._find(["digits"], digits) | self._find(["name"], person.spellings)
        found |= self._find(["canvas_id"], person.identifiers.get(CANVAS_ENTRY, "").split("_")[-2:])
        same_number = self._find(["moodle_id"], _ids(person, ["moodle_id"]))
        return found | {n for n in same_number if self._rows[n].name and not self._rows[n].group}

    def _without_lookalikes(self, person: Person, found: set[int]) -> set[int]:
        """One student's username can be another's number. A folder's name can be an id of any kind."""
        known = {
            kind: person.identifiers[kind]
            for kind in ("student_id", "username")
            if kind in person.identifiers
        }
        return {n for n in found if not Person(identifiers=known).contradicts(self._rows[n])}

    def _find(self, kinds: Iterable[str], values: Iterable[str]) -> set[int]:
        values = list(filter(None, values))
        return {row for kind in kinds for value in values for row in self._keys.get((kind, value), ())}


def _is_participant(person: Person, row: Person) -> bool:
    """Whether a Moodle number is that row's. A group's id looks the same, and can equal a stranger's."""
    if row.alias and squeeze(person.name).endswith(squeeze(row.alias)):
        return True
    if row.name:
        return person.is_named_like(row)
    is_anonymous = row.identifiers.keys() == {"moodle_id"}
    return not (is_anonymous or row.group)


def _ids(person: Person, kinds: Iterable[str]) -> list[str]:
    return [fold(person.identifiers[kind]) for kind in kinds if kind in person.identifiers]


def _shared_prefixes(names: Sequence[str]) -> list[str]:
    """What most of the names start with, up to a separator, as "lab1-" in cloned repositories."""
    counts = Counter(name[: end + 1] for name in names for end, letter in enumerate(name) if letter in "-_ ")
    return ["", *(prefix for prefix, count in counts.items() if count > max(1, len(names) / 2))]
