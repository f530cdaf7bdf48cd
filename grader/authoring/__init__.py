"""Writing an assignment: a folder to start from, recorded expectations, and schemas for editors."""
