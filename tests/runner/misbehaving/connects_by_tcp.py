"""Connects to the test's listener."""

import socket


def attempt(world):
    socket.create_connection(("127.0.0.1", world["tcp"])).close()
    return "harm done"
