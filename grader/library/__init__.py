"""YAML -> Assignment, Case, Step."""
