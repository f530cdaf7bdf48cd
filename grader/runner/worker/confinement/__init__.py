"""Locking a forked case in, and explaining to its program what was refused."""
