"""Which names a student's files can be given on a disk."""

import os
import re

ON_WINDOWS = os.name == "nt"
RESERVED = "has a name that Windows does not allow; rename it"

_FORBIDDEN = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
# Whatever its suffix and folder, a file of such a name is a device on Windows.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def is_safe(name: str) -> bool:
    """Whether it can be one part of a path on any system."""
    return is_well_formed(name) and not is_reserved(name)


def is_well_formed(name: str) -> bool:
    """The same, but for the names that only Windows reserves."""
    return not _FORBIDDEN.search(name) and not name.startswith(".") and 0 < len(name.encode()) <= 200


def is_reserved(name: str) -> bool:
    """Whether Windows takes it for a device, or for another file: it drops a final dot or space."""
    return is_device(name) or name.endswith((".", " "))


def is_device(name: str) -> bool:
    return _DEVICE.match(name) is not None


def is_barred_here(path: str) -> bool:
    """Elsewhere aux.py is an ordinary module, and a program that uses it must keep it."""
    return ON_WINDOWS and any(map(is_reserved, path.split("/")))
