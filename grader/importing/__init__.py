"""Existing tests -> a case library. Each kind of source makes a `Draft`, which `folder` writes."""
