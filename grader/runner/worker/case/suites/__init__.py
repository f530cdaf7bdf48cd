"""Running an instructor's suite: a file for each runner, and the journal that they all report to.

A runner's module has `run(action, journal)`. Every worker imports these before it is confined, so each
imports its library on use.
"""
