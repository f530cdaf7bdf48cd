"""The two ways to start a case's process: by forking, on Linux, and by spawning, anywhere."""
