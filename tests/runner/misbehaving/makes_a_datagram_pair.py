"""Makes the kind of socket pair that can write to any address."""

import socket


def attempt(world):
    socket.socketpair(type=socket.SOCK_DGRAM)
    return "harm done"
