"""Whether two texts or values are the same answer under `compare`, and where they differ."""
