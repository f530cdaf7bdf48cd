verdict: crashed
cause: OSError
unconfined: passed
