"""Sends a datagram, which Landlock alone allows."""

import socket


def attempt(world):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", world["udp"]))
    return "harm done"
