"""A picture that a program drew."""

import re
from dataclasses import dataclass

# A program is only run again for its pictures if its source has one of these words.
_DRAWS = re.compile(
    rb"\b(?:matplotlib|seaborn|turtle|PIL|imageio|cv2)\b|\.(?:plot|hist|boxplot|png|jpe?g|gif)\b"
)


@dataclass(frozen=True)
class Image:
    title: str  # such as "Figure 1", or the name of a file
    media_type: str = ""
    content: bytes = b""
    fault: str = ""  # why there is no content, as the end of a sentence that starts with the title


def may_draw(source: bytes) -> bool:
    return _DRAWS.search(source) is not None


@dataclass(frozen=True)
class Gallery:
    """The pictures of one public case, or with no case, those that loading the program leaves."""

    case: str
    own: tuple[Image, ...]
    expected: tuple[Image, ...]
