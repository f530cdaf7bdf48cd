verdict: crashed
cause: OSError
unconfined: not tried
