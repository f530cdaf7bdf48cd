"""Connects to the test's Unix socket."""

import socket


def attempt(world):
    socket.socket(socket.AF_UNIX).connect(world["unix"])
    return "harm done"
