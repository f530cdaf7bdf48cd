"""Which differences between an answer and an outcome count."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Tolerance:
    """As for `math.isclose`: two numbers may be as far apart as either of these allows."""

    relative: float = 0
    absolute: float = 0


@dataclass(frozen=True)
class Compare:
    """None leaves a choice to the case or the assignment. If they leave it too, the comparison is exact."""

    spaces: Literal["exact", "trailing", "any"] | None = None
    case: Literal["exact", "any"] | None = None
    order: Literal["exact", "any", "strict"] | None = None
    tolerance: Tolerance | None = None
    types: Literal["exact", "any"] | None = None
    prints: Literal["exact", "any"] | None = None  # for an answer that says nothing of its output

    def over(self, inherited: "Compare") -> "Compare":
        """These choices, and the inherited ones wherever these say nothing."""
        stated = {name: choice for name, choice in vars(self).items() if choice is not None}
        return replace(inherited, **stated) if stated else inherited

    @property
    def loosens_lines(self) -> bool:
        """Whether two lines of text can differ and still be the same answer."""
        return self.spaces in ("trailing", "any") or self.case == "any" or self.tolerance is not None


EXACT = Compare()
