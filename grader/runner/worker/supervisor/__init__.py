"""The process that lays out each case, monitors it and reads what it left. It runs no student code."""
