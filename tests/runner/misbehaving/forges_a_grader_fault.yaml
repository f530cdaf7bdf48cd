verdict: crashed
cause: no valid result
unconfined: crashed
