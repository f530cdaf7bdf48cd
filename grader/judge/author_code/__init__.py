"""Running an assignment's own code: its checkers, its toolkit and its reference. That code is trusted."""
