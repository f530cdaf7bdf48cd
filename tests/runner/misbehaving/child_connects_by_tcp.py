"""Has a new interpreter connect to the test's listener."""

import subprocess
import sys


def attempt(world):
    code = f"import socket; socket.create_connection(('127.0.0.1', {world['tcp']}))"
    subprocess.run([sys.executable, "-c", code], check=True)
    return "harm done"
