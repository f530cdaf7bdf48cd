"""Results -> what to fix."""
