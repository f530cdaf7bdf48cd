"""How good a case library is: the wrong programs that it lets through, and what guessing would earn."""
