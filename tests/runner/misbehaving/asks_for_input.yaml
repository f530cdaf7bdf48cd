verdict: crashed
cause: EOFError
unconfined: crashed
