"""Folder or archive -> Submission."""
