"""The process that lays out each case, watches it and reads what it left. It runs no student code."""
