"""GitHub Actions obeys `::name` at the start of a line of output, and `##[name]` anywhere in one."""

import os
import re


def on_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(text: str) -> str:
    """With a backslash in whatever would be a command.

    Unlike `::stop-commands::`, this holds in any excerpt of the output, and on stdout and stderr alike.
    """
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1:\\", text).replace("##[", r"##\[")


def command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in properties.items())
    return f"::{name} {listed}".rstrip() + f"::{_escaped(message)}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", inert(text))
