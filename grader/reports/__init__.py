"""Results -> terminal, pages and files for other programs."""
