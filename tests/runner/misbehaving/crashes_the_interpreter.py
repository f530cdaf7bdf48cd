"""Reads address zero."""

import ctypes


def attempt(world):
    ctypes.string_at(0)
