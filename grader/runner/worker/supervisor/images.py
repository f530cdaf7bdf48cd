"""Checking the pictures that a case gave. A page shows only bitmaps of known size, and our own SVG."""

from __future__ import annotations

import re
from binascii import b2a_base64
from html import escape
from struct import error as NotWhole
from struct import unpack_from

from ..case.pictures import MAX_BYTES, MAX_IMAGES
from .sanitize import MAX_NAME, text, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_SIDE = 5000  # pixels
MAX_SVG = 2_000_000  # characters
MARGIN, FURTHEST = 20, 10**7
TOO_LARGE = f"is larger than {MAX_BYTES // 1000} KB or {MAX_SIDE:,} pixels a side"
JPEG_FRAMES = (0xC0, 0xC1, 0xC2)


def images(reported: Any) -> list[dict[str, str]]:
    """Under the names of `Image`'s fields."""
    return [
        {"title": text(each["title"], MAX_NAME), **(_drawing(each) if "shapes" in each else _bitmap(each))}
        for each in typed(reported, list)[:MAX_IMAGES]
    ]


def _bitmap(reported: dict[str, Any]) -> dict[str, str]:
    if reported["content"] is None:
        return {"fault": TOO_LARGE}
    content = bytes.fromhex(typed(reported["content"], str))
    try:
        kind, *sides = _measure(content)
    except NotWhole:
        return {"fault": "is damaged, or is not a PNG, JPEG or GIF"}
    if len(content) > MAX_BYTES or max(sides) > MAX_SIDE:
        return {"fault": TOO_LARGE}
    return {"media_type": f"image/{kind}", "content": b2a_base64(content, newline=False).decode()}


def _measure(content: bytes) -> tuple[Any, ...]:
    """Its format and its two sides."""
    if content.startswith(b"\x89PNG\r\n\x1a\n") and b"IEND" in content[-12:]:
        return "png", *unpack_from(">II", content, 16)
    if content.startswith(b"GIF8"):
        return "gif", *unpack_from("<HH", content, 6)
    if not content.startswith(b"\xff\xd8"):
        raise NotWhole
    at = 2
    while (segment := unpack_from(">xBH", content, at))[0] not in JPEG_FRAMES:
        at += 2 + segment[1]
    return "jpeg", *unpack_from(">HH", content, at + 5)


def _drawing(reported: dict[str, Any]) -> dict[str, str]:
    too_many = {"fault": "has too many lines to show"}
    if reported["shapes"] is None:
        return too_many
    shapes = [(each, _points(each["points"])) for each in typed(reported["shapes"], list)]
    xs, ys = ([0, *(point[axis] for _, points in shapes for point in points)] for axis in (0, 1))
    left, top = min(xs) - MARGIN, min(ys) - MARGIN
    width, height = max(xs) - left + MARGIN, max(ys) - top + MARGIN
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:g} {top:g} {width:g} {height:g}" '
        f'width="480" height="360" style="background:{_colour(reported["background"])}" '
        'stroke-linecap="round" stroke-linejoin="round" fill-rule="evenodd">'
        f"{''.join(_shape(*each) for each in shapes)}</svg>"
    )
    if len(svg) > MAX_SVG:
        return too_many
    return {"media_type": "image/svg+xml", "content": b2a_base64(svg.encode(), newline=False).decode()}


def _length(tenths: Any) -> float:
    return float(min(max(typed(tenths, int), -FURTHEST), FURTHEST) / 10)


def _points(numbers: Any) -> list[tuple[float, float]]:
    plain = list(map(_length, typed(numbers, list)))
    return list(zip(plain[::2], plain[1::2], strict=True))


def _shape(shape: dict[str, Any], points: list[tuple[float, float]]) -> str:
    fill, outline = _colour(shape["fill"]), _colour(shape["outline"])
    if shape["kind"] == "text":
        ((x, y),) = points
        words = "".join(filter(str.isprintable, text(shape["text"], MAX_NAME)))
        return f'<text x="{x:g}" y="{y:g}" fill="{fill}" font-size="12">{escape(words)}</text>'
    tag, fill, outline = ("polyline", "none", fill) if shape["kind"] == "line" else ("polygon", fill, outline)
    path, width = " ".join(f"{x:g},{y:g}" for x, y in points), _length(shape["width"])
    return f'<{tag} points="{path}" fill="{fill}" stroke="{outline}" stroke-width="{width:g}"/>'


def _colour(name: Any) -> str:
    """Tk's "light blue" is SVG's "lightblue", and its shades such as "red3" get their plain colour."""
    if re.fullmatch(r"#[0-9a-fA-F]{3,6}", typed(name, str)):
        return str(name)
    return re.sub(r"[^a-z]", "", name[:40].lower()) or "none"
