"""Existing tests -> a case library. A suite is held as it is, and its own runner lists its tests."""
