"""One end of the conversation between the two processes. Each may ask while it is being asked."""

from __future__ import annotations

import copy
import json
import os
from _thread import RLock
from os import read, write

from .codec import Codec
from .handles import OPERATORS, convert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

MAX_MESSAGE_BYTES = 32 << 20
HEADER_BYTES = 4


class Connection:
    def __init__(self, incoming: int, outgoing: int, first_key: int) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._lock = RLock()
        self.codec = Codec(first_key, self.ask, self.helper)
        self.services: dict[str, Callable[..., Any]] = {
            "get": getattr,
            "set": setattr,
            "delete": delattr,
            "names": dir,
            "operate": _operate,
            "convert": convert,
            "copy": lambda value, deep: copy.deepcopy(value) if deep else copy.copy(value),
        }

    def helper(self, name: str) -> Any:
        """The helper module of staff's that has this name, or None."""
        raise NotImplementedError

    def updates(self) -> Any:
        """What the other process must know before it reads the next message."""
        raise NotImplementedError

    def apply(self, updates: Any) -> None:
        raise NotImplementedError

    def serve(self, service: str, *arguments: Any) -> Any:
        return self.services[service](*arguments)

    def ask(self, *request: Any) -> Any:
        with self._lock:
            self._send("ask", request)
            kind, value = self.await_answer()
        if kind == "raise":
            raise value
        return value

    def await_answer(self) -> tuple[str, Any]:
        while True:
            kind, value, copies = self._receive()
            if kind != "ask":
                return kind, value
            try:
                self._send("return", self.serve(*value), copies)
            except BaseException as error:
                self._send_error(error, copies)

    def _send_error(self, error: BaseException, copies: list[int]) -> None:
        try:
            self._send("raise", error, copies)
        except Exception:
            self._send("raise", RuntimeError("the exception cannot be sent to the other process"))

    def _send(self, kind: str, value: Any, arguments: Iterable[int] = ()) -> None:
        packed, commit = self.codec.pack((self.updates(), value), arguments)
        message = _to_json([kind, packed]).encode()
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError("the value is too large to be sent to the other process")
        commit()
        unsent = memoryview(len(message).to_bytes(HEADER_BYTES, "big") + message)
        try:
            while unsent:
                unsent = unsent[write(self._outgoing, unsent) :]
        except BaseException:
            _abort()

    def _receive(self) -> tuple[str, Any, list[int]]:
        try:
            size = int.from_bytes(self._read(HEADER_BYTES), "big")
            if size > MAX_MESSAGE_BYTES:
                _abort()
            kind, packed = _from_json(self._read(size).decode())
            (updates, value), copies = self.codec.unpack(packed)
        except BaseException:
            _abort()
        self.apply(updates)
        return kind, value, copies

    def _read(self, size: int) -> bytearray:
        received = bytearray()
        while len(received) < size:
            received += read(self._incoming, min(size - len(received), 1 << 16)) or _abort()
        return received


def _operate(target: Any, name: str, arguments: tuple[Any, ...], options: tuple[Any, ...]) -> Any:
    if name not in OPERATORS:
        raise TypeError(f"{name} is not an operator")
    if name == "__call__":
        return target(*arguments, **dict(options))
    method = next((vars(base)[name] for base in type(target).__mro__ if name in vars(base)), None)
    if method is None:
        raise TypeError(f"{type(target).__name__!r} object has no {name}")
    bound = method.__get__(target, type(target)) if hasattr(type(method), "__get__") else method
    return bound(*arguments)


def _abort() -> NoReturn:
    """The two are out of step, or one has died. The tests that are left get new processes."""
    os._exit(1)


# Our own, since a test may patch the functions of `json`.
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode
